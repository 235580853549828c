"""The words of a title or abstract that say what it is about."""

import math
import re
from collections import Counter

from hypocast.literature.preprints.names import folded

_WORD = re.compile(r"[^\W_]+")
_COMMON = frozenset(
    """a about above across after against all also although among an and another any are as at be
    because been before being between both but by can could did do does during each either for from
    further had has have here how however if in into is it its may might more most much no nor not
    of on one only or other our over per s several should since so some such than that the their
    them then there therefore these they this those through thus to together toward towards two
    under until up upon us use used using versus via vs was we well were what when where whereas
    whether which while who whose why will with within without would yet
    abstract aim aims analysis approach associated background based conclusion conclusions data
    demonstrate evidence find findings found identified identify including indicate method methods
    new novel objective objectives observed provide remain remains result results reveal revealed
    reveals role show showed shown significant significantly studies study suggest""".split()  # noqa: SIM905
)
_ENDING = re.compile(r"(?<=\w{3})(?:ations?|ions?|ing|ies|ed|es|e|s|y)$")
_STEM_LETTERS = 7


def content_words(text: str) -> list[str]:
    return [word for word in _WORD.findall(folded(text)) if word not in _COMMON]


def stems(text: str) -> Counter[str]:
    """Counts in which `regulates` and `regulation` are one word. Gene names stay whole."""
    return Counter(
        _ENDING.sub("", word)[:_STEM_LETTERS] if word.isalpha() else word
        for word in content_words(text)
    )


def cosine(first: Counter[str], second: Counter[str]) -> float:
    """Of logarithmic counts, so that one repeated word does not decide."""
    left, right = (
        {word: 1 + math.log(count) for word, count in counts.items()} for counts in (first, second)
    )
    shared = sum(weight * right.get(word, 0) for word, weight in left.items())
    return shared and shared / (math.hypot(*left.values()) * math.hypot(*right.values()))


def telling_words(title: str, abstract: str, count: int) -> list[str]:
    """The title's words likeliest to be in any version: those the abstract repeats."""
    repeats = Counter(content_words(abstract))
    words = [word for word in dict.fromkeys(content_words(title)) if not word.isdigit()]

    def weight(word: str) -> tuple[bool, bool, int]:
        return repeats[word] > 0, not word.isalpha(), len(word) * min(repeats[word] or 1, 3)

    return sorted(words, key=weight, reverse=True)[:count]
