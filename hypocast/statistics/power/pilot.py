"""Assumptions measured on a study that has already run."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from hypocast.errors import InputError
from hypocast.results import Results
from hypocast.statistics.estimate import Threshold, sentences
from hypocast.statistics.power.assumptions import FIGURE_NAMES, Assumptions, Figure
from hypocast.statistics.provenance import evidence_for
from hypocast.statistics.resampling import Draws, divide, percentile_interval
from hypocast.statistics.view import Group, View

_LEAST_TASKS = 5
# Generators that differ cannot move together as closely as a few tasks may suggest.
_MOST_CORRELATION = 0.8
_INSTEAD = "State the rate that you expect instead."

PerTask = NDArray[np.float64]
"""[groups, tasks]."""


def observed(
    results: Results,
    figure: Figure = "match_rate",
    *,
    generator: str | None = None,
    method: str | None = None,
    threshold: Threshold = "main",
) -> Assumptions:
    """Assumptions for a typical one of the study's generators and methods, or for those named."""
    view = View(results)
    groups = _groups(view, figure, generator, method)
    counted = [_per_task(view, group, figure, threshold) for group in groups]
    asked = np.array([group.asked for group in groups])
    used = asked.any(axis=0)
    hits, trials = np.swapaxes(counted, 0, 1)[:, :, used]
    name, tasks = FIGURE_NAMES[figure], np.count_nonzero(trials.any(axis=0))
    if tasks < _LEAST_TASKS:
        raise InputError(f"The study's {name} rests on too few tasks ({tasks}). {_INSTEAD}")
    rate, per_task = float(hits.sum() / trials.sum()), float(trials.sum() / asked.sum())
    variance = _variance(view, hits, trials, asked[:, used])
    if variance[0] < 1e-12:
        raise InputError(f"The study's {name} is {rate:.0%} and never varies by task. {_INSTEAD}")
    design_effect = float(variance[0]) * per_task / (rate * (1 - rate))
    whose = f"{groups[0].generator} ({groups[0].method})"
    if len(groups) > 1:
        whose = f"{len(groups)} pairs of generator and method"
    source = sentences(
        f"This rests on {'simulated results for ' if results.simulated else ''}{used.sum()} tasks "
        f"put to {whose}: a {name} of {rate:.1%} at the {threshold} threshold, {per_task:.2g} "
        f"{'selected ' if figure == 'ppv' else ''}hypotheses per task, and a variance "
        f"{design_effect:.2f} times that of independent hypotheses.",
        _optimism(view, groups) if figure == "ppv" else "",
    )
    spread = percentile_interval(variance[1:][np.isfinite(variance[1:])] / variance[0])
    correlation = _correlation(hits, trials)
    return Assumptions(figure, rate, per_task, design_effect, correlation, source, spread)


def _groups(view: View, figure: Figure, generator: str | None, method: str | None) -> list[Group]:
    groups = view.judged_groups if generator else view.original_groups
    if not groups:
        raise InputError(f"The study has no judged hypotheses yet. {_INSTEAD}")
    named = [g for g in groups if generator in (None, g.generator) and method in (None, g.method)]
    if not named:
        known = ", ".join(f"{group.generator} ({group.method})" for group in groups)
        raise InputError(f"No judged hypotheses have that generator and method. There are {known}.")
    if figure == "match_rate":
        return named
    if view.design.selection is None:
        raise InputError(f"The study has no selection rule, so it has no PPV. {_INSTEAD}")
    rule = view.design.selection.rule
    listed = [group for group in named if view.stages(group, rule).pool.any()]
    if not listed:
        raise InputError(f"The rule's predictors have not yet forecast these sets. {_INSTEAD}")
    return listed


def _per_task(view: View, group: Group, figure: Figure, threshold: Threshold) -> PerTask:
    """The figure's numerator and denominator."""
    match = view.match(group, threshold)
    if figure == "ppv" and view.design.selection:
        final = view.stages(group, view.design.selection.rule).final
        return np.array([group.per_task(final & match), group.per_task(final)])
    return np.array([group.per_task(match), group.asked * view.design.set_size])


def _variance(view: View, hits: PerTask, trials: PerTask, asked: NDArray[np.bool_]) -> Draws:
    """The variance of a ratio of totals, times the number of tasks, pooled over the groups."""
    columns = (hits, trials, hits**2, hits * trials, trials**2, asked)
    totals = view.bootstrap.totals(*np.concatenate(columns)).reshape(len(columns), len(hits), -1)
    found, size, found_squared, product, size_squared, tasks = totals
    rate = np.nan_to_num(divide(found, size))
    squares = (found_squared - 2 * rate * product + rate**2 * size_squared).sum(axis=0)
    mean_size = divide(size.sum(axis=0), tasks.sum(axis=0))
    return divide(divide(squares, np.maximum(tasks - 1, 0).sum(axis=0)), mean_size**2)


def _correlation(hits: PerTask, trials: PerTask) -> float:
    """The mean over pairs of groups; a cautious 0 where there is no pair."""
    rates = np.nan_to_num(divide(hits.sum(axis=1), trials.sum(axis=1)))
    errors = hits - rates[:, None] * trials
    errors = errors[np.abs(errors).max(axis=1) > 1e-12]
    if len(errors) < 2:
        return 0.0
    pairs = np.corrcoef(errors)[np.triu_indices(len(errors), 1)]
    return float(np.clip(pairs.mean(), 0, _MOST_CORRELATION))


def _optimism(view: View, groups: Sequence[Group]) -> str:
    rule = view.design.main_rule_name or ""
    if all(evidence_for(view, rule, group) != "chosen_on_these_data" for group in groups):
        return ""
    return "The rule may have been chosen on these data, so expect a lower PPV on new tasks."
