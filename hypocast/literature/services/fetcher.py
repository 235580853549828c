"""Every literature request goes through the ledger, so that a round is retrieved only once."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from datetime import date, datetime
from typing import Any
from urllib.parse import urlencode

from hypocast.digests import digest
from hypocast.errors import HypocastError
from hypocast.ledger.fetches import Fetched
from hypocast.ledger.ledger import Ledger
from hypocast.literature.services.replies import Call, Value
from hypocast.literature.services.wire import Answer, Wire

_SIMULATOR_SEEN = "simulator_seen"


@dataclass(frozen=True, order=True)
class Retrieval:
    at: datetime
    day: date
    """The day whose literature the reply shows: the simulated one, if a simulator answered."""


_RETRIEVALS: ContextVar[list[Retrieval] | None] = ContextVar("retrievals", default=None)


@contextmanager
def noting_retrievals() -> Iterator[list[Retrieval]]:
    """Collects when each reply that this task uses was first retrieved."""
    noted: list[Retrieval] = []
    token = _RETRIEVALS.set(noted)
    try:
        yield noted
    finally:
        _RETRIEVALS.reset(token)


class NotRetrieved(HypocastError):
    """Services opened only to replay were asked something that the ledger does not hold."""


class _OtherWorld(Exception):
    """The reply does not belong under the key that was reserved for it."""


class Fetcher:
    def __init__(
        self, wire: Wire, ledger: Ledger, retrieval_round: str, today: date, *, replay_only: bool
    ) -> None:
        self._replay_only = replay_only
        self._wire = wire
        self._ledger = ledger
        self._round = retrieval_round
        self._today = today
        self._seed = wire.endpoint.seed or self._seed_last_seen()

    def _seed_last_seen(self) -> str | None:
        """Lets a simulator that is known only by its address be replayed without a request."""
        seen = self._ledger.records.list(_SIMULATOR_SEEN, self._wire.endpoint.url)
        return seen[-1].body["seed"] if seen else None

    async def ping(self) -> None:
        self._refuse_if_replaying()
        await self._wire.ping()

    def _refuse_if_replaying(self) -> None:
        if self._replay_only:
            raise NotRetrieved(f"{self._wire.endpoint.label} has yet to be asked in this round.")

    async def get(self, call: Call[Value]) -> Value:
        """The stored answer of this round, else the service's. Raises `Outage` for no answer."""
        if self._replay_only and not self._ledger.fetches.get(self._key(call, self._seed)):
            self._refuse_if_replaying()
        answer: Answer[Value] | None = None

        async def send() -> Fetched:
            nonlocal answer
            answer = answer or await self._wire.ask(call)
            if answer.seed != seed:
                raise _OtherWorld
            return Fetched(answer.status, answer.body)

        while True:
            # Any address may turn out to be a simulator; only the reply says so.
            seed = answer.seed if answer else self._seed
            try:
                stored = await self._ledger.fetches.once(
                    self._key(call, seed),
                    service=self._wire.endpoint.service,
                    request=f"{call.path}?{urlencode(call.params)}".rstrip("?"),
                    send=send,
                )
            except _OtherWorld:
                continue
            break
        if answer and seed != self._seed:
            self._seed = seed
            self._ledger.records.append(_SIMULATOR_SEEN, self._wire.endpoint.url, {"seed": seed})
        if (noted := _RETRIEVALS.get()) is not None:
            day = stored.retrieved_at.date() if seed is None else self._today
            noted.append(Retrieval(stored.retrieved_at, day))
        if answer and not stored.replayed:
            return answer.value
        return call.answer(stored.status, stored.body)

    def _key(self, call: Call[Any], seed: str | None) -> str:
        world = None if seed is None else (seed, self._today)
        return digest(self._wire.endpoint.service, call.path, dict(call.params), self._round, world)


class Client:
    """What the clients of all services share."""

    PROBE: Call[Any]
    """The smallest request that shows the service working."""

    def __init__(self, fetcher: Fetcher) -> None:
        self._fetcher = fetcher

    async def ping(self) -> None:
        """One tiny request that is never replayed. Raises `Outage` with what went wrong."""
        await self._fetcher.ping()
