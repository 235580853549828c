import asyncio
import time

import pytest

from hypocast.errors import Outage, Unfinished, VendorStopped
from hypocast.ledger.database import LedgerUnavailable
from hypocast.ledger.ledger import Ledger
from hypocast.models import endpoints
from hypocast.models.retrying import TRIES
from hypocast.models.throttle import Throttle
from tests.models.examples import (
    VENDORS,
    ask,
    ask_all,
    asking,
    completion,
    entry,
    question,
    questions,
    scripted,
    study,
)


@pytest.fixture(autouse=True)
def _short_waits(monkeypatch):
    monkeypatch.setattr(endpoints, "_LOOPBACK_PATIENCE", 0.0002)


def stored(ledger):
    return {call.key: (call.status, call.response) for call in ledger.calls.rows()}


def test_with_a_third_of_requests_failing_the_ledger_equals_a_clean_one(ledger, server, tmp_path):
    models = {vendor: entry(vendor) for vendor in VENDORS}
    asked = [each for vendor in VENDORS for each in questions(25, model=vendor)]
    server.faults.failing, server.faults.stall_s, server.faults.retry_after_s = 0.33, 0.05, 0.01
    ask_all(study(models=models, server=server), ledger, asked)
    with Ledger.open(tmp_path / "clean") as clean:
        ask_all(study(models=models), clean, asked)
        assert stored(ledger) == stored(clean)
    assert {served.status for served in server.log} == {200, 429, 503, 529, None}


def test_an_outage_stores_nothing_spares_the_queue_and_is_made_good(ledger, server):
    settings = study(entry(concurrency=2), server=server)
    server.faults.down = {"m-1"}
    with pytest.raises(Outage, match=r"m: 127.* gave no reply in 12 tries \(HTTP 503"):
        ask_all(settings, ledger, questions(100))
    assert ledger.calls.count() == 0
    assert max(server.calls.values()) == TRIES
    assert len(server.calls) < 10
    server.faults.down = set()
    assert ask_all(settings, ledger, questions(100))[1].new_calls == 100


@pytest.mark.parametrize("vendor", ["openai", "anthropic", "xai"])
@pytest.mark.parametrize(
    ("fault", "said"),
    [("bad_key", "refuses access"), ("spent_credit", "Add credit"), ("unknown", "retired: true")],
)
def test_a_vendor_stops_at_once_while_another_finishes(ledger, server, vendor, fault, said):
    setattr(server.faults, fault, {vendor})
    settings = study(models={"m": entry(vendor, concurrency=2), "other": entry()}, server=server)
    with pytest.raises(VendorStopped, match=said):
        ask_all(settings, ledger, questions(20) + questions(5, model="other"))
    assert [call.model for call in ledger.calls.rows()] == ["other"] * 5
    assert server.calls.total() <= 5 + 2


def test_a_rejected_request_is_not_retried_and_holds_up_no_other(ledger):
    too_long = (400, {"error": {"message": "The prompt is too long"}}, {})
    with scripted(too_long, completion()) as service, pytest.raises(Unfinished, match="too long"):
        ask_all(study(entry(base_url=service.url, concurrency=1)), ledger, questions(4))
    assert (len(service.headers_seen), ledger.calls.count()) == (4, 3)


def test_retry_after_is_waited_out(ledger):
    ask(study(), ledger)  # Loads the SDK, which would otherwise pass for the wait.
    with scripted((429, {}, {"retry-after": "0.4"}), completion()) as service:
        start = time.monotonic()
        assert ask(study(entry(base_url=service.url)), ledger).value == "yes"
    assert time.monotonic() - start >= 0.4


def test_a_pause_of_hours_ends_the_run_instead(ledger):
    with (
        scripted((429, {}, {"retry-after": "7200"})) as service,
        pytest.raises(Outage, match="pause of 120 minutes"),
    ):
        ask(study(entry(base_url=service.url)), ledger)


def test_a_call_that_always_times_out_is_given_up(ledger, server):
    server.faults.latency_s = 60
    with pytest.raises(Outage, match=r"6 tries .*`timeout_s`"):
        ask(study(entry(timeout_s=0.02), server=server), ledger)


def test_a_redirect_is_not_followed(ledger, server):
    with (
        scripted((307, {}, {"location": f"{server.url}/v1/messages"})) as service,
        pytest.raises(VendorStopped, match="base_url"),
    ):
        ask(study(entry("anthropic", base_url=service.url)), ledger)
    assert not server.calls


def test_calls_fit_themselves_to_a_narrow_service(ledger, server):
    server.faults.capacity, server.faults.latency_s, server.faults.retry_after_s = 4, 0.03, 0
    ask_all(study(entry(concurrency=32), server=server), ledger, questions(150))
    assert ledger.calls.count() == 150
    assert server.calls.total() < 2 * 150


def test_the_throttle_narrows_once_for_a_burst_and_recovers():
    throttle = Throttle(10)

    async def refused():
        async with throttle.slot() as mark:
            await asyncio.sleep(0)
            throttle.narrow(mark)

    async def burst():
        await asyncio.gather(*(refused() for _ in range(10)))

    asyncio.run(burst())
    assert throttle.limit == 7
    for _ in range(50):
        throttle.widen()
    assert throttle.limit == 10


def test_cancelling_keeps_what_has_returned_and_holds_nothing(ledger, server):
    settings = study(entry(concurrency=4), server=server)

    async def interrupted():
        run = asyncio.create_task(asking(settings, ledger, questions(200)))
        while ledger.calls.count() < 10:
            await asyncio.sleep(0)
        run.cancel()
        await run

    with pytest.raises(asyncio.CancelledError):
        asyncio.run(interrupted())
    kept = ledger.calls.count()
    assert server.calls.total() - 4 <= kept < 200
    assert ledger.database.execute("SELECT * FROM leases") == []
    assert ask_all(settings, ledger, questions(200))[1].new_calls == 200 - kept


def test_a_full_disk_stops_the_calls_and_damages_nothing(ledger, server):
    settings = study(entry(concurrency=2), server=server)
    first = ask(settings, ledger, question())
    ((pages,),) = ledger.database.execute("PRAGMA page_count")
    ledger.database.execute(f"PRAGMA max_page_count = {pages + 2}")
    with pytest.raises(LedgerUnavailable, match="disk is not full"):
        ask_all(settings, ledger, questions(60))
    assert server.calls.total() <= ledger.calls.count() + 2 < 60
    assert ledger.database.execute("PRAGMA integrity_check") == [("ok",)]
    ledger.database.execute("PRAGMA max_page_count = 100000")
    assert ask_all(settings, ledger, questions(60))[0][0] == first
    assert ledger.calls.count() == 60
