import pytest

from hypocast.models import answer_schemas as schemas
from hypocast.models.call_keys import call_key, order_of
from hypocast.settings.base import CallSettings
from hypocast.settings.models import ModelSettings
from tests.models.examples import PRICE, SCHEMA, entry, question, study

REAL = entry("xai", base_url=None)
AFFECTING = {
    "vendor": "other",
    "api": "anthropic",
    "id": "m-2",
    "effort": "omit",
    "max_tokens": 100,
    "repeats": "original",
}
NOT_AFFECTING = {
    "cutoff": "2026-01",
    "base_url": "http://127.0.0.1:1/v1",
    "api_key_env": "MY_KEY",
    "price": PRICE,
    "concurrency": 3,
    "timeout_s": 5,
    "retired": True,
}


def key(model=REAL, asked=None, attempt=1, redo=0, seed=0):
    settings = study(models={"m": model, "original": REAL}, simulator={"seed": seed})
    order = order_of(settings, asked or question())
    return call_key(order, attempt=attempt, redo=redo, address=model["base_url"]).key


def test_keys_are_pinned():
    """If this fails, every study's stored answers would be paid for again."""
    assert key() == "8130e777cc4a3014952787ba761f807da339b6aa73429b24602aebaf8b988c35"
    assert key(entry("xai")) == "1ad3f0753c388b87455e1e1751cc0fe09a9b55ceb8bdac8333f8b365cfdcb1ef"
    order = order_of(study(REAL), question())
    marked = call_key(order, attempt=1, redo=0, address="http://127.0.0.1:1/v1").if_simulated
    assert marked == "76c690ef9e6b2e06cbc5df174a7ad9815ea12fc5b47224de48f397f8ca1dd9c3"


@pytest.mark.parametrize("field", ModelSettings.model_fields)
def test_every_model_setting_is_classed(field):
    changed = key(REAL | {field: (AFFECTING | NOT_AFFECTING)[field]})
    assert (changed != key()) == (field in AFFECTING)


def test_all_that_affects_an_answer_makes_another_key():
    reordered = schemas.answer("example", **dict(reversed(SCHEMA["properties"].items())))
    assert set(CallSettings.model_fields) == {"effort", "max_tokens"}
    keys = [
        key(),
        key(attempt=2),
        key(redo=1),
        key(asked=question(1)),
        key(asked=question(replicate="2")),
        key(asked=question(schema=reordered)),
        key(asked=question(settings=CallSettings(effort="high"))),
        key(asked=question(settings=CallSettings(max_tokens=99))),
        key(entry("xai")),
        key(entry("xai"), seed=1),
    ]
    assert len(set(keys)) == len(keys)


def test_labels_and_the_seed_of_an_unused_simulator_do_not():
    assert key(asked=question(model="original", role="x", cohort="y", subject="z"), seed=5) == key()
