"""An invented article, with everything that will ever be known of it."""

import re
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property
from typing import Literal, get_args

from hypocast.settings.literature import PreprintSource
from hypocast.simulator.literature.statements import Effect

ALL_WAYS: tuple[PreprintSource, ...] = get_args(PreprintSource)
DOI_PREFIX = "10.5555/simulated."
"""Crossref keeps this prefix for tests."""

Kind = Literal[
    "plain",
    "early_preprint",
    "late_preprint",
    "unsure_match",
    "preprint_indexed_later",
    "retracted",
    "retracted_later",
    "short_abstract",
    "review",
    "unsuitable",
    "leaky",
    "test",
    "added",
]

_WORD = re.compile(r"[^\W_]+")
_NEW_PREFIX_FROM = date(2025, 12, 1)


def words(text: str) -> list[str]:
    return _WORD.findall(text.lower())


def searchable(*texts: str) -> str:
    """A phrase is in one of the texts when its own searchable form is a part of theirs."""
    return "|".join(f" {' '.join(words(text))} " for text in texts)


@dataclass(frozen=True, kw_only=True)
class Preprint:
    posted: date
    """The first version's day."""
    ways: tuple[PreprintSource, ...] = ALL_WAYS
    """The only ways that find it."""
    indexed: date | None = None
    """No way finds it before this day."""
    title: str | None = None
    """The article's own, unless given; so is the abstract."""
    abstract: str | None = None
    revised: tuple[date, ...] = ()
    """The days of later versions. Records show the newest, as real ones often do."""
    server: Literal["biorxiv", "medrxiv", "research_square"] = "biorxiv"
    same_work: bool = True
    """False for another work of the same authors."""


@dataclass(frozen=True, kw_only=True)
class Article:
    pmid: str
    kind: Kind
    title: str
    abstract: str
    authors: tuple[str, ...]
    """Each as 'Surname, Given'."""
    stands_in_for: str
    """The real journal whose name finds it in a search."""
    published: date
    entered: date
    indexed: date
    """The first day on which the services show it."""
    publication_types: tuple[str, ...] = ("Journal Article",)
    preprint: Preprint | None = None
    retracted_on: date | None = None
    full_text: Literal["open", "no_results", "restricted", "none"] = "none"
    effects: tuple[Effect, ...] = field(default=(), repr=False)
    """What its Results section and captions report."""

    @property
    def doi(self) -> str:
        return DOI_PREFIX + self.pmid

    @property
    def pmcid(self) -> str | None:
        return None if self.full_text == "none" else f"PMC{self.pmid}"

    @property
    def is_open(self) -> bool:
        return self.full_text in ("open", "no_results")

    @property
    def journal(self) -> str:
        return f"Simulated {self.stands_in_for}"

    def is_retracted(self, today: date) -> bool:
        return self.retracted_on is not None and self.retracted_on <= today

    def types(self, today: date) -> tuple[str, ...]:
        return self.publication_types + ("Retracted Publication",) * self.is_retracted(today)

    @cached_property
    def searchable_text(self) -> str:
        return searchable(self.title, self.abstract)

    @cached_property
    def posting(self) -> "Posting | None":
        return Posting(self, self.preprint) if self.preprint else None

    def posting_seen_by(self, way: PreprintSource, today: date) -> "Posting | None":
        return self.posting if self.posting and self.posting.is_seen_by(way, today) else None


@dataclass(frozen=True, eq=False)
class Posting:
    """A preprint as a record of its own."""

    article: Article
    preprint: Preprint

    @property
    def title(self) -> str:
        return self.preprint.title or self.article.title

    @property
    def abstract(self) -> str:
        return self.article.abstract if self.preprint.abstract is None else self.preprint.abstract

    @property
    def days(self) -> tuple[date, ...]:
        return (self.preprint.posted, *self.preprint.revised)

    @property
    def doi(self) -> str:
        """Without a version."""
        posted, number = self.preprint.posted, self.article.pmid
        if self.preprint.server == "research_square":
            return f"10.21203/rs.3.rs-{number}"
        return (
            f"{'10.1101' if posted < _NEW_PREFIX_FROM else '10.64898'}/{posted:%Y.%m.%d}.{number}"
        )

    @property
    def registrations(self) -> dict[str, date]:
        """Each registered DOI with the day that it shows, the newest last."""
        if self.preprint.server == "research_square":
            return {f"{self.doi}/v{number}": day for number, day in enumerate(self.days, 1)}
        return {self.doi: self.days[-1]}

    @property
    def newest_doi(self) -> str:
        return next(reversed(self.registrations))

    @cached_property
    def searchable_text(self) -> str:
        return searchable(self.title, self.abstract)

    def is_seen_by(self, way: PreprintSource, today: date) -> bool:
        since = max(self.article.indexed, self.preprint.indexed or self.preprint.posted)
        return way in self.preprint.ways and since <= today


def indexed_name(author: str) -> str:
    """`Surname G`."""
    surname, _, given = author.partition(", ")
    return f"{surname} {given[:1]}".strip()
