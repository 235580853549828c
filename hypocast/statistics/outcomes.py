"""Judges' scores and the outcomes they decide, as arrays over all hypotheses."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from hypocast.judging.majority import available_judges, shortfall
from hypocast.results import Design
from hypocast.results.rows import VerdictRow
from hypocast.selection.rule import Mask
from hypocast.statistics.estimate import THRESHOLDS, Threshold

MISSING = -1

Spans = Sequence[tuple[str, slice]]
"""Runs of hypotheses, each with its generator."""


class Scores:
    """Every judge's score for every hypothesis, or MISSING."""

    def __init__(self, verdicts: Iterable[VerdictRow], index: Mapping[str, int]) -> None:
        self.size = len(index)
        self._by_judge: dict[str, NDArray[np.int64]] = {}
        for row in verdicts:
            if row.judge not in self._by_judge:
                self._by_judge[row.judge] = np.full(self.size, MISSING)
            if row.score is not None:
                self._by_judge[row.judge][index[row.hypothesis_id]] = row.score
        self.judges = sorted(self._by_judge)

    def of(self, judge: str) -> NDArray[np.int64]:
        return self._by_judge[judge] if judge in self._by_judge else np.full(self.size, MISSING)


class Outcomes:
    """What one panel decides. A hypothesis that is neither `match` nor `undecided` is no match."""

    def __init__(
        self,
        panel: Mapping[str, tuple[str, ...]],
        seats: int,
        design: Design,
        scores: Scores,
        spans: Spans,
    ) -> None:
        self.panel = panel
        self.seats = np.ones(scores.size, np.int64)
        self.missing = np.ones(scores.size, np.int64)
        self.votes = {name: np.zeros(scores.size, np.int64) for name in THRESHOLDS}
        self.match: dict[Threshold, Mask] = {n: np.zeros(scores.size, bool) for n in THRESHOLDS}
        self.undecided: dict[Threshold, Mask] = {n: np.ones(scores.size, bool) for n in THRESHOLDS}
        for generator, span in spans:
            if judges := panel.get(generator):
                given = np.array([scores.of(judge)[span] for judge in judges])
                self._decide(span, given, max(seats, len(judges)), design)

    def _decide(self, span: slice, given: NDArray[np.int64], seats: int, design: Design) -> None:
        self.seats[span] = seats
        self.missing[span] = seats - (given != MISSING).sum(axis=0)
        for name in THRESHOLDS:
            self.votes[name][span] = (given >= getattr(design.thresholds, name)).sum(axis=0)
            lacking = shortfall(self.votes[name][span], seats)
            self.match[name][span] = lacking <= 0
            self.undecided[name][span] = (lacking > 0) & (lacking <= self.missing[span])

    def known(self, span: slice) -> bool:
        """False when there are hypotheses in the span and not one of them is decided."""
        undecided = self.undecided["main"][span]
        return not (len(undecided) and undecided.all())


def original_panel(
    design: Design, vendors: Mapping[str, str], scores: Scores, spans: Spans
) -> dict[str, tuple[str, ...]]:
    """Each generator's deciding judges as declared, else as the vendors and verdicts imply."""
    panel = dict(design.deciding_judges)
    for generator in sorted({name for name, _ in spans if name in vendors} - set(panel)):
        own = [span for name, span in spans if name == generator]
        active = [
            judge
            for judge in scores.judges
            if any((scores.of(judge)[span] != MISSING).any() for span in own)
        ]
        judges = [judge for judge in design.judges or active if judge in vendors]
        panel[generator] = available_judges(
            vendors[generator], judges, vendors, design.deciding, design.allow_same_vendor
        )
    return panel
