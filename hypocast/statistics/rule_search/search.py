"""Every candidate rule, applied to the hypotheses that all predictors answered."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from hypocast.selection.rule import NOT_ASKED, YES, Mask, Rule, Votes
from hypocast.statistics.resampling import Indices
from hypocast.statistics.rule_search.candidates import logical_form
from hypocast.statistics.rule_search.counts import Counts, Floats


@dataclass(frozen=True)
class Variant:
    """One way to run a logical rule."""

    rule: Rule
    cost: int
    """Forecasts needed when only the gate's survivors go to the panel."""


class Search:
    """The distinct logical rules among the variants, and what each selects.

    A variant is left out if it needs a forecast that was not bought, as when the panel was asked
    only about sets that passed the study's own gate.
    """

    def __init__(self, variants: Sequence[Rule], votes: Mapping[str, Votes], task: Indices) -> None:
        """`votes` and `task` hold one value per hypothesis, sorted by task and without gaps."""
        self._starts = np.flatnonzero(np.diff(task, prepend=-1))
        yes = {name: vote == YES for name, vote in votes.items()}
        unasked = {name: vote == NOT_ASKED for name, vote in votes.items() if NOT_ASKED in vote}
        everything = np.ones(len(task), dtype=bool)
        ways: dict[Rule, list[Variant]] = {}
        lists: dict[Rule, Mask] = {}
        for rule in variants:
            passed = yes[rule.gate] if rule.gate else everything
            lacking = (unasked[name][passed].any() for name in rule.panel if name in unasked)
            if rule.gate in unasked or any(lacking):
                continue
            cost = len(task) + (len(rule.members) - 1) * int(passed.sum())
            form = logical_form(rule)
            ways.setdefault(form, []).append(Variant(rule, cost))
            if form not in lists:
                lists[form] = passed & (sum(yes[name] for name in rule.panel) >= rule.needed)
        self.rules = [sorted(found, key=lambda variant: variant.cost) for found in ways.values()]
        """Per logical rule, its variants, the cheapest first."""
        self.lists = np.array(list(lists.values()), dtype=bool).reshape(len(lists), len(task))

    @property
    def n_tasks(self) -> int:
        return len(self._starts)

    def counts(self, match: Mask) -> Counts:
        """Per task, given each hypothesis's outcome."""
        return Counts(
            selected=self._per_task(self.lists),
            hits=self._per_task(self.lists & match),
            pool=self._per_task(np.ones_like(match)[None]),
            matches=self._per_task(match[None]),
        )

    def _per_task(self, flags: NDArray[np.bool_]) -> Floats:
        sums: Floats = np.add.reduceat(flags, self._starts, axis=1, dtype=np.float64)
        return sums
