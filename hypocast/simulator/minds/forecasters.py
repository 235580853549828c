"""Simulated predictors. All sense the truth a little, and all share much of their error."""

import math

from hypocast.digests import seeded
from hypocast.simulator.messages import Asked
from hypocast.simulator.minds.planted import true_score
from hypocast.simulator.minds.reading import Mind, hypotheses_in, question_in

_SIGNAL, _SHARED_ERROR, _OWN_ERROR, _WHIM = 1.3, 0.7, 0.65, 0.25
_REASONING = {
    "reasons": "The claim is specific and fits the system described.",
    "assumptions": "The target is expressed in these cells.",
    "contradictions": "None is established.",
    "intervention": "Correct the target in old animals.",
    "readout": "The function that declines.",
    "controls": "Young and untreated old animals.",
}


def _beliefs(asked: Asked) -> dict[str, float]:
    """For each hypothesis, a number above zero if the model expects it to hold."""
    seed, question = asked.seed, question_in(asked)
    caution = seeded("caution", asked.model_id).uniform(0.5, 0.9)
    whim = seeded(seed, "whim", asked.call_key)
    return {
        label: _SIGNAL * (true_score(seed, question, text) >= 3)
        + seeded(seed, "appeal", question, text).gauss(0, _SHARED_ERROR)
        + seeded(seed, "taste", asked.model_id, question, text).gauss(0, _OWN_ERROR)
        + whim.gauss(0, _WHIM)
        - caution
        for label, text in hypotheses_in(asked).items()
    }


def _short(asked: Asked) -> object:
    return {label: "yes" if belief > 0 else "no" for label, belief in _beliefs(asked).items()}


def _detailed(asked: Asked) -> object:
    rng = seeded(asked.seed, "detailed", asked.call_key)
    return {
        label: {
            **_REASONING,
            "probability": None if rng.random() < 0.02 else _probability(belief),
            "recommend": "yes" if belief + rng.gauss(0.4, 0.3) > 0 else "no",
        }
        for label, belief in _beliefs(asked).items()
    }


def _probability(belief: float) -> float:
    return round(1 / (1 + math.exp(0.8 - 1.2 * belief)), 2)


MINDS: dict[str, Mind] = {"forecast_short": _short, "forecast_detailed": _detailed}
