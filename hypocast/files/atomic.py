"""Writing a file so that readers see the old version or the new one, never a part."""

import errno
import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from hypocast.errors import HypocastError

_NO_SPACE = "the disk is full. Free some space and try again"
_NO_PERMISSION = "permission denied. Close it in other programs, or choose another folder"
_ADVICE: dict[int | None, str] = {
    errno.ENOSPC: _NO_SPACE,
    errno.EDQUOT: _NO_SPACE,
    errno.EACCES: _NO_PERMISSION,
    errno.EPERM: _NO_PERMISSION,
    errno.EROFS: "the disk is read-only. Choose another folder",
    errno.EFBIG: "the file is larger than this system allows",
    errno.EISDIR: "it is a folder. Give a file name",
    errno.ENOTDIR: "part of its path is a file, not a folder",
    errno.EEXIST: "part of its path is a file, not a folder",
}


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Give a temporary path to write to; it becomes `path` only if the block succeeds."""
    # The suffix keeps a file left by a killed process out of patterns such as *.parquet.
    temporary = path.with_name(f".{path.name[:40]}.{uuid.uuid4().hex}.tmp")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        yield temporary
        _flush(temporary, os.O_RDWR)
        temporary.replace(path)
        with suppress(OSError):  # Some file systems cannot flush a folder.
            _flush(path.parent, os.O_RDONLY)
    except OSError as error:
        if error.errno not in _ADVICE:
            raise
        raise HypocastError(f"Cannot write {path}: {_ADVICE[error.errno]}.") from error
    finally:
        with suppress(OSError):
            temporary.unlink()


def _flush(path: Path, mode: int) -> None:
    descriptor = os.open(path, mode)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
