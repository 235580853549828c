"""Which predictors, gates and hypotheses a search of one generator and method covers."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from hypocast.selection.rule import GAP, Mask
from hypocast.statistics.estimate import sentences
from hypocast.statistics.rule_search.candidates import candidates
from hypocast.statistics.rule_search.search import Search
from hypocast.statistics.view import Group, View


@dataclass(frozen=True)
class Scope:
    """A search, the group's hypotheses that it covers, and what it had to leave out."""

    search: Search
    pool: Mask
    note: str


def searchable(view: View, group: Group) -> list[str]:
    """The group's predictors. A repeat of one is no second opinion."""
    return [name for name in view.predictors(group) if name not in view.repeats]


def scope_of(view: View, group: Group, *, exact_only: bool) -> Scope:
    """All rules are compared on the same hypotheses, so one predictor's gap leaves them all."""
    votes = {
        name: view.votes(group, name, exact_only=exact_only) for name in searchable(view, group)
    }
    answered = {name: int((vote != GAP).sum()) for name, vote in votes.items()}
    sparse = [name for name in votes if 2 * answered[name] < max(answered.values())]
    kept = [name for name in votes if name not in sparse]
    pool = np.logical_and.reduce([votes[name] != GAP for name in kept])
    tried = candidates(kept, _gates(view, kept))
    search = Search(tried.variants, {name: votes[name][pool] for name in kept}, group.task[pool])
    unbought = len(tried.variants) - sum(map(len, search.rules))
    unknown = [name for name in view.settings.gates or () if name not in kept]
    notes = {
        f"Left out for having too few forecasts: {', '.join(sparse)}.": sparse,
        f"Not tried as gates, for lack of forecasts: {', '.join(unknown)}.": unknown,
        f"{unbought} variants need forecasts that were not asked for.": unbought,
        f"Too many predictors to try every subset: only panels of up to {tried.largest_panel}, "
        "and the whole panel.": tried.largest_panel,
    }
    return Scope(search, pool, sentences(*(note for note, holds in notes.items() if holds)))


def _gates(view: View, predictors: Sequence[str]) -> list[str]:
    if view.settings.gates is not None:
        return sorted(set(view.settings.gates) & set(predictors))
    members = view.design.selection.rule.members if view.design.selection else ()
    return [name for name in dict.fromkeys([*members, *predictors]) if name in predictors][:2]
