"""What the ledger needs of a database, and the transactions that both kinds share."""

import threading
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any, ClassVar

from hypocast.errors import HypocastError

Row = tuple[Any, ...]


class LedgerUnavailable(HypocastError):
    """The ledger cannot be read or written just now. What it holds is unharmed."""


class Database(ABC):
    """One connection, shared by a process's threads. SQL is written with `?` placeholders."""

    blob_type: ClassVar[str]
    flushes_apart: ClassVar[bool]
    """Whether `flush` can make commits durable afterwards, without holding up the connection."""
    holder: str
    """Names this connection in the leases that it takes."""

    def __init__(self) -> None:
        self._lock = threading.RLock()
        self._depth = 0

    def execute(self, sql: str, values: Sequence[object] = ()) -> list[Row]:
        with self._lock:
            return self._execute(sql, values)

    @contextmanager
    def transaction(self, *, durable: bool = True) -> Iterator[None]:
        """Excludes every other writer. An inner transaction that fails undoes only itself.

        One that is not `durable` skips the wait for the disk: a power cut may undo it.
        """
        with self._lock:
            inner = f"SAVEPOINT level_{self._depth}" if self._depth else None
            self._depth += 1
            try:
                if inner:
                    self._execute(inner, ())
                else:
                    self._begin(durable)
                yield
                self._execute(f"RELEASE {inner}" if inner else "COMMIT", ())
            except BaseException:
                # A full disk or a lost connection has rolled back already.
                with suppress(LedgerUnavailable):
                    self._execute(f"ROLLBACK TO {inner}" if inner else "ROLLBACK", ())
                raise
            finally:
                self._depth -= 1

    @abstractmethod
    def _execute(self, sql: str, values: Sequence[object]) -> list[Row]: ...

    @abstractmethod
    def _begin(self, durable: bool) -> None: ...

    @abstractmethod
    def flush(self) -> None: ...

    @abstractmethod
    def has_table(self, name: str) -> bool: ...

    @abstractmethod
    def make_append_only(self, table: str) -> None: ...

    @abstractmethod
    def enlist(self) -> None:
        """Makes `holder` count as alive until this connection or its process ends."""

    @abstractmethod
    def is_alive(self, holder: str) -> bool:
        """Whether another connection still exists. Asked inside a transaction."""

    @abstractmethod
    def clock(self) -> float:
        """Seconds on a clock that all users of the ledger share."""

    @abstractmethod
    def close(self) -> None: ...
