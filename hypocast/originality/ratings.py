"""A judge's ratings of a pair of ideas or a set of hypotheses. It never learns whose they are."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

from hypocast.cohort.tables import Task
from hypocast.digests import seeded
from hypocast.generation.tables import ShownSet
from hypocast.leakage.secrets import BlindQuestion
from hypocast.models import answer_schemas as schemas
from hypocast.models.asking import Asking
from hypocast.models.questions import Answer, Question
from hypocast.originality.tables import HypothesisRating, Idea, IdeaRating
from hypocast.settings.base import CallSettings

IDEA_RATING_PROMPT, HYPOTHESIS_RATING_PROMPT = "rate_ideas.md", "rate_hypotheses.md"

_SCALES = ("originality", "feasibility", "clarity")
_RATING = schemas.record(
    reason=schemas.text(), **dict.fromkeys(_SCALES, schemas.whole_number(1, 10))
)
_DIFFERENCE = {"type": "integer", "enum": [1, 4, 7, 10]}
_STAND_IN = {"reason": "", **dict.fromkeys(_SCALES, 5)}


def idea_pairs(ideas: Iterable[Idea], seed: int) -> list[list[Idea]]:
    """The ideas that came together, each pair in an order that no model chose."""
    pairs: dict[tuple[str, str, str], list[Idea]] = defaultdict(list)
    for idea in sorted(ideas, key=lambda idea: idea.text):
        pairs[idea.keyword, idea.generator, idea.method].append(idea)
    for pair in pairs.values():
        seeded(seed, [idea.text for idea in pair]).shuffle(pair)
    return list(pairs.values())


async def rate_ideas(
    asking: Asking, settings: CallSettings, judge: str, pair: Sequence[Idea]
) -> list[IdeaRating]:
    ideas, keyword = {f"I{n}": idea for n, idea in enumerate(pair, 1)}, pair[0].keyword
    texts = {label: idea.text for label, idea in ideas.items()}
    fields = dict.fromkeys(ideas, _RATING) | ({"difference": _DIFFERENCE} if pair[1:] else {})
    answer = await asking.asker.ask(
        Question[dict[str, Any]](
            model=judge,
            role="judge",
            cohort=asking.cohort,
            subject=keyword,
            prompt=asking.prompts.render(IDEA_RATING_PROMPT, keyword=keyword, ideas=texts),
            schema=schemas.answer("idea_ratings", **fields),
            settings=settings,
            read=dict,
            stand_in=lambda: dict.fromkeys(ideas, _STAND_IN),
        )
    )
    difference = (answer.value or {}).get("difference")
    return [
        IdeaRating(
            idea_id=idea.idea_id,
            judge=judge,
            difference=None if difference is None else float(difference),
            **_rating(answer, label),
        )
        for label, idea in ideas.items()
    ]


async def rate_hypotheses(
    asking: Asking, settings: CallSettings, judge: str, task: Task, shown: ShownSet
) -> list[HypothesisRating]:
    answer = await asking.asker.ask(
        BlindQuestion[dict[str, Any]](
            model=judge,
            role="judge",
            cohort=asking.cohort,
            subject=task.task_id,
            prompt=asking.prompts.render(
                HYPOTHESIS_RATING_PROMPT,
                background=task.background,
                question=task.question,
                hypotheses=shown.texts,
            ),
            proposed=tuple(shown.texts.values()),
            schema=schemas.answer("hypothesis_ratings", **dict.fromkeys(shown.texts, _RATING)),
            settings=settings,
            read=dict,
            stand_in=lambda: dict.fromkeys(shown.texts, _STAND_IN),
        )
    )
    return [
        HypothesisRating(hypothesis_id=each.hypothesis_id, judge=judge, **_rating(answer, label))
        for label, each in shown.by_label.items()
    ]


def _rating(answer: Answer[dict[str, Any]], label: str) -> dict[str, Any]:
    if answer.value is None:
        reason = f"{answer.status}: {answer.detail}".rstrip(": ")
        return {"reason": reason, "call_key": answer.call_key}
    given = answer.value[label]
    scores = {scale: float(given[scale]) for scale in _SCALES}
    return {**scores, "reason": given["reason"], "call_key": answer.call_key}
