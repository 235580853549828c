"""Studies drawn from a known model, so that an estimate can be compared with the truth."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtri

from hypocast.results import Design, FrozenRule, Results
from hypocast.results.rows import HypothesisRow, ModelRow, PredictionRow, TaskRow, VerdictRow
from hypocast.selection.rule import Mask, Votes
from hypocast.settings.analysis import AnalysisSettings
from hypocast.statistics.resampling import Indices

JUDGES = ("judge-a", "judge-b", "judge-c")


@dataclass(frozen=True)
class Hypotheses:
    """One value per hypothesis, sorted by task."""

    task: Indices
    match: Mask
    votes: Mapping[str, Votes]


@dataclass(frozen=True)
class World:
    """Normal latent scores: one for being right, and one for each predictor's opinion.

    The defaults have the preprint's shape: 50 tasks give a best rule of about 20 hypotheses.
    """

    set_size: int = 5
    match_rate: float = 0.167
    task_share: float = 0.4
    """The share of the variance of being right that lies between tasks."""
    skills: tuple[float, ...] = (0.5, 0.55, 0.45, 0.5, 0.5)
    """Per predictor, the correlation of its opinion with being right."""
    yes_rates: tuple[float, ...] = (0.22, 0.25, 0.45, 0.4, 0.3)
    shared_error: float = 0.35
    """The share of a predictor's error that all predictors make."""

    def draw(self, tasks: int, random: np.random.Generator) -> Hypotheses:
        task = np.repeat(np.arange(tasks), self.set_size)

        def score(between_tasks: float) -> NDArray[np.float64]:
            of_task, own = random.normal(size=tasks)[task], random.normal(size=len(task))
            return _mix(of_task, own, between_tasks)

        right, shared = score(self.task_share), score(0.2)
        votes = {}
        for number, (skill, rate) in enumerate(zip(self.skills, self.yes_rates, strict=True)):
            opinion = _mix(right, _mix(shared, score(0.2), self.shared_error), skill**2)
            votes[f"p{number:02}"] = (opinion < ndtri(rate)).astype(np.int8)
        return Hypotheses(task, right < ndtri(self.match_rate), votes)


def _mix(
    first: NDArray[np.float64], second: NDArray[np.float64], share: float
) -> NDArray[np.float64]:
    mixed: NDArray[np.float64] = np.sqrt(share) * first + np.sqrt(1 - share) * second
    return mixed


def as_results(
    task: Indices,
    scores: NDArray[np.int64],
    votes: Mapping[str, Votes],
    analysis: AnalysisSettings,
) -> Results:
    """One generator's results, in which all judges give `scores` and all predictors must agree."""
    ids = [f"h{number:06}" for number in range(len(task))]
    set_size = int(np.bincount(task).max())
    rule = FrozenRule(panel=tuple(votes)) if votes else None
    return Results(
        design=Design(simulated=True, set_size=set_size, selection=rule, analysis=analysis),
        models=[ModelRow(model=name, vendor=name) for name in ("writer", *JUDGES, *votes)],
        hypotheses=[
            HypothesisRow(hypothesis_id=id_, task_id=f"t{its:05}", generator="writer", method="m")
            for id_, its in zip(ids, task, strict=True)
        ],
        verdicts=[
            VerdictRow(hypothesis_id=id_, judge=judge, score=int(score))
            for id_, score in zip(ids, scores, strict=True)
            for judge in JUDGES
        ],
        predictions=[
            PredictionRow(hypothesis_id=id_, predictor=name, answer="yes" if vote else "no")
            for name, given in votes.items()
            for id_, vote in zip(ids, given, strict=True)
        ],
    )


def invented_results(
    tasks: int = 50, seed: int = 0, world: World | None = None, **analysis: Any
) -> Results:
    """Results with texts, in which every other match is a strict one."""
    drawn = (world or World()).draw(tasks, np.random.default_rng(seed))
    scores = np.where(drawn.match, 3 + np.arange(len(drawn.task)) % 2, 1)
    settings = AnalysisSettings(**{"resamples": 300} | analysis)
    results = as_results(drawn.task, scores, drawn.votes, settings)
    return replace(
        results,
        design=results.design.model_copy(update={"cohort": "autumn"}),
        tasks=[
            TaskRow(
                task_id=f"t{number:05}",
                background=f"Background {number}.",
                question=f"Why, {number}?",
                reference=f"Result {number}.",
                key_elements=("a gene", "a direction"),
            )
            for number in range(tasks)
        ],
        hypotheses=[replace(row, text=f"Idea {n}.") for n, row in enumerate(results.hypotheses)],
    )
