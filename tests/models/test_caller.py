import asyncio
import json
from contextlib import aclosing

import pytest

from hypocast.errors import InputError, VendorStopped
from hypocast.ledger.quarantine import quarantine
from hypocast.models.caller import Caller
from hypocast.models.evidence import tool_evidence
from hypocast.models.rehearsal import RehearsingCaller
from hypocast.simulator.server import running
from tests.models.examples import (
    NO,
    PRICE,
    VENDORS,
    ask,
    ask_all,
    completion,
    entry,
    question,
    questions,
    scripted,
    study,
)


@pytest.mark.parametrize("vendor", VENDORS)
def test_an_answer_is_stored_and_then_replayed(ledger, vendor):
    settings = study(entry(vendor, price=PRICE))
    (answer,), first = ask_all(settings, ledger, [question()])
    (call,) = ledger.calls.rows()
    assert (answer.status, answer.value, answer.parsing) == ("answer", "yes", "exact")
    assert (call.key, call.role, call.model, call.kind) == (
        answer.call_key,
        "predictor",
        "m",
        "example",
    )
    assert (call.simulated, call.model_id, tool_evidence(call)) == (True, "m-1", None)
    assert question().prompt in call.request
    assert first.cost_usd == pytest.approx((2 * call.input_tokens + 10 * call.output_tokens) / 1e6)
    replayed, second = ask_all(settings, ledger, [question()])
    assert replayed == [answer]
    assert (first.new_calls, first.replayed_calls) == (1, 0)
    assert (second.new_calls, second.replayed_calls, second.cost_usd) == (0, 1, 0)


def test_bad_replies_are_attempts_and_failures_are_not(ledger):
    replies = completion("Hmm."), (500, {}, {}), completion("", "length"), completion(f"So: {NO}")
    with scripted(*replies) as service:
        (answer,), caller = ask_all(study(entry(base_url=service.url)), ledger, [question()])
    calls = list(ledger.calls.rows())
    assert [attempt.status for attempt in answer.attempts] == ["unreadable", "truncated", "answer"]
    assert [call.status for call in calls] == ["unreadable", "truncated", "answer"]
    assert (answer.value, answer.parsing) == ("no", "recovered")
    assert len({call.request for call in calls}) == 1
    assert caller.used_keys == {call.key for call in calls}


@pytest.mark.parametrize("vendor", VENDORS)
@pytest.mark.parametrize(
    ("fault", "status"), [("refusing", "refusal"), ("using_tools", "tool_use")]
)
def test_a_model_that_never_answers_ends_with_its_status(ledger, server, vendor, fault, status):
    setattr(server.faults, fault, {"m-1"})
    settings = study(entry(vendor), server=server, attempts=2)
    answer = ask(settings, ledger)
    assert (answer.status, answer.value, len(answer.attempts)) == (status, None, 2)
    assert ask(settings, ledger) == answer
    assert server.calls.total() == 2
    assert len(ledger.calls.marks()) == (2 if status == "tool_use" else 0)


def test_the_same_question_at_once_is_one_call(ledger, server):
    answers, caller = ask_all(study(server=server), ledger, [question()] * 5)
    assert answers == [answers[0]] * 5
    assert (server.calls.total(), caller.new_calls) == (1, 1)


def test_no_answer_is_given_before_its_reply_is_on_disk(ledger, monkeypatch):
    on_disk, flush = set(), ledger.database.flush

    def watched_flush():
        committed = {call.key for call in ledger.calls.rows()}
        flush()
        on_disk.update(committed)

    async def ask(asked):
        answer = await caller.ask(asked)
        assert answer.call_key in on_disk

    async def run():
        async with aclosing(caller):
            await asyncio.gather(*map(ask, questions(40)))

    monkeypatch.setattr(ledger.database, "flush", watched_flush)
    caller = Caller(study(), ledger, {})
    asyncio.run(run())
    assert len(on_disk) == 40


def test_the_guard_comes_before_sending_and_before_replaying(ledger, server):
    def guard(asked):
        raise InputError(f"leak in {asked.subject}")

    settings = study(server=server)
    ask(settings, ledger)
    for asked in question(), question("new"):
        with pytest.raises(InputError, match="leak in task-1"):
            ask_all(settings, ledger, [asked], guard=guard)
    assert server.calls.total() == 1


