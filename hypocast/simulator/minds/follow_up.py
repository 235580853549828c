"""Simulated readers of later papers. Now and then a judge misses that a paper was a test."""

import re
from dataclasses import replace

from hypocast.digests import seeded
from hypocast.simulator.literature.statements import Finding, findings_in
from hypocast.simulator.messages import Asked
from hypocast.simulator.minds.planted import JUDGE_SLIP_RATE
from hypocast.simulator.minds.reading import Mind, mechanism_in, tagged

_CELLS = re.compile(r"explains why (.+?) of old ")
_LONG_WORD = re.compile(r"[^\W\d_]\w{4,}")


def _cells(asked: Asked) -> str | None:
    match = _CELLS.search(tagged(asked, "question"))
    return match[1] if match else None


def _longest_words(text: str) -> list[str]:
    return sorted(dict.fromkeys(_LONG_WORD.findall(text)), key=len, reverse=True)[:2] or ["aging"]


def _criteria(asked: Asked) -> object:
    hypothesis, cells = tagged(asked, "hypothesis"), _cells(asked)
    mechanism = mechanism_in(hypothesis)
    targets = [mechanism.target] if mechanism else _longest_words(hypothesis)
    change = f"the {mechanism.change} of " if mechanism else ""
    return {
        "intervention": f"Correcting {change}{' or '.join(targets)}, by any means.",
        "system": f"{(cells or 'the cells in question').capitalize()} of any vertebrate.",
        "readout": f"A measure of {mechanism.process if mechanism else 'the defect'}.",
        "conditions": "Old animals.",
        "intervention_terms": targets,
        "context_terms": [cells] if cells else _longest_words(tagged(asked, "question")),
    }


def _tests(asked: Asked) -> list[Finding]:
    """The abstract's findings on the hypothesis's target and process."""
    guess = mechanism_in(tagged(asked, "hypothesis"))
    return [
        each
        for each in findings_in(tagged(asked, "abstract"))
        if guess and replace(each.mechanism, change=guess.change) == guess
    ]


def _screen(asked: Asked) -> object:
    if tests := _tests(asked):
        return {"reason": f"It reports a test of {tests[0].mechanism.target}.", "relevant": True}
    return {"reason": "It only shares words with the hypothesis.", "relevant": False}


def _reading(asked: Asked) -> object:
    guess, about = mechanism_in(tagged(asked, "hypothesis")), _tests(asked)
    slips = seeded(asked.seed, "evidence", asked.call_key).random() < JUDGE_SLIP_RATE
    if guess is None or not about or slips:
        unstated = dict.fromkeys(("intervention", "system", "readout", "conditions"), "not_stated")
        reason = "It reports no test of this mechanism."
        return {"reason": reason, "tested": False, **unstated, "quotation": "", "direction": "none"}
    first = about[0]
    both_ways = len({each.supported for each in about}) > 1
    return {
        "reason": f"The authors corrected the {first.mechanism.change} of {guess.target}.",
        "tested": True,
        "intervention": "agrees" if first.mechanism.change == guess.change else "differs",
        "system": "agrees" if _cells(asked) in (None, first.cells) else "differs",
        "readout": "agrees",
        "conditions": "agrees",
        "quotation": first.sentence,
        "direction": "mixed" if both_ways else "supports" if first.supported else "contradicts",
    }


MINDS: dict[str, Mind] = {
    "follow_up_criteria": _criteria,
    "follow_up_screen": _screen,
    "follow_up_evidence": _reading,
}
