"""The identity of a call: all that affects its answer, and nothing else."""

from dataclasses import dataclass
from typing import Any

from hypocast.digests import digest
from hypocast.models.endpoints import entry_of
from hypocast.models.questions import Question
from hypocast.settings.base import Effort
from hypocast.settings.models import Api
from hypocast.settings.study import Settings


@dataclass(frozen=True, kw_only=True)
class Order:
    """A question as one model gets it. Any change to these fields makes stored calls unfindable."""

    vendor: str
    api: Api
    model_id: str
    effort: Effort | None
    max_tokens: int
    prompt: str
    schema: dict[str, Any]
    replicate: str
    repeat: str | None
    """The entry's name, if it is an independent repeat of another."""
    simulator_seed: int | None


@dataclass(frozen=True)
class CallKey:
    key: str
    if_simulated: str
    """Where a reply is stored that turns out to be a simulator's.

    It is tied to the address, so it is not found once the entry points to the real service.
    """


def order_of(settings: Settings, question: Question[Any]) -> Order:
    entry, asked = entry_of(settings, question.model), question.settings
    return Order(
        vendor=entry.vendor,
        api=entry.api,
        model_id=entry.id,
        effort=None if entry.effort == "omit" else entry.effort or asked.effort,
        max_tokens=min(asked.max_tokens, entry.max_tokens or asked.max_tokens),
        prompt=question.prompt,
        schema=question.schema,
        replicate=question.replicate,
        repeat=question.model if entry.repeats else None,
        simulator_seed=settings.simulator.seed if entry.simulated else None,
    )


def call_key(order: Order, *, attempt: int, redo: int, address: str | None) -> CallKey:
    """`redo` counts the earlier calls of this attempt that were quarantined."""
    key = digest("call", vars(order), attempt, redo)
    if order.simulator_seed is not None:
        return CallKey(key, key)
    return CallKey(key, digest("simulated at", (address or "").rstrip("/"), key))
