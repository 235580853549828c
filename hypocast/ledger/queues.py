"""Waiting in line within one process, so that only the first in line asks the database."""

import asyncio
from weakref import WeakValueDictionary


class NamedLocks:
    """A lock for each name and event loop, kept only while it is held or awaited."""

    def __init__(self) -> None:
        self._locks: WeakValueDictionary[tuple[object, str], asyncio.Lock] = WeakValueDictionary()

    def __getitem__(self, name: str) -> asyncio.Lock:
        return self._locks.setdefault((asyncio.get_running_loop(), name), asyncio.Lock())
