"""A lab's file of hypotheses and open questions."""

import difflib
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from hypocast.errors import InputError
from hypocast.files.headers import MissingColumns, name_key, nearest_hint
from hypocast.files.tabular import Line, Sheet, read_table
from hypocast.files.values import is_missing

_SPELLINGS = {
    "question": ("questions", "research question", "open question", "вопрос"),
    "background": ("context", "контекст"),
    "hypothesis": ("hypotheses", "hypothesis text", "гипотеза"),
}
_LIKENESS_OF_A_TYPO = 0.8
_TOTALS = ("total", "totals", "grandtotal", "sum", "итого", "всего")


@dataclass(frozen=True)
class Entry:
    """One row. Without a hypothesis it is an open question."""

    question: str
    background: str
    hypothesis: str
    others: tuple[str, ...]
    """The cells under `LabFile.other_columns`."""
    where: str


@dataclass(frozen=True)
class LabFile:
    path: Path
    entries: list[Entry]
    other_columns: tuple[str, ...]


def read_lab_file(
    path: Path,
    *,
    columns: Mapping[str, str] | None = None,
    sheet: str | None = None,
    question: str | None = None,
) -> LabFile:
    """Every row of a CSV, xlsx or JSON Lines file. A row that cannot be read stops it all.

    Args:
        path: The file.
        columns: For `question`, `background` or `hypothesis`, the header of its column.
        sheet: The worksheet; by default the first that has the columns.
        question: The question of every row that gives none.
    """
    mapped = _checked(columns or {})
    sources = {field: mapped.get(field, field) for field in _SPELLINGS}
    wanted = {field: others for field, others in _SPELLINGS.items() if field not in mapped}
    required = {*mapped.values(), sources["hypothesis" if question else "question"]}
    try:
        table = read_table(path, wanted=wanted, required=sorted(required), sheet=sheet)
    except MissingColumns as error:
        raise InputError(
            f"{error} Name a column with --column question=HEADER, or give one question for all "
            "rows with --question."
        ) from error
    if not len(table):
        raise InputError(f"{table.name} has a header but no rows.")
    others = _other_columns(table)
    _refuse_typos(table, sources, list(others.values()))
    entries = [_entry(line, sources, list(others), (question or "").strip()) for line in table]
    return LabFile(path, _with_backgrounds(entries), tuple(others.values()))


def _checked(columns: Mapping[str, str]) -> dict[str, str]:
    for field in columns:
        if name_key(field) not in _SPELLINGS:
            raise InputError(
                f"--column names {field!r}, which is no field.{nearest_hint(field, _SPELLINGS)} "
                f"The fields are: {', '.join(_SPELLINGS)}."
            )
    if len(set(map(name_key, columns.values()))) < len(columns):
        raise InputError("--column gives one column for two fields. Give each its own.")
    return {name_key(field): header for field, header in columns.items()}


def _other_columns(table: Sheet) -> dict[int, str]:
    """Headers by position. A column without a header is kept if it holds anything."""
    filled = {at for line in table for at, cell in enumerate(line.row.cells) if cell}
    named = {at: header for at, header in enumerate(table.header) if header}
    unused = sorted({*filled, *named} - set(table.positions.values()))
    return {at: named.get(at, f"column {at + 1}") for at in unused}


def _refuse_typos(table: Sheet, sources: Mapping[str, str], others: Sequence[str]) -> None:
    """Unseen hypotheses would turn every row into an open question, which costs money."""
    by_key = {name_key(header): header for header in others}
    for field in (field for field, source in sources.items() if source not in table.fields):
        close = difflib.get_close_matches(field, by_key, n=1, cutoff=_LIKENESS_OF_A_TYPO)
        if close := close or [key for key in by_key if field == "hypothesis" and field in key]:
            raise InputError(
                f"{table.name} has no column {field!r}, but has {by_key[close[0]]!r}. If that is "
                f'the one, add --column "{field}={by_key[close[0]]}". If not, add an empty column '
                f"{field!r}."
            )


def _entry(line: Line, sources: Mapping[str, str], others: Sequence[int], question: str) -> Entry:
    cells = {field: line.text(source) for field, source in sources.items()}
    texts = {field: "" if is_missing(cell) else cell for field, cell in cells.items()}
    if not (texts["question"] or question):
        raise line.error("the question is empty. Repeat it in each row, or remove the row.")
    if totals := [text for text in texts.values() if name_key(text) in _TOTALS]:
        raise line.error(f"{totals[0]!r} seems to begin a row of totals. Remove the row.")
    if "\n" in texts["hypothesis"]:
        header = line.sheet.header[line.sheet.positions[sources["hypothesis"]]]
        if name_key(header) == "hypotheses":
            raise line.error(
                f"{header!r} seems to hold a list. Give each hypothesis its own row or, if this "
                "is one hypothesis, name the column 'hypothesis'."
            )
    row = dict(enumerate(line.row.cells))
    return Entry(
        question=texts["question"] or question,
        background=texts["background"],
        hypothesis=texts["hypothesis"],
        others=tuple(row.get(at, "") for at in others),
        where=line.where,
    )


def _with_backgrounds(entries: Sequence[Entry]) -> list[Entry]:
    """People write a question's background once, beside its first hypothesis."""
    given: dict[str, set[str]] = defaultdict(set)
    for entry in entries:
        given[entry.question].update(filter(None, [entry.background]))
    for entry in entries:
        if not entry.background and len(given[entry.question]) > 1:
            raise InputError(
                f"{entry.where}: the background is empty, and other rows give this question "
                "different ones. Fill in the one that is meant."
            )
    return [
        replace(entry, background=entry.background or min(given[entry.question], default=""))
        for entry in entries
    ]
