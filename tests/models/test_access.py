import logging
import traceback

import pytest

from hypocast.errors import InputError, VendorStopped
from hypocast.models.access import missing_keys
from hypocast.models.endpoints import concurrency_at, endpoint_of
from tests.models.examples import ask, completion, entry, question, scripted, study

KEY = "sk-test-4f9a1c7e2b"


def test_missing_keys_are_named_once_each():
    models = {
        "a": entry("openai", base_url=None),
        "b": entry("openai", base_url=None),
        "routed": entry("openai", base_url="https://openrouter.ai/api/v1/"),
        "set": entry("xai", base_url=None),
        "retired": entry("google", base_url=None, retired=True),
        "simulated": entry("anthropic"),
        "local": entry(base_url="http://localhost:8080/v1"),
    }
    secrets = {"XAI_API_KEY": f" {KEY}\r\n", "OPENAI_API_KEY": " "}
    assert missing_keys(study(models=models), secrets, models) == [
        "Set OPENAI_API_KEY in the environment or in the study's .env file (for a, b).",
        "Set OPENROUTER_API_KEY in the environment or in the study's .env file (for routed).",
    ]


@pytest.mark.parametrize(
    ("changes", "said"),
    [
        ({"base_url": None}, "needs a `base_url`"),
        ({"base_url": "localhost:8080"}, "is not an address"),
        ({"base_url": "http://127.0.0.1:port/v1"}, "is not an address"),
        ({"api_key_env": KEY}, "never the key"),
        ({"api_key_env": "PASTED"}, "Paste it again"),
        ({"api_key_env": "UNSET"}, "Set UNSET"),
    ],
)
def test_a_wrong_entry_is_refused_before_any_call(ledger, server, changes, said):
    settings = study(entry(base_url=f"{server.url}/v1") | changes)
    with pytest.raises(InputError, match=said) as refusal:
        ask(settings, ledger, secrets={"PASTED": f"“{KEY}”"})
    assert KEY not in str(refusal.value)
    assert not server.calls


def test_a_vendors_key_is_not_meant_for_other_hosts():
    elsewhere = entry("openai", base_url="https://models.example/v1")
    assert endpoint_of(study(elsewhere), "m").key_name is None
    assert endpoint_of(study(elsewhere | {"api_key_env": "MINE"}), "m").key_name == "MINE"


@pytest.mark.parametrize("api", ["anthropic", "openai-chat"])
def test_the_sdks_take_no_key_from_the_environment(ledger, server, monkeypatch, api):
    for name in "OPENAI_API_KEY", "OPENAI_ADMIN_KEY", "ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN":
        monkeypatch.setenv(name, KEY)
    ask(study(entry(api=api, base_url=f"{server.url}/v1")), ledger)
    assert KEY not in str(server.log[0].request.headers)


@pytest.mark.parametrize("vendor", ["openai", "anthropic", "xai"])
def test_a_key_is_sent_and_appears_nowhere_else(ledger, server, tmp_path, caplog, vendor):
    caplog.set_level(logging.DEBUG)
    for library in "openai", "anthropic", "httpx2":
        caplog.set_level(logging.DEBUG, library)
    settings = study(entry(vendor, base_url=f"{server.url}/v1"))
    secrets = {f"{vendor.upper()}_API_KEY": KEY}
    ask(settings, ledger, secrets=secrets)
    assert KEY in str(server.log[0].request.headers)
    server.faults.bad_key = {"*"}
    with pytest.raises(VendorStopped, match=rf"\(key\).*Check {vendor.upper()}_API_KEY") as stop:
        ask(settings, ledger, question(1), secrets)
    assert KEY not in "".join(traceback.format_exception(stop.value)) + caplog.text
    assert not any(KEY.encode() in path.read_bytes() for path in tmp_path.glob("ledger*"))


def test_a_key_that_a_reply_repeats_is_not_stored(ledger):
    with scripted(completion(account=KEY)) as service:
        ask(study(entry(base_url=service.url, api_key_env="MINE")), ledger, secrets={"MINE": KEY})
    (call,) = ledger.calls.rows()
    assert '"account": "(key)"' in call.response


def test_the_lowest_limit_written_for_an_address_holds():
    models = {
        "m": entry("xai"),
        "wide": entry("xai", concurrency=64),
        "narrower": entry("xai", concurrency=32),
        "elsewhere": entry("openai"),
    }
    assert [concurrency_at(study(models=models), name) for name in models] == [32, 32, 32, 16]
