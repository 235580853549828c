"""A cohort's tasks with their answer keys and log, and the hint that each task gives."""

from collections import Counter

from assets.literature import taken_earlier
from checks.cohorts import ADMISSION_CHECKS
from checks.dates import boundary_check
from checks.requests import call_checks
from checks.tables import table_check
from hypocast.cohort.admission import Admitter, Candidates
from hypocast.cohort.admissions import (
    admissions,
    holders,
    record_admissions,
    record_rejections,
    rejections,
)
from hypocast.cohort.drafting import REVIEWER_PROMPT, WRITER_PROMPT
from hypocast.cohort.entries import Entries
from hypocast.cohort.hints import HINT_PROMPT, HINT_RATINGS, hint_rater, rate_hint
from hypocast.cohort.ready_made import admit_ready_made
from hypocast.cohort.tables import ANSWER_KEYS, COHORT_LOG, TASKS
from hypocast.cohort.tasks_file import read_tasks_file
from hypocast.concurrency import finish_all
from hypocast.files.fingerprints import file_digest
from hypocast.literature.papers import PUBMED_CANDIDATES
from hypocast.literature.preprints.checks import PREPRINT_CHECKS
from hypocast.pipeline.scopes import BY_COHORT
from hypocast.pipeline.steps import Need, Step
from hypocast.pipeline.work import Made, Work
from hypocast.storage.partitions import Partition
from hypocast.study.cohorts import supplied_rows
from hypocast.study.roles import identity
from hypocast.study.study import Study


def _admission_settings(study: Study, partition: Partition) -> dict[str, object]:
    cohort, settings = study.cohort(partition.cohort), study.settings
    if cohort.is_supplied:
        return {"origin": cohort.origin, "task_writing": settings.task_writing.copied_words}
    shared = {
        "cohort": cohort.settings.model_dump(exclude={"papers", "tasks_file", "full_texts"}),
        "task_writing": settings.task_writing.model_dump(exclude={"hints"}),
        "leak reviewer": identity(study, settings.roles.leak_reviewer),
    }
    if cohort.settings.tasks_file:
        return shared | {
            "tasks_file": file_digest(study.folder.root / cohort.settings.tasks_file),
            "prompts": study.prompts.wording(REVIEWER_PROMPT),
        }
    return shared | {
        "literature": settings.literature.model_dump(
            include={"min_abstract_chars", "preprint_sources"}
        ),
        "task writer": identity(study, settings.roles.task_writer),
        "prompts": study.prompts.wording(WRITER_PROMPT, REVIEWER_PROMPT),
        "earlier cohorts": taken_earlier(study, cohort.name),
    }


async def _admit(work: Work) -> Made:
    cohort, settings = work.cohort, work.cohort.settings
    wanted = settings.tasks
    if cohort.is_supplied:
        records = work.study.records
        entries = Entries(
            supplied_rows(records, cohort, TASKS),
            supplied_rows(records, cohort, ANSWER_KEYS),
            supplied_rows(records, cohort, COHORT_LOG),
        )
    elif settings.tasks_file:
        path = work.study.folder.root / settings.tasks_file
        ready = read_tasks_file(path, columns=settings.columns, sheet=settings.sheet)
        entries = await admit_ready_made(work.asking, settings, ready)
    else:
        entries, wanted = await _admit_papers(work), settings.tasks_wanted
    for key in entries.keys:
        work.calls.update(filter(None, (key.writer_call, key.reviewer_call)))
    return Made(
        {TASKS: entries.tasks, ANSWER_KEYS: entries.keys, COHORT_LOG: entries.log},
        entries.summary(wanted),
    )


async def _admit_papers(work: Work) -> Entries:
    study, name = work.study, work.cohort.name
    records, rehearsal = study.records, study.rehearsal
    others = [other for other in study.paper_cohorts() if other != name]
    while True:
        earlier = admissions(records, name, rehearsal)
        held = holders(records, [name], rehearsal)
        taken = taken_earlier(study, name)
        candidates = Candidates(
            papers=work.read(PUBMED_CANDIDATES),
            checks=work.read(PREPRINT_CHECKS),
            earlier=earlier,
            rejected=rejections(records, name, rehearsal),
            taken={paper: owner for paper, owner in taken.items() if paper not in held},
            taken_later=holders(records, others, rehearsal),
            quarantined=study.withdrawn_calls(),
            rehearsal=rehearsal,
        )
        admitter = Admitter(work.asking, work.cohort.settings, candidates)
        entries = await admitter.admit()
        with study.ledger.transaction():
            # Another cohort, launched at the same time, may have taken some of the same papers.
            if holders(records, others, rehearsal) == candidates.taken_later:
                record_admissions(records, name, admitter.changes)
                record_rejections(records, name, rehearsal, admitter.rejected)
                return entries


def _hint_settings(study: Study, partition: Partition) -> dict[str, object]:
    return {
        "hint rater": identity(study, hint_rater(study.settings.roles)),
        "task_writing": study.settings.task_writing.model_dump(include={"effort", "max_tokens"}),
        "prompts": study.prompts.wording(HINT_PROMPT),
    }


async def _rate_hints(work: Work) -> Made:
    keys = {key.task_id: key for key in work.read(ANSWER_KEYS)}
    ratings = await finish_all(
        rate_hint(work.asking, task, keys[task.task_id]) for task in work.read(TASKS)
    )
    counts = Counter(rating.hint for rating in ratings)
    note = f"Tasks rated 0, 1 and 2: {counts[0]}, {counts[1]} and {counts[2]}"
    return Made(
        {HINT_RATINGS: ratings}, note + (f"; {counts[None]} unrated." if counts[None] else ".")
    )


def _has_hints(study: Study, partition: Partition) -> bool:
    cohort = study.cohort(partition.cohort)
    return cohort.origin == "import" or (
        cohort.has_answer_keys and study.settings.task_writing.hints
    )


STEPS = (
    Step(
        outputs=(TASKS, ANSWER_KEYS, COHORT_LOG),
        group="cohort",
        scope=BY_COHORT,
        needs=(Need(PUBMED_CANDIDATES), Need(PREPRINT_CHECKS)),
        settings=_admission_settings,
        build=_admit,
        checks=(
            table_check(TASKS),
            table_check(
                ANSWER_KEYS,
                rows=lambda work, made: len(made.rows(TASKS)) if work.cohort.has_answer_keys else 0,
            ),
            table_check(COHORT_LOG),
            boundary_check(
                TASKS, lambda work, made: {t.task_id: t.first_public for t in made.rows(TASKS)}
            ),
            *ADMISSION_CHECKS,
            *call_checks(TASKS, grows=True),
        ),
        pays=True,
    ),
    Step(
        outputs=(HINT_RATINGS,),
        group="cohort",
        scope=BY_COHORT,
        needs=(Need(TASKS), Need(ANSWER_KEYS)),
        settings=_hint_settings,
        build=_rate_hints,
        checks=(
            table_check(HINT_RATINGS, rows=lambda work, made: len(work.read(TASKS))),
            *call_checks(HINT_RATINGS),
        ),
        pays=True,
        enabled=_has_hints,
    ),
)
