"""What a step is given, and what it gives back."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property
from typing import Any

from hypocast.ledger.calls import Call
from hypocast.literature.services import Services
from hypocast.models.asking import Asking
from hypocast.models.questions import Asker
from hypocast.settings.study import Settings
from hypocast.storage.partitions import Partition
from hypocast.storage.schema import Row, Table
from hypocast.storage.store import Store
from hypocast.study.cohorts import Cohort
from hypocast.study.study import Study

OpenLiterature = Callable[[Study, str, date], AbstractAsyncContextManager[Services]]
"""Opens the literature services for a retrieval round and its day."""


class Inputs:
    """The published partitions that a step may read. It cannot reach what it did not declare."""

    def __init__(
        self,
        store: Store,
        partitions: Mapping[Table[Any], Sequence[Partition]],
        left_out: Sequence[str],
    ) -> None:
        self._store = store
        self._partitions = partitions
        self._rows: dict[tuple[str, Partition], list[Any]] = {}
        self.left_out = left_out
        """The optional inputs that are not ready, each with the reason."""

    def partitions(self, table: Table[Any]) -> Sequence[Partition]:
        return self._partitions[table]

    def rows(self, table: Table[Row], partition: Partition) -> list[Row]:
        if partition not in self.partitions(table):
            return []
        if (table.name, partition) not in self._rows:
            self._rows[table.name, partition] = self._store.read(table, partition)
        return self._rows[table.name, partition]

    def read(self, table: Table[Row], cohort: str | None = None) -> list[Row]:
        """The rows of all the table's partitions, or of one cohort's."""
        wanted = (each for each in self.partitions(table) if cohort in (None, each.cohort))
        return [row for partition in wanted for row in self.rows(table, partition)]

    def read_named(self, name: str) -> list[Any]:
        return [row for table in self._partitions if table.name == name for row in self.read(table)]


@dataclass(frozen=True)
class Work:
    study: Study
    partition: Partition
    inputs: Inputs
    asker: Asker
    open_literature: OpenLiterature
    calls: set[str] = field(default_factory=set)
    """Keys of the calls that the result rests on. Add any that were not asked through `asker`."""

    @property
    def settings(self) -> Settings:
        return self.study.settings

    @property
    def cohort(self) -> Cohort:
        return self.study.cohort(self.partition.cohort)

    @property
    def model(self) -> str:
        return self.partition.model

    @property
    def asking(self) -> Asking:
        return Asking(self.asker, self.study.prompts, self.settings, self.partition.cohort)

    @cached_property
    def stored_calls(self) -> list[Call]:
        """For checks, once the step is built."""
        return list(self.study.ledger.calls.get_many(sorted(self.calls)).values())

    def read(self, table: Table[Row]) -> list[Row]:
        return self.inputs.read(table)

    def literature(self, retrieval_round: str, day: date) -> AbstractAsyncContextManager[Services]:
        return self.open_literature(self.study, retrieval_round, day)


@dataclass(frozen=True)
class Made:
    """A step's result. Nothing of it is published until the checks have seen it."""

    tables: Mapping[Table[Any], Sequence[Any]]
    """An output that is left out is published empty."""
    note: str
    """The headline figure, or why there is nothing, in a sentence."""
    files: Mapping[str, bytes] = field(default_factory=dict)
    """Further files, by their path in the study folder."""
    markdown: Mapping[str, str] = field(default_factory=dict)
    """Shown on the first output in the Dagster UI, by label. Escape outside text."""
    on_publish: Callable[[], None] = lambda: None
    """Records what must not be recorded unless the checks pass."""

    def rows(self, table: Table[Row]) -> Sequence[Row]:
        return self.tables.get(table, ())

    @property
    def imported_rows(self) -> int:
        rows = (row for table in self.tables.values() for row in table)
        return sum(getattr(row, "imported", False) for row in rows)
