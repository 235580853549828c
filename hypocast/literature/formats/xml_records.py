"""Cutting a stream of PubMed XML into records, each to be parsed by itself.

A parser stops for good at the first fault in a document. Cutting first keeps a damaged record
from losing the rest, and reads files that were joined, or saved without their outer element.
"""

import codecs
import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import BinaryIO

from hypocast.errors import InputError
from hypocast.files.decoding import wide_encoding
from hypocast.files.opening import MEGABYTE, check_size
from hypocast.literature.markup import xml_encoding, xml_text

RECORD_LIMIT = 20 * MEGABYTE

_CHUNK = 1 << 18
_LONGEST_TAG = 1000
_LANDMARK = re.compile(
    rb"<(?:(?P<end>/)?Pubmed(?:Book)?Article(?P<set>Set)?(?:\s[^<>]*?)?(?P<empty>/)?>"
    rb"|!--.*?-->|!\[CDATA\[.*?\]\]>|(?P<unfinished>!--|!\[CDATA\[)"
    rb"|ERROR>(?P<error>[^<]*))",
    re.DOTALL,
)


@dataclass(frozen=True)
class RawRecord:
    text: str
    damage: str | None = None


def xml_records(stream: BinaryIO, origin: str) -> Iterator[RawRecord]:
    head = stream.read(_CHUNK)
    chunks: Iterator[bytes] = itertools.chain([head], iter(lambda: stream.read(_CHUNK), b""))
    encoding = xml_encoding(head)
    if wide_encoding(head):
        chunks = (text.encode() for text in codecs.iterdecode(chunks, encoding, "replace"))
        encoding = "utf-8"
    cutter = _Cutter(origin, encoding)
    for chunk in chunks:
        yield from cutter.feed(chunk)
        if not cutter.is_pubmed:
            break
    yield from cutter.finish()


class _Cutter:
    def __init__(self, origin: str, encoding: str) -> None:
        self.is_pubmed = False
        self._origin, self._encoding = origin, encoding
        self._buffer = b""
        self._scanned = 0
        self._record_start: int | None = None
        self._in_set = False

    def feed(self, chunk: bytes) -> Iterator[RawRecord]:
        self._buffer += chunk
        for landmark in _LANDMARK.finditer(self._buffer, self._scanned):
            if landmark["unfinished"]:
                self._scanned = landmark.start()
                break
            self._scanned = landmark.end()
            if landmark["error"] is not None:
                said = xml_text(landmark["error"], self._encoding).strip()[:200]
                raise InputError(f"{self._origin} holds an error from PubMed, not records: {said}")
            if not landmark[0].startswith(b"<!"):
                yield from self._at_tag(landmark)
        else:
            self._scanned = max(self._scanned, len(self._buffer) - _LONGEST_TAG)
        self._forget_what_was_read()
        check_size(f"A record of {self._origin}", len(self._buffer), RECORD_LIMIT)

    def finish(self) -> Iterator[RawRecord]:
        if not self.is_pubmed:
            raise InputError(f"{self._origin} is not PubMed XML: it has no PubmedArticle element.")
        if self._record_start is not None or self._in_set:
            yield self._take(len(self._buffer), "the file is cut off here; download it again")

    def _at_tag(self, tag: re.Match[bytes]) -> Iterator[RawRecord]:
        self.is_pubmed = True
        if tag["end"] and not tag["set"]:
            unopened = self._record_start is None
            yield self._take(tag.end(), "the record's opening tag is lost" if unopened else None)
            return
        if self._record_start is not None:
            yield self._take(tag.start(), "the record is never closed")
        if tag["set"]:
            self._in_set = not (tag["end"] or tag["empty"])
        else:
            self._record_start = tag.start()

    def _take(self, end: int, damage: str | None) -> RawRecord:
        start, self._record_start = self._record_start, None
        data = b"" if start is None else self._buffer[start:end]
        return RawRecord(xml_text(data, self._encoding), damage)

    def _forget_what_was_read(self) -> None:
        done = self._scanned if self._record_start is None else self._record_start
        self._buffer = self._buffer[done:]
        self._scanned -= done
        if self._record_start is not None:
            self._record_start = 0
