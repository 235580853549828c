"""An export's data dictionary, from the declarations of its tables."""

from collections.abc import Iterator, Mapping
from typing import Any

from hypocast.storage.schema import Column, Table

_KINDS = {
    "VARCHAR": "text",
    "BIGINT": "whole number",
    "DOUBLE": "number",
    "BOOLEAN": "yes, no",
    "DATE": "day",
    "TIMESTAMPTZ": "time (ISO 8601)",
    "VARCHAR[]": "list, one item a line",
}


def data_dictionary(tables: Mapping[str, Table[Any]]) -> str:
    """Markdown, for the tables by their file names."""
    opening = (
        "# Data dictionary\n\nFiles are UTF-8. An empty cell is a missing value, never 0 or no. "
        "Text that a spreadsheet would run as a formula has an apostrophe in front.\n"
    )
    return "\n".join([opening, *(line for each in tables.items() for line in _section(*each))])


def _section(file: str, table: Table[Any]) -> Iterator[str]:
    key = ", ".join(f"`{name}`" for name in table.key)
    yield f"## `{file}`\n\n{' '.join(table.description.split())} Key: {key}.\n"
    yield "| Column | Values | Meaning |\n|---|---|---|"
    for column in table.columns:
        yield f"| `{column.name}` | {_values(column)} | {column.description} |"
    yield ""


def _values(column: Column) -> str:
    values = ", ".join(str(each) for each in column.allowed if each) or _KINDS[column.sql_type]
    if column.bounds and column.bounds.low is not None:
        values += f" from {column.bounds.low}"
    if column.bounds and column.bounds.high is not None:
        values += f" to {column.bounds.high}"
    return f"{values}, or empty" if column.nullable or "" in column.allowed else values
