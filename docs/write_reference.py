"""Writes the pages that derive from the code. Run it with `make docs`."""

import inspect
import json
import typing
from collections.abc import Iterator
from pathlib import Path

from pydantic import BaseModel
from pydantic.fields import FieldInfo
from pydantic_core import to_jsonable_python

from assets.catalogue import PIPELINE
from hypocast.pipeline.steps import Step
from hypocast.settings.study import Settings
from hypocast.storage.schema import Column

_WRITTEN = "<!-- Written by `make docs` from the code. Edit the code, not this page. -->"
_SETTINGS = """
# Settings

All that `study.yaml` may say. Where the preprint fixes a value, that is the default. An unknown key
or a wrong value is refused with its line and the nearest valid name. Dates are `YYYY-MM-DD`; a
cutoff or boundary may be a month or a year, and then means its last day. Names of cohorts, models
and rules have Latin letters, digits, `-`, `_` and `.`. Paths are relative to the study folder.
"""
_TABLES = """
# Tables

Each table is a Dagster asset and an SQL table, with a `cohort` column besides those listed. Times
are UTC. An empty value means that there is none: it is never a zero or a "no".

```sh
hypocast sql "SELECT generator, count(*) FROM generations GROUP BY ALL"
```

Model calls are the table `calls`: `key`, `role`, `model`, `cohort`, `subject`, `kind`, `attempt`,
`status`, `request`, `response`, tokens, `cost_usd`, `model_id`, times, `simulated` and
`quarantined`. Join it on a row's `call_key`.

Every table has the check `table_is_valid`, on its schema, key, ranges and parents, and on its row
count where the inputs fix that. A check blocks unless it is marked as a warning. On imported rows,
one that needs the stored requests says "not verifiable".
"""


def settings_page() -> str:
    return "\n".join([_WRITTEN, _SETTINGS, *_section("Top level", "", Settings, set())])


def _section(title: str, path: str, model: type[BaseModel], seen: set[type]) -> Iterator[str]:
    yield f"## {title}\n\n| Setting | Default | Meaning |\n|---|---|---|"
    below = []
    for name, field in model.model_fields.items():
        key, inner = field.alias or name, _model_in(field.annotation)
        choices = ", ".join(f"`{each}`" for each in _choices(field.annotation))
        meaning = f"{field.description or ''} {f'One of {choices}.' if choices else ''}"
        yield f"| `{key}` | {'' if inner else _default(field)} | {_cell(meaning)} |"
        if inner and inner not in seen:
            seen.add(inner)
            named = ".NAME" if typing.get_origin(field.annotation) is dict else ""
            below.append((f"{path}{key}{named}", inner))
    yield ""
    for place, inner in below:
        yield from _section(f"`{place}`", f"{place}.", inner, seen)


def _model_in(annotation: object) -> type[BaseModel] | None:
    if inspect.isclass(annotation) and issubclass(annotation, BaseModel):
        return annotation
    return next(filter(None, map(_model_in, typing.get_args(annotation))), None)


def _choices(annotation: object) -> list[object]:
    if typing.get_origin(annotation) is typing.Literal:
        return list(typing.get_args(annotation))
    return [choice for each in typing.get_args(annotation) for choice in _choices(each)]


def _default(field: FieldInfo) -> str:
    if field.is_required():
        return "required"
    value = to_jsonable_python(field.default)
    if value in (None, [], {}):
        return ""
    return f"`{value if isinstance(value, str) else json.dumps(value).replace(chr(34), '')}`"


def tables_page() -> str:
    return "\n".join(
        [_WRITTEN, _TABLES, *(line for step in PIPELINE.steps for line in _step(step))]
    )


def _step(step: Step) -> Iterator[str]:
    first_with_columns = {table.row_type: table for table in reversed(PIPELINE.tables)}
    partition = " × ".join(step.scope.dimensions) or "none"
    for table in step.outputs:
        key = ", ".join(f"`{name}`" for name in table.key)
        yield f"## `{table.name}`\n\n{table.description}\nPartition: {partition}. Key: {key}.\n"
        if (first := first_with_columns[table.row_type]) is not table:
            yield f"It has the columns of `{first.name}`.\n"
        else:
            yield "| Column | Type | Meaning |\n|---|---|---|"
            yield from map(_column, table.columns)
            yield ""
        checks = [c for c in step.checks if c.table is table and c.name != "table_is_valid"]
        for check in checks:
            yield f"- `{check.name}`{'' if check.blocking else ' (warning)'}: {check.description}"
        yield from [""] if checks else []


def _column(column: Column) -> str:
    kind = ", ".join(f"`{each}`" for each in column.allowed if each) or column.sql_type.lower()
    return f"| `{column.name}` | {kind} | {_cell(column.description)} |"


def _cell(text: str) -> str:
    return " ".join(text.split()).replace("|", "\\|")


PAGES = {"settings.md": settings_page, "tables.md": tables_page}

if __name__ == "__main__":
    for name, page in PAGES.items():
        Path(__file__).with_name(name).write_text(page(), encoding="utf-8")
