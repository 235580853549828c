"""An invented cohort that fills every file of a results folder, with or without mishaps."""

import math
import random
from collections import defaultdict
from dataclasses import replace
from datetime import UTC, date, datetime, timedelta
from itertools import product

from hypocast.results import Design, FrozenRule, Results, rows
from hypocast.settings.analysis import AnalysisSettings
from hypocast.statistics.analyses import compute_statistics
from hypocast.statistics.estimate import STATISTICS

VENDORS = {
    "alder": "north", "birch": "south", "cedar": "east", "dogwood": "west",
    "elm": "east", "fir": "north", "gum": "south",
}  # fmt: skip
GENERATORS = ("alder", "birch", "cedar", "dogwood")
JUDGES = ("cedar", "dogwood", "fir", "gum")
PREDICTORS = ("alder", "birch", "cedar", "dogwood", "elm")
METHODS = ("single", "multistep", "omega")
FREEZE = datetime(2026, 10, 1, tzinfo=UTC)
RULE = FrozenRule(gate="alder", panel=("alder", "birch", "dogwood", "elm"))
WORDS = ("autophagy", "lysosome", "microglia", "senescence", "telomere", "kinase", "niche")


def full_results(
    tasks=20, *, seed=0, mishaps=0.0, generators=GENERATORS, methods=METHODS, resamples=200
):
    """`mishaps` is the chance of each refusal, short set, missing verdict and gap."""
    maker = _Maker(random.Random(seed), mishaps)
    for number in range(tasks):
        task = maker.task(f"S{seed}T{number:04}")
        for generator, method in product(generators, methods):
            maker.hypothesis_set(task, generator, method)
        maker.claims(f"P{number:04}")
    for number, generator, method in product(range(min(tasks, 100)), generators, methods):
        maker.ideas(f"keyword {number}", generator, method)
    draws = {"hint_permutations": 999} if resamples < 10_000 else {}
    analysis = AnalysisSettings(resamples=resamples, **draws)
    return Results(
        design=Design(cohort="autumn", selection=RULE, analysis=analysis),
        models=tuple(rows.ModelRow(model=name, vendor=by) for name, by in VENDORS.items()),
        **{name: tuple(made) for name, made in maker.made.items()},
    )


def with_design(results, **changes):
    return replace(results, design=Design(**dict(results.design) | changes))


def by_key(estimates):
    """Rows by their key, written with slashes."""
    return {"/".join(STATISTICS.key_of(row)): row for row in estimates}


def table_of(results):
    return by_key(compute_statistics(results))


class _Maker:
    def __init__(self, chance, mishaps):
        self.chance, self.mishaps, self.made = chance, mishaps, defaultdict(list)
        self.ease = 0.0

    def mishap(self):
        return self.chance.random() < self.mishaps

    def answer(self, odds):
        return "yes" if odds + self.chance.gauss(0, 1) > 0 else "no"

    def rating(self, mean):
        return float(min(10, max(1, round(self.chance.gauss(mean, 1.5)))))

    def add(self, file, row):
        self.made[file].append(row)

    def task(self, task_id):
        self.ease = self.chance.gauss(0, 0.5)
        elements = tuple(" ".join(self.chance.sample(WORDS, 3)) for _ in range(2))
        row = rows.TaskRow(
            task_id=task_id,
            hint=self.chance.randrange(3),
            question=f"What drives {task_id}?",
            key_elements=elements,
            first_public=date(2026, 9, 1),
        )
        self.add("tasks", row)
        return task_id

    def hypothesis_set(self, task, generator, method):
        size = 0 if self.mishap() else 3 if self.mishap() else 5
        where = {"task_id": task, "generator": generator, "method": method}
        status = {0: "refused", 3: "short", 5: "complete"}[size]
        tokens, interrupted = self.chance.randrange(500, 5000), self.mishap()
        asked = rows.SetRow(
            **where, status=status, interrupted=interrupted, generated_tokens=tokens
        )
        self.add("sets", asked)
        merits = {}
        for position in range(1, size + 1):
            id_, text = f"{task}-{generator}-{method}-{position}", self.chance.sample(WORDS, 2)
            merits[id_] = self.chance.gauss(self.ease - 0.5 * (method == "omega"), 1)
            row = rows.HypothesisRow(
                hypothesis_id=id_, **where, position=position, text=" ".join(text)
            )
            self.add("hypotheses", row)
            self.add("random_control", rows.CoinRow(item_id=id_, answer=self.answer(0)))
            self.judge(id_, merits[id_], rate=method == "single")
        for predictor in PREDICTORS:
            self.forecast(merits, predictor, "short")
        if method == "single":
            self.forecast(merits, "alder", "detailed")

    def judge(self, id_, merit, rate):
        for judge in JUDGES:
            score = min(5, max(0, round(1.6 + 1.2 * merit + self.chance.gauss(0, 0.6))))
            given = None if self.mishap() else score
            self.add("verdicts", rows.VerdictRow(hypothesis_id=id_, judge=judge, score=given))
        for judge in JUDGES[:2] if rate else ():
            scales = {name: self.rating(6) for name in ("originality", "feasibility", "clarity")}
            row = rows.HypothesisRatingRow(hypothesis_id=id_, judge=judge, **scales)
            self.add("hypothesis_ratings", row)

    def forecast(self, merits, predictor, prompt):
        moment = FREEZE + timedelta(hours=1, microseconds=123)
        for id_, merit in merits.items():
            if self.chance.random() < self.mishaps / 5:
                continue
            stated = round(1 / (1 + math.exp(-merit - self.chance.gauss(0, 1))), 1)
            row = rows.PredictionRow(
                hypothesis_id=id_,
                predictor=predictor,
                prompt=prompt,
                answer=self.answer(1.3 * merit),
                probability=stated if prompt == "detailed" and not self.mishap() else None,
                answered_at=moment,
            )
            self.add("predictions", row)

    def claims(self, paper):
        for label, odds in (("confirmed", 0.8), ("refuted", -0.4)):
            id_, sign = f"{paper}-{label}", self.chance.choice(("yes", "no", None))
            row = rows.ClaimRow(claim_id=id_, paper_id=paper, label=label, favourable=sign)
            self.add("claims", row)
            self.add("random_control", rows.CoinRow(item_id=id_, answer=self.answer(0)))
            for predictor in PREDICTORS:
                answer = None if self.mishap() else self.answer(odds)
                row = rows.ClaimPredictionRow(claim_id=id_, predictor=predictor, answer=answer)
                self.add("claim_predictions", row)

    def ideas(self, keyword, generator, method):
        for number in (1, 2):
            id_ = f"{keyword}-{generator}-{method}-{number}"
            row = rows.IdeaRow(idea_id=id_, keyword=keyword, generator=generator, method=method)
            self.add("ideas", row)
            for judge in JUDGES:
                originality = self.rating(6 + (method == "omega"))
                row = rows.IdeaRatingRow(idea_id=id_, judge=judge, originality=originality)
                self.add("idea_ratings", row)
