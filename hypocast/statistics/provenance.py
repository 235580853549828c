"""Whether a figure comes from the data that chose its rule, or from data the rule never saw."""

import typing
from collections.abc import Iterable

from hypocast.results import Results
from hypocast.selection.rule import NO
from hypocast.statistics.estimate import STATISTICS, Estimate, Evidence, Rows
from hypocast.statistics.view import Group, View


def evidence_for(view: View, rule_name: str, group: Group) -> Evidence:
    """What the group's hypotheses can show of a rule. Doubt counts against the rule."""
    frozen = view.design.named_rules[rule_name]
    cohort = view.design.cohort.casefold()
    if frozen.chosen_on is None or (frozen.chosen_on and not cohort):
        return "chosen_on_these_data"
    if here := [data for data in frozen.chosen_on if data.cohort.casefold() == cohort]:
        seen = any(not data.generators or group.generator in data.generators for data in here)
        return "chosen_on_these_data" if seen else "same_tasks_other_generator"
    if frozen.frozen_at is None:
        return "chosen_on_these_data"
    for member in frozen.rule.members:
        if forecasts := view.forecasts.get((member, "short")):
            times = forecasts.answered_at[group.span][forecasts.vote[group.span] >= NO]
            if not (times > frozen.frozen_at.timestamp()).all():
                return "chosen_on_these_data"
    return "new_tasks"


def weakest(labels: Iterable[Evidence | None]) -> Evidence:
    """The label of a figure that rests on several kinds of data."""
    order: tuple[Evidence, ...] = typing.get_args(Evidence)
    return min((label or order[0] for label in labels), key=order.index, default=order[0])


def rule_rows(view: View, analysis: str, rule_name: str, group: Group) -> Rows:
    """Makes rows about one rule on one group, marked with their evidence."""
    evidence = evidence_for(view, rule_name, group)
    return Rows(analysis, group.generator, group.method, rule=rule_name, evidence=evidence)


def forecasts_before_freeze(results: Results, estimates: Iterable[Estimate]) -> list[str]:
    """Why rows marked `new_tasks` do not deserve it; empty when all do.

    This goes back to the rows of `results` and shares nothing with the code that sets the mark.
    """
    generators = {row.generator for row in results.hypotheses}
    claimed: dict[tuple[str, str, str], Estimate] = {}
    for row in estimates:
        if row.evidence == "new_tasks":
            for generator in {row.generator, *({row.subject} & generators)}:
                claimed.setdefault((row.rule or "", generator, row.method), row)
    return [
        f"{'/'.join(getattr(row, column) for column in STATISTICS.key)} is marked as new tasks, "
        f"but {objection}."
        for claim, row in sorted(claimed.items())
        if (objection := _objection(results, *claim))
    ]


def _objection(results: Results, rule_name: str, generator: str, method: str) -> str | None:
    frozen = results.design.named_rules.get(rule_name)
    if frozen is None or frozen.frozen_at is None or frozen.chosen_on is None:
        return f"rule {rule_name!r} has no record of when and on what data it was frozen"
    cohort = results.design.cohort.casefold()
    if any(not cohort or data.cohort.casefold() == cohort for data in frozen.chosen_on):
        return f"rule {rule_name!r} may have been chosen on this cohort"
    members = frozen.rule.members
    concerned = {
        row.hypothesis_id
        for row in results.hypotheses
        if generator in ("", row.generator) and method in ("", row.method)
    }
    early = sorted(
        f"{row.predictor} on {row.hypothesis_id}"
        for row in results.predictions
        if row.hypothesis_id in concerned
        and (row.answer and row.prompt == "short" and row.predictor in members)
        and (row.answered_at is None or row.answered_at <= frozen.frozen_at)
    )
    if not early:
        return None
    return (
        f"{len(early)} of its forecasts have no time after the freeze of rule {rule_name!r} at "
        f"{frozen.frozen_at.isoformat()}, such as {early[0]}"
    )
