"""Changing a study pays only for what is new, and `plan` says how much that is."""

import pytest

from tests.support.studies import model

pytestmark = pytest.mark.without_reports


def run_as_planned(study, *until):
    """Gives the new calls by model and role, second attempts aside."""
    planned = {(each.model, each.role): each.calls for each in study.plan(*until).calls}
    before = set(study.column("SELECT key FROM calls"))
    study.run(*until)
    made = {}
    for call in study.sql("SELECT key, model, role FROM calls WHERE attempt = 1"):
        if call["key"] not in before:
            made[call["model"], call["role"]] = made.get((call["model"], call["role"]), 0) + 1
    assert made == planned
    return made


def not_fresh(study):
    return {name for name, state in study.states().items() if state != "fresh"}


def test_a_generator_a_judge_and_a_predictor_are_added_in_turn(finished, server):
    finished.edit(simulator={"url": server.url})
    finished.edit(models=model("elm", "north"), roles={"generators": ["ash", "elm"]})
    assert run_as_planned(finished) == {
        ("elm", "generator"): 3,
        **{(judge, "judge"): 3 for judge in ("birch", "cedar", "dogwood")},
        **{(predictor, "predictor"): 3 for predictor in ("ash", "birch")},
    }
    outcomes = finished.sql("SELECT * FROM outcomes")

    judges = ["fir", "birch", "cedar", "dogwood"]
    finished.edit(models=model("fir", "far"), roles={"judges": judges})
    assert run_as_planned(finished) == {("fir", "judge"): 6}
    assert finished.sql("SELECT * FROM outcomes") == outcomes

    finished.edit(roles={"predictors": ["ash", "birch", "fir"]})
    assert run_as_planned(finished) == {("fir", "predictor"): 6}
    assert set(server.calls.values()) == {1}


def test_plan_foretells_multistage_schemes_and_writes_nothing(finished):
    finished.edit(methods=["single", "multistep", "omega"])
    files = {path: path.read_bytes() for path in (finished.root / "tables").rglob("*.parquet")}
    with finished.open() as study:
        records = study.ledger.database.execute("SELECT count(*) FROM records")
        finished.plan()
        assert study.ledger.database.execute("SELECT count(*) FROM records") == records
    assert all(path.read_bytes() == content for path, content in files.items())
    assert run_as_planned(finished, "selection_lists")["ash", "generator"] == 30


def test_a_changed_prompt_makes_exactly_its_partitions_stale(finished):
    finished.write(
        "prompts/forecast_short.md", '{% include "task.md" %}{% include "hypotheses.md" %}'
    )
    stale = {name.split()[0] for name in not_fresh(finished)}
    assert {"predictions", "selection_lists", "statistics"} <= stale
    assert not stale & {"tasks", "generations", "verdicts", "outcomes", "random_control"}
    assert run_as_planned(finished) == {("ash", "predictor"): 3, ("birch", "predictor"): 3}


@pytest.mark.parametrize(
    "change",
    [
        {"concurrency": 2},
        {"timeout_s": 5},
        {"price": {"input": 9, "output": 9}},
        {"api_key_env": "K"},
    ],
    ids=str,
)
def test_what_cannot_change_an_answer_makes_no_call(finished, change):
    finished.edit(models={"birch": change})
    assert not {name.split()[0] for name in not_fresh(finished)} & {"verdicts", "predictions"}


def test_a_changed_threshold_costs_nothing(finished):
    finished.edit(judging={"thresholds": {"main": 1, "strict": 2}})
    assert not any(name.startswith("verdicts") for name in not_fresh(finished))
    assert run_as_planned(finished) == {}
    assert finished.one("SELECT count(*) FROM outcomes WHERE main = 'match'") > 12


def test_a_dropped_model_keeps_its_files_and_leaves_the_results(finished):
    finished.edit(models=model("elm", "north"), roles={"generators": ["elm"]})
    finished.run()
    assert finished.column("SELECT DISTINCT generator FROM generations") == ["elm"]
    assert finished.one("SELECT count(*) FROM statistics WHERE generator = 'ash'") == 0
    assert (finished.root / "tables/generations/autumn/ash.parquet").exists()
    finished.edit(roles={"generators": ["ash", "elm"]})
    assert run_as_planned(finished) == {}


def test_a_new_panel_is_a_named_version_beside_the_old(finished):
    original = finished.sql("SELECT * FROM outcomes")
    finished.edit(
        models=model("fir", "far"),
        roles={"judges": ["fir", "cedar", "dogwood"]},
        judging={"versions": {"2027": ["fir", "cedar", "dogwood"]}},
    )
    assert run_as_planned(finished) == {("fir", "judge"): 3}
    assert finished.sql("SELECT * FROM outcomes WHERE version = 'original'") == original
    assert finished.one("SELECT count(*) FROM outcomes WHERE judges[1] = 'fir'") == 15
    assert finished.one("SELECT count(*) FROM statistics WHERE analysis = 'panel_difference'")


def test_a_deciding_judge_cannot_be_swapped_behind_its_name(finished):
    finished.edit(models={"cedar": {"id": "cedar-2"}})
    with finished.open() as study:
        study.records.once("panel", "autumn", "original/elm", {
            "version": "original", "generator": "elm", "judges": ["cedar"], "ids": ["cedar"]
        })  # fmt: skip
    finished.edit(models=model("elm", "north"), roles={"generators": ["elm"]})
    attempt = finished.attempt("outcomes")["outcomes [autumn]"]
    assert attempt.ended == "failed"
    assert "add the new version as another entry" in attempt.message


