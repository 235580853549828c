"""Calls per second with the ledger on, beside the bare SDK and Inspect AI, and the speed of replay.

Run as `python -m benchmarks.call_throughput [--inspect-python PATH]`, where PATH is the Python of
an environment with `inspect-ai` and `openai`. All sides send the same judge-sized question to one
simulator process that answers after 200 ms. They take turns, and each is timed after its imports.
The bare SDK gets its faster transport, aiohttp. Hypocast checks a budget, validates each reply and
commits it to disk; Inspect AI runs an eval without a scorer or a display, and writes its log.
"""

import argparse
import asyncio
import json
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import openai

from hypocast.concurrency import finish_all
from hypocast.ledger.ledger import Ledger
from hypocast.models import answer_schemas as schemas
from hypocast.models.caller import open_caller
from hypocast.models.formats.schemas import named_schema
from hypocast.models.questions import Question
from hypocast.settings.base import CallSettings
from hypocast.settings.study import Settings

LATENCY_S, SHARE_OF_SDK, TIMES_INSPECT = 0.2, 0.8, 5
PROMPT = "Score each hypothesis against the reference. " * 70
_VERDICT = schemas.record(reason=schemas.text(10), score=schemas.whole_number(0, 5))
SCHEMA = schemas.answer("benchmark", **{f"H{number}": _VERDICT for number in range(1, 6)})

_SERVER = f"""
from hypocast.settings.simulator import SimulatorSettings
from hypocast.simulator.faults import Faults
from hypocast.simulator.server import serve
serve(SimulatorSettings(), 0, Faults(latency_s={LATENCY_S}), lambda url: print(url, flush=True))
"""
_INSPECT = """
import json, sys, time
import inspect_ai
from inspect_ai.dataset import Sample
from inspect_ai.model import ResponseSchema

job = json.load(sys.stdin)
schema = ResponseSchema(name="benchmark", json_schema=job["schema"], strict=True)
for calls in (4, job["calls"]):
    task = inspect_ai.Task([Sample(f"{number} {job['prompt']}") for number in range(calls)])
    start = time.perf_counter()
    (log,) = inspect_ai.eval(
        task, model="openai-api/local/model", model_base_url=job["url"],
        model_args={"api_key": "none"}, response_schema=schema, display="none", log_dir="logs",
        max_connections=job["in_flight"], max_samples=job["in_flight"],
    )
    seconds = time.perf_counter() - start
    assert log.status == "success", log.error
print(json.dumps({"version": inspect_ai.__version__, "calls_per_s": calls / seconds}))
"""


@contextmanager
def endpoint() -> Iterator[str]:
    with subprocess.Popen([sys.executable, "-c", _SERVER], stdout=subprocess.PIPE) as server:
        try:
            assert server.stdout
            yield server.stdout.readline().decode().strip() + "/v1"
        finally:
            server.terminate()


async def bare_sdk(url: str, calls: int, in_flight: int) -> float:
    slots = asyncio.Semaphore(in_flight)

    async def call(client: openai.AsyncOpenAI, number: int) -> None:
        async with slots:
            await client.chat.completions.create(  # type: ignore[call-overload]
                model="model",
                messages=[{"role": "user", "content": f"{number} {PROMPT}"}],
                response_format={"type": "json_schema", "json_schema": named_schema(SCHEMA)},
            )

    start = time.perf_counter()
    http = openai.DefaultAioHttpClient(trust_env=False)
    async with openai.AsyncOpenAI(api_key="none", base_url=url, http_client=http) as client:
        await asyncio.gather(*(call(client, number) for number in range(calls)))
    return calls / (time.perf_counter() - start)


async def with_ledger(url: str, calls: int, in_flight: int, folder: Path, new: bool) -> float:
    model = {"vendor": "local", "api": "openai-chat", "id": "model", "base_url": url}
    model_entry = model | {"concurrency": in_flight, "price": {"input": 1, "output": 1}}
    settings = Settings.model_validate({"models": {"model": model_entry}, "budget_usd": 1000})
    questions = [
        Question(
            model="model",
            role="judge",
            cohort="benchmark",
            subject=str(number),
            prompt=f"{number} {PROMPT}",
            schema=SCHEMA,
            settings=CallSettings(),
            read=dict,
            stand_in=dict,
        )
        for number in range(calls)
    ]
    with Ledger.open(folder) as ledger:
        start = time.perf_counter()
        async with open_caller(settings, ledger, {}) as caller:
            answers = await finish_all(map(caller.ask, questions))
        seconds = time.perf_counter() - start
        assert all(answer.status == "answer" for answer in answers)
        assert (ledger.calls.count(), caller.new_calls) == (calls, calls if new else 0)
    return calls / seconds


def one_round(url: str, calls: int, in_flight: int) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as folder:
        return {
            "bare_sdk": asyncio.run(bare_sdk(url, calls, in_flight)),
            "hypocast": asyncio.run(with_ledger(url, calls, in_flight, Path(folder), new=True)),
            "replay": asyncio.run(with_ledger(url, calls, in_flight, Path(folder), new=False)),
        }


def inspect_ai(python: str, url: str, calls: int, in_flight: int) -> tuple[str, float]:
    job = {"url": url, "calls": calls, "in_flight": in_flight, "prompt": PROMPT, "schema": SCHEMA}
    with tempfile.TemporaryDirectory() as folder:
        command = [str(Path(python).absolute()), "-c", _INSPECT]
        printed = subprocess.check_output(command, input=json.dumps(job), text=True, cwd=folder)
    result = json.loads(printed.splitlines()[-1])
    return result["version"], result["calls_per_s"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--inspect-python", help="without it, Inspect AI is left out")
    parser.add_argument("--calls", type=int, default=2048)
    parser.add_argument("--rounds", type=int, default=3, help="the median is reported")
    options = parser.parse_args()
    rates: dict[int, dict[str, float]] = {}
    version = None
    with endpoint() as url:
        one_round(url, 8, 8)
        for in_flight in (64, 256):
            rounds = []
            for _ in range(options.rounds):
                rounds.append(one_round(url, options.calls, in_flight))
                if options.inspect_python and in_flight == 256:
                    version, rounds[-1]["inspect_ai"] = inspect_ai(
                        options.inspect_python, url, options.calls, in_flight
                    )
            rates[in_flight] = {
                side: round(statistics.median(each[side] for each in rounds), 1)
                for side in rounds[0]
            }
    share = rates[64]["hypocast"] / rates[64]["bare_sdk"]
    times = rates[256]["hypocast"] / rates[256]["inspect_ai"] if version else None
    report = {
        "calls": options.calls,
        "rounds": options.rounds,
        "calls_per_s_by_in_flight": rates,
        "share_of_bare_sdk_at_64": round(share, 2),
        "meets_sdk_target": share >= SHARE_OF_SDK,
        "inspect_ai_version": version,
        "times_inspect_ai_at_256": times and round(times, 1),
        "meets_inspect_target": times and times >= TIMES_INSPECT,
    }
    print(json.dumps(report, indent=1))


if __name__ == "__main__":
    main()
