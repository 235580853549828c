"""Whether the findings survive other choices, and the tables too long for the main text."""

from hypocast.report.exhibits import GROUP_COLUMNS, Column, Section, Table
from hypocast.report.lookup import Statistics, group_of
from hypocast.report.sections.forecasts import corpus_table, predictors_table
from hypocast.report.sections.selection import further_rules_table

_HINTS = {"0": "0: none", "1": "1: a class of explanation", "2": "2: part of the result"}
_VARIANTS = {
    "selection": "as reported",
    "selection_low_hint": "low-hint tasks only",
    "selection_without_own_vendor": "without own vendor's predictors",
    "selection_without_judge": "without judge {}",
    "selection_panel": "by the panel {}",
    "selection_repeat": "forecasts asked twice: {}",
}


def further_section(stats: Statistics) -> Section:
    return Section(
        "further",
        "Further tables",
        "Comparisons and checks of robustness. All are at the main threshold.",
        [
            _generators(stats),
            _hints(stats),
            predictors_table(stats),
            corpus_table(stats),
            _robustness(stats),
            further_rules_table(stats),
        ],
    )


def _generators(stats: Statistics) -> Table:
    return Table(
        name="generator-differences",
        title="Differences in match rate between generators",
        caption="Paired on the tasks put to both. Holm's adjustment is within a method. A repeat "
        "is the same model asked again, and is set against its original.",
        columns=[
            *GROUP_COLUMNS,
            Column("Against"),
            Column("Difference", "points"),
            Column("Holm p", "p_holm"),
        ],
        rows=[
            [*group_of(row), row.subject, row, row]
            for analysis in ("generator_difference", "repeat_generation")
            for row in stats.rows(analysis, "difference")
        ],
        folded=True,
    )


def _hints(stats: Statistics) -> Table:
    return Table(
        name="hints",
        title="Match rate by how much the task hints at its answer",
        caption="All generators' hypotheses by the method “single”.",
        columns=[Column("Hint"), Column("Tasks", "count"), Column("Match rate", "percent")],
        rows=[
            [_HINTS[row.subject], row.n_tasks, row]
            for row in stats.rows("hint_rate", "rate")
            if not row.generator and row.subject in _HINTS
        ],
        folded=True,
    )


def _robustness(stats: Statistics) -> Table:
    variants = [
        (row, name.format(row.subject.removesuffix(":final")))
        for analysis, name in _VARIANTS.items()
        for row in stats.rows(analysis, "ppv")
        if row.subject.rpartition(":")[2] not in ("pool", "gate", "random_control")
    ]
    return Table(
        name="selection-robustness",
        title="The selected list under other choices",
        caption="Without one judge, a match needs the votes of a majority of the others.",
        columns=[
            *GROUP_COLUMNS,
            Column("Variant"),
            Column("PPV", "percent"),
            Column("Sensitivity", "percent"),
            Column("Enrichment", "times"),
        ],
        rows=[
            [
                *group_of(row),
                name,
                row,
                *(stats.beside(row, m) for m in ("sensitivity", "enrichment")),
            ]
            for final in stats.rows("selection", "ppv", "final")
            for row, name in variants
            if group_of(row) == group_of(final)
        ],
        folded=True,
    )
