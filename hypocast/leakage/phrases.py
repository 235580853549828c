"""Word-for-word comparison that ignores case, spacing and punctuation."""

import re
import unicodedata
from collections.abc import Iterable


def words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", text).casefold())


def spaced(text: str) -> str:
    """The words with a space on each side, so that `in` matches whole words only."""
    return f" {' '.join(words(text))} "


def copied_phrase(source: str, text: str, length: int) -> str | None:
    """A run of `length` words of `source`, or all of a shorter `source`, that `text` repeats."""
    source_words, haystack = words(source), spaced(text)
    length = min(length, len(source_words))
    for start in range(len(source_words) - length + 1 if length else 0):
        phrase = " ".join(source_words[start : start + length])
        if f" {phrase} " in haystack:
            return phrase
    return None


def named_in(text: str, names: Iterable[str]) -> list[str]:
    haystack = spaced(text)
    return [name for name in names if words(name) and spaced(name) in haystack]
