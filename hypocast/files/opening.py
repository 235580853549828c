"""Opening a saved file, gzipped or not, within a limit on its size."""

import gzip
import io
import os
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from hypocast.errors import InputError

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer

MEGABYTE = 1_000_000
WHOLE_FILE_LIMIT = 250 * MEGABYTE
"""The most that a file read into memory may hold, after unpacking."""
STREAMED_FILE_LIMIT = 2_000 * MEGABYTE
"""The most that a file read record by record may hold, after unpacking."""


def check_size(name: object, size: int, limit: int) -> None:
    if size > limit:
        raise InputError(
            f"{name} is too large: it holds more than the limit of {limit // MEGABYTE:,} MB. "
            "Split it into smaller files."
        )


@contextmanager
def open_saved(path: Path, limit: int) -> Iterator[BinaryIO]:
    """The file's content, unpacked if it is gzipped. Past `limit` bytes it is refused."""
    if not path.exists():
        raise InputError(f"{path} does not exist. Check the name and the folder.")
    if not path.is_file():
        raise InputError(f"{path} is not a file. Give the name of a saved file.")
    try:
        file = path.open("rb")
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
    with file:
        size = path.stat().st_size
        check_size(path, size, limit)
        if not file.peek(2).startswith(b"\x1f\x8b"):
            yield file
            return
        # A gzip file ends with its unpacked size. That can be wrong, so reading counts too.
        file.seek(-min(4, size), os.SEEK_END)
        declared = int.from_bytes(file.read(), "little")
        file.seek(0)
        if declared <= size * _DEFLATE_MAX_RATIO:  # Otherwise the end is missing.
            check_size(path, declared, limit)
        yield io.BufferedReader(_Unpacked(gzip.GzipFile(fileobj=file), path, limit))


def read_saved(path: Path) -> bytes:
    with open_saved(path, WHOLE_FILE_LIMIT) as stream:
        return stream.read()


_DEFLATE_MAX_RATIO = 1032


class _Unpacked(io.RawIOBase):
    def __init__(self, packed: gzip.GzipFile, path: Path, limit: int) -> None:
        self._packed, self._path, self._limit = packed, path, limit

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: "WriteableBuffer") -> int:
        try:
            count = self._packed.readinto(buffer)
        except (OSError, EOFError, zlib.error) as error:
            raise InputError(
                f"{self._path} is a damaged or incomplete gzip file. Download or save it again."
            ) from error
        check_size(self._path, self._packed.tell(), self._limit)
        return count
