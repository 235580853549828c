import json
import signal
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path

import pytest

from tests.models.worker import CONCURRENCY

pytestmark = pytest.mark.slow


@pytest.fixture
def start(place, server):
    folder, url = place
    with ExitStack() as running:

        def start_worker(count):
            arguments = [str(folder), url or "", server.url, str(count)]
            process = subprocess.Popen(
                [sys.executable, "-m", "tests.models.worker", *arguments],
                cwd=Path(__file__).parents[2],
                stdout=subprocess.PIPE,
                # A test run in the background would hand down its deafness to Ctrl-C.
                preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
            )
            running.enter_context(process)
            running.callback(process.kill)
            return process

        yield start_worker


def result(process):
    return json.loads(process.communicate(timeout=120)[0])


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


def test_racing_runs_share_the_calls_and_the_limit(start, server):
    server.faults.latency_s = 0.05
    results = [result(process) for process in [start(100) for _ in range(3)]]
    assert results[0]["keys"] == results[1]["keys"] == results[2]["keys"]
    assert sum(each["new_calls"] for each in results) == server.calls.total() == 100
    assert server.peak_in_flight == CONCURRENCY
    assert result(start(100)) == {"keys": results[0]["keys"], "new_calls": 0, "loaded": []}


def test_after_kills_only_calls_in_flight_are_repeated(start, server, connect):
    server.faults.latency_s = 0.02
    ledger, times_sent = connect(), {}
    for stored in 10, 35, 60:
        process = start(150)
        wait_until(lambda stored=stored: ledger.calls.count() >= stored)
        process.kill()
        process.wait()
        times_sent = {call.key: server.calls[call.key] for call in ledger.calls.rows()} | times_sent
    assert len(set(result(start(150))["keys"])) == ledger.calls.count() == 150
    assert {key: server.calls[key] for key in times_sent} == times_sent
    assert 150 < server.calls.total() <= 150 + 3 * CONCURRENCY


def test_ctrl_c_does_not_wait_for_slow_calls(start, server, connect):
    server.faults.latency_s = 0.01
    ledger, process = connect(), start(2000)
    wait_until(lambda: ledger.calls.count() >= 10)
    server.faults.latency_s = 600
    wait_until(lambda: server.in_flight == CONCURRENCY and ledger.calls.count() == len(server.log))
    process.send_signal(signal.SIGINT)
    assert process.wait(60) != 0
    assert ledger.calls.count() >= 10
    assert ledger.database.execute("SELECT * FROM leases") == []
