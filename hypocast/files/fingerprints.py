"""Telling whether a saved file has changed."""

import hashlib
from functools import lru_cache
from pathlib import Path


def file_digest(path: Path) -> str | None:
    """SHA-256 of the content. None if it cannot be read, which its reader will then explain."""
    try:
        status = path.stat()
        return _digest(path, status.st_mtime_ns, status.st_size)
    except OSError:
        return None


@lru_cache(maxsize=1024)
def _digest(path: Path, *version: int) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
