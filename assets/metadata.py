"""What the Dagster UI shows of an asset."""

from collections.abc import Sequence
from typing import Any

import dagster as dg

from hypocast.pipeline.executing import Ending
from hypocast.storage.schema import Table

_PREVIEW_ROWS, _PREVIEW_CHARACTERS = 5, 160


def column_schema(table: Table[Any]) -> dg.TableSchema:
    return dg.TableSchema(
        [dg.TableColumn(each.name, each.sql_type, each.description) for each in table.columns]
    )


def materialization(table: Table[Any], ending: Ending, *, first: bool) -> dict[str, Any]:
    """What the step did as a whole is shown on its `first` output."""
    made = ending.made
    shown: dict[str, Any] = {
        "headline": dg.MetadataValue.text(made.note),
        "dagster/row_count": ending.stamps[table.name].rows,
        "preview": _preview(table, made.rows(table)),
    }
    if first and ending.new_calls + ending.replayed_calls:
        shown |= {
            "new calls": ending.new_calls,
            "replayed calls": ending.replayed_calls,
            "cost of new calls, USD": float(ending.cost_usd),
        }
    if first:
        shown |= {label: dg.MetadataValue.md(text) for label, text in made.markdown.items()}
    return shown


def _preview(table: Table[Any], rows: Sequence[Any]) -> dg.TableMetadataValue:
    """A table value and not Markdown, so that markup in a title or hypothesis stays text."""
    records = [
        dg.TableRecord({name: _cell(value) for name, value in row.items()})
        for row in table.to_plain(rows[:_PREVIEW_ROWS])
    ]
    return dg.MetadataValue.table(records, column_schema(table))


def _cell(value: object) -> str:
    text = "; ".join(value) if isinstance(value, list) else "" if value is None else str(value)
    return text if len(text) <= _PREVIEW_CHARACTERS else text[:_PREVIEW_CHARACTERS] + "…"
