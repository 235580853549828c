"""Getting one answer out of a service: limits, retries, and knowing when to give up."""

import asyncio
import contextlib
import logging
import random
import re
from dataclasses import dataclass
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import Any, Generic
from urllib.parse import urlencode

import httpx2

from hypocast.errors import Outage
from hypocast.ledger.ledger import Ledger
from hypocast.literature.services.endpoints import Endpoint
from hypocast.literature.services.replies import BadReply, Call, Value
from hypocast.settings.literature import LiteratureSettings
from hypocast.simulator.messages import SIMULATED_HEADER

_IN_FLIGHT = 8
_LONGEST_URL = 3500
_LONGEST_WAIT_S = 120
_LONGEST_BACKOFF = 16
_BLIP_ATTEMPTS = 4
_SHORTEST_KEY = 8


@dataclass(frozen=True)
class Answer(Generic[Value]):
    value: Value
    status: int
    body: bytes
    seed: str | None
    """Set when a simulator answered."""


class _Retry(Exception):
    """This attempt failed; another may not."""

    def __init__(self, problem: str, wait_s: float = 0) -> None:
        super().__init__(problem)
        self.wait_s = wait_s


class Wire:
    def __init__(
        self,
        endpoint: Endpoint,
        client: httpx2.AsyncClient,
        ledger: Ledger,
        settings: LiteratureSettings,
        probe: Call[Any],
    ) -> None:
        self.endpoint = endpoint
        self._client = client
        self._ledger = ledger
        self._settings = settings
        self._probe = probe
        self._name = f"literature:{endpoint.service}"
        self._in_flight = asyncio.Semaphore(_IN_FLIGHT)
        self._failures_in_a_row = 0
        self._has_answered = False
        self._given_up: dict[bool, str] = {}
        self._told_interval_s: dict[bool, float] = {}
        logging.getLogger("httpx2").addFilter(_hide_key_in_log)

    async def ping(self) -> None:
        """One tiny request, neither retried nor stored. Raises `Outage` with what went wrong."""
        try:
            await self._attempt(self._probe)
        except _Retry as failure:
            raise self._outage(f"did not answer: {failure}") from None

    async def ask(self, call: Call[Value]) -> Answer[Value]:
        attempt = 0
        while True:
            attempt += 1
            try:
                return await self._attempt(call)
            except _Retry as failure:
                await self._note_failure(failure, attempt)
                if attempt == self._settings.attempts:
                    raise self._outage(f"failed {attempt} times: {failure}") from None
                await asyncio.sleep(failure.wait_s + self._backoff_s(attempt))

    def _backoff_s(self, attempt: int) -> float:
        growth = min(2.0 ** (attempt - 1), _LONGEST_BACKOFF) * random.uniform(0.5, 1)
        return self._settings.retry_wait_s * self.endpoint.patience * growth

    async def _note_failure(self, failure: _Retry, attempt: int) -> None:
        self._failures_in_a_row += 1
        attempts = self._settings.attempts
        if self._failures_in_a_row < attempts or attempt < min(_BLIP_ATTEMPTS, attempts):
            return
        # The probe tells a service that is down from a few requests that it cannot serve.
        self._failures_in_a_row = 0
        try:
            await self._attempt(self._probe)
        except _Retry:
            raise self._give_up(f"is down: {failure}") from None

    async def _attempt(self, call: Call[Value]) -> Answer[Value]:
        async with self._in_flight:
            if problem := self._given_up.get(call.listing):
                raise self._outage(problem)
            response = await self._send(call)
        self._follow_limits(call, response.headers)
        body = self._without_key(response.content)
        try:
            value = call.answer(response.status_code, body)
        except BadReply as problem:
            raise self._failure(call, response, str(problem)) from None
        if response.status_code == 404 and not self._has_answered:
            # A wrong address says "not found" to everything, which must not be stored as an answer.
            await self._attempt(self._probe)
        self._has_answered = True
        self._failures_in_a_row = 0
        return Answer(value, response.status_code, body, response.headers.get(SIMULATED_HEADER))

    async def _send(self, call: Call[Any]) -> httpx2.Response:
        endpoint = self.endpoint
        url, params = endpoint.url + call.path, {**call.params, **endpoint.params}
        posted = endpoint.service == "pubmed" and len(urlencode(params)) > _LONGEST_URL
        async with contextlib.AsyncExitStack() as held:
            if endpoint.concurrency:
                await held.enter_async_context(self._ledger.slot(self._name, endpoint.concurrency))
            await self._wait_turn(call)
            try:
                async with asyncio.timeout(self._settings.timeout_s):
                    if posted:
                        return await self._client.post(url, data=params, headers=endpoint.headers)
                    return await self._client.get(url, params=params, headers=endpoint.headers)
            except (httpx2.HTTPError, TimeoutError) as error:
                raise _Retry(f"{type(error).__name__} {error}".strip()) from None

    async def _wait_turn(self, call: Call[Any]) -> None:
        endpoint = self.endpoint
        told = self._told_interval_s
        if call.listing and endpoint.listing_rate:
            interval_s = max(1 / endpoint.listing_rate, told.get(True, 0))
            await self._ledger.pace(f"{self._name}:lists", interval_s)
        if endpoint.rate:
            await self._ledger.pace(self._name, max(1 / endpoint.rate, told.get(False, 0)))

    def _follow_limits(self, call: Call[Any], headers: httpx2.Headers) -> None:
        """Crossref states its current limit in each reply."""
        limit = re.fullmatch(r"[1-9]\d*", headers.get("x-rate-limit-limit", ""))
        interval = re.fullmatch(r"(\d+)s", headers.get("x-rate-limit-interval", ""))
        if limit and interval:
            self._told_interval_s[call.listing] = int(interval[1]) / int(limit[0])

    def _failure(self, call: Call[Any], response: httpx2.Response, problem: str) -> Exception:
        status, key_name = response.status_code, self.endpoint.key_name
        if status in (401, 403) or (status == 400 and "api key" in problem.lower()):
            advice = f" Check {key_name}." if key_name else ""
            return self._give_up(f"refuses access ({problem}).{advice}")
        wait_s = _retry_after_s(response.headers.get("retry-after", ""))
        if wait_s > _LONGEST_WAIT_S:
            advice = f" A key in {key_name} raises the allowance." if key_name else ""
            self._given_up[call.listing] = (
                f"asks for a pause of {wait_s / 60:.0f} minutes ({problem})."
                f"{'' if self.endpoint.key else advice}"
            )
            return self._outage(self._given_up[call.listing])
        if status in (400, 414, 422):
            return self._outage(f"rejects the request: {problem}")
        if wait_s and self.endpoint.rate:
            self._ledger.hold_off(self._name, wait_s)
        return _Retry(problem, wait_s)

    def _give_up(self, problem: str) -> Outage:
        self._given_up = {True: problem, False: problem}
        return self._outage(problem)

    def _outage(self, problem: str) -> Outage:
        return Outage(f"{self.endpoint.label} {self._without_key(problem.encode()).decode()}")

    def _without_key(self, text: bytes) -> bytes:
        """NCBI repeats the key in its errors."""
        key = self.endpoint.key
        return text.replace(key.encode(), b"(key)") if len(key) >= _SHORTEST_KEY else text


def _retry_after_s(header: str) -> float:
    if re.fullmatch(r"\d+(\.\d+)?", header):
        return float(header)
    try:
        return max(0, (parsedate_to_datetime(header) - datetime.now(UTC)).total_seconds())
    except (TypeError, ValueError):
        return 0


def _hide_key_in_log(record: logging.LogRecord) -> bool:
    """The HTTP library logs every address, and NCBI takes its key in the address."""
    record.msg, record.args = re.sub(r"(api_key=)[^&\s]+", r"\1(key)", record.getMessage()), ()
    return True
