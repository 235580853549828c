"""`hypocast status`."""

import json
from collections import Counter
from dataclasses import asdict
from pathlib import Path

import click

from assets.catalogue import PIPELINE
from dagster_project.cli.display import dollars, say, show_table
from dagster_project.cli.options import cohorts_option, json_option, study_option
from hypocast.pipeline.scheduling import Target
from hypocast.pipeline.steps import Node
from hypocast.pipeline.survey import Survey
from hypocast.storage.attempts import CheckRecord
from hypocast.study.study import Study, open_study


@click.command("status")
@study_option
@cohorts_option
@json_option
def command(root: Path, cohorts: tuple[str, ...], as_json: bool) -> None:
    """A partition is fresh, missing, stale, blocked by a check, unfinished or failed."""
    with open_study(root) as study:
        survey = Survey(PIPELINE, study)
        nodes = Target(cohorts).nodes(survey)
        if as_json:
            spend = [asdict(each) for each in study.ledger.calls.spend()]
            partitions = [_as_json(survey, node) for node in nodes]
            click.echo(json.dumps({"partitions": partitions, "spend": spend}, indent=1))
            return
        if any(map(study.is_simulated, study.cohorts.values())):
            say("SIMULATED: models or papers of this study are invented.\n", "bold")
        _show_partitions(survey, nodes)
        _show_findings(survey, nodes)
        _show_spend(study)


def _checks(survey: Survey, node: Node) -> tuple[CheckRecord, ...]:
    last = survey.study.attempts.last(node.step.name, node.partition)
    return last.checks if last else ()


def _rows(survey: Survey, node: Node) -> int | None:
    stamp = survey.study.store.stamp(node.step.outputs[0], node.partition)
    return stamp.rows if stamp else None


def _as_json(survey: Survey, node: Node) -> dict[str, object]:
    return {
        "asset": node.step.name,
        **asdict(node.partition),
        **asdict(survey.standing(node)),
        "rows": _rows(survey, node),
        "checks": [asdict(check) for check in _checks(survey, node)],
    }


def _show_partitions(survey: Survey, nodes: list[Node]) -> None:
    rows = []
    for node in nodes:
        standing, stamp = survey.standing(node), survey.stamp(node)
        counts = Counter(check.status.replace("_", " ") for check in _checks(survey, node))
        checks = ", ".join(f"{count} {status}" for status, count in sorted(counts.items()))
        note = stamp.note if stamp and standing.state == "fresh" else standing.reason
        rows.append((node, standing.state, _rows(survey, node), checks, note.partition("\n")[0]))
    show_table(("Partition", "State", "Rows", "Checks", "Note"), rows, right=[2])


def _show_findings(survey: Survey, nodes: list[Node]) -> None:
    for node in nodes:
        for check in _checks(survey, node):
            if check.status in ("failed", "warned"):
                say(f"\n{node}: {check.name} {check.status}", "bold")
                say("  " + check.message.replace("\n", "\n  "))


def _show_spend(study: Study) -> None:
    spend = study.ledger.calls.spend()
    say()
    if spend:
        show_table(
            ("Model", "Role", "Calls", "Tokens in", "Tokens out", "Cost"),
            (
                (
                    each.model,
                    each.role,
                    *(f"{n:,}" for n in (each.calls, each.input_tokens, each.output_tokens)),
                    dollars(each.cost_usd),
                )
                for each in spend
            ),
            right=range(2, 6),
        )
    total, budget = sum(each.cost_usd or 0 for each in spend), study.settings.budget_usd
    cap = "" if budget is None else f" of a budget of {dollars(budget)}"
    unknown = sum(each.unpriced_calls for each in spend)
    rest = f" The cost of {unknown:,} calls is not known." if unknown else ""
    say(f"{sum(each.calls for each in spend):,} calls, {dollars(total)}{cap}.{rest}")
