"""Choosing the best rule, and estimating how it would do on tasks that did not choose it.

The choice is repeated in every resample of tasks. Scored on the tasks that its resample left out,
a rule looks too poor, because it was chosen on only 63.2% of them; scored where it was chosen, too
good. Efron and Tibshirani's .632+ estimate weighs the two by how much the choice overfits.

That serves for the objective, in which the winners of different resamples are close. They can be
far apart in any other figure, so those keep the chosen rule's own value, less the optimism that
winners show on average.
"""

import math
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from hypocast.statistics.resampling import Bootstrap, Indices
from hypocast.statistics.rule_search.counts import Counts, Floats, Metric

NO_RULE = -1

_IN_RESAMPLE = 1 - math.exp(-1)
_Z = NormalDist().inv_cdf(0.975)


@dataclass(frozen=True)
class Honest:
    """What the chosen rule can be expected to give on new tasks, with a 95% interval."""

    value: float
    low: float
    high: float


def choose(draws: Counts, objective: Metric, least_list_size: int) -> Indices:
    """The best rule in each draw, or NO_RULE. Ties go to the longer list, then the earlier rule."""
    score = objective.of(draws)
    score[(draws.selected < least_list_size) | np.isnan(score)] = -np.inf
    best = score.max(axis=0)
    chosen = np.argmax((score == best) * draws.selected, axis=0)
    return np.where(np.isfinite(best), chosen, NO_RULE)


class RepeatedChoice:
    """The rule chosen in each resample, counted there, on all tasks and on the tasks left out."""

    def __init__(
        self, tasks: Counts, draws: Counts, objective: Metric, chosen: Indices, bootstrap: Bootstrap
    ) -> None:
        """`chosen` is the result of `choose(draws)`, and names a rule for the data as they are."""
        made = np.flatnonzero(chosen != NO_RULE)[1:]
        self._objective = objective
        self._tasks, self._draws = tasks.of_rule(chosen[0]), draws.of_rule(chosen[0])
        self._where_chosen = draws.of_rules(chosen[made], made)
        self._on_all_tasks = draws.of_rules(chosen[made], np.zeros_like(made))
        self._left_out = _left_out(tasks, chosen, bootstrap)

    def honest(self, metric: Metric) -> Honest | None:
        """None when too few tasks bear on the metric to choose on some and test on others."""
        own, left_out = metric.of(self._draws)[0], metric.of(self._left_out).item()
        errors = _finite(metric.of(self._where_chosen) - metric.of(self._on_all_tasks))
        tasks = int(np.count_nonzero(metric.trials(self._tasks)))
        if not math.isfinite(own[0] + left_out) or min(len(errors), tasks) < 2:
            return None
        if metric is self._objective:
            value = _point_632_plus(own[0], left_out, metric.of(self._draws.by_chance())[0, 0])
        else:
            value = own[0] - errors.mean()
        span, trials = 1 - metric.least, metric.trials(self._draws)[0, 0]
        share = min(1.0, max(0.0, (value - metric.least) / span))
        low, high = _wilson(share, _effective_trials(share, _finite(own / span).var(), trials))
        return Honest(*(float(metric.least + span * end) for end in (share, low, high)))


def _finite(values: Floats) -> Floats:
    return values[np.isfinite(values)]


def _left_out(tasks: Counts, chosen: Indices, bootstrap: Bootstrap) -> Counts:
    """Totals, over all resamples, of each one's rule on the tasks that it does not hold."""
    rules, n_tasks = tasks.selected.shape
    times = np.zeros((rules, n_tasks))
    start = 0
    for weights in bootstrap.weights(n_tasks):
        choices, absent = chosen[start : start + len(weights)], weights == 0
        for rule in np.unique(choices[choices != NO_RULE]):
            times[rule] += absent[choices == rule].sum(axis=0)
        start += len(weights)
    return tasks.map(lambda counts: (times * counts).sum(keepdims=True))


def _point_632_plus(naive: float, left_out: float, chance: float) -> float:
    overfit = 0.0
    if naive > left_out:
        overfit = 1.0 if left_out <= chance else (naive - left_out) / (naive - chance)
    weight = _IN_RESAMPLE / (1 - (1 - _IN_RESAMPLE) * overfit)
    return naive + weight * (left_out - naive)


def _effective_trials(share: float, variance: float, trials: float) -> float:
    """How many independent trials would vary as much as the chosen rule does over resamples.

    As in Korn and Graubard's interval, never more than there are: a short list that happens to
    hold only matches shows no variance, and is not certain for that.
    """
    binomial = share * (1 - share)
    return min(trials, binomial / variance) if binomial and variance else trials


def _wilson(share: float, trials: float) -> tuple[float, float]:
    added = _Z**2
    centre = (share * trials + added / 2) / (trials + added)
    reach = _Z * math.sqrt(trials * share * (1 - share) + added / 4) / (trials + added)
    return max(0.0, min(share, centre - reach)), min(1.0, max(share, centre + reach))
