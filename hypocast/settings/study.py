"""The whole of `study.yaml`."""

from typing import Any

from pydantic import Field, field_validator

from hypocast.settings.analysis import AnalysisSettings
from hypocast.settings.base import Section, Slug
from hypocast.settings.claims import ClaimSettings
from hypocast.settings.cluster import ClusterSettings
from hypocast.settings.cohorts import CohortSettings, MonthlySettings
from hypocast.settings.follow_up import FollowUpSettings
from hypocast.settings.literature import LiteratureSettings
from hypocast.settings.models import ModelSettings, Roles
from hypocast.settings.originality import OriginalitySettings
from hypocast.settings.protocol import (
    ForecastSettings,
    GenerationSettings,
    JudgingSettings,
    RuleSettings,
    TaskWriting,
)
from hypocast.settings.simulator import SimulatorSettings


class Settings(Section):
    """A study."""

    cohorts: dict[Slug, CohortSettings] = {}
    """Sets of tasks, by name."""
    monthly: MonthlySettings | None = None
    """Adds a cohort for each finished month."""
    literature: LiteratureSettings = LiteratureSettings()
    """Where papers come from."""
    models: dict[Slug, ModelSettings] = {}
    """One entry per model version. The name is the partition key."""
    roles: Roles = Roles()
    """Which model does what."""
    methods: tuple[Slug, ...] = Field(("single",), min_length=1)
    """Generation schemes: `single`, `multistep`, `omega`, or your own."""
    task_writing: TaskWriting = TaskWriting()
    """How tasks are written."""
    generation: GenerationSettings = GenerationSettings()
    """How hypotheses are proposed."""
    judging: JudgingSettings = JudgingSettings()
    """How scores become outcomes."""
    forecasts: ForecastSettings = ForecastSettings()
    """Which forecasts are bought."""
    selection: RuleSettings | None = None
    """The main selection rule."""
    rules: dict[Slug, RuleSettings] = {}
    """Further rules to run beside it, by name."""
    claims: ClaimSettings | None = None
    """The set of confirmed and refuted claims; off when absent."""
    originality: OriginalitySettings | None = None
    """Ideas from keywords, and ratings of ideas and hypotheses; off when absent."""
    analysis: AnalysisSettings = AnalysisSettings()
    """How estimates are made."""
    follow_up: FollowUpSettings = FollowUpSettings()
    """How registered hypotheses are followed."""
    attempts: int = Field(3, ge=1, le=10)
    """How often a question is put, unchanged, before it counts as unanswered."""
    budget_usd: float | None = Field(None, ge=0)
    """A cap on all spending, calls in flight included."""
    monthly_budget_usd: float | None = Field(None, ge=0)
    """A cap on each calendar month's spending (UTC)."""
    cluster: ClusterSettings | None = None
    """The servers of a study on several machines."""
    simulator: SimulatorSettings = SimulatorSettings()
    """The world behind `base_url: simulated`."""

    @property
    def wholly_simulated(self) -> bool:
        return self.literature.simulated and all(model.simulated for model in self.models.values())

    @field_validator("models", mode="before")
    @classmethod
    def _repeats_inherit(cls, entries: Any) -> Any:
        if not isinstance(entries, dict):
            return entries
        return {name: _with_inherited(entry, entries) for name, entry in entries.items()}


def _with_inherited(entry: Any, entries: dict[str, Any]) -> Any:
    if not isinstance(entry, dict) or entry.get("repeats") is None:
        return entry
    original = entries.get(str(entry["repeats"]))
    if not isinstance(original, dict):
        raise ValueError(f"`repeats: {entry['repeats']}` names no entry of `models`")
    return original | entry
