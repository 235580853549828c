"""What each rule keeps and loses at each stage, and what asking it costs."""

from collections.abc import Iterator
from dataclasses import dataclass

from hypocast.selection.rule import NO, YES, Mask, Rule, Stages
from hypocast.statistics.estimate import (
    THRESHOLDS,
    Estimate,
    Evidence,
    Rows,
    Threshold,
    undecided_caveat,
)
from hypocast.statistics.provenance import evidence_for, explained_evidence, rule_rows
from hypocast.statistics.resampling import Draws
from hypocast.statistics.samples import BASIC_MEASURES, WHY_UNDEFINED, Confusion, Sample
from hypocast.statistics.view import Group, View

LIST_MEASURES = ("ppv", "sensitivity", "enrichment")


@dataclass(frozen=True)
class Selection:
    """One rule applied to one group."""

    view: View
    name: str
    rule: Rule
    group: Group
    stages: Stages

    @property
    def evidence(self) -> Evidence:
        return evidence_for(self.view, self.name, self.group)

    def rows(self, analysis: str, within: Mask | None = None) -> Rows:
        """Makes rows about the pool, or about the part of it that is `within`."""
        tasks = self.group.tasks_of(self.stages.pool if within is None else within)
        return rule_rows(self.view, analysis, self.name, self.group).at(n_tasks=int(tasks.sum()))

    def sample(self, within: Mask | None = None) -> Sample:
        return self.view.sample(self.group, self.stages.pool if within is None else within)


def selections(view: View, name: str | None) -> list[Selection]:
    """The named rule on every group that any of its predictors answered."""
    if name is None:
        return []
    rule = view.design.named_rules[name].rule
    return [
        Selection(view, name, rule, group, view.stages(group, rule))
        for group in view.groups
        if set(rule.members) & set(view.predictors(group))
    ]


def main_selections(view: View) -> list[Selection]:
    """The main rule, wherever it has a pool with known outcomes."""
    found = selections(view, view.design.main_rule_name)
    return [one for one in found if one.stages.pool.any() and view.judged(one.group)]


def stage_estimates(
    rows: Rows, sample: Sample, stages: Stages, match: Mask, undecided: Mask
) -> Iterator[Estimate]:
    """Every measure of the three stages. Each stage's name is added to the subject of `rows`."""
    if count := undecided[sample.within].sum():
        found, size = sample.totals(stages.final & (match | undecided), stages.final)
        final = rows.at(subject=f"{rows.subject}final")
        yield final.ratio("ppv_undecided_as_match", found, size, WHY_UNDEFINED["ppv"])
        rows = rows.noting(undecided_caveat(count))
    before = None
    for stage, kept in vars(stages).items():
        at = rows.at(subject=rows.subject + stage)
        table = sample.confusion(kept, match)
        if not sample.clusters:
            yield at.empty("ppv", "No task has usable forecasts from all of the rule's predictors.")
        elif before is None:
            yield from table.estimates(at, LIST_MEASURES)
            yield at.exact("size", (kept & sample.within).sum())
        else:
            yield from _list_estimates(at, table, before.true_yes - table.true_yes)
        before = table


def _list_estimates(rows: Rows, table: Confusion, lost: Draws) -> Iterator[Estimate]:
    yield from table.estimates(rows, (*BASIC_MEASURES, "enrichment"))
    yield rows.exact("size", table.true_yes[0] + table.false_yes[0])
    matches = table.true_yes + table.false_no
    yield rows.ratio("matches_lost", lost, matches, WHY_UNDEFINED["sensitivity"])


def selection_stages(view: View) -> Iterator[Estimate]:
    for name in view.design.named_rules:
        is_main = name == view.design.main_rule_name
        prefix = "" if is_main else f"{name}:"
        for one in selections(view, name):
            rows = one.rows("selection" if is_main else "selection_rule").at(subject=prefix)
            evidence, reason = explained_evidence(view, name, one.group)
            origin = rows.at(analysis="provenance", subject=name, note=reason)
            yield origin.exact("new_tasks", evidence == "new_tasks")
            gaps = one.group.tasks_of(~one.stages.pool).sum()
            yield rows.at(subject=f"{prefix}pool").exact("gap_tasks", gaps)
            yield from _cost(one, one.rows("sequential_cost").at(subject=f"{prefix}final"))
            for threshold in THRESHOLDS:
                yield from _stages(one, rows.at(threshold=threshold), threshold)


def _stages(one: Selection, rows: Rows, threshold: Threshold) -> Iterator[Estimate]:
    view, group, final = one.view, one.group, rows.at(subject=f"{rows.subject}final")
    if not view.judged(group):
        if one.stages.pool.any():
            yield final.exact("size", one.stages.final.sum())
        yield final.empty("ppv", "No outcome is decided: too many verdicts are missing.")
        return
    sample, match = one.sample(), view.match(group, threshold)
    yield from stage_estimates(rows, sample, one.stages, match, view.undecided(group, threshold))
    coins = view.coins[group.span]
    tossed = one.stages.pool & (coins >= NO)
    if tossed.any() and rows.analysis == "selection":
        sample = one.sample(tossed)
        control = sample.confusion(coins == YES, match)
        rows = rows.at(subject="random_control", n_tasks=sample.clusters)
        yield from _list_estimates(rows, control, control.false_no)
        for stage in ("gate", "final"):
            table = sample.confusion(getattr(one.stages, stage), match)
            at = rows.at(analysis="selection_vs_random", subject=stage)
            yield from table.differences(control, at)


def _cost(one: Selection, rows: Rows) -> Iterator[Estimate]:
    pool, survivors, members = one.stages.pool.sum(), one.stages.gate.sum(), len(one.rule.members)
    if pool:
        yield rows.exact("predictions", pool + (members - 1) * survivors)
        yield rows.exact("predictions_asking_all", members * pool)
