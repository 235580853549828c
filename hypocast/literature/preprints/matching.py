"""Whether two records are versions of one work, when the title may have been rewritten."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, Protocol

from hypocast.literature.preprints.names import people
from hypocast.literature.preprints.words import cosine, stems

Verdict = Literal["sure", "unsure", "no"]

_SHORTEST_ABSTRACT_STEMS = 15
_SHORTEST_SURE_TITLE_STEMS = 4
_MOST_AUTHORS = 60


class Described(Protocol):
    @property
    def title(self) -> str: ...
    @property
    def abstract(self) -> str: ...
    @property
    def authors(self) -> Sequence[str]: ...


@dataclass(frozen=True)
class Match:
    """Likenesses from 0 to 1. One is missing when either record lacks that part."""

    title: float
    text: float | None
    """Title and abstract together."""
    team: float | None
    distinct_title: bool
    """Whether the titles are too long to agree by chance."""

    @property
    def verdict(self) -> Verdict:
        if self._is_sure():
            return "sure"
        return "unsure" if self._is_likely() else "no"

    def _is_sure(self) -> bool:
        same_title = self.title >= 0.9 and self.distinct_title
        if self.team is None:
            return (self.text or 0) >= 0.85 or (same_title and (self.text or 0) >= 0.5)
        if self.text is None:
            return self.team >= 0.5 and same_title
        return self.team >= 0.5 and (self.text >= 0.75 or (same_title and self.text >= 0.5))

    def _is_likely(self) -> bool:
        """The more the teams agree, the less the words need to."""
        if self.team is None:
            title_needed, words_needed = 0.4, 0.48
        elif self.team == 0:
            title_needed, words_needed = 0.9, 1.0
        else:
            title_needed, words_needed = min(1.2 - self.team, 0.9), 0.66 - 0.36 * self.team
        if self.text is None:
            return self.title >= title_needed
        return self.text + self.title / 4 >= words_needed or self.title >= max(title_needed, 0.7)

    def __str__(self) -> str:
        parts = {"title": self.title, "text": self.text, "authors": self.team}
        return ", ".join(f"{name} {part:.2f}" for name, part in parts.items() if part is not None)


def compare(first: Described, second: Described) -> Match:
    titles = stems(first.title), stems(second.title)
    abstracts = stems(first.abstract), stems(second.abstract)
    has_text = min(map(len, abstracts)) >= _SHORTEST_ABSTRACT_STEMS
    return Match(
        title=cosine(*titles),
        text=cosine(titles[0] + abstracts[0], titles[1] + abstracts[1]) if has_text else None,
        team=_team_likeness(first.authors, second.authors),
        distinct_title=min(map(len, titles)) >= _SHORTEST_SURE_TITLE_STEMS,
    )


def _team_likeness(first: Sequence[str], second: Sequence[str]) -> float | None:
    """Revision adds authors and keeps the first; a laboratory's next paper has another first."""
    fewer, more = sorted((people(_ends(first)), people(_ends(second))), key=len)
    if not fewer:
        return None
    shared = sum(any(name.may_be(other) for other in more) for name in fewer)
    if fewer[0].may_be(more[0]):
        lead = 1.0
    else:
        lead = 0.25 * sum(
            any(team[0].may_be(name) for name in other[:3])
            for team, other in ((fewer, more), (more, fewer))
        )
    return 0.4 * shared / len(fewer) + 0.3 * shared / len(more) + 0.3 * lead


def _ends(authors: Sequence[str]) -> Sequence[str]:
    """A consortium's thousand names would be compared pair by pair."""
    if len(authors) <= _MOST_AUTHORS:
        return authors
    return [*authors[: _MOST_AUTHORS - 10], *authors[-10:]]
