"""Cohorts that are tiny, constant, incomplete or shuffled."""

import math
import random
from dataclasses import replace
from pathlib import Path

import pytest

from hypocast.results import FILES, FrozenRule, Results
from hypocast.settings.analysis import AnalysisSettings
from hypocast.statistics.analyses import compute_statistics
from tests.support.full_results import by_key, full_results, table_of, with_design

MANUAL = Path(__file__).parents[2] / "docs" / "statistics.md"


def small(tasks=8, **options):
    pair = {"generators": ("alder", "birch"), "methods": ("single", "omega")}
    return full_results(tasks, resamples=100, **pair | options)


def changed(results, file, where=lambda row: True, **values):
    rows = [replace(row, **values) if where(row) else row for row in getattr(results, file)]
    return replace(results, **{file: rows})


def sound_table(results):
    """The table, after checking what must hold of every row of any cohort."""
    estimates = compute_statistics(results)
    assert len(by_key(estimates)) == len(estimates)
    manual = MANUAL.read_text(encoding="utf-8")
    assert not {row.analysis for row in estimates if f"`{row.analysis}`" not in manual}
    for row in estimates:
        numbers = [row.value, row.numerator, row.denominator, row.ci_low, row.ci_high, row.p_value]
        assert all(n is None or (type(n) is float and math.isfinite(n)) for n in numbers), row
        assert row.value is not None or (row.note and row.ci_low is row.p_value is None), row
        assert row.ci_low is row.ci_high is None or row.ci_low < row.ci_high, row
        assert row.evidence or not (row.rule or row.analysis.startswith(("select", "rule_"))), row
    return by_key(estimates)


def test_one_task_has_values_but_no_intervals():
    table = sound_table(small(1))
    assert all(row.ci_low is None for row in table.values())
    rate = table["match_rate/alder/single//main/rate"]
    assert rate.denominator == 5
    assert "only one" in rate.note


def test_no_matches():
    table = sound_table(changed(small(), "verdicts", score=0))
    rate = table["match_rate/alder/single//main/rate"]
    assert (rate.value, rate.ci_high) == (0, None)
    assert "does not make the value certain" in rate.note
    assert table["selection/alder/single/final/main/sensitivity"].value is None
    assert table["judge_agreement///deciding/main/fleiss_kappa"].value is None


def test_constant_matches():
    table = sound_table(changed(small(), "verdicts", score=5))
    assert table["judge_agreement///fir vs gum/main/cohen_kappa"].value is None
    assert table["hint_correlation//single//main/spearman"].value is None
    assert table["method_difference/alder/omega/single/main/difference"].p_value == 1


def test_an_empty_list():
    table = sound_table(changed(small(), "predictions", answer="no"))
    assert table["selection/alder/single/final/main/size"].value == 0
    assert table["selection/alder/single/final/main/ppv"].value is None
    assert table["random_list/alder/single/final/main/mean"].value is None


def test_a_silent_panel_member_is_a_gap_not_a_no():
    table = sound_table(
        changed(small(), "predictions", lambda r: r.predictor == "elm", answer=None)
    )
    assert table["selection/alder/single/pool//gap_tasks"].value == 8
    assert table["selection/alder/single/final/main/ppv"].value is None
    assert "selection/alder/single/final/main/size" not in table


def test_no_verdicts_is_no_rate_of_zero():
    table = sound_table(changed(small(), "verdicts", score=None))
    assert table["match_rate/alder/single//main/rate"].value is None
    assert table["selection/alder/single/final/main/ppv"].value is None


def test_a_generator_that_refused_everything_has_a_rate_of_zero():
    refusing = [replace(row, generator="cedar", status="refused") for row in small().sets[::2]]
    results = replace(small(), sets=[*small().sets, *set(refusing)])
    rate = sound_table(results)["match_rate/cedar/single//main/rate"]
    assert (rate.numerator, rate.denominator) == (0, 40)


@pytest.mark.parametrize("file", [table.name for table in FILES])
def test_any_file_may_be_absent(file):
    dependents = {
        "hypotheses": ["verdicts", "predictions", "hypothesis_ratings"],
        "claims": ["claim_predictions"],
        "ideas": ["idea_ratings"],
    }
    whole = small(4)
    table = sound_table(replace(whole, **dict.fromkeys([file, *dependents.get(file, [])], ())))
    reasons = " ".join(row.note for row in table.values() if row.analysis == "skipped")
    said = {"tasks": "hint", "ideas": "idea_ratings.csv"}
    assert said.get(file, f"{file}.csv") in reasons


def test_a_task_that_no_one_answered_counts_and_is_named():
    results = small()
    tasks = [*results.tasks, replace(results.tasks[0], task_id="Total")]
    rate = table_of(replace(results, tasks=tasks, sets=()))["match_rate/alder/single//main/rate"]
    assert rate.denominator == 45
    assert "such as Total" in rate.note


def test_nothing_at_all():
    assert {row.analysis for row in sound_table(Results()).values()} == {"skipped"}


@pytest.mark.parametrize("seed", range(12))
def test_tiny_cohorts_full_of_mishaps(seed):
    assert sound_table(small(1 + seed % 4, seed=seed, mishaps=0.1 + seed / 20))


