"""The demo's time beside that of its bare calls, and how the whole pipeline grows with tasks.

The bare calls are the demo's stored model requests, sent again through the SDKs to the embedded
simulator from one process, with no ledger, validation, checks, statistics or Dagster.
"""

import argparse
import asyncio
import itertools
import json
import tempfile
import time
from dataclasses import asdict
from pathlib import Path

from benchmarks.support.commands import measure
from hypocast.models.connection import Connection, Exchange
from hypocast.models.endpoints import endpoint_of
from hypocast.study.study import Study, open_study


async def bare_calls_s(study: Study) -> float:
    settings, calls = study.settings, list(study.ledger.calls.rows())
    connections = {
        name: Connection(entry.api, endpoint_of(settings, name), "", settings.simulator)
        for name, entry in settings.models.items()
    }
    began = time.perf_counter()
    for call in calls:
        assert isinstance(await connections[call.model].send(call.request, call.key, 60), Exchange)
    return round(time.perf_counter() - began, 1)


def demo(tasks: int, *, with_bare_calls: bool) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as folder:
        figures = {"tasks": tasks, **asdict(measure("demo", folder, "--tasks", tasks))}
        figures["report_mb"] = round(
            Path(folder, "reports/demo/report.html").stat().st_size / 1e6, 1
        )
        with open_study(Path(folder)) as study:
            figures["calls"] = study.ledger.calls.count()
            if with_bare_calls:
                figures["bare_calls_s"] = asyncio.run(bare_calls_s(study))
                figures["times_bare_calls"] = round(figures["seconds"] / figures["bare_calls_s"], 1)
    return figures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tasks", type=int, nargs="+", default=[6, 50, 500])
    sizes = sorted(parser.parse_args().tasks)
    runs = [demo(tasks, with_bare_calls=tasks <= 50) for tasks in sizes]
    growth = {
        f"time_{large['tasks']}_over_{small['tasks']}": round(
            large["seconds"] / small["seconds"], 1
        )
        for small, large in itertools.pairwise(runs)
    }
    print(json.dumps({"simulated": True, "runs": runs, **growth}, indent=1))


if __name__ == "__main__":
    main()
