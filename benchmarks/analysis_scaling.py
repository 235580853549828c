"""How the whole analysis grows with the number of tasks, in processor time and memory.

Run as `python -m benchmarks.analysis_scaling [--tasks 500 5000]`. The cohorts are invented: four
generators, three methods, four judges and five predictors on every hypothesis, with ratings,
claims, refusals and gaps, and 10,000 resamples. Each size runs in a process of its own, whose peak
memory includes the cohort's rows.
"""

import argparse
import json
import resource
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

from hypocast.statistics.analyses import compute_statistics
from tests.support.full_results import full_results

MISHAPS, RESAMPLES, MEMORY_LIMIT_MB = 0.01, 10_000, 2_000


def measure(tasks: int) -> dict[str, float]:
    compute_statistics(full_results(8))  # Imports would otherwise flatter the growth.
    results = full_results(tasks, mishaps=MISHAPS, resamples=RESAMPLES)
    start = time.process_time()
    estimates = compute_statistics(results)
    seconds = time.process_time() - start
    bytes_per_unit = 1 if sys.platform == "darwin" else 1024
    return {
        "tasks": tasks,
        "hypotheses": len(results.hypotheses),
        "estimates": len(estimates),
        "processor_seconds": round(seconds, 2),
        "peak_mb": round(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * bytes_per_unit / 1e6),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tasks", type=int, nargs=2, default=[500, 5_000])
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        small, large = pool.map(measure, sorted(parser.parse_args().tasks))
    task_ratio = large["tasks"] / small["tasks"]
    time_ratio = large["processor_seconds"] / small["processor_seconds"]
    summary = {
        "runs": [small, large],
        "task_ratio": task_ratio,
        "time_ratio": round(time_ratio, 2),
        "no_faster_than_linear": time_ratio <= task_ratio,
        "within_memory_limit": large["peak_mb"] < MEMORY_LIMIT_MB,
    }
    print(json.dumps(summary, indent=2))


if __name__ == "__main__":
    main()
