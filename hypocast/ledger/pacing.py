"""Rate limits that hold over all of a study's processes."""

import asyncio

from hypocast.ledger.commits import GroupCommits
from hypocast.ledger.database import Database
from hypocast.ledger.queues import NamedLocks

TURNS_TABLE = "CREATE TABLE turns (name TEXT PRIMARY KEY, next_at DOUBLE PRECISION)"


class Pacing:
    """No turn is booked ahead, so a killed process leaves no queue and a pause reaches everyone."""

    def __init__(self, database: Database, commits: GroupCommits) -> None:
        self._database = database
        self._commits = commits
        self._queues = NamedLocks()

    async def take_turn(self, name: str, interval_s: float) -> None:
        def take() -> float:
            wait_s = self.wait_s(name)
            if not wait_s:
                self._postpone(name, interval_s)
            return wait_s

        async with self._queues[name]:
            while wait_s := await self._commits.submit(take, durable=False):
                await asyncio.sleep(wait_s)

    def hold_off(self, name: str, seconds: float) -> None:
        with self._database.transaction(durable=False):
            self._postpone(name, max(seconds, self.wait_s(name)))

    def wait_s(self, name: str) -> float:
        """How long it is until the next turn."""
        found = self._database.execute("SELECT next_at FROM turns WHERE name = ?", [name])
        return max(0.0, float(found[0][0]) - self._database.clock()) if found else 0.0

    def _postpone(self, name: str, seconds: float) -> None:
        self._database.execute(
            "INSERT INTO turns VALUES (?, ?) "
            "ON CONFLICT (name) DO UPDATE SET next_at = excluded.next_at",
            [name, self._database.clock() + seconds],
        )
