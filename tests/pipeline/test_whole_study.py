"""A study from papers to statistics, and what must hold of any."""

import json
import shutil

import duckdb
import numpy as np
import pytest

from hypocast.simulator.minds.planted import STRICT_SHARE, hit_rate
from tests.support.studies import TrialStudy, model

pytestmark = pytest.mark.without_reports


def test_a_second_run_makes_nothing(finished):
    calls = finished.calls()
    assert finished.run() == {}
    assert finished.plan().partitions == []
    assert finished.calls() == calls


def test_every_table_is_a_function_of_the_ledger(finished, server):
    before, calls = finished.contents(), finished.calls()
    for folder in ("tables", "attempts", "reports"):
        shutil.rmtree(finished.root / folder, ignore_errors=True)
    finished.edit(simulator={"url": server.url})
    assert finished.plan().new_calls == 0
    finished.run()
    assert finished.contents() == before
    assert finished.calls() == calls
    assert server.log == []


@pytest.mark.parametrize(
    ("rows", "role", "quoted"),
    [
        (
            "SELECT writer_call AS key, reference AS text FROM answer_keys",
            "task_writer",
            "response",
        ),
        ("SELECT call_key AS key, text FROM generations", "generator", "response"),
        ("SELECT call_key AS key, reason AS text FROM verdicts", "judge", "response"),
        (
            "SELECT p.call_key AS key, text FROM predictions p "
            "JOIN generations USING (hypothesis_id)",
            "predictor",
            "request",
        ),
    ],
)
def test_rows_are_traced_to_their_stored_calls(finished, rows, role, quoted):
    traced = finished.sql(f"SELECT text, role, {quoted} FROM ({rows}) LEFT JOIN calls USING (key)")
    assert traced
    assert all(row["role"] == role and row["text"] in row[quoted] for row in traced)


def test_no_blind_request_names_a_paper_and_no_judge_learns_the_generator(finished):
    blind = finished.column("SELECT request FROM calls WHERE role IN ('generator', 'predictor')")
    for key in finished.sql("SELECT title, pmid, doi, reference FROM answer_keys"):
        assert not any(value in request for value in key.values() for request in blind)
    for request in finished.column("SELECT request FROM calls WHERE role = 'judge'"):
        assert " ash" not in json.dumps(json.loads(request)["messages"])


def test_coins_are_drawn_before_forecasts_even_when_no_one_asks_for_them(study):
    study.run("predictions")
    study.run("random_control")
    late = (
        "SELECT count(*) FROM random_control JOIN predictions USING (hypothesis_id) WHERE drawn_at"
    )
    assert study.one(f"{late} < answered_at") == 30
    assert study.one(f"{late} >= answered_at") == 0


def test_the_list_is_what_the_rule_says(finished):
    by_hand = "SELECT hypothesis_id FROM predictions GROUP BY ALL HAVING bool_and(answer = 'yes')"
    listed = finished.column("SELECT hypothesis_id FROM selection_lists WHERE selected")
    assert listed
    assert sorted(listed) == sorted(finished.column(by_hand))


def test_measured_rates_agree_with_the_planted_ones(study):
    study.edit(
        cohorts={"autumn": {"tasks": 120, "window": {"from": "2026-08-01", "to": "2026-09-15"}}},
        literature={"preprint_sources": [], "reserve": 2},
        models=model("aurora-3", "north"),
        roles={"generators": ["aurora-3"]},
    )
    study.run("outcomes")
    for threshold, planted in (("main", 1), ("strict", STRICT_SHARE)):
        rates = study.column(
            f"SELECT avg(({threshold} = 'match')::INT) FROM outcomes "
            "JOIN generations USING (hypothesis_id) GROUP BY task_id"
        )
        error = np.std(rates, ddof=1) / np.sqrt(len(rates))
        assert len(rates) == 120
        assert abs(np.mean(rates) - planted * hit_rate("aurora-3")) < 3 * error


def test_a_study_works_wherever_it_is_moved(finished, tmp_path):
    before = finished.contents()
    moved = TrialStudy(
        shutil.move(finished.root, tmp_path / "Моё исследование [it's final] *"), finished.pipeline
    )
    assert moved.run() == {}
    assert moved.contents() == before
    moved.edit(cohorts={"autumn": {"tasks": 4}})
    moved.run("generations")
    assert moved.one("SELECT count(*) FROM generations") == 20


def test_a_damaged_file_is_made_again_without_a_call(finished):
    before, calls = finished.contents(), finished.calls()
    (finished.root / "tables/verdicts/autumn/birch.parquet").write_bytes(b"PAR1 cut short")
    assert list(finished.run()) == ["verdicts [autumn × birch]"]
    assert (finished.contents(), finished.calls()) == (before, calls)


def test_people_can_open_the_views_while_the_study_runs(finished):
    from hypocast.pipeline.querying import write_views

    with finished.survey() as survey:
        write_views(survey)
        with duckdb.connect(finished.root / "study.duckdb", read_only=True) as theirs:
            write_views(survey)
            assert theirs.execute("SELECT count(*) FROM verdicts").fetchall() == [(45,)]


def test_an_empty_cohort_goes_through_and_claims_nothing(study):
    study.edit(literature={"min_abstract_chars": 100_000})
    study.run()
    assert study.calls() == 0
    assert study.one("SELECT count(*) FROM statistics WHERE metric = 'rate' AND value = 0") == 0


def test_a_rehearsal_never_replays_as_real_and_leaves_no_mark(finished, server, monkeypatch):
    plain = {"base_url": f"{server.url}/v1"}
    finished.edit(
        literature={"base_url": server.url},
        models=dict.fromkeys(("ash", "birch", "cedar", "dogwood"), plain),
    )
    rehearsed = finished.calls()
    with monkeypatch.context() as patch:
        # Without its header the simulator stands for a real service.
        patch.setattr("hypocast.simulator.service.SIMULATED_HEADER", "x-unmarked")
        finished.run()
    assert finished.calls() - rehearsed >= 27
    assert finished.column("SELECT DISTINCT simulated FROM statistics") == [False]

    finished.edit(cohorts={"autumn": {"tasks": 4}})
    finished.run()
    assert finished.column("SELECT DISTINCT simulated FROM statistics") == [True]
