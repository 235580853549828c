"""Forecasts over the whole corpus: the generator's own, and those of uninvolved predictors."""

from collections.abc import Iterator

import numpy as np

from hypocast.selection.rule import GAP, NO, YES, Votes
from hypocast.statistics.estimate import THRESHOLDS, Estimate, Rows
from hypocast.statistics.outcomes import MISSING
from hypocast.statistics.predictors import unasked_caveat
from hypocast.statistics.samples import BASIC_MEASURES, Sample
from hypocast.statistics.view import Group, View


def whole_corpus(view: View) -> Iterator[Estimate]:
    subjects = ("own", "majority", "unanimous", "random_control")
    votes = {subject: np.full(len(view.hypotheses), GAP, np.int8) for subject in subjects}
    without_outsiders: set[str] = set()
    unasked = ""
    for group in view.original_groups:
        votes["own"][group.span] = view.votes(group, group.generator)
        if not (names := _uninvolved(view, group)) and (names := _other_vendors(view, group)):
            without_outsiders.add(group.generator)
        if names:
            panel = np.array([view.votes(group, name) for name in names])
            votes["majority"][group.span] = _agreed(panel, len(names) // 2 + 1)
            votes["unanimous"][group.span] = _agreed(panel, len(names))
            unasked = unasked or unasked_caveat(panel)
    forecast = (votes["own"] >= NO) | (votes["unanimous"] >= NO)
    votes["random_control"][forecast] = view.coins[forecast]
    panel_rows = Rows("corpus", note=unasked).noting(_fallback_caveat(without_outsiders))
    for subject, vote in votes.items():
        by_panel = subject in ("majority", "unanimous")
        rows = panel_rows if by_panel else Rows("corpus", note=unasked_caveat(vote))
        sample = Sample(view.bootstrap, view.task, vote >= NO)
        for threshold in THRESHOLDS:
            at = rows.at(subject=subject, threshold=threshold, n_tasks=sample.clusters)
            if sample.clusters:
                table = sample.confusion(vote == YES, view.outcomes.match[threshold])
                yield from table.estimates(at, (*BASIC_MEASURES, "enrichment"))
            else:
                yield at.empty("ppv", "There are no such forecasts.")


def _agreed(panel: Votes, needed: int) -> Votes:
    enough = (panel == YES).sum(axis=0) >= needed
    return np.where((panel >= NO).all(axis=0), enough, GAP).astype(np.int8)


def _uninvolved(view: View, group: Group) -> list[str]:
    return [
        name
        for name in view.predictors(group)
        if name != group.generator
        and name not in view.repeats
        and (view.scores.of(name)[group.span] == MISSING).all()
    ]


def _other_vendors(view: View, group: Group) -> list[str]:
    own = view.vendors.get(group.generator)
    names = view.predictors(group)
    return [name for name in names if view.vendors.get(name) != own and name not in view.repeats]


def _fallback_caveat(generators: set[str]) -> str:
    if not generators:
        return ""
    return (
        f"Every predictor generated or judged the hypotheses of {', '.join(sorted(generators))}, "
        "so the other vendors' predictors stand in."
    )
