"""Follow-up rounds. All that a round works from is fixed when it opens, and its results are kept
in the ledger, so that nothing that happens later changes it or makes it cost again."""

from collections.abc import Sequence
from datetime import date
from typing import Any

from hypocast.digests import digest
from hypocast.follow_up import registry, webhook
from hypocast.follow_up.tables import Entry
from hypocast.ledger.records import Records
from hypocast.settings.base import Section
from hypocast.storage.schema import Row, Table
from hypocast.study.study import Study

PERSON_RECORD = "follow_up_record"

_ROUND, _RESULT, _LATE_RESULT = "follow_up_round", "follow_up_result", "follow_up_late_result"


class Batch(Section):
    """Neighbouring entries whose queries are asked as one."""

    first: int
    last: int
    since: date
    new: tuple[str, ...] = ()
    """The PMIDs that no earlier look had seen for this batch."""


class Round(Section):
    number: int
    day: date
    entries: int
    """How many entries the registry had."""
    registry_digest: str
    records: int
    """How many records people had made."""
    batches: tuple[Batch, ...]
    """What is searched."""
    retracted: tuple[str, ...]
    """Papers in evidence that PubMed has come to list as retracted."""
    sweep: bool
    max_papers: int
    resamples: int
    seed: int
    notify: bool

    @property
    def name(self) -> str:
        return round_name(self.number)

    def registered(self, records: Records) -> dict[int, Entry]:
        return {each.entry: each for each in registry.read(records)[: self.entries]}

    def about(self, entry: Entry) -> dict[str, Any]:
        """The columns that a row about this hypothesis in this round begins with."""
        return {
            "round": self.name,
            "cohort": entry.cohort,
            "entry": entry.entry,
            "hypothesis_id": entry.hypothesis_id,
        }


def round_name(number: int) -> str:
    return f"round-{number:05}"


def all_rounds(records: Records) -> list[Round]:
    return [Round.model_validate(each.body) for each in records.list(_ROUND)]


def round_names(records: Records) -> list[str]:
    return [each.key or "" for each in records.list(_ROUND)]


def get_round(records: Records, name: str) -> Round:
    record = records.get(_ROUND, "", name)
    assert record, "A round's partitions are listed from these records."
    return Round.model_validate(record.body)


def open_round(
    study: Study,
    entries: Sequence[Entry],
    *,
    batches: Sequence[Batch] = (),
    retracted: Sequence[str] = (),
    sweep: bool = False,
) -> Round:
    records, settings = study.records, study.settings
    with study.ledger.transaction():
        opened = Round(
            number=len(round_names(records)) + 1,
            day=study.today,
            entries=len(entries),
            registry_digest=entries[-1].entry_hash,
            records=len(records.list(PERSON_RECORD)),
            batches=tuple(batches),
            retracted=tuple(retracted),
            sweep=sweep,
            max_papers=settings.follow_up.max_papers,
            resamples=settings.analysis.resamples,
            seed=settings.analysis.seed,
            notify=webhook.address(study) is not None,
        )
        records.once(_ROUND, "", opened.name, opened.model_dump(mode="json"))
    return opened


def kept(records: Records, table: Table[Row], name: str) -> list[Row] | None:
    """The rows that the round last published; none if it never has."""
    versions = records.list(_RESULT, f"{table.name}/{name}")
    return table.from_plain(versions[-1].body["rows"]) if versions else None


def kept_until(records: Records, table: Table[Row], number: int) -> list[Row]:
    """The rows of the rounds up to this one, in their order."""
    rounds = (kept(records, table, round_name(each)) for each in range(1, number + 1))
    return [row for rows in rounds for row in rows or ()]


def keep(study: Study, current: Round, tables: dict[Table[Any], Sequence[Any]]) -> None:
    records = study.records
    with study.ledger.transaction():
        for table, rows in tables.items():
            ordered = sorted(rows, key=table.key_of)
            if kept(records, table, current.name) == ordered:
                continue
            plain = table.to_plain(ordered)
            records.append(_RESULT, f"{table.name}/{current.name}", {"rows": plain})
            if records.get(_ROUND, "", round_name(current.number + 1)):
                records.append(_LATE_RESULT, "", {"round": current.name, "digest": digest(plain)})


def late_results(records: Records, name: str) -> list[str]:
    """What earlier rounds published or changed after a later one had opened."""
    bodies = (each.body for each in records.list(_LATE_RESULT))
    return [body["digest"] for body in bodies if body["round"] < name]
