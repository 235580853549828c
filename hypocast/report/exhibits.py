"""The parts that a page is made of."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from markupsafe import Markup

from hypocast.report.numbers import Shown, Unit
from hypocast.statistics.estimate import Estimate

Cell = Estimate | str | float | None

_SENTENCE_END = re.compile(r"(?<=\.) (?=[A-Z\d])")


@dataclass(frozen=True)
class Column:
    title: str
    unit: Unit | Literal["text", "dollars"] = "text"

    def shown(self, cell: Cell) -> Shown | None:
        if not isinstance(cell, Estimate) or self.unit == "text" or self.unit == "dollars":
            return None
        return Shown(cell, self.unit)

    def notes(self, cell: Cell) -> list[str]:
        shown = self.shown(cell)
        if not shown or not shown.row.note or (shown.is_plain and shown.number is not None):
            return []
        return _SENTENCE_END.split(shown.row.note)


GROUP_COLUMNS = (Column("Generator"), Column("Method"))


@dataclass(frozen=True, kw_only=True)
class Table:
    name: str
    title: str
    caption: str
    columns: Sequence[Column]
    rows: Sequence[Sequence[Cell]]
    if_empty: str = ""
    """With a reason, an empty table keeps its place and its number. Without, it is left out."""
    folded: bool = False
    """Closed on a screen until it is asked for."""

    @cached_property
    def notes(self) -> list[str]:
        """Sentence by sentence, since many rows share part of a note."""
        cells = (pair for row in self.rows for pair in self.cells(row))
        return list(dict.fromkeys(note for column, cell in cells for note in column.notes(cell)))

    def note_numbers(self, column: Column, cell: Cell) -> str:
        numbers = sorted({self.notes.index(note) + 1 for note in column.notes(cell)})
        return ",".join(map(str, numbers))

    def cells(self, row: Sequence[Cell]) -> list[tuple[Column, Cell]]:
        """Leaves out the columns in which no row has anything."""
        pairs = enumerate(zip(self.columns, row, strict=True))
        return [pair for at, pair in pairs if any(r[at] not in (None, "") for r in self.rows)]


@dataclass(frozen=True, kw_only=True)
class Figure:
    name: str
    title: str
    caption: str
    description: str
    """What it shows, for someone who cannot see it."""
    svg: bytes


@dataclass(frozen=True)
class Section:
    name: str
    title: str
    introduction: str
    exhibits: Sequence[Table | Figure | None]

    @property
    def present(self) -> list[Table | Figure]:
        return [
            each
            for each in self.exhibits
            if each and (isinstance(each, Figure) or each.rows or each.if_empty)
        ]


@dataclass(frozen=True)
class Statement:
    """A finding or a limit."""

    lead: str
    text: Markup | str
    details: Sequence[str] = ()
    section: str = ""
    """Where the figures behind it are."""


def sentence(pattern: str, *values: object) -> Markup:
    """Fills each `{}` with a value, which stays text unless it is an estimate or a sentence."""
    return Markup(pattern).format(*values)


def joined(*sentences: Markup | str) -> Markup:
    return Markup(" ").join(filter(None, sentences))
