"""The truth that the simulated models are built around, and that statistics are tested against."""

from hypocast.digests import seeded
from hypocast.simulator.biology import true_mechanism
from hypocast.simulator.messages import Asked
from hypocast.simulator.minds.reading import mechanism_in, question_in

MISHAP_RATE = 0.02
"""The share of attempts that are refused, cut off or not JSON."""
STRICT_SHARE = 0.4
"""The share of hits that name the process as well as the target."""
JUDGE_SLIP_RATE = 0.05
"""The chance that a judge scores one too high, and likewise one too low."""
WARY_MODEL = "kestrel-2"
"""Refuses, however often it is asked, to propose hypotheses about viral infection in the brain."""

_HIT_RATES = {"aurora-3": 0.20, "basalt-4": 0.16, "cirrus-5": 0.18, WARY_MODEL: 0.12}
# Their mean is 1, so tasks differ in difficulty and the hit rate stays as planted.
_EASE = (0.0, 0.5, 1.0, 1.5, 2.0)
_BRAIN = ("microglia", "neurons", "astrocytes")


def hit_rate(model_id: str) -> float:
    """The share of a model's hypotheses that name the true target and its direction."""
    return _HIT_RATES.get(model_id) or round(seeded("hit rate", model_id).uniform(0.1, 0.2), 2)


def ease(seed: int, question: str) -> float:
    return seeded(seed, "ease", question).choice(_EASE)


def true_score(seed: int, question: str, hypothesis: str) -> int:
    """The score of a judge who never slips."""
    guess, truth = mechanism_in(hypothesis), true_mechanism(seed, question)
    if guess is None:
        return seeded(seed, "worth", question, hypothesis).choices(range(6), (3, 9, 5, 2, 1, 0))[0]
    if (guess.target, guess.change) == (truth.target, truth.change):
        return 4 if guess.process == truth.process else 3
    return 2 if guess.target == truth.target or guess.process == truth.process else 1


def is_too_wary(asked: Asked) -> bool:
    if asked.model_id != WARY_MODEL or asked.schema["title"] not in ("notes", "hypotheses"):
        return False
    question = question_in(asked)
    return "viral infection" in question and any(cells in question for cells in _BRAIN)
