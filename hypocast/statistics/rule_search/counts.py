"""What rules selected, as counts, and the figures that follow from the counts."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from hypocast.statistics.resampling import Bootstrap, Indices, divide

Floats = NDArray[np.float64]


@dataclass(frozen=True)
class Counts:
    """`selected` and `hits` are [rules, n]; `pool` and `matches` are [1, n].

    The n columns are tasks or, once resampled, draws: the data as they are, then each resample.
    """

    selected: Floats
    hits: Floats
    """Selected hypotheses that match."""
    pool: Floats
    matches: Floats

    def map(self, change: Callable[[Floats], Floats]) -> Self:
        return type(self)(
            change(self.selected), change(self.hits), change(self.pool), change(self.matches)
        )

    def resampled(self, bootstrap: Bootstrap) -> Self:
        """Totals over tasks in every draw, for all rules in one matrix product."""
        totals = bootstrap.totals(*self.selected, *self.hits, *self.pool, *self.matches)
        rules = len(self.selected)
        return type(self)(*np.split(totals, [rules, 2 * rules, 2 * rules + 1]))

    def of_rule(self, rule: int) -> Self:
        return type(self)(self.selected[None, rule], self.hits[None, rule], self.pool, self.matches)

    def of_rules(self, chosen: Indices, columns: Indices) -> Self:
        """One row, which takes from each of the columns the rule chosen for it."""
        selected, hits = self.selected[None, chosen, columns], self.hits[None, chosen, columns]
        return type(self)(selected, hits, self.pool[:, columns], self.matches[:, columns])

    def by_chance(self) -> Self:
        """The counts expected of lists as long as these, picked at random."""
        hits = self.selected * self.matches / self.pool
        return type(self)(self.selected, hits, self.pool, self.matches)


@dataclass(frozen=True)
class Metric:
    """A figure between `least` and 1.

    Each is one division of whole numbers, so that equal figures are equal to the last bit.
    """

    numerator: Callable[[Counts], Floats]
    denominator: Callable[[Counts], Floats]
    trials: Callable[[Counts], Floats]
    """How many hypotheses the figure rests on."""
    if_empty: str
    least: float = 0.0

    def of(self, counts: Counts) -> Floats:
        return divide(self.numerator(counts), self.denominator(counts))


METRICS = {
    "ppv": Metric(
        numerator=lambda c: c.hits,
        denominator=lambda c: c.selected,
        trials=lambda c: c.selected,
        if_empty="The rule selects nothing.",
    ),
    "sensitivity": Metric(
        numerator=lambda c: c.hits,
        denominator=lambda c: c.matches,
        trials=lambda c: c.matches,
        if_empty="No hypothesis matches.",
    ),
    "f1": Metric(
        numerator=lambda c: 2 * c.hits,
        denominator=lambda c: c.selected + c.matches,
        trials=lambda c: c.selected + c.matches,
        if_empty="No hypothesis matches or is selected.",
    ),
    "youden": Metric(
        numerator=lambda c: c.hits * c.pool - c.selected * c.matches,
        denominator=lambda c: c.matches * (c.pool - c.matches),
        trials=lambda c: c.pool,
        if_empty="All hypotheses have the same outcome.",
        least=-1.0,
    ),
}


def on_frontier(selected: Floats, hits: Floats) -> NDArray[np.bool_]:
    """Per rule: whether no other is as good in both PPV and sensitivity, and better in one."""
    ppv = divide(hits, selected)
    as_good = (ppv[:, None] >= ppv) & (hits[:, None] >= hits)
    better = (ppv[:, None] > ppv) | (hits[:, None] > hits)
    frontier: NDArray[np.bool_] = (hits > 0) & ~(as_good & better).any(axis=0)
    return frontier
