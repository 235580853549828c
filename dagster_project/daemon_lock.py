"""Whether `hypocast ui` is running on a study. The system frees the lock when its process ends."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

from filelock import FileLock, Timeout

from hypocast.errors import InputError
from hypocast.study.folder import StudyFolder

_FILE = ".daemon.lock"
# Whoever asks holds the lock for an instant.
_PATIENCE_S = 1


@contextmanager
def as_only_daemon(folder: StudyFolder, advice: str) -> Iterator[None]:
    """The lock lasts through `exec`."""
    lock = FileLock(folder.root / _FILE, on_acquired=lambda file: os.set_inheritable(file, True))
    try:
        lock.acquire(_PATIENCE_S)
    except Timeout:
        raise InputError(f"`hypocast ui` is running on {folder.root}. {advice}") from None
    try:
        yield
    finally:
        lock.release()


def daemon_is_running(folder: StudyFolder) -> bool:
    try:
        with FileLock(folder.root / _FILE, blocking=False):
            return False
    except Timeout:
        return True
