"""Each blocking check catches its fault, names it, and stops all that is downstream."""

from dataclasses import replace
from datetime import date

import pytest

from assets.catalogue import PIPELINE
from hypocast.cohort.tables import ANSWER_KEYS, COHORT_LOG, TASKS
from hypocast.forecasting.coins import RANDOM_CONTROL
from hypocast.forecasting.predictions import PREDICTIONS
from hypocast.generation.tables import GENERATION_SETS, GENERATIONS
from hypocast.judging.outcomes import OUTCOMES
from hypocast.judging.verdicts import VERDICTS
from hypocast.pipeline.connections import DIRECT
from hypocast.pipeline.executing import execute
from hypocast.pipeline.steps import Node
from hypocast.pipeline.survey import InputsNotReady
from hypocast.statistics.estimate import STATISTICS
from hypocast.storage.partitions import Partition
from tests.support.planting import assert_blocked, first_changed, forget, with_fault

pytestmark = pytest.mark.without_reports

FAULTS = {
    "a score of 7": (VERDICTS, first_changed(score=7), "table_is_valid", "out of range (found: 7"),
    "a row twice": (VERDICTS, lambda rows: [rows[0], *rows[:-1]], "table_is_valid", "not unique"),
    "a lost row": (VERDICTS, lambda rows: rows[1:], "table_is_valid", "there should be 15"),
    "no rows": (PREDICTIONS, lambda rows: [], "table_is_valid", "There are 0 rows"),
    "an orphan": (VERDICTS, first_changed(hypothesis_id="h-x"), "table_is_valid", "h-x"),
    "an empty text": (GENERATIONS, first_changed(text=None), "table_is_valid", "text is empty"),
    "a maybe": (PREDICTIONS, first_changed(answer="maybe"), "table_is_valid", "maybe"),
    "another schema": (RANDOM_CONTROL, lambda rows: [date.min], "table_is_valid", "another schema"),
    "a lost set": (GENERATION_SETS, lambda rows: rows[1:], "table_is_valid", "there should be 3"),
    "a task on the boundary": (
        TASKS,
        first_changed(first_public=date(2026, 6, 30)),
        "after_boundary",
        "2026-06-30",
    ),
    "a task with no date": (TASKS, first_changed(first_public=None), "after_boundary", "no date"),
    "a leak that the reviewer saw": (
        ANSWER_KEYS,
        first_changed(review="leak", review_note="It names the gene."),
        "reviewer_found_no_leak",
        "It names the gene.",
    ),
    "no review": (
        ANSWER_KEYS,
        first_changed(review="unreviewed"),
        "reviewer_found_no_leak",
        "unreviewed",
    ),
    "a copied phrase": (
        ANSWER_KEYS,
        first_changed(reference="Which mechanism explains why"),
        "no_copied_phrase",
        "which mechanism explains why",
    ),
    "a record with no status": (COHORT_LOG, lambda rows: rows[:-1], "counts_add_up", "no status"),
    "a task that the log excludes": (
        COHORT_LOG,
        lambda rows: [replace(row, status="excluded") for row in rows],
        "counts_add_up",
        "is not admitted in the log",
    ),
    "a judge from the generator's vendor": (
        OUTCOMES,
        first_changed(judges=("ash", "birch", "cedar")),
        "outside_judges",
        "both are from north",
    ),
}


@pytest.mark.parametrize(("table", "spoil", "check", "naming"), FAULTS.values(), ids=FAULTS)
def test_a_planted_fault_is_caught(finished, table, spoil, check, naming):
    forget(finished, table.name)
    attempts = finished.attempt(pipeline=with_fault(table, spoil))
    assert_blocked(finished, attempts, table.name, check, naming)
    assert finished.one(f"SELECT count(*) FROM {table.name}") == 0


@pytest.mark.parametrize("asset", ["generations", "predictions"])
def test_a_task_that_the_model_could_have_read_is_caught(finished, monkeypatch, asset):
    late = {"generations": "ash", "predictions": "birch"}[asset]
    monkeypatch.setattr("hypocast.cohort.tables.Task.is_after", lambda task, cutoff: True)
    finished.edit(models={late: {"cutoff": "2026-09"}})
    assert_blocked(finished, finished.attempt(), asset, "after_cutoff", "2026-09-30")


def test_new_tasks_cannot_be_claimed_for_forecasts_made_before_the_freeze(finished):
    finished.edit(rules={"late": {"panel": ["birch"], "chosen_on": []}})
    claim = lambda rows: [replace(r, evidence="new_tasks") if r.rule else r for r in rows]  # noqa: E731
    attempts = finished.attempt(pipeline=with_fault(STATISTICS, claim))
    assert_blocked(finished, attempts, "statistics", "forecasts_follow_the_freeze", "'late'")


def test_a_blocked_partition_keeps_its_old_file_but_nothing_may_read_it(finished):
    generations = Node(PIPELINE.maker("generations"), Partition("autumn", "ash"))
    faulty = with_fault(GENERATIONS, first_changed(task_id="t-x"))
    with finished.open() as study:
        ending = execute(
            faulty, study, replace(generations, step=faulty.maker("generations")), DIRECT
        )
        assert ending.attempt.ended == "blocked"
        for asset, model in (("verdicts", "birch"), ("selection_lists", ""), ("statistics", "")):
            by_hand = Node(PIPELINE.maker(asset), Partition("autumn", model))
            with pytest.raises(InputsNotReady, match=r"generations .* failed a check"):
                execute(PIPELINE, study, by_hand, DIRECT)
    assert finished.one("SELECT count(*) FROM generations") == 15

    assert list(finished.run()) == [str(generations)]
    assert set(finished.states().values()) == {"fresh"}


def test_panels_are_not_frozen_by_outcomes_that_were_blocked(study):
    study.attempt("outcomes", pipeline=with_fault(OUTCOMES, lambda rows: rows[1:]))
    with study.open() as opened:
        assert opened.records.list("panel") == []


@pytest.mark.parametrize("step", PIPELINE.steps, ids=lambda step: step.name)
def test_no_step_goes_without_the_shared_checks(step):
    assert {c.table for c in step.checks if c.name == "table_is_valid"} == set(step.outputs)
    assert not step.pays or {"no_tools", "one_model_id"} <= {check.name for check in step.checks}
