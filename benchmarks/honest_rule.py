"""Bias, coverage and width of the naive and the honest figure for a searched rule. Simulated.

Run as `python -m benchmarks.honest_rule [--studies N]`. A study's truth is what the rule that it
chose gives on 40,000 further tasks. Studies in which no rule can be chosen are counted apart.
"""

import argparse
import json
from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from hypocast.statistics.resampling import Bootstrap, percentile_interval
from hypocast.statistics.rule_search.candidates import candidates
from hypocast.statistics.rule_search.choice import NO_RULE, RepeatedChoice, choose
from hypocast.statistics.rule_search.counts import METRICS, Counts
from hypocast.statistics.rule_search.search import Search
from tests.support.invented_studies import World

RESAMPLES, TASKS_FOR_TRUTH, LEAST_LIST_SIZE = 2_000, 40_000, 10


@dataclass(frozen=True)
class Scenario:
    world: World
    tasks: int = 50
    objective: str = "ppv"

    def counts(self, tasks: int, random: np.random.Generator) -> Counts:
        drawn = self.world.draw(tasks, random)
        names = sorted(drawn.votes)
        variants = candidates(names, gates=names[:2]).variants
        return Search(variants, drawn.votes, drawn.task).counts(drawn.match)


SCENARIOS = {
    "preprint_shape": Scenario(World()),
    "no_skill": Scenario(World(skills=(0,) * 5)),
    "weak_predictors": Scenario(World(skills=(0.3,) * 5)),
    "strong_predictors": Scenario(World(skills=(0.75,) * 5)),
    "one_good_predictor": Scenario(World(skills=(0.75, 0.2, 0.2, 0.2, 0.2))),
    "rare_matches": Scenario(World(match_rate=0.04)),
    "matches_cluster_in_tasks": Scenario(World(task_share=0.8)),
    "objective_f1": Scenario(World(), objective="f1"),
    "objective_youden": Scenario(World(), objective="youden"),
    "200_tasks": Scenario(World(), tasks=200),
}


def measure(scenario: Scenario, studies: int, random: np.random.Generator) -> dict[str, object]:
    totals = scenario.counts(TASKS_FOR_TRUTH, random).map(lambda c: c.sum(axis=1, keepdims=True))
    objective = METRICS[scenario.objective]
    found: dict[str, list[tuple[float, ...]]] = defaultdict(list)
    unchosen = 0
    for seed in range(studies):
        bootstrap, tasks = Bootstrap(RESAMPLES, seed), scenario.counts(scenario.tasks, random)
        draws = tasks.resampled(bootstrap)
        chosen = choose(draws, objective, LEAST_LIST_SIZE)
        if chosen[0] == NO_RULE or not tasks.matches.any():
            unchosen += 1
            continue
        repeated = RepeatedChoice(tasks, draws, objective, chosen, bootstrap)
        for name in dict.fromkeys([scenario.objective, "ppv", "sensitivity"]):
            metric = METRICS[name]
            truth = metric.of(totals.of_rule(chosen[0])).item()
            naive, honest = metric.of(draws.of_rule(chosen[0]))[0], repeated.honest(metric)
            ends = percentile_interval(naive[1:][np.isfinite(naive[1:])]) or (np.nan, np.nan)
            found[f"naive_{name}"].append((truth, naive[0], *ends))
            figure = (honest.value, honest.low, honest.high) if honest else (np.nan,) * 3
            found[f"honest_{name}"].append((truth, *figure))
    return {"no_rule_chosen": unchosen, **{name: summary(rows) for name, rows in found.items()}}


def summary(rows: list[tuple[float, ...]]) -> dict[str, float]:
    """A figure without an interval counts as a miss."""
    truth, value, low, high = np.array(rows).T
    figures = {
        "mean_truth": truth.mean(),
        "bias": np.nanmean(value - truth),
        "root_mean_square_error": np.sqrt(np.nanmean((value - truth) ** 2)),
        "coverage": np.mean((low <= truth) & (truth <= high)),
        "width": np.nanmean(high - low),
    }
    return {name: round(float(figure), 3) for name, figure in figures.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--studies", type=int, default=1_000)
    studies = parser.parse_args().studies
    scenarios = {
        name: measure(scenario, studies, np.random.default_rng([2026, number]))
        for number, (name, scenario) in enumerate(SCENARIOS.items())
    }
    print(json.dumps({"studies": studies, "resamples": RESAMPLES, **scenarios}, indent=2))


if __name__ == "__main__":
    main()
