"""The simulator on loopback, where connections can be slow, cut or refused."""

import asyncio
import socket
import threading
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace

from aiohttp import web

from hypocast.digests import digest
from hypocast.errors import InputError
from hypocast.settings.simulator import SimulatorSettings
from hypocast.simulator.faults import Faults, Mishap
from hypocast.simulator.messages import CALL_KEY_HEADER, Request, Response
from hypocast.simulator.service import Simulator
from hypocast.simulator.vendors.errors import error_response
from hypocast.simulator.vendors.requests import api_of

_PAGE = b"<!DOCTYPE html><html><body><h1>Please try again later</h1></body></html>"


@dataclass(frozen=True)
class Served:
    request: Request
    call_key: str | None
    """Literature requests have none."""
    status: int | None
    """None if the connection was dropped."""


class Server:
    def __init__(
        self, settings: SimulatorSettings, port: int, faults: Faults | None, *, keep_log: bool
    ) -> None:
        try:
            self._socket = socket.create_server(("127.0.0.1", port), backlog=2048)
        except (OSError, OverflowError) as error:
            raise InputError(f"Port {port} cannot be used: {error}. Choose another.") from None
        self.url = f"http://127.0.0.1:{self._socket.getsockname()[1]}"
        self.faults = faults or Faults()
        self.calls: Counter[str] = Counter()
        """Model requests received, by call key, retries included."""
        self.log: list[Served] = []
        self.in_flight = 0
        self.peak_in_flight = 0
        self._keep_log = keep_log
        self._tries: Counter[str] = Counter()
        self.simulator = Simulator(settings, self.faults)

    async def run(self, until: asyncio.Event) -> None:
        server = web.Server(self._handle, handler_cancellation=True, access_log=None)
        runner = web.ServerRunner(server, shutdown_timeout=0.1)
        await runner.setup()
        try:
            await web.SockSite(runner, self._socket, backlog=2048).start()
            await until.wait()
        finally:
            await runner.cleanup()

    async def _handle(self, incoming: web.BaseRequest) -> web.StreamResponse:
        headers = {name.lower(): value for name, value in incoming.headers.items()}
        body = await incoming.content.read()
        request = Request(incoming.method, incoming.path, dict(incoming.query), headers, body)
        if call_key := headers.get(CALL_KEY_HEADER):
            self.calls[call_key] += 1
        mishap = self._mishap(request, call_key)
        if self.faults.capacity is not None and self.in_flight >= self.faults.capacity:
            mishap = "429"
        if mishap != "429":
            await self._work(self.faults.stall_s if mishap == "timeout" else self.faults.latency_s)
        response = self._respond(request, mishap)
        dropped = mishap in ("timeout", "cut")
        if self._keep_log:
            self.log.append(Served(request, call_key, None if dropped else response.status))
        if dropped:
            return await _break_off(incoming, response if mishap == "cut" else None)
        return web.Response(status=response.status, body=response.body, headers=response.headers)

    async def _work(self, seconds: float) -> None:
        self.in_flight += 1
        self.peak_in_flight = max(self.peak_in_flight, self.in_flight)
        try:
            await asyncio.sleep(seconds)
        finally:
            self.in_flight -= 1

    def _mishap(self, request: Request, call_key: str | None) -> Mishap | None:
        if not self.faults.failing:
            return None
        key = call_key or digest(request.path, request.query, request.body.hex())
        self._tries[key] += 1
        return self.faults.mishap(self.simulator.settings.seed, key, self._tries[key] - 1)

    def _respond(self, request: Request, mishap: Mishap | None) -> Response:
        if mishap == "429":
            response = error_response(api_of(request), "too_fast")
            wait = {"retry-after": f"{self.faults.retry_after_s:g}"}
            return replace(response, headers={**response.headers, **wait})
        if mishap == "5xx":
            return error_response(api_of(request), "overloaded")
        if mishap == "html":
            return Response(200, _PAGE, {"content-type": "text/html"})
        return self.simulator.handle(request)


async def _break_off(incoming: web.BaseRequest, begun: Response | None) -> web.StreamResponse:
    outgoing = web.StreamResponse()
    if begun:
        outgoing = web.StreamResponse(status=begun.status, headers=begun.headers)
        outgoing.content_length = len(begun.body) + 1
        await outgoing.prepare(incoming)
        await outgoing.write(begun.body[: len(begun.body) // 2])
    if incoming.transport:
        incoming.transport.close()
    return outgoing


def serve(
    settings: SimulatorSettings,
    port: int,
    faults: Faults | None = None,
    on_ready: Callable[[str], None] | None = None,
) -> None:
    """Serves until interrupted. `on_ready` gets the address; port 0 takes a free one."""
    server = Server(settings, port, faults, keep_log=False)
    if on_ready:
        on_ready(server.url)
    with suppress(KeyboardInterrupt):
        asyncio.run(server.run(asyncio.Event()))


@contextmanager
def running(
    settings: SimulatorSettings | None = None, faults: Faults | None = None, port: int = 0
) -> Iterator[Server]:
    """Serves from a thread, and keeps a log of requests."""
    server = Server(settings or SimulatorSettings(), port, faults, keep_log=True)
    loop, stop = asyncio.new_event_loop(), asyncio.Event()

    def work() -> None:
        with asyncio.Runner(loop_factory=lambda: loop) as runner:
            runner.run(server.run(stop))

    thread = threading.Thread(target=work, name="simulator", daemon=True)
    thread.start()
    try:
        yield server
    finally:
        loop.call_soon_threadsafe(stop.set)
        thread.join()
