"""Simulated judges. Each slips by one point now and then, independently of the others."""

from hypocast.digests import seeded
from hypocast.simulator.messages import Asked
from hypocast.simulator.minds.planted import JUDGE_SLIP_RATE, true_score
from hypocast.simulator.minds.reading import Mind, hypotheses_in, question_in

_REASONS = (
    "It has nothing in common with the reference.",
    "It proposes another mechanism.",
    "It shares an element with the reference, in another role.",
    "It names the target but misses the process.",
    "It states the central causal claim.",
    "It states the claim with all its key elements.",
)


def _verdicts(asked: Asked) -> object:
    question, rng = question_in(asked), seeded(asked.seed, "verdicts", asked.call_key)
    chances = (JUDGE_SLIP_RATE, 1 - 2 * JUDGE_SLIP_RATE, JUDGE_SLIP_RATE)
    verdicts = {}
    for label, text in hypotheses_in(asked).items():
        slip = rng.choices((-1, 0, 1), chances)[0]
        score = min(5, max(0, true_score(asked.seed, question, text) + slip))
        verdicts[label] = {"reason": _REASONS[score], "score": score}
    return verdicts


MINDS: dict[str, Mind] = {"verdicts": _verdicts}
