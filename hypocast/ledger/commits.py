"""Group commits: the writes of one turn of the event loop share one transaction."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

from hypocast.ledger.database import Database
from hypocast.ledger.queues import NamedLocks

Result = TypeVar("Result")


@dataclass(frozen=True)
class _Write:
    work: Callable[[], Any]
    durable: bool
    done: asyncio.Future[Any]


class GroupCommits:
    """Commits on the loop's own thread. A writer thread would wait for the GIL at each statement.

    Only the wait for the disk goes to a thread, and one such wait serves every commit before it.
    """

    def __init__(self, database: Database) -> None:
        self._database = database
        self._waiting: dict[asyncio.AbstractEventLoop, list[_Write]] = {}
        self._committed = 0
        self._flushed = 0
        self._flushing = NamedLocks()

    def submit(self, work: Callable[[], Result], *, durable: bool) -> asyncio.Future[Result]:
        """Resolves once `work` is committed. It is committed even if the waiter is cancelled.

        It then survives a kill, and if it is `durable`, a power cut once `flush` has returned.
        """
        loop = asyncio.get_running_loop()
        write = _Write(work, durable, loop.create_future())
        if loop not in self._waiting:
            loop.call_soon(self._commit, loop)
        self._waiting.setdefault(loop, []).append(write)
        return write.done

    async def flush(self) -> None:
        needed = self._committed
        async with self._flushing["disk"]:
            if self._flushed < needed:
                covered = self._committed
                await asyncio.to_thread(self._database.flush)
                self._flushed = covered

    def _commit(self, loop: asyncio.AbstractEventLoop) -> None:
        group = self._waiting[loop]
        durable = any(write.durable for write in group)
        try:
            with self._database.transaction(durable=durable and not self._database.flushes_apart):
                results = [write.work() for write in group]
        except Exception as error:
            for write in group:
                if not write.done.done():
                    write.done.set_exception(error)
        except BaseException:
            # An interrupt landed here. The loop runs on to cancel its tasks; commit then.
            loop.call_soon(self._commit, loop)
            raise
        else:
            self._committed += 1
            for write, result in zip(group, results, strict=True):
                if not write.done.done():
                    write.done.set_result(result)
        del self._waiting[loop]
