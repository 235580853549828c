"""Simulated claim writers and reviewers, and forecasts of claims.

Predictors sense an effect's true direction a little, and lean to the favourable one.
"""

import re

from hypocast.digests import seeded
from hypocast.simulator.literature.statements import (
    Direction,
    Effect,
    effects_in,
    favourable_direction,
    true_effect,
)
from hypocast.simulator.messages import Asked
from hypocast.simulator.minds.reading import Mind, sentences, tagged

MISLABEL_RATE = 0.03
"""The share of papers whose refuted claim is in fact true, which the reviewer must catch."""

_SIGNAL, _LEAN, _SHARED_ERROR, _OWN_ERROR = 0.65, 0.35, 0.7, 0.6
_OPPOSITES = (
    ("increased", "decreased"), ("extended", "shortened"), ("reduced", "raised"),
    ("improved", "worsened"), ("higher", "lower"), ("longer", "shorter"),
)  # fmt: skip
_OPPOSITE = {one: other for pair in _OPPOSITES for one, other in (pair, pair[::-1])}
_CHANGE = re.compile(rf"\b(?:{'|'.join(_OPPOSITE)})\b")
_ASIDE = re.compile(r"\s*\([^()]*\)")
_POINTER = re.compile(r"\b(?:fig|table|(?:we|our|this|et al|authors)\b|p ?[<=>])", re.IGNORECASE)


def _write(asked: Asked) -> object:
    paper = tagged(asked, "paper") or asked.prompt
    found = [effect.sentence for effect in effects_in(paper)] or [
        sentence for line in paper.splitlines() if line[:1] != "[" for sentence in sentences(line)
    ]
    usable = [each for each in found if _is_usable(_ASIDE.sub("", each))]
    if len(usable) < 2:
        blank = dict.fromkeys(("quotation", "result", "claim"), "")
        reason = "It reports too few effects of an intervention."
        return {"reason": reason, "suitable": False, "confirmed": blank, "refuted": blank}
    rng = seeded(asked.seed, "claims", asked.call_key)
    first, second = rng.sample(usable, 2)
    return {
        "reason": "It measures the effects of interventions.",
        "suitable": True,
        "confirmed": _entry(first, turned=False),
        "refuted": _entry(second, turned=rng.random() >= MISLABEL_RATE),
    }


def _is_usable(sentence: str) -> bool:
    return bool(_CHANGE.search(sentence)) and not _POINTER.search(sentence)


def _entry(sentence: str, *, turned: bool) -> dict[str, str]:
    result = f"The authors measured this: {_ASIDE.sub('', sentence)}"
    return {"quotation": sentence, "result": result, "claim": _claim(sentence, turned=turned)}


def _claim(sentence: str, *, turned: bool) -> str:
    plain = _ASIDE.sub("", sentence)
    stated = _CHANGE.sub(lambda word: _OPPOSITE[word[0]], plain, count=1) if turned else plain
    return re.sub(r"\b(in|de)creased\b", r"\1creases", stated)


def _review(asked: Asked) -> object:
    quotation = tagged(asked, "quotation")
    verdicts = {
        _claim(quotation, turned=True): ("refuted", "The measured effect goes the other way."),
        _claim(quotation, turned=False): ("confirmed", "This is the measured effect."),
    }
    verdict, reason = verdicts.get(tagged(asked, "claim"), ("undecided", "It was not measured."))
    return {"reason": reason, "stands_alone": True, "verdict": verdict}


def _forecast(asked: Asked) -> object:
    claim = tagged(asked, "hypothesis") or asked.prompt
    belief = (
        sum(map(_evidence, effects_in(claim.replace("creases ", "creased "))))
        + seeded(asked.seed, "appeal", claim).gauss(0, _SHARED_ERROR)
        + seeded(asked.seed, "taste", asked.model_id, claim).gauss(0, _OWN_ERROR)
    )
    return {"answer": "yes" if belief > 0 else "no"}


def _evidence(claimed: Effect) -> float:
    def sign(direction: Direction | None) -> int:
        return 0 if direction is None else 1 if direction == claimed.direction else -1

    truth = true_effect(claimed.intervention, claimed.readout, claimed.subjects)
    return _SIGNAL * sign(truth.direction) + _LEAN * sign(favourable_direction(claimed.readout))


MINDS: dict[str, Mind] = {"claims": _write, "claim_review": _review, "claim_forecast": _forecast}
