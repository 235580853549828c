"""Running the real command, and watching its time and memory."""

import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass

import psutil

_HYPOCAST = [sys.executable, "-m", "dagster_project.cli"]


@dataclass(frozen=True)
class Measured:
    seconds: float
    peak_process_mb: float
    """The largest resident size of any one process, shared pages included."""


def measure(*arguments: object) -> Measured:
    began, peak = time.perf_counter(), 0
    process = psutil.Popen([*_HYPOCAST, *map(str, arguments)], stdout=sys.stderr)
    while process.poll() is None:
        with suppress(psutil.NoSuchProcess):
            for each in (process, *process.children(recursive=True)):
                peak = max(peak, each.memory_info().rss)
        time.sleep(0.25)
    if process.returncode:
        sys.exit(f"hypocast {arguments[0]} failed.")
    return Measured(round(time.perf_counter() - began, 1), round(peak / 1e6))


@contextmanager
def simulator(*options: object) -> Iterator[str]:
    """`hypocast simulate` in a process of its own. Gives its address."""
    command = [*_HYPOCAST, "simulate", "--port", "0", *map(str, options)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            assert process.stdout
            yield next(word for word in process.stdout.readline().split() if "://" in word)
        finally:
            process.terminate()
