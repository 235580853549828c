"""What the selection rule keeps, against its controls."""

from hypocast.report.exhibits import GROUP_COLUMNS, Cell, Column, Figure, Section, Table
from hypocast.report.figures.canvas import BLUE, INK, LIGHT_BLUE, MUTED, ORANGE
from hypocast.report.figures.intervals import Line, describe, draw_intervals
from hypocast.report.lookup import Statistics, group_of
from hypocast.report.numbers import EVIDENCE, Shown
from hypocast.report.sections.rule_search import rules_figure, search_table
from hypocast.statistics.estimate import Estimate

_NO_LIST = "The rule was not applied to any judged hypothesis."


def selection_section(stats: Statistics, rule: str) -> Section:
    """`rule` is the main rule in words."""
    return Section(
        "selection",
        "Selection",
        f"{rule} A list's PPV is the share of it that matches, and its sensitivity the share "
        "of all matches that it keeps. Raising one usually lowers the other.",
        [
            _funnel(stats),
            _stages(stats),
            _against_coins(stats),
            _equal_length(stats),
            rules_figure(stats),
            search_table(stats),
        ],
    )


def evidence(row: Estimate | None) -> str:
    return EVIDENCE[row.evidence] if row and row.evidence else ""


def glance(stats: Statistics) -> Table:
    rates = stats.leading("match_rate", "rate", "")
    rows: list[list[Cell]] = []
    for rate in rates:
        final = stats.beside(rate, "ppv", analysis="selection", subject="final")
        rows.append(
            [
                rate.generator,
                rate,
                final,
                final and stats.audited(final),
                final and stats.beside(final, subject="random_control"),
                final and stats.beside(final, "sensitivity"),
                evidence(final),
            ]
        )
    return Table(
        name="at-a-glance",
        title=f"At a glance: the method “{rates[0].method}”" if rates else "",
        caption="Main threshold. Below each figure are its counts and its 95% interval.",
        columns=[
            Column("Generator"),
            Column("Matches among all", "percent"),
            Column("Among selected", "percent"),
            Column("Among selected, audited", "percent"),
            Column("Among a coin's picks", "percent"),
            Column("Matches kept", "percent"),
            Column("The rule met"),
        ],
        rows=rows,
    )


def _funnel(stats: Statistics) -> Figure | None:
    pools = stats.leading("selection", "ppv", "pool")
    if not pools:
        return None
    best = {group_of(row): row for row in stats.rows("best_single_model", "ppv")}
    blocks = [
        (
            pool.generator,
            [
                Line("all", pool, INK),
                Line("after the gate", stats.beside(pool, subject="gate"), LIGHT_BLUE),
                Line("selected", stats.beside(pool, subject="final"), BLUE),
                Line("a fair coin", stats.beside(pool, subject="random_control"), MUTED, True),
                Line("best single model", best.get(group_of(pool)), ORANGE, True),
            ],
        )
        for pool in pools
    ]
    return Figure(
        name="selection",
        title="The selection funnel against its controls",
        caption=f"Hypotheses of the method “{pools[0].method}”, at the main threshold, with 95% "
        "intervals. Filled points are the rule's stages and hollow ones its controls. The best "
        "single model was picked on these same data, which flatters it.",
        description=describe(blocks),
        svg=draw_intervals(blocks, "Share of the list that matches", simulated=stats.simulated),
    )


def _stages(stats: Statistics) -> Table:
    return Table(
        name="selection-stages",
        title="List size and match rate at each stage",
        caption="Main threshold. The counts are matches over the list's size. “All” holds the sets "
        "that every predictor of the rule answered. Enrichment is the match rate of the selected "
        "over that of all. Losses are shares of all matches, so the two stages add up.",
        columns=[
            *GROUP_COLUMNS,
            *(Column(stage, "percent") for stage in ("All", "After the gate", "Selected")),
            Column("Enrichment", "times"),
            *(Column(f"Matches lost at the {stage}", "percent") for stage in ("gate", "panel")),
        ],
        rows=[
            [
                *group_of(final),
                *(stats.beside(final, subject=stage) for stage in ("pool", "gate", "final")),
                stats.beside(final, "enrichment"),
                *(stats.beside(final, "matches_lost", subject=s) for s in ("gate", "final")),
            ]
            for final in stats.rows("selection", "ppv", "final")
        ],
        if_empty=stats.why_not("selection", _NO_LIST),
    )


def _against_coins(stats: Statistics) -> Table:
    return Table(
        name="selection-against-coins",
        title="The selected list and the random control on the same hypotheses",
        caption="The control is one fair coin for each hypothesis. The difference is in PPV, "
        "paired by task. Only “new tasks” tests a rule: on the data that chose it, it looks better "
        "than it is.",
        columns=[
            *GROUP_COLUMNS,
            Column("PPV, selected", "percent"),
            Column("PPV, coin", "percent"),
            Column("Difference", "points"),
            Column("PPV, audited", "percent"),
            Column("PPV, strict threshold", "percent"),
            Column("Sensitivity", "percent"),
            Column("The rule met"),
        ],
        rows=[
            [
                *group_of(row),
                row,
                stats.beside(row, subject="random_control"),
                stats.beside(row, "ppv_difference", analysis="selection_vs_random"),
                stats.audited(row),
                stats.beside(row, threshold="strict"),
                stats.beside(row, "sensitivity"),
                evidence(row),
            ]
            for row in stats.rows("selection", "ppv", "final")
        ],
        if_empty=stats.why_not("selection", _NO_LIST),
    )


def _equal_length(stats: Statistics) -> Table:
    gains = {group_of(row): row for row in stats.rows("best_single_model", "ppv_difference")}
    rows: list[list[Cell]] = []
    for mean in stats.rows("random_list", "mean"):
        ends = [end for name in ("low", "high") if (end := stats.beside(mean, name))]
        spread = "–".join(Shown(end, "count").value for end in ends if end.value is not None)
        final, gain = stats.beside(mean, "ppv", analysis="selection"), gains.get(group_of(mean))
        rival = [gain and gain.subject, gain and stats.beside(gain, "ppv"), gain, gain]
        rows.append([*group_of(mean), final and final.numerator, mean, spread, *rival])
    return Table(
        name="equal-length",
        title="Against lists of the same length",
        caption="A random list's range holds the central 95% of such lists, and is no confidence "
        "interval. The best single model is the one with the highest PPV among those whose list "
        "is at least as long as the rule's. The rule's advantage is in PPV.",
        columns=[
            *GROUP_COLUMNS,
            Column("Matches selected", "count"),
            Column("Random list, mean", "score"),
            Column("Range"),
            Column("Best single model"),
            Column("Its PPV", "percent"),
            Column("Rule's advantage", "points"),
            Column("Holm p", "p_holm"),
        ],
        rows=rows,
    )


def further_rules_table(stats: Statistics) -> Table:
    return Table(
        name="further-rules",
        title="Further rules",
        caption="Each rule's final list, at the main threshold.",
        columns=[
            Column("Rule"),
            *GROUP_COLUMNS,
            Column("PPV", "percent"),
            Column("Sensitivity", "percent"),
            Column("The rule met"),
        ],
        rows=[
            [row.rule, *group_of(row), row, stats.beside(row, "sensitivity"), evidence(row)]
            for row in sorted(stats.rows("selection_rule", "ppv"), key=lambda row: row.subject)
            if row.subject.endswith(":final")
        ],
        folded=True,
    )
