"""The two regular forms in which invented papers state results, and how to read them back."""

import re
from dataclasses import dataclass
from typing import Literal, cast

from hypocast.digests import seeded
from hypocast.simulator.biology import Mechanism

Direction = Literal["increased", "decreased", "did not change"]

_GOOD_TO_RAISE = ("strength", "lifespan", "closure", "tolerance", "endurance", "density", "memory")
_GOOD_TO_LOWER = ("fibrosis", "foci", "interleukin-6", "burden")

_EFFECT = re.compile(
    r"([A-Z][a-z]+ of [A-Z]{4}\d) (increased|decreased|did not change) ([\w -]+?) in (old \w+)"
)
_FINDING = re.compile(
    r"Our experiments (confirm|rule out) that age-related (loss|excess) of (\w+) impairs "
    r"([\w ]+?) in ([\w ]+?) of old (\w+)\."
)


@dataclass(frozen=True)
class Effect:
    """One measurement in a Results section or a caption."""

    intervention: str
    direction: Direction
    readout: str
    subjects: str

    @property
    def sentence(self) -> str:
        return f"{self.intervention} {self.direction} {self.readout} in {self.subjects}."


@dataclass(frozen=True)
class Finding:
    """A later paper's test of one mechanism."""

    mechanism: Mechanism
    cells: str
    organism: str
    supported: bool

    @property
    def sentence(self) -> str:
        tested = self.mechanism
        return (
            f"Our experiments {'confirm' if self.supported else 'rule out'} that age-related "
            f"{tested.change} of {tested.target} impairs {tested.process} in {self.cells} of old "
            f"{self.organism}."
        )


def favourable_direction(readout: str) -> Direction | None:
    if readout.endswith(_GOOD_TO_RAISE):
        return "increased"
    return "decreased" if readout.endswith(_GOOD_TO_LOWER) else None


def true_effect(intervention: str, readout: str, subjects: str) -> Effect:
    """A function of the experiment alone, so that a predictor can sense it without the paper."""
    directions: tuple[Direction, ...] = ("increased", "decreased", "did not change")
    weights = {"increased": (5, 3, 2), "decreased": (3, 5, 2), None: (4, 4, 2)}
    rng = seeded("effect", intervention, readout, subjects)
    direction = rng.choices(directions, weights[favourable_direction(readout)])[0]
    return Effect(intervention, direction, readout, subjects)


def effects_in(text: str) -> list[Effect]:
    return [
        Effect(intervention, cast(Direction, direction), readout, subjects)
        for intervention, direction, readout, subjects in _EFFECT.findall(text)
    ]


def findings_in(text: str) -> list[Finding]:
    return [
        Finding(Mechanism(target, process, change), cells, organism, verb == "confirm")
        for verb, change, target, process, cells, organism in _FINDING.findall(text)
    ]
