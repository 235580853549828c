"""What changed in a round, in a few lines of Markdown, and its way to the webhook."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from hypocast.follow_up import webhook
from hypocast.follow_up.rounds import Round, all_rounds
from hypocast.follow_up.status import Dossier
from hypocast.follow_up.tables import Evidence, Publication, Status
from hypocast.study.study import Study

_DELIVERED = "follow_up_digest_delivered"
_MOST_LINES, _MOST_CHARACTERS = 10, 200
_MARKUP = re.compile(r"[\\`*_\[\]<>|~&]")
_VERBS = {"supports": "supports", "contradicts": "contradicts", "mixed": "points both ways on"}


def digest_file(name: str) -> str:
    return f"reports/follow-up/{name}.md"


def headline(statuses: Sequence[Status]) -> str:
    states = Counter(each.state for each in statuses)
    conflicting = sum(each.conflicting for each in statuses)
    return (
        f"{'Simulated. ' * any(each.simulated for each in statuses)}{states['supported']} "
        f"supported, {states['contradicted']} contradicted, {states['unknown']} unknown"
        f"{f' ({conflicting} with conflicting evidence)' * bool(conflicting)}; "
        f"{sum(each.state != each.previous_state for each in statuses)} changed."
    )


def write_digest(
    current: Round, dossier: Dossier, statuses: Sequence[Status], found: Sequence[Publication]
) -> str:
    new = [row for row in dossier.evidence if row.round == current.name]
    tests = [row for row in new if row.finding in _VERBS]
    sections = {
        "Changed": [
            f"{_name(each)}: {each.previous_state} → **{each.state}**"
            f"{', with evidence both ways' * each.conflicting}. "
            f"{_text(dossier.entries[each.entry - 1].text)}"
            for each in sorted(statuses, key=lambda each: not each.selected)
            if each.state != each.previous_state
        ],
        "New evidence": [_paper(row) for row in tests if row.standing == "prospective"],
        "Tests that do not count": [
            f"{_paper(row)} **{row.standing.replace('_', ' ').capitalize()}.** {_text(row.detail)}"
            for row in tests
            if row.standing != "prospective"
        ],
        "Recorded by people": [
            f"Record {row.number}, by {_text(row.recorded_by)}: "
            f"{f'PMID {row.paper_id}' if row.paper_id else 'a lab result'} "
            f"{_VERBS.get(row.finding, 'is no test of')} {_text(row.hypothesis_id)}. "
            f"{_text(row.note)}"
            for row in dossier.records
            if row.round == current.name
        ],
        "Needs a look": list(_concerns(current, dossier, new)),
    }
    papers = len({row.paper_id for row in found})
    judged = len({row.paper_id for row in found if row.screening in ("relevant", "unscreened")})
    parts = [
        f"# Follow-up {current.name}{' (sweep)' * current.sweep}, {current.day}",
        f"{headline(statuses)} New papers: {papers}, of which {judged} went to the judges.",
        *(f"## {title}\n\n{_listed(lines)}" for title, lines in sections.items() if lines),
    ]
    return "\n\n".join(parts) + "\n"


def deliver_digests(study: Study) -> str | None:
    """Sends those that the webhook has not taken yet, in order. Says why it stopped, if it did."""
    for each in all_rounds(study.records) if webhook.address(study) else ():
        path = study.folder.root / digest_file(each.name)
        if each.notify and path.is_file() and not study.records.get(_DELIVERED, "", each.name):
            title, _, text = path.read_text(encoding="utf-8").partition("\n\n")
            if problem := webhook.notify(study, title.removeprefix("# "), text):
                return f"{problem} It is sent again after the next round."
            study.records.once(_DELIVERED, "", each.name, {})
    return None


def _concerns(current: Round, dossier: Dossier, new: Sequence[Evidence]) -> Iterator[str]:
    for search in dossier.searches:
        if search.round == current.name and search.unread:
            yield (
                f"The query of {_text(search.hypothesis_id)} was capped: {search.unread:,} of "
                f"{search.hits:,} records are unread."
            )
    for row in new:
        if row.finding == "undecided" and row.judges:
            yield f"The judges left PMID {row.paper_id} undecided for {_text(row.hypothesis_id)}."
        elif not row.title:
            yield f"PubMed has no record {row.paper_id}, so it cannot count."
    yield from sorted({_text(row.deviation) for row in new if row.deviation})


def _name(status: Status) -> str:
    return f"{_text(status.hypothesis_id)} ({'selected' if status.selected else 'rejected'})"


def _paper(row: Evidence) -> str:
    authors = " It shares an author with the task's own paper." * row.source_authors
    return (
        f"PMID {row.paper_id} {_VERBS[row.finding]} {_text(row.hypothesis_id)}: "
        f"“{_text(row.quotation)}”{authors}"
    )


def _listed(lines: Sequence[str]) -> str:
    rest = len(lines) - _MOST_LINES
    return "\n".join(
        f"- {line}" for line in [*lines[:_MOST_LINES], *[f"And {rest} more."] * (rest > 0)]
    )


def _text(outside: str) -> str:
    """On one line, and never markup."""
    line = " ".join(outside.split())
    short = line if len(line) <= _MOST_CHARACTERS else line[:_MOST_CHARACTERS] + "…"
    return _MARKUP.sub(r"\\\g<0>", short)
