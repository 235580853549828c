import asyncio
from datetime import UTC, datetime, timedelta

import pytest

from hypocast.errors import BudgetReached
from hypocast.settings.base import CallSettings
from tests.ledger.examples import store
from tests.models.examples import (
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

# A call reserves 100 cents, and a simulated reply of 22 tokens costs 22.
CENT_A_TOKEN = {"input": 0, "output": 10_000}
SHORT = CallSettings(max_tokens=100)
PRICED = entry(price=CENT_A_TOKEN)
ONE = question(settings=SHORT)


def spent(ledger):
    return sum(row.cost_usd for row in ledger.calls.spend())


def test_the_cap_holds_over_connections_and_the_run_goes_on_when_it_is_raised(connect, server):
    server.faults.latency_s = 0.02
    asked, ledgers = questions(40, settings=SHORT), (connect(), connect())
    capped = study(PRICED, server=server, budget_usd=3)

    async def both():
        runs = asking(capped, ledgers[0], asked[:20]), asking(capped, ledgers[1], asked[20:])
        return await asyncio.gather(*runs, return_exceptions=True)

    endings = asyncio.run(both())
    assert [type(ending) for ending in endings] == [BudgetReached] * 2
    assert "of $3.00 is spent, and the next call could cost $1.00" in str(endings[0])
    assert 2 < spent(ledgers[0]) <= 3
    assert server.peak_in_flight <= 3
    ask_all(study(PRICED, server=server, budget_usd=50), ledgers[0], asked)
    assert server.calls.total() == 40


def test_a_monthly_cap_counts_this_month_only(ledger):
    store(ledger, "old", cost_usd=50, answered_at=datetime.now(UTC) - timedelta(days=32))
    assert ask(study(PRICED, monthly_budget_usd=1.1), ledger, ONE).value == "yes"
    with pytest.raises(BudgetReached, match=r"this month.*`monthly_budget_usd`"):
        ask(study(PRICED, monthly_budget_usd=1.1), ledger, question(1, settings=SHORT))
    with pytest.raises(BudgetReached, match="`budget_usd`"):
        ask(study(PRICED, budget_usd=50), ledger, question(1, settings=SHORT))


def test_replays_and_free_models_need_no_budget(ledger):
    stored = ask(study(PRICED), ledger, ONE)
    assert ask(study(PRICED, budget_usd=0), ledger, ONE) == stored
    free = entry(id="free", price={"input": 0, "output": 0})
    assert ask(study(free, budget_usd=0), ledger).value == "yes"


def test_a_model_without_a_price_is_named(ledger):
    with pytest.raises(BudgetReached, match="no price for m"):
        ask(study(budget_usd=100), ledger)
    assert ledger.calls.count() == 0


def test_calls_made_before_there_was_a_price_are_not_free(ledger):
    store(ledger, "old", model="a", cost_usd=None, reserved_usd=None, output_tokens=950)
    with pytest.raises(BudgetReached, match="no price for a"):
        ask(study(PRICED, budget_usd=10), ledger, ONE)
    with pytest.raises(BudgetReached, match=r"\$9\.50 of \$10\.00"):
        ask(study(models={"m": PRICED, "a": PRICED}, budget_usd=10), ledger, ONE)


def test_a_reply_without_usage_counts_at_its_worst(ledger):
    with scripted(completion(usage=None)) as service:
        settings = study(PRICED | {"base_url": service.url}, budget_usd=2.5)
        with pytest.raises(BudgetReached, match=r"\$2\.00 of"):
            ask_all(settings, ledger, questions(5, settings=SHORT))
    assert [call.cost_usd for call in ledger.calls.rows()] == [None, None]


def test_a_call_that_timed_out_counts_at_its_worst(ledger, server):
    server.faults.latency_s = 60
    with pytest.raises(BudgetReached, match=r"\$2\.00 of"):
        ask(study(PRICED | {"timeout_s": 0.02}, server=server, budget_usd=2.5), ledger, ONE)
