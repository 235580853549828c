"""How many calls one process keeps in flight at an endpoint."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

_CUT = 0.7
_REGAINED_PER_REPLY = 0.2


class Throttle:
    """Narrows when the service says "too many", and widens again with each reply."""

    def __init__(self, ceiling: int) -> None:
        self.ceiling = ceiling
        self.replies = 0
        self.started = asyncio.Semaphore(2 * ceiling)
        """Held through a call's retries, so that a failing service is not sent the whole queue."""
        self._width = float(ceiling)
        self._in_flight = 0
        self._cuts = 0
        self._line = asyncio.Lock()
        self._room = asyncio.Event()

    @property
    def limit(self) -> int:
        return int(self._width)

    @asynccontextmanager
    async def slot(self) -> AsyncIterator[int]:
        """Gives the mark to pass to `narrow`."""
        async with self._line:
            while self._in_flight >= self.limit:
                self._room.clear()
                await self._room.wait()
            self._in_flight += 1
        try:
            yield self._cuts
        finally:
            self._in_flight -= 1
            self._room.set()

    def narrow(self, mark: int) -> None:
        # Calls that were sent before the last cut say nothing about the new width.
        if mark == self._cuts:
            self._cuts += 1
            self._width = max(1.0, min(self._width, self._in_flight) * _CUT)

    def widen(self) -> None:
        self.replies += 1
        self._width = min(self.ceiling, self._width + _REGAINED_PER_REPLY)
