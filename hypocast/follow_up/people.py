"""Lab results, and people's corrections of the judges. A record is withdrawn, never changed."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from hypocast.errors import InputError
from hypocast.follow_up import registry
from hypocast.follow_up.rounds import PERSON_RECORD, Round, all_rounds, round_name
from hypocast.follow_up.tables import PERSON_RECORDS, Entry, PersonRecord, Result
from hypocast.ledger.records import Records
from hypocast.settings.loading import nearest
from hypocast.study.study import Study

_PMID = re.compile(r"(?i)(?:pmid:?\s*|https?://pubmed\.ncbi\.nlm\.nih\.gov/)?([1-9]\d{0,8})/?")


@dataclass(frozen=True, kw_only=True)
class Statement:
    """What a person says."""

    hypothesis_id: str
    cohort: str | None = None
    finding: Result
    note: str
    by: str
    paper: str | None = None
    day: date | None = None
    replaces: int | None = None


def add_record(study: Study, statement: Statement) -> tuple[int, bool]:
    """The record's number, and whether it is new: saying the same again adds nothing."""
    entry, day = _entry(study, statement), statement.day or study.today
    if not (statement.by.strip() and statement.note.strip()):
        raise InputError("A record says who made it (--by) and on what grounds (--note).")
    if day > study.today:
        raise InputError(f"{day} is in the future: the study's day is {study.today}.")
    body = {
        "cohort": entry.cohort,
        "entry": entry.entry,
        "hypothesis_id": entry.hypothesis_id,
        "paper_id": None if statement.paper is None else _pmid(statement.paper),
        "finding": statement.finding,
        "note": statement.note.strip(),
        "recorded_by": statement.by.strip(),
        "day": day.isoformat(),
        "replaces": statement.replaces,
    }
    with study.ledger.transaction():
        bodies = dict(enumerate((each.body for each in study.records.list(PERSON_RECORD)), 1))
        own = {number: each for number, each in bodies.items() if each["entry"] == entry.entry}
        if statement.replaces is not None and statement.replaces not in own:
            raise InputError(f"{entry.hypothesis_id} has no record {statement.replaces}.")
        withdrawn = {each["replaces"] for each in own.values()}
        alike = [n for n in own if n not in withdrawn and own[n]["paper_id"] == body["paper_id"]]
        # Of the corrections of one paper, only the last is in force.
        for number in alike[-1:] if body["paper_id"] else alike:
            if own[number] == body:
                return number, False
        study.records.append(PERSON_RECORD, "", body)
    return len(bodies) + 1, True


def records_until(records: Records, current: Round) -> list[PersonRecord]:
    """Those that the round had seen, each with the first round that did."""
    made = records.list(PERSON_RECORD)[: current.records]
    seen = [each.records for each in all_rounds(records)] if made else []
    return PERSON_RECORDS.from_plain(
        [
            each.body
            | {
                "number": number,
                "recorded_at": each.recorded_at,
                "round": round_name(next(n for n, count in enumerate(seen, 1) if count >= number)),
            }
            for number, each in enumerate(made, 1)
        ]
    )


def in_force(records: Sequence[PersonRecord]) -> list[PersonRecord]:
    withdrawn = {each.replaces for each in records}
    return [each for each in records if each.number not in withdrawn]


def _entry(study: Study, statement: Statement) -> Entry:
    name, cohort = statement.hypothesis_id.strip(), statement.cohort
    entries = [each for each in registry.read(study.records) if cohort in (None, each.cohort)]
    found = [each for each in entries if each.hypothesis_id == name]
    if not found:
        known = [each.hypothesis_id for each in entries]
        hint = nearest(name, known) if known else "Freeze a list with `hypocast register`."
        raise InputError(f"No hypothesis `{name}` is registered. {hint}")
    if len(found) > 1:
        cohorts = ", ".join(each.cohort for each in found)
        raise InputError(f"`{name}` is registered in {cohorts}. Name one with --cohort.")
    return found[0]


def _pmid(text: str) -> str:
    if match := _PMID.fullmatch(text.strip()):
        return match[1]
    raise InputError(f"`{text}` is not a PMID. Name the paper by its number in PubMed.")
