"""How well each predictor, alone, tells matches from the rest."""

from collections.abc import Iterator
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from hypocast.selection.rule import GAP, NO, NOT_ASKED, YES, Votes
from hypocast.statistics.estimate import THRESHOLDS, Estimate, Rows, undecided_caveat
from hypocast.statistics.measures import auc
from hypocast.statistics.resampling import divide
from hypocast.statistics.samples import BASIC_MEASURES, Sample
from hypocast.statistics.view import Group, View

_PROMPTS = ("short", "detailed")
_BINS = 5


def unasked_caveat(*votes: Votes) -> str:
    unasked = any((vote == NOT_ASKED).any() for vote in votes)
    return "Rests only on the sets that the gate let through." if unasked else ""


def predictors(view: View) -> Iterator[Estimate]:
    for group in view.judged_groups:
        coins = view.coins[group.span]
        for prompt in _PROMPTS:
            votes = {
                name: view.votes(group, name, prompt) for name in view.predictors(group, prompt)
            }
            rows = Rows(f"predictor_{prompt}", group.generator, group.method)
            for name, vote in votes.items():
                yield from _alone(view, rows.at(subject=name), group, vote)
                stated = view.forecasts[name, prompt].probability[group.span]
                if not np.isnan(stated[vote >= NO]).all():
                    sample = view.sample(group, (vote >= NO) & ~np.isnan(stated))
                    yield from _probabilities(view, rows.at(subject=name), group, sample, stated)
            if votes and (coins >= NO).any():
                yield from _alone(view, rows.at(subject="random_control"), group, coins)


def _alone(view: View, rows: Rows, group: Group, votes: Votes) -> Iterator[Estimate]:
    sample = view.sample(group, votes >= NO)
    rows = rows.at(n_tasks=sample.clusters).noting(unasked_caveat(votes))
    yield sample.share(rows, "yes_rate", votes == YES, "Nothing was answered.")
    yield rows.exact("gap_tasks", group.tasks_of(votes == GAP).sum())
    for threshold in THRESHOLDS:
        table = sample.confusion(votes == YES, view.match(group, threshold))
        caveat = undecided_caveat(view.undecided(group, threshold)[sample.within].sum())
        yield from table.estimates(rows.at(threshold=threshold).noting(caveat))


def _probabilities(
    view: View, rows: Rows, group: Group, sample: Sample, stated: NDArray[np.float64]
) -> Iterator[Estimate]:
    band = np.minimum(np.floor(np.nan_to_num(stated) * _BINS + 1e-9), _BINS - 1)
    for threshold in THRESHOLDS:
        match = view.match(group, threshold)
        at = rows.at(threshold=threshold, n_tasks=sample.clusters)
        yield at.estimate("auc", auc(sample, stated, match), "Only one kind of outcome occurs.")
        error, excess, count = sample.totals((stated - match) ** 2, stated - match, 1)
        yield at.estimate("brier", divide(error, count), "")
        yield at.estimate("overconfidence", divide(excess, count), "")
        for index in np.unique(band[sample.within]):
            inside = band == index
            subject = f"{rows.subject}:{index / _BINS:.1f}-{(index + 1) / _BINS:.1f}"
            in_band = at.at(
                analysis=rows.analysis.replace("predictor", "calibration"), subject=subject
            )
            found, stated_here = sample.totals(match & inside, inside)
            yield in_band.ratio("observed", found, stated_here, "")
            yield in_band.exact("stated", stated[inside & sample.within].mean())


def predictor_differences(view: View) -> Iterator[Estimate]:
    """Paired on the sets that both sides answered: prompts, predictors, and each against coins."""
    for group in view.judged_groups:
        rows = Rows("", group.generator, group.method)
        short = {name: view.votes(group, name) for name in view.predictors(group)}
        coins = view.coins[group.span]
        for name in view.predictors(group, "detailed"):
            if name in short:
                at = rows.at(analysis="prompt_difference", subject=name)
                sides = {"short": short[name], "detailed": view.votes(group, name, "detailed")}
                yield from _paired(view, at, group, sides, BASIC_MEASURES, each_side=True)
        for name in short if (coins >= NO).any() else ():
            at = rows.at(analysis="predictor_vs_random", subject=name)
            yield from _paired(view, at, group, {name: short[name], "": coins}, ("ppv", "npv"))
        for pair in combinations((name for name in short if name not in view.repeats), 2):
            at = rows.at(analysis="predictor_difference", subject=" vs ".join(pair))
            sides = {name: short[name] for name in pair}
            yield from _paired(view, at, group, sides, ("ppv", "sensitivity"))


def _paired(
    view: View,
    rows: Rows,
    group: Group,
    sides: dict[str, Votes],
    metrics: tuple[str, ...],
    *,
    each_side: bool = False,
) -> Iterator[Estimate]:
    """The first side less the second; with `each_side`, also their own values on those sets."""
    one, other = sides.values()
    sample = view.sample(group, (one >= NO) & (other >= NO))
    rows = rows.at(n_tasks=sample.clusters).noting(unasked_caveat(one, other))
    for threshold in THRESHOLDS:
        at, match = rows.at(threshold=threshold), view.match(group, threshold)
        tables = [sample.confusion(votes == YES, match) for votes in (one, other)]
        yield from tables[0].differences(tables[1], at, metrics)
        for side, table in zip(sides, tables, strict=True) if each_side else ():
            yield from table.estimates(at.at(subject=f"{rows.subject}:{side}"), metrics)
