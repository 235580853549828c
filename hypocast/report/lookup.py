"""Finding rows of the `statistics` table."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from hypocast.statistics.estimate import SKIPPED, STATISTICS, Estimate

BASELINE = "single"
SIGNIFICANT = 0.05


class Group(NamedTuple):
    generator: str = ""
    method: str = ""


OVERALL = Group()


def group_of(row: Estimate) -> Group:
    return Group(row.generator, row.method)


def is_significant(row: Estimate) -> bool:
    return row.p_holm is not None and row.p_holm < SIGNIFICANT


class Statistics:
    """A figure that has no threshold is found at either."""

    def __init__(self, estimates: Iterable[Estimate], *, simulated: bool = False) -> None:
        self._by_key = {STATISTICS.key_of(row): row for row in estimates}
        self._by_measure: dict[tuple[str, str], list[Estimate]] = defaultdict(list)
        for row in sorted(self._by_key.values(), key=_reading_order):
            self._by_measure[row.analysis, row.metric].append(row)
        self.simulated = simulated or any(row.simulated for row in self._by_key.values())
        self.skipped = {row.subject: row.note for row in self.rows(SKIPPED, "reason")}

    def __bool__(self) -> bool:
        return bool(self._by_key)

    def get(
        self,
        analysis: str,
        metric: str,
        group: Group = OVERALL,
        subject: str = "",
        threshold: str = "main",
    ) -> Estimate | None:
        keys = ((analysis, *group, subject, level, metric) for level in (threshold, ""))
        return next((self._by_key[key] for key in keys if key in self._by_key), None)

    def beside(self, row: Estimate, metric: str = "", **other: str) -> Estimate | None:
        """The row that differs from this one only in the parts of the key that are given."""
        return self.get(
            other.get("analysis", row.analysis),
            metric or row.metric,
            group_of(row),
            other.get("subject", row.subject),
            other.get("threshold", row.threshold or "main"),
        )

    def audited(self, row: Estimate) -> Estimate | None:
        """A match rate or a rule's PPV, corrected for the judges' errors."""
        metric, subject = ("ppv", row.rule) if row.rule else ("match_rate", "pool")
        return self.beside(row, metric, analysis="audit_corrected", subject=subject)

    def rows(
        self, analysis: str, metric: str, subject: str | None = None, threshold: str = "main"
    ) -> list[Estimate]:
        return [
            row
            for row in self._by_measure.get((analysis, metric), ())
            if row.threshold in (threshold, "") and subject in (None, row.subject)
        ]

    def metrics(self, analysis: str) -> list[str]:
        return [metric for name, metric in self._by_measure if name == analysis]

    def leading(self, analysis: str, metric: str, subject: str | None = None) -> list[Estimate]:
        """The defined rows of one method: the baseline, else the first by name.

        Summaries use it so that what they show is never picked by its result.
        """
        rows = self.rows(analysis, metric, subject)
        measured = {row.method for row in rows if row.value is not None or row.denominator == 0}
        method = min(measured, key=method_order, default=None)
        return [row for row in rows if row.method == method and row.value is not None]

    def why_not(self, analysis: str, otherwise: str) -> str:
        if not self:
            return "The statistics have not been computed yet."
        return self.skipped.get(analysis, otherwise)


def method_order(method: str) -> tuple[bool, str]:
    return (method != BASELINE, method)


def _reading_order(row: Estimate) -> tuple[object, ...]:
    return (row.generator.casefold(), row.generator, method_order(row.method), row.subject)
