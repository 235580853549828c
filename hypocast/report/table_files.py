"""A table as CSV, with every digit, and as Markdown, as it reads on the page."""

import io
import re
from collections.abc import Iterator, Sequence

from hypocast.files.spreadsheets import print_csv
from hypocast.report.exhibits import Cell, Column, Table
from hypocast.report.numbers import dollars, written

SIMULATED = "SIMULATED"
SIMULATED_WARNING = "The papers or the models are invented. These are not findings."

_MARKDOWN = re.compile(r"[\\`*_\[\]<>|&~$#!@]|:(?=//)|(?<=www)\.", re.IGNORECASE)
_PARTS = ("numerator", "denominator", "ci_low", "ci_high", "note")


def plain_text(column: Column, cell: Cell) -> str:
    """A cell that is no estimate."""
    if not isinstance(cell, int | float):
        return str(cell or "")
    if column.unit == "dollars":
        return dollars(cell)
    return str(cell) if column.unit == "text" else written(cell, column.unit)


def as_csv(table: Table, *, simulated: bool) -> bytes:
    """Rates and their differences are fractions, as in `statistics`."""
    rows = [dict(_fields(table, row)) for row in table.rows]
    names = [
        name
        for column in table.columns
        for name in (_name(column), *(f"{_name(column)}_{part}" for part in _PARTS))
        if any(row.get(name) not in (None, "") for row in rows)
        or (name == _name(column) and name in rows[0])
    ]
    header, mark = (["simulated"], [SIMULATED]) if simulated else ([], [])
    text = io.StringIO()
    print_csv(text, [*header, *names], ([*mark, *map(row.get, names)] for row in rows))
    return text.getvalue().encode()


def _name(column: Column) -> str:
    return re.sub(r"\W+", "_", column.title.lower()).strip("_")


def _fields(table: Table, row: Sequence[Cell]) -> Iterator[tuple[str, object]]:
    for column, cell in table.cells(row):
        shown = column.shown(cell)
        yield _name(column), _whole(shown.number if shown else cell)
        if shown and not shown.is_plain:
            yield from ((f"{_name(column)}_{p}", _whole(getattr(shown.row, p))) for p in _PARTS)


def _whole(value: object) -> object:
    return int(value) if isinstance(value, float) and value.is_integer() else value


def markdown_text(text: str) -> str:
    return _MARKDOWN.sub(r"\\\g<0>", " ".join(text.split()))


def as_markdown(table: Table, *, simulated: bool) -> bytes:
    columns, notes = [column for column, _ in table.cells(table.rows[0])], table.notes
    grid = [
        [markdown_text(column.title) for column in columns],
        ["---" if column.unit == "text" else "---:" for column in columns],
        *([_markdown_cell(table, *pair) for pair in table.cells(row)] for row in table.rows),
    ]
    blocks = [
        f"**{SIMULATED}.** {SIMULATED_WARNING}" if simulated else "",
        f"### {markdown_text(table.title)}",
        "\n".join(f"| {' | '.join(row)} |" for row in grid),
        markdown_text(table.caption),
        "\n".join(f"{at}. {markdown_text(note)}" for at, note in enumerate(notes, 1)),
    ]
    return ("\n\n".join(filter(None, blocks)) + "\n").encode()


def _markdown_cell(table: Table, column: Column, cell: Cell) -> str:
    shown, notes = column.shown(cell), table.note_numbers(column, cell)
    if not shown:
        return markdown_text(plain_text(column, cell))
    detail = f" ({shown.detail})" if shown.detail and not shown.is_plain else ""
    mark = f" (note {notes})" if notes else ""
    return markdown_text(shown.value + detail + mark)
