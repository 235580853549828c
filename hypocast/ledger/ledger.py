"""A study's ledger, on SQLite or PostgreSQL."""

from collections.abc import AsyncIterator
from contextlib import AbstractContextManager, asynccontextmanager
from pathlib import Path
from typing import Self

from hypocast.errors import InputError
from hypocast.ledger.calls import Calls
from hypocast.ledger.commits import GroupCommits
from hypocast.ledger.copying import back_up, copy_history
from hypocast.ledger.database import Database
from hypocast.ledger.fetches import Fetches
from hypocast.ledger.layout import prepare
from hypocast.ledger.leases import Claim, Leases
from hypocast.ledger.pacing import Pacing
from hypocast.ledger.records import Records
from hypocast.ledger.sqlite import SqliteDatabase

LEDGER_FILE = "ledger.sqlite"


class Ledger:
    """Threads may share one. Each process opens its own: a connection does not survive a fork."""

    def __init__(self, database: Database) -> None:
        prepare(database)
        commits = GroupCommits(database)
        self.database = database
        self.leases = Leases(database, commits)
        self.pacing = Pacing(database, commits)
        self.records = Records(database)
        self.calls = Calls(database)
        self.fetches = Fetches(database, self.leases)

    @classmethod
    def open(cls, folder: Path, url: str | None = None) -> Self:
        """The file in the study's folder, or the PostgreSQL database at `url`."""
        return cls(connect_postgres(url) if url else SqliteDatabase(folder / LEDGER_FILE))

    def close(self) -> None:
        self.database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def transaction(self) -> AbstractContextManager[None]:
        """Exclusive across processes, and re-entrant. Do not await inside it."""
        return self.database.transaction()

    async def pace(self, name: str, interval_s: float) -> None:
        """Returns when it is the caller's turn. Turns are `interval_s` apart over all processes."""
        await self.pacing.take_turn(name, interval_s)

    def hold_off(self, name: str, seconds: float) -> None:
        """Delays every later turn."""
        self.pacing.hold_off(name, seconds)

    @asynccontextmanager
    async def slot(self, name: str, limit: int) -> AsyncIterator[None]:
        """At most `limit` holders at once, over all processes."""
        async with self.leases.hold(Claim(pool=name, limit=limit)):
            yield

    def backup(self, path: Path) -> dict[str, int]:
        """Writes the ledger as of one moment to an SQLite file. Gives the rows of each table."""
        return back_up(self.database, path)


def copy_ledger(source: Ledger, target: Ledger) -> dict[str, int]:
    """Brings `target` up to date with `source`. Gives the rows verified in each table."""
    return copy_history(source.database, target.database)


def connect_postgres(url: str) -> Database:
    try:
        from hypocast.ledger.postgres import PostgresDatabase
    except ImportError as error:
        raise InputError(
            "A PostgreSQL ledger needs its driver: install `hypocast[cluster]`."
        ) from error
    return PostgresDatabase(url)
