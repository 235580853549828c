"""`hypocast power`."""

from pathlib import Path
from typing import Any, get_args

import click

from dagster_project.cli.display import say
from dagster_project.cli.finished import finished_results
from dagster_project.cli.options import chosen_cohort, cohort_option, study_option
from hypocast.errors import InputError
from hypocast.results import Results
from hypocast.statistics import power
from hypocast.statistics.estimate import THRESHOLDS
from hypocast.study.study import Study, open_study

_MEASURED = ("generator", "method", "threshold")
_STATED = ("per_task", "within_task", "correlation")


@click.command("power")
@click.option("--width", type=float, help="The 95% interval's width, such as 0.10.")
@click.option("--difference", type=float, help="The difference to detect, such as 0.05.")
@click.option("--tasks", type=int, help="Say what this many tasks would show.")
@click.option("--figure", type=click.Choice(get_args(power.Figure)), default="match_rate")
@click.option("--power", "chance", default=0.8, show_default=True, help="The chance to detect.")
@click.option("--comparisons", default=1, show_default=True, help="The size of the Holm family.")
@click.option("--cost-per-task", type=float, help="In dollars. By default what the cohort cost.")
@study_option
@cohort_option
@click.option("--generator", help="Measure on this generator alone.")
@click.option("--method", help="Measure on this method alone.")
@click.option("--threshold", type=click.Choice(THRESHOLDS), help="[default: main]")
@click.option("--rate", type=float, help="The expected figure, in place of a study's data.")
@click.option("--per-task", type=float, help="With --rate: hypotheses counted for each task.")
@click.option("--within-task", type=float, help="With --rate: the correlation within a task.")
@click.option("--correlation", type=float, help="With --rate: the correlation between the sides.")
def command(**options: Any) -> None:
    """Give one of --width, --difference and --tasks. It calls no model."""
    given = {name: value for name, value in options.items() if value is not None}
    if len(given.keys() & {"width", "difference", "tasks"}) != 1:
        raise InputError("Give exactly one of --width, --difference and --tasks.")
    assumed, cost = _assumptions(given)
    cost = given.get("cost_per_task", cost)
    test = {"power": given["chance"], "comparisons": given["comparisons"], "cost_per_task": cost}
    if "width" in given:
        say(power.for_width(assumed, given["width"], cost_per_task=cost))
    elif "difference" in given:
        say(power.for_difference(assumed, given["difference"], **test))
    else:
        say(power.with_tasks(assumed, given["tasks"], **test))


def _assumptions(given: dict[str, Any]) -> tuple[power.Assumptions, float | None]:
    used, unused = (_STATED, (*_MEASURED, "cohort")) if "rate" in given else (_MEASURED, _STATED)
    if stray := given.keys() & set(unused):
        side = "without" if "rate" in given else "with"
        raise InputError(f"--{min(stray).replace('_', '-')} applies only {side} --rate.")
    chosen = {name: given[name] for name in used if name in given}
    if "rate" in given:
        return power.stated(given["figure"], given["rate"], **chosen), None
    root: Path = given["root"]
    with open_study(root) as study:
        results = finished_results(study, chosen_cohort(study, given.get("cohort")))
        return power.observed(results, given["figure"], **chosen), _cost_per_task(study, results)


def _cost_per_task(study: Study, results: Results) -> float | None:
    """Of writing, proposing, judging and forecasting. Claims and ideas do not grow with tasks."""
    tasks = {task.task_id for task in results.tasks}
    costs = [
        call.cost_usd
        for call in study.ledger.calls.rows(cohort=results.design.cohort)
        if call.status != "refusal"
        and (call.subject in tasks or call.role in ("task_writer", "leak_reviewer"))
    ]
    return None if not costs or None in costs else sum(filter(None, costs)) / len(tasks)
