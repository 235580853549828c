"""Every hypothesis of a lab's cohort with its votes, the shortlist first."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from hypocast.forecasting.predictions import PREDICTIONS
from hypocast.generation.tables import GENERATION_SETS, GENERATIONS, Hypothesis
from hypocast.pipeline.steps import Node
from hypocast.pipeline.survey import Survey
from hypocast.results import FrozenRule
from hypocast.selection.freezing import frozen_rules
from hypocast.selection.lists import SELECTION_LISTS
from hypocast.shortlist.adding import LAB, task_id_of
from hypocast.shortlist.reading import Entry, LabFile
from hypocast.shortlist.record import TrackRecord, track_record
from hypocast.storage.partitions import Partition

FATES = {
    "selected": "shortlisted",
    "gap": "undecided for want of a vote",
    "rejected_by_panel": "rejected by the panel",
    "removed_by_gate": "removed by the gate",
    "not_proposed": "never proposed by a generator that was asked",
}
"""In the order of the table. A gap may yet belong on the list, so it comes next to it."""


@dataclass(frozen=True, kw_only=True)
class Ranked:
    entry: Entry
    proposed_by: str
    fate: str
    hypothesis: Hypothesis | None = None
    votes: Mapping[str, str] = field(default_factory=dict)
    """By predictor: `yes`, `no`, `not_asked` or `gap`."""
    note: str = ""

    @property
    def yes_votes(self) -> int:
        return list(self.votes.values()).count("yes")


@dataclass(frozen=True)
class Shortlist:
    cohort: str
    file: LabFile
    rule: FrozenRule
    rows: list[Ranked]
    record: TrackRecord
    simulated: bool


def rank(survey: Survey, cohort: str, file: LabFile) -> Shortlist:
    """Of a cohort whose `selection_lists` is made. A repeated hypothesis keeps both its rows."""
    study = survey.study
    (rule,) = frozen_rules(study, study.cohort(cohort)).values()
    order = list(FATES)
    rows = sorted(
        _rows(survey, Partition(cohort), file, rule),
        key=lambda row: (order.index(row.fate), -row.yes_votes),
    )
    record = track_record(survey, rule)
    return Shortlist(cohort, file, rule, rows, record, study.is_simulated(study.cohort(cohort)))


def _rows(
    survey: Survey, partition: Partition, file: LabFile, rule: FrozenRule
) -> Iterator[Ranked]:
    store = survey.study.store
    inputs = survey.inputs(Node(survey.pipeline.maker(SELECTION_LISTS.name), partition))
    fates = {each.hypothesis_id: each.fate for each in store.read(SELECTION_LISTS, partition)}
    forecasts = {(each.hypothesis_id, each.predictor): each for each in inputs.read(PREDICTIONS)}
    # The lab's hypotheses answer to their text, and the generators' to the row that has none.
    answering: dict[tuple[str, str], list[Hypothesis]] = defaultdict(list)
    for each in sorted(inputs.read(GENERATIONS), key=lambda h: (h.generator, h.position)):
        answering[each.task_id, each.text if each.generator == LAB else ""].append(each)
    sets = [s for p in inputs.partitions(GENERATIONS) for s in store.read(GENERATION_SETS, p)]
    empty_sets = [each for each in sets if not each.size]
    for entry in file.entries:
        task_id = task_id_of(entry)
        for each in answering[task_id, entry.hypothesis]:
            given = [forecasts[each.hypothesis_id, member] for member in rule.rule.members]
            yield Ranked(
                entry=entry,
                proposed_by=each.generator,
                fate=fates[each.hypothesis_id],
                hypothesis=each,
                votes={vote.predictor: vote.answer or vote.status for vote in given},
                note="; ".join(f"{v.predictor}: {v.detail}" for v in given if v.status == "gap"),
            )
        yield from (
            Ranked(entry=entry, proposed_by=each.generator, fate="not_proposed", note=each.status)
            for each in empty_sets
            if each.task_id == task_id
        )
