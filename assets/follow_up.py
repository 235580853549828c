"""The registry, and the rounds that compare it with later papers."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from checks import follow_up as checks
from checks.requests import call_checks, leak_check
from checks.tables import table_check
from hypocast.follow_up import registering, registry, rounds, tables
from hypocast.follow_up.comparing import compare
from hypocast.follow_up.digest import digest_file, headline, write_digest
from hypocast.follow_up.evidence import assess
from hypocast.follow_up.publications import new_publications
from hypocast.follow_up.status import Dossier
from hypocast.judging.outcomes import OUTCOMES
from hypocast.pipeline.scopes import BY_COHORT, WHOLE_STUDY, Scope
from hypocast.pipeline.steps import Need, Step
from hypocast.pipeline.work import Made, Work
from hypocast.selection.lists import SELECTION_LISTS
from hypocast.storage.partitions import Partition
from hypocast.storage.schema import Table
from hypocast.study.study import Study

BY_ROUND = Scope(
    ("round",), lambda study: [Partition(round=name) for name in rounds.round_names(study.records)]
)


def _frozen_copy(table: Table[Any]) -> Need:
    """Lineage only: the step works from a copy in the ledger, out of reach of later changes."""
    return Need(table, only=lambda study, own, source: False)


def _proposal(study: Study, partition: Partition) -> int | None:
    proposal = registry.last_proposal(study.records, partition.cohort)
    return proposal.seq if proposal else None


async def _register(work: Work) -> Made:
    study, cohort = work.study, work.partition.cohort
    entries = [each for each in registry.read(study.records) if each.cohort == cohort]
    proposal = registry.pending(study.records, cohort)
    new = await registering.new_entries(study, work.asking, proposal) if proposal else []
    entries += new
    return Made(
        {tables.REGISTRY: entries},
        registering.summary(entries),
        files={registering.public_file(cohort): registering.public_copy(entries)},
        markdown={"digest to publish": f"`{entries[-1].entry_hash}`"},
        on_publish=lambda: registry.seal(study, new) if new else None,
    )


def _round(work: Work) -> rounds.Round:
    return rounds.get_round(work.study.records, work.partition.round)


def _round_settings(study: Study, partition: Partition) -> dict[str, object]:
    return {"round": rounds.get_round(study.records, partition.round)}


def _after_last(table: Table[Any]) -> Callable[[Study, Partition], list[tuple[str, Partition]]]:
    def follows(study: Study, partition: Partition) -> list[tuple[str, Partition]]:
        number = rounds.get_round(study.records, partition.round).number
        return [(table.name, Partition(round=rounds.round_name(number - 1)))] * (number > 1)

    return follows


def _kept(work: Work, made: dict[Table[Any], Sequence[Any]], note: str) -> Made:
    return Made(made, note, on_publish=lambda: rounds.keep(work.study, _round(work), made))


def _tally(values: Iterable[str]) -> str:
    counts = sorted(Counter(values).items())
    return ", ".join(f"{count} {name.replace('_', ' ')}" for name, count in counts) or "none"


async def _find(work: Work) -> Made:
    searches, found = await new_publications(work, _round(work))
    note = f"{len(searches)} searches. New records: {_tally(row.screening for row in found)}."
    return _kept(work, {tables.NEW_PUBLICATIONS: found, tables.SEARCHES: searches}, note)


async def _assess(work: Work) -> Made:
    assessed = await assess(work, _round(work))
    findings = _tally(row.finding for row in assessed.evidence)
    note = f"Findings: {findings}. Standing: {_tally(row.standing for row in assessed.evidence)}."
    made: dict[Table[Any], Sequence[Any]] = {
        tables.EVIDENCE: assessed.evidence,
        tables.EVIDENCE_VOTES: assessed.votes,
    }
    return _kept(work, made, note)


def _status_settings(study: Study, partition: Partition) -> dict[str, object]:
    late = rounds.late_results(study.records, partition.round)
    return _round_settings(study, partition) | {"earlier rounds": late}


async def _conclude(work: Work) -> Made:
    current = _round(work)
    dossier = Dossier.after(work.study.records, current)
    statuses = dossier.statuses(current)
    text = write_digest(current, dossier, statuses, work.read(tables.NEW_PUBLICATIONS))
    return Made(
        {
            tables.HYPOTHESIS_STATUS: statuses,
            tables.PERSON_RECORDS: [row for row in dossier.records if row.round == current.name],
            tables.FOLLOW_UP_STATISTICS: compare(dossier, current),
        },
        headline(statuses),
        files={digest_file(current.name): text.encode()},
        markdown={"digest": text},
    )


async def _latest(work: Work) -> Made:
    if not (ended := work.inputs.partitions(tables.HYPOTHESIS_STATUS)):
        return Made({}, "No round has ended yet.")
    statuses = work.inputs.rows(tables.HYPOTHESIS_STATUS, max(ended))
    return Made(
        {tables.CURRENT_STATUS: statuses}, f"After {max(ended).round}: {headline(statuses)}"
    )


ROUND_STEPS = (
    Step(
        outputs=(tables.NEW_PUBLICATIONS, tables.SEARCHES),
        group="follow_up",
        scope=BY_ROUND,
        needs=(_frozen_copy(tables.REGISTRY),),
        settings=_round_settings,
        build=_find,
        checks=(
            table_check(tables.NEW_PUBLICATIONS),
            table_check(tables.SEARCHES),
            checks.NOT_CAPPED,
            *call_checks(tables.NEW_PUBLICATIONS),
        ),
        pays=True,
        follows=_after_last(tables.NEW_PUBLICATIONS),
    ),
    Step(
        outputs=(tables.EVIDENCE, tables.EVIDENCE_VOTES),
        group="follow_up",
        scope=BY_ROUND,
        needs=(Need(tables.NEW_PUBLICATIONS),),
        settings=_round_settings,
        build=_assess,
        checks=(
            table_check(tables.EVIDENCE),
            table_check(tables.EVIDENCE_VOTES),
            checks.IS_ADMISSIBLE,
            checks.AS_REGISTERED,
            *call_checks(tables.EVIDENCE),
        ),
        pays=True,
        follows=_after_last(tables.EVIDENCE),
    ),
    Step(
        outputs=(tables.HYPOTHESIS_STATUS, tables.PERSON_RECORDS, tables.FOLLOW_UP_STATISTICS),
        group="follow_up",
        scope=BY_ROUND,
        needs=(Need(tables.NEW_PUBLICATIONS), Need(tables.SEARCHES), Need(tables.EVIDENCE)),
        settings=_status_settings,
        build=_conclude,
        checks=(
            table_check(tables.HYPOTHESIS_STATUS, rows=lambda work, _: _round(work).entries),
            table_check(tables.PERSON_RECORDS),
            table_check(tables.FOLLOW_UP_STATISTICS),
        ),
    ),
    Step(
        outputs=(tables.CURRENT_STATUS,),
        group="follow_up",
        scope=WHOLE_STUDY,
        needs=(Need(tables.HYPOTHESIS_STATUS, optional=True),),
        settings=lambda study, partition: {},
        build=_latest,
        checks=(table_check(tables.CURRENT_STATUS), checks.DIGESTS_ARE_DELIVERED),
        enabled=lambda study, partition: bool(rounds.round_names(study.records)),
    ),
)
"""What one round's run makes."""

STEPS = (
    Step(
        outputs=(tables.REGISTRY,),
        group="follow_up",
        scope=BY_COHORT,
        needs=(_frozen_copy(SELECTION_LISTS), _frozen_copy(OUTCOMES)),
        settings=lambda study, partition: {"registration": _proposal(study, partition)},
        build=_register,
        checks=(
            table_check(tables.REGISTRY),
            leak_check(tables.REGISTRY),
            checks.CAN_BE_COMPARED,
            *call_checks(tables.REGISTRY, grows=True),
        ),
        pays=True,
        enabled=lambda study, partition: _proposal(study, partition) is not None,
    ),
    *ROUND_STEPS,
)
