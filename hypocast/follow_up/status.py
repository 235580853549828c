"""From all that is known by a round to each hypothesis's state."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Literal, Self

from hypocast.follow_up.people import in_force, records_until
from hypocast.follow_up.rounds import Round, kept_until
from hypocast.follow_up.tables import (
    EVIDENCE,
    SEARCHES,
    Entry,
    Evidence,
    Finding,
    PersonRecord,
    Search,
    Standing,
    State,
    Status,
)
from hypocast.ledger.records import Records


def latest(rows: Iterable[Evidence]) -> list[Evidence]:
    """Of rows in the order of their rounds: each paper's last standing, with the judges' finding.

    The finding is taken from the round that judged it, which a quarantine may have changed.
    """
    found: dict[tuple[int, str], Evidence] = {}
    for row in rows:
        first = found.get((row.entry, row.paper_id))
        judged = first if first and first.judges else row
        found[row.entry, row.paper_id] = replace(
            row, finding=judged.finding, quotation=judged.quotation
        )
    return list(found.values())


@dataclass(frozen=True)
class _Item:
    """A paper or a lab result."""

    name: str
    finding: Finding
    standing: Standing
    source_authors: bool = False


@dataclass(frozen=True)
class Dossier:
    """All that is known after a round."""

    entries: Sequence[Entry]
    evidence: Sequence[Evidence]
    """In the order of the rounds."""
    records: Sequence[PersonRecord]
    searches: Sequence[Search]

    @classmethod
    def after(cls, records: Records, current: Round) -> Self:
        return cls(
            list(current.registered(records).values()),
            kept_until(records, EVIDENCE, current.number),
            records_until(records, current),
            kept_until(records, SEARCHES, current.number),
        )

    def before(self, current: Round) -> Self:
        return replace(
            self,
            evidence=[row for row in self.evidence if row.round < current.name],
            records=[row for row in self.records if row.round < current.name],
        )

    def blind(self) -> Self:
        """People know what was selected, and choose what they test and correct."""
        return replace(self, records=[])

    def independent(self) -> Self:
        evidence = [row for row in self.evidence if not row.source_authors]
        return replace(self, evidence=evidence, records=[])

    def statuses(self, current: Round) -> list[Status]:
        now, before = self._items(), self.before(current)._items()
        searches: dict[int, list[Search]] = defaultdict(list)
        for search in self.searches:
            searches[search.entry].append(search)
        return [
            _status(current, each, now[each.entry], before[each.entry], searches[each.entry])
            for each in self.entries
        ]

    def _items(self) -> dict[int, list[_Item]]:
        records, evidence = in_force(self.records), latest(self.evidence)
        corrected = {(each.entry, each.paper_id): each.finding for each in records}
        retracted = [row for row in evidence if row.standing == "retracted"]
        # A retraction also takes back the paper's preprint, which PubMed lists as another record.
        taken_back = {name for row in retracted for name in (row.paper_id, *row.earlier_versions)}
        items: dict[int, list[_Item]] = defaultdict(list)
        for row in evidence:
            finding = corrected.get((row.entry, row.paper_id), row.finding)
            standing = "retracted" if {row.paper_id, row.doi} & taken_back else row.standing
            items[row.entry].append(_Item(row.paper_id, finding, standing, row.source_authors))
        for record in records:
            if record.paper_id is None:
                standing = _lab_standing(self.entries[record.entry - 1], record)
                items[record.entry].append(_Item(f"lab-{record.number}", record.finding, standing))
        return items


def _lab_standing(entry: Entry, record: PersonRecord) -> Standing:
    if record.day < entry.registered_on:
        return "before_registration"
    return "after_period" if record.day > entry.period_end else "prospective"


def _counting(items: Sequence[_Item], direction: Finding) -> tuple[str, ...]:
    """A paper whose results point both ways counts on both sides."""
    counting = (item for item in items if item.standing == "prospective")
    return tuple(sorted(item.name for item in counting if item.finding in (direction, "mixed")))


def _state(items: Sequence[_Item]) -> State:
    supported, contradicted = _counting(items, "supports"), _counting(items, "contradicts")
    if bool(supported) == bool(contradicted):
        return "unknown"
    return "supported" if supported else "contradicted"


def _status(
    current: Round,
    entry: Entry,
    items: Sequence[_Item],
    before: Sequence[_Item],
    searches: Sequence[Search],
) -> Status:
    supporting, contradicting = _counting(items, "supports"), _counting(items, "contradicts")
    open_items = sorted((item for item in items if item.finding != "no_test"), key=lambda i: i.name)
    return Status(
        **current.about(entry),
        day=current.day,
        task_id=entry.task_id,
        selected=entry.selected,
        source_match=entry.source_match,
        state=_state(items),
        previous_state=_state(before),
        conflicting=bool(supporting and contradicting),
        supporting=supporting,
        contradicting=contradicting,
        earlier=tuple(
            item.name
            for item in open_items
            if item.standing == "before_registration" and item.finding != "undecided"
        ),
        unsettled=tuple(
            item.name
            for item in open_items
            if item.standing == "date_unknown"
            or (item.standing, item.finding) == ("prospective", "undecided")
        ),
        source_authors=any(i.source_authors for i in items if i.name in supporting + contradicting),
        search=_coverage(entry, searches),
        simulated=entry.simulated,
    )


def _coverage(
    entry: Entry, searches: Sequence[Search]
) -> Literal["complete", "capped", "no_query"]:
    """What a capped search left stays unread until a search of the whole period leaves nothing."""
    capped = False
    for search in searches:
        capped = search.unread > 0 or (capped and search.since > entry.search_from)
    return "no_query" if not entry.query else "capped" if capped else "complete"
