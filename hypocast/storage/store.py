"""One Parquet file per partition, written aside and then renamed, and read with DuckDB."""

import hashlib
import json
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import duckdb
from pydantic import TypeAdapter

from hypocast.errors import HypocastError
from hypocast.files.atomic import replacing
from hypocast.storage.partitions import Partition
from hypocast.storage.schema import Row, Table


@dataclass(frozen=True)
class Stamp:
    """What a file says about itself."""

    fingerprint: dict[str, str]
    """A digest of each setting and input that it was made from."""
    content: str
    rows: int
    note: str
    files: tuple[str, ...] = ()
    """Further files of the study folder that were made with it."""
    simulated: bool = False
    """Whether the simulator gave any of the replies that it rests on."""


_STAMP = TypeAdapter(Stamp)


def sql_text(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


def sql_path(path: Path) -> str:
    """DuckDB reads every path as a pattern, and a study may live in `results [final]`."""
    return sql_text(re.sub(r"[\[*?]", r"[\g<0>]", str(path)))


class Store:
    def __init__(self, folder: Path, connection: duckdb.DuckDBPyConnection) -> None:
        self.folder = folder
        self.connection = connection
        self._stamps: dict[Path, tuple[object, Stamp | None]] = {}

    def path(self, table: Table[Any], partition: Partition) -> Path:
        return self.folder / table.name / partition.file(".parquet")

    def publish(
        self,
        table: Table[Row],
        partition: Partition,
        rows: Sequence[Row],
        *,
        fingerprint: dict[str, str],
        note: str = "",
        files: tuple[str, ...] = (),
        calls: Collection[str] = (),
        simulated: bool = False,
    ) -> Stamp:
        """Replaces the partition whole. Rows are sorted, so equal rows are equal content."""
        text = table.to_json(sorted(rows, key=table.key_of))
        content = hashlib.sha256(text).hexdigest()
        stamp = Stamp(fingerprint, content, len(rows), note, files, simulated)
        self._write(table, partition, text, stamp, calls)
        return stamp

    def _write(
        self,
        table: Table[Any],
        partition: Partition,
        text: bytes,
        stamp: Stamp,
        calls: Collection[str],
    ) -> None:
        metadata = {"calls": " ".join(sorted(calls)), "stamp": _STAMP.dump_json(stamp).decode()}
        pairs = ", ".join(f"{key}: {sql_text(value)}" for key, value in metadata.items())
        structure = json.dumps([{column.name: column.sql_type for column in table.columns}])
        cohort = f"{sql_text(partition.cohort)} AS cohort, " if partition.cohort else ""
        target = self.path(table, partition)
        with replacing(target) as aside, self.connection.cursor() as cursor:
            try:
                cursor.execute(
                    f"COPY (SELECT {cohort}unnest(from_json_strict(?, {sql_text(structure)}), "
                    f"max_depth := 2)) TO {sql_text(str(aside))} (FORMAT parquet, "
                    f"COMPRESSION zstd, USE_TMP_FILE false, KV_METADATA {{{pairs}}})",
                    [text.decode()],
                )
            except duckdb.IOException as error:
                raise HypocastError(
                    f"Could not write {target}: {error}. Nothing was lost: free some space or "
                    "fix the folder's permissions, and run again."
                ) from error

    def read(self, table: Table[Row], partition: Partition) -> list[Row]:
        source = sql_path(self.path(table, partition))
        with self.connection.cursor() as cursor:
            cursor.execute("SET TimeZone = 'UTC'")
            rows = cursor.execute(
                f"SELECT to_json(file) FROM read_parquet({source}, hive_partitioning = false) file"
            ).fetchall()
        # DuckDB spells the UTC offset "+00", which is not ISO 8601's extended form.
        moments = [column.name for column in table.columns if column.sql_type == "TIMESTAMPTZ"]
        plain = [json.loads(row) for (row,) in rows]
        for row in plain:
            row.update({name: row[name] + ":00" for name in moments if row.get(name)})
        return table.from_plain(plain)

    def stamp(self, table: Table[Any], partition: Partition) -> Stamp | None:
        """None for a missing or damaged file: either is made again from the ledger."""
        return self._stamp(self.path(table, partition))

    def any_simulated(self, models: Collection[str]) -> bool:
        """Whether any file rests on a simulated reply, those of other models than these aside."""
        by_model = (path for path in self.folder.glob("*/*/*.parquet") if path.stem in models)
        stamps = map(self._stamp, [*self.folder.glob("*/*.parquet"), *by_model])
        return any(stamp.simulated for stamp in stamps if stamp)

    def _stamp(self, path: Path) -> Stamp | None:
        try:
            status = path.stat()
        except OSError:
            return None
        version = (status.st_ino, status.st_mtime_ns, status.st_size)
        if path not in self._stamps or self._stamps[path][0] != version:
            text = self._metadata(path, "stamp")
            self._stamps[path] = (version, _STAMP.validate_json(text) if text else None)
        return self._stamps[path][1]

    def calls(self, table: Table[Any], partition: Partition) -> set[str]:
        """The keys of the model calls that the partition rests on."""
        return set(self._metadata(self.path(table, partition), "calls").split())

    def _metadata(self, path: Path, key: str) -> str:
        if not path.is_file():
            return ""
        try:
            with self.connection.cursor() as cursor:
                found = cursor.execute(
                    f"SELECT decode(value) FROM parquet_kv_metadata({sql_path(path)}) "
                    f"WHERE decode(key) = {sql_text(key)}"
                ).fetchall()
        except duckdb.Error:
            return ""
        return str(found[0][0]) if found else ""