def test_a_retired_model_replays_and_needs_no_key(ledger):
    with scripted(completion()) as service:
        stored = ask(study(entry("xai", base_url=service.url)), ledger)
        retired = study(entry("xai", base_url=service.url, api_key_env="GONE", retired=True))
        (old, new), _ = ask_all(retired, ledger, questions(2))
    assert old == stored
    assert (new.status, new.value, new.attempts) == ("retired", None, ())
    assert len(service.headers_seen) == 1


def test_a_repeat_asks_again_and_a_renamed_entry_does_not(ledger):
    settings = study(models={"m": entry(), "renamed": entry(), "again": {"repeats": "m"}})
    keys = {name: ask(settings, ledger, question(model=name)).call_key for name in settings.models}
    assert keys["m"] == keys["renamed"] != keys["again"]


def test_a_quarantined_call_is_made_anew_each_time(ledger):
    settings, seen = study(), []
    for _ in range(3):
        (tainted, untouched), caller = ask_all(settings, ledger, questions(2))
        seen.append(tainted.call_key)
        assert caller.used_keys == {tainted.call_key, untouched.call_key}
        quarantine(ledger, reason="search was on", keys=[tainted.call_key])
    assert (len(set(seen)), ledger.calls.count()) == (3, 4)


def test_a_simulator_behind_a_plain_address_never_stands_in_for_the_real_model(ledger, server):
    rehearsal = study(entry(base_url=f"{server.url}/v1"))
    simulated = ask(rehearsal, ledger)
    assert ask(rehearsal, ledger) == simulated
    assert server.calls.total() == 1
    assert ledger.calls.get(simulated.call_key).simulated
    with scripted(completion(NO)) as service:
        real = ask(study(entry(base_url=service.url)), ledger)
    assert (real.value, ledger.calls.get(real.call_key).simulated) == ("no", False)


def test_a_simulator_with_another_seed_is_refused(ledger):
    with running() as server, pytest.raises(VendorStopped, match="the study's seed, 7"):
        ask(study(simulator={"url": server.url, "seed": 7}), ledger)
    assert ledger.calls.count() == 0


def test_a_fault_in_reading_does_not_lose_the_reply(ledger):
    with pytest.raises(KeyError):
        ask(study(), ledger, question(read=lambda reply: reply["absent"]))
    (answer,), caller = ask_all(study(), ledger, [question()])
    assert (answer.value, caller.new_calls) == ("yes", 0)


def test_a_model_with_search_built_in_is_not_called(ledger, server):
    with pytest.raises(InputError, match="web search"):
        ask(study(entry(id="m-1:online"), server=server), ledger)
    assert not server.calls


def test_any_text_reaches_the_model_unchanged(ledger, server):
    prompt = 'β \0 \u2028 "🧬" %s ?'
    ask(study(server=server), ledger, question(prompt=prompt))
    (call,) = ledger.calls.rows()
    assert call.request.encode() == server.log[0].request.body
    assert json.loads(call.request)["messages"][0]["content"] == prompt


def rehearse(settings, ledger, asked):
    caller = RehearsingCaller(settings, ledger)

    async def answers():
        return [await caller.ask(each) for each in asked]

    return asyncio.run(answers()), caller


def test_a_rehearsal_foretells_the_calls_and_their_cost(ledger):
    settings = study(entry(price=PRICE))
    (blind,) = rehearse(settings, ledger, questions(12))[1].planned()
    stored, first = ask_all(settings, ledger, questions(12))
    assert blind.cost_low_usd > 0
    assert blind.cost_high_usd > first.cost_usd

    answers, rehearsal = rehearse(settings, ledger, questions(30) * 2)
    assert answers[:12] == stored
    assert (answers[12].value, answers[12].attempts[0].output_tokens > 0) == ("stand-in", True)
    assert (rehearsal.used_keys, ledger.calls.count()) == (first.used_keys, 12)
    (planned,) = rehearsal.planned()
    _, run = ask_all(settings, ledger, questions(30) * 2)
    assert planned.calls == rehearsal.new_calls == run.new_calls == 18
    assert planned.cost_low_usd / 2 < run.cost_usd <= planned.cost_high_usd < blind.cost_high_usd


def test_a_rehearsal_needs_no_key_and_takes_no_model_as_free(ledger):
    models = {"m": entry("openai", base_url=None), "old": entry(retired=True)}
    answers, rehearsal = rehearse(study(models=models), ledger, [question(), question(model="old")])
    assert [answer.status for answer in answers] == ["answer", "retired"]
    assert [(each.model, each.calls, each.cost_high_usd) for each in rehearsal.planned()] == [
        ("m", 1, None)
    ]
