"""The rule's list against simpler lists of the same length."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from hypocast.selection.rule import NO, YES
from hypocast.statistics.estimate import THRESHOLDS, Estimate, Rows, Threshold, skipped
from hypocast.statistics.match_rates import order_caveat
from hypocast.statistics.measures import Counts, matches_in_top
from hypocast.statistics.resampling import Draws, divide
from hypocast.statistics.samples import WHY_UNDEFINED
from hypocast.statistics.selection import Selection, main_selections
from hypocast.statistics.significance import bootstrap_p, with_holm
from hypocast.statistics.view import View

_EMPTY = WHY_UNDEFINED["ppv"]


def unmatched_coins(view: View) -> Iterator[Estimate]:
    items = view.index.keys() | {row.claim_id for row in view.results.claims}
    if unknown := sorted({row.item_id for row in view.results.random_control} - items):
        yield skipped(
            "random_control_rows",
            f"{len(unknown)} rows of random_control.csv, such as {unknown[0]}, are unused: "
            "they name no row of hypotheses.csv or claims.csv.",
        )


def random_list(rows: Rows, source: int, matches: int, length: int) -> Iterator[Estimate]:
    """Matches among `length` items drawn from `source`: their mean and central 95% range."""
    from scipy.stats import hypergeom

    if not 0 < length <= source:
        reason = "Its list is shorter than the rule's." if length else _EMPTY
        yield from (rows.empty(metric, reason) for metric in ("mean", "low", "high"))
        return
    reached = hypergeom.pmf(np.arange(length + 1), source, matches, length).cumsum()
    low, high = np.searchsorted(reached, np.array([0.025, 0.975]) - 1e-12)
    yield rows.exact("mean", length * matches / source)
    rows = rows.noting("A range over random lists, not a confidence interval.")
    yield rows.exact("low", low)
    yield rows.exact("high", high)


def _advantage(rows: Rows, difference: Draws) -> Estimate:
    return rows.estimate("ppv_difference", difference, _EMPTY, p_value=bootstrap_p(difference))


def equal_length_controls(view: View) -> Iterator[Estimate]:
    found = main_selections(view)
    for threshold in THRESHOLDS:
        best: list[Estimate] = []
        for one in found:
            match = view.match(one.group, threshold)
            pool, final = one.stages.pool, one.stages.final
            rows = one.rows("random_list").at(subject="final", threshold=threshold)
            yield from random_list(rows, pool.sum(), match[pool].sum(), final.sum())
            singles = with_holm(_single_models(one, threshold))
            yield from singles
            best += _best_single_model(singles)
            yield from with_holm(_top_by_probability(one, threshold))
            yield from _first_hypothesis(one, threshold)
        yield from with_holm(best)


def _single_models(one: Selection, threshold: Threshold) -> Iterator[Estimate]:
    """Cutting a list at random leaves its PPV unchanged on average, so PPVs compare directly."""
    view, group = one.view, one.group
    match = view.match(group, threshold)
    for predictor in (name for name in view.predictors(group) if name not in view.repeats):
        votes = view.votes(group, predictor)
        common = one.stages.pool & (votes >= NO)
        rows = one.rows("single_model", common).at(subject=predictor, threshold=threshold)
        own, sample = common & (votes == YES), one.sample(common)
        alone, together = sample.confusion(own, match), sample.confusion(one.stages.final, match)
        yield from alone.estimates(rows, ("ppv",))
        yield from random_list(rows, own.sum(), match[own].sum(), one.stages.final[common].sum())
        yield _advantage(rows, together.draws("ppv") - alone.draws("ppv"))


def _best_single_model(singles: list[Estimate]) -> list[Estimate]:
    """The highest PPV among the models whose list is long enough to be cut to the rule's."""
    able = {row.subject for row in singles if row.metric == "mean" and row.value is not None}
    rivals = [row for row in singles if row.metric == "ppv" and row.subject in able]
    if not rivals:
        return []
    best = max(rivals, key=lambda row: row.value or 0).subject
    return [
        replace(row, analysis="best_single_model", p_holm=None)
        for row in singles
        if row.subject == best and row.metric in ("ppv", "ppv_difference")
    ]


def _top_by_probability(one: Selection, threshold: Threshold) -> Iterator[Estimate]:
    """Each model's most probable hypotheses; the length is the rule's in every resample."""
    view, group = one.view, one.group
    match = view.match(group, threshold)
    for predictor in view.predictors(group, "detailed"):
        stated = view.forecasts[predictor, "detailed"].probability[group.span]
        common = one.stages.pool & (view.votes(group, predictor, "detailed") >= NO)
        if np.isnan(stated[common]).all():
            continue
        # "Not enough data" ranks below every stated probability.
        levels, level = np.unique(np.nan_to_num(-stated[common], nan=1), return_inverse=True)
        sample = one.sample(common)
        cell = (level * 2 + match[common]) * 2 + one.stages.final[common]
        top = view.bootstrap.of_counts(sample.cluster, cell, (len(levels), 2, 2), _top_ppv)
        rows = one.rows("top_k", common).at(subject=predictor, threshold=threshold)
        length = float(one.stages.final[common].sum())
        expected = round(float(top[0]) * length, 9)
        counts = {"numerator": expected, "denominator": length} if length else {}
        yield rows.estimate("ppv", top, _EMPTY, **counts)
        yield _advantage(rows, sample.confusion(one.stages.final, match).draws("ppv") - top)


def _top_ppv(table: Counts) -> Draws:
    """From counts of [level, match, selected, draws]."""
    by_outcome, length = table.sum(axis=2), table[:, :, 1].sum(axis=(0, 1))
    return divide(matches_in_top(by_outcome.sum(axis=1), by_outcome[:, 1], length), length)


def _first_hypothesis(one: Selection, threshold: Threshold) -> Iterator[Estimate]:
    match, sample = one.view.match(one.group, threshold), one.sample()
    rows = one.rows("selection_vs_first").at(subject="final", threshold=threshold)
    final, first = (sample.confusion(kept, match) for kept in (one.stages.final, one.group.first))
    rows = rows.noting(order_caveat(one.view, one.group))
    return final.differences(first, rows, ("ppv", "sensitivity"))
