import asyncio

import pytest

from hypocast.models.doctor import examine
from tests.models.examples import PRICE, VENDORS, completion, entry, scripted, study


def findings(settings, ledger):
    return asyncio.run(examine(settings, ledger, {}, settings.models))


def test_each_examination_makes_one_new_call_per_model(ledger, server):
    models = {vendor: entry(vendor) for vendor in VENDORS} | {"old": entry(retired=True)}
    for examinations in 1, 2:
        found = findings(study(models=models, server=server), ledger)
        assert [(each.subject, each.ok) for each in found] == [(name, True) for name in models]
        assert server.calls.total() == ledger.calls.count() == examinations * len(VENDORS)
    assert "simulated" in found[0].message
    assert "no `price`" in found[0].message


@pytest.mark.parametrize(
    ("fault", "said"),
    [
        ("bad_key", "refuses access"),
        ("spent_credit", "Add credit"),
        ("unknown", "Check `id`"),
        ("down", "no reply in 2 tries"),
        ("refusing", "refused a harmless question"),
        ("using_tools", "Turn off web search"),
    ],
)
def test_each_fault_is_found_with_its_fix(ledger, server, fault, said):
    setattr(server.faults, fault, {"m-1"})
    ill, well = findings(study(models={"m": entry(), "n": entry(id="n")}, server=server), ledger)
    assert (ill.ok, well.ok) == (False, True)
    assert said in ill.message


def test_another_id_is_pointed_out(ledger, server):
    server.faults.drifting = {"m-1": "m-2"}
    (found,) = findings(study(server=server), ledger)
    assert "as `m-2`" in found.message
    assert "not the id asked for" in found.message


def test_a_server_that_ignores_the_schema_fails(ledger):
    with scripted(completion("Grass is green.")) as service:
        (found,) = findings(study(entry(base_url=service.url)), ledger)
    assert not found.ok
    assert "ignores the JSON schema" in found.message


def test_a_missing_key_or_a_spent_budget_sends_nothing(ledger, server):
    keyless = entry(base_url=f"{server.url}/v1", api_key_env="MINE", price=PRICE)
    models = {"keyless": keyless, "priced": entry(price=PRICE)}
    no_key, no_money = findings(study(models=models, server=server, budget_usd=0), ledger)
    assert (no_key.ok, no_money.ok, server.calls.total()) == (False, False, 0)
    assert "Set MINE" in no_key.message
    assert "budget is reached" in no_money.message
