"""Whether a figure comes from the data that chose its rule, or from data the rule never saw."""

import typing
from collections.abc import Iterable

from hypocast.results import FrozenRule, Results
from hypocast.selection.rule import NO
from hypocast.statistics.estimate import STATISTICS, Estimate, Evidence, Rows
from hypocast.statistics.view import Group, View

_CHOSEN: Evidence = "chosen_on_these_data"
_SAME_TASKS: Evidence = "same_tasks_other_generator"


def evidence_for(view: View, rule_name: str, group: Group) -> Evidence:
    """What the group's hypotheses can show of a rule. Doubt counts against the rule."""
    return explained_evidence(view, rule_name, group)[0]


def explained_evidence(view: View, rule_name: str, group: Group) -> tuple[Evidence, str]:
    """The mark, and the sentence that justifies it."""
    frozen = view.design.named_rules[rule_name]
    cohort = view.design.cohort.casefold()
    if frozen.chosen_on is None:
        return _CHOSEN, "Nothing records which data chose the rule, so these may have."
    if frozen.chosen_on and not cohort:
        return _CHOSEN, "The cohort has no name, so it may be one that chose the rule."
    if here := [data for data in frozen.chosen_on if data.cohort.casefold() == cohort]:
        if any(not data.generators or group.generator in data.generators for data in here):
            return _CHOSEN, "The rule was chosen on this generator's hypotheses for these tasks."
        return _SAME_TASKS, "The rule was chosen on other generators' hypotheses for these tasks."
    if frozen.frozen_at is None:
        return _CHOSEN, "Nothing records when the rule was frozen."
    if not _after_freeze(view, frozen, group.span):
        return _CHOSEN, "Some of these forecasts have no time after the rule's freeze."
    if not _after_freeze(view, frozen, slice(None)):
        return _SAME_TASKS, "Other forecasts for these tasks have no time after the rule's freeze."
    return "new_tasks", "The rule was frozen before any of its forecasts for these tasks."


def _after_freeze(view: View, frozen: FrozenRule, span: slice) -> bool:
    freeze = frozen.frozen_at.timestamp() if frozen.frozen_at else float("inf")
    asked = (view.forecasts.get((member, "short")) for member in frozen.rule.members)
    return all(
        (given.answered_at[span][given.vote[span] >= NO] > freeze).all() for given in asked if given
    )


def weakest(labels: Iterable[Evidence | None]) -> Evidence:
    """The label of a figure that rests on several kinds of data."""
    order: tuple[Evidence, ...] = typing.get_args(Evidence)
    return min((label or order[0] for label in labels), key=order.index, default=order[0])


def rule_rows(view: View, analysis: str, rule_name: str, group: Group) -> Rows:
    """Makes rows about one rule on one group, marked with their evidence."""
    evidence = evidence_for(view, rule_name, group)
    return Rows(analysis, group.generator, group.method, rule=rule_name, evidence=evidence)


def forecasts_before_freeze(results: Results, estimates: Iterable[Estimate]) -> list[str]:
    """Why rows marked `new_tasks` do not deserve it, one sentence a rule; empty when all do.

    This goes back to the rows of `results` and shares nothing with the code that sets the mark.
    """
    claimed: dict[str, Estimate] = {}
    for row in estimates:
        if row.evidence == "new_tasks":
            claimed.setdefault(row.rule or "", row)
    return [
        f"{'/'.join(STATISTICS.key_of(row))} is marked as new tasks, but {objection}."
        for rule_name, row in sorted(claimed.items())
        if (objection := _objection(results, rule_name))
    ]


def _objection(results: Results, rule_name: str) -> str | None:
    frozen = results.design.named_rules.get(rule_name)
    if frozen is None or frozen.frozen_at is None or frozen.chosen_on is None:
        return f"rule {rule_name!r} has no record of when and on what data it was frozen"
    cohort = results.design.cohort.casefold()
    if any(not cohort or data.cohort.casefold() == cohort for data in frozen.chosen_on):
        return f"rule {rule_name!r} may have been chosen on this cohort"
    members = frozen.rule.members
    early = sorted(
        f"{row.predictor} on {row.hypothesis_id}"
        for row in results.predictions
        if (row.answer and row.prompt == "short" and row.predictor in members)
        and (row.answered_at is None or row.answered_at <= frozen.frozen_at)
    )
    if not early:
        return None
    return (
        f"{len(early)} of the cohort's forecasts have no time after the freeze of rule "
        f"{rule_name!r} at {frozen.frozen_at.isoformat()}, such as {early[0]}"
    )
