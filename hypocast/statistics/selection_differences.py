"""Final lists compared on common tasks: between generators, rules and panels of judges."""

from collections.abc import Iterator
from itertools import combinations

from hypocast.selection.rule import whole_sets
from hypocast.statistics.estimate import THRESHOLDS, Estimate
from hypocast.statistics.outcomes import Outcomes
from hypocast.statistics.provenance import weakest
from hypocast.statistics.selection import Selection, main_selections, selections, stage_estimates
from hypocast.statistics.view import View


def selection_between_generators(view: View) -> Iterator[Estimate]:
    """The final lists of two generators, on the tasks that are in both pools."""
    for one, other in combinations(main_selections(view), 2):
        if one.group.method != other.group.method:
            continue
        common = one.group.tasks_of(one.stages.pool) & other.group.tasks_of(other.stages.pool)
        rows = one.rows("selection_generator_difference", common[one.group.task])
        evidence = weakest([rows.evidence, other.evidence])
        for threshold in THRESHOLDS:
            first, second = (
                side.sample(common[side.group.task]).confusion(
                    side.stages.final, view.match(side.group, threshold)
                )
                for side in (one, other)
            )
            at = rows.at(subject=other.group.generator, threshold=threshold, evidence=evidence)
            yield from first.differences(second, at, ("ppv", "sensitivity"))


def selection_between_versions(view: View) -> Iterator[Estimate]:
    """Further rules, and further panels of judges, against the main ones on common tasks."""
    main = {one.group: one for one in main_selections(view)}
    for name in sorted(view.design.named_rules.keys() - {view.design.main_rule_name}):
        for other in selections(view, name):
            if other.group in main:
                yield from _rule_difference(other, main[other.group])
    for name, outcomes in view.panel_versions.items():
        for one in main.values():
            if outcomes.known(one.group.span):
                yield from _by_panel(one, name, outcomes)


def _rule_difference(other: Selection, main: Selection) -> Iterator[Estimate]:
    common = other.stages.pool & main.stages.pool
    rows = other.rows("selection_rule_difference", common).at(subject=other.name)
    rows = rows.at(evidence=weakest([rows.evidence, main.evidence]))
    sample = main.sample(common)
    for threshold in THRESHOLDS:
        match = main.view.match(main.group, threshold)
        first, second = (sample.confusion(side.stages.final, match) for side in (other, main))
        yield from first.differences(second, rows.at(threshold=threshold), ("ppv", "sensitivity"))


def _by_panel(one: Selection, name: str, outcomes: Outcomes) -> Iterator[Estimate]:
    view, group = one.view, one.group
    for threshold in THRESHOLDS:
        match = outcomes.match[threshold][group.span]
        undecided = outcomes.undecided[threshold][group.span]
        decided = one.stages.pool & whole_sets(~undecided, group.task)
        rows = one.rows("selection_panel", decided).at(subject=f"{name}:", threshold=threshold)
        yield from stage_estimates(rows, one.sample(decided), one.stages, match, undecided)
        common = decided & whole_sets(~view.undecided(group, threshold), group.task)
        first, second = (
            one.sample(common).confusion(one.stages.final, truth)
            for truth in (match, view.match(group, threshold))
        )
        rows = one.rows("selection_panel_difference", common).at(subject=name, threshold=threshold)
        yield from first.differences(second, rows, ("ppv", "sensitivity"))
