import asyncio
import time

import pytest

from hypocast.errors import Outage
from hypocast.ledger.database import LedgerUnavailable
from hypocast.ledger.fetches import Fetched
from hypocast.ledger.leases import Claim, Outcome
from hypocast.ledger.ledger import Ledger
from tests.ledger.examples import store


def run(*jobs):
    async def together():
        return await asyncio.wait_for(asyncio.gather(*jobs), 30)

    return asyncio.run(together())


async def outcome_of(ledger, claim):
    async with ledger.leases.hold(claim) as outcome:
        return outcome


def test_a_pool_holds_its_limit_over_connections(connect):
    inside, seen = set(), []

    async def work(ledger, number):
        async with ledger.slot("pool", 3):
            inside.add(number)
            seen.append(len(inside))
            await asyncio.sleep(0.005)
            inside.remove(number)

    ledgers = connect(), connect()
    run(*(work(ledgers[number % 2], number) for number in range(20)))
    assert (len(seen), max(seen)) == (20, 3)
    assert ledgers[0].database.execute("SELECT * FROM leases") == []


def test_a_lease_lapses_with_its_connection_and_not_before(ledger, connect):
    async def scenario():
        other = connect()
        async with other.leases.hold(Claim(name="call")):
            waiting = asyncio.create_task(outcome_of(ledger, Claim(name="call")))
            await asyncio.sleep(0.1)
            assert not waiting.done()
            other.close()
            return await waiting

    assert run(scenario()) == [Outcome.GRANTED]


def test_money_that_others_reserved_is_waited_for(ledger, connect):
    def claim(usd):
        return Claim(reserved_usd=usd, is_affordable=lambda others: others + usd <= 10)

    async def scenario():
        async with connect().leases.hold(claim(7)):
            waiting = asyncio.create_task(outcome_of(ledger, claim(4)))
            assert await outcome_of(ledger, claim(3)) is Outcome.GRANTED
            assert await outcome_of(ledger, claim(11)) is Outcome.UNAFFORDABLE
            assert not waiting.done()
        return await waiting

    assert run(scenario()) == [Outcome.GRANTED]


def test_what_was_handed_in_is_stored_even_if_its_task_is_cancelled(ledger):
    async def work():
        claim = Claim(name="call")
        async with ledger.leases.hold(claim):
            asyncio.current_task().cancel()
            await ledger.leases.settle(claim, lambda: store(ledger, "paid"))

    with pytest.raises(asyncio.CancelledError):
        asyncio.run(work())
    assert ledger.calls.has_any("paid")
    assert ledger.database.execute("SELECT * FROM leases") == []


def test_a_lease_that_could_not_be_given_up_does_not_block_its_own_process(tmp_path):
    async def scenario(ledger):
        claim = Claim(name="call")
        async with ledger.leases.hold(claim):
            ledger.database.execute("PRAGMA query_only = ON")
            with pytest.raises(LedgerUnavailable):
                await ledger.leases.settle(claim, lambda: store(ledger, "paid"))
        ledger.database.execute("PRAGMA query_only = OFF")
        return await outcome_of(ledger, Claim(name="call"))

    with Ledger.open(tmp_path) as ledger:
        assert run(scenario(ledger)) == [Outcome.GRANTED]


def test_a_fetch_is_sent_once_and_a_failure_is_not_kept(ledger, connect):
    sent = []

    async def send():
        sent.append(1)
        await asyncio.sleep(0.02)
        if len(sent) == 1:
            raise Outage("down")
        return Fetched(200, b"found")

    def fetch(through):
        return through.fetches.once("k", service="pubmed", request="q", send=send)

    with pytest.raises(Outage):
        run(fetch(ledger))
    replies = run(fetch(ledger), fetch(connect()), fetch(ledger))
    assert [reply.body for reply in replies] == [b"found"] * 3
    assert sorted(reply.replayed for reply in replies) == [False, True, True]
    assert len(sent) == 2


def test_turns_are_spaced_over_connections_and_a_pause_reaches_all(ledger, connect):
    other = connect()
    start = time.time()
    other.hold_off("pubmed", 0.1)
    run(*(each.pace("pubmed", 0.03) for each in (ledger, other) * 3))
    assert time.time() - start >= 0.1 + 5 * 0.03
