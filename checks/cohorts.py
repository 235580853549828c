"""Checks on a cohort's tasks, answer keys and log."""

from collections import Counter
from collections.abc import Iterator

from hypocast.cohort.tables import ANSWER_KEYS, COHORT_LOG, TASKS
from hypocast.literature.papers import PUBMED_CANDIDATES
from hypocast.pipeline.checking import Check, Finding, finding
from hypocast.pipeline.work import Made, Work


def _reviewer_found_no_leak(work: Work, made: Made) -> Finding:
    keys = made.rows(ANSWER_KEYS)
    if work.cohort.origin == "import":
        return Finding("not_verifiable", "Imported tasks come without their reviews.")
    return finding(
        (
            f"Task {key.task_id} ({key.paper_id}) is {key.review}: {key.review_note}"
            for key in keys
            if key.review != "clear"
        ),
        otherwise=f"The reviewer passed all {len(keys)} tasks.",
        # People answer for the tasks that they bring.
        status="warned" if work.cohort.origin == "tasks_file" else "failed",
    )


def _no_copied_phrase(work: Work, made: Made) -> Finding:
    shown = {task.task_id: f"{task.background}\n{task.question}" for task in made.rows(TASKS)}
    length = work.settings.task_writing.copied_words
    return finding(
        (
            f"Task {key.task_id} ({key.paper_id}) holds {leak}."
            for key in made.rows(ANSWER_KEYS)
            if (leak := key.secret.leak_in(shown.get(key.task_id, ""), copied_words=length))
        ),
        otherwise=f"No task repeats its title, an id, or {length} words of its reference.",
        # An imported study cannot be rerun. New requests about the task are still stopped.
        status="warned" if work.cohort.origin == "import" else "failed",
    )


def _counts_add_up(work: Work, made: Made) -> Finding:
    counts = Counter(entry.status for entry in made.rows(COHORT_LOG))
    parts = " + ".join(f"{count} {status}" for status, count in sorted(counts.items()))
    return finding(_miscounts(work, made), otherwise=f"{counts.total()} records = {parts or 0}.")


def _miscounts(work: Work, made: Made) -> Iterator[str]:
    log = made.rows(COHORT_LOG)
    if work.cohort.origin == "papers":
        found = Counter(paper.paper_id for paper in work.read(PUBMED_CANDIDATES))
        logged = Counter(entry.paper_id for entry in log)
        yield from (f"Record {paper_id} has no status." for paper_id in found - logged)
        yield from (f"Record {paper_id} is logged once too often." for paper_id in logged - found)
    admitted = Counter(entry.task_id for entry in log if entry.status == "admitted")
    tasks = Counter[str | None](task.task_id for task in made.rows(TASKS))
    yield from (
        f"Task {task_id} is admitted in the log, but absent." for task_id in admitted - tasks
    )
    yield from (f"Task {task_id} is not admitted in the log." for task_id in tasks - admitted)
    yield from (f"Record {entry.paper_id} has no reason." for entry in log if not entry.reason)


def _is_full(work: Work, made: Made) -> Finding:
    settings, count = work.cohort.settings, len(made.rows(TASKS))
    wanted = settings.tasks_wanted if work.cohort.origin == "papers" else settings.tasks or 1
    return Finding("passed" if count >= wanted else "warned", made.note)


def _dates_are_final(work: Work, made: Made) -> Finding:
    return finding(
        (
            f"Paper {entry.paper_id} is provisional: run `hypocast recheck` once sources have had "
            "time to index it."
            for entry in made.rows(COHORT_LOG)
            if entry.provisional
        ),
        otherwise="No admission is provisional.",
        status="warned",
    )


ADMISSION_CHECKS = (
    Check(
        TASKS,
        "reviewer_found_no_leak",
        "A second model found that no task reveals its reference.",
        _reviewer_found_no_leak,
    ),
    Check(TASKS, "no_copied_phrase", "No task repeats words of its answer.", _no_copied_phrase),
    Check(TASKS, "cohort_is_full", "The cohort has the tasks wanted.", _is_full, blocking=False),
    Check(COHORT_LOG, "counts_add_up", "Every record has exactly one status.", _counts_add_up),
    Check(
        COHORT_LOG,
        "dates_are_final",
        "No admitted paper was checked for preprints too soon to be sure.",
        _dates_are_final,
        blocking=False,
    ),
)
