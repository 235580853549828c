"""Cohorts side by side, and each rule over all the new tasks that it has met."""

from collections.abc import Mapping

from hypocast.report.exhibits import GROUP_COLUMNS, Column, Figure, Section, Table
from hypocast.report.figures.canvas import BLUE, INK, LIGHT_BLUE, MUTED
from hypocast.report.figures.curves import draw_versions
from hypocast.report.figures.intervals import Line, describe, draw_intervals
from hypocast.report.lookup import OVERALL, Statistics, group_of, method_order
from hypocast.report.numbers import Shown
from hypocast.report.sections.selection import evidence
from hypocast.statistics.estimate import Estimate

POOLED = "pooled_selection"


def pooled_lists(pooled: Statistics) -> list[Estimate]:
    """The PPV of every rule's final list: in all, then by generator and method."""
    rows = [row for row in pooled.rows(POOLED, "ppv") if row.subject.endswith(":final")]
    return sorted(rows, key=lambda row: row.subject)


def version_of(final: Estimate) -> str:
    return final.subject.removesuffix(":final")


def at_stage(pooled: Statistics, final: Estimate, stage: str, metric: str = "") -> Estimate | None:
    return pooled.beside(final, metric, subject=f"{version_of(final)}:{stage}")


def pooled_section(pooled: Statistics) -> Section:
    return Section(
        "pooled",
        "Rules on new tasks",
        "Only tasks that came after a rule was frozen count here. Cohorts that differ in a model "
        "or in the judging are pooled apart, under the rule's name and their first cohort's.",
        [_pooled_figure(pooled), _pooled_table(pooled)],
    )


def _pooled_figure(pooled: Statistics) -> Figure | None:
    blocks = [
        (
            version_of(row),
            [
                Line("all", at_stage(pooled, row, "pool"), INK),
                Line("after the gate", at_stage(pooled, row, "gate"), LIGHT_BLUE),
                Line("selected", row, BLUE),
                Line("a fair coin", at_stage(pooled, row, "random_control"), MUTED, hollow=True),
            ],
        )
        for row in pooled_lists(pooled)
        if group_of(row) == OVERALL
    ]
    if not blocks:
        return None
    return Figure(
        name="selection",
        title="The selection funnel on new tasks",
        caption="All generators and methods, at the main threshold, with 95% intervals over tasks.",
        description=describe(blocks),
        svg=draw_intervals(blocks, "Share of the list that matches", simulated=pooled.simulated),
    )


def _pooled_table(pooled: Statistics) -> Table:
    return Table(
        name="pooled-selection",
        title="Each rule, pooled over new tasks",
        caption="Main threshold. The difference is the rule's PPV less the coin's, paired by task.",
        columns=[
            Column("Rule"),
            *GROUP_COLUMNS,
            Column("Tasks", "count"),
            Column("PPV, selected", "percent"),
            Column("PPV, coin", "percent"),
            Column("Difference", "points"),
            Column("Sensitivity", "percent"),
        ],
        rows=[
            [
                version_of(row),
                *(name or "all" for name in group_of(row)),
                row.n_tasks,
                row,
                at_stage(pooled, row, "random_control"),
                *(pooled.beside(row, metric) for metric in ("ppv_difference", "sensitivity")),
            ]
            for row in pooled_lists(pooled)
        ],
        if_empty=pooled.why_not(POOLED, "No rule has met new tasks yet."),
    )


def versions_section(cohorts: Mapping[str, Statistics], *, simulated: bool) -> Section:
    return Section(
        "versions",
        "Model versions",
        "Cohorts hold different tasks, and some are harder than others. Compare versions within a "
        "cohort, where its report gives paired tests, rather than along a line.",
        [_versions_figure(cohorts, simulated), _versions_table(cohorts)],
    )


def _versions_figure(cohorts: Mapping[str, Statistics], simulated: bool) -> Figure | None:
    found = [(name, row) for name, s in cohorts.items() for row in s.leading("match_rate", "rate")]
    if not found:
        return None
    method = min((row.method for _, row in found), key=method_order)
    rates: dict[str, dict[str, Estimate]] = {}
    for cohort, row in found:
        if row.method == method:
            rates.setdefault(row.generator, {})[cohort] = row
    return Figure(
        name="model-versions",
        title="Match rates of model versions over cohorts",
        caption=f"The method “{method}”, at the main threshold, with 95% intervals over tasks.",
        description=" ".join(
            f"{model}: {', '.join(f'{Shown(row).value} in {name}' for name, row in own.items())}."
            for model, own in rates.items()
        ),
        svg=draw_versions(list(cohorts), rates, simulated=simulated),
    )


def _versions_table(cohorts: Mapping[str, Statistics]) -> Table:
    return Table(
        name="model-versions",
        title="Every cohort, generator and method",
        caption="Main threshold. The selected list is that of the cohort's main rule.",
        columns=[
            Column("Cohort"),
            *GROUP_COLUMNS,
            Column("Match rate", "percent"),
            Column("Among selected", "percent"),
            Column("The rule met"),
        ],
        rows=[
            [name, *group_of(row), row, final, evidence(final)]
            for name, stats in cohorts.items()
            for row in stats.rows("match_rate", "rate", "")
            for final in [stats.beside(row, "ppv", analysis="selection", subject="final")]
        ],
        folded=len(cohorts) > 2,
    )
