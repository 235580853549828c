"""`analysis.yaml`: what the analysis must know of how a cohort was run."""

from datetime import UTC, datetime

from pydantic import Field, field_validator

from hypocast.selection.rule import Rule
from hypocast.settings.analysis import AnalysisSettings
from hypocast.settings.base import Section
from hypocast.settings.protocol import RuleSettings, Thresholds

MAIN_RULE = "main"

JudgesByGenerator = dict[str, tuple[str, ...]]


class FrozenRule(RuleSettings):
    """A selection rule with its provenance. Without `chosen_on`, that provenance is unknown."""

    # Results from elsewhere may name their models in ways that a study would not accept.
    gate: str | None = None
    """The predictor asked first."""
    panel: tuple[str, ...] = Field(min_length=1)
    """The predictors who vote."""
    frozen_at: datetime | None = None
    """When the rule was fixed; UTC unless it says otherwise."""

    @field_validator("frozen_at")
    @classmethod
    def _in_utc(cls, moment: datetime | None) -> datetime | None:
        return moment.replace(tzinfo=UTC) if moment and not moment.tzinfo else moment

    @property
    def rule(self) -> Rule:
        return Rule(self.gate, self.panel, self.votes)


class Design(Section):
    """How a cohort was run."""

    cohort: str = ""
    """The cohort's name, as `chosen_on` spells it."""
    simulated: bool = False
    """Whether any model or paper was simulated."""
    set_size: int = Field(5, ge=1)
    """Hypotheses asked for per task, generator and method."""
    selection: FrozenRule | None = None
    """The main selection rule."""
    rules: dict[str, FrozenRule] = {}
    """Further rules, by name."""
    thresholds: Thresholds = Thresholds()
    """Scores that count as a judge's vote."""
    deciding: int = Field(3, ge=1)
    """How many judges decide each outcome."""
    judges: tuple[str, ...] = ()
    """The judges in order of precedence; alphabetical by default."""
    allow_same_vendor: bool = False
    """Lets judges from the generator's vendor decide when there are too few others."""
    deciding_judges: JudgesByGenerator = {}
    """Each generator's deciding judges; by default the first of each outside vendor."""
    panel_versions: dict[str, JudgesByGenerator] = {}
    """Further named panels: each generator's deciding judges in that version."""
    analysis: AnalysisSettings = AnalysisSettings()
    """How estimates are made."""

    @property
    def main_rule_name(self) -> str | None:
        return (self.selection.name or MAIN_RULE) if self.selection else None

    @property
    def named_rules(self) -> dict[str, FrozenRule]:
        """Every rule by name, the main one first."""
        main = {self.selection.name or MAIN_RULE: self.selection} if self.selection else {}
        return main | {name: rule for name, rule in sorted(self.rules.items()) if name not in main}
