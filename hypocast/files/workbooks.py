"""The worksheets of an xlsx file as grids of text."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, time
from functools import partial
from typing import Any

from hypocast.errors import InputError
from hypocast.files.grids import Grid, GridRow
from hypocast.files.opening import WHOLE_FILE_LIMIT, check_size

_LAST_ROW = 1_048_576


def is_workbook(data: bytes) -> bool:
    return data.startswith(b"PK\x03\x04")


def workbook_grids(data: bytes, name: str) -> dict[str, Grid]:
    """Each worksheet by its title, the hidden ones last."""
    import openpyxl

    with _reading(name):
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            check_size(name, sum(part.file_size for part in archive.infolist()), WHOLE_FILE_LIMIT)
        book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
    grids = {}
    for sheet in sorted(book.worksheets, key=lambda sheet: sheet.sheet_state != "visible"):
        label = name if len(book.worksheets) == 1 else f"{name}, sheet {sheet.title}"
        grids[sheet.title] = Grid(label, partial(_rows, sheet, label))
    return grids


@contextmanager
def _reading(name: str) -> Iterator[None]:
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", module="openpyxl")  # About styles that it drops.
            yield
    except InputError:
        raise
    except Exception as error:  # openpyxl lets through whatever a damaged part raises.
        raise InputError(
            f"{name} is not a readable xlsx workbook. Unpack it if it is a zip archive, "
            "or save it again as xlsx or CSV."
        ) from error


def _rows(sheet: Any, name: str) -> Iterator[GridRow]:
    sheet.reset_dimensions()  # Some programs declare a wrong size, which would cut the table.
    rows = sheet.iter_rows()
    for number in range(1, _LAST_ROW + 1):
        with _reading(name):
            cells = next(rows, None)
            if cells is None:
                return
            row = GridRow.of(number, [_text(cell) for cell in cells])
        yield row


def _text(cell: Any) -> str:
    value = cell.value
    if value is None:
        return ""
    if isinstance(value, datetime):
        return str(value.date() if value.time() == time() else value)
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float) and value == int(value):
        padded = re.fullmatch("0+", cell.number_format or "")
        return str(int(value)).zfill(len(padded[0]) if padded else 0)
    return re.sub(r"(?:_x000D_|\r)\n?", "\n", str(value))