def test_a_rule_with_a_replaced_member_needs_a_new_name(study):
    study.edit(selection={"name": "first"})
    study.run("selection_lists")
    study.edit(
        roles={"predictors": ["ash", "birch", "cedar"]}, selection={"panel": ["ash", "cedar"]}
    )
    assert (
        "give it a new name" in study.attempt("predictions")["predictions [autumn × cedar]"].message
    )

    study.edit(
        selection={"name": "second"}, rules={"first": {"gate": "ash", "panel": ["ash", "birch"]}}
    )
    study.run("statistics")
    evidence = study.sql(
        "SELECT DISTINCT rule, evidence FROM statistics WHERE analysis = 'provenance'"
    )
    assert {row["rule"]: row["evidence"] for row in evidence} == {
        "first": "new_tasks",
        "second": "chosen_on_these_data",
    }


def test_a_newer_model_is_asked_only_about_newer_tasks(finished):
    first, *later = finished.column("SELECT first_public FROM tasks ORDER BY 1")
    newer = sum(day > first for day in later)
    finished.edit(
        models=model("elm", "north", cutoff=str(first)), roles={"generators": ["ash", "elm"]}
    )
    assert run_as_planned(finished)["elm", "generator"] == newer
    compared = "SELECT DISTINCT n_tasks FROM statistics WHERE analysis = 'generator_difference'"
    assert finished.column(compared) == [newer]


def test_a_model_with_no_eligible_task_blocks_nobody(finished):
    finished.edit(
        models=model("elm", "north", cutoff="2026-12"),
        roles={"generators": ["ash", "elm"], "predictors": ["ash", "birch", "elm"]},
    )
    calls = finished.calls()
    attempts = finished.run()
    assert "Not asked about 3 tasks" in attempts["generations [autumn × elm]"].message
    assert finished.column("SELECT DISTINCT status FROM predictions WHERE predictor = 'elm'") == [
        "ineligible"
    ]
    assert finished.calls() == calls
    assert not not_fresh(finished)


def test_a_retired_model_replays_and_leaves_stated_gaps(finished):
    finished.edit(models={"birch": {"retired": True}}, cohorts={"autumn": {"tasks": 4}})
    calls = finished.one("SELECT count(*) FROM calls WHERE model = 'birch'")
    finished.run()
    assert finished.one("SELECT count(*) FROM calls WHERE model = 'birch'") == calls
    gaps = finished.sql(
        "SELECT status, count(score) AS n FROM verdicts WHERE judge = 'birch' GROUP BY 1"
    )
    assert {row["status"]: row["n"] for row in gaps} == {"answer": 15, "retired": 0}
    assert finished.one("SELECT count(*) FROM selection_lists WHERE selected IS NULL") == 5


def test_a_repeat_is_asked_independently(finished):
    finished.edit(
        models={"ash-again": {"repeats": "ash"}}, roles={"generators": ["ash", "ash-again"]}
    )
    assert run_as_planned(finished)["ash-again", "generator"] == 3
    assert finished.one("SELECT count(DISTINCT text) FROM generations") > 15


def test_quarantine_redoes_the_calls_and_all_that_rested_on_them(finished):
    key = finished.column("SELECT call_key FROM generations")[0]
    assert finished.cli("quarantine", "--id", key, "--reason", "Seen the paper").exit_code == 0
    assert "generations [autumn × ash]" in not_fresh(finished)
    assert set(run_as_planned(finished).values()) == {1}
    assert finished.one(f"SELECT count(*) FROM generations WHERE call_key = '{key}'") == 0
    assert (
        finished.one(f"SELECT quarantine_reason FROM calls WHERE key = '{key}'") == "Seen the paper"
    )
    assert not not_fresh(finished)


def test_quarantining_the_task_writer_rewrites_the_tasks(finished):
    old = finished.column("SELECT writer_call FROM answer_keys")
    finished.cli("quarantine", "--role", "task_writer", "--reason", "Wrong model served")
    finished.run()
    assert not set(old) & set(finished.column("SELECT writer_call FROM answer_keys"))
    assert finished.one("SELECT count(*) FROM tasks") == 3
    assert not not_fresh(finished)


def test_removing_a_deciding_judge_is_explained(finished):
    judges = {"judges": ["fir", "birch", "dogwood"], "task_writer": "fir"}
    finished.edit(models={**model("fir", "far"), "cedar": None}, roles=judges)
    assert finished.cli("status").exit_code == 0
    assert "must stay in `models`" in finished.attempt()["outcomes [autumn]"].message


@pytest.mark.parametrize("more", [0, 2])
def test_plan_counts_all_that_follows_from_a_new_task(finished, more):
    gone = finished.column("SELECT paper_id FROM answer_keys")[0]
    finished.edit(cohorts={"autumn": {"tasks": 3 + more, "exclude": {gone: "Off topic"}}})
    planned = {(each.model, each.role): each.calls for each in finished.plan().calls}
    assert set(planned.values()) == {1 + more}
    assert len(planned) == 9
