"""What a study knows beyond its results. A results folder has none of it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date

from hypocast.cohort.tables import LogEntry
from hypocast.ledger.calls import Spend
from hypocast.settings.cohorts import CohortSettings
from hypocast.settings.protocol import ForecastSettings, GenerationSettings, JudgingSettings
from hypocast.statistics.estimate import Estimate
from hypocast.study.cohorts import Origin


@dataclass(frozen=True, kw_only=True)
class Procedure:
    """The settings that the methods section describes, beside those in the results' design."""

    origin: Origin
    cohort: CohortSettings
    literature: Mapping[str, object]
    task_writer: str | None
    leak_reviewer: str | None
    copied_words: int
    generation: GenerationSettings
    stages: Mapping[str, int]
    """The number of fixed requests in each method."""
    judging: JudgingSettings
    forecasts: ForecastSettings
    attempts: int
    exceptions: Mapping[str, str]
    """The models with an effort or a token cap of their own, and what it is."""
    own_prompts: Sequence[str] = ()
    """The templates that the study replaced or added."""


@dataclass(frozen=True)
class CheckNote:
    """A check that warned or could not be made."""

    partition: str
    check: str
    verifiable: bool
    message: str


@dataclass(frozen=True)
class FollowUp:
    """The comparison of selected with rejected hypotheses after the latest round."""

    estimates: Sequence[Estimate]
    day: date
    final: bool


@dataclass(frozen=True, kw_only=True)
class Context:
    procedure: Procedure | None = None
    log: Sequence[LogEntry] = ()
    preprint_answers: Mapping[str, Mapping[str, int]] = field(default_factory=dict)
    """For each source, the number of papers by `found`, `none` and `unknown`."""
    overlaps: Sequence[str] | None = None
    """Roles held together. By default, those that the results themselves show."""
    checks: Sequence[CheckNote] = ()
    follow_up: FollowUp | None = None
    spend: Sequence[Spend] = ()
    missing: Sequence[str] = ()
    """What was not ready when the report was made."""
