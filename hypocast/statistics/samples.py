"""Items that are resampled together by cluster, and the two-by-two table of their forecasts."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from hypocast.selection.rule import Mask
from hypocast.statistics.estimate import Estimate, Rows
from hypocast.statistics.resampling import Bootstrap, Draws, Indices, divide

BASIC_MEASURES = ("ppv", "npv", "sensitivity", "specificity")

WHY_UNDEFINED = {
    "ppv": "The list is empty: nothing got a yes.",
    "npv": "Nothing got a no.",
    "sensitivity": "There are no matches to find.",
    "specificity": "There are no non-matches.",
    "accuracy": "Nothing was answered.",
    "balanced_accuracy": "Only one kind of outcome occurs.",
    "enrichment": "The list is empty, or the pool has no matches.",
    "odds_ratio": "A cell of the two-by-two table is empty.",
}


@dataclass(frozen=True)
class Confusion:
    """Draws of the four counts."""

    true_yes: Draws
    false_yes: Draws
    false_no: Draws
    true_no: Draws

    def fraction(self, metric: str) -> tuple[Draws, Draws] | None:
        """The numerator and denominator, for the measures that are a share of something."""
        match metric:
            case "ppv":
                return self.true_yes, self.true_yes + self.false_yes
            case "npv":
                return self.true_no, self.true_no + self.false_no
            case "sensitivity":
                return self.true_yes, self.true_yes + self.false_no
            case "specificity":
                return self.true_no, self.true_no + self.false_yes
            case "accuracy":
                return self.true_yes + self.true_no, self.total
        return None

    @property
    def total(self) -> Draws:
        return self.true_yes + self.false_yes + self.false_no + self.true_no

    def draws(self, metric: str) -> Draws:
        if parts := self.fraction(metric):
            return divide(*parts)
        match metric:
            case "balanced_accuracy":
                return (self.draws("sensitivity") + self.draws("specificity")) / 2
            case "enrichment":
                return divide(self.draws("ppv"), divide(self.true_yes + self.false_no, self.total))
            case "odds_ratio":
                return divide(self.true_yes * self.true_no, self.false_yes * self.false_no)
        raise ValueError(f"unknown measure {metric!r}")

    def estimates(self, rows: Rows, metrics: Sequence[str] = BASIC_MEASURES) -> Iterator[Estimate]:
        for metric in metrics:
            if parts := self.fraction(metric):
                yield rows.ratio(metric, *parts, WHY_UNDEFINED[metric])
            else:
                yield rows.estimate(metric, self.draws(metric), WHY_UNDEFINED[metric])

    def differences(
        self, other: "Confusion", rows: Rows, metrics: Sequence[str] = BASIC_MEASURES
    ) -> Iterator[Estimate]:
        """This less `other`, which must come from the same clusters."""
        for metric in metrics:
            difference = self.draws(metric) - other.draws(metric)
            reason = f"Undefined on one side. {WHY_UNDEFINED[metric]}"
            yield rows.estimate(f"{metric}_difference", difference, reason)


class Sample:
    """The items `within` a larger array. Only clusters that hold one of them are resampled."""

    def __init__(self, bootstrap: Bootstrap, cluster: Indices, within: Mask) -> None:
        self.bootstrap = bootstrap
        self.within = within
        present, self.cluster = np.unique(cluster[within], return_inverse=True)
        self.clusters = len(present)

    def totals(self, *columns: ArrayLike) -> Draws:
        """Draws of each column's sum. A column is a constant or has a value for every item."""
        values = (np.broadcast_to(column, self.within.shape)[self.within] for column in columns)
        return self.bootstrap.totals(*(np.bincount(self.cluster, value) for value in values))

    def share(self, rows: Rows, metric: str, holds: ArrayLike, if_empty: str) -> Estimate:
        """The share of items of which something `holds`."""
        count, items = self.totals(holds, 1)
        return rows.ratio(metric, count, items, if_empty)

    def confusion(self, yes: Mask, truth: Mask) -> Confusion:
        return Confusion(*self.totals(yes & truth, yes & ~truth, ~yes & truth, ~yes & ~truth))
