"""Tables as people save them: CSV with any delimiter, xlsx and JSON Lines, known by content."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from pathlib import Path
from typing import TypeVar

from hypocast.errors import InputError
from hypocast.files import dates, values
from hypocast.files.decoding import decode
from hypocast.files.grids import Grid, GridRow, text_grids
from hypocast.files.headers import Header, find_header, name_key, nearest_hint
from hypocast.files.opening import read_saved
from hypocast.files.workbooks import is_workbook, workbook_grids

Value = TypeVar("Value")


def read_table(
    path: Path,
    *,
    wanted: Mapping[str, Sequence[str]],
    required: Collection[str],
    sheet: str | None = None,
) -> "Sheet":
    """Read the rows under a table's header.

    Args:
        path: The file, perhaps gzipped.
        wanted: For each field, other spellings of its header, the preferred ones first. The
            field's own name always matches. Case, spaces and punctuation are ignored.
        required: The fields whose columns must be present.
        sheet: The worksheet of an xlsx file; by default the first with the required columns.
    """
    return Sheet(find_header(read_grids(path, sheet), wanted, required))


def read_grids(path: Path, sheet: str | None = None) -> list[Grid]:
    data = read_saved(path)
    if not is_workbook(data):
        return text_grids(decode(data, path), str(path))
    grids = workbook_grids(data, str(path))
    if sheet is None:
        return list(grids.values())
    for title in sorted(grids, key=lambda title: title != sheet):
        if name_key(title) == name_key(sheet):
            return [grids[title]]
    raise InputError(
        f"{path} has no sheet {sheet!r}.{nearest_hint(sheet, grids)} "
        f"Its sheets are: {', '.join(grids)}."
    )


class Sheet:
    """The rows of one table, without blank rows and repeats of the header."""

    def __init__(self, header: Header) -> None:
        self.name = header.grid.name
        self.header = header.row.cells
        self.delimited = header.grid.delimited
        self.positions = {field: found[0] for field, found in header.positions.items()}
        self._rows = [
            row
            for row in header.grid.rows()
            if row.number > header.row.number and row.cells and row.cells != self.header
        ]
        self._day_orders: dict[str, dates.DayOrder | None] = {}
        for first, *repeats in header.positions.values():
            if any(_cell(row, first) != _cell(row, at) for at in repeats for row in self._rows):
                raise InputError(
                    f"{self.name} has different columns that are both named "
                    f"{self.header[first]!r}. Rename or remove one."
                )

    @property
    def fields(self) -> frozenset[str]:
        """The wanted fields that the table has."""
        return frozenset(self.positions)

    def __iter__(self) -> Iterator["Line"]:
        return (Line(self, row) for row in self._rows)

    def __len__(self) -> int:
        return len(self._rows)

    def day_order(self, field: str) -> dates.DayOrder | None:
        if field not in self._day_orders:
            column = (_cell(row, self.positions[field]) for row in self._rows)
            self._day_orders[field] = dates.settled_order(column)
        return self._day_orders[field]


@dataclass(frozen=True, slots=True)
class Line:
    """One row. An empty cell reads as None, and one that cannot be read raises InputError."""

    sheet: Sheet
    row: GridRow

    @property
    def number(self) -> int:
        return self.row.number

    @property
    def where(self) -> str:
        return f"{self.sheet.name}, row {self.number}"

    def error(self, message: str) -> InputError:
        return InputError(f"{self.where}: {message}")

    @property
    def damage(self) -> str | None:
        """Why no cell of this row can be trusted."""
        found, named = len(self.row.cells), len(self.sheet.header)
        if self.sheet.delimited and found > named:
            return (
                f"it has {found} cells but the header has {named}; name every column, "
                "and put quotation marks around text that holds the delimiter"
            )
        return self.row.damage

    def text(self, field: str) -> str:
        if self.damage:
            raise self.error(f"{self.damage}.")
        position = self.sheet.positions.get(field)
        return "" if position is None else _cell(self.row, position)

    def number_in(self, field: str) -> float | None:
        return self.parsed(field, values.parse_number)

    def integer(self, field: str) -> int | None:
        return self.parsed(field, values.parse_integer)

    def yes_no(self, field: str) -> bool | None:
        return self.parsed(field, values.parse_yes_no)

    def period(self, field: str) -> dates.Period | None:
        return self.parsed(
            field, lambda text: dates.parse_period(text, self.sheet.day_order(field))
        )

    def day(self, field: str) -> date | None:
        """The date; for a month or a year, its first day."""
        period = self.period(field)
        return period.first if period else None

    def moment(self, field: str) -> datetime | None:
        return self.parsed(
            field, lambda text: dates.parse_moment(text, self.sheet.day_order(field))
        )

    def parsed(self, field: str, parse: Callable[[str], Value]) -> Value | None:
        """The cell through `parse`, whose ValueError ends the sentence "column 'value' ..."."""
        text = self.text(field)
        if values.is_missing(text):
            return None
        try:
            return parse(text)
        except ValueError as error:
            column = self.sheet.header[self.sheet.positions[field]]
            raise self.error(f"{column} {text[:80]!r} {error}.") from None


def _cell(row: GridRow, position: int) -> str:
    return row.cells[position] if position < len(row.cells) else ""
