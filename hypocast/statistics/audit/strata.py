"""The groups that an audit draws from: selected or not, by the judges' verdict."""

import numpy as np

from hypocast.selection.rule import Mask, Rule
from hypocast.statistics.estimate import Threshold
from hypocast.statistics.resampling import Indices
from hypocast.statistics.view import View

_VERDICTS = ("no match", "undecided", "match", "strict match")
_NO_MATCH, _UNDECIDED, _MATCH, _STRICT_MATCH = range(len(_VERDICTS))
_LEAST_VERDICT = {"main": _MATCH, "strict": _STRICT_MATCH}

STRATA = tuple(
    f"{side}, {verdict}" for side in ("not selected", "selected") for verdict in _VERDICTS
)
OF_SELECTED = np.arange(len(STRATA)) >= len(_VERDICTS)
"""Per stratum: whether its hypotheses are selected."""


def judges_call_a_match(threshold: Threshold) -> Mask:
    """Per stratum."""
    return np.arange(len(STRATA)) % len(_VERDICTS) >= _LEAST_VERDICT[threshold]


def judged(view: View) -> Mask:
    """Per hypothesis: whether the judges have reached its generator and method."""
    found = np.zeros(len(view.task), dtype=bool)
    for group in view.groups:
        found[group.span] = view.judged(group)
    return found


def selected_by(view: View, rule: Rule) -> Mask:
    found = np.zeros(len(view.task), dtype=bool)
    for group in view.groups:
        found[group.span] = view.stages(group, rule).final
    return found


def strata_of(view: View) -> Indices:
    """Per hypothesis, its place in STRATA. Any of the study's rules makes it selected."""
    outcomes = view.outcomes
    verdict = np.select(
        [outcomes.match["strict"], outcomes.match["main"], outcomes.undecided["main"]],
        [_STRICT_MATCH, _MATCH, _UNDECIDED],
        _NO_MATCH,
    )
    selected = np.zeros(len(view.task), dtype=bool)
    for frozen in view.design.named_rules.values():
        selected |= selected_by(view, frozen.rule)
    strata: Indices = (verdict + len(_VERDICTS) * selected).astype(np.intp)
    return strata
