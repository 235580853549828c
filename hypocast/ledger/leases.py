"""Claims on a request, a slot or money, which lapse with the process that made them."""

import asyncio
import secrets
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from enum import Enum, auto

from hypocast.ledger.commits import GroupCommits
from hypocast.ledger.database import Database, LedgerUnavailable
from hypocast.ledger.queues import NamedLocks

LEASES_TABLE = (
    "CREATE TABLE leases (name TEXT PRIMARY KEY, ticket TEXT UNIQUE, holder TEXT, pool TEXT, "
    "reserved_usd DOUBLE PRECISION)"
)

_FIRST_PAUSE_S = 0.005
_LONGEST_PAUSE_S = 0.1


def _new_ticket() -> str:
    return secrets.token_hex(12)


@dataclass(frozen=True, kw_only=True)
class Claim:
    name: str = field(default_factory=_new_ticket)
    """One process at a time holds a name."""
    pool: str | None = None
    limit: int = 1
    """How many leases the pool may have, this one included."""
    reserved_usd: float = 0.0
    is_moot: Callable[[], bool] = lambda: False
    """Whether there is no more reason to wait, as when another process has stored the reply."""
    is_affordable: Callable[[float], bool] | None = None
    """Whether the claim fits the budget beside so many dollars that others have reserved."""
    ticket: str = field(default_factory=_new_ticket)


class Outcome(Enum):
    GRANTED = auto()
    MOOT = auto()
    UNAFFORDABLE = auto()
    """Even if every call in flight turned out to be free."""
    NAME_HELD = auto()
    NO_ROOM = auto()


class Leases:
    def __init__(self, database: Database, commits: GroupCommits) -> None:
        self._database = database
        self._commits = commits
        self._queues = NamedLocks()
        self._released: set[str] = set()
        self._abandoned: list[Claim] = []

    @asynccontextmanager
    async def hold(self, claim: Claim) -> AsyncIterator[Outcome]:
        """Waits until the claim is granted, moot or unaffordable."""
        try:
            yield await self._wait_for(claim)
        finally:
            if claim.ticket not in self._released:
                try:
                    await self._commits.submit(lambda: self._delete(claim), durable=False)
                except LedgerUnavailable:
                    # It lapses with the connection, or when it is next in this process's way.
                    self._abandoned.append(claim)
            self._released.discard(claim.ticket)

    async def settle(self, claim: Claim, store: Callable[[], None]) -> None:
        """Stores what the lease was for and gives it up, in one step. Follow it with `flush`."""

        def store_and_release() -> None:
            store()
            self._delete(claim)

        await self._commits.submit(store_and_release, durable=True)
        self._released.add(claim.ticket)

    async def flush(self) -> None:
        """Returns when all that has been settled is on disk."""
        await self._commits.flush()

    async def _wait_for(self, claim: Claim) -> Outcome:
        outcome = await self._commits.submit(lambda: self._try(claim), durable=False)
        while outcome in (Outcome.NAME_HELD, Outcome.NO_ROOM):
            # Of those who wait for the same thing, only the first in line asks the database.
            awaited = claim.name if outcome is Outcome.NAME_HELD else f"pool {claim.pool}"
            async with self._queues[awaited]:
                outcome = await self._poll(claim, outcome)
        return outcome

    async def _poll(self, claim: Claim, obstacle: Outcome) -> Outcome:
        pause = _FIRST_PAUSE_S
        while True:
            outcome = await self._commits.submit(lambda: self._try_again(claim), durable=False)
            if outcome is not obstacle:
                return outcome
            await asyncio.sleep(pause)
            pause = min(pause * 2, _LONGEST_PAUSE_S)

    def _try_again(self, claim: Claim) -> Outcome:
        for abandoned in self._abandoned:
            self._delete(abandoned)
        others = "SELECT DISTINCT holder FROM leases WHERE holder <> ?"
        for (holder,) in self._database.execute(others, [self._database.holder]):
            if not self._database.is_alive(holder):
                self._database.execute("DELETE FROM leases WHERE holder = ?", [holder])
        return self._try(claim)

    def _try(self, claim: Claim) -> Outcome:
        if claim.is_moot():
            return Outcome.MOOT
        ((named, pooled),) = self._database.execute(
            "SELECT (SELECT COUNT(*) FROM leases WHERE name = ?), "
            "(SELECT COUNT(*) FROM leases WHERE pool = ?)",
            [claim.name, claim.pool],
        )
        if named:
            return Outcome.NAME_HELD
        if claim.is_affordable:
            reserved = self._database.execute("SELECT COALESCE(SUM(reserved_usd), 0) FROM leases")
            if not claim.is_affordable(reserved[0][0]):
                return Outcome.NO_ROOM if claim.is_affordable(0) else Outcome.UNAFFORDABLE
        if pooled >= claim.limit:
            return Outcome.NO_ROOM
        self._database.enlist()
        self._database.execute(
            "INSERT INTO leases VALUES (?, ?, ?, ?, ?)",
            [claim.name, claim.ticket, self._database.holder, claim.pool, claim.reserved_usd],
        )
        return Outcome.GRANTED

    def _delete(self, claim: Claim) -> None:
        self._database.execute("DELETE FROM leases WHERE ticket = ?", [claim.ticket])
