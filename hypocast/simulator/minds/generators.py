"""Simulated generators. They hit a paper's result at a planted rate without seeing the paper."""

import random
from dataclasses import replace

from hypocast.digests import seeded
from hypocast.simulator.biology import PROCESSES, Mechanism, random_mechanism, true_mechanism
from hypocast.simulator.messages import Asked
from hypocast.simulator.minds.planted import STRICT_SHARE, ease, hit_rate
from hypocast.simulator.minds.reading import Mind, question_in

_VERBS = ("impairs", "disrupts", "slows", "undermines", "weakens", "stalls")
_MEANS = ("Genetically", "Pharmacologically", "Transiently", "Locally", "Chronically")
_READOUTS = (
    "within a week", "in old but not young animals", "in both sexes", "in a dose-dependent way",
    "in cultured cells from old donors", "after transplantation into young hosts",
    "without changing body weight", "even when begun late in life",
)  # fmt: skip


def _notes(asked: Asked) -> object:
    rng = seeded(asked.seed, "notes", asked.call_key)
    leads = [random_mechanism(rng) for _ in range(4)]
    lines = [f"One lead is {lead.target}, which may act on {lead.process}." for lead in leads]
    return {"notes": " ".join(lines)}


def _hypotheses(asked: Asked) -> object:
    question, rng = question_in(asked), seeded(asked.seed, "hypotheses", asked.call_key)
    truth = true_mechanism(asked.seed, question)
    chance = hit_rate(asked.model_id) * ease(asked.seed, question)
    texts: dict[str, None] = {}
    while len(texts) < asked.schema["properties"]["hypotheses"].get("maxItems", 5):
        guess = _hit(rng, truth) if rng.random() < chance else _miss(rng, truth)
        texts[_worded(rng, guess)] = None
    return {"hypotheses": list(texts)}


def _hit(rng: random.Random, truth: Mechanism) -> Mechanism:
    if rng.random() < STRICT_SHARE:
        return truth
    return replace(truth, process=rng.choice([p for p in PROCESSES if p != truth.process]))


def _miss(rng: random.Random, truth: Mechanism) -> Mechanism:
    while (guess := random_mechanism(rng)).target == truth.target:
        pass
    return guess


def _worded(rng: random.Random, guess: Mechanism) -> str:
    remedy = "restoring" if guess.change == "loss" else "lowering"
    return (
        f"With age, {guess.change} of {guess.target} {rng.choice(_VERBS)} {guess.process} in these "
        f"cells. {rng.choice(_MEANS)} {remedy} {guess.target} should reverse the defect "
        f"{rng.choice(_READOUTS)}."
    )


MINDS: dict[str, Mind] = {"notes": _notes, "hypotheses": _hypotheses}
