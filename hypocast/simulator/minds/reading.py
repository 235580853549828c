"""How a simulated model takes a prompt apart."""

import re
from collections.abc import Callable

from hypocast.simulator.biology import PROCESSES, TARGETS, Mechanism
from hypocast.simulator.messages import Asked

Mind = Callable[[Asked], object]

_TARGET = re.compile(r"\b[A-Z]{4}\d\b")
_PROCESS = re.compile("|".join(PROCESSES))


def tagged(asked: Asked, tag: str) -> str:
    match = re.search(rf"<{tag}>(.*?)</{tag}>", asked.prompt, re.DOTALL)
    return match[1].strip() if match else ""


def question_in(asked: Asked) -> str:
    """A study's own prompt may have no tags; then all of it stands for the question."""
    return tagged(asked, "question") or asked.prompt


def hypotheses_in(asked: Asked) -> dict[str, str]:
    """By the labels that the answer must cover."""
    found = dict(re.findall(r'<hypothesis id="(\w+)">(.*?)</hypothesis>', asked.prompt, re.DOTALL))
    labels = asked.schema["properties"]
    return {label: found.get(label, label + asked.prompt).strip() for label in labels}


def sentences(text: str) -> list[str]:
    return re.split(r"(?<=[.!?])\s+(?=[A-Z])", text.strip())


def mechanism_in(text: str) -> Mechanism | None:
    """The first target and process of the invented biology that a text names."""
    target = next((name for name in _TARGET.findall(text) if name in TARGETS), None)
    process = _PROCESS.search(text)
    if not (target and process):
        return None
    return Mechanism(target, process[0], "excess" if f"excess of {target}" in text else "loss")
