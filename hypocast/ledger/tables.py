"""Append-only tables whose columns are the fields of a dataclass."""

import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, fields
from datetime import UTC, datetime
from types import NoneType, UnionType
from typing import Any, Generic, TypeVar, get_args, get_origin

from hypocast.digests import canonical_json
from hypocast.ledger.database import Database, Row

Entry = TypeVar("Entry")

_PAGE_ROWS = 200


def storable_text(text: str) -> str:
    """Without the characters that one database or the other refuses."""
    whole = text if text.isascii() else text.encode(errors="replace").decode()
    return whole.replace("\0", "\ufffd")


def stored_time(moment: datetime) -> str:
    """Text that sorts as time does. A time without a zone is taken as UTC."""
    zoned = moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    return zoned.isoformat(timespec="microseconds")


@dataclass(frozen=True)
class _Storage:
    sql_type: str
    write: Callable[[Any], object]
    read: Callable[[Any], object]


_STORAGE: dict[object, _Storage] = {
    str: _Storage("TEXT", storable_text, str),
    int: _Storage("BIGINT", int, int),
    bool: _Storage("INTEGER", int, bool),
    float: _Storage("DOUBLE PRECISION", float, float),
    bytes: _Storage("{blob}", bytes, bytes),
    dict: _Storage("TEXT", canonical_json, json.loads),
    datetime: _Storage("TEXT", stored_time, datetime.fromisoformat),
}


def _storage_of(annotation: Any) -> _Storage:
    if isinstance(annotation, UnionType):
        (annotation,) = set(get_args(annotation)) - {NoneType}
    # Anything else is a literal type, whose values are text.
    return _STORAGE.get(get_origin(annotation) or annotation, _STORAGE[str])


class Table(Generic[Entry]):
    """Rows are numbered by `seq` without gaps, in the order in which they were committed."""

    def __init__(self, name: str, entry: type[Entry], *, unique: str) -> None:
        self.name = name
        self._entry = entry
        self._unique = unique
        declared = fields(entry)  # type: ignore[arg-type]
        self._columns = {field.name: _storage_of(field.type) for field in declared}
        self._written = [column for column in self._columns if column != "seq"]
        self._insert = (
            f"INSERT INTO {name} (seq, {', '.join(self._written)}) "
            f"VALUES ((SELECT COALESCE(MAX(seq), 0) + 1 FROM {name}){', ?' * len(self._written)}) "
            "ON CONFLICT DO NOTHING"
        )

    def create(self, database: Database) -> None:
        columns = ", ".join(f"{name} {self._columns[name].sql_type}" for name in self._written)
        database.execute(
            f"CREATE TABLE {self.name} (seq INTEGER PRIMARY KEY, "
            f"{columns.format(blob=database.blob_type)}, UNIQUE ({self._unique}))"
        )
        database.make_append_only(self.name)

    def append(self, database: Database, entry: Entry) -> None:
        """Within a transaction. The first entry with a key stays."""
        values = [
            None if (value := getattr(entry, name)) is None else self._columns[name].write(value)
            for name in self._written
        ]
        database.execute(self._insert, values)

    def select(self, database: Database, where: str, values: Sequence[object]) -> list[Entry]:
        sql = f"SELECT {', '.join(self._columns)} FROM {self.name} WHERE {where} ORDER BY seq"
        return [self._read(row) for row in database.execute(sql, values)]

    def last_seq(self, database: Database) -> int:
        return int(database.execute(f"SELECT COALESCE(MAX(seq), 0) FROM {self.name}")[0][0])

    def stream(
        self, database: Database, last_seq: int, where: str = "TRUE", values: Sequence[object] = ()
    ) -> Iterator[Entry]:
        """A page at a time, holding no lock in between: rows never change, so none is needed."""
        for start in range(0, last_seq, _PAGE_ROWS):
            span = [start, min(start + _PAGE_ROWS, last_seq)]
            yield from self.select(database, f"seq > ? AND seq <= ? AND {where}", [*span, *values])

    def _read(self, row: Row) -> Entry:
        return self._entry(
            **{
                name: None if value is None else storage.read(value)
                for (name, storage), value in zip(self._columns.items(), row, strict=True)
            }
        )
