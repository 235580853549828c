"""Asking PubMed whether anything is new, quickly enough for a sensor's tick."""

import asyncio
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime, timedelta
from itertools import groupby

from hypocast.concurrency import finish_all
from hypocast.errors import InputError, Outage
from hypocast.follow_up import registry
from hypocast.follow_up.rounds import (
    PERSON_RECORD,
    Batch,
    Round,
    all_rounds,
    kept_until,
    open_round,
)
from hypocast.follow_up.status import latest
from hypocast.follow_up.tables import EVIDENCE, Entry
from hypocast.literature.services.pubmed import CAP, PubMed
from hypocast.literature.services.queries import all_of, any_of, pubmed_term
from hypocast.pipeline.work import OpenLiterature
from hypocast.study.study import Study

_CURSOR = "follow_up_cursor"
_QUERIES_IN_ONE, _IDS_IN_ONE = 40, 500
_HURRIED_ATTEMPTS = 3
_MINUTES_BETWEEN_LOOKS = 60


@dataclass(frozen=True)
class Cursor:
    """Where the last look that PubMed answered in full ended."""

    looks: int = 0
    day: date = date.min
    entries: int = 0
    at: datetime | None = None


def cursor(study: Study) -> Cursor:
    looks = study.records.list(_CURSOR)
    if not looks:
        return Cursor()
    body = looks[-1].body
    return Cursor(
        len(looks), date.fromisoformat(body["day"]), body["entries"], looks[-1].recorded_at
    )


def is_time_to_look(study: Study) -> bool:
    minutes, last = study.settings.follow_up.look_every_minutes, cursor(study).at
    if minutes is None:
        minutes = 0 if study.settings.literature.simulated else _MINUTES_BETWEEN_LOOKS
    return last is None or datetime.now(UTC) - last >= timedelta(minutes=minutes)


def look(study: Study, literature: OpenLiterature, *, limit_s: float | None = None) -> Round | None:
    """Opens a round if there is a new record, a retraction, or a final analysis that is due.

    The cursor moves only with a whole answer. A look that is cut short raises `Outage`, and the
    next one goes on from the replies that it stored.
    """
    entries, last, today = _registered(study), cursor(study), study.today
    overlap = timedelta(study.settings.follow_up.overlap_days)
    batches = [
        each
        if each.first > last.entries
        else each.model_copy(update={"since": max(each.since, last.day - overlap)})
        for each in _batches(entries)
        if last.day <= entries[each.first - 1].final_analysis or each.first > last.entries
    ]
    asking = _ask(_hurried(study) if limit_s else study, literature, last, entries, batches)
    try:
        found, retracted = asyncio.run(asyncio.wait_for(asking, limit_s))
    except TimeoutError:
        raise Outage(f"PubMed had not answered every search after {limit_s:g} seconds.") from None
    with study.ledger.transaction():
        rounds = all_rounds(study.records)
        new = list(_unseen(batches, found, rounds))
        retracted -= {paper for each in rounds for paper in each.retracted}
        ended = rounds[-1].day if rounds else date.min
        final = any(ended < each.final_analysis <= today for each in entries)
        study.records.append(_CURSOR, "", {"day": today.isoformat(), "entries": len(entries)})
        if final:
            return open_sweep(study)
        if new or retracted:
            return open_round(study, entries, batches=new, retracted=sorted(retracted))
    return None


def open_sweep(study: Study) -> Round:
    """A round that searches the whole period again and rechecks all evidence."""
    entries, rounds = _registered(study), all_rounds(study.records)
    swept = max((each.day for each in rounds if each.sweep), default=date.min)
    batches = [b for b in _batches(entries) if swept < entries[b.first - 1].final_analysis]
    return open_round(study, entries, batches=batches, sweep=True)


def open_for_records(study: Study, *, also_entries: bool = False) -> Round | None:
    """A round with no search, if the last one has not seen every record (or every entry)."""
    with study.ledger.transaction():
        entries, rounds = _registered(study), all_rounds(study.records)
        seen, followed = (rounds[-1].records, rounds[-1].entries) if rounds else (0, 0)
        behind = len(study.records.list(PERSON_RECORD)) > seen
        if behind or (also_entries and len(entries) > followed):
            return open_round(study, entries)
    return None


def last_day_searched(entry: Entry, today: date) -> date:
    return min(today, entry.final_analysis)


def _registered(study: Study) -> list[Entry]:
    if entries := registry.read(study.records):
        return entries
    raise InputError("Nothing is registered yet. Freeze a list with `hypocast register`.")


def _batches(entries: Sequence[Entry]) -> Iterator[Batch]:
    """They never span registrations, so a batch stays the same as the registry grows."""
    for _, members in groupby(entries, lambda each: each.registration):
        group = list(members)
        for start in range(0, len(group), _QUERIES_IN_ONE):
            part = group[start : start + _QUERIES_IN_ONE]
            yield Batch(first=part[0].entry, last=part[-1].entry, since=part[0].search_from)


def _hurried(study: Study) -> Study:
    """The next tick is the retry."""
    literature = study.settings.literature
    attempts = min(literature.attempts, _HURRIED_ATTEMPTS)
    quick = {"literature": literature.model_copy(update={"attempts": attempts})}
    return replace(study, settings=study.settings.model_copy(update=quick))


async def _ask(
    study: Study,
    literature: OpenLiterature,
    last: Cursor,
    entries: Sequence[Entry],
    batches: Sequence[Batch],
) -> tuple[list[tuple[str, ...]], set[str]]:
    today = study.today
    evidence = latest(kept_until(study.records, EVIDENCE, len(all_rounds(study.records))))
    papers = sorted({each.paper_id for each in evidence if each.standing == "prospective"})
    since = min(each.search_from for each in entries)
    async with literature(study, f"follow-up/look-{last.looks + 1}/{today}", today) as services:
        found = await finish_all(_search(services.pubmed, each, entries, today) for each in batches)
        retracted = await finish_all(
            _retracted(services.pubmed, papers[start : start + _IDS_IN_ONE], since, today)
            for start in range(0, len(papers), _IDS_IN_ONE)
        )
    return found, set[str]().union(*retracted)


async def _search(
    pubmed: PubMed, batch: Batch, entries: Sequence[Entry], today: date
) -> tuple[str, ...]:
    members = entries[batch.first - 1 : batch.last]
    if not (query := any_of(f"({each.query})" for each in members if each.query)):
        return ()
    until = last_day_searched(members[0], today)
    return (await pubmed.search_capped(query, batch.since, until, limit=CAP, datetype="crdt")).ids


async def _retracted(pubmed: PubMed, papers: Sequence[str], since: date, today: date) -> set[str]:
    ids = any_of(f"{paper}[pmid]" for paper in papers)
    query = all_of([ids, pubmed_term("Retracted Publication", "pt")])
    hits = await pubmed.search_capped(query, since, today, limit=CAP, datetype="crdt")
    return set(hits.ids) & set(papers)


def _unseen(
    batches: Sequence[Batch], found: Sequence[tuple[str, ...]], rounds: Sequence[Round]
) -> Iterator[Batch]:
    seen: dict[int, set[str]] = defaultdict(set)
    for earlier in (batch for each in rounds for batch in each.batches):
        seen[earlier.first].update(earlier.new)
    for batch, ids in zip(batches, found, strict=True):
        if new := set(ids) - seen[batch.first]:
            yield batch.model_copy(update={"new": tuple(sorted(new))})
