"""What the methods section says of the rules and the models."""

from hypocast.report.exhibits import Column, Table
from hypocast.report.numbers import listed
from hypocast.results.rows import ModelRow
from hypocast.selection.rule import Rule
from hypocast.statistics.view import View


def rule_in_words(rule: Rule) -> str:
    share = "all" if rule.needed == len(rule.panel) else f"at least {rule.needed}"
    voters = f"{share} of {listed(rule.panel)}" if len(rule.panel) > 1 else rule.panel[0]
    if not rule.gate:
        return f"A hypothesis is selected on a “yes” from {voters}."
    return (
        f"A “no” from the gate, {rule.gate}, removes a hypothesis. The rest are selected on a "
        f"“yes” from {voters}."
    )


def models_table(view: View) -> Table:
    holders = {
        "generator": {group.generator for group in view.groups},
        "judge": set(view.scores.judges),
        "predictor": {name for name, _ in view.forecasts},
    }
    known = {row.model: row for row in view.results.models}
    names = sorted(set(known).union(*holders.values()))
    return Table(
        name="models",
        title="Models",
        caption="Cutoffs are as declared. One given as a month is taken as its last day.",
        columns=[
            Column(title)
            for title in ("Model", "Vendor", "Id", "Cutoff", "Roles", "Its outcomes are decided by")
        ],
        rows=[
            [
                model.model,
                model.vendor,
                model.id,
                str(model.cutoff or ""),
                ", ".join(role for role, held in holders.items() if model.model in held),
                ", ".join(view.outcomes.panel.get(model.model, ())),
            ]
            for model in (known.get(name, ModelRow(model=name, vendor="")) for name in names)
        ],
    )
