"""Small studies and questions, and a service that says what a test tells it to."""

import asyncio
import json
import threading
from contextlib import contextmanager
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from hypocast.concurrency import finish_all
from hypocast.models import answer_schemas as schemas
from hypocast.models.caller import open_caller
from hypocast.models.questions import Question
from hypocast.settings.base import CallSettings
from hypocast.settings.study import Settings

SCHEMA = schemas.answer("example", reason=schemas.text(3), answer=schemas.one_of("yes", "no"))
YES = '{"reason": "because", "answer": "yes"}'
NO = '{"reason": "because", "answer": "no"}'
PRICE = {"input": 2, "output": 10}
VENDORS = {
    "openai": "openai-responses",
    "anthropic": "anthropic",
    "xai": "openai-chat",
    "google": "openai-chat",
    "local": "openai-chat",
}

_QUESTION = Question(
    model="m",
    role="predictor",
    cohort="autumn",
    subject="task-1",
    prompt="",
    schema=SCHEMA,
    settings=CallSettings(),
    read=lambda reply: reply["answer"],
    stand_in=lambda: "stand-in",
)


def question(about=0, **changes):
    return replace(_QUESTION, **{"prompt": f"Will result {about} hold?"} | changes)


def questions(count, **changes):
    return [question(number, **changes) for number in range(count)]


def entry(vendor="local", **changes):
    api = VENDORS.get(vendor, "openai-chat")
    return {"vendor": vendor, "api": api, "id": "m-1", "base_url": "simulated"} | changes


def study(model=None, *, server=None, **changes):
    simulator = {"url": server.url} if server else {}
    return Settings(**{"models": {"m": model or entry()}, "simulator": simulator} | changes)


async def asking(settings, ledger, asked, secrets=None, **options):
    async with open_caller(settings, ledger, secrets or {}, **options) as caller:
        return await finish_all(map(caller.ask, asked)), caller


def ask_all(*arguments, **options):
    """The answers, and the caller for its counts."""
    return asyncio.run(asyncio.wait_for(asking(*arguments, **options), 120))


def ask(settings, ledger, asked=None, secrets=None):
    return ask_all(settings, ledger, [asked or question()], secrets)[0][0]


def completion(content=YES, finish_reason="stop", **more):
    choice = {"message": {"role": "assistant", "content": content}, "finish_reason": finish_reason}
    usage = {"prompt_tokens": 10, "completion_tokens": 5, "total_tokens": 15}
    return {"model": "m-1", "choices": [choice], "usage": usage} | more


@contextmanager
def scripted(*replies):
    """Gives each body, or (status, body, headers), in turn, and the last for ever."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            self.rfile.read(int(self.headers["content-length"]))
            reply = replies[min(len(service.headers_seen), len(replies) - 1)]
            service.headers_seen.append(self.headers)
            status, body, headers = reply if isinstance(reply, tuple) else (200, reply, {})
            self.send_response(status)
            for name, value in headers.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(json.dumps(body).encode())

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as service:
        service.headers_seen = []
        service.url = f"http://127.0.0.1:{service.server_port}/v1"
        threading.Thread(target=service.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield service
        finally:
            service.shutdown()
