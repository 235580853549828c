"""The keywords that ideas are asked about: the built-in hundred, or a person's file."""

from collections.abc import Iterator, Sequence
from importlib.resources import files
from pathlib import Path

from hypocast.errors import InputError
from hypocast.files.grids import Grid, GridRow
from hypocast.files.headers import Header, MissingColumns, find_header
from hypocast.files.lists import without_bullet
from hypocast.files.tabular import Sheet, read_grids
from hypocast.files.values import is_missing
from hypocast.literature.markup import plain_text

_COLUMN = {"keyword": ("keywords", "term", "terms", "topic", "topics", "ключевые слова")}
_LONGEST = 200
_TITLE_ROWS = 5


def default_keywords() -> list[str]:
    """A hundred keywords, ordered so that the first few already span the sciences."""
    return (files("hypocast.originality") / "keywords.txt").read_text("utf-8").splitlines()


def read_keywords(path: Path) -> list[str]:
    """The keywords in the file's order. Of those that differ only in case, the first is kept.

    The file is a table with a column named `keyword`, or a list with one keyword on each line.
    """
    grids = read_grids(path)
    header = _header(grids)
    cells = _column(header) if header and _is_split(header.row) else _items(grids, header)
    keywords: dict[str, str] = {}
    for row, text in cells:
        keyword = plain_text(without_bullet(text))
        if len(keyword) > _LONGEST:
            raise InputError(
                f"{path}, row {row}: {keyword[:40]!r}… is longer than {_LONGEST} characters. "
                "Put one keyword on each line."
            )
        if not is_missing(keyword):
            keywords.setdefault(keyword.casefold(), keyword)
    if not keywords:
        raise InputError(f"{path} holds no keywords.")
    return list(keywords.values())


def _header(grids: Sequence[Grid]) -> Header | None:
    try:
        header = find_header(grids, _COLUMN, ["keyword"])
    except MissingColumns:
        return None
    # Far down a plain list, "topic" is a keyword like any other.
    return header if _is_split(header.row) or header.row.number <= _TITLE_ROWS + 1 else None


def _column(header: Header) -> Iterator[tuple[int, str]]:
    return ((line.number, line.text("keyword")) for line in Sheet(header))


def _items(grids: Sequence[Grid], header: Header | None) -> Iterator[tuple[int, str]]:
    """A list's items. A delimiter in a few of them, as in "1,3-butadiene", is part of the item."""
    views = [
        [row for row in grid.rows() if _is_item(row, header)]
        for grid in grids
        if grid.name == (header.grid if header else grids[0]).name
    ]
    widest = max(views, key=lambda rows: sum(len(row.cells) for row in rows))
    if len(widest) == 1 and len(widest[0].cells) > 2:  # The whole list on one line.
        yield from ((widest[0].number, cell) for cell in widest[0].cells)
        return
    if not header and sum(map(_is_split, widest)) * 2 > len(widest):
        raise InputError(
            f"{grids[0].name} has several columns and none is named 'keyword'. "
            "Name that column, or put one keyword on each line."
        )
    # The delimiter that a spreadsheet padded the rows with leaves the shortest text.
    rows = min(views, key=lambda rows: (sum(map(_is_split, rows)), sum(map(_length, rows))))
    for row in rows:
        if row.damage or _is_split(row):
            fault = row.damage or "it has more than one cell"
            raise InputError(f"{grids[0].name}, row {row.number}: {fault}.")
        yield row.number, row.cells[-1]


def _is_item(row: GridRow, header: Header | None) -> bool:
    if not row.cells or row.cells[0].startswith("#"):
        return False
    return header is None or (row.number > header.row.number and row.cells != header.row.cells)


def _is_split(row: GridRow) -> bool:
    return sum(map(bool, row.cells)) > 1


def _length(row: GridRow) -> int:
    return sum(map(len, row.cells))
