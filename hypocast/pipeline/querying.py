"""Each asset as an SQL table over the partitions that the study now has."""

import json
import re
import tempfile
from dataclasses import fields
from pathlib import Path
from typing import Any

import duckdb
from pydantic_core import to_jsonable_python

from hypocast.errors import InputError
from hypocast.files.atomic import replacing
from hypocast.ledger.calls import Call
from hypocast.pipeline.survey import Survey
from hypocast.storage.schema import Table
from hypocast.storage.store import sql_path

_CHANGES = (
    duckdb.StatementType.INSERT,
    duckdb.StatementType.UPDATE,
    duckdb.StatementType.DELETE,
    duckdb.StatementType.DROP,
    duckdb.StatementType.ALTER,
)
_CALL_TYPES = {
    **dict.fromkeys((field.name for field in fields(Call)), "VARCHAR"),
    **dict.fromkeys(("attempt", "http_status", "input_tokens", "output_tokens"), "BIGINT"),
    **dict.fromkeys(("cost_usd", "reserved_usd"), "DOUBLE"),
    **dict.fromkeys(("sent_at", "answered_at"), "TIMESTAMPTZ"),
    **dict.fromkeys(("simulated", "quarantined"), "BOOLEAN"),
    "quarantine_reason": "VARCHAR",
}


def query(survey: Survey, sql: str) -> tuple[list[str], list[tuple[Any, ...]]]:
    """The names of the columns, and the rows."""
    everything = re.search(r"(?i)\b(show|information_schema|duckdb_\w+)\b", sql)
    with duckdb.connect(config={"autoinstall_known_extensions": False}) as connection:
        connection.execute("SET TimeZone = 'UTC'")
        for table in survey.pipeline.tables if everything else tables_named(survey, sql):
            connection.execute(_view(survey, table))
        if everything or _names(sql, "calls"):
            _load_calls(survey, connection)
        try:
            if any(each.type in _CHANGES for each in connection.extract_statements(sql)):
                raise InputError("The tables can only be read: a study changes through its runs.")
            result = connection.execute(sql)
            if result is None or result.description is None:
                raise InputError("Give a query, such as: SELECT * FROM tasks")
            return [column[0] for column in result.description], result.fetchall()
        except duckdb.Error as error:
            message = str(error)
            if isinstance(error, duckdb.CatalogException) and "Table with name" in message:
                known = ", ".join(
                    sorted(["calls", *(each.name for each in survey.pipeline.tables)])
                )
                message = f"{message.splitlines()[0]} The tables are: {known}."
            raise InputError(message) from None


def tables_named(survey: Survey, sql: str) -> list[Table[Any]]:
    return [table for table in survey.pipeline.tables if _names(sql, table.name)]


def write_views(survey: Survey) -> None:
    """`study.duckdb`, for people's own tools. It is replaced whole, so no reader holds it up."""
    with replacing(survey.study.folder.views) as aside, duckdb.connect(aside) as connection:
        views = (_view(survey, table) for table in survey.pipeline.tables)
        connection.execute(f"BEGIN; {'; '.join(views)}; COMMIT")


def _names(sql: str, table: str) -> bool:
    return bool(re.search(rf"(?i)\b{table}\b", sql))


def _view(survey: Survey, table: Table[Any]) -> str:
    store, step = survey.study.store, survey.pipeline.maker(table.name)
    partitions = (node.partition for node in survey.nodes_of(step))
    files = [sql_path(store.path(table, each)) for each in partitions if store.stamp(table, each)]
    types = {"cohort": "VARCHAR"} | {column.name: column.sql_type for column in table.columns}
    columns = ", ".join(f'NULL::{kind} AS "{name}"' for name, kind in types.items())
    select = f"SELECT {columns} WHERE false"
    if files:
        select += (
            f" UNION ALL BY NAME SELECT * FROM read_parquet([{', '.join(files)}], "
            "hive_partitioning = false, union_by_name = true)"
        )
    return f'CREATE VIEW "{table.name}" AS {select}'


def _load_calls(survey: Survey, connection: duckdb.DuckDBPyConnection) -> None:
    calls = survey.study.ledger.calls
    reasons = {mark.key: mark.reason for mark in calls.marks()}
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "calls.jsonl")
        with path.open("w", encoding="utf-8") as file:
            for call in calls.rows():
                marks = {
                    "quarantined": call.key in reasons,
                    "quarantine_reason": reasons.get(call.key),
                }
                file.write(json.dumps(vars(call) | marks, default=to_jsonable_python) + "\n")
        connection.execute(
            f"CREATE TABLE calls AS SELECT * FROM read_json({sql_path(path)}, columns = "
            f"{_CALL_TYPES}, format = 'newline_delimited', maximum_object_size = 268435456)"
        )
