"""Lists as people type them."""

import json
import re
from contextlib import suppress

_BULLET = re.compile(r"^(?:[-*–]\s+|•\s*|\(?\d{1,4}[.)]\s+)")
_SEPARATOR_OUTSIDE_BRACKETS = re.compile(r"[;|](?![^()]*\))")


def without_bullet(item: str) -> str:
    return _BULLET.sub("", item.strip())


def split_items(cell: str) -> list[str]:
    """The items in one cell: a line each, between semicolons or bars, or a JSON list."""
    with suppress(ValueError, RecursionError):
        if isinstance(listed := json.loads(cell), list):
            cell = "\n".join(map(str, listed)) + "\n"
    parts = cell.split("\n") if "\n" in cell else _SEPARATOR_OUTSIDE_BRACKETS.split(cell)
    return [item for part in parts if (item := without_bullet(part).rstrip("; "))]
