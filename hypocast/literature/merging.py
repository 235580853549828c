"""One record for each paper, from several that share a PMID or a DOI."""

import dataclasses
from collections.abc import Iterable, Sequence
from datetime import date

from hypocast.files.dates import Period
from hypocast.literature.papers import Paper


def merge_duplicates(papers: Iterable[Paper]) -> list[Paper]:
    """Join records linked by any chain of shared ids, in the order of their first appearance."""
    records = list(papers)
    leaders = list(range(len(records)))

    def leader(index: int) -> int:
        while leaders[index] != index:
            leaders[index] = leaders[leaders[index]]
            index = leaders[index]
        return index

    first_with: dict[str, int] = {}
    for index, paper in enumerate(records):
        for identifier in filter(None, (paper.paper_id, paper.pmid, paper.doi)):
            leaders[leader(index)] = leader(first_with.setdefault(identifier, index))
    groups: dict[int, list[Paper]] = {}
    for index, paper in enumerate(records):
        groups.setdefault(leader(index), []).append(paper)
    return [_merged(group) for group in groups.values()]


def completed(saved: Paper, fetched: Paper) -> Paper:
    """A saved record with what a service knows of it. It may gain a PMID, and so a new id."""
    return dataclasses.replace(_merged([saved, fetched]), origin=saved.origin)


def _merged(group: Sequence[Paper]) -> Paper:
    """Text comes from the most trusted record that has it; the earliest dates and any doubt win."""
    if len(group) == 1:
        return group[0]
    ranked = sorted(group, key=_distrust)
    best = ranked[0]
    pmid = next((each.pmid for each in ranked if each.pmid), None)
    doi = next((each.doi for each in ranked if each.doi), None)
    published = _published(group)
    entered = _earliest(each.entered for each in group)
    other_evidence = (each.first_public for each in group if each.first_public != each.published)
    first_day = published.first if published else None
    return Paper(
        paper_id=pmid or doi or best.paper_id,
        pmid=pmid,
        doi=doi,
        pmcid=next((each.pmcid for each in ranked if each.pmcid), None),
        title=next((each.title for each in ranked if each.title), ""),
        abstract=next((each.abstract for each in ranked if each.abstract), ""),
        authors=next((each.authors for each in ranked if each.authors), ()),
        journal=next((each.journal for each in ranked if each.journal), ""),
        publication_types=_union(each.publication_types for each in ranked),
        published=first_day,
        published_precision=published.precision if published else "day",
        entered=entered,
        first_public=_earliest([first_day, entered, *other_evidence]),
        preprint_links=_union(each.preprint_links for each in ranked),
        from_pubmed=any(each.from_pubmed for each in group),
        retracted=any(each.retracted for each in group),
        origin="; ".join(dict.fromkeys(each.origin for each in group)),
        problem=_problem(ranked),
    )


def _distrust(paper: Paper) -> tuple[bool, bool, int, str, str]:
    """The last two only break ties, so that the order of files does not matter."""
    unread = paper.problem is not None
    return unread, not paper.from_pubmed, -len(paper.abstract), paper.paper_id, paper.title


def _problem(ranked: Sequence[Paper]) -> str | None:
    """A readable record makes up for a damaged one only if it is more than a bare id."""
    if any(each.problem is None and each.first_public for each in ranked):
        return None
    return next((each.problem for each in ranked if each.problem), None)


def _published(group: Sequence[Paper]) -> Period | None:
    """The earliest date; but a bare month or year defers to a more exact date within it.

    PubMed's own month defers to no other file's day: reference managers invent days.
    """
    periods = {
        (_period(each, each.published), each.from_pubmed) for each in group if each.published
    }
    exactest = [
        period
        for period, from_pubmed in periods
        if not any(
            period != other and period.contains(other) and other_from_pubmed >= from_pubmed
            for other, other_from_pubmed in periods
        )
    ]
    return min(exactest, default=None)


def _period(paper: Paper, day: date) -> Period:
    if paper.published_precision == "day":
        return Period(day, day)
    month = day.month if paper.published_precision == "month" else None
    return Period(day, Period.of(day.year, month).last)


def _earliest(days: Iterable[date | None]) -> date | None:
    return min(filter(None, days), default=None)


def _union(lists: Iterable[tuple[str, ...]]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(item for items in lists for item in items))
