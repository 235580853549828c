"""The simulated literature on loopback, with replies that a test can replace."""

import asyncio
import threading
import time
from contextlib import contextmanager
from datetime import date
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, unquote, urlsplit

from hypocast.ledger.ledger import Ledger
from hypocast.literature.services import open_services
from hypocast.settings.simulator import SimulatorSettings
from hypocast.settings.study import Settings
from hypocast.simulator.literature.services import SimulatedLiterature
from hypocast.simulator.messages import Request, Response

UNAVAILABLE = Response(503, b"Service unavailable")


class LiteratureServer:
    """It does not say that it is simulated, so clients treat it as the real services."""

    def __init__(self, folder, papers_per_day):
        self.folder = folder
        self.literature = SimulatedLiterature(SimulatorSettings(papers_per_day=papers_per_day))
        self.library = self.literature.library
        self.today = date(2026, 11, 1)
        self.url = ""
        self.requests = []
        self.arrivals = []
        self.instead = lambda request: None
        """Gives a Response to send in place of the simulator's."""

    def take_down(self, service):
        self.instead = lambda request: (
            UNAVAILABLE if request.path.startswith(f"/{service}") else None
        )

    def settings(self, **literature):
        quick = {"base_url": self.url, "attempts": 3, "retry_wait_s": 0}
        return Settings.model_validate({"literature": quick | literature})

    def ask(self, job, *, retrieval_round="1", secrets=None, replay_only=False, **literature):
        """The result of `await job(services)`, in a session of its own on the folder's ledger."""

        async def run(ledger):
            async with open_services(
                self.settings(**literature),
                ledger,
                secrets or {},
                retrieval_round=retrieval_round,
                today=self.today,
                replay_only=replay_only,
            ) as services:
                return await job(services)

        with Ledger.open(self.folder) as ledger:
            return asyncio.run(run(ledger))

    def stored(self):
        with Ledger.open(self.folder) as ledger:
            return ledger.fetches.count()

    def answer(self, request):
        self.requests.append(request)
        self.arrivals.append(time.monotonic())
        return self.instead(request) or self.literature.handle(request, self.today)


class _Listener(ThreadingHTTPServer):
    request_queue_size = 256


@contextmanager
def serving_literature(folder, papers_per_day=1):
    server = LiteratureServer(folder, papers_per_day)

    class Handler(BaseHTTPRequestHandler):
        def respond(self):
            url = urlsplit(self.path)
            headers = {name.lower(): value for name, value in self.headers.items()}
            body = self.rfile.read(int(headers.get("content-length", 0)))
            query = dict(parse_qsl(url.query))
            reply = server.answer(Request(self.command, unquote(url.path), query, headers, body))
            self.send_response(reply.status)
            for name, value in {**reply.headers, "content-length": len(reply.body)}.items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(reply.body)

        do_GET = do_POST = respond

        def log_message(self, *parts):
            pass

    with _Listener(("127.0.0.1", 0), Handler) as listener:
        server.url = f"http://127.0.0.1:{listener.server_port}"
        thread = threading.Thread(target=listener.serve_forever, args=(0.005,))
        thread.start()
        try:
            yield server
        finally:
            listener.shutdown()
            thread.join()
