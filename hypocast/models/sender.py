"""Making one model's calls: reserve, send, retry, store."""

import asyncio
import json
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime

from hypocast.digests import digest
from hypocast.errors import BudgetReached, HypocastError, InputError, Outage, VendorStopped
from hypocast.ledger.calls import Call
from hypocast.ledger.database import LedgerUnavailable
from hypocast.ledger.leases import Claim, Outcome
from hypocast.ledger.ledger import Ledger
from hypocast.models.budget import Budget, cost_usd, most_output_tokens
from hypocast.models.connection import Connection, Exchange
from hypocast.models.endpoints import Endpoint
from hypocast.models.evidence import tool_offer
from hypocast.models.failures import Cause, Failure, failure_of
from hypocast.models.formats.apis import read_reply, request_body
from hypocast.models.formats.replies import NoReply, Reply
from hypocast.models.reading import Reading, read_answer
from hypocast.models.replaying import Wanted, stored_call
from hypocast.models.retrying import Retries
from hypocast.models.throttle import Throttle
from hypocast.settings.models import ModelSettings
from hypocast.simulator.messages import SIMULATED_HEADER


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
        self._replies = 0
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
                return await self._keep_trying(wanted, json.dumps(body))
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
        while True:
            replies = self._replies
            if not retries.failed:
                replies_at_first = replies
            async with self.throttle.slot() as mark:
                result = await self._try(wanted, request)
                if isinstance(result, Obtained):
                    return result
                if result.cause is Cause.TOO_FAST:
                    self.throttle.narrow(mark)
            try:
                wait_s = retries.wait_s(result, others_got_through=self._replies > replies)
            except Outage as outage:
                if self._replies == replies_at_first:
                    self._stop(outage)
                raise
            with suppress(TimeoutError):
                await asyncio.wait_for(self._stopped.wait(), wait_s)

    async def _try(self, wanted: Wanted, request: str) -> Obtained | Failure:
        self._raise_if_stopped()
        calls = self.ledger.calls
        output_tokens = most_output_tokens(wanted.order.max_tokens, self.endpoint.host)
        most_usd = self._most_usd(request, output_tokens) or 0.0

        def fits(others_usd: float) -> bool:
            return self.budget.obstacle(others_usd + most_usd) is None

        claim = Claim(
            name=f"call {wanted.key.key}",
            pool=self._pool,
            limit=self.throttle.ceiling,
            reserved_usd=most_usd,
            is_moot=lambda: calls.has_any(wanted.key.key, wanted.key.if_simulated),
            is_affordable=fits if self.budget.is_capped and most_usd else None,
        )
        async with self.ledger.leases.hold(claim) as outcome:
            if outcome is Outcome.MOOT and (call := stored_call(calls, wanted.key)):
                return Obtained(call, is_new=False)
            if outcome is not Outcome.GRANTED:
                raise BudgetReached(self.budget.obstacle(most_usd) or "The budget is reached.")
            self._raise_if_stopped()
            sent_at = datetime.now(UTC)
            exchange = await self.connection.send(request, wanted.key.key, self.entry.timeout_s)
            if isinstance(exchange, Failure):
                return exchange
            try:
                reply = read_reply(self.entry.api, exchange.status, exchange.text)
            except NoReply:
                return failure_of(exchange.status, exchange.headers, exchange.text)
            # Nothing is awaited between the reply's arrival and its place in the next commit.
            new = self._record(wanted, request, sent_at, exchange, reply)
            await self.ledger.leases.settle(claim, lambda: calls.add(new))
        self._replies += 1
        self.throttle.widen()
        return Obtained(new, is_new=True)

    def _most_usd(self, request: str, output_tokens: int) -> float | None:
        # No token is shorter than a byte, and the request is written in ASCII.
        return self.entry.price and cost_usd(self.entry.price, len(request), output_tokens)

    def _record(
        self, wanted: Wanted, request: str, sent_at: datetime, exchange: Exchange, reply: Reply
    ) -> Call:
        question, price = wanted.question, self.entry.price
        try:
            reading = read_answer(question, reply)
        except Exception as error:
            # The reply is paid for. The error is raised again when the stored call is read.
            reading = Reading("unreadable", f"reading it failed: {error!r}")
        simulated = self.entry.simulated or SIMULATED_HEADER in exchange.headers
        output_tokens = most_output_tokens(wanted.order.max_tokens, self.endpoint.host)
        cost = None
        if price and reply.input_tokens is not None and reply.output_tokens is not None:
            cost = cost_usd(price, reply.input_tokens, reply.output_tokens)
        return Call(
            key=wanted.key.if_simulated if simulated else wanted.key.key,
            role=question.role,
            model=self.model,
            cohort=question.cohort,
            subject=question.subject,
            kind=question.schema.get("title", ""),
            attempt=wanted.attempt,
            api=self.entry.api,
            status=reading.status,
            detail=reading.detail,
            http_status=exchange.status,
            input_tokens=reply.input_tokens,
            output_tokens=reply.output_tokens,
            cost_usd=cost,
            # A prompt that was turned away at the door generated nothing.
            reserved_usd=self._most_usd(request, output_tokens if exchange.status == 200 else 0),
            model_id=reply.model_id,
            simulated=simulated,
            sent_at=sent_at,
            answered_at=datetime.now(UTC),
            request=request,
            response=exchange.text,
        )
