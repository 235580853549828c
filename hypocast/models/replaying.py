"""A question's attempts, in order: from the ledger as far as it goes."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from itertools import count
from typing import Any

from hypocast.ledger.calls import Call, Calls
from hypocast.models.call_keys import CallKey, Order, call_key, order_of
from hypocast.models.formats.apis import read_reply
from hypocast.models.questions import Answer, Attempt, Question, Value
from hypocast.models.reading import read_answer
from hypocast.settings.study import Settings


@dataclass(frozen=True)
class Wanted:
    """A call that the ledger does not hold."""

    question: Question[Any]
    order: Order
    attempt: int
    key: CallKey


def stored_call(calls: Calls, key: CallKey) -> Call | None:
    found = calls.get(key.key)
    return found if found or key.if_simulated == key.key else calls.get(key.if_simulated)


class Replayer(ABC):
    """Stored replies are read afresh each time, so an answer is a function of the raw reply."""

    def __init__(self, settings: Settings, calls: Calls) -> None:
        self._settings = settings
        self._calls = calls
        self.used_keys: set[str] = set()
        """Every stored call that the answers rested on, failed attempts included."""

    @abstractmethod
    async def _obtain(self, wanted: Wanted) -> Call | Answer[Any]:
        """The missing call, or an answer that ends the question without it."""

    async def ask(self, question: Question[Value]) -> Answer[Value]:
        order = order_of(self._settings, question)
        attempts: tuple[Attempt, ...] = ()
        while True:
            call: Call | Wanted | Answer[Value] = self._look_up(question, order, len(attempts) + 1)
            if isinstance(call, Wanted):
                if self._settings.models[question.model].retired:
                    # A question that was put and failed must not come to count as never asked.
                    status = attempts[-1].status if attempts else None
                    return Answer(status=status or "retired", value=None, attempts=attempts)
                call = await self._obtain(call)
            if isinstance(call, Answer):
                return call
            self.used_keys.add(call.key)
            reading = read_answer(question, read_reply(call.api, call.http_status, call.response))
            attempt = Attempt(
                call_key=call.key,
                status=reading.status,
                detail=reading.detail,
                output_tokens=call.output_tokens,
                model_id=call.model_id,
                answered_at=call.answered_at,
            )
            attempts += (attempt,)
            if reading.status == "answer" or len(attempts) == self._settings.attempts:
                return Answer(
                    status=reading.status,
                    value=reading.value,
                    attempts=attempts,
                    parsing=reading.parsing,
                )

    def _look_up(self, question: Question[Any], order: Order, attempt: int) -> Call | Wanted:
        address = self._settings.models[question.model].base_url
        redos = count()
        while True:
            key = call_key(order, attempt=attempt, redo=next(redos), address=address)
            call = stored_call(self._calls, key)
            if call is None:
                return Wanted(question, order, attempt, key)
            if not self._calls.is_withdrawn(call.key):
                return call
