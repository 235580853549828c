"""All the rules that could have been chosen, and what choosing the best one overstates."""

from hypocast.report.exhibits import GROUP_COLUMNS, Column, Figure, Table
from hypocast.report.figures.rules import Panel, Point, draw_rules
from hypocast.report.lookup import Group, Statistics, group_of
from hypocast.statistics.estimate import Estimate


def search_table(stats: Statistics) -> Table:
    return Table(
        name="best-rule",
        title="The best rule on these data: naive and honest figures",
        caption="The naive figure is the best rule's own, on the data that chose it. The honest "
        "figure takes off what choosing adds, as found by repeating the choice on resampled tasks: "
        "expect it on new tasks. “Chosen again” is how often a resample picks the same rule.",
        columns=[
            *GROUP_COLUMNS,
            Column("Best rule"),
            Column("Naive PPV", "percent"),
            Column("Honest PPV", "percent"),
            Column("Honest sensitivity", "percent"),
            Column("Chosen again", "percent"),
        ],
        rows=[
            [
                *group_of(row),
                row.subject,
                row,
                *(
                    stats.beside(row, m)
                    for m in ("honest_ppv", "honest_sensitivity", "chosen_again")
                ),
            ]
            for row in stats.rows("rule_choice", "naive_ppv")
        ],
    )


def rules_figure(stats: Statistics) -> Figure | None:
    rules = stats.leading("rule_search", "ppv")
    panels = [_panel(stats, group, rules) for group in dict.fromkeys(map(group_of, rules))]
    if not (panels := [panel for panel in panels if panel.rules]):
        return None
    return Figure(
        name="all-rules",
        title="All rules by PPV and sensitivity",
        caption=f"Hypotheses of the method “{rules[0].method}”, at the main threshold. Each grey "
        "point is a way to combine the predictors' votes. No rule beats one on the frontier in "
        "both measures, but the frontier is drawn with hindsight: the filled diamond shows what "
        "to expect of the best rule on new tasks.",
        description=" ".join(
            f"{panel.title}: PPV runs from {min(p for _, p in panel.rules):.0%} to "
            f"{max(p for _, p in panel.rules):.0%} over the rules."
            for panel in panels
        ),
        svg=draw_rules(panels, simulated=stats.simulated),
    )


def _panel(stats: Statistics, group: Group, rules: list[Estimate]) -> Panel:
    def point(ppv: Estimate | None) -> Point | None:
        found = ppv and stats.beside(ppv, ppv.metric.replace("ppv", "sensitivity"))
        if not (ppv and found) or ppv.value is None or found.value is None:
            return None
        return (found.value, ppv.value)

    def best(kind: str) -> Point | None:
        rows = stats.rows("rule_choice", f"{kind}_ppv")
        return point(next((row for row in rows if group_of(row) == group), None))

    own = [row for row in rules if group_of(row) == group]
    frontier = [row for row in own if (on := stats.beside(row, "on_frontier")) and on.value]
    return Panel(
        group.generator,
        rules=sorted(set(filter(None, map(point, own)))),
        frontier=sorted(set(filter(None, map(point, frontier)))),
        frozen=point(stats.get("selection", "ppv", group, "final")),
        naive=best("naive"),
        honest=best("honest"),
    )
