"""One column's values, from the cells of a saved file and back."""

import json
import re
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from functools import cache, partial

from hypocast.files.headers import name_key
from hypocast.files.tabular import Line
from hypocast.files.values import is_missing, parse_integer, parse_number, parse_yes_no
from hypocast.storage.schema import Column

_OTHER_WORDS = {
    "complete": ("ok", "completed", "done", "success", "generated", "produced"),
    "short": ("partial", "incomplete"),
    "refused": ("refusal",),
    "truncated": ("cut off",),
    "unreadable": ("failed", "missing", "invalid"),
    "retired": ("not asked", "ineligible"),
    "confirmed": ("supported", "true", "yes", "1", "да", "подтверждено"),
    "refuted": ("contradicted", "false", "no", "0", "нет", "опровергнуто"),
}
_NO_PROBABILITY = {"notenoughdata", "insufficientdata", "недостаточноданных"}


def cell_reader(column: Column) -> Callable[[Line], object]:
    """Reads the column from any row; None for an empty cell."""
    name = column.name
    if column.sql_type == "DATE":
        return lambda line: _day(line, name)
    if column.sql_type == "TIMESTAMPTZ":
        return lambda line: line.moment(name)
    if column.sql_type == "VARCHAR[]":
        return lambda line: _items(line.text(name)) or None
    if column.sql_type == "VARCHAR" and not column.allowed:
        # "None" and "NA" can be ids or texts; they mean nothing only where nothing is allowed.
        if column.nullable:
            return lambda line: line.parsed(name, str)
        return lambda line: line.text(name) or None
    parse = cache(partial(_word if column.allowed else _number, column))
    return lambda line: line.parsed(name, parse)


def cell_text(value: object) -> object:
    """What to write so that `cell_reader` gives the value back."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, datetime):
        return value.isoformat()
    if isinstance(value, tuple):
        lines = "\n".join(value)
        plain = _items(lines) == value and not re.search(r"[\x00-\x09\x0b-\x1f]", lines)
        return lines if plain else json.dumps(value, ensure_ascii=False)
    # A file that holds a null byte is not text to any program, ours included.
    return value.replace("\x00", " ") if isinstance(value, str) else value


def _day(line: Line, name: str) -> object:
    """Doubt counts against a paper: a cutoff with no day is the last it could be."""
    period = line.period(name)
    return period and (period.last if name == "cutoff" else period.first)


def _items(text: str) -> tuple[str, ...]:
    """One item a line, or a JSON array."""
    if text.startswith("["):
        with suppress(ValueError, RecursionError):
            items = json.loads(text)
            if all(isinstance(item, str) for item in items):
                return tuple(items)
    return () if is_missing(text) else tuple(filter(None, map(str.strip, text.split("\n"))))


def _word(column: Column, text: str) -> str:
    allowed = [str(word) for word in column.allowed]
    if allowed == ["yes", "no"]:
        return "yes" if parse_yes_no(text) else "no"
    for word in allowed:
        if name_key(text) in map(name_key, (word, *_OTHER_WORDS.get(word, ()))):
            return word
    raise ValueError(f"is none of {', '.join(allowed)}")


def _number(column: Column, text: str) -> float | None:
    if column.sql_type == "BOOLEAN":
        return parse_yes_no(text)
    if column.name == "probability" and name_key(text) in _NO_PROBABILITY:
        return None
    number = parse_integer(text) if column.sql_type == "BIGINT" else parse_number(text)
    low, high = (column.bounds.low, column.bounds.high) if column.bounds else (None, None)
    if (low is not None and number < low) or (high is not None and number > high):
        raise ValueError(f"is below {low}" if high is None else f"is outside {low}–{high}")
    return number
