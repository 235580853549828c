"""Reading tasks that people wrote from a CSV, xlsx or JSON Lines file."""

import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from itertools import product
from pathlib import Path
from typing import TypeVar

from hypocast.digests import content_id
from hypocast.errors import InputError
from hypocast.files.dates import AmbiguousDate, parse_period
from hypocast.files.headers import MissingColumns, name_key, nearest_hint
from hypocast.files.lists import split_items
from hypocast.files.tabular import Line, Sheet, read_table
from hypocast.files.values import is_missing, parse_integer
from hypocast.literature.identifiers import normalise_doi, normalise_pmid

Value = TypeVar("Value")
Columns = Mapping[str, str | Sequence[str]]

_SPELLINGS = {
    "background": ("context",),
    "question": ("research question",),
    "reference": ("reference answer", "reference result"),
    "key_elements": ("key element", "key points"),
    "date": ("first public", "public date", "publication date", "published"),
    "id": ("task id", "source id", "paper id"),
    "title": ("paper title",),
    "doi": (),
    "pmid": ("pubmed id",),
    "hint": ("hint rating",),
}
_REQUIRED = ("background", "question", "reference", "key_elements", "date")
_SYNONYMS = {"firstpublic": "date", "sourceid": "id", "taskid": "id"}


@dataclass(frozen=True)
class ReadyTask:
    """One row of a tasks file."""

    source_id: str
    """The row's id, else its PMID, else its DOI, else an id made from its wording."""
    background: str
    question: str
    reference: str
    key_elements: tuple[str, ...]
    first_public: date | None
    title: str = ""
    doi: str | None = None
    pmid: str | None = None
    hint: int | None = None
    where: str = ""
    """The file and the row."""
    problem: str | None = None
    """Why the row could not be read in full. Such a row has no date, so it cannot be admitted."""


def read_tasks_file(
    path: Path, *, columns: Columns | None = None, sheet: str | None = None
) -> list[ReadyTask]:
    """Every row of the file, in order, the unreadable ones with their `problem`.

    Args:
        path: A CSV, xlsx or JSON Lines file.
        columns: For a field, the header of its column or of several. Texts are joined, and of
            several dates the earliest counts. Other fields are found by their own names.
        sheet: The worksheet; by default the first that has the columns.

    Raises:
        InputError: The file cannot be read, lacks a column or has an ambiguous date.
    """
    mapped = _by_field(columns or {})
    sources = {field: mapped.get(field, (field,)) for field in _SPELLINGS}
    wanted = {field: spellings for field, spellings in _SPELLINGS.items() if field not in mapped}
    required = dict.fromkeys(name for field in (*_REQUIRED, *mapped) for name in sources[field])
    try:
        table = read_table(path, wanted=wanted, required=required, sheet=sheet)
    except MissingColumns as error:
        raise InputError(f"{error} Name the column of each field under `columns`.") from error
    if not len(table):
        raise InputError(f"{table.name} has a header but no tasks.")
    _refuse_ambiguous_dates(table, sources["date"])
    tasks = _with_distinct_ids([_Row(line, sources).task() for line in table])
    # Without the folder, a study's log reads the same wherever the study lies.
    return [replace(task, where=task.where.replace(str(path), path.name, 1)) for task in tasks]


def _refuse_ambiguous_dates(table: Sheet, names: Sequence[str]) -> None:
    """The fault is in how the file was saved, not in one row."""
    for line, name in product(table, names):
        try:
            parse_period("" if line.damage else line.text(name), table.day_order(name))
        except AmbiguousDate as error:
            raise line.error(f"the date {line.text(name)!r} {error}.") from None
        except ValueError:
            continue  # The row's own problem.


def _by_field(columns: Columns) -> dict[str, tuple[str, ...]]:
    fields = {name_key(field): field for field in _SPELLINGS} | _SYNONYMS
    mapped = {}
    for given, names in columns.items():
        if name_key(given) not in fields:
            raise InputError(
                f"`columns` names {given!r}, which is no field of a task."
                f"{nearest_hint(given, _SPELLINGS)} The fields are: {', '.join(_SPELLINGS)}."
            )
        if not names:
            raise InputError(f"`columns` names no column for {given!r}.")
        mapped[fields[name_key(given)]] = (names,) if isinstance(names, str) else tuple(names)
    return mapped


class _Row:
    def __init__(self, line: Line, sources: Mapping[str, Sequence[str]]) -> None:
        self._line, self._sources = line, sources
        self._problems: dict[str, None] = {}

    def task(self) -> ReadyTask:
        background, question = self._text("background"), self._text("question")
        doi, pmid = self._first("doi", _doi), self._first("pmid", _pmid)
        hint = self._first("hint", _hint)
        days = self._read("date", self._line.day)
        elements = [each for cell in self._cells("key_elements") for each in split_items(cell)]
        given_id = "-".join(re.sub(r"^(\d+)\.0$", r"\1", cell) for cell in self._cells("id"))
        return ReadyTask(
            source_id=given_id or pmid or doi or content_id("row", background, question),
            background=background,
            question=question,
            reference=self._text("reference"),
            key_elements=tuple(dict.fromkeys(elements)),
            first_public=None if self._problems else min(days, default=None),
            title=" ".join(self._text("title").split()),
            doi=doi,
            pmid=pmid,
            hint=hint,
            where=self._line.where,
            problem=" ".join(self._problems) or None,
        )

    def _text(self, field: str) -> str:
        return "\n\n".join(self._cells(field))

    def _cells(self, field: str) -> list[str]:
        return [text for text in self._read(field, self._line.text) if not is_missing(text)]

    def _first(self, field: str, parse: Callable[[str], Value]) -> Value | None:
        return next(iter(self._read(field, lambda name: self._line.parsed(name, parse))), None)

    def _read(self, field: str, read: Callable[[str], Value | None]) -> list[Value]:
        try:
            return [value for name in self._sources[field] if (value := read(name)) is not None]
        except InputError as error:
            self._problems[str(error).removeprefix(f"{self._line.where}: ")] = None
            return []


def _doi(text: str) -> str:
    if doi := normalise_doi(text):
        return doi
    raise ValueError("is not a DOI")


def _pmid(text: str) -> str:
    if pmid := normalise_pmid(text):
        return pmid
    raise ValueError("is not a PMID")


def _hint(text: str) -> int:
    if (hint := parse_integer(text)) in (0, 1, 2):
        return hint
    raise ValueError("is not 0, 1 or 2")


def _with_distinct_ids(tasks: Sequence[ReadyTask]) -> list[ReadyTask]:
    """One paper may give several tasks, and each needs its own line in the cohort's log."""
    given = {task.source_id for task in tasks}
    seen: Counter[str] = Counter()
    distinct = []
    for task in tasks:
        name = task.source_id
        seen[name] += 1
        while seen[name] > 1 and f"{name}~{seen[name]}" in given:
            seen[name] += 1
        distinct.append(replace(task, source_id=f"{name}~{seen[name]}") if seen[name] > 1 else task)
    return distinct
