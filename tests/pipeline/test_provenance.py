"""No edit of study.yaml passes a rule's own data off as new tasks, or undoes what was frozen."""

import pytest

from tests.support.studies import model, small_settings

pytestmark = pytest.mark.without_reports

AUTUMN = small_settings()["cohorts"]["autumn"]


def evidence(study):
    study.run("statistics")
    rows = study.sql("SELECT DISTINCT rule, evidence FROM statistics WHERE analysis = 'provenance'")
    return {row["rule"]: row["evidence"] for row in rows}


def test_a_renamed_cohort_keeps_its_coins_and_is_still_the_data_that_chose_a_rule(finished):
    finished.edit(rules={"late": {"panel": ["birch"]}})
    assert evidence(finished)["late"] == "chosen_on_these_data"
    coins = finished.sql("SELECT hypothesis_id, answer, drawn_at FROM random_control")

    finished.edit(cohorts={"autumn": None, "fall": AUTUMN})
    finished.run("predictions")
    finished.cli("quarantine", "--role", "predictor", "--reason", "To forecast after the freeze")
    assert evidence(finished)["late"] == "chosen_on_these_data"
    assert finished.sql("SELECT hypothesis_id, answer, drawn_at FROM random_control") == coins


@pytest.mark.parametrize("declared", [None, []])
def test_asking_in_another_way_after_seeing_results_is_choosing_again(study, declared):
    study.edit(selection={"name": "ours", "chosen_on": declared})
    assert evidence(study) == {"ours": "new_tasks"}
    study.edit(forecasts={"effort": "low"})
    assert evidence(study) == {"ours": "chosen_on_these_data"}


def test_a_rule_chosen_on_an_unknown_cohort_is_refused_before_any_call(study):
    study.edit(selection={"chosen_on": [{"cohort": "autum"}]})
    assert "elsewhere: true" in study.cli("run").output
    assert study.calls() == 0
    study.edit(selection={"chosen_on": [{"cohort": "autum", "elsewhere": True}]})
    assert set(evidence(study).values()) == {"new_tasks"}


def test_a_generator_cannot_be_renamed_once_it_has_forecasts(finished):
    finished.edit(models=model("elm", "north", id="ash"), roles={"generators": ["elm"]})
    assert "knows as `ash`" in finished.attempt()["generations [autumn × elm]"].message


def test_a_cohort_keeps_its_number_of_deciding_judges(study):
    study.edit(judging={"deciding": 1})
    study.run("statistics")
    rates = "SELECT value FROM statistics WHERE analysis = 'match_rate' AND metric = 'rate'"
    before = study.column(rates)
    study.edit(judging={"deciding": 3})
    study.run("statistics")
    assert study.column(rates) == before


def test_a_refusal_stays_one_when_its_model_retires(study, server):
    study.edit(simulator={"url": server.url})
    server.faults.refusing = {"ash"}
    study.run("generations")
    study.edit(models={"ash": {"retired": True}}, attempts=5)
    study.run("generations")
    assert study.column("SELECT DISTINCT status FROM generation_sets") == ["refused"]


def test_simulated_replies_are_stale_once_no_model_leads_to_the_simulator(study, server):
    names = small_settings()["models"]
    study.edit(models={name: {"base_url": f"{server.url}/v1"} for name in names})
    study.run("generations")
    study.edit(models={name: {"base_url": "https://models.example/v1"} for name in names})
    assert study.states()["tasks [autumn]"] == "stale"
    assert study.plan("tasks").new_calls >= 6
