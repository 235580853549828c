"""The rules that a search tries."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, islice

from hypocast.selection.rule import Rule

MOST_VARIANTS = 1_000


@dataclass(frozen=True)
class Candidates:
    """Ways to run a selection, those that ask fewer predictors first."""

    variants: tuple[Rule, ...]
    largest_panel: int | None
    """The size at which subsets were cut off; None when all were tried."""


def candidates(predictors: Sequence[str], gates: Sequence[str]) -> Candidates:
    """Every threshold of every subset, and each gate before every majority of two or more others.

    Their number doubles with each predictor. Beyond MOST_VARIANTS, only panels up to the largest
    size that fits are tried, and the whole panel. The cut never looks at outcomes.
    """
    names = sorted(predictors)
    variants = list(_with_panels_of(1, names, gates))
    for size in range(2, len(names) + 1):
        more = list(islice(_with_panels_of(size, names, gates), MOST_VARIANTS))
        if len(variants) + len(more) > MOST_VARIANTS:
            whole = _with_panels_of(len(names), names, gates)
            return Candidates(_in_order([*variants, *whole]), size - 1)
        variants += more
    return Candidates(_in_order(variants), None)


def logical_form(rule: Rule) -> Rule:
    """The same for variants that always select the same: before unanimity, a gate only saves."""
    if rule.needed == len(rule.panel):
        return Rule(None, tuple(sorted(rule.members)), len(rule.members))
    return rule


def _with_panels_of(size: int, names: Sequence[str], gates: Sequence[str]) -> Iterator[Rule]:
    for panel in combinations(names, size):
        yield from (Rule(None, panel, votes) for votes in range(1, size + 1))
        for gate in gates:
            if size > 1 and gate not in panel:
                yield from (Rule(gate, panel, votes) for votes in range(size // 2 + 1, size + 1))


def _in_order(variants: Sequence[Rule]) -> tuple[Rule, ...]:
    return tuple(sorted(variants, key=lambda rule: (len(rule.members), rule.describe())))
