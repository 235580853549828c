"""The two regular forms in which invented papers state results, and how to read them back."""

import re
from dataclasses import dataclass
from typing import Literal, cast

from hypocast.simulator.biology import Mechanism

Direction = Literal["increased", "decreased", "did not change"]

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
