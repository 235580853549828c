"""The ledger as one SQLite file, for a study on one machine."""

import os
import secrets
import sqlite3
import time
from collections.abc import Sequence
from pathlib import Path

from filelock import FileLock, Timeout

from hypocast.ledger.database import Database, LedgerUnavailable, Row

_PATIENCE_S = 120


class SqliteDatabase(Database):
    """A holder is alive while it locks a file, so a killed process or a copy holds nothing."""

    blob_type = "BLOB"
    flushes_apart = True

    def __init__(self, path: Path) -> None:
        super().__init__()
        self.path = path.absolute()
        self.holder = secrets.token_hex(8)
        self._holders = self.path.with_name(".ledger-holders")
        self._sign_of_life = FileLock(self._holders / self.holder, thread_local=False)
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            self._connection = sqlite3.connect(
                self.path, timeout=_PATIENCE_S, isolation_level=None, check_same_thread=False
            )
            self._use_write_ahead_log()
        except (sqlite3.Error, OSError) as error:
            raise self._unavailable(error) from error

    def _use_write_ahead_log(self) -> None:
        # SQLite does not wait for its turn here when several processes open a new file at once.
        deadline = time.monotonic() + _PATIENCE_S
        while True:
            try:
                self._connection.execute("PRAGMA journal_mode = WAL").fetchall()
                return
            except sqlite3.OperationalError as error:
                if "BUSY" not in error.sqlite_errorname or time.monotonic() > deadline:
                    raise
                time.sleep(0.01)

    def _execute(self, sql: str, values: Sequence[object]) -> list[Row]:
        try:
            return self._connection.execute(sql, values).fetchall()
        except sqlite3.Error as error:
            raise self._unavailable(error) from error

    def _unavailable(self, error: Exception) -> LedgerUnavailable:
        name = getattr(error, "sqlite_errorname", "")
        if "CORRUPT" in name or "NOTADB" in name:
            fix = "The file is damaged or is no ledger: put a backup in its place."
        elif "BUSY" in name:
            fix = "Another program is holding it open for writing: close that and run again."
        else:
            fix = (
                "What it holds is unharmed. Check that the disk is not full and that the folder "
                "is writable, then run again."
            )
        return LedgerUnavailable(f"The ledger {self.path} cannot be used: {error}. {fix}")

    def _begin(self, durable: bool) -> None:
        self._execute(f"PRAGMA synchronous = {'FULL' if durable else 'NORMAL'}", ())
        self._execute("BEGIN IMMEDIATE", ())

    def flush(self) -> None:
        # This is all that `synchronous = FULL` adds to a commit. SQLite holds no lock on the log,
        # so closing it here releases none.
        try:
            with Path(f"{self.path.resolve()}-wal").open("r+b") as log:
                os.fsync(log.fileno())
        except OSError as error:
            raise self._unavailable(error) from error

    def has_table(self, name: str) -> bool:
        return bool(self.execute("SELECT 1 FROM sqlite_master WHERE name = ?", [name]))

    def make_append_only(self, table: str) -> None:
        for change in ("UPDATE", "DELETE"):
            self.execute(
                f"CREATE TRIGGER {table}_no_{change.lower()} BEFORE {change} ON {table} "
                "BEGIN SELECT RAISE(ABORT, 'the ledger is append-only'); END"
            )

    def enlist(self) -> None:
        if self._sign_of_life.is_locked:
            return
        try:
            self._holders.mkdir(exist_ok=True)
            for left_behind in list(self._holders.iterdir()):
                self.is_alive(left_behind.name)
            self._sign_of_life.acquire()
        except OSError as error:
            raise self._unavailable(error) from error

    def is_alive(self, holder: str) -> bool:
        path = self._holders / holder
        if not path.is_file():
            return False
        try:
            FileLock(path).acquire(blocking=False).lock.release()
        except Timeout:
            return True
        path.unlink(missing_ok=True)
        return False

    def clock(self) -> float:
        return time.time()

    def close(self) -> None:
        with self._lock:
            self._connection.close()
            self._sign_of_life.release()
            (self._holders / self.holder).unlink(missing_ok=True)
