"""Moving a study's ledger to PostgreSQL. Until the last step, the file stays the ledger."""

import uuid
from collections.abc import Mapping
from contextlib import closing

from hypocast.errors import InputError
from hypocast.ledger.database import Database, LedgerUnavailable
from hypocast.ledger.ledger import LEDGER_FILE, Ledger, connect_postgres, copy_ledger
from hypocast.settings.study import Settings
from hypocast.study.folder import StudyFolder
from hypocast.study.ledger_home import (
    IDENTITY_TABLE,
    Move,
    identity_of,
    open_ledger,
    read_move,
    refuse_lost_move,
    retired_file,
    write_move,
)
from hypocast.study.servers import database_url

_STUDY_ID = "study_id"
_PATIENCE_MS = 1000


def move_ledger(folder: StudyFolder, settings: Settings, secrets: Mapping[str, str]) -> Move | None:
    """Gives None if it had been moved before."""
    if read_move(folder):
        open_ledger(folder, settings, secrets).close()
        _retire_file(folder)
        return None
    refuse_lost_move(folder)
    url = database_url(settings, secrets)
    with closing(connect_postgres(url)) as database, Ledger.open(folder.root) as source:
        _take_alone(source.database)
        # Without a row of its own, an empty ledger would pass as the start of any study's.
        source.records.once(_STUDY_ID, "", "", {"id": uuid.uuid4().hex})
        with database.transaction():
            rows = copy_ledger(source, Ledger(database))
            move = Move(identity_of(database) or _give_identity(database), rows)
        write_move(folder, move)
        _retire_file(folder)
    return move


def _take_alone(file: Database) -> None:
    """SQLite leaves its write-ahead log only if no other connection is open, even an idle one."""
    try:
        file.execute(f"PRAGMA busy_timeout = {_PATIENCE_MS}")
        file.execute("PRAGMA locking_mode = EXCLUSIVE")
        file.execute("PRAGMA journal_mode = DELETE")
        file.execute("BEGIN EXCLUSIVE")
        file.execute("COMMIT")
    except LedgerUnavailable as error:
        if "BUSY" not in getattr(error.__cause__, "sqlite_errorname", ""):
            raise
        raise InputError(
            "A run or another program is using the study. Let it end, or stop it, then move "
            "again. Nothing was moved."
        ) from None


def _give_identity(database: Database) -> str:
    identity = uuid.uuid4().hex
    database.execute(f"CREATE TABLE {IDENTITY_TABLE} (id TEXT PRIMARY KEY)")
    database.execute(f"INSERT INTO {IDENTITY_TABLE} VALUES (?)", [identity])
    database.make_append_only(IDENTITY_TABLE)
    return identity


def _retire_file(folder: StudyFolder) -> None:
    file = folder.root / LEDGER_FILE
    if file.exists() and not retired_file(folder).exists():
        file.rename(retired_file(folder))
