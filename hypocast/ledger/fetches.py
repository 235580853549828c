"""Replies of literature services, each requested once."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from datetime import UTC, datetime

from hypocast.ledger.database import Database
from hypocast.ledger.leases import Claim, Leases, Outcome
from hypocast.ledger.tables import Table


@dataclass(frozen=True)
class Fetched:
    status: int
    body: bytes


@dataclass(frozen=True)
class StoredFetch:
    key: str
    status: int
    body: bytes
    retrieved_at: datetime
    replayed: bool


@dataclass(frozen=True)
class _Fetch:
    key: str
    service: str
    status: int
    retrieved_at: datetime
    request: str
    body: bytes


FETCHES = Table("fetches", _Fetch, unique="key")


class Fetches:
    def __init__(self, database: Database, leases: Leases) -> None:
        self._database = database
        self._leases = leases

    def get(self, key: str) -> StoredFetch | None:
        for stored in FETCHES.select(self._database, "key = ?", [key]):
            return StoredFetch(key, stored.status, stored.body, stored.retrieved_at, replayed=True)
        return None

    def count(self) -> int:
        return FETCHES.last_seq(self._database)

    async def once(
        self, key: str, *, service: str, request: str, send: Callable[[], Awaitable[Fetched]]
    ) -> StoredFetch:
        """Replays the stored reply, or stores what `send` returns. If it raises, nothing is."""
        while not (stored := self.get(key)):
            claim = Claim(name=f"fetch {key}", is_moot=lambda: self.get(key) is not None)
            async with self._leases.hold(claim) as outcome:
                if outcome is Outcome.GRANTED:
                    reply = await send()
                    new = _Fetch(key, service, reply.status, datetime.now(UTC), request, reply.body)
                    return await self._store(claim, new)
        return stored

    async def _store(self, claim: Claim, new: _Fetch) -> StoredFetch:
        await self._leases.settle(claim, lambda: FETCHES.append(self._database, new))
        await self._leases.flush()
        return StoredFetch(new.key, new.status, new.body, new.retrieved_at, replayed=False)
