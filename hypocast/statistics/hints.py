"""Whether tasks that hint at their answer are matched more often."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from hypocast.statistics.comparisons import BASELINE_METHOD
from hypocast.statistics.estimate import THRESHOLDS, Estimate, Rows, skipped
from hypocast.statistics.match_rates import rate
from hypocast.statistics.measures import centred_ranks, spearman
from hypocast.statistics.resampling import divide
from hypocast.statistics.significance import correlation_permutation_p, with_holm
from hypocast.statistics.view import View

_BANDS = {"0": (0,), "1": (1,), "2": (2,), "low": (0, 1)}
_NO_SUCH_TASK = "No task has this hint."


def hints(view: View) -> Iterator[Estimate]:
    bands = {name: np.isin(view.hints, ratings) for name, ratings in _BANDS.items()}
    for group in view.judged_groups:
        for threshold in THRESHOLDS:
            for name, band in bands.items():
                rows = Rows("hint_rate", group.generator, group.method, name, threshold)
                yield rate(
                    view, rows, "rate", group, view.outcomes.match[threshold], group.asked & band
                )
    groups = [group for group in view.original_groups if group.method == BASELINE_METHOD]
    if not groups:
        yield skipped("hint_correlation", f"No judged hypotheses of the {BASELINE_METHOD} method.")
        return
    asked = np.sum([group.asked for group in groups], axis=0) * view.design.set_size
    tasks = (asked > 0) & (view.hints >= 0)
    correlations = []
    for threshold in THRESHOLDS:
        found = np.sum([group.per_task(view.match(group, threshold)) for group in groups], axis=0)
        rows = Rows("hint_rate", method=BASELINE_METHOD, threshold=threshold)
        for name, band in bands.items():
            hits, slots = view.bootstrap.totals(found[tasks & band], asked[tasks & band])
            at = rows.at(subject=name, n_tasks=int((tasks & band).sum()))
            yield at.ratio("rate", hits, slots, _NO_SUCH_TASK)
        rows = rows.at(n_tasks=int(tasks.sum()))
        high, low = (
            divide(*view.bootstrap.totals((found * band)[tasks], (asked * band)[tasks]))
            for band in (bands["2"], bands["low"])
        )
        yield rows.at(subject="2 vs low").estimate("difference", high - low, _NO_SUCH_TASK)
        rows = rows.at(analysis="hint_correlation")
        correlations.append(
            _correlation(view, rows, view.hints[tasks], found[tasks] / asked[tasks])
        )
    yield from with_holm(correlations)


def _correlation(
    view: View, rows: Rows, hint: NDArray[np.int64], rates: NDArray[np.float64]
) -> Estimate:
    hint_level, rate_level = (np.unique(values, return_inverse=True)[1] for values in (hint, rates))
    shape = (int(hint_level.max(initial=0)) + 1, int(rate_level.max(initial=0)) + 1)
    if min(shape) == 1:
        return rows.empty("spearman", "The hints or the match rates do not vary between tasks.")
    cell = hint_level * shape[1] + rate_level
    draws = view.bootstrap.of_counts(np.arange(len(cell)), cell, shape, spearman)
    one, other = (
        centred_ranks(np.bincount(at).astype(float))[at] for at in (hint_level, rate_level)
    )
    settings = view.settings
    p_value = correlation_permutation_p(one, other, settings.hint_permutations, settings.seed)
    return rows.estimate("spearman", draws, "", p_value=p_value)
