"""What the calls cost."""

from collections import defaultdict
from collections.abc import Sequence

from hypocast.ledger.calls import Spend
from hypocast.report.exhibits import Column, Figure, Section, Table
from hypocast.report.figures.bars import Bar, draw_bars
from hypocast.report.figures.canvas import BLUE, GREEN, ORANGE, PALE
from hypocast.report.numbers import counted, dollars

_OTHER = "other roles"
_ROLES = {"generator": BLUE, "judge": ORANGE, "predictor": GREEN, _OTHER: PALE}


def spend_section(spend: Sequence[Spend], *, simulated: bool) -> Section:
    calls, unpriced = sum(s.calls for s in spend), sum(s.unpriced_calls for s in spend)
    total = dollars(sum(each.cost_usd or 0 for each in spend))
    cost = (
        f"{counted(calls - unpriced, 'call')} to models cost {total}. " if calls > unpriced else ""
    )
    unknown = f"The cost of {counted(unpriced, 'call')} is not known. " if unpriced else ""
    return Section(
        "spend",
        "Spend",
        f"{cost}{unknown}That is up to when this report was made, with refused and repeated "
        "calls, which were paid for too.",
        [_figure(spend, simulated), _table(spend)],
    )


def _figure(spend: Sequence[Spend], simulated: bool) -> Figure | None:
    costs: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
    for each in spend:
        if each.cost_usd:
            costs[each.model][each.role if each.role in _ROLES else _OTHER] += each.cost_usd
    if not costs:
        return None
    ranked = sorted(costs.items(), key=lambda pair: -sum(pair[1].values()))
    bars = [Bar(model, parts, dollars(sum(parts.values()))) for model, parts in ranked]
    colours = {role: c for role, c in _ROLES.items() if any(role in bar.parts for bar in bars)}
    return Figure(
        name="spend",
        title="Spend by model and role",
        caption="At the prices set on the day of each call. Calls with no price are not drawn.",
        description=", ".join(f"{bar.name} {bar.total}" for bar in bars),
        svg=draw_bars(bars, colours, "US dollars", simulated=simulated),
    )


def _table(spend: Sequence[Spend]) -> Table:
    return Table(
        name="spend",
        title="Calls, tokens and cost",
        caption="Tokens out include hidden reasoning. Costs are in US dollars.",
        columns=[
            Column("Model"),
            Column("Role"),
            *(Column(title, "count") for title in ("Calls", "Tokens in", "Tokens out")),
            Column("Cost", "dollars"),
            Column("Calls with no price", "count"),
        ],
        rows=[
            [
                each.model,
                each.role.replace("_", " "),
                *(each.calls, each.input_tokens, each.output_tokens),
                each.cost_usd,
                each.unpriced_calls or None,
            ]
            for each in spend
        ],
        folded=True,
    )
