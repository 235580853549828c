"""The table that a lab gets back: every vote, the rule's record, and the lab's own columns."""

from collections.abc import Sequence
from pathlib import Path

from hypocast.errors import InputError
from hypocast.files.headers import name_key
from hypocast.files.spreadsheets import write_csv, write_xlsx
from hypocast.files.tabular import read_table
from hypocast.shortlist.ranking import Ranked, Shortlist
from hypocast.shortlist.reading import LabFile

_VOTE = "vote_"
_BEFORE_VOTES = ("shortlisted", "hypothesis", "question", "fate", "yes_votes")
_AFTER_VOTES = (
    "proposed_by",
    "gap_reason",
    "rule",
    "rule_record",
    "simulated",
    "hypothesis_id",
    "background",
)
_ON_THE_LIST = {"selected": "yes", "rejected_by_panel": "no", "removed_by_gate": "no"}


def check_destination(path: Path, file: LabFile) -> None:
    """Before anything is paid for. Only an earlier table with no column added is replaced."""
    if path.suffix.lower() not in (".csv", ".xlsx"):
        raise InputError(f"{path} must end in .csv or .xlsx.")
    if not path.exists():
        return
    ours = {*_BEFORE_VOTES, *_AFTER_VOTES, *_renamed(file.other_columns)}
    try:
        header = read_table(path, wanted={}, required=_BEFORE_VOTES).header
        replaceable = all(name in ours or name.startswith(_VOTE) for name in header)
    except InputError:
        replaceable = False
    if not replaceable or path.samefile(file.path):
        raise InputError(f"{path} holds something that would be lost. Give another --out.")


def write_shortlist(shortlist: Shortlist, path: Path) -> None:
    members = shortlist.rule.rule.members
    header = [
        *_BEFORE_VOTES,
        *(_VOTE + member for member in members),
        *_AFTER_VOTES,
        *_renamed(shortlist.file.other_columns),
    ]
    rows = [_cells(shortlist, row, members) for row in shortlist.rows]
    if path.suffix.lower() == ".xlsx":
        write_xlsx(path, header, rows, sheet="Shortlist")
    else:
        write_csv(path, header, rows)


def _cells(shortlist: Shortlist, row: Ranked, members: Sequence[str]) -> list[object]:
    return [
        _ON_THE_LIST.get(row.fate, "gap"),
        row.hypothesis and row.hypothesis.text,
        row.entry.question,
        row.fate,
        row.yes_votes if row.votes else None,
        *map(row.votes.get, members),
        row.proposed_by,
        row.note,
        shortlist.rule.rule.describe(),
        # On every row, so that no filter or excerpt parts a verdict from its worth.
        " ".join(shortlist.record.statements),
        "yes" if shortlist.simulated else "no",
        row.hypothesis and row.hypothesis.hypothesis_id,
        row.entry.background,
        *row.entry.others,
    ]


def _renamed(columns: Sequence[str]) -> list[str]:
    """A lab's column that could pass for one of ours, or for another, gets `lab_` in front."""
    taken, names = set(map(name_key, (*_BEFORE_VOTES, *_AFTER_VOTES))), []
    for name in columns:
        while name_key(name) in taken or name.startswith(_VOTE):
            name = f"lab_{name}"
        taken.add(name_key(name))
        names.append(name)
    return names
