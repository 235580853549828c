"""Storage for a dry run: everything can be read, and nothing written is kept."""

from collections.abc import Collection
from pathlib import Path
from typing import Any

from hypocast.storage.attempts import Attempts, LastAttempt
from hypocast.storage.partitions import Partition
from hypocast.storage.schema import Row, Table
from hypocast.storage.store import Stamp, Store


class ScratchStore(Store):
    def __init__(self, store: Store) -> None:
        super().__init__(store.folder, store.connection)
        self._written: dict[Path, tuple[Stamp, bytes]] = {}

    def _write(
        self,
        table: Table[Any],
        partition: Partition,
        text: bytes,
        stamp: Stamp,
        calls: Collection[str],
    ) -> None:
        self._written[self.path(table, partition)] = (stamp, text)

    def read(self, table: Table[Row], partition: Partition) -> list[Row]:
        written = self._written.get(self.path(table, partition))
        return table.from_json(written[1]) if written else super().read(table, partition)

    def stamp(self, table: Table[Any], partition: Partition) -> Stamp | None:
        written = self._written.get(self.path(table, partition))
        return written[0] if written else super().stamp(table, partition)

    def calls(self, table: Table[Any], partition: Partition) -> set[str]:
        written = self.path(table, partition) in self._written
        return set() if written else super().calls(table, partition)


class ScratchAttempts(Attempts):
    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        self._written: dict[tuple[str, Partition], LastAttempt] = {}

    def last(self, step: str, partition: Partition) -> LastAttempt | None:
        return self._written.get((step, partition)) or super().last(step, partition)

    def record(self, step: str, partition: Partition, attempt: LastAttempt) -> None:
        self._written[step, partition] = attempt
