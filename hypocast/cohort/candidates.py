"""A cohort's records: from a live search, or from saved files with their gaps filled."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from hypocast.concurrency import finish_all
from hypocast.errors import InputError, Outage
from hypocast.literature.merging import completed, merge_duplicates
from hypocast.literature.papers import Paper
from hypocast.literature.saved_papers import read_saved_papers
from hypocast.literature.services import Services
from hypocast.literature.services.pubmed import ORIGIN
from hypocast.literature.services.queries import field_query
from hypocast.settings.cohorts import CohortSettings, Window
from hypocast.settings.literature import LiteratureSettings


async def gather_candidates(
    root: Path, cohort: CohortSettings, literature: LiteratureSettings, services: Services
) -> list[Paper]:
    """One record for each paper. One that cannot be read or fetched is kept, with its `problem`.

    Raises:
        InputError: A file or the query is wrong.
        Outage: A service failed. No paper is dropped for that.
    """
    if cohort.papers:
        saved = (paper for name in cohort.papers for paper in read_saved_papers(root / name))
        return await _with_gaps_filled(merge_duplicates(saved), services)
    if cohort.window is None:
        raise InputError("A cohort needs a `window` to search, or saved `papers`.")
    return merge_duplicates(await _searched(cohort.window, literature, services))


async def _searched(
    window: Window, literature: LiteratureSettings, services: Services
) -> list[Paper]:
    pmids = await services.pubmed.search(field_query(literature), window.start, window.end)
    records = await services.pubmed.fetch(pmids)
    problem = "PubMed listed this id and gave no record for it"
    return [
        *records.papers,
        *(Paper(paper_id=id, pmid=id, origin=ORIGIN, problem=problem) for id in records.vanished),
    ]


def _has_gaps(paper: Paper) -> bool:
    """PubMed's own record has nothing more to fetch, even when it has no abstract."""
    is_whole = paper.from_pubmed or (paper.title and paper.abstract and paper.first_public)
    return bool(paper.pmid or paper.doi) and not is_whole and not paper.problem


async def _with_gaps_filled(papers: Sequence[Paper], services: Services) -> list[Paper]:
    try:
        return merge_duplicates(await _completed(papers, services))
    except Outage as outage:
        wanting = [paper for paper in papers if _has_gaps(paper)]
        raise Outage(
            f"Saved records that lack a title, an abstract or a date could not be completed "
            f"({len(wanting)}, the first at {wanting[0].origin}). Run again later, or fill them "
            f"in. {outage}"
        ) from outage


async def _completed(papers: Sequence[Paper], services: Services) -> list[Paper]:
    wanting = [paper for paper in papers if _has_gaps(paper)]
    by_pmid = await services.pubmed.fetch(paper.pmid for paper in wanting if paper.pmid)
    known = {record.paper_id: record for record in by_pmid.papers}
    known |= await services.pubmed.by_doi(
        paper.doi for paper in wanting if paper.doi and paper.pmid not in known
    )

    async def complete(paper: Paper) -> Paper:
        if record := known.get(paper.pmid or "") or known.get(paper.doi or ""):
            return completed(paper, record)
        return await _from_crossref(paper, services)

    whole = dict(zip(wanting, await finish_all(map(complete, wanting)), strict=True))
    return [whole.get(paper, paper) for paper in papers]


async def _from_crossref(paper: Paper, services: Services) -> Paper:
    """Most preprints, and journals outside biomedicine, are not in PubMed."""
    work = await services.crossref.work(paper.doi) if paper.doi else None
    if work is None:
        problem = None if paper.title or paper.abstract else "no service knows this id"
        return replace(paper, problem=problem)
    record = Paper(
        paper_id=paper.paper_id,
        title=work.title,
        abstract=work.abstract,
        authors=work.authors,
        published=work.posted,
        first_public=work.posted,
        retracted=work.retracted,
    )
    return completed(paper, record)
