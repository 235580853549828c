"""A round's first step: each hypothesis's new records, and which of them deserve the judges."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from typing import Any

from hypocast.concurrency import finish_all
from hypocast.digests import digest
from hypocast.follow_up.assessing import Case, screen
from hypocast.follow_up.panel import screener_now
from hypocast.follow_up.rounds import Round, kept
from hypocast.follow_up.standing import bar
from hypocast.follow_up.tables import NEW_PUBLICATIONS, SEARCHES, Entry, Publication, Search
from hypocast.follow_up.watching import last_day_searched
from hypocast.literature.papers import Paper
from hypocast.literature.services.pubmed import CAP, PubMed
from hypocast.pipeline.work import Work

_PAIR = "follow_up_pair"


async def new_publications(work: Work, current: Round) -> tuple[list[Search], list[Publication]]:
    records = work.study.records
    entries, withdrawn = current.registered(records), work.study.withdrawn_calls()
    searches = kept(records, SEARCHES, current.name)
    rows = kept(records, NEW_PUBLICATIONS, current.name) or []
    standing = [row for row in rows if withdrawn.isdisjoint(row.call_keys)]
    pairs = [(row.entry, row.paper_id) for row in rows if withdrawn.intersection(row.call_keys)]
    work.calls.update(key for row in standing for key in row.call_keys)
    if searches is not None and not pairs:
        return searches, standing
    async with work.literature(f"follow-up/{current.name}", current.day) as services:
        if searches is None:
            found = await finish_all(
                _search(work, current, services.pubmed, entries[number], batch.since)
                for batch in current.batches
                for number in range(batch.first, batch.last + 1)
                if entries[number].query
            )
            searches = [search for search, _ in found]
            pairs = [(search.entry, paper_id) for search, ids in found for paper_id in ids]
        fetched = await services.pubmed.fetch(paper_id for _, paper_id in pairs)
    papers = {paper.pmid: paper for paper in fetched.papers}
    screened = await finish_all(
        _screen(work, current, entries[number], paper_id, papers.get(paper_id))
        for number, paper_id in _claim(work, current, pairs, papers)
    )
    return searches, standing + screened


async def _search(
    work: Work, current: Round, pubmed: PubMed, entry: Entry, since: date
) -> tuple[Search, list[str]]:
    until = last_day_searched(entry, current.day)
    hits = await pubmed.search_capped(entry.query, since, until, limit=CAP, datetype="crdt")
    claims = work.study.records.list(_PAIR, str(entry.entry))
    taken = {each.key for each in claims if each.body["round"] != current.name}
    # A capped query reads a sample that no one chose, and each sweep reads more of the rest.
    new = sorted(set(hits.ids) - taken, key=lambda paper_id: digest(current.name, paper_id))
    read = new[: current.max_papers]
    unread = len(new) - len(read) + max(0, hits.count - len(hits.ids))
    return Search(**current.about(entry), since=since, hits=hits.count, unread=unread), read


def _claim(
    work: Work, current: Round, pairs: Sequence[tuple[int, str]], papers: dict[str | None, Paper]
) -> list[tuple[int, str]]:
    """A paper is read once for a hypothesis, by the first round to ask.

    One that has no abstract yet is left for a later round to find again.
    """

    def is_ours(number: int, paper_id: str) -> bool:
        if paper_id not in papers or not papers[paper_id].abstract:
            return True
        claim = work.study.records.once(_PAIR, str(number), paper_id, {"round": current.name})
        return bool(claim.body["round"] == current.name)

    with work.study.ledger.transaction():
        return [pair for pair in pairs if is_ours(*pair)]


async def _screen(
    work: Work, current: Round, entry: Entry, paper_id: str, paper: Paper | None
) -> Publication:
    about: dict[str, Any] = current.about(entry)
    about |= {"paper_id": paper_id, "title": paper.title if paper else ""}
    if paper and (barred := bar(entry, paper)):
        return Publication(**about, screening=barred[0], reason=barred[1])
    if paper is None or not paper.abstract:
        reason = "PubMed gave no abstract. Each sweep looks for one again."
        return Publication(**about, screening="no_abstract", reason=reason)
    asking, case = (
        replace(work.asking, cohort=entry.cohort),
        Case.of(entry, paper.title, paper.abstract),
    )
    answer = await screen(asking, screener_now(work.settings, entry), paper_id, case)
    about["call_keys"] = tuple(attempt.call_key for attempt in answer.attempts)
    if answer.value is None:
        reason = f"The screen gave no answer ({answer.status})."
        return Publication(**about, screening="unscreened", reason=reason)
    if answer.value["relevant"]:
        return Publication(**about, screening="relevant", reason=answer.value["reason"])
    return Publication(**about, screening="irrelevant", reason=answer.value["reason"])
