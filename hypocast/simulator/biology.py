"""The invented biology that the simulated papers report and the simulated models guess at.

Each research question has one true mechanism, a function of the seed and the question alone. So a
simulated generator can hit a paper's result at a planted rate without seeing the paper.
"""

import math
import random
import re
from dataclasses import dataclass
from typing import Literal

from hypocast.digests import seeded

_CELLS = (
    "muscle stem cells", "hepatocytes", "microglia", "intestinal stem cells", "cardiomyocytes",
    "dermal fibroblasts", "hippocampal neurons", "alveolar macrophages", "osteoblasts",
    "thymic epithelial cells", "podocytes", "retinal pigment cells", "granulosa cells",
    "pancreatic beta cells", "astrocytes", "endothelial cells", "chondrocytes", "adipocytes",
    "Schwann cells", "memory T cells", "cochlear hair cells", "tendon progenitors",
    "Sertoli cells", "pericytes",
)  # fmt: skip
_DECLINES = (
    "repair damage slowly", "accumulate lipid droplets", "lose their daily rhythm",
    "secrete inflammatory signals", "resist insulin", "stiffen their matrix",
    "clear aggregates poorly", "drift from their identity", "enlarge abnormally",
    "retain excess iron", "leak calcium", "waste oxygen", "lose their polarity",
    "detach from their niche", "respond weakly to growth factors", "die prematurely",
)  # fmt: skip
_ORGANISMS = ("mice", "rats", "killifish", "marmosets", "zebrafish", "hamsters", "voles", "lemurs")
_CONDITIONS = (
    "after injury", "during fasting", "after viral infection", "under cold exposure",
    "on a fatty diet", "after sleep loss", "during hypoxia", "after exercise", "after surgery",
    "during heat stress", "after irradiation", "during dehydration",
)  # fmt: skip
_AXES = (_CELLS, _DECLINES, _ORGANISMS, _CONDITIONS)
SYSTEMS = math.prod(map(len, _AXES))

_STEMS = (
    "VORL", "QUEX", "ZANT", "MIRV", "TELQ", "BRUX", "KYLD", "OSKV", "DRAV", "FENZ", "GLIQ", "HUXT",
    "JORM", "LUVR", "NEXQ", "PRAZ", "RYLK", "SOVT", "ULMR", "WEXL",
)  # fmt: skip
TARGETS = tuple(f"{stem}{number}" for stem in _STEMS for number in range(1, 10))
PROCESSES = (
    "mitophagy", "lysosomal acidification", "ribosome recycling", "heterochromatin maintenance",
    "NAD salvage", "nuclear pore turnover", "peroxisomal import", "tRNA methylation",
    "ceramide clearance", "ciliary signalling", "proteasome assembly", "intron splicing",
    "glutathione synthesis", "cristae remodelling", "endosomal sorting", "transposon silencing",
)  # fmt: skip

_OPEN_PROBLEM = re.compile(r"Why (.+?) remains unknown\.")


@dataclass(frozen=True)
class System:
    """Where something goes wrong with age."""

    cells: str
    decline: str
    organism: str
    condition: str

    @property
    def phenomenon(self) -> str:
        return f"{self.cells} of old {self.organism} {self.decline} {self.condition}"

    @property
    def open_problem(self) -> str:
        """The sentence of an abstract that ends its background and begins its results."""
        return f"Why {self.phenomenon} remains unknown."

    @property
    def question(self) -> str:
        return _question(self.phenomenon)


@dataclass(frozen=True)
class Mechanism:
    target: str
    process: str
    change: Literal["loss", "excess"]

    @property
    def finding(self) -> str:
        """The sentence in which a paper states its result."""
        return (
            f"Here we show that age-related {self.change} of {self.target} impairs {self.process}."
        )


def system(number: int) -> System:
    """Numbers below `SYSTEMS` give distinct systems, and neighbours differ in most parts."""
    position = number * 10_007 % SYSTEMS
    parts = []
    for axis in _AXES:
        position, index = divmod(position, len(axis))
        parts.append(axis[index])
    return System(*parts)


def random_mechanism(rng: random.Random) -> Mechanism:
    return Mechanism(rng.choice(TARGETS), rng.choice(PROCESSES), rng.choice(("loss", "excess")))


def true_mechanism(seed: int, question: str) -> Mechanism:
    return random_mechanism(seeded(seed, "truth", question))


def question_of(abstract: str) -> str | None:
    """The question that an invented abstract answers; none for any other text."""
    match = _OPEN_PROBLEM.search(abstract)
    return _question(match[1]) if match else None


def _question(phenomenon: str) -> str:
    return f"Which mechanism explains why {phenomenon}?"
