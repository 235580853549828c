"""The checks on requests and replies, against a server that records what it is sent."""

import json
from dataclasses import replace

import pytest

from assets.catalogue import PIPELINE
from hypocast.leakage.secrets import Secret
from hypocast.pipeline.steps import Pipeline
from tests.support.planting import assert_blocked, finding_of, forget

pytestmark = pytest.mark.without_reports


@pytest.mark.parametrize(
    ("column", "named"),
    [
        ("reference", "phrase of the paper's result"),
        ("title", "title"),
        ("pmid", "PMID"),
        ("doi", "DOI"),
    ],
)
def test_a_leak_to_a_generator_is_never_sent(finished, server, column, named):
    secrets = finished.column(f"SELECT {column} FROM answer_keys")
    finished.edit(simulator={"url": server.url})
    finished.write(
        "prompts/schemes/single/1-propose.md", "{{ question }} See " + " ; ".join(secrets)
    )
    assert_blocked(finished, finished.attempt(), "generations", "no_leak_in_requests", named)
    assert not server.calls


def test_a_leak_to_a_predictor_is_never_sent(finished, server):
    references = finished.column("SELECT reference FROM answer_keys")
    finished.edit(simulator={"url": server.url})
    finished.write("prompts/forecast_short.md", "{{ question }} " + " ".join(references).upper())
    assert_blocked(finished, finished.attempt(), "predictions", "no_leak_in_requests", "result")
    assert not server.calls


def test_without_answer_keys_nothing_is_asked(finished):
    step = PIPELINE.maker("generations")
    (guard,) = (check for check in step.checks if check.screen)

    def screen_without_keys(work):
        forget(finished, "answer_keys")
        return guard.screen(work)

    faulty = replace(step, checks=(replace(guard, screen=screen_without_keys),))
    pipeline = Pipeline(faulty if each is step else each for each in PIPELINE.steps)
    forget(finished, "generations")
    attempt = finished.attempt("generations", pipeline=pipeline)["generations [autumn × ash]"]
    assert attempt.ended == "blocked"
    assert "no answer key" in attempt.message


def test_a_hypothesis_that_states_the_result_is_no_leak():
    result = "Loss of VORL1 impairs mitophagy in the muscle stem cells of old mice."
    secret, prompt = Secret(results=(result,)), f"<hypothesis>{result}</hypothesis>"
    assert secret.leak_in(prompt, copied_words=8, proposed=(result,)) is None
    assert secret.leak_in(prompt, copied_words=8)
    assert secret.leak_in(f"{prompt} The answer: {result}", copied_words=8, proposed=(result,))


def test_a_model_that_uses_tools_is_stopped(study, server):
    study.edit(simulator={"url": server.url})
    study.run("tasks")
    server.faults.using_tools = {"ash"}
    assert_blocked(study, study.attempt("outcomes"), "generations", "no_tools", "ash")
    assert study.column("SELECT DISTINCT quarantined FROM calls WHERE status = 'tool_use'") == [
        True
    ]

    server.faults.using_tools = set()
    assert study.cli("quarantine", "--model", "ash", "--reason", "Search was on").exit_code == 0
    study.run("generations")


def test_a_stored_request_that_offered_a_tool_is_found(finished, monkeypatch):
    from hypocast.ledger.calls import Calls

    get_many = Calls.get_many

    def with_tools(calls, keys):
        offer = {"tools": [{"type": "web_search"}]}
        return {
            key: replace(call, request=json.dumps(json.loads(call.request) | offer))
            for key, call in get_many(calls, keys).items()
        }

    monkeypatch.setattr(Calls, "get_many", with_tools)
    forget(finished, "verdicts")
    assert_blocked(finished, finished.attempt(), "verdicts", "no_tools")


def test_a_model_that_changes_inside_a_partition_is_caught(study, server):
    study.edit(simulator={"url": server.url})
    study.run("generations")
    server.faults.drifting = {"ash": "ash-2027-01"}
    study.edit(cohorts={"autumn": {"tasks": 4}})
    assert_blocked(study, study.attempt("outcomes"), "generations", "one_model_id", "ash-2027-01")


def test_passed_checks_say_what_they_saw(finished):
    forget(finished, "generations")
    attempt = finished.run("generations")["generations [autumn × ash]"]
    assert {check.status for check in attempt.checks} == {"passed"}
    assert finding_of(attempt, "one_model_id").message == "ash"
    assert "All 3 became public after" in finding_of(attempt, "after_cutoff").message
