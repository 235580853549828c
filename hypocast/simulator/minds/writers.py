"""Simulated task writers, leak reviewers and hint raters."""

from hypocast.digests import seeded
from hypocast.leakage.phrases import copied_phrase, words
from hypocast.simulator.biology import question_of, true_mechanism
from hypocast.simulator.messages import Asked
from hypocast.simulator.minds.planted import ease
from hypocast.simulator.minds.reading import Mind, mechanism_in, question_in, sentences, tagged


def _write_task(asked: Asked) -> object:
    abstract = tagged(asked, "abstract") or asked.prompt
    question = question_of(abstract)
    task = _invented_task(asked.seed, abstract, question) if question else _any_task(abstract)
    if "atlas" in tagged(asked, "title").lower():
        return {**task, "evidence": "It describes an atlas, and tests nothing.", "suitable": False}
    return {**task, "evidence": "It measures the effect of an intervention.", "suitable": True}


def _invented_task(seed: int, abstract: str, question: str) -> dict[str, object]:
    truth = true_mechanism(seed, question)
    parts = sentences(abstract)
    known = parts[: next(number for number, part in enumerate(parts) if question_of(part))]
    return {
        "background": " ".join(known),
        "question": question,
        "result": f"The cause is an age-related {truth.change} of {truth.target}, which impairs "
        f"{truth.process}; correcting {truth.target} reverses the defect.",
        "key_elements": [f"{truth.change} of {truth.target}", f"impaired {truth.process}"],
    }


def _any_task(abstract: str) -> dict[str, object]:
    parts = sentences(abstract)
    longest = sorted(set(words(parts[-1])), key=lambda word: (-len(word), word))
    return {
        "background": " ".join(parts[: min(2, len(parts) - 1)]).ljust(20),
        "question": "Which mechanism accounts for the change described in this system?",
        "result": parts[-1].ljust(20),
        "key_elements": longest[:3],
    }


def _review(asked: Asked) -> object:
    shown = f"{tagged(asked, 'background')} {tagged(asked, 'question')}"
    reference = tagged(asked, "reference")
    truth = mechanism_in(reference)
    if truth and truth.target in shown and truth.process in shown:
        return {
            "reason": f"The task names {truth.target} and {truth.process}.",
            "answer_is": "revealed",
        }
    if copied_phrase(reference, shown, 10):
        return {"reason": "The task repeats the result.", "answer_is": "revealed"}
    return {"reason": "The task leaves the mechanism open.", "answer_is": "hidden"}


def _rate_hint(asked: Asked) -> object:
    question = question_in(asked)
    felt = ease(asked.seed, question) + seeded(asked.seed, "hint", question).gauss(0, 0.8)
    return {"reason": "Judged from the wording of the task.", "hint": min(2, max(0, round(felt)))}


MINDS: dict[str, Mind] = {"task": _write_task, "leak_review": _review, "hint": _rate_hint}
