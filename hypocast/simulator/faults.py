"""What can be made to go wrong with the simulator's services."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Literal, get_args

from hypocast.digests import seeded

Mishap = Literal["429", "5xx", "timeout", "cut", "html"]


@dataclass
class Faults:
    """Fields may be changed while a server runs.

    A name is a model's id, a vendor as in `/VENDOR/v1`, or a literature service; `*` is all.
    """

    latency_s: float = 0
    failing: float = 0
    """The share of requests that meet a mishap. A retry draws anew."""
    mishaps: tuple[Mishap, ...] = get_args(Mishap)
    stall_s: float = 2
    """How long a request that times out hangs before its connection is dropped."""
    retry_after_s: float = 0.05
    """Asked for with each 429."""
    capacity: int | None = None
    """Requests in flight beyond this get 429."""
    down: Collection[str] = field(default_factory=set)
    bad_key: Collection[str] = field(default_factory=set)
    spent_credit: Collection[str] = field(default_factory=set)
    unknown: Collection[str] = field(default_factory=set)
    """Models that the service does not serve."""
    refusing: Collection[str] = field(default_factory=set)
    using_tools: Collection[str] = field(default_factory=set)
    drifting: Mapping[str, str] = field(default_factory=dict)
    """The id that a model's replies give in place of its own."""

    def mishap(self, seed: int, request_key: str, earlier_tries: int) -> Mishap | None:
        if not self.failing:
            return None
        chance = seeded("mishap", seed, request_key, earlier_tries)
        return chance.choice(self.mishaps) if chance.random() < self.failing else None


def hits(names: Collection[str], *subjects: str) -> bool:
    return any(subject in names for subject in (*subjects, "*"))
