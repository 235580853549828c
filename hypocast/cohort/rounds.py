"""Retrieval rounds. A literature reply replays within its round; a recheck opens a new one."""

from dataclasses import dataclass
from datetime import date

from hypocast.ledger.records import Records
from hypocast.settings.cohorts import Window

_ROUND = "retrieval_round"


@dataclass(frozen=True)
class Round:
    cohort: str
    number: int
    day: date
    """Fixed when the round opens, so that replaying it later gives the same table."""

    @property
    def name(self) -> str:
        return f"{self.cohort}/{self.number}"


def check_round_number(records: Records, cohort: str) -> int:
    return max(len(records.list(_ROUND, cohort)), 1)


def search_round_number(records: Records, cohort: str, window: Window | None) -> int:
    """A search is repeated by rechecks only until one is made after its window has closed."""
    for record in records.list(_ROUND, cohort):
        if window is None or date.fromisoformat(record.body["day"]) > window.end:
            return int(record.key or "")
    return check_round_number(records, cohort)


def open_round(records: Records, cohort: str, number: int, today: date) -> Round:
    record = records.once(_ROUND, cohort, str(number), {"day": today.isoformat()})
    return Round(cohort, number, date.fromisoformat(record.body["day"]))


def open_recheck(records: Records, cohort: str, today: date) -> Round:
    return open_round(records, cohort, len(records.list(_ROUND, cohort)) + 1, today)
