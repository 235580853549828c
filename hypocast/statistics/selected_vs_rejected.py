"""Selected hypotheses against the rejected ones of the same sets."""

import math
import warnings
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from hypocast.selection.rule import Mask
from hypocast.statistics.estimate import THRESHOLDS, Estimate, Rows, skipped
from hypocast.statistics.originality import RATINGS, outside_means
from hypocast.statistics.provenance import weakest
from hypocast.statistics.resampling import Indices, divide
from hypocast.statistics.samples import Sample
from hypocast.statistics.selection import Selection, main_selections
from hypocast.statistics.significance import paired_permutation_p, with_holm
from hypocast.statistics.view import View

Ratings = dict[str, NDArray[np.float64]]
"""Per scale, each hypothesis's mean rating; NaN where it has none."""

_NO_MIXED_SET = "No set holds both a selected and a rejected hypothesis."
_ADJUSTED = "odds_ratio_adjusted_for_clarity"


def selected_against_rejected(view: View) -> Iterator[Estimate]:
    ratings = _ratings(view)
    found = main_selections(view)
    if found and not ratings:
        reason = "No hypothesis was rated by a judge from another vendor (hypothesis_ratings.csv)."
        yield skipped("selected_vs_rejected_ratings", reason)
    for one in found:
        yield from _compare(view, one.rows("selected_vs_rejected"), [one], ratings)
    originals = [one for one in found if one.group.generator not in view.repeats]
    for method in sorted({one.group.method for one in originals}):
        together = [one for one in originals if one.group.method == method]
        evidence = weakest(one.evidence for one in together)
        rows = Rows("selected_vs_rejected", "", method, rule=together[0].name, evidence=evidence)
        yield from _compare(view, rows, together, ratings)


def _ratings(view: View) -> Ratings:
    generator_of = {row.hypothesis_id: row.generator for row in view.hypotheses}
    found: Ratings = {}
    for scale in RATINGS:
        given = view.results.hypothesis_ratings
        each = ((row.hypothesis_id, row.judge, getattr(row, scale)) for row in given)
        if rated := outside_means(view, each, generator_of):
            found[scale] = np.array([rated.get(id_, np.nan) for id_ in view.index])
    return found


def _compare(
    view: View, rows: Rows, chosen: Sequence[Selection], ratings: Ratings
) -> Iterator[Estimate]:
    selected, compared = np.zeros((2, len(view.hypotheses)), bool)
    for one in chosen:
        group, final = one.group, one.stages.final
        selected[group.span] = final
        compared[group.span] = group.tasks_of(final)[group.task]
    sample = Sample(view.bootstrap, view.task, compared)
    rows = rows.at(subject="final", n_tasks=sample.clusters)
    if not (compared & ~selected).any():
        yield from (rows.at(threshold=t).empty("odds_ratio", _NO_MIXED_SET) for t in THRESHOLDS)
        return
    yield from with_holm(
        _rating_difference(view, rows, scale, chosen, values) for scale, values in ratings.items()
    )
    for threshold in THRESHOLDS:
        at, match = rows.at(threshold=threshold), view.outcomes.match[threshold]
        yield from sample.confusion(selected, match).estimates(at, ("odds_ratio",))
        if "clarity" in ratings:
            kept = compared & ~np.isnan(ratings["clarity"])
            clarity, task = ratings["clarity"][kept], view.task[kept]
            yield adjusted_odds_ratio(at, match[kept], selected[kept], clarity, task)


def _rating_difference(
    view: View, rows: Rows, scale: str, chosen: Sequence[Selection], values: NDArray[np.float64]
) -> Estimate:
    """The mean, over sets, of the selected hypotheses' mean less the rejected ones'."""
    gained, sets = np.zeros((2, len(view.task_ids)))
    for one in chosen:
        group, own = one.group, values[one.group.span]
        kept, rejected = (
            divide(group.per_task(np.nan_to_num(own) * side), group.per_task(~np.isnan(own) & side))
            for side in (one.stages.final, ~one.stages.final)
        )
        gained += np.nan_to_num(kept - rejected)
        sets += ~np.isnan(kept - rejected)
    gained, sets = gained[sets > 0], sets[sets > 0]
    return rows.at(n_tasks=len(sets)).estimate(
        f"{scale}_difference",
        divide(*view.bootstrap.totals(gained, sets)),
        "No set has ratings of both a selected and a rejected hypothesis.",
        p_value=paired_permutation_p(gained, view.settings.permutations, view.settings.seed),
    )


def adjusted_odds_ratio(
    rows: Rows, match: Mask, selected: Mask, clarity: NDArray[np.float64], task: Indices
) -> Estimate:
    """Logistic regression of a match on selection and clarity, with errors clustered by task."""
    design = np.column_stack([np.ones(len(match)), selected, clarity])
    tasks = np.unique(task)
    rows = rows.at(n_tasks=len(tasks))
    cells = np.bincount(match * 2 + selected, minlength=4)
    if not cells.all() or len(tasks) <= design.shape[1] or np.linalg.matrix_rank(design) < 3:
        return rows.empty(_ADJUSTED, "Too few tasks, matches or distinct clarity ratings to fit.")
    from statsmodels.discrete.discrete_model import Logit

    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # A fit that went wrong is reported in the row instead.
        try:
            fit = Logit(match * 1.0, design).fit(
                disp=False, cov_type="cluster", cov_kwds={"groups": task}
            )
        except np.linalg.LinAlgError:
            fit = None
        if fit is None or not fit.mle_retvals["converged"] or not 1e-9 < fit.bse[1] < 100:
            return rows.empty(_ADJUSTED, "The regression has no finite solution on these data.")
    low, high = np.exp(fit.conf_int()[1]).tolist()
    rows = rows.noting("A Wald interval with errors clustered by task.")
    return rows.exact(
        _ADJUSTED, math.exp(fit.params[1]), ci_low=low, ci_high=high, p_value=float(fit.pvalues[1])
    )
