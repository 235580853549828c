"""How much each task hints at its answer, rated without sight of any hypothesis."""

from dataclasses import dataclass
from typing import Annotated, Literal

from hypocast.cohort.tables import AnswerKey, Task
from hypocast.models import answer_schemas as schemas
from hypocast.models.asking import Asking
from hypocast.models.questions import Question
from hypocast.settings.models import Roles
from hypocast.storage.schema import Parent, Range, Table

HINT_PROMPT = "rate_hint.md"

_HINT = schemas.answer("hint", reason=schemas.text(), hint=schemas.whole_number(0, 2))


@dataclass(frozen=True, kw_only=True)
class HintRating:
    """How much one task hints at its reference. A hint is not a leak."""

    task_id: Annotated[str, "The task."]
    hint: Annotated[
        int | None,
        "0 only the phenomenon, 1 a class of explanation, 2 a substantial part of the reference; "
        "empty when the rater gave none.",
        Range(0, 2),
    ]
    labelled_by: Annotated[
        Literal["model-labelled", "supplied"], "Whether a model rated it, or it came with the task."
    ]
    reason: Annotated[str, "The rater's reason, or why there is no rating."] = ""
    call_key: Annotated[str | None, "The key in `calls` of the rater's reply."] = None
    imported: Annotated[bool, "Whether the row came from a results folder."] = False


HINT_RATINGS = Table(
    "hint_ratings", HintRating, key=("task_id",), parents=(Parent("task_id", "tasks"),)
)


def hint_rater(roles: Roles) -> str | None:
    return roles.hint_rater or roles.leak_reviewer


async def rate_hint(asking: Asking, task: Task, key: AnswerKey) -> HintRating:
    if key.given_hint is not None or key.imported:
        return HintRating(
            task_id=task.task_id, hint=key.given_hint, labelled_by="supplied", imported=key.imported
        )
    answer = await asking.asker.ask(
        Question(
            model=hint_rater(asking.settings.roles) or "",
            role="hint_rater",
            cohort=asking.cohort,
            subject=task.task_id,
            prompt=asking.prompts.render(
                HINT_PROMPT,
                background=task.background,
                question=task.question,
                reference=key.reference,
                key_elements=key.key_elements,
            ),
            schema=_HINT,
            settings=asking.settings.task_writing,
            read=lambda reply: (int(reply["hint"]), str(reply["reason"])),
            stand_in=lambda: (0, ""),
        )
    )
    hint, reason = answer.value or (None, f"No usable answer ({answer.status}).")
    return HintRating(
        task_id=task.task_id,
        hint=hint,
        labelled_by="model-labelled",
        reason=reason,
        call_key=answer.call_key,
    )
