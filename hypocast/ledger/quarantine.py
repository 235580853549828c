"""Marking calls as tainted. They stay in the ledger, and their questions are asked anew."""

from collections.abc import Collection
from datetime import datetime

from hypocast.errors import InputError
from hypocast.ledger.ledger import Ledger


def quarantine(
    ledger: Ledger,
    *,
    reason: str,
    model: str | None = None,
    role: str | None = None,
    cohort: str | None = None,
    since: datetime | None = None,
    until: datetime | None = None,
    keys: Collection[str] = (),
) -> int:
    """Marks the calls that meet every condition given, and counts those newly marked.

    Times are those of the replies, both ends included, in UTC unless they name a zone.
    """
    if not reason.strip():
        raise InputError("Give a reason for the quarantine: it is kept with each call.")
    if not (model or role or cohort or since or until or keys):
        raise InputError("Say which calls to quarantine: by model, role, cohort, time or key.")
    wanted = set(keys)
    if unknown := wanted - ledger.calls.get_many(wanted).keys():
        raise InputError(
            f"The ledger has no call with the key {', '.join(sorted(unknown))}. Nothing was "
            "quarantined. Keys are in the column `key` of the table `calls`."
        )
    matching = ledger.calls.rows(model=model, role=role, cohort=cohort, since=since, until=until)
    chosen = [call.key for call in matching if not wanted or call.key in wanted]
    with ledger.transaction():
        new = [key for key in chosen if not ledger.calls.is_withdrawn(key)]
        for key in new:
            ledger.calls.mark(key, reason.strip())
    return len(new)
