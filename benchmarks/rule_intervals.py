"""PPV intervals for all 112 rules: one matrix of weights against SciPy's bootstrap, rule by rule.

Run as `python -m benchmarks.rule_intervals`. Both sides start from counts per task of a simulated
study and take 10,000 resamples. SciPy is vectorised; each side's best of three runs counts.
"""

import json
import time
from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.stats import bootstrap

from hypocast.statistics.resampling import Bootstrap, divide, percentile_interval
from hypocast.statistics.rule_search.candidates import candidates
from hypocast.statistics.rule_search.counts import METRICS, Counts, Floats
from hypocast.statistics.rule_search.search import Search
from tests.support.invented_studies import World

TASKS, RESAMPLES = 50, 10_000


def by_one_matrix(tasks: Counts, rule_of_variant: list[int]) -> Floats:
    ppv = METRICS["ppv"].of(tasks.resampled(Bootstrap(RESAMPLES, seed=0)))[:, 1:]
    intervals = [percentile_interval(draws[np.isfinite(draws)]) for draws in ppv]
    return np.array([intervals[rule] for rule in rule_of_variant])


def by_scipy(tasks: Counts, rule_of_variant: list[int]) -> Floats:
    def ppv(hits: Floats, selected: Floats, axis: int) -> Floats:
        return divide(hits.sum(axis=axis), selected.sum(axis=axis))

    options: dict[str, Any] = {"paired": True, "vectorized": True, "method": "percentile"}
    samples = ((tasks.hits[rule], tasks.selected[rule]) for rule in rule_of_variant)
    found = (bootstrap(pair, ppv, n_resamples=RESAMPLES, rng=0, **options) for pair in samples)
    return np.array([result.confidence_interval for result in found])


def best_of_three(work: Callable[[], Floats]) -> tuple[float, Floats]:
    seconds = []
    for _ in range(3):
        start = time.process_time()
        intervals = work()
        seconds.append(time.process_time() - start)
    return min(seconds), intervals


def main() -> None:
    drawn = World().draw(TASKS, np.random.default_rng(2026))
    names = sorted(drawn.votes)
    search = Search(candidates(names, gates=names[:2]).variants, drawn.votes, drawn.task)
    tasks = search.counts(drawn.match)
    rules = [rule for rule, variants in enumerate(search.rules) for _ in variants]
    our_seconds, ours = best_of_three(lambda: by_one_matrix(tasks, rules))
    their_seconds, theirs = best_of_three(lambda: by_scipy(tasks, rules))
    report = {
        "rules": len(rules),
        "tasks": TASKS,
        "resamples": RESAMPLES,
        "one_matrix_cpu_s": round(our_seconds, 4),
        "scipy_cpu_s": round(their_seconds, 4),
        "times_faster": round(their_seconds / our_seconds, 1),
        "largest_difference_in_an_end": round(float(np.nanmax(np.abs(ours - theirs))), 4),
    }
    print(json.dumps(report, indent=2))


if __name__ == "__main__":
    main()
