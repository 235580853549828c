"""How often hypotheses match, by generator and method."""

from itertools import groupby

from hypocast.report.exhibits import GROUP_COLUMNS, Column, Figure, Section, Table
from hypocast.report.figures.canvas import SERIES
from hypocast.report.figures.intervals import Line, describe, draw_intervals
from hypocast.report.lookup import Statistics, group_of, method_order

_NO_OUTCOMES = "No outcome is decided."


def generation_section(stats: Statistics) -> Section:
    return Section(
        "generation",
        "Generation",
        "A hypothesis matches when most of its deciding judges find the paper's result in it. "
        "Hypotheses that were asked for and never written count as non-matches.",
        [_rates_figure(stats), match_rates(stats), _methods(stats), _originality(stats)],
    )


def _rates_figure(stats: Statistics) -> Figure | None:
    rates = stats.rows("match_rate", "rate", "")
    if all(row.value is None for row in rates):
        return None
    methods = sorted({row.method for row in rates}, key=method_order)
    colours = {method: SERIES[at % len(SERIES)] for at, method in enumerate(methods)}
    blocks = [
        (generator, [Line(row.method, row, colours[row.method]) for row in rows])
        for generator, rows in groupby(rates, lambda row: row.generator)
    ]
    return Figure(
        name="match-rates",
        title="Hypotheses that match the paper's result",
        caption="Main threshold. Lines are 95% intervals over tasks. Generators answered the same "
        "tasks, so judge their differences by the paired tests, not by whether lines overlap.",
        description=describe(blocks),
        svg=draw_intervals(blocks, "Hypotheses that match", simulated=stats.simulated),
    )


def match_rates(stats: Statistics) -> Table:
    return Table(
        name="match-rates",
        title="Match rate by generator and method",
        caption="The denominator is the set size times the tasks asked. An outcome that a missing "
        "verdict could change is undecided and counts as a non-match; where there are any, the "
        "last column counts them as matches.",
        columns=[
            *GROUP_COLUMNS,
            Column("Tasks", "count"),
            Column("Main threshold", "percent"),
            Column("Strict threshold", "percent"),
            Column("Main, audited", "percent"),
            Column("Main, with undecided", "percent"),
        ],
        rows=[
            [
                *group_of(row),
                row.n_tasks,
                row,
                stats.beside(row, threshold="strict"),
                stats.audited(row),
                stats.beside(row, "rate_undecided_as_match") if open_ and open_.value else None,
            ]
            for row in stats.rows("match_rate", "rate", "")
            for open_ in [stats.beside(row, "undecided")]
        ],
        if_empty=stats.why_not("match_rate", _NO_OUTCOMES),
    )


def _methods(stats: Statistics) -> Table:
    return Table(
        name="method-differences",
        title="Differences in match rate between methods",
        caption="Main threshold, paired by task. A positive difference favours the method over the "
        "one it is set against. The p-value is from a permutation test, adjusted by Holm's method "
        "over all the rows; the intervals are not adjusted.",
        columns=[
            *GROUP_COLUMNS,
            Column("Against"),
            Column("Difference", "points"),
            *(Column(f"Tasks {end}", "count") for end in ("won", "lost", "tied")),
            Column("Holm p", "p_holm"),
        ],
        rows=[
            [
                *group_of(row),
                row.subject,
                row,
                *(stats.beside(row, f"tasks_{end}") for end in ("won", "lost", "tied")),
                row,
            ]
            for row in sorted(
                stats.rows("method_difference", "difference"),
                key=lambda row: (row.generator.casefold(), method_order(row.subject)),
            )
        ],
        if_empty=stats.why_not("method_difference", _NO_OUTCOMES),
    )


def _originality(stats: Statistics) -> Table:
    rows = []
    for row in stats.rows("originality", "originality"):
        differences = stats.rows("originality_difference", "originality")
        own = [each for each in differences if group_of(each) == group_of(row)]
        against = min(own, key=lambda each: method_order(each.subject), default=None)
        ratings = [stats.beside(row, name) for name in ("feasibility", "clarity")]
        rows.append([*group_of(row), row, *ratings, against and against.subject, against, against])
    return Table(
        name="originality",
        title="Originality of research ideas",
        caption="Model-labelled ratings from 1 to 10 by other vendors' judges, as means over "
        "keywords. The difference is in originality, paired by keyword.",
        columns=[
            *GROUP_COLUMNS,
            *(Column(name, "score") for name in ("Originality", "Feasibility", "Clarity")),
            Column("Against"),
            Column("Difference", "change"),
            Column("Holm p", "p_holm"),
        ],
        rows=rows,
        if_empty=stats.why_not("originality", "No idea was rated."),
    )
