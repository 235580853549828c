"""A selection rule, and what it does to each hypothesis."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

Fate = Literal["gap", "removed_by_gate", "rejected_by_panel", "selected"]
Mask = NDArray[np.bool_]
Votes = NDArray[np.int8]

YES, NO, GAP, NOT_ASKED = 1, 0, -1, -2
_CODES = {"yes": YES, "no": NO, "not_asked": NOT_ASKED}


def vote_code(answer: str | None) -> int:
    """`yes`, `no` or `not_asked` as a number; anything else is a gap."""
    return _CODES.get(answer or "", GAP)


def whole_sets(holds: Mask, sets: NDArray[np.intp]) -> Mask:
    """For each hypothesis, whether `holds` is true of all its set. `sets` numbers them from 0."""
    failures = np.bincount(sets[~holds], minlength=sets.max(initial=-1) + 1)
    whole: Mask = failures[sets] == 0
    return whole


@dataclass(frozen=True)
class Stages:
    """Which hypotheses reach each stage; each is a subset of the one before."""

    pool: Mask
    gate: Mask
    final: Mask


@dataclass(frozen=True)
class Rule:
    """The gate's "no" removes a hypothesis; the rest need `votes` of the panel, by default all."""

    gate: str | None
    panel: tuple[str, ...]
    votes: int | None = None

    @property
    def needed(self) -> int:
        return self.votes or len(self.panel)

    @property
    def members(self) -> tuple[str, ...]:
        """Every predictor that the rule asks, the gate first."""
        return tuple(dict.fromkeys((self.gate, *self.panel) if self.gate else self.panel))

    def describe(self) -> str:
        share = "all" if self.needed == len(self.panel) else str(self.needed)
        panel = f"{share} of {', '.join(sorted(self.panel))}"
        return f"{self.gate}, then {panel}" if self.gate else panel

    def apply(self, votes_of: Callable[[str], Votes], sets: NDArray[np.intp]) -> Stages:
        """Run the rule on one vote code per hypothesis and predictor.

        A set that any member has not answered in full is a gap and leaves the pool. A member
        left unasked because the gate removed the whole set makes no gap.
        """
        votes = {member: votes_of(member) for member in self.members}
        pool = np.ones(len(sets), dtype=bool)
        passed = votes[self.gate] == YES if self.gate else pool.copy()
        removed = whole_sets(~passed, sets)
        for member, vote in votes.items():
            excused = (vote == NOT_ASKED) & removed & (member != self.gate)
            pool &= whole_sets((vote >= NO) | excused, sets)
        in_favour = np.sum([votes[member] == YES for member in self.panel], axis=0)
        return Stages(pool, pool & passed, pool & passed & (in_favour >= self.needed))

    def fates(
        self, set_of: Mapping[str, Hashable], answers: Mapping[tuple[str, str], str | None]
    ) -> dict[str, Fate]:
        """Each hypothesis's fate.

        Args:
            set_of: For each hypothesis id, anything that names its set.
            answers: `yes`, `no` or `not_asked` by (hypothesis id, predictor); else a gap.
        """
        numbers = {name: number for number, name in enumerate(dict.fromkeys(set_of.values()))}

        def votes_of(member: str) -> Votes:
            return np.array([vote_code(answers.get((id_, member))) for id_ in set_of], np.int8)

        stages = self.apply(votes_of, np.array([numbers[s] for s in set_of.values()], np.intp))
        reached = stages.pool.astype(int) + stages.gate + stages.final
        names: tuple[Fate, ...] = ("gap", "removed_by_gate", "rejected_by_panel", "selected")
        return {id_: names[stage] for id_, stage in zip(set_of, reached, strict=True)}
