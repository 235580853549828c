"""Whether one paper makes a fair task."""

from hypocast.cohort.admissions import Admission
from hypocast.cohort.drafting import review_task, write_task
from hypocast.cohort.screening import Exclusion
from hypocast.errors import InputError
from hypocast.leakage.secrets import Secret
from hypocast.literature.papers import Paper
from hypocast.models.asking import Asking
from hypocast.settings.cohorts import Rewording


async def consider(
    asking: Asking, paper: Paper, change: Rewording | None, rehearsal: int | None
) -> Admission | Exclusion:
    """The free tests come before the reviewer, who is paid."""
    written = await write_task(asking, paper)
    if written.status == "retired":
        raise InputError("The cohort needs another task, and `roles.task_writer` is retired.")
    if written.value is None:
        return Exclusion("no_task_written", f"The writer's reply was no answer: {written.status}.")
    if not written.value.suitable:
        return Exclusion("unsuitable", written.value.reason)
    wording = written.value.wording.reworded(change)
    if defect := wording.defect():
        return Exclusion("invalid_task", defect)
    secret = Secret(results=(wording.reference,), title=paper.title, pmid=paper.pmid, doi=paper.doi)
    copied_words = asking.settings.task_writing.copied_words
    if leak := secret.leak_in(wording.shown, copied_words=copied_words):
        return Exclusion("copied_phrase", f"The background or question holds {leak}.")
    review = await review_task(asking, wording)
    if review.call_key is None and review.verdict == "unreviewed":
        raise InputError("The cohort needs another task, and `roles.leak_reviewer` is retired.")
    if review.verdict != "clear":
        return Exclusion("leak" if review.verdict == "leak" else "not_reviewed", review.note)
    return Admission(
        paper_id=paper.paper_id,
        doi=paper.doi,
        wording=wording,
        as_written=written.value.wording,
        review=review,
        writer_call=written.call_key,
        rehearsal=rehearsal,
    )
