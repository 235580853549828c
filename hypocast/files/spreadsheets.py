"""Writing tables that are safe to open in a spreadsheet and that read back unchanged."""

import csv
import math
import re
from collections.abc import Iterable, Sequence
from datetime import datetime
from pathlib import Path
from typing import Any, TextIO

from hypocast.errors import InputError
from hypocast.files.atomic import replacing
from hypocast.files.grids import FORMULA_START

Rows = Iterable[Iterable[object]]

_LONGEST_XLSX_CELL = 32_767
_NOT_ALLOWED_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def write_csv(path: Path, header: Sequence[str], rows: Rows) -> None:
    with replacing(path) as temporary, temporary.open("w", encoding="utf-8", newline="") as file:
        print_csv(file, header, rows)


def print_csv(file: TextIO, header: Sequence[str], rows: Rows) -> None:
    """Text that a spreadsheet would run gets an apostrophe, which `read_table` takes off."""
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow(map(_guarded, header))
    writer.writerows(map(_guarded, row) for row in rows)


def write_xlsx(path: Path, header: Sequence[str], rows: Rows, *, sheet: str = "Sheet1") -> None:
    """One worksheet with a fixed header, wrapped text and columns sized to their content."""
    from openpyxl import Workbook
    from openpyxl.styles import Alignment, Font
    from openpyxl.utils import get_column_letter

    book = Workbook()
    page = book.worksheets[0]
    page.title, page.freeze_panes = sheet, "A2"
    wrapped = Alignment(wrap_text=True, vertical="top")
    for number, row in enumerate([header, *rows], 1):
        for column, value in enumerate(row, 1):
            cell = page.cell(number, column)
            _fill(cell, _plain(value), f"{path}, row {number}")
            cell.alignment = wrapped
    for column, cells in enumerate(page.columns, 1):
        cells[0].font = Font(bold=True)
        longest = max(len(str(cell.value or "")) for cell in cells)
        page.column_dimensions[get_column_letter(column)].width = min(max(longest + 2, 10), 70)
    with replacing(path) as temporary:
        book.save(temporary)


def _fill(cell: Any, value: object, where: str) -> None:
    if not isinstance(value, str):
        cell.value = value
        return
    if len(value) > _LONGEST_XLSX_CELL:
        raise InputError(f"{where}: a text is too long for an xlsx cell. Write CSV instead.")
    cell.value = _NOT_ALLOWED_IN_XML.sub(" ", value)
    cell.data_type = "s"
    cell.quotePrefix = bool(FORMULA_START.match(value))  # So it stays text when edited.


def _plain(value: object) -> object:
    if isinstance(value, float) and math.isnan(value):
        return None
    if isinstance(value, datetime):
        return value.isoformat()  # A spreadsheet's own times have no zone.
    if isinstance(value, tuple | list):
        return "\n".join(map(str, value))
    return value


def _guarded(value: object) -> object:
    plain = _plain(value)
    if not isinstance(plain, str):
        return plain
    # The csv module quotes only the line end it writes, so a lone \r would split the row.
    text = re.sub(r"\r\n?", "\n", plain)
    return f"'{text}" if FORMULA_START.match(text) else text
