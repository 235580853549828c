"""Facts that are written once: coins, admissions, frozen rules, people's records."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from hypocast.ledger.database import Database
from hypocast.ledger.tables import Table, storable_text


@dataclass(frozen=True)
class Record:
    seq: int
    """Its place in the order of all records."""
    kind: str
    scope: str
    """What it belongs to, usually a cohort."""
    key: str | None
    """Unique within the kind and scope. Appended records have none."""
    body: dict[str, Any]
    recorded_at: datetime


RECORDS = Table("records", Record, unique="kind, scope, key")


class Records:
    """Bodies come back as JSON would give them: a date or a tuple returns as text or a list."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def get(self, kind: str, scope: str, key: str) -> Record | None:
        wanted = [storable_text(part) for part in (kind, scope, key)]
        found = RECORDS.select(self._database, "kind = ? AND scope = ? AND key = ?", wanted)
        return found[0] if found else None

    def append(self, kind: str, scope: str, body: Mapping[str, Any]) -> Record:
        with self._database.transaction():
            return self._write(kind, scope, None, body)

    def once(self, kind: str, scope: str, key: str, body: Mapping[str, Any]) -> Record:
        """The first write wins, and the stored record is returned."""
        return self.once_each(kind, scope, {key: body})[key]

    def once_each(
        self, kind: str, scope: str, bodies: Mapping[str, Mapping[str, Any]]
    ) -> dict[str, Record]:
        """`once` for each key, in one transaction."""
        with self._database.transaction():
            return {
                key: self.get(kind, scope, key) or self._write(kind, scope, key, body)
                for key, body in bodies.items()
            }

    def _write(self, kind: str, scope: str, key: str | None, body: Mapping[str, Any]) -> Record:
        seq = RECORDS.last_seq(self._database) + 1
        RECORDS.append(self._database, Record(seq, kind, scope, key, dict(body), datetime.now(UTC)))
        return RECORDS.select(self._database, "seq = ?", [seq])[0]

    def after(self, seq: int, kind: str) -> list[Record]:
        return RECORDS.select(self._database, "kind = ? AND seq > ?", [kind, seq])

    def list(self, kind: str, scope: str | None = None) -> list[Record]:
        """In the order of writing."""
        if scope is None:
            return RECORDS.select(self._database, "kind = ?", [kind])
        return RECORDS.select(self._database, "kind = ? AND scope = ?", [kind, scope])
