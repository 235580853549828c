"""Putting questions to models. No stored answer is paid for twice."""

import asyncio
from collections.abc import AsyncIterator, Mapping
from contextlib import aclosing, asynccontextmanager
from typing import TYPE_CHECKING

from hypocast.errors import InputError
from hypocast.ledger.calls import Call
from hypocast.ledger.ledger import Ledger
from hypocast.ledger.queues import NamedLocks
from hypocast.models.access import api_key, missing_keys
from hypocast.models.budget import Budget
from hypocast.models.endpoints import concurrency_at, endpoint_of
from hypocast.models.questions import Answer, Guard, Question, Value
from hypocast.models.replaying import Replayer, Wanted, stored_call
from hypocast.models.retrying import TRIES
from hypocast.models.throttle import Throttle
from hypocast.settings.study import Settings

if TYPE_CHECKING:
    from hypocast.models.sender import Sender


class Caller(Replayer):
    def __init__(
        self,
        settings: Settings,
        ledger: Ledger,
        secrets: Mapping[str, str],
        *,
        guard: Guard | None = None,
        tries: int = TRIES,
    ) -> None:
        super().__init__(settings, ledger.calls)
        self.new_calls = 0
        self.cost_usd = 0.0
        """Of the new calls whose cost is known."""
        self._ledger = ledger
        self._secrets = secrets
        self._guard = guard
        self._tries = tries
        self._budget = Budget(settings, ledger)
        self._senders: dict[str, Sender] = {}
        self._throttles: dict[str, Throttle] = {}
        self._asking = NamedLocks()

    @property
    def replayed_calls(self) -> int:
        return len(self.used_keys) - self.new_calls

    async def ask(self, question: Question[Value]) -> Answer[Value]:
        """Raises `Unfinished` if a call that is needed cannot be made now."""
        if self._guard:
            self._guard(question)
        return await super().ask(question)

    async def aclose(self) -> None:
        # Replies whose askers were cancelled are committed in the loop's next turn.
        await asyncio.sleep(0)
        for sender in self._senders.values():
            await sender.connection.close()

    async def _obtain(self, wanted: Wanted) -> Call:
        lock = self._asking[wanted.key.key]
        asked_already = lock.locked()
        async with lock:
            if asked_already and (call := stored_call(self._calls, wanted.key)):
                return call
            obtained = await self._sender(wanted.question.model).obtain(wanted)
        if obtained.is_new:
            self.new_calls += 1
            self.cost_usd += obtained.call.cost_usd or 0
        return obtained.call

    def _sender(self, model: str) -> "Sender":
        if model not in self._senders:
            # Replaying needs no key and no HTTP library.
            from hypocast.models.connection import Connection
            from hypocast.models.sender import Sender

            settings = self._settings
            if missing := missing_keys(settings, self._secrets, [model]):
                raise InputError(missing[0])
            entry, endpoint = settings.models[model], endpoint_of(settings, model)
            key = api_key(endpoint, self._secrets)
            throttle = Throttle(concurrency_at(settings, model))
            self._senders[model] = Sender(
                model=model,
                entry=entry,
                endpoint=endpoint,
                connection=Connection(entry.api, endpoint, key, settings.simulator),
                throttle=self._throttles.setdefault(endpoint.url, throttle),
                budget=self._budget,
                ledger=self._ledger,
                tries=self._tries,
            )
        return self._senders[model]


@asynccontextmanager
async def open_caller(
    settings: Settings,
    ledger: Ledger,
    secrets: Mapping[str, str],
    *,
    guard: Guard | None = None,
) -> AsyncIterator[Caller]:
    async with aclosing(Caller(settings, ledger, secrets, guard=guard)) as caller:
        yield caller
