"""Finding a table's header among title rows, delimiters and worksheets."""

import difflib
import itertools
import re
import unicodedata
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass

from hypocast.errors import InputError
from hypocast.files.grids import Grid, GridRow

_ROWS_SEARCHED = 50


class MissingColumns(InputError):
    """No row of a file names the columns that are needed."""


@dataclass(frozen=True)
class Header:
    grid: Grid
    row: GridRow
    positions: Mapping[str, Sequence[int]]
    """For each field present, the columns that carry its most preferred spelling."""


def name_key(name: str) -> str:
    """What is left of a name when case, spaces and punctuation are ignored."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", name).casefold()) or name


def nearest_hint(name: str, known: Iterable[str]) -> str:
    """A sentence that suggests the closest known name, or nothing if none is close."""
    by_key = {name_key(each): each for each in known}
    close = difflib.get_close_matches(name_key(name), by_key, n=1)
    return f" Did you mean {by_key[close[0]]!r}?" if close else ""


def find_header(
    grids: Sequence[Grid], wanted: Mapping[str, Sequence[str]], required: Collection[str]
) -> Header:
    """The first worksheet's best row that has all required fields; else say what is missing."""
    spellings = {
        field: [name_key(name) for name in (field, *wanted.get(field, ()))]
        for field in (*wanted, *required)
    }
    candidates = [
        Header(grid, row, _positions(row, spellings))
        for grid in grids
        for row in itertools.islice((row for row in grid.rows() if row.cells), _ROWS_SEARCHED)
    ]
    if not candidates:
        raise InputError(f"{grids[0].name} is empty.")
    complete = [
        each for each in candidates if each.positions and each.positions.keys() >= set(required)
    ]
    if not complete:
        raise _missing(max(candidates, key=_fit), required or list(wanted))
    return max((each for each in complete if each.grid.name == complete[0].grid.name), key=_fit)


def _positions(row: GridRow, spellings: Mapping[str, Sequence[str]]) -> dict[str, list[int]]:
    columns: dict[str, list[int]] = {}
    for index, cell in enumerate(row.cells):
        columns.setdefault(name_key(cell), []).append(index)
    return {
        field: columns[found]
        for field, keys in spellings.items()
        if (found := next((key for key in keys if key in columns), None))
    }


def _fit(header: Header) -> tuple[int, bool]:
    # A title row may be a single word that is also the name of a field.
    return len(header.positions), len(header.row.cells) > 1


def _missing(closest: Header, needed: Collection[str]) -> MissingColumns:
    absent = [field for field in needed if field not in closest.positions]
    taken = {index for indexes in closest.positions.values() for index in indexes}
    unused = [cell for index, cell in enumerate(closest.row.cells) if index not in taken]
    hints = "".join(dict.fromkeys(nearest_hint(field, unused) for field in absent))
    present = ", ".join(repr(cell[:40]) for cell in closest.row.cells[:25])
    return MissingColumns(
        f"{closest.grid.name} has no column {' or '.join(map(repr, absent))}.{hints} "
        f"Its header seems to be: {present}."
    )
