"""A judge's scores for one set. The judge never learns whose set it is."""

from dataclasses import dataclass
from datetime import datetime
from typing import Annotated, Any

from hypocast.cohort.tables import AnswerKey, Task
from hypocast.generation.tables import OF_HYPOTHESIS, ShownSet
from hypocast.models import answer_schemas as schemas
from hypocast.models.asking import Asking
from hypocast.models.questions import AnswerStatus, Question
from hypocast.storage.schema import Range, Table

JUDGE_PROMPT = "judge.md"

_SCORE = schemas.record(reason=schemas.text(), score=schemas.whole_number(0, 5))


@dataclass(frozen=True, kw_only=True)
class Verdict:
    """One judge's score for one hypothesis."""

    hypothesis_id: Annotated[str, "The hypothesis."]
    judge: Annotated[str, "Who scored it."]
    score: Annotated[int | None, "0 to 5. Empty when the judge gave none: never a 0.", Range(0, 5)]
    status: Annotated[AnswerStatus, "How the question ended."]
    reason: Annotated[str, "The judge's reason, or why there is no score."] = ""
    call_key: Annotated[str | None, "The key in `calls` of the reply."] = None
    answered_at: Annotated[datetime | None, "When the reply came."] = None
    imported: Annotated[bool, "Whether the row came from a results folder."] = False


VERDICTS = Table("verdicts", Verdict, key=("hypothesis_id", "judge"), parents=OF_HYPOTHESIS)


async def judge_set(
    asking: Asking, judge: str, task: Task, key: AnswerKey, shown: ShownSet
) -> list[Verdict]:
    answer = await asking.asker.ask(
        Question[dict[str, Any]](
            model=judge,
            role="judge",
            cohort=asking.cohort,
            subject=task.task_id,
            prompt=asking.prompts.render(
                JUDGE_PROMPT,
                background=task.background,
                question=task.question,
                reference=key.reference,
                key_elements=key.key_elements,
                hypotheses=shown.texts,
            ),
            schema=schemas.answer("verdicts", **dict.fromkeys(shown.by_label, _SCORE)),
            settings=asking.settings.judging,
            read=dict,
            stand_in=lambda: {label: {"score": 0, "reason": ""} for label in shown.by_label},
        )
    )
    return [
        Verdict(
            hypothesis_id=hypothesis.hypothesis_id,
            judge=judge,
            score=int(answer.value[label]["score"]) if answer.value else None,
            status=answer.status,
            reason=answer.value[label]["reason"] if answer.value else answer.detail,
            call_key=answer.call_key,
            answered_at=answer.answered_at,
        )
        for label, hypothesis in shown.by_label.items()
    ]
