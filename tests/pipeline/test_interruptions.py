"""Outages, budgets and full disks leave work unfinished, and never a wrong figure."""

import errno
import os

import pytest

from hypocast.errors import HypocastError
from tests.support.studies import TrialStudy, model

pytestmark = pytest.mark.without_reports


@pytest.fixture
def served(study, server):
    study.edit(simulator={"url": server.url}, literature={"retry_wait_s": 0.001})
    return study


def test_one_vendor_down_holds_up_only_what_needs_it(served, server):
    served.edit(models=model("elm", "north"), roles={"generators": ["ash", "elm"]})
    server.faults.down = {"elm"}
    attempts = served.attempt()
    assert attempts["generations [autumn × elm]"].ended == "unfinished"
    assert served.one("SELECT count(score) FROM verdicts") == 45
    assert served.one("SELECT count(answer) FROM predictions") == 30
    assert not attempts.keys() & {"outcomes [autumn]", "statistics [autumn]"}
    assert served.one("SELECT count(*) FROM calls WHERE model = 'elm'") == 0

    server.faults.down = set()
    served.run()
    assert served.one("SELECT count(*) FROM outcomes WHERE missing = 0") == 30


@pytest.mark.parametrize("fault", ["bad_key", "spent_credit"])
def test_a_vendor_that_stops_says_why_while_the_others_finish(served, server, fault):
    served.run("generations")
    setattr(server.faults, fault, {"cedar"})
    attempts = served.attempt("verdicts")
    assert [name for name, each in attempts.items() if each.ended != "published"] == [
        "verdicts [autumn × cedar]"
    ]
    assert {"bad_key": "key", "spent_credit": "credit"}[fault] in attempts[
        "verdicts [autumn × cedar]"
    ].message


def test_with_30_percent_of_requests_failing_the_tables_are_the_same(
    served, server, finished_original
):
    server.faults.failing, server.faults.stall_s = 0.3, 0.05
    served.run("outcomes", "selection_lists")
    assert {each.status for each in server.log} > {200, 429, None}
    assets = ("preprint_checks", "cohort_log", "tasks", "verdicts", "outcomes", "selection_lists")
    assert served.comparable(*assets) == finished_original.comparable(*assets)


def test_the_budget_stops_the_run_which_goes_on_when_it_is_raised(study, finished_original):
    study.edit(budget_usd=0.25)
    attempts = study.attempt()
    stopped = [each.message for each in attempts.values() if each.ended == "unfinished"]
    assert stopped
    assert all("budget" in message for message in stopped)
    assert 0 < study.one("SELECT sum(cost_usd) FROM calls") <= 0.25

    study.edit(budget_usd=100)
    study.run()
    assert study.calls() == finished_original.calls()


def test_a_full_disk_gives_a_clear_error_and_damages_nothing(finished, monkeypatch):
    before = finished.contents()
    finished.edit(judging={"thresholds": {"main": 2}})

    def no_space(descriptor):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", no_space)
        with pytest.raises(HypocastError, match="disk is full"):
            finished.attempt()
    assert finished.contents() == before
    assert not list(finished.root.rglob("*.tmp"))
    finished.run()


def test_no_key_reaches_the_study_folder(tmp_path, server, monkeypatch):
    key = "sk-test-0123456789abcdefghij"
    monkeypatch.setenv("TRIAL_KEY", key)
    apis = {"ash": "anthropic", "birch": "openai-responses", "cedar": "openai-chat"}
    entries = {
        name: {"api": api, "base_url": f"{server.url}/{name}/v1", "api_key_env": "TRIAL_KEY"}
        for name, api in apis.items()
    }
    study = TrialStudy.create(tmp_path, models=entries)
    study.run("generations")
    server.faults.bad_key = {"birch"}
    assert study.attempt("verdicts")["verdicts [autumn × birch]"].ended == "unfinished"
    assert not [
        path for path in tmp_path.rglob("*") if path.is_file() and key.encode() in path.read_bytes()
    ]
