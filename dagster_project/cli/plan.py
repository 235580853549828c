"""`hypocast plan`."""

import json
from dataclasses import asdict
from pathlib import Path

import click

from assets.catalogue import PIPELINE
from dagster_project.cli.display import console, dollars, say, show_table
from dagster_project.cli.options import cohorts_option, json_option, study_option, until_option
from hypocast.errors import InputError
from hypocast.pipeline.planning import Plan, make_plan
from hypocast.pipeline.scheduling import Target
from hypocast.study.study import Study, open_study


@click.command("plan")
@study_option
@cohorts_option
@until_option
@json_option
def command(root: Path, cohorts: tuple[str, ...], until: tuple[str, ...], as_json: bool) -> None:
    """The count leaves out second attempts at refused or unreadable answers."""
    with open_study(root) as study:
        with console(stderr=True).status("Rehearsing"):
            plan = make_plan(PIPELINE, study, Target(cohorts, until))
        if plan.problems:
            raise InputError("\n".join(["A run would stop, so there is no plan.", *plan.problems]))
        if as_json:
            click.echo(json.dumps(_as_json(plan), indent=1))
        elif plan.partitions:
            show_plan(study, plan)
        else:
            say("Everything is up to date: no new calls.")


def _as_json(plan: Plan) -> dict[str, object]:
    low, high = (None, None) if plan.unpriced_models else plan.cost_usd
    return {
        "new_calls": plan.new_calls,
        "cost_low_usd": low,
        "cost_high_usd": high,
        "unpriced_models": plan.unpriced_models,
        "assumes_papers": plan.searches,
        "calls": [asdict(each) for each in plan.calls],
        "partitions": [
            {
                "asset": each.node.step.name,
                **asdict(each.node.partition),
                **asdict(each.standing),
                "new_calls": each.new_calls,
            }
            for each in plan.partitions
        ],
    }


def show_plan(study: Study, plan: Plan) -> None:
    show_table(
        ("Partition", "State", "New calls", "Why"),
        (
            (
                each.node,
                each.standing.state,
                "unknown" if each.new_calls is None else f"{each.new_calls:,}",
                (each.problem or each.standing.reason).partition("\n")[0],
            )
            for each in plan.partitions
        ),
        right=[2],
    )
    if plan.calls:
        say()
        show_table(
            ("Model", "Role", "New calls", "Cost from", "to"),
            (
                (c.model, c.role, f"{c.calls:,}", dollars(c.cost_low_usd), dollars(c.cost_high_usd))
                for c in plan.calls
            ),
            right=[2, 3, 4],
        )
    low, high = plan.cost_usd
    say(f"\n{plan.new_calls:,} new calls, {dollars(low)} to {dollars(high)}.", "bold")
    for caveat in _caveats(study, plan):
        say(caveat)


def _caveats(study: Study, plan: Plan) -> list[str]:
    budget = study.settings.budget_usd
    left = (budget or 0) - sum(each.cost_usd or 0 for each in study.ledger.calls.spend())
    caveats = {
        f"That leaves out models with no price: {', '.join(plan.unpriced_models)}.": bool(
            plan.unpriced_models
        ),
        "It leaves out the partitions marked unknown.": any(
            each.new_calls is None for each in plan.partitions
        ),
        "Papers have yet to be fetched or checked. The count assumes enough of them, and each "
        "one that a model turns down adds a call or two.": plan.searches,
        f"{dollars(max(left, 0))} of the budget is left, so the run may stop before the end.": (
            budget is not None and plan.cost_usd[1] > left
        ),
    }
    return [caveat for caveat, applies in caveats.items() if applies]
