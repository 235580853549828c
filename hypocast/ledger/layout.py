"""The tables of a ledger."""

from typing import Any

from hypocast.ledger.calls import CALLS, MARKS
from hypocast.ledger.database import Database
from hypocast.ledger.fetches import FETCHES
from hypocast.ledger.leases import LEASES_TABLE
from hypocast.ledger.pacing import TURNS_TABLE
from hypocast.ledger.records import RECORDS
from hypocast.ledger.tables import Table

HISTORY: tuple[Table[Any], ...] = (RECORDS, CALLS, MARKS, FETCHES)
"""What is kept for ever. Leases and turns matter only to running processes."""


def prepare(database: Database) -> None:
    """Creates the tables of a new ledger, once, however many processes open it together."""
    if database.has_table(CALLS.name):
        return
    with database.transaction():
        if not database.has_table(CALLS.name):
            for table in HISTORY:
                table.create(database)
            database.execute(LEASES_TABLE)
            database.execute("CREATE INDEX leases_by_pool ON leases (pool)")
            database.execute(TURNS_TABLE)
