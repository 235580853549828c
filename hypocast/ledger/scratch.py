"""The ledger's facts for a dry run: everything can be read, and nothing written is kept."""

import json
from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Any

from hypocast.digests import canonical_json
from hypocast.ledger.database import Database
from hypocast.ledger.records import Record, Records


class ScratchRecords(Records):
    def __init__(self, database: Database) -> None:
        super().__init__(database)
        self._written: dict[tuple[str, str, str | int], Record] = {}

    def get(self, kind: str, scope: str, key: str) -> Record | None:
        return super().get(kind, scope, key) or self._written.get((kind, scope, key))

    def _write(self, kind: str, scope: str, key: str | None, body: Mapping[str, Any]) -> Record:
        seq = 2**62 + len(self._written)
        record = Record(seq, kind, scope, key, json.loads(canonical_json(body)), datetime.now(UTC))
        self._written[kind, scope, seq if key is None else key] = record
        return record

    def list(self, kind: str, scope: str | None = None) -> list[Record]:
        written = self._written.values()
        return super().list(kind, scope) + [
            record for record in written if record.kind == kind and scope in (None, record.scope)
        ]
