"""The random control: one fair coin per item, from a cryptographic source, drawn once."""

import secrets
from collections.abc import Iterable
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


def toss(records: Records, items: Iterable[str]) -> dict[str, Toss]:
    """A coin for each item. A stored coin stays, whatever its cohort is called by now."""
    fresh = {item: {"answer": secrets.choice(("yes", "no"))} for item in items}
    stored = records.once_each(_COIN, "", fresh)
    return {
        item: Toss(record.body["answer"], record.recorded_at) for item, record in stored.items()
    }