def test_row_order_does_not_matter():
    results, shuffler = small(20, mishaps=0.05), random.Random(0)
    rows = {table.name: results.rows_of(table) for table in FILES}
    shuffled = {name: shuffler.sample(each, len(each)) for name, each in rows.items()}
    assert compute_statistics(replace(results, **shuffled)) == compute_statistics(results)


def test_the_seed_moves_intervals_only_and_is_recorded():
    key = "match_rate/alder/single//main/rate"
    one, other = (
        table_of(with_design(small(30), analysis=AnalysisSettings(resamples=100, seed=seed)))[key]
        for seed in (1, 2)
    )
    assert (one.value, one.seed, other.seed) == (other.value, 1, 2)
    assert (one.ci_low, one.ci_high) != (other.ci_low, other.ci_high)


def test_generators_are_compared_on_the_tasks_put_to_both():
    results = small(methods=("single",))
    early = {row.task_id for row in results.tasks[:3]}
    gone = {
        r.hypothesis_id for r in results.hypotheses if r.task_id in early and r.generator == "birch"
    }
    files = ("hypotheses", "verdicts", "predictions", "hypothesis_ratings")
    kept = {f: [r for r in getattr(results, f) if r.hypothesis_id not in gone] for f in files}
    sets = [row for row in results.sets if row.task_id not in early or row.generator != "birch"]
    table = sound_table(replace(results, **kept, sets=sets))
    assert table["match_rate/birch/single//main/rate"].denominator == 25
    assert table["match_rate/alder/single//main/rate"].denominator == 40
    assert table["generator_difference/alder/single/birch/main/difference"].n_tasks == 5


def test_ranks_say_who_is_tied():
    results = small(12, generators=("alder", "birch", "cedar"), methods=("single",))
    table = table_of(changed(results, "verdicts", lambda r: "birch" in r.hypothesis_id, score=5))
    ranks = {
        name: [
            table[f"generator_rank/{name}/single//main/{m}"].value
            for m in ("rank", "rank_at_worst")
        ]
        for name in ("alder", "birch", "cedar")
    }
    assert ranks == {"birch": [1, 1], "alder": [2, 3], "cedar": [2, 3]}
    assert table["generator_rank/alder/single//main/rank"].note == "Tied with cedar."


def test_the_first_hypothesis_goes_by_position():
    results = changed(small(), "verdicts", score=0)
    results = changed(results, "verdicts", lambda row: row.hypothesis_id.endswith("5"), score=5)
    flipped = [replace(row, position=6 - row.position) for row in results.hypotheses]
    key = "first_hypothesis/alder/single//main/ppv"
    assert table_of(results)[key].value == 0
    assert table_of(replace(results, hypotheses=flipped))[key].value == 1


def test_further_rules_and_panels_stand_beside_the_main_ones():
    plain = table_of(small())
    further = {"rules": {"lone": FrozenRule(panel=("elm",))}}
    further["panel_versions"] = {"v2": {"alder": ("fir",)}}
    table = sound_table(with_design(small(), **further))
    assert all(table[key] == row for key, row in plain.items())
    lone, elm = "selection_rule/alder/single/lone:final", "predictor_short/alder/single/elm"
    assert table[f"{lone}/main/ppv"].value == table[f"{elm}/main/ppv"].value
    by_fir = [r for r in small().verdicts if r.judge == "fir" and "alder-single" in r.hypothesis_id]
    rate = table["match_rate_panel/alder/single/v2/main/rate"]
    assert rate.numerator == sum(row.score >= 3 for row in by_fir)
    gained = rate.value - plain["match_rate/alder/single//main/rate"].value
    assert table["panel_difference/alder/single/v2/main/difference"].value == pytest.approx(gained)


def test_repeats_are_compared_with_their_originals_and_counted_once():
    results = changed(small(), "models", lambda row: row.model == "birch", repeats="alder")
    again = [replace(r, predictor="elm-2") for r in results.predictions if r.predictor == "elm"]
    model = replace(results.models[0], model="elm-2", repeats="elm")
    table = sound_table(
        replace(
            results, models=[*results.models, model], predictions=[*results.predictions, *again]
        )
    )
    assert table["repeat_forecasts/alder/single/elm-2//kappa"].value == 1
    assert table["repeat_generation/birch/single/alder/main/difference"].n_tasks == 8
    assert table["hint_rate//single/low/main/rate"].value == (
        table["hint_rate/alder/single/low/main/rate"].value
    )


def test_sets_that_the_gate_removed_need_no_other_forecast():
    results = small(20)
    passed = {
        row.hypothesis_id[:-2]
        for row in results.predictions
        if (row.predictor, row.prompt, row.answer) == ("alder", "short", "yes")
    }
    sequential = changed(
        results,
        "predictions",
        lambda row: row.predictor != "alder" and row.hypothesis_id[:-2] not in passed,
        answer=None,
        status="not_asked",
    )
    assert sequential != results
    full, table = table_of(results), sound_table(sequential)
    assert all(table[key] == row for key, row in full.items() if key.startswith("selection/"))
    assert any("gate let through" in row.note for row in table.values())
