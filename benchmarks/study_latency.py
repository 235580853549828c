"""A whole study against slow endpoints, beside the least time that any runner could take.

The bound knows the calls that each partition made. A partition starts when its required inputs and
the first of its optional ones could have ended, and each endpoint takes `concurrency` calls at a
time. Starting, computing, and the order of stages inside a partition all count as free.
"""

import argparse
import json
import math
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

from assets.catalogue import PIPELINE
from benchmarks.support.commands import measure, simulator
from hypocast.models.endpoints import concurrency_at, endpoint_of
from hypocast.pipeline.steps import Node
from hypocast.pipeline.survey import Survey
from hypocast.study.creating import create_study
from hypocast.study.study import open_study

Endpoint = tuple[str, int]
"""An address and its limit."""


def calls_by_endpoint(survey: Survey, node: Node) -> Counter[Endpoint]:
    study = survey.study
    keys = study.store.calls(node.step.outputs[-1], node.partition)
    return Counter(
        (endpoint_of(study.settings, call.model).url, concurrency_at(study.settings, call.model))
        for call in study.ledger.calls.get_many(keys).values()
    )


def least_rounds(survey: Survey) -> int:
    """In multiples of the latency."""
    ends: dict[Node, int] = {}
    released: dict[Endpoint, list[tuple[int, int]]] = defaultdict(list)
    for node in survey.nodes:
        inputs = survey.upstream(node)
        start = max(
            max((ends[source] for need, source in inputs if not need.optional), default=0),
            min((ends[source] for need, source in inputs if need.optional), default=0),
        )
        calls = calls_by_endpoint(survey, node)
        ends[node] = start + max(
            (math.ceil(n / limit) for (_, limit), n in calls.items()), default=0
        )
        for endpoint, count in calls.items():
            released[endpoint].append((start, count))
    queues = (
        moment + math.ceil(sum(count for start, count in batches if start >= moment) / limit)
        for (_, limit), batches in released.items()
        for moment, _ in batches
    )
    return max(*ends.values(), *queues)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tasks", type=int, default=50)
    parser.add_argument("--latency", type=float, default=2)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        settings = create_study(Path(folder), "demo", tasks=options.tasks)
        with simulator("--study", folder, "--latency", options.latency) as url:
            # Models are slow. The literature stays embedded: its time is its services' rate limits.
            lines = [
                line.replace("base_url: simulated", f'base_url: "{url}/{vendor(line)}/v1"')
                if "vendor:" in line
                else line
                for line in settings.read_text().splitlines()
            ]
            settings.write_text("\n".join(lines))
            seconds = measure("run", "--study", folder).seconds
        with open_study(Path(folder)) as study:
            least_s = least_rounds(Survey(PIPELINE, study)) * options.latency
            calls = study.ledger.calls.count()
    figures = {"calls": calls, "seconds": seconds, "least_s": least_s}
    print(json.dumps({**vars(options), **figures, "ratio": round(seconds / least_s, 2)}, indent=1))


def vendor(line: str) -> str:
    return line.split("vendor:")[1].split(",")[0].strip()


if __name__ == "__main__":
    main()
