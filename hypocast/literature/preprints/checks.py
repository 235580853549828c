"""Asking each source about a paper. A source that gives no answer is `unknown`, never `none`."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, datetime
from typing import Annotated, Literal

from hypocast.concurrency import finish_all
from hypocast.errors import Outage
from hypocast.literature.identifiers import is_preprint_doi
from hypocast.literature.papers import Paper
from hypocast.literature.preprints.matching import compare
from hypocast.literature.preprints.versions import (
    Certainty,
    Version,
    first_posted,
    match_id,
    one_each,
)
from hypocast.literature.preprints.ways import WAYS, Sighting, saved_links
from hypocast.literature.services import Services
from hypocast.literature.services.fetcher import noting_retrievals
from hypocast.literature.services.works import Work
from hypocast.settings.literature import LiteratureSettings, PreprintSource
from hypocast.storage.schema import Parent, Table


@dataclass(frozen=True, kw_only=True)
class PreprintCheck:
    """What one source knows of one paper's earlier versions."""

    paper_id: Annotated[str, "The paper."]
    source: Annotated[PreprintSource, "The way in which it was looked for."]
    status: Annotated[Literal["found", "none", "unknown"], "`unknown` means that no answer came."]
    match_id: Annotated[str | None, "The earliest version found: its DOI, else an address."] = None
    certainty: Annotated[
        Literal["linked", "sure", "unsure"] | None,
        "Whether the source links that version to the paper, or how well the two match.",
    ] = None
    posted: Annotated[date | None, "The day on which that version was first posted."] = None
    versions: Annotated[tuple[str, ...], "Every version found, as 'day certainty id'."] = ()
    dated: Annotated[bool, "False if an outage hid the day of some first version."] = True
    retracted: Annotated[bool, "Whether the source says that the paper was retracted."] = False
    evidence: Annotated[str, "What was asked and found, or what went wrong."] = ""
    retrieved_at: Annotated[datetime | None, "When the source answered."] = None
    provisional: Annotated[bool, "Whether the source may not have caught up yet."] = False

    @property
    def finished(self) -> bool:
        return self.status != "unknown" and self.dated

    @property
    def found(self) -> list[Version]:
        return [Version.read(text) for text in self.versions]


PREPRINT_CHECKS = Table(
    "preprint_checks",
    PreprintCheck,
    key=("paper_id", "source"),
    parents=(Parent("paper_id", "pubmed_candidates"),),
)


async def check_paper(
    services: Services, paper: Paper, literature: LiteratureSettings, *, today: date
) -> list[PreprintCheck]:
    """One row for each required source. An outage is a row too, and is not raised."""
    return await finish_all(
        _check(services, paper, source, literature, today)
        for source in dict.fromkeys(literature.preprint_sources)
    )


async def _check(
    services: Services,
    paper: Paper,
    source: PreprintSource,
    literature: LiteratureSettings,
    today: date,
) -> PreprintCheck:
    with noting_retrievals() as retrievals:
        try:
            sighting = await _look(services, paper, source, literature)
        except Outage as outage:
            return PreprintCheck(
                paper_id=paper.paper_id, source=source, status="unknown", evidence=str(outage)
            )
        notes, found, dated = [sighting.note], [], True
        for work, certainty, grounds in _matches(paper, sighting):
            try:
                posted = await first_posted(services, work)
            except Outage as outage:
                dated = False
                notes.append(f"{match_id(work)} could not be dated: {outage}")
                if work.posted:  # Its first version is no later, which may already be too early.
                    found.append(Version(match_id(work), certainty, work.posted))
                continue
            found.append(Version(match_id(work), certainty, posted))
            notes.append(f"{match_id(work)}: {grounds}.")
    versions = one_each(found)
    first = versions[0] if versions else None
    retrieval = min(retrievals, default=None)
    appeared = paper.entered or paper.first_public or today
    age_days = ((retrieval.day if retrieval else today) - appeared).days
    return PreprintCheck(
        paper_id=paper.paper_id,
        source=source,
        status="found" if versions else "none" if dated else "unknown",
        dated=dated,
        match_id=first.match_id if first else None,
        certainty=first.certainty if first else None,
        posted=first.posted if first else None,
        versions=tuple(map(str, versions)),
        retracted=sighting.retracted,
        evidence=" ".join(dict.fromkeys(notes)),
        retrieved_at=retrieval.at if retrieval else None,
        provisional=dated and (sighting.stale or age_days < literature.provisional_days),
    )


async def _look(
    services: Services, paper: Paper, source: PreprintSource, literature: LiteratureSettings
) -> Sighting:
    try:
        return await WAYS[source](services, paper)
    except Outage as outage:
        if set(literature.preprint_sources) == {"pubmed"} and (saved := saved_links(paper, outage)):
            return saved
        raise


def _matches(paper: Paper, sighting: Sighting) -> Iterator[tuple[Work, Certainty, str]]:
    for work in dict.fromkeys(sighting.linked):
        yield work, "linked", "linked by the source"
    for work in sighting.hits:
        is_itself = match_id(work) == paper.doi
        if is_itself and not is_preprint_doi(match_id(work)):
            continue
        if is_itself or {paper.doi, paper.pmid} & {*work.published_as}:
            yield work, "linked", "its record names the paper"
        elif (match := compare(paper, work)).verdict != "no":
            certainty: Certainty = "sure" if match.verdict == "sure" else "unsure"
            yield work, certainty, f'"{work.title}" ({certainty}; {match})'
