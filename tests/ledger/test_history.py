from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import date, timedelta

import pytest

from hypocast.errors import InputError
from hypocast.ledger.calls import Spend
from hypocast.ledger.database import LedgerUnavailable
from hypocast.ledger.ledger import Ledger
from hypocast.ledger.quarantine import quarantine
from tests.ledger.examples import NOON, store


def test_a_call_comes_back_as_it_was_stored(ledger, connect):
    call = store(ledger, "k", output_tokens=None, cost_usd=None, simulated=True)
    other = connect()
    assert other.calls.get("k") == call
    assert other.calls.get("absent") is None
    assert other.calls.any_simulated()


def test_the_first_reply_under_a_key_stays(ledger):
    store(ledger, "k", response="first")
    store(ledger, "k", response="second")
    assert [call.response for call in ledger.calls.rows()] == ["first"]


def test_characters_that_a_database_refuses_do_not_lose_the_reply(ledger):
    store(ledger, "k", response="a\0b\ud83dc")
    assert ledger.calls.get("k").response == "a\ufffdb?c"


@pytest.mark.parametrize("change", ["DELETE FROM {}", "UPDATE {} SET key = 'x'"])
@pytest.mark.parametrize("table", ["calls", "records", "quarantine"])
def test_history_cannot_be_changed(ledger, table, change):
    store(ledger, "k", status="tool_use")
    ledger.records.once("coin", "autumn", "h1", {})
    with pytest.raises(LedgerUnavailable, match="append-only"):
        ledger.database.execute(change.format(table))


def test_many_calls_are_read_across_pages(ledger):
    with ledger.transaction():
        for number in range(620):
            store(ledger, f"k{number}", model="ab"[number % 2])
    assert len(ledger.calls.get_many(f"k{number}" for number in range(700))) == 620
    assert [call.key for call in ledger.calls.rows(model="b")] == [
        f"k{n}" for n in range(1, 620, 2)
    ]


def test_spend_keeps_unknown_costs_apart(ledger):
    store(ledger, "1")
    store(ledger, "2", cost_usd=None)
    store(ledger, "3", model="b", cost_usd=None, reserved_usd=None, output_tokens=None)
    assert ledger.calls.spend() == [
        Spend("a", "judge", 2, 20, 40, 0.25, 1),
        Spend("b", "judge", 1, 10, 0, None, 1),
    ]
    charges = [(charge.month, charge.usd) for charge in ledger.calls.charges(1)]
    assert charges == [("2026-11", 2.0), ("2026-11", None)]


def test_the_first_of_racing_writers_wins(connect):
    def toss(number):
        return connect().records.once("coin", "autumn", "h1", {"by": number}).body

    with ThreadPoolExecutor(6) as pool:
        seen = list(pool.map(toss, range(6)))
    assert seen == [seen[0]] * 6
    assert len(connect().records.list("coin")) == 1


def test_records_keep_their_order_and_scope(ledger):
    for scope in "aba":
        ledger.records.append("note", scope, {"on": date(2026, 1, 2)})
    assert [record.seq for record in ledger.records.list("note", "a")] == [1, 3]
    assert [record.body for record in ledger.records.after(2, "note")] == [{"on": "2026-01-02"}]


def test_a_failed_inner_transaction_undoes_only_itself(ledger):
    with ledger.transaction():
        store(ledger, "kept")
        with suppress(RuntimeError), ledger.transaction():
            store(ledger, "undone")
            raise RuntimeError
    assert [call.key for call in ledger.calls.rows()] == ["kept"]


def test_quarantine_marks_what_meets_every_condition(ledger):
    for hour in range(4):
        for model in "ab":
            store(ledger, f"{model}{hour}", model=model, answered_at=NOON + timedelta(hours=hour))
    span = {"since": NOON + timedelta(hours=1), "until": NOON.replace(hour=14, tzinfo=None)}
    assert quarantine(ledger, reason="search was on", model="a", **span) == 2
    assert quarantine(ledger, reason="again", keys=["a1", "b0"]) == 1
    assert {mark.key for mark in ledger.calls.marks()} == {"a1", "a2", "b0"}
    assert ledger.calls.count() == 8


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ({"reason": " ", "model": "a"}, "Give a reason"),
        ({"reason": "why"}, "Say which"),
        ({"reason": "why", "keys": ["k", "typo"]}, "no call with the key typo"),
    ],
)
def test_a_doubtful_quarantine_marks_nothing(ledger, arguments, said):
    store(ledger, "k")
    with pytest.raises(InputError, match=said):
        quarantine(ledger, **arguments)
    assert ledger.calls.marks() == []


def test_a_reply_that_used_a_tool_is_quarantined_and_can_still_be_withdrawn(ledger):
    store(ledger, "k", status="tool_use", detail="searched")
    assert [(mark.automatic, mark.reason) for mark in ledger.calls.marks()] == [(True, "searched")]
    assert not ledger.calls.is_withdrawn("k")
    quarantine(ledger, reason="tools are off now", model="a")
    assert ledger.calls.is_withdrawn("k")


def test_a_file_that_is_no_ledger_is_named_and_left_alone(tmp_path):
    (tmp_path / "ledger.sqlite").write_text("my notes " * 100)
    with pytest.raises(LedgerUnavailable, match="put a backup in its place"):
        Ledger.open(tmp_path)
    assert (tmp_path / "ledger.sqlite").read_text() == "my notes " * 100


def test_a_wrong_address_is_refused_without_its_password(tmp_path):
    pytest.importorskip("psycopg2")
    with pytest.raises(InputError, match="not a PostgreSQL URL") as refusal:
        Ledger.open(tmp_path, "mysql://me:hunter22@127.0.0.1/study")
    assert "hunter22" not in str(refusal.value)


@pytest.mark.slow
def test_a_server_restart_is_an_error_while_it_lasts_and_no_longer(postgres, tmp_path):
    with Ledger.open(tmp_path, postgres.new_database().replace("ql:", "ql+psycopg2:")) as ledger:
        store(ledger, "before")
        postgres.stop()
        try:
            with pytest.raises(LedgerUnavailable, match="server is running"):
                store(ledger, "during")
        finally:
            postgres.start()
        store(ledger, "after")
        assert [call.key for call in ledger.calls.rows()] == ["before", "after"]
