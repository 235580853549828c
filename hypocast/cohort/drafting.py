"""Writing a task from an abstract, and reviewing it for leaks."""

from dataclasses import dataclass, replace
from typing import Any, Self

from hypocast.cohort.tables import Review
from hypocast.digests import content_id
from hypocast.leakage.phrases import named_in
from hypocast.literature.papers import Paper
from hypocast.models import answer_schemas as schemas
from hypocast.models.asking import Asking, filler
from hypocast.models.questions import Answer, Question
from hypocast.settings.cohorts import Rewording

WRITER_PROMPT, REVIEWER_PROMPT = "write_task.md", "review_task.md"

# Suitability comes last, when the writer has tried to state the result. Asked for a "reference",
# or allowed to leave fields empty, small models give a link or nothing.
_TASK = schemas.answer(
    "task",
    background=schemas.text(20),
    question=schemas.text(20),
    result=schemas.text(20),
    key_elements=schemas.list_of(schemas.text(1), at_least=1, at_most=6),
    evidence=schemas.text(),
    suitable=schemas.BOOLEAN,
)
_REVIEW = schemas.answer(
    "leak_review", reason=schemas.text(), answer_is=schemas.one_of("revealed", "hidden")
)


@dataclass(frozen=True)
class Wording:
    background: str
    question: str
    reference: str
    key_elements: tuple[str, ...]

    @property
    def task_id(self) -> str:
        return content_id("t", self.background, self.question)

    @property
    def shown(self) -> str:
        return f"{self.background}\n{self.question}"

    def defect(self) -> str | None:
        """Why this cannot be a task, if a field is empty or meaningless."""
        for name in ("background", "question", "reference"):
            if not schemas.is_prose(value := getattr(self, name)):
                return f"The {name} is {f'not a sentence: {value[:80]!r}' if value else 'empty'}."
        if not any(schemas.is_prose(element, words=1) for element in self.key_elements):
            return "There are no key elements."
        return None

    def reworded(self, change: Rewording | None) -> Self:
        fields = change.model_dump(exclude={"reason"}, exclude_none=True) if change else {}
        return replace(self, **fields)


@dataclass(frozen=True)
class Draft:
    suitable: bool
    reason: str
    wording: Wording


@dataclass(frozen=True)
class LeakReview:
    verdict: Review
    note: str
    call_key: str | None


async def write_task(asking: Asking, paper: Paper) -> Answer[Draft]:
    def stand_in() -> Draft:
        background, question = filler(paper.paper_id, words=80), "Which question will it be?"
        return Draft(True, "", Wording(background, question, "A result to come here.", ("none",)))

    return await asking.asker.ask(
        Question(
            model=asking.settings.roles.task_writer or "",
            role="task_writer",
            cohort=asking.cohort,
            subject=paper.paper_id,
            prompt=asking.prompts.render(WRITER_PROMPT, title=paper.title, abstract=paper.abstract),
            schema=_TASK,
            settings=asking.settings.task_writing,
            read=_read_draft,
            stand_in=stand_in,
        )
    )


def _read_draft(reply: dict[str, Any]) -> Draft:
    texts = (reply[name].strip() for name in ("background", "question", "result"))
    background, question, reference = texts
    elements = tuple(dict.fromkeys(filter(None, map(str.strip, reply["key_elements"]))))
    wording = Wording(background, question, reference, elements)
    return Draft(reply["suitable"], reply["evidence"].strip(), wording)


async def review_task(asking: Asking, wording: Wording) -> LeakReview:
    named = named_in(wording.shown, wording.key_elements)
    answer = await asking.asker.ask(
        Question(
            model=asking.settings.roles.leak_reviewer or "",
            role="leak_reviewer",
            cohort=asking.cohort,
            subject=wording.task_id,
            prompt=asking.prompts.render(REVIEWER_PROMPT, named_elements=named, **vars(wording)),
            schema=_REVIEW,
            settings=asking.settings.task_writing,
            read=lambda reply: (reply["answer_is"] == "revealed", str(reply["reason"]).strip()),
            stand_in=lambda: (False, ""),
        )
    )
    if answer.value is None:
        note = f"The reviewer gave no usable answer ({answer.status})."
        return LeakReview("unreviewed", note, answer.call_key)
    reveals, reason = answer.value
    return LeakReview("leak" if reveals else "clear", reason, answer.call_key)
