"""Admissions and withdrawals. They keep a task in place while models and prompts move on."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import date
from typing import Any

from pydantic import TypeAdapter

from hypocast.cohort.drafting import LeakReview, Wording
from hypocast.cohort.screening import Exclusion
from hypocast.ledger.records import Records

_ADMISSION, _REJECTION = "admission", "rejection"


@dataclass(frozen=True)
class Withdrawal:
    reason: str
    detail: str


@dataclass(frozen=True, kw_only=True)
class Admission:
    """The latest word on one paper. A withdrawal repeats the admission that it ends."""

    paper_id: str
    doi: str | None
    wording: Wording
    as_written: Wording
    """Before any person reworded it."""
    review: LeakReview
    writer_call: str | None
    rehearsal: int | None
    """The simulator's seed if it had any part in this, so that a real run starts afresh."""
    first_public: date | None = None
    """The earliest day that any check has shown. A source that fails later does not undo it."""
    replaces: str | None = None
    withdrawn: Withdrawal | None = None


_ADAPTER = TypeAdapter(Admission)


def admissions(records: Records, cohort: str, rehearsal: int | None) -> dict[str, Admission]:
    """By paper, in the order of first admission."""
    stored = (_ADAPTER.validate_python(record.body) for record in records.list(_ADMISSION, cohort))
    return {each.paper_id: each for each in stored if each.rehearsal == rehearsal}


def record_admissions(records: Records, cohort: str, changes: Iterable[Admission]) -> None:
    for admission in changes:
        body: dict[str, Any] = _ADAPTER.dump_python(admission, mode="json")
        records.append(_ADMISSION, cohort, body)


def holders(records: Records, cohorts: Iterable[str], rehearsal: int | None) -> dict[str, str]:
    """Which of these cohorts has each admitted paper, by the paper's id and by its DOI."""
    return {
        name: cohort
        for cohort in cohorts
        for admission in admissions(records, cohort, rehearsal).values()
        if not admission.withdrawn
        for name in filter(None, (admission.paper_id, admission.doi))
    }


def rejections(records: Records, cohort: str, rehearsal: int | None) -> dict[str, Exclusion]:
    """Why papers were passed over, for the log: a full cohort does not read them again."""
    bodies = (record.body for record in records.list(_REJECTION, cohort))
    return {
        body["paper_id"]: Exclusion(body["reason"], body["detail"])
        for body in bodies
        if body["rehearsal"] == rehearsal
    }


def record_rejections(
    records: Records, cohort: str, rehearsal: int | None, rejected: Mapping[str, Exclusion]
) -> None:
    known = rejections(records, cohort, rehearsal)
    for paper_id, why in sorted(rejected.items()):
        if known.get(paper_id) != why:
            body = {"paper_id": paper_id, "reason": why.reason, "detail": why.detail}
            records.append(_REJECTION, cohort, body | {"rehearsal": rehearsal})
