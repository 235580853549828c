"""Coins, each predictor's forecasts, and the lists that rules select with them."""

from collections import Counter
from collections.abc import Awaitable
from datetime import date

from checks.dates import cutoff_check
from checks.requests import call_checks, leak_check
from checks.tables import table_check
from hypocast.cohort.tables import TASKS
from hypocast.concurrency import finish_all
from hypocast.forecasting.coins import RANDOM_CONTROL, Coin, toss
from hypocast.forecasting.predictions import (
    PREDICTIONS,
    Prediction,
    forecast_behind_gate,
    forecast_set,
    prompts_for,
    template,
)
from hypocast.generation.tables import GENERATIONS, Hypothesis, shown_sets
from hypocast.pipeline.scopes import BY_COHORT, BY_PREDICTOR
from hypocast.pipeline.steps import Need, Step
from hypocast.pipeline.work import Made, Work
from hypocast.selection.exposure import record_exposure
from hypocast.selection.freezing import declared_rules, frozen_rules, rule_identities
from hypocast.selection.lists import SELECTION_LISTS, select
from hypocast.settings.protocol import ForecastPrompt
from hypocast.storage.partitions import Partition
from hypocast.study.cohorts import Cohort, supplied_rows
from hypocast.study.roles import asked_about, cohort_methods, identity
from hypocast.study.study import Study


def _coins(work: Work) -> list[Coin]:
    """Rules are frozen first, then coins drawn, and only then is any forecast asked for."""
    study, cohort = work.study, work.cohort
    frozen_rules(study, cohort)
    record_exposure(study, cohort, work.read(GENERATIONS))
    generators = {each.hypothesis_id: each.generator for each in work.read(GENERATIONS)}
    supplied = supplied_rows(study.records, cohort, RANDOM_CONTROL)
    coins = [coin for coin in supplied if coin.hypothesis_id in generators]
    # A coin drawn now for an imported hypothesis would come after its forecasts.
    imported = cohort.supplied_by("generator") if cohort.origin == "import" else ()
    own = [item for item, generator in generators.items() if generator not in imported]
    return coins + [
        Coin(hypothesis_id=item, answer=each.answer, drawn_at=each.drawn_at)
        for item, each in toss(study.records, own).items()
    ]


async def _draw(work: Work) -> Made:
    coins = _coins(work)
    heads = sum(coin.answer == "yes" for coin in coins)
    return Made({RANDOM_CONTROL: coins}, f"{heads} of {len(coins)} coins say yes.")


def _gate(study: Study, cohort: Cohort) -> str | None:
    """A lab's list is asked gate first. A benchmark asks everyone, to compare rules."""
    rules = declared_rules(study, cohort).values() if cohort.origin == "shortlist" else ()
    return next((rule.gate for rule in rules), None)


def _asked(study: Study, partition: Partition) -> dict[tuple[str, str], set[ForecastPrompt]]:
    """The prompts that this predictor answers, by generator and method."""
    cohort, forecasts = study.cohort(partition.cohort), study.settings.forecasts
    return {
        (generator, method): {"short"}
        if cohort.origin == "shortlist"
        else prompts_for(forecasts, partition.model, generator, method)
        for generator in asked_about(study, partition, "predictor")
        for method in cohort_methods(study, cohort, generator)
    }


def _forecast_settings(study: Study, partition: Partition) -> dict[str, object]:
    asked = sorted((*of, p) for of, prompts in _asked(study, partition).items() for p in prompts)
    return {
        "model": identity(study, partition.model),
        "gate": identity(study, _gate(study, study.cohort(partition.cohort))),
        "forecasts": (study.settings.forecasts.model_dump(exclude={"ask"}), asked),
        "prompts": study.prompts.wording(*{template(prompt) for *_, prompt in asked}),
    }


