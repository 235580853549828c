"""A round's second step: the judges read what passed the screen, and each paper is dated."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from hypocast.concurrency import finish_all
from hypocast.follow_up.assessing import Case, judge, majority, prompts_digest
from hypocast.follow_up.panel import changed_models, judges_now, screener_now
from hypocast.follow_up.people import records_until
from hypocast.follow_up.rounds import Round, kept, kept_until
from hypocast.follow_up.standing import footing
from hypocast.follow_up.status import latest
from hypocast.follow_up.tables import (
    EVIDENCE,
    EVIDENCE_VOTES,
    NEW_PUBLICATIONS,
    Entry,
    Evidence,
    Vote,
)
from hypocast.literature.papers import Paper
from hypocast.literature.preprints.checks import check_paper
from hypocast.pipeline.work import Work

Pair = tuple[int, str]
"""An entry's number and a PMID."""


@dataclass
class Assessed:
    evidence: list[Evidence] = field(default_factory=list)
    votes: list[Vote] = field(default_factory=list)


@dataclass(frozen=True)
class _Due:
    judged: set[Pair]
    named_by_people: set[Pair]
    rechecked: list[Evidence]

    @property
    def papers(self) -> set[str]:
        pairs = self.judged | self.named_by_people | _pairs(self.rechecked)
        return {paper_id for _, paper_id in pairs}


async def assess(work: Work, current: Round) -> Assessed:
    entries = current.registered(work.study.records)
    result, due = _divide(work, current)
    if not due.papers:
        return result
    literature = work.settings.literature
    async with work.literature(f"follow-up/{current.name}", current.day) as services:
        found = {each.pmid: each for each in (await services.pubmed.fetch(due.papers)).papers}
        # A record that PubMed no longer has gives no date, and so cannot count.
        papers = {pmid: found.get(pmid) or Paper(paper_id=pmid, pmid=pmid) for pmid in due.papers}
        votes = await finish_all(
            _vote(work, current, entries[number], papers[pmid], name)
            for number, pmid in sorted(due.judged)
            if papers[pmid].abstract
            for name in judges_now(work.settings, entries[number])
        )
        checked = await finish_all(
            check_paper(services, paper, literature, today=current.day) for paper in found.values()
        )
    checks = dict(zip(found, checked, strict=True))
    result.votes += votes
    for number, pmid in sorted(due.judged | due.named_by_people):
        entry, paper = entries[number], papers[pmid]
        cast = [vote for vote in votes if (vote.entry, vote.paper_id) == (number, pmid)]
        finding, quotation = majority(cast)
        result.evidence.append(
            Evidence(
                **current.about(entry),
                **vars(footing(entry, paper, checks.get(pmid, ()), literature)),
                paper_id=pmid,
                doi=paper.doi,
                title=paper.title,
                abstract=paper.abstract,
                finding=finding,
                quotation=quotation,
                judges=tuple(vote.judge for vote in cast),
                deviation=_deviation(work, entry, cast),
            )
        )
    for old in due.rechecked:
        paper_checks = checks.get(old.paper_id, [])
        now = footing(entries[old.entry], papers[old.paper_id], paper_checks, literature)
        # A service that is down today says nothing against a date that was once checked in full.
        silent = now.standing == "date_unknown" and any(c.status == "unknown" for c in paper_checks)
        if now.standing != old.standing and not silent:
            result.evidence.append(replace(old, round=current.name, **vars(now)))
    return result


def _divide(work: Work, current: Round) -> tuple[Assessed, _Due]:
    """What the round has settled already, and what it has yet to look at."""
    records, withdrawn = work.study.records, work.study.withdrawn_calls()
    passed = {
        (row.entry, row.paper_id)
        for row in work.read(NEW_PUBLICATIONS)
        if row.screening in ("relevant", "unscreened")
    }
    if (rows := kept(records, EVIDENCE, current.name)) is not None:
        votes = kept(records, EVIDENCE_VOTES, current.name) or []
        tainted = _pairs(vote for vote in votes if withdrawn.intersection(vote.call_keys))
        void = tainted | (_pairs(votes) - passed)
        settled = Assessed(
            [row for row in rows if (row.entry, row.paper_id) not in void],
            [vote for vote in votes if (vote.entry, vote.paper_id) not in void],
        )
        work.calls.update(key for vote in settled.votes for key in vote.call_keys)
        return settled, _Due(passed - _pairs(settled.evidence), set(), [])
    earlier = latest(kept_until(records, EVIDENCE, current.number - 1))
    named = {(r.entry, r.paper_id) for r in records_until(records, current) if r.paper_id}
    rechecked = [
        row
        for row in earlier
        if (row.entry, row.paper_id) not in passed and _is_due_again(row, current, named)
    ]
    return Assessed(), _Due(passed, named - passed - _pairs(earlier), rechecked)


def _is_due_again(row: Evidence, current: Round, named: set[Pair]) -> bool:
    if row.paper_id in current.retracted:
        return True
    if row.finding in ("no_test", "undecided") and (row.entry, row.paper_id) not in named:
        return False
    return row.standing == "date_unknown" or (current.sweep and row.standing == "prospective")


def _pairs(rows: Iterable[Evidence | Vote]) -> set[Pair]:
    return {(row.entry, row.paper_id) for row in rows}


async def _vote(work: Work, current: Round, entry: Entry, paper: Paper, name: str) -> Vote:
    asking = replace(work.asking, cohort=entry.cohort)
    answer = await judge(asking, name, paper.paper_id, Case.of(entry, paper.title, paper.abstract))
    return Vote(
        **current.about(entry),
        **(answer.value or {"reason": answer.detail}),
        paper_id=paper.paper_id,
        judge=name,
        status=answer.status,
        call_keys=tuple(attempt.call_key for attempt in answer.attempts),
    )


def _deviation(work: Work, entry: Entry, votes: Sequence[Vote]) -> str:
    if not votes:
        return ""
    asked = dict.fromkeys((screener_now(work.settings, entry), *(vote.judge for vote in votes)))
    notes = []
    if others := changed_models(work.settings, entry, list(asked)):
        notes.append(f"Not as registered: {', '.join(others)}.")
    if prompts_digest(work.study.prompts) != entry.prompts_digest:
        notes.append("The prompts have changed since registration.")
    return " ".join(notes)
