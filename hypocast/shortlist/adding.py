"""A lab's file as a cohort without answer keys."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from hypocast.cohort.tables import COHORT_LOG, TASKS, LogEntry, Task
from hypocast.digests import content_id, digest
from hypocast.errors import InputError
from hypocast.generation.tables import (
    GENERATION_SETS,
    GENERATIONS,
    Hypothesis,
    HypothesisSet,
    hypothesis_id,
)
from hypocast.settings.models import ModelSettings
from hypocast.shortlist.reading import Entry, LabFile
from hypocast.storage.schema import Table
from hypocast.study.cohorts import (
    AddedCohort,
    add_cohort,
    list_cohorts,
    made_from,
    refuse_other_models,
    refuse_taken_name,
)
from hypocast.study.study import Study

LAB, OWN = "lab", "own"
"""The generator and the method of the hypotheses that a lab brings."""

_LAB_ENTRY = ModelSettings(vendor=LAB, api="openai-chat", id=LAB, retired=True)
_LONGEST_STEM = 60


def task_id_of(entry: Entry) -> str:
    return content_id("t", entry.background, entry.question)


def add_shortlist(study: Study, file: LabFile, name: str | None = None) -> str:
    """Gives the cohort's name. The same texts, in any order, are the cohort that has them."""
    tasks = {task_id_of(entry): entry for entry in file.entries}
    own: dict[str, dict[str, None]] = {task_id: {} for task_id in tasks}
    for entry in file.entries:
        own[task_id_of(entry)].update({entry.hypothesis: None} if entry.hypothesis else {})
    added = AddedCohort(
        origin="shortlist",
        source=digest("shortlist", {task_id: sorted(texts) for task_id, texts in own.items()}),
        supplied_by={"generator": (LAB,)} if any(own.values()) else {},
        models={LAB: _LAB_ENTRY} if any(own.values()) else {},
        methods=(OWN,),
        open_questions=not all(own.values()),
    )
    _refuse_unequipped(study, [tasks[task_id] for task_id, texts in own.items() if not texts])
    rows: dict[Table[Any], list[Any]] = {
        TASKS: [],
        COHORT_LOG: [],
        GENERATIONS: [],
        GENERATION_SETS: [],
    }
    for task_id, entry in tasks.items():
        rows[TASKS].append(
            Task(
                task_id=task_id,
                background=entry.background,
                question=entry.question,
                first_public=None,
            )
        )
        rows[COHORT_LOG].append(
            LogEntry(paper_id=task_id, status="admitted", reason="lab_question", task_id=task_id)
        )
        for set_, members in _sets(task_id, list(own[task_id]), study.settings.generation.set_size):
            rows[GENERATION_SETS].append(set_)
            rows[GENERATIONS] += members
    with study.ledger.transaction():
        cohorts = list_cohorts(study.settings, study.records)
        if earlier := made_from(cohorts, added.source):
            return earlier.name
        name = name or _free_name(file, cohorts, added.source)
        refuse_taken_name(cohorts, name)
        refuse_other_models(study.settings, name, added)
        add_cohort(study.records, name, added, rows)
    return name


def _refuse_unequipped(study: Study, open_questions: Sequence[Entry]) -> None:
    if study.settings.selection is None:
        raise InputError(
            "A shortlist needs a rule. Add one to study.yaml, such as "
            "`selection: {gate: MODEL, panel: [MODEL, MODEL]}`, with names from `roles.predictors`."
        )
    if open_questions and not study.settings.roles.generators:
        raise InputError(
            f"{open_questions[0].where}: the question has no hypothesis, and `roles.generators` "
            "names no model to propose any. Add one to study.yaml, or give a hypothesis."
        )


def _sets(
    task_id: str, texts: Sequence[str], size: int
) -> Iterator[tuple[HypothesisSet, list[Hypothesis]]]:
    """In the file's order, so that rows added at the end leave the earlier sets' answers valid."""
    for start in range(0, len(texts), size):
        some = texts[start : start + size]
        set_id = content_id("s", task_id, LAB, OWN, some)
        shared: dict[str, Any] = {
            "set_id": set_id,
            "task_id": task_id,
            "generator": LAB,
            "method": OWN,
        }
        members = [
            Hypothesis(
                hypothesis_id=hypothesis_id(task_id, LAB, OWN, text),
                position=place,
                text=text,
                **shared,
            )
            for place, text in enumerate(some, 1)
        ]
        yield HypothesisSet(status="complete", size=len(some), **shared), members


def _free_name(file: LabFile, cohorts: Iterable[str], source: str) -> str:
    words = re.findall(r"[a-z0-9]+", file.path.stem.lower())
    stem = "-".join(words)[:_LONGEST_STEM].rstrip("-") or "shortlist"
    return f"{stem}-{source[:6]}" if stem in map(str.casefold, cohorts) else stem
