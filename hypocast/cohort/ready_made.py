"""Admitting tasks that people wrote. Copied phrases and dates exclude; the reviewer only warns."""

from collections.abc import Sequence

from hypocast.cohort.drafting import Wording, review_task
from hypocast.cohort.entries import Entries
from hypocast.cohort.screening import Exclusion
from hypocast.cohort.tables import AnswerKey, LogEntry, Task
from hypocast.cohort.tasks_file import ReadyTask
from hypocast.concurrency import finish_all
from hypocast.errors import InputError
from hypocast.leakage.secrets import Secret
from hypocast.models.asking import Asking
from hypocast.settings.cohorts import CohortSettings


async def admit_ready_made(
    asking: Asking, cohort: CohortSettings, ready: Sequence[ReadyTask]
) -> Entries:
    known = {task.source_id for task in ready}
    if unknown := (cohort.exclude.keys() | cohort.reword.keys()) - known:
        raise InputError(
            f"Cohort {asking.cohort} excludes or rewords {min(unknown)}, which is no row of "
            f"{cohort.tasks_file}. Use a `paper_id` from the table `cohort_log`."
        )
    entries = Entries()
    passed: dict[str, tuple[ReadyTask, Wording]] = {}
    for task in ready:
        wording = Wording(task.background, task.question, task.reference, task.key_elements)
        wording = wording.reworded(cohort.reword.get(task.source_id))
        why = _exclusion(asking, cohort, task, wording)
        if not why and wording.task_id in passed:
            why = Exclusion("duplicate_task", f"The same as {passed[wording.task_id][0].where}.")
        if why:
            detail = f"{task.where}: {why.detail}"
            entries.log.append(
                LogEntry(
                    paper_id=task.source_id, status="excluded", reason=why.reason, detail=detail
                )
            )
        elif len(passed) == cohort.tasks:
            entries.log.append(
                LogEntry(paper_id=task.source_id, status="not_reached", reason="in_reserve")
            )
        else:
            passed[wording.task_id] = (task, wording)
    await finish_all(_enter(asking, cohort, entries, *each) for each in passed.values())
    return entries


def _exclusion(
    asking: Asking, cohort: CohortSettings, task: ReadyTask, wording: Wording
) -> Exclusion | None:
    if task.source_id in cohort.exclude:
        return Exclusion("excluded_by_person", cohort.exclude[task.source_id])
    if task.problem:
        return Exclusion("bad_record", task.problem)
    if defect := wording.defect():
        return Exclusion("invalid_task", defect)
    if task.first_public is None:
        return Exclusion("no_date", "It has no date, so it cannot be shown to be new.")
    if cohort.boundary and task.first_public <= cohort.boundary:
        return Exclusion(
            "not_after_boundary", f"Public on {task.first_public}, not after {cohort.boundary}."
        )
    secret = Secret(results=(wording.reference,), title=task.title, pmid=task.pmid, doi=task.doi)
    if leak := secret.leak_in(
        wording.shown, copied_words=asking.settings.task_writing.copied_words
    ):
        return Exclusion("copied_phrase", f"The background or question holds {leak}.")
    return None


async def _enter(
    asking: Asking, cohort: CohortSettings, entries: Entries, task: ReadyTask, wording: Wording
) -> None:
    review = await review_task(asking, wording)
    change = cohort.reword.get(task.source_id)
    entries.tasks.append(
        Task(
            task_id=wording.task_id,
            background=wording.background,
            question=wording.question,
            first_public=task.first_public,
        )
    )
    entries.keys.append(
        AnswerKey(
            task_id=wording.task_id,
            paper_id=task.source_id,
            reference=wording.reference,
            key_elements=wording.key_elements,
            title=task.title,
            pmid=task.pmid,
            doi=task.doi,
            review=review.verdict,
            review_note=review.note,
            given_hint=None if change else task.hint,
            reviewer_call=review.call_key,
        )
    )
    entries.log.append(
        LogEntry(
            paper_id=task.source_id,
            status="admitted",
            reason="reworded" if change else "ready_made",
            detail=change.reason if change else task.where,
            task_id=wording.task_id,
        )
    )
