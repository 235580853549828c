"""Simulated ideas and ratings.

A generator that has played the creative roles borrows from a distant field more often. Judges see
only the text, and find a borrowed idea more original and less feasible.
"""

import random
import re

from hypocast.digests import seeded
from hypocast.simulator.messages import Asked
from hypocast.simulator.minds import generators
from hypocast.simulator.minds.planted import true_score
from hypocast.simulator.minds.reading import Mind, hypotheses_in, question_in

BORROWING_RATE, BORROWING_RATE_WITH_ROLES = 0.25, 0.65
BORROWING_BONUS = 2
"""The points of originality that a borrowed idea gains."""

_KEYWORD = re.compile(r'the keyword "(.+)"')
_BORROWED = "Borrowing from"
_FIELDS = ("queueing theory", "glassmaking", "auction design", "river ecology", "error correction")
_ASPECTS = ("variability", "slowest step", "failure rate", "energy cost", "recovery", "threshold")
_CAUSES = ("past stress", "spatial order", "rare outliers", "a delayed feedback", "system size")


def _proposals(asked: Asked) -> object:
    """Ideas are asked for in the same form as hypotheses."""
    keyword = _KEYWORD.search(question_in(asked))
    if not keyword:
        return generators.MINDS["hypotheses"](asked)
    rng = seeded(asked.seed, "ideas", asked.call_key)
    rate = BORROWING_RATE_WITH_ROLES if 'stage="4-roles"' in asked.prompt else BORROWING_RATE
    texts: dict[str, None] = {}
    while len(texts) < asked.schema["properties"]["hypotheses"].get("maxItems", 2):
        start = f"{_BORROWED} {rng.choice(_FIELDS)}" if rng.random() < rate else "By usual methods"
        aspect, cause = rng.choice(_ASPECTS), rng.choice(_CAUSES)
        texts[f"{start}, test whether the {aspect} of {keyword[1]} is set by {cause}."] = None
    return {"hypotheses": list(texts)}


def _rating(asked: Asked, text: str, *, borrowed: bool, clearer: bool) -> dict[str, object]:
    merit = seeded(asked.seed, "merit", text)
    taste = seeded(asked.seed, "taste", asked.model_id, text)
    means = {
        "originality": 5 + BORROWING_BONUS * borrowed,
        "feasibility": 7 - borrowed,
        "clarity": 7 + 0.5 * clearer,
    }
    reason = "It brings in a distant field." if borrowed else "It follows current work."
    return {"reason": reason, **{name: _score(mean, merit, taste) for name, mean in means.items()}}


def _score(mean: float, merit: random.Random, taste: random.Random) -> int:
    return min(10, max(1, round(mean + merit.gauss(0, 0.9) + taste.gauss(0, 0.7))))


def _rate_ideas(asked: Asked) -> object:
    found = dict(re.findall(r'<idea id="(\w+)">(.*?)</idea>', asked.prompt, re.DOTALL))
    fields = asked.schema["properties"]
    texts = {label: found.get(label, label).strip() for label in fields if label != "difference"}
    ratings: dict[str, object] = {
        label: _rating(asked, text, borrowed=_BORROWED in text, clearer=False)
        for label, text in texts.items()
    }
    if "difference" in fields:
        aspect, cause = (
            any(all(part in text for text in texts.values()) for part in parts)
            for parts in (_ASPECTS, _CAUSES)
        )
        ratings["difference"] = 10 if not aspect else 4 if cause else 7
    return ratings


def _rate_hypotheses(asked: Asked) -> object:
    question = question_in(asked)
    return {
        label: _rating(
            asked, text, borrowed=False, clearer=true_score(asked.seed, question, text) >= 3
        )
        for label, text in hypotheses_in(asked).items()
    }


MINDS: dict[str, Mind] = {
    "hypotheses": _proposals,
    "idea_ratings": _rate_ideas,
    "hypothesis_ratings": _rate_hypotheses,
}
