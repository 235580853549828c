"""Consistent, verified copies of a ledger's history, made while runs go on."""

from contextlib import closing
from itertools import islice
from pathlib import Path
from typing import Any

from hypocast.errors import InputError
from hypocast.files.atomic import replacing
from hypocast.ledger.database import Database
from hypocast.ledger.layout import HISTORY, prepare
from hypocast.ledger.sqlite import SqliteDatabase
from hypocast.ledger.tables import Table


def copy_history(source: Database, target: Database) -> dict[str, int]:
    """All or nothing. Refuses a target whose history is not the same as far as both go."""
    # Rows never change, so the last row numbers at one moment pin down a consistent state.
    with source.transaction(durable=False):
        lengths = {table.name: table.last_seq(source) for table in HISTORY}
    with target.transaction():
        for table in HISTORY:
            length = lengths[table.name]
            for entry in islice(table.stream(source, length), table.last_seq(target), None):
                table.append(target, entry)
            _verify(table, source, target, length)
    return lengths


def _verify(table: Table[Any], source: Database, target: Database, length: int) -> None:
    copies = table.stream(target, length)
    for number, original in enumerate(table.stream(source, length), start=1):
        # Compared as text, since a body that holds NaN does not equal itself.
        if repr(original) != repr(next(copies, None)):
            raise InputError(
                f"The target ledger has another history: row {number} of `{table.name}` differs. "
                "Nothing was copied. Give each study an empty database of its own."
            )


def back_up(source: Database, path: Path) -> dict[str, int]:
    if isinstance(source, SqliteDatabase) and path.resolve() == source.path.resolve():
        raise InputError(f"{path} is the ledger itself. Choose another place for the backup.")
    with replacing(path) as temporary, closing(SqliteDatabase(temporary)) as copy:
        # Without a write-ahead log, all that is committed is in the one file that gets renamed.
        copy.execute("PRAGMA journal_mode = DELETE")
        prepare(copy)
        return copy_history(source, copy)
