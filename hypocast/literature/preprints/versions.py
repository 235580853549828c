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
_VERSION_NUMBER = re.compile(
    r"(?:(?<=[./_-]v)|(?<=^10\.7554/elife\.\d{5}\.)|(?<=^10\.7554/elife\.\d{6}\.))\d+$"
)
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
    if is_biorxiv_doi(preprint):
        try:
            versions = await services.biorxiv.versions(preprint)
        except Outage:
            if in_doi is None:
                raise
            versions = []  # No version is older than the date in its DOI, so that is safe to use.
        if posted := earliest(*(version.posted for version in versions)):
            return earliest(posted, work.posted)
    if in_doi or not work.doi:
        return earliest(in_doi, work.posted)
    first_doi = _VERSION_NUMBER.sub("1", work.doi)
    if work.posted and first_doi == work.doi:
        return work.posted
    # A link may leave out the version of a server that registers only numbered ones.
    for doi in dict.fromkeys((first_doi, f"{preprint}/v1")):
        if (first := await services.crossref.work(doi)) and first.posted:
            return earliest(first.posted, work.posted)
    # A later version's day says nothing of how early the first was.
    return None


def one_each(found: Iterable[Version]) -> list[Version]:
    """Each preprint with its earliest day and its best certainty, the earliest preprint first."""
    merged: dict[str, Version] = {}
    for version in found:
        other = merged.get(version.match_id, version)
        certainty = min(version.certainty, other.certainty, key=_CERTAINTIES.index)
        posted = earliest(version.posted, other.posted)
        merged[version.match_id] = Version(version.match_id, certainty, posted)
    return sorted(merged.values(), key=lambda each: (each.posted or date.min, each.match_id))
