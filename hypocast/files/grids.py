"""The cells of a saved table as text, before anything is known about its header."""

import csv
import itertools
import json
import re
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

from hypocast.files.decoding import without_debris
from hypocast.files.opening import WHOLE_FILE_LIMIT

FORMULA_START = re.compile(r"'*\s*[=+\-@]")
"""Text that a spreadsheet would run. In a CSV file it is written after one more apostrophe."""

_DELIMITERS = (",", ";", "\t", "|")
_JSON_START = re.compile(r'\s*(?:(?://|#).*\n\s*)*(?:\[\s*)?\{\s*"')
_NO_RECORD = re.compile(r"\s*(?://|#|[\[\]]?\s*$)")
_TRAILING_COMMA = re.compile(r",(?=\s*\}?\s*$)")
_DECLARED_DELIMITER = re.compile(r'"?sep=(.)"?[,;\t ]*$', re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class GridRow:
    number: int
    cells: tuple[str, ...]
    """Trimmed, and without the empty cells at the end."""
    damage: str | None = None
    """Why the cells cannot be trusted."""

    @classmethod
    def of(cls, number: int, cells: list[str]) -> "GridRow":
        trimmed = [(cell if cell.isascii() else _as_seen(cell)).strip() for cell in cells]
        while trimmed and not trimmed[-1]:
            trimmed.pop()
        return cls(number, tuple(trimmed))


@dataclass(frozen=True)
class Grid:
    """One way to see a file as rows: a worksheet, or text split at one delimiter."""

    name: str
    rows: Callable[[], Iterator[GridRow]]
    delimited: bool = False
    """Whether a stray delimiter can push cells into the wrong columns."""


def _as_seen(cell: str) -> str:
    """Texts that look the same get the same ids, whichever program they were copied from."""
    return unicodedata.normalize("NFC", cell).replace("\xa0", " ").replace("\u200b", "")


def text_grids(text: str, name: str) -> list[Grid]:
    """Every plausible reading of a text file; the header will show which is right."""
    lines = text.split("\n")
    if _JSON_START.match(text):
        return [Grid(name, partial(iter, _json_rows(text, lines)))]
    csv.field_size_limit(WHOLE_FILE_LIMIT)
    declared = _DECLARED_DELIMITER.match(lines[0])
    if declared:
        lines[0] = ""
    delimiters = (declared[1],) if declared else _DELIMITERS
    return [
        Grid(name, partial(_delimited_rows, lines, each), delimited=True) for each in delimiters
    ]


def _delimited_rows(lines: list[str], delimiter: str) -> Iterator[GridRow]:
    split = partial(csv.reader, delimiter=delimiter, skipinitialspace=True)
    numbers = itertools.count(1)
    start = 0
    while start < len(lines):
        reader = split((lines[index] + "\n" for index in range(start, len(lines))), strict=True)
        done = 0
        try:
            for cells in reader:
                done = reader.line_num
                yield GridRow.of(next(numbers), [_unguarded(cell) for cell in cells])
            return
        except csv.Error:
            line = lines[start + done]
            # Going on from the next line keeps an open quotation mark from swallowing other rows.
            start += done + 1
        if line.count('"') % 2:
            yield GridRow(next(numbers), (line,), "a quotation mark is opened and never closed")
        else:
            yield GridRow.of(next(numbers), next(split([line])))


def _unguarded(cell: str) -> str:
    if cell.startswith("'") and FORMULA_START.match(cell):
        return cell[1:]
    if cell.startswith('="') and (constant := re.fullmatch(r'="([^"]*)"', cell)):
        return constant[1]  # How people make Excel keep leading zeros.
    return cell


def _json_rows(text: str, lines: list[str]) -> list[GridRow]:
    """JSON Lines or a JSON array, under a header made of all the keys."""
    whole = _json_or_none(text)
    if whole is None:
        items = [
            (number, _json_or_none(_TRAILING_COMMA.sub("", line)))
            for number, line in enumerate(lines, 1)
            if not _NO_RECORD.match(line)
        ]
    else:
        items = list(enumerate(whole if isinstance(whole, list) else [whole], 1))
    keys = list(dict.fromkeys(key for _, item in items if isinstance(item, dict) for key in item))
    return [GridRow.of(0, keys)] + [
        GridRow.of(number, [_json_text(item.get(key)) for key in keys])
        if isinstance(item, dict)
        else GridRow(number, ("?",), "this is not a complete JSON object")
        for number, item in items
    ]


def _json_or_none(text: str) -> object:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None


def _json_text(value: object) -> str:
    if isinstance(value, list):
        return "\n".join(_json_text(item) for item in value)
    if value is None or isinstance(value, str):
        return without_debris(value or "")
    return json.dumps(value, ensure_ascii=False)
