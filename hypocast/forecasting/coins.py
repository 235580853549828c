"""The random control: one fair coin per item, from a cryptographic source, drawn once."""

import secrets
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Annotated

from hypocast.generation.tables import OF_HYPOTHESIS
from hypocast.ledger.records import Records
from hypocast.results.rows import Answer
from hypocast.storage.schema import Table

_COIN = "coin"


@dataclass(frozen=True, kw_only=True)
class Coin:
    """The coin that one hypothesis's forecasts are compared with."""

    hypothesis_id: Annotated[str, "The hypothesis."]
    answer: Annotated[Answer, "The coin."]
    drawn_at: Annotated[datetime | None, "When it was drawn, which is before any forecast."]
    imported: Annotated[bool, "Whether the row came from a results folder."] = False


@dataclass(frozen=True)
class Toss:
    answer: Answer
    drawn_at: datetime


RANDOM_CONTROL = Table("random_control", Coin, key=("hypothesis_id",), parents=OF_HYPOTHESIS)


def toss(records: Records, cohort: str, generators: Mapping[str, str | None]) -> dict[str, Toss]:
    """A coin for each item, given with its generator if it has one. A stored coin stays."""
    fresh = {
        item: {"answer": secrets.choice(("yes", "no")), "generator": generator}
        for item, generator in generators.items()
    }
    stored = records.once_each(_COIN, cohort, fresh)
    return {
        item: Toss(record.body["answer"], record.recorded_at) for item, record in stored.items()
    }


def forecast_so_far(records: Records) -> dict[str, set[str]]:
    """The generators, by cohort, whose hypotheses can have forecasts: coins always come first."""
    seen: dict[str, set[str]] = {}
    for record in records.list(_COIN):
        if generator := record.body["generator"]:
            seen.setdefault(record.scope, set()).add(generator)
    return seen
