"""The `statistics` table, and the one place where numbers become its rows."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from operator import attrgetter
from typing import Annotated, Any, Literal, Self

import numpy as np

from hypocast.statistics.resampling import Draws, divide, percentile_interval
from hypocast.storage.schema import Range, Table

Threshold = Literal["main", "strict"]
Evidence = Literal["chosen_on_these_data", "same_tasks_other_generator", "new_tasks"]

THRESHOLDS: tuple[Threshold, ...] = ("main", "strict")
SKIPPED = "skipped"
FEW_TASKS = 10


@dataclass(frozen=True, kw_only=True)
class Estimate:
    """One estimate. An undefined value is empty, never 0, and `note` says why."""

    analysis: Annotated[str, "The analysis."]
    generator: Annotated[str, "Whose hypotheses or ideas; empty when that does not apply."] = ""
    method: Annotated[str, "The generation scheme; empty when that does not apply."] = ""
    subject: Annotated[str, "The stage, predictor, judge or pair that is measured."] = ""
    threshold: Annotated[Literal["main", "strict", ""], "The threshold of a match."] = ""
    metric: Annotated[str, "What is measured."]
    value: Annotated[float | None, "The estimate; a rate is a fraction, not a percentage."] = None
    numerator: Annotated[float | None, "The count above the line of a ratio."] = None
    denominator: Annotated[float | None, "The count below the line of a ratio."] = None
    ci_low: Annotated[float | None, "The lower end of the 95% interval."] = None
    ci_high: Annotated[float | None, "The upper end of the 95% interval."] = None
    p_value: Annotated[float | None, "Two-sided and unadjusted.", Range(0, 1)] = None
    p_holm: Annotated[float | None, "Adjusted by Holm's method in its family.", Range(0, 1)] = None
    n_tasks: Annotated[int | None, "The tasks, papers or keywords it rests on.", Range(0)] = None
    rule: Annotated[str | None, "The selection rule's name, in rows about one."] = None
    evidence: Annotated[Evidence | None, "How these data relate to the rule's choice."] = None
    note: Annotated[str, "Why a value or an interval is empty, or what it rests on."] = ""
    seed: Annotated[int | None, "The seed of the resampling and permutations."] = None
    simulated: Annotated[bool, "Whether any model or paper behind it was simulated."] = False


STATISTICS = Table(
    "statistics",
    Estimate,
    key=("analysis", "generator", "method", "subject", "threshold", "metric"),
)


def sentences(*notes: str) -> str:
    return " ".join(note for note in notes if note)


def in_key_order(estimates: Iterable[Estimate]) -> list[Estimate]:
    """The rows in the order of the table's key."""
    return sorted(estimates, key=attrgetter(*STATISTICS.key))


def undecided_caveat(count: int) -> str:
    return f"Undecided outcomes, counted as non-matches: {count}." if count else ""


def skipped(analysis: str, reason: str) -> Estimate:
    """The row that stands for an analysis which could not be run."""
    return Estimate(analysis=SKIPPED, subject=analysis, metric="reason", note=reason)


@dataclass(frozen=True)
class Rows:
    """Makes the estimates that share these columns."""

    analysis: str
    generator: str = ""
    method: str = ""
    subject: str = ""
    threshold: Literal["main", "strict", ""] = ""
    n_tasks: int | None = None
    rule: str | None = None
    evidence: Evidence | None = None
    note: str = ""

    def at(self, **columns: Any) -> Self:
        return replace(self, **columns)

    def noting(self, note: str) -> Self:
        return replace(self, note=sentences(self.note, note))

    def exact(self, metric: str, value: float, **columns: Any) -> Estimate:
        """A count or another figure that takes no interval."""
        return self._row(metric, "", value=float(value), **columns)

    def empty(self, metric: str, reason: str) -> Estimate:
        return self._row(metric, reason)

    def ratio(self, metric: str, numerator: Draws, denominator: Draws, if_empty: str) -> Estimate:
        """A ratio of two totals; `if_empty` says what a zero denominator means."""
        counts = {"numerator": float(numerator[0]), "denominator": float(denominator[0])}
        return self.estimate(metric, divide(numerator, denominator), if_empty, **counts)

    def estimate(self, metric: str, draws: Draws, if_empty: str, **columns: Any) -> Estimate:
        """A statistic with its percentile interval, unless that would pass for certainty."""
        value = float(draws[0])
        if not math.isfinite(value):
            return self._row(metric, if_empty, **(columns | {"p_value": None}))
        defined = draws[1:][np.isfinite(draws[1:])]
        interval = percentile_interval(defined)
        if interval is None:
            cause = "there is only one to resample" if self.n_tasks == 1 else "resamples agree"
            note = f"No interval: {cause}, which does not make the value certain."
            return self._row(metric, note, value=value, **columns)
        missing = 1 - len(defined) / (len(draws) - 1)
        note = f"Undefined in {missing:.0%} of resamples." if missing > 0.025 else ""
        if self.n_tasks and self.n_tasks < FEW_TASKS:
            note = sentences(note, f"An interval from {self.n_tasks} tasks may be far too narrow.")
        low, high = interval
        return self._row(metric, note, value=value, ci_low=low, ci_high=high, **columns)

    def _row(self, metric: str, note: str, **columns: Any) -> Estimate:
        filled: dict[str, Any] = vars(self) | columns | {"note": sentences(note, self.note)}
        return Estimate(metric=metric, **filled)