def _supplied(work: Work) -> list[Prediction]:
    present = {each.hypothesis_id for each in work.read(GENERATIONS)}
    rows = supplied_rows(work.study.records, work.cohort, PREDICTIONS)
    return [row for row in rows if row.predictor == work.model and row.hypothesis_id in present]


async def _forecast(work: Work) -> Made:
    _coins(work)
    tasks = {task.task_id: task for task in work.read(TASKS)}
    asked, gate = _asked(work.study, work.partition), _gate(work.study, work.cohort)
    jobs: list[Awaitable[list[Prediction]]] = [
        forecast_behind_gate(work.asking, work.model, gate, tasks[shown.task_id], shown)
        if gate
        else forecast_set(work.asking, work.model, prompt, tasks[shown.task_id], shown)
        for shown in shown_sets(work.read(GENERATIONS), work.settings.forecasts.seed)
        for prompt in sorted(asked.get((shown.generator, shown.method), ()))
    ]
    rows = _supplied(work) + [row for each in await finish_all(jobs) for row in each]
    counts = Counter[str](row.answer or row.status for row in rows)
    answers = f"{counts.pop('yes', 0)} yes, {counts.pop('no', 0)} no"
    rest = "".join(f", {n} {status.replace('_', ' ')}" for status, n in sorted(counts.items()))
    why = " Ineligible: the task was public by the model's cutoff." if counts["ineligible"] else ""
    return Made({PREDICTIONS: rows}, f"{answers}{rest}.{why}")


def _forecasts_due(work: Work, made: Made) -> int:
    asked = _asked(work.study, work.partition)
    prompts = (asked.get((each.generator, each.method), ()) for each in work.read(GENERATIONS))
    return sum(map(len, prompts)) + len(_supplied(work))


def _dates_asked(work: Work, made: Made) -> dict[str, date | None]:
    dates = {task.task_id: task.first_public for task in work.read(TASKS)}
    asked = {row.hypothesis_id for row in made.rows(PREDICTIONS) if row.answer or row.call_key}
    hypotheses: list[Hypothesis] = work.read(GENERATIONS)
    return {h.task_id: dates.get(h.task_id) for h in hypotheses if h.hypothesis_id in asked}


async def _select(work: Work) -> Made:
    rules = frozen_rules(work.study, work.cohort)
    if not rules:
        return Made({}, "No rule is set. Add `selection` to study.yaml.")
    rows = select(work.read(GENERATIONS), work.read(PREDICTIONS), rules)
    counts = Counter((row.rule, row.selected) for row in rows)
    notes = (
        f"{name} selects {counts[name, True]} of {counts[name, True] + counts[name, False]}"
        + (f", with {counts[name, None]} gaps." if counts[name, None] else ".")
        for name in rules
    )
    return Made({SELECTION_LISTS: rows}, " ".join(notes))


STEPS = (
    Step(
        outputs=(RANDOM_CONTROL,),
        group="forecasting",
        scope=BY_COHORT,
        needs=(Need(GENERATIONS, optional=True),),
        settings=lambda study, partition: {},
        build=_draw,
        checks=(table_check(RANDOM_CONTROL),),
    ),
    Step(
        outputs=(PREDICTIONS,),
        group="forecasting",
        scope=BY_PREDICTOR,
        needs=(Need(TASKS), Need(GENERATIONS, optional=True)),
        settings=_forecast_settings,
        build=_forecast,
        checks=(
            table_check(PREDICTIONS, rows=_forecasts_due),
            cutoff_check(PREDICTIONS, _dates_asked),
            leak_check(PREDICTIONS),
            *call_checks(PREDICTIONS),
        ),
        pays=True,
    ),
    Step(
        outputs=(SELECTION_LISTS,),
        group="forecasting",
        scope=BY_COHORT,
        needs=(Need(GENERATIONS), Need(PREDICTIONS)),
        settings=lambda study, p: {"rules": rule_identities(study, study.cohort(p.cohort))},
        build=_select,
        checks=(table_check(SELECTION_LISTS),),
    ),
)
