"""How each partition's last attempt ended.

A failed check leaves the old file in place, and Dagster stops only the run it failed in. This
record is what makes every later run refuse that file, however the run was launched.
"""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from filelock import FileLock
from pydantic import TypeAdapter, ValidationError

from hypocast.files.atomic import replacing
from hypocast.storage.partitions import Partition

CheckStatus = Literal["passed", "warned", "not_verifiable", "failed"]


@dataclass(frozen=True)
class CheckRecord:
    table: str
    name: str
    status: CheckStatus
    message: str


@dataclass(frozen=True)
class LastAttempt:
    ended: Literal["published", "blocked", "unfinished", "failed"]
    message: str = ""
    checks: tuple[CheckRecord, ...] = ()


_LAST_ATTEMPT = TypeAdapter(LastAttempt)


class Attempts:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def last(self, step: str, partition: Partition) -> LastAttempt | None:
        try:
            return _LAST_ATTEMPT.validate_json(self._path(step, partition, ".json").read_bytes())
        except (FileNotFoundError, ValidationError):
            return None

    def record(self, step: str, partition: Partition, attempt: LastAttempt) -> None:
        path = self._path(step, partition, ".json")
        with replacing(path) as aside:
            aside.write_bytes(_LAST_ATTEMPT.dump_json(attempt, indent=1))

    def lock(self, step: str, partition: Partition) -> FileLock:
        """Held while a partition is made. The system frees it when its process dies."""
        return FileLock(self._path(step, partition, ".lock"), is_singleton=True)

    def _path(self, step: str, partition: Partition, suffix: str) -> Path:
        return self._folder / step / partition.file(suffix)
