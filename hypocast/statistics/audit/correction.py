"""How often people find a match in each stratum, and totals corrected by those rates.

Judges may err at a different rate in every stratum. Each resample of tasks moves both the strata's
sizes and the audited hypotheses in them, so the two sources of error keep their correlation.
"""

from collections import Counter
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from hypocast.selection.rule import Mask
from hypocast.statistics.audit.strata import STRATA, judges_call_a_match
from hypocast.statistics.estimate import Threshold
from hypocast.statistics.resampling import Draws, Indices, divide
from hypocast.statistics.view import View

_JEFFREYS = 0.5


@dataclass(frozen=True)
class PeoplesScores:
    """Per hypothesis; the weight is 0 where no person gave a score."""

    score: NDArray[np.int64]
    weight: NDArray[np.float64]

    @classmethod
    def of(cls, view: View) -> Self:
        """Rows left unscored hand their weight to the scored rows of their stratum."""
        rows = sorted(view.results.audit, key=lambda row: row.hypothesis_id)
        drawn = Counter(row.stratum for row in rows)
        scored = Counter(row.stratum for row in rows if row.score is not None)
        found = cls(np.zeros(len(view.task), np.int64), np.zeros(len(view.task)))
        for row in rows:
            if row.score is not None and row.hypothesis_id in view.index:
                place = view.index[row.hypothesis_id]
                found.score[place] = row.score
                found.weight[place] = row.weight * drawn[row.stratum] / scored[row.stratum]
        return found

    def match(self, view: View, threshold: Threshold) -> Mask:
        least: int = getattr(view.design.thresholds, threshold)
        return self.score >= least


@dataclass(frozen=True)
class PeoplesRates:
    """The share of each stratum that people would call a match."""

    plain: Draws
    """[strata, 1 + resamples]."""
    doubting: Draws
    """The same, with Jeffreys' half a match and half a non-match added to each resample."""
    heard: Mask
    """Per stratum: whether a person scored any of it."""

    @property
    def both(self) -> tuple[Draws, Draws]:
        return self.plain, self.doubting


def stratum_totals(view: View, strata: Indices, values: ArrayLike) -> Draws:
    """Draws [strata, 1 + resamples] of the sum of one value per hypothesis."""
    tasks = len(view.task_ids)
    sums = np.bincount(strata * tasks + view.task, np.asarray(values, float), len(STRATA) * tasks)
    return view.bootstrap.totals(*sums.reshape(len(STRATA), tasks))


def peoples_rates(
    view: View, strata: Indices, scores: PeoplesScores, within: Mask, threshold: Threshold
) -> PeoplesRates:
    """Rates among the hypotheses `within`.

    Resampling alone would take a stratum in which people never disagreed as free of error, hence
    the added halves, which get random weights like any other observation. A stratum that no one
    scored keeps the judges' verdict in the estimate, and may have any rate in doubting resamples.
    """
    weight = scores.weight * within
    scored = np.bincount(strata, weight > 0, len(STRATA))
    mean_weight = divide(np.bincount(strata, weight, len(STRATA)), scored)
    relative = np.where(weight > 0, weight / mean_weight[strata], 0)
    matches = stratum_totals(view, strata, relative * scores.match(view, threshold))
    audited = stratum_totals(view, strata, relative)
    heard = scored > 0
    estimate = np.where(heard, divide(matches[:, 0], audited[:, 0]), judges_call_a_match(threshold))
    plain = np.where(audited > 0, divide(matches, audited), estimate[:, None])
    random = np.random.default_rng([view.bootstrap.seed, len(STRATA), len(view.task)])
    for_, against = random.gamma(_JEFFREYS, size=(2, *audited.shape))
    doubting = divide(matches + for_, audited + for_ + against)
    doubting[:, 0] = estimate
    return PeoplesRates(plain, doubting, heard)
