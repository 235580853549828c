"""Taking one brief through a scheme's stages. Each is a stored call, so a run resumes there."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Any

from hypocast.concurrency import finish_all
from hypocast.generation.schemes import Scheme
from hypocast.leakage.phrases import spaced
from hypocast.leakage.secrets import BlindQuestion
from hypocast.models import answer_schemas as schemas
from hypocast.models.asking import Asking, filler
from hypocast.models.questions import Answer, AnswerStatus, Unreadable
from hypocast.results.rows import SetStatus

# A model that answers the extra stage in a few words would otherwise be asked without end.
_MOST_EXTRA_STAGES = 8
_NOTES = schemas.answer("notes", notes=schemas.text(20))
_FAILURES: dict[AnswerStatus, SetStatus] = {
    "refusal": "refused",
    "truncated": "truncated",
    "retired": "retired",
}

Texts = tuple[str, ...]


@dataclass(frozen=True)
class Brief:
    """All that a generator is told. There is no place in it for a reference."""

    subject: str
    background: str
    question: str
    set_size: int


@dataclass(frozen=True)
class Stage:
    name: str
    answer: Answer[Texts]

    @property
    def text(self) -> str | None:
        return "\n\n".join(self.answer.value) if self.answer.value else None

    @property
    def tokens(self) -> int | None:
        return self.answer.attempts[-1].output_tokens if self.answer.attempts else None


@dataclass(frozen=True)
class Proposal:
    stages: tuple[Stage, ...]
    set_size: int

    @property
    def texts(self) -> Texts:
        """A scheme stops at the first stage without an answer, so only the last can fail."""
        return self.stages[-1].answer.value or ()

    @property
    def status(self) -> SetStatus:
        if self.texts:
            return "complete" if len(self.texts) == self.set_size else "short"
        return _FAILURES.get(self.stages[-1].answer.status, "unreadable")

    @property
    def interrupted(self) -> bool:
        attempts = (attempt for stage in self.stages for attempt in stage.answer.attempts)
        return any(attempt.status in ("refusal", "truncated") for attempt in attempts)

    @property
    def tokens(self) -> int | None:
        return _total_tokens(self.stages)


async def propose(
    asking: Asking, generator: str, brief: Brief, schemes: Sequence[Scheme]
) -> dict[str, Proposal]:
    """One proposal per scheme. A scheme that matches another's tokens runs after it."""
    names = {scheme.name for scheme in schemes}
    proposals: dict[str, Proposal] = {}
    for follows in (False, True):
        now = [scheme for scheme in schemes if (scheme.match_tokens_of in names) == follows]
        done = await finish_all(_run(asking, generator, brief, each, proposals) for each in now)
        proposals |= {scheme.name: proposal for scheme, proposal in zip(now, done, strict=True)}
    return proposals


async def _run(
    asking: Asking, generator: str, brief: Brief, scheme: Scheme, others: Mapping[str, Proposal]
) -> Proposal:
    target = others.get(scheme.match_tokens_of or "")
    stages: list[Stage] = []
    while True:
        last = len(stages) >= len(scheme.stages) - 1
        template = scheme.stages[-1 if last else len(stages)]
        if last and scheme.extra and target and _needs_more(stages, scheme, target):
            template, last = scheme.extra, False
        answer = await _ask(asking, generator, brief, template, stages, last=last)
        stages.append(Stage(PurePosixPath(template).stem, answer))
        # A refusal is accepted: going on without the stage would be working around it.
        if last or answer.value is None:
            return Proposal(tuple(stages), brief.set_size)


def _needs_more(stages: Sequence[Stage], scheme: Scheme, target: Proposal) -> bool:
    """Whether one more stage is expected to end nearer the target's tokens than none."""
    spent, goal = _total_tokens(stages), target.tokens
    extras = len(stages) - len(scheme.stages) + 1
    if not (target.texts and goal and spent) or extras >= _MOST_EXTRA_STAGES:
        return False
    last_stage = target.stages[-1].tokens or 0
    return spent + last_stage + spent / len(stages) / 2 < goal


def _total_tokens(stages: Sequence[Stage]) -> int | None:
    counts = [stage.tokens for stage in stages]
    return None if None in counts else sum(count or 0 for count in counts)


async def _ask(
    asking: Asking, generator: str, brief: Brief, template: str, done: list[Stage], *, last: bool
) -> Answer[Texts]:
    notes = [{"stage": stage.name, "text": stage.text} for stage in done]
    hypotheses = schemas.list_of(schemas.text(20), at_least=1, at_most=brief.set_size)
    read: Callable[[Any], Texts] = _read_hypotheses if last else _read_notes
    return await asking.asker.ask(
        BlindQuestion(
            model=generator,
            role="generator",
            cohort=asking.cohort,
            subject=brief.subject,
            prompt=asking.prompts.render(
                template,
                background=brief.background,
                question=brief.question,
                set_size=brief.set_size,
                notes=notes,
            ),
            proposed=tuple(stage.text or "" for stage in done),
            schema=schemas.answer("hypotheses", hypotheses=hypotheses) if last else _NOTES,
            settings=asking.settings.generation,
            read=read,
            stand_in=lambda: tuple(
                filler(generator, template, brief.subject, number, words=60 if last else 400)
                for number in range(brief.set_size if last else 1)
            ),
        )
    )


def _read_notes(reply: dict[str, Any]) -> Texts:
    return (schemas.prose(reply["notes"], "The note"),)


def _read_hypotheses(reply: dict[str, Any]) -> Texts:
    texts = tuple(schemas.prose(text, "A hypothesis") for text in reply["hypotheses"])
    if len(set(map(spaced, texts))) < len(texts):
        raise Unreadable("A hypothesis is repeated")
    return texts
