"""Turning a list that was put up into entries of the chain."""

import calendar
from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, date, datetime, timedelta

from hypocast.concurrency import finish_all
from hypocast.digests import canonical_json
from hypocast.follow_up import registry
from hypocast.follow_up.assessing import prompts_digest
from hypocast.follow_up.criteria import write_criteria
from hypocast.follow_up.tables import REGISTRY, Entry
from hypocast.ledger.records import Record
from hypocast.models.asking import Asking
from hypocast.study.study import Study

CRITERION = (
    "A paper counts if it first became public, preprints included, after the day of registration "
    "and by the end of the period; is no review, not retracted and not the task's own paper; and "
    "more than half of the judges find that it tested the hypothesis with the registered "
    "intervention, system, readout and conditions, in the same direction, quoting its abstract. "
    "Recorded lab results count, and a person's correction replaces the judges' finding. The state "
    "is supported or contradicted if all that counts points one way, and otherwise unknown. The "
    "main comparison is the share supported, of those supported or contradicted, between selected "
    "and rejected hypotheses that did not match their task's paper, on the day of the final "
    "analysis."
)


async def new_entries(study: Study, asking: Asking, proposal: Record) -> list[Entry]:
    """The entries that would follow the chain as it is now. Nothing is written."""
    listed, terms = registry.LISTED.from_plain(proposal.body["listed"]), proposal.body["terms"]
    written = await finish_all(write_criteria(asking, each) for each in listed)
    now, today, prompts = datetime.now(UTC), study.today, prompts_digest(study.prompts)
    period_end = months_later(today, terms["months"])
    chain = registry.read(study.records)
    for each, criteria in zip(listed, written, strict=True):
        entry = Entry(
            **vars(each),
            **vars(criteria),
            entry=len(chain) + 1,
            criterion=CRITERION,
            prompts_digest=prompts,
            registered_at=now,
            registered_on=today,
            search_from=today - timedelta(terms["look_back_days"]),
            period_end=period_end,
            final_analysis=period_end + timedelta(terms["grace_days"]),
            previous_hash=chain[-1].entry_hash if chain else "",
            entry_hash="",
        )
        chain.append(replace(entry, entry_hash=registry.entry_hash(REGISTRY.to_plain([entry])[0])))
    return chain[-len(listed) :]


def months_later(day: date, months: int) -> date:
    year, month = divmod(day.year * 12 + day.month - 1 + months, 12)
    return date(year, month + 1, min(day.day, calendar.monthrange(year, month + 1)[1]))


def public_file(cohort: str) -> str:
    return f"reports/registry/{cohort}.jsonl"


def public_copy(entries: Sequence[Entry]) -> bytes:
    """The entries as they were hashed, so that anyone can check the digest."""
    return "".join(f"{canonical_json(body)}\n" for body in REGISTRY.to_plain(entries)).encode()


def summary(entries: Sequence[Entry]) -> str:
    selected, last = sum(each.selected for each in entries), entries[-1]
    return (
        f"{'Simulated. ' * last.simulated}{selected} selected and {len(entries) - selected} "
        f"rejected hypotheses, followed from {last.registered_on} to {last.period_end}. Final "
        f"analysis on {last.final_analysis}."
    )
