"""Printing. Outside text is never read as markup, and cannot send codes to the terminal."""

import re
import sys
from collections.abc import Collection, Iterable, Sequence

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def console(*, stderr: bool = False) -> Console:
    stream = sys.stderr if stderr else sys.stdout
    width = None if stream.isatty() else 200
    return Console(file=stream, markup=False, highlight=False, emoji=False, width=width)


def plain(value: object, style: str = "") -> Text:
    return Text(_CONTROL.sub("�", "" if value is None else str(value)), style)


def say(text: object = "", style: str = "", *, stderr: bool = False) -> None:
    console(stderr=stderr).print(plain(text, style), soft_wrap=True)


def show_table(
    header: Sequence[str], rows: Iterable[Sequence[object]], *, right: Collection[int] = ()
) -> None:
    """`right` gives the positions of the columns of numbers."""
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for position, name in enumerate(header):
        table.add_column(
            plain(name), justify="right" if position in right else "left", overflow="fold"
        )
    for row in rows:
        table.add_row(*map(plain, row))
    for line in console().render_lines(table, pad=False):
        say("".join(segment.text for segment in line).rstrip())


def dollars(amount: float | None) -> str:
    return "no price" if amount is None else f"${amount:,.2f}"
