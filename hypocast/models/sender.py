"""Making one model's calls: reserve, send, retry, store."""

import asyncio
import json
from contextlib import suppress
from dataclasses import dataclass

from hypocast.digests import digest
from hypocast.errors import BudgetReached, HypocastError, InputError, Outage, VendorStopped
from hypocast.ledger.calls import Call
from hypocast.ledger.database import LedgerUnavailable
from hypocast.ledger.leases import Claim, Outcome
from hypocast.ledger.ledger import Ledger
from hypocast.models.budget import Budget, most_usd
from hypocast.models.connection import Connection
from hypocast.models.endpoints import Endpoint
from hypocast.models.evidence import tool_offer
from hypocast.models.failures import Cause, Failure, failure_of
from hypocast.models.formats.apis import read_reply, request_body
from hypocast.models.formats.replies import NoReply
from hypocast.models.recording import call_of
from hypocast.models.replaying import Wanted, stored_call
from hypocast.models.retrying import Retries
from hypocast.models.throttle import Throttle
from hypocast.settings.models import ModelSettings


@dataclass(frozen=True)
class Obtained:
    call: Call
    is_new: bool
    """False if another process made it meanwhile."""


@dataclass(kw_only=True)
class Sender:
    model: str
    entry: ModelSettings
    endpoint: Endpoint
    connection: Connection
    throttle: Throttle
    budget: Budget
    ledger: Ledger
    tries: int

    def __post_init__(self) -> None:
        self._pool = f"model {digest(self.endpoint.url)[:16]}"
        self._outages_in_a_row = 0
        self._stopped_by: HypocastError | None = None
        self._stopped = asyncio.Event()

    async def obtain(self, wanted: Wanted) -> Obtained:
        self.budget.require_price(self.model)
        async with self.throttle.started:
            self._raise_if_stopped()
            body = request_body(wanted.order, self.endpoint.host)
            if offer := tool_offer(body):
                raise InputError(f"{self.model} would have a tool: {offer}.")
            try:
                obtained = await self._keep_trying(wanted, json.dumps(body))
                # The slot is free by now, so the next call does not wait for the disk.
                await self.ledger.leases.flush()
                return obtained
            except (VendorStopped, LedgerUnavailable) as error:
                self._stop(error)
                raise

    def _stop(self, error: HypocastError) -> None:
        """Calls in flight still finish and are stored."""
        self._stopped_by = self._stopped_by or error
        self._stopped.set()

    def _raise_if_stopped(self) -> None:
        if self._stopped_by:
            raise type(self._stopped_by)(str(self._stopped_by))

    async def _keep_trying(self, wanted: Wanted, request: str) -> Obtained:
        retries = Retries(self.model, self.endpoint, self.tries)
        replies = self.throttle.replies
        while True:
            async with self.throttle.slot() as mark:
                result = await self._try(wanted, request)
                if isinstance(result, Obtained):
                    return result
                if result.cause is Cause.TOO_FAST:
                    self.throttle.narrow(mark)
            try:
                wait_s = retries.wait_s(result, others_got_through=self.throttle.replies > replies)
            except Outage as outage:
                # One call may fail for reasons of its own. Two mean that the model is down.
                self._outages_in_a_row += 1
                if self._outages_in_a_row > 1:
                    self._stop(outage)
                raise
            replies = self.throttle.replies
            with suppress(TimeoutError):
                await asyncio.wait_for(self._stopped.wait(), wait_s)

    async def _try(self, wanted: Wanted, request: str) -> Obtained | Failure:
        self._raise_if_stopped()
        calls, cap = self.ledger.calls, wanted.order.max_tokens
        needed_usd = most_usd(self.entry.price, request, cap, self.endpoint.host) or 0.0

        def fits(others_usd: float) -> bool:
            return self.budget.obstacle(others_usd + needed_usd) is None

        claim = Claim(
            name=f"call {wanted.key.key}",
            pool=self._pool,
            limit=self.throttle.ceiling,
            reserved_usd=needed_usd,
            is_moot=lambda: calls.has_any(wanted.key.key, wanted.key.if_simulated),
            is_affordable=fits if self.budget.is_capped and needed_usd else None,
        )
        async with self.ledger.leases.hold(claim) as outcome:
            if outcome is Outcome.MOOT and (call := stored_call(calls, wanted.key)):
                return Obtained(call, is_new=False)
            if outcome is not Outcome.GRANTED:
                raise BudgetReached(self.budget.obstacle(needed_usd) or "The budget is reached.")
            self._raise_if_stopped()
            exchange = await self.connection.send(request, wanted.key.key, self.entry.timeout_s)
            if isinstance(exchange, Failure):
                if exchange.cause is Cause.TIMEOUT and needed_usd:
                    self.budget.charge_timeout(self.model, wanted.key.key, needed_usd)
                return exchange
            try:
                reply = read_reply(self.entry.api, exchange.status, exchange.text)
            except NoReply:
                return failure_of(exchange.status, exchange.headers, exchange.text)
            # Nothing is awaited between the reply's arrival and its place in the next commit.
            new = call_of(wanted, self.entry, self.endpoint, exchange, reply)
            await self.ledger.leases.settle(claim, lambda: calls.add(new))
        self._outages_in_a_row = 0
        self.throttle.widen()
        return Obtained(new, is_new=True)
