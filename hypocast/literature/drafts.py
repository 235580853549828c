"""What a reader has found in a record, and the rules that make a Paper of it in any format."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field

from hypocast.digests import content_id
from hypocast.errors import InputError
from hypocast.files.dates import AmbiguousDate, DayOrder, Period, parse_period
from hypocast.files.values import is_missing
from hypocast.literature.citations import publication_period
from hypocast.literature.identifiers import date_in_doi, normalise_doi, normalise_pmid
from hypocast.literature.papers import Paper

_RETRACTED_TITLE = re.compile(r"\[?(?:retracted(?: article)?|withdrawn)\s*[:\]]", re.IGNORECASE)


@dataclass
class Draft:
    """A record being read. A value that cannot be read is noted in `problems`."""

    origin: str
    pmid: str | None = None
    doi: str | None = None
    pmcid: str | None = None
    title: str = ""
    abstract: str = ""
    authors: list[str] = field(default_factory=list)
    journal: str = ""
    publication_types: list[str] = field(default_factory=list)
    issue: Period | None = None
    electronic: Period | None = None
    entered: Period | None = None
    preprint_links: list[str] = field(default_factory=list)
    from_pubmed: bool = False
    retracted: bool = False
    problems: list[str] = field(default_factory=list)

    def identify(self, *, pmid: str = "", doi: str = "") -> None:
        self.pmid = self._identifier("PMID", pmid, normalise_pmid)
        self.doi = self._identifier("DOI", doi, normalise_doi)

    def period(self, text: str, order: DayOrder | None = None) -> Period | None:
        """An ambiguous date refuses the file: the fault is in how it was saved, not in a record."""
        if is_missing(text):
            return None
        try:
            return parse_period(text, order)
        except AmbiguousDate as error:
            raise InputError(f"{self.origin}: the date {text!r} {error}.") from None
        except ValueError as error:
            self.problems.append(f"{text[:80]!r} {error}")
            return None

    def paper(self) -> Paper:
        if not (self.pmid or self.doi or self.title or self.abstract or self.problems):
            self.problems.append("the record has no PMID, DOI, title or abstract")
        published = publication_period(self.issue, self.electronic)
        days = [period.first for period in (published, self.entered) if period]
        if self.doi and (in_doi := date_in_doi(self.doi)):
            days.append(in_doi)
        return Paper(
            paper_id=self.pmid or self.doi or self._content_id(),
            pmid=self.pmid,
            doi=self.doi,
            pmcid=self.pmcid,
            title=self.title,
            abstract=self.abstract,
            authors=tuple(filter(None, self.authors)),
            journal=self.journal,
            publication_types=tuple(dict.fromkeys(filter(None, self.publication_types))),
            published=published.first if published else None,
            published_precision=published.precision if published else "day",
            entered=self.entered.first if self.entered else None,
            first_public=min(days, default=None),
            preprint_links=tuple(self.preprint_links),
            from_pubmed=self.from_pubmed,
            retracted=self._is_retracted(),
            origin=self.origin,
            problem="; ".join(self.problems) or None,
        )

    def _identifier(self, name: str, text: str, read: Callable[[str], str | None]) -> str | None:
        identifier = read(text)
        if identifier is None and not is_missing(text):
            self.problems.append(f"{text[:80]!r} is not a {name}")
        return identifier

    def _is_retracted(self) -> bool:
        return (
            self.retracted
            or "retracted publication" in map(str.lower, self.publication_types)
            or bool(_RETRACTED_TITLE.match(self.title))
        )

    def _content_id(self) -> str:
        if self.problems:  # Two unreadable records may look alike; each gets a line in the log.
            return content_id("unread", self.origin, self.problems)
        return content_id("paper", self.title, self.abstract, self.authors)
