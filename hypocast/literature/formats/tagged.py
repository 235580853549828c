"""The layout that MEDLINE text and RIS share: a tag, a dash, and a value that may run on."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from hypocast.literature.markup import plain_text

_TAGGED = re.compile(r"([A-Z][A-Z0-9]{1,3})(\s{0,3})[-–—](?:\s+(.*))?$")


@dataclass
class TaggedRecord:
    line: int
    values: dict[str, list[str]] = field(default_factory=dict)

    def all(self, *tags: str) -> list[str]:
        """The values of the first of these tags that has any, as plain text."""
        for tag in tags:
            if found := [text for value in self.values.get(tag, ()) if (text := plain_text(value))]:
                return found
        return []

    def one(self, *tags: str) -> str:
        return next(iter(self.all(*tags)), "")


def tagged_records(
    text: str, *, opening: Sequence[str], closing: str = ""
) -> Iterator[TaggedRecord]:
    """A record begins at the first opening tag or, if that is lost, where another one repeats."""
    record: TaggedRecord | None = None
    values: list[str] = []
    closed = False
    for number, line, tagged in _lines(text):
        if not tagged:
            if values and line.strip():
                values[-1] += " " + line.strip()
            continue
        tag = tagged[1]
        if record and (closed or tag == opening[0] or (tag in opening and tag in record.values)):
            yield record
            record = None
        closed = tag == closing
        record = record or TaggedRecord(number)
        values = record.values.setdefault(tag, [])
        values.append(tagged[3] or "")
    if record:
        yield record


def _lines(text: str) -> Iterator[tuple[int, str, re.Match[str] | None]]:
    for number, line in enumerate(text.split("\n"), 1):
        # A running-on line is indented by six, and may itself begin like "DNA - ".
        tagged = None if line.startswith("     ") else _TAGGED.match(line.strip())
        yield number, line, tagged if tagged and (tagged[2] or len(tagged[1]) == 4) else None
