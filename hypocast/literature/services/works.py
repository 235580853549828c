"""A work as Crossref, OpenAlex, Europe PMC or bioRxiv describes it."""

import re
from dataclasses import dataclass
from datetime import date

_RESOLVER = re.compile(r"^(?:https?://(?:dx\.)?doi\.org/|doi:)")


@dataclass(frozen=True, kw_only=True)
class Work:
    work_id: str
    """The DOI, else an address or the service's own id."""
    doi: str | None = None
    """In lower case. A version suffix is kept, since some servers register each version apart."""
    title: str = ""
    abstract: str = ""
    authors: tuple[str, ...] = ()
    posted: date | None = None
    """The earliest day that the record shows; a missing month or day is the first."""
    preprints: tuple["Work", ...] = ()
    """Earlier versions that the record links to."""
    published_as: tuple[str, ...] = ()
    """DOIs and PMIDs of the articles that the record says it became."""
    retracted: bool = False
    open_pmcid: str | None = None
    """PubMed Central's id, if the full text is open."""


def registered_doi(text: str | None) -> str | None:
    """The DOI in a service's DOI field, version and all."""
    return _RESOLVER.sub("", (text or "").strip().lower()) or None


def iso_day(text: str | None) -> date | None:
    try:
        return date.fromisoformat((text or "")[:10])
    except ValueError:
        return None


def earliest(*days: date | None) -> date | None:
    return min((day for day in days if day), default=None)
