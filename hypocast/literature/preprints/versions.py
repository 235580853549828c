"""An earlier version of a paper, and the day on which it was first posted."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from typing import Literal, Self, cast

from hypocast.errors import Outage
from hypocast.literature.identifiers import date_in_doi, normalise_doi
from hypocast.literature.services import Services
from hypocast.literature.services.biorxiv import is_biorxiv_doi
from hypocast.literature.services.works import Work, earliest

Certainty = Literal["linked", "sure", "unsure"]

_CERTAINTIES = ("linked", "sure", "unsure")
_UNDATED = "undated"
# `/v2`, `.v2` and `-v2`; and `.2` after the article's number at eLife and on F1000's platforms.
_LATER_VERSION = re.compile(r"(.+[./_-]v|10\.(?:7554|12688)/[a-z0-9]+\.\d+\.)(?!1$)\d+")
_ARXIV = re.compile(r"arxiv(?::|\.org/(?:abs|pdf)/)(\d{4}\.\d{4,5})", re.IGNORECASE)


@dataclass(frozen=True)
class Version:
    match_id: str
    certainty: Certainty
    posted: date | None

    def __str__(self) -> str:
        return f"{self.posted or _UNDATED} {self.certainty} {self.match_id}"

    @classmethod
    def read(cls, text: str) -> Self:
        day, certainty, match_id = text.split(" ", 2)
        posted = None if day == _UNDATED else date.fromisoformat(day)
        return cls(match_id, cast(Certainty, certainty), posted)

    def may_be_public_by(self, day: date) -> bool:
        return self.posted is None or self.posted <= day


def match_id(work: Work) -> str:
    """One id for all versions of a preprint, whichever service names it."""
    if arxiv := _ARXIV.search(work.work_id):
        return f"10.48550/arxiv.{arxiv[1]}"
    return normalise_doi(work.doi) or work.work_id


async def first_posted(services: Services, work: Work) -> date | None:
    """The first version's day. The record at hand may show a later version's, or none."""
    preprint = match_id(work)
    in_doi = date_in_doi(preprint)
    # No version is older than the date in its DOI; OpenAlex turns a bare year into 1 January.
    shown = None if in_doi and work.posted and work.posted < in_doi else work.posted
    if is_biorxiv_doi(preprint):
        try:
            versions = await services.biorxiv.versions(preprint)
        except Outage:
            if in_doi is None:
                raise
            versions = []
        if posted := earliest(*(version.posted for version in versions)):
            return earliest(posted, shown)
    if in_doi or not work.doi:
        return earliest(in_doi, shown)
    return await _first_registered(services, work.doi, shown)


async def _first_registered(services: Services, doi: str, shown: date | None) -> date | None:
    """Most servers register each version apart, and a link may name any of them, or none."""
    later = _LATER_VERSION.fullmatch(doi)
    bare = normalise_doi(doi) or doi
    for first_doi in (f"{later[1]}1", bare) if later else (doi, f"{doi}/v1"):
        if first_doi == doi and later:
            continue
        if (first := await services.crossref.work(first_doi)) and first.posted:
            return earliest(first.posted, shown)
    return None if later else shown


def one_each(found: Iterable[Version]) -> list[Version]:
    """Each preprint with its earliest day and its best certainty, the earliest preprint first."""
    merged: dict[str, Version] = {}
    for version in found:
        other = merged.get(version.match_id, version)
        certainty = min(version.certainty, other.certainty, key=_CERTAINTIES.index)
        posted = earliest(version.posted, other.posted)
        merged[version.match_id] = Version(version.match_id, certainty, posted)
    return sorted(merged.values(), key=lambda each: (each.posted or date.min, each.match_id))
