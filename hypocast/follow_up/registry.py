"""The registry: one hash chain for the whole study, kept in the ledger.

Each registration ends with a seal that lists its entries, so that even the last can be missed.
"""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import count
from typing import Any

from hypocast.digests import canonical_json
from hypocast.errors import InputError, Unfinished
from hypocast.follow_up.tables import REGISTRY, Entry, Listed
from hypocast.ledger.records import Record, Records
from hypocast.storage.schema import Table
from hypocast.study.study import Study

ENTRY, SEAL, _PROPOSAL = "registry_entry", "registry_seal", "registry_proposal"
LISTED = Table("listed", Listed, key=("hypothesis_id",))

_MOST_NAMED = 20


class RegistryChanged(InputError):
    def __init__(self, problems: Sequence[str]) -> None:
        rest = len(problems) - _MOST_NAMED
        named = [*problems[:_MOST_NAMED], *[f"And {rest} more."] * (rest > 0)]
        super().__init__("\n".join(["The registry is not as it was registered.", *named]))


def entry_hash(body: Mapping[str, Any]) -> str:
    content = {name: value for name, value in body.items() if name != "entry_hash"}
    return hashlib.sha256(canonical_json(content).encode()).hexdigest()


def put_up(study: Study, cohort: str, listed: Sequence[Listed]) -> None:
    """It takes the place of an earlier proposal that was never frozen."""
    terms = study.settings.follow_up.model_dump(include={"months", "grace_days", "look_back_days"})
    body = {"name": listed[0].registration, "listed": LISTED.to_plain(listed), "terms": terms}
    waiting = pending(study.records, cohort)
    if waiting is None or waiting.body != body:
        study.records.append(_PROPOSAL, cohort, body)


def last_proposal(records: Records, cohort: str) -> Record | None:
    return next(reversed(records.list(_PROPOSAL, cohort)), None)


def pending(records: Records, cohort: str) -> Record | None:
    proposal = last_proposal(records, cohort)
    return None if proposal is None or records.get(SEAL, "", proposal.body["name"]) else proposal


def seal(study: Study, entries: Sequence[Entry]) -> None:
    records = study.records
    with study.ledger.transaction():
        if records.get(ENTRY, "", str(entries[0].entry)):
            raise Unfinished("Another list was registered meanwhile. Run `register` again.")
        bodies = REGISTRY.to_plain(entries)
        records.once_each(ENTRY, "", {str(body["entry"]): body for body in bodies})
        sealed = [[each.entry, each.hypothesis_id, each.entry_hash] for each in entries]
        records.once(SEAL, "", entries[0].registration, {"entries": sealed})


@dataclass
class Chain:
    entries: list[Entry] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)


def read(records: Records) -> list[Entry]:
    """Every entry in order. Nothing is ever done with a registry that has been changed."""
    chain = examine(records)
    if chain.problems:
        raise RegistryChanged(chain.problems)
    return chain.entries


def examine(records: Records) -> Chain:
    chain, previous = Chain(), ""
    try:
        sealed = {
            n: (name, h) for each in records.list(SEAL) for n, name, h in each.body["entries"]
        }
    except (ValueError, KeyError, TypeError):
        return Chain(problems=["A registration's seal was changed, and cannot be read."])
    last = max(sealed, default=0)
    for number in count(1):
        name, expected = sealed.get(number, (None, None))
        body = _body(records, number)
        if body is None and number > last:
            break
        label = f"Entry {number} ({name or (body or {}).get('hypothesis_id', 'unnamed')})"
        if body is None:
            chain.problems.append(f"{label} was removed.")
        elif expected is None:
            chain.problems.append(f"{label} belongs to no sealed registration.")
        elif not expected == body.get("entry_hash") == entry_hash(body):
            chain.problems.append(f"{label} was changed.")
        elif (body.get("previous_hash"), body.get("entry")) != (previous, number):
            chain.problems.append(f"{label} does not follow entry {number - 1} as that is now.")
        else:
            chain.entries += REGISTRY.from_plain([body])
        previous = expected or (body or {}).get("entry_hash", "")
    return chain


def _body(records: Records, number: int) -> dict[str, Any] | None:
    try:
        record = records.get(ENTRY, "", str(number))
    except ValueError:
        return {}
    if record is None:
        return None
    return record.body if isinstance(record.body, dict) else {}
