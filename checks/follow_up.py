"""Checks on the registry and on what follow-up rounds count as evidence."""

from collections.abc import Iterator

from hypocast.follow_up import registry
from hypocast.follow_up.assessing import is_quoted
from hypocast.follow_up.digest import deliver_digests
from hypocast.follow_up.tables import (
    CURRENT_STATUS,
    EVIDENCE,
    NEW_PUBLICATIONS,
    REGISTRY,
    SEARCHES,
    Entry,
    Evidence,
)
from hypocast.pipeline.checking import Check, Finding, finding
from hypocast.pipeline.work import Made, Work


def _can_be_compared(work: Work, made: Made) -> Finding:
    entries = made.rows(REGISTRY)
    problems = [
        f"{each.hypothesis_id} has no criteria, as {each.screener} gave none. Only a person's "
        "record can change its state."
        for each in entries
        if not each.query
    ]
    if all(each.selected for each in entries):
        problems.insert(0, "Its tasks have no rejected hypothesis to compare the selected with.")
    return finding(problems, otherwise="Each has a query, and there are controls.", status="warned")


def _not_capped(work: Work, made: Made) -> Finding:
    capped = (
        f"{each.hypothesis_id}: {each.unread:,} of {each.hits:,} records are unread. Each sweep "
        "reads `follow_up.max_papers` more."
        for each in made.rows(SEARCHES)
        if each.unread
    )
    return finding(capped, otherwise="Every new record was read.", status="warned")


def _objections(row: Evidence, entry: Entry) -> Iterator[str]:
    is_test = row.finding in ("supports", "contradicts", "mixed")
    if is_test and not is_quoted(row.quotation, row.abstract):
        yield "its quotation is not in the abstract"
    if row.standing != "prospective":
        return
    if not (row.first_public and entry.registered_on < row.first_public <= entry.period_end):
        yield f"it was first public on {row.first_public}, outside the registered period"
    if {row.paper_id, row.doi} & set(entry.source_ids):
        yield "it is the task's own paper"


def _is_admissible(work: Work, made: Made) -> Finding:
    entries, rows = registry.read(work.study.records), made.rows(EVIDENCE)
    problems = (
        f"PMID {row.paper_id} for {row.hypothesis_id}: {objection}."
        for row in rows
        for objection in _objections(row, entries[row.entry - 1])
    )
    return finding(problems, otherwise=f"{len(rows)} rows are quoted and dated as they must be.")


def _as_registered(work: Work, made: Made) -> Finding:
    deviations = sorted({row.deviation for row in made.rows(EVIDENCE) if row.deviation})
    return finding(deviations, otherwise="By the registered models and prompts.", status="warned")


def _delivered(work: Work, made: Made) -> Finding:
    problem = deliver_digests(work.study)
    return Finding("warned", problem) if problem else Finding("passed", "No digest is waiting.")


CAN_BE_COMPARED = Check(
    REGISTRY,
    "can_be_compared",
    "Each hypothesis has a query, and there are rejected ones beside the selected.",
    _can_be_compared,
    blocking=False,
)
NOT_CAPPED = Check(
    NEW_PUBLICATIONS,
    "no_query_was_capped",
    "No query found more new records than a round reads.",
    _not_capped,
    blocking=False,
)
IS_ADMISSIBLE = Check(
    EVIDENCE,
    "evidence_is_admissible",
    "Each test is quoted from its abstract. Whatever counts was first public within the period.",
    _is_admissible,
)
AS_REGISTERED = Check(
    EVIDENCE,
    "assessed_as_registered",
    "The models and prompts are those that were registered.",
    _as_registered,
    blocking=False,
)
DIGESTS_ARE_DELIVERED = Check(
    CURRENT_STATUS,
    "digests_are_delivered",
    "The webhook, if there is one, takes the digest of each round that has ended.",
    _delivered,
    blocking=False,
)
