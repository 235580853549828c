"""Counting and pricing the calls that a run would make, without making any."""

import json
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from hypocast.ledger.ledger import Ledger
from hypocast.models.budget import cost_usd
from hypocast.models.questions import Answer, Attempt
from hypocast.models.replaying import Replayer, Wanted
from hypocast.settings.study import Settings

_CHARACTERS_PER_TOKEN_LOW, _CHARACTERS_PER_TOKEN_HIGH = 5, 3
_SHORTEST_REPLY, _USUAL_REPLY = 50, 2000
_ENOUGH_HISTORY = 10


@dataclass(frozen=True)
class PlannedCalls:
    model: str
    role: str
    calls: int
    cost_low_usd: float | None
    """Undefined if the model has no price."""
    cost_high_usd: float | None


@dataclass(frozen=True)
class _Lengths:
    """Output tokens per call."""

    low: float
    usual: float
    high: float


@dataclass
class _Tally:
    calls: int = 0
    characters: int = 0
    output_low: float = 0
    output_high: float = 0


class RehearsingCaller(Replayer):
    """Replays what is stored, and supposes that each missing call is answered at once."""

    def __init__(self, settings: Settings, ledger: Ledger) -> None:
        super().__init__(settings, ledger.calls)
        self._counted: set[str] = set()
        self._tallies: dict[tuple[str, str], _Tally] = {}
        self._lengths: dict[tuple[str, str, int], _Lengths] = {}

    @property
    def new_calls(self) -> int:
        return len(self._counted)

    def planned(self) -> list[PlannedCalls]:
        planned = []
        for (model, role), tally in sorted(self._tallies.items()):
            low = high = None
            if price := self._settings.models[model].price:
                characters = tally.characters
                low = cost_usd(price, characters / _CHARACTERS_PER_TOKEN_LOW, tally.output_low)
                high = cost_usd(price, characters / _CHARACTERS_PER_TOKEN_HIGH, tally.output_high)
            planned.append(PlannedCalls(model, role, tally.calls, low, high))
        return planned

    async def _obtain(self, wanted: Wanted) -> Answer[Any]:
        question, order = wanted.question, wanted.order
        alike = (question.model, order.schema.get("title", ""), order.max_tokens)
        if alike not in self._lengths:
            self._lengths[alike] = self._expected_lengths(*alike)
        lengths = self._lengths[alike]
        if wanted.key.key not in self._counted:
            self._counted.add(wanted.key.key)
            tally = self._tallies.setdefault((question.model, question.role), _Tally())
            tally.calls += 1
            tally.characters += len(order.prompt) + len(json.dumps(order.schema))
            tally.output_low += lengths.low
            tally.output_high += lengths.high
        attempt = Attempt(
            call_key=wanted.key.key,
            status="answer",
            detail="",
            output_tokens=round(lengths.usual),
            model_id=order.model_id,
            answered_at=datetime.now(UTC),
        )
        return Answer(
            status="answer", value=question.stand_in(), attempts=(attempt,), parsing="exact"
        )

    def _expected_lengths(self, model: str, kind: str, cap: int) -> _Lengths:
        """From the model's earlier replies of this kind; without them, anything up to the cap."""
        simulated = self._settings.models[model].simulated
        past = sorted(self._calls.past_output_tokens(model, kind, simulated=simulated))
        if len(past) < _ENOUGH_HISTORY:
            return _Lengths(min(_SHORTEST_REPLY, cap), min(_USUAL_REPLY, cap), cap)
        mean, tenth = sum(past) / len(past), len(past) // 10
        # A few very long replies can lift the mean above nine tenths of them.
        return _Lengths(min(past[tenth], mean), mean, max(past[-1 - tenth], 1.25 * mean))
