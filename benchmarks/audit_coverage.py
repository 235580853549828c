"""How often audit-corrected intervals hold what people would find, with 100 hypotheses audited.

Run as `python -m benchmarks.audit_coverage [--studies N]`. The scenarios are simulated, but for
MOOSE-Chem's GPT-4o and expert scores, which are used if ../shared/data holds them.
"""

import argparse
import json
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtri

from hypocast.selection.rule import Mask
from hypocast.settings.analysis import AnalysisSettings
from hypocast.statistics import audit
from hypocast.statistics.audit.sample import audit_rows, draw_sample
from hypocast.statistics.estimate import Rows
from hypocast.statistics.resampling import Indices
from hypocast.statistics.view import View
from tests.support.invented_studies import World, as_results
from tests.support.shared_data import SHARED_DATA

AUDITED, TASKS, RESAMPLES, TASKS_FOR_TRUTH = 100, 50, 2_000, 40_000
MOOSE_CHEM = SHARED_DATA / "moose-chem" / "judged_hypotheses.jsonl"


@dataclass(frozen=True)
class Study:
    """One value per hypothesis."""

    task: Indices
    judges: NDArray[np.int64]
    people: NDArray[np.int64]
    selected: Mask

    def truth(self) -> dict[str, float]:
        match, sets = self.people >= 3, np.bincount(self.task)
        return {
            "match_rate": match.sum() / (len(sets) * sets.max()),
            "ppv": match[self.selected].mean(),
            "agreement": (match == (self.judges >= 3)).sum() / len(match),
        }


@dataclass(frozen=True)
class Judges:
    """Chances of error, as (among the rest, among the selected). Errors cluster by task."""

    missed: tuple[float, float]
    false_match: tuple[float, float]
    world: World

    def study(self, tasks: int, random: np.random.Generator) -> Study:
        drawn = self.world.draw(tasks, random)
        selected = np.all([drawn.votes[name] for name in sorted(drawn.votes)[:3]], axis=0)
        side = selected.astype(int)
        chance = np.where(drawn.match, np.take(self.missed, side), np.take(self.false_match, side))
        slip = 0.6 * random.normal(size=tasks)[drawn.task] + 0.8 * random.normal(size=len(side))
        called = drawn.match ^ (slip < ndtri(chance))
        strict = random.random(len(side)) < np.where(drawn.match, 0.3, 0.1)
        return Study(drawn.task, np.where(called, 3 + strict, 1), 3 * drawn.match, selected)


SCENARIOS = {
    "errors_alike": Judges((0.2, 0.2), (0.07, 0.07), World()),
    "more_errors_on_selected": Judges((0.15, 0.25), (0.04, 0.4), World()),
    "more_errors_on_selected_3000_hypotheses": Judges((0.15, 0.25), (0.04, 0.4), World(60)),
    "nearly_perfect_judges": Judges((0.02, 0.02), (0.005, 0.005), World()),
    "lenient_judges_rare_matches": Judges((0.05, 0.05), (0.15, 0.5), World(20, match_rate=0.05)),
}


def intervals(study: Study, seed: int) -> dict[str, tuple[float | None, ...]]:
    """The value and interval of each figure, through the product's own draw and analysis."""
    settings = AnalysisSettings(resamples=RESAMPLES, seed=seed)
    votes = {"rule": study.selected.astype(np.int8)}
    results = as_results(study.task, study.judges, votes, settings)
    people = {row.hypothesis_id: int(study.people[n]) for n, row in enumerate(results.hypotheses)}
    sample = draw_sample(results, AUDITED, seed)
    scores = {code: people[id_] for code, id_ in sample.drawn.items()}
    view = View(replace(results, audit=audit_rows(results, [sample], scores)))
    rows = {
        row.metric: row
        for row in audit.estimates(view)
        if row.threshold == "main" and not row.generator and row.analysis != "audit_judge"
    }
    hits = study.selected & (study.judges >= 3)
    totals = view.bootstrap.totals(*(np.bincount(study.task, x) for x in (hits, study.selected)))
    rows["uncorrected ppv"] = Rows("").ratio("", totals[0], totals[1], "")
    return {name: (row.value, row.ci_low, row.ci_high) for name, row in rows.items()}


def summary(studies: Iterable[Study], truth: Mapping[str, float]) -> dict[str, object]:
    """A study that gives no interval counts as a miss."""
    found = defaultdict(list)
    for seed, study in enumerate(studies):
        figures = intervals(study, seed)
        for name in (*truth, "uncorrected ppv"):
            found[name].append(figures.get(name, (None, None, None)))
    report: dict[str, object] = {}
    for name, rows in found.items():
        value, low, high = np.array(rows, dtype=float).T
        true = truth[name.removeprefix("uncorrected ")]
        report[name] = {
            "truth": round(true, 3),
            "bias": round(np.nanmean(value) - true, 3),
            "coverage": round(np.mean((low <= true) & (true <= high)), 3),
            "width": round(np.nanmean(high - low), 3),
        }
    return report


def moose_chem() -> Study:
    """Hypotheses built on all three of a paper's inspirations stand in for a selected list."""
    rows = [json.loads(line) for line in MOOSE_CHEM.read_text(encoding="utf-8").splitlines()]
    columns = ("paper_index", "gpt4o_score", "expert_score", "matched_inspirations")
    paper, judges, people, used = np.array(sorted([row[c] for c in columns] for row in rows)).T
    return Study(paper, judges, people, used == 3)


def with_papers_redrawn(study: Study, random: np.random.Generator) -> Study:
    papers = np.unique(study.task)
    places = [np.flatnonzero(study.task == paper) for paper in random.choice(papers, len(papers))]
    task = np.repeat(np.arange(len(papers)), [len(each) for each in places])
    at = np.concatenate(places)
    return Study(task, study.judges[at], study.people[at], study.selected[at])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--studies", type=int, default=1_000)
    studies = parser.parse_args().studies
    random = np.random.default_rng(2026)

    def run(whole: Study, draw: Callable[[], Study]) -> dict[str, object]:
        return summary((draw() for _ in range(studies)), whole.truth())

    def simulated(judges: Judges) -> dict[str, object]:
        return run(judges.study(TASKS_FOR_TRUTH, random), lambda: judges.study(TASKS, random))

    report: dict[str, object] = {"studies": studies, "audited": AUDITED, "resamples": RESAMPLES}
    report["simulated"] = {name: simulated(judges) for name, judges in SCENARIOS.items()}
    report["moose_chem"] = "skipped: ../shared/data is absent"
    if MOOSE_CHEM.exists():
        real = moose_chem()
        report["moose_chem"] = {
            "same_papers": run(real, lambda: real),
            "papers_redrawn": run(real, lambda: with_papers_redrawn(real, random)),
        }
    print(json.dumps(report, indent=2))


if __name__ == "__main__":
    main()
