"""Asking the daemon for a run. A request stands until nothing more of it can be made."""

from hypocast.ledger.records import Records
from hypocast.pipeline.scheduling import Target

_REQUEST, _CLOSED = "run_request", "run_request_closed"


def request_run(records: Records, target: Target) -> int:
    """Gives the request's number."""
    return records.append(_REQUEST, "", {"cohorts": target.cohorts, "until": target.until}).seq


def open_requests(records: Records) -> dict[int, Target]:
    closed = {record.key for record in records.list(_CLOSED)}
    return {
        record.seq: Target(tuple(record.body["cohorts"]), tuple(record.body["until"]))
        for record in records.list(_REQUEST)
        if str(record.seq) not in closed
    }


def close_request(records: Records, number: int) -> None:
    records.once(_CLOSED, "", str(number), {})
