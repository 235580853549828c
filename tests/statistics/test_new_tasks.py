"""The mark of provenance, its check, and pooling over new tasks."""

from dataclasses import replace

import pytest

from hypocast.results import FrozenRule
from hypocast.statistics.analyses import compute_statistics
from hypocast.statistics.pooling import pooled_statistics
from hypocast.statistics.provenance import forecasts_before_freeze
from tests.support.full_results import FREEZE, RULE, by_key, full_results, table_of, with_design

FROZEN = dict(RULE) | {
    "frozen_at": FREEZE,
    "chosen_on": [{"cohort": "autumn", "generators": ["alder"]}],
}
POOLED = "pooled_selection///main:final/main/ppv"


def cohort(name, seed=0, **rule):
    results = full_results(8, seed=seed, generators=("alder", "birch"), methods=("single",))
    return with_design(results, cohort=name, selection=FrozenRule(**FROZEN | rule))


def marks(results):
    table = table_of(results)
    return [table[f"selection/{g}/single/final/main/ppv"].evidence for g in ("alder", "birch")]


def with_one_forecast_at(results, moment):
    first, *rest = results.predictions
    return replace(results, predictions=[replace(first, answered_at=moment), *rest])


def final_counts(*cohorts, generators=("alder", "birch")):
    rows = [
        table_of(c)[f"selection/{g}/single/final/main/ppv"] for c in cohorts for g in generators
    ]
    return sum(row.numerator for row in rows), sum(row.denominator for row in rows)


def pooled(*cohorts):
    estimates = pooled_statistics({each.design.cohort: each for each in cohorts})
    assert len(by_key(estimates)) == len(estimates)
    return by_key(estimates)


def counts(row):
    return row.numerator, row.denominator


def test_the_three_marks():
    assert marks(cohort("autumn")) == ["chosen_on_these_data", "same_tasks_other_generator"]
    assert marks(cohort("winter")) == ["new_tasks", "new_tasks"]


@pytest.mark.parametrize("rule", [{"frozen_at": None}, {"chosen_on": None}])
def test_doubt_counts_against_the_rule(rule):
    assert marks(cohort("winter", **rule)) == ["chosen_on_these_data"] * 2


@pytest.mark.parametrize("moment", [FREEZE, FREEZE.replace(month=9), None])
def test_one_early_forecast_takes_the_mark_away_and_fails_the_check(moment):
    honest = cohort("winter")
    claimed = compute_statistics(honest)
    assert forecasts_before_freeze(honest, claimed) == []
    early = with_one_forecast_at(honest, moment)
    assert marks(early) == ["chosen_on_these_data", "same_tasks_other_generator"]
    assert forecasts_before_freeze(early, compute_statistics(early)) == []
    (objection,) = forecasts_before_freeze(early, claimed)
    assert early.predictions[0].hypothesis_id in objection


def test_the_check_refuses_new_tasks_on_the_cohort_that_chose_the_rule():
    (objection,) = forecasts_before_freeze(cohort("autumn"), compute_statistics(cohort("winter")))
    assert "chosen on this cohort" in objection


def test_only_new_tasks_are_pooled():
    winter, spring = cohort("winter", 1), cohort("spring", 2)
    table = pooled(cohort("autumn"), winter, spring)
    assert counts(table[POOLED]) == final_counts(winter, spring)
    assert (table[POOLED].n_tasks, table[POOLED].evidence) == (16, "new_tasks")
    assert "Generators: alder, birch." in table[POOLED].note
    own = table["pooled_selection/birch/single/main:final/main/ppv"]
    assert counts(own) == final_counts(winter, spring, generators=["birch"])
    assert table == pooled(spring, winter, cohort("autumn"))


def test_one_cohort_pools_to_its_own_figure():
    winter = cohort("winter", 1)
    own = table_of(winter)["selection/birch/single/pool/main/ppv"]
    found = pooled(winter)["pooled_selection/birch/single/main:pool/main/ppv"]
    assert (found.value, found.ci_low, found.ci_high) == (own.value, own.ci_low, own.ci_high)


def test_a_shared_task_counts_once():
    table = pooled(cohort("winter", 1), cohort("spring", 1))
    assert counts(table[POOLED]) == final_counts(cohort("winter", 1))
    assert table[POOLED].n_tasks == 8


def test_one_paper_is_one_task_however_it_was_worded():
    cohorts = [cohort("winter", 1), cohort("spring", 2)]
    for index, each in enumerate(cohorts):
        first, *rest = each.tasks
        cohorts[index] = replace(each, tasks=[replace(first, paper_id="42744804"), *rest])
    assert pooled(*cohorts)[POOLED].n_tasks == 15


def test_equal_ids_of_different_tasks_are_not_merged():
    spring = cohort("spring", 1)
    reworded = [replace(row, question=f"Why {row.task_id}?") for row in spring.tasks]
    assert pooled(cohort("winter", 1), replace(spring, tasks=reworded))[POOLED].n_tasks == 16


def test_tasks_that_chose_the_rule_are_not_new_in_a_later_cohort():
    table = pooled(cohort("autumn", 1), cohort("winter", 1))
    assert {row.analysis for row in table.values()} == {"skipped"}
    assert "winter: Its tasks are also in" in table["skipped///pooled_selection:main//reason"].note


def with_model_ids(results, **ids):
    return replace(results, models=[replace(m, id=ids.get(m.model, "1")) for m in results.models])


@pytest.mark.parametrize(
    ("change", "named"),
    [
        (lambda c: with_design(c, selection=FrozenRule(**FROZEN | {"votes": 3})), "the rule"),
        (lambda c: with_design(c, thresholds={"main": 2}), "the thresholds"),
        (
            lambda c: with_design(c, deciding_judges={"birch": ["fir", "cedar"]}),
            "the judges of birch",
        ),
        (lambda c: with_design(c, simulated=True), "being simulated"),
        (lambda c: with_model_ids(c, elm="2"), "the version of elm"),
        (lambda c: with_model_ids(c, gum="2"), "the version of gum"),
    ],
)
def test_versions_are_pooled_apart(change, named):
    spring, winter = with_model_ids(cohort("spring", 1)), change(cohort("winter", 2))
    table = pooled(spring, winter)
    apart = table[POOLED.replace("main:", "main@winter:")]
    assert (counts(table[POOLED]), counts(apart)) == (final_counts(spring), final_counts(winter))
    assert named in apart.note
    assert (table[POOLED].simulated, apart.simulated) == (False, winter.simulated)


def test_each_rule_has_its_own_estimate_or_its_reason():
    rules = {"lone": FrozenRule(**FROZEN | {"panel": ["elm"]}), "late": RULE}
    table = pooled(with_design(cohort("winter"), rules=rules))
    assert table[POOLED.replace("main:", "lone:")].denominator > table[POOLED].denominator
    assert "Nothing records" in table["skipped///pooled_selection:late//reason"].note


def test_a_row_says_why_nothing_is_pooled():
    key = "skipped///pooled_selection//reason"
    assert pooled()[key].note == "No cohort has a selection rule."
    assert pooled(cohort("autumn"))[key].note == "No rule has met new tasks yet."
