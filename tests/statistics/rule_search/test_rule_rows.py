import random
from dataclasses import replace
from operator import attrgetter

import numpy as np
import pytest
from scipy.stats import bootstrap

from hypocast.results import read_results
from hypocast.statistics import rule_search
from hypocast.statistics.estimate import STATISTICS
from hypocast.statistics.view import View
from tests.support.invented_studies import World, invented_results
from tests.support.shared_data import SHARED_DATA, needs_shared_data


def rows_of(results):
    rows = list(rule_search.estimates(View(results)))
    assert len(set(map(attrgetter(*STATISTICS.key), rows))) == len(rows)
    assert all(row.note for row in rows if row.value is None)
    assert all(row.ci_low < row.ci_high for row in rows if row.ci_low is not None)
    return rows


def choice_of(results, analysis="rule_choice"):
    rows = [row for row in rows_of(results) if row.analysis == analysis]
    return {row.metric: row for row in rows if row.threshold != "strict"}


def with_forecasts(results, predictor, hypotheses, **change):
    ids = {row.hypothesis_id for row in results.hypotheses[:hypotheses]}
    rows = [
        replace(row, **change) if row.predictor == predictor and row.hypothesis_id in ids else row
        for row in results.predictions
    ]
    return replace(results, predictions=rows)


@pytest.mark.parametrize(
    ("objective", "least"), [("ppv", 10), ("ppv", 60), ("f1", 1), ("youden", 1)]
)
def test_the_winner_is_the_best_listed_rule_that_is_long_enough(objective, least):
    results = invented_results(search_objective=objective, least_list_size=least)
    rows = [r for r in rows_of(results) if r.analysis == "rule_search" and r.threshold != "strict"]
    long_enough = {r.subject for r in rows if r.metric == "list_size" and r.value >= least}
    values = {r.subject: r.value for r in rows if r.metric == objective}
    choice = choice_of(results)
    naive, honest = choice[f"naive_{objective}"], choice[f"honest_{objective}"]
    assert len(values) == choice["variants"].value == 112
    assert naive.value == values[naive.subject] == max(values[rule] for rule in long_enough)
    assert honest.ci_low < honest.value < min(naive.value, honest.ci_high)
    assert honest.evidence == naive.evidence == "chosen_on_these_data"


def test_a_rules_interval_agrees_with_scipy():
    results = invented_results(resamples=5_000)
    view = View(results)
    (group,) = view.groups
    selected = view.votes(group, "p02") == 1
    sums = (group.per_task(selected & view.match(group, "main")), group.per_task(selected))
    expected = bootstrap(
        sums, lambda a, b, axis: a.sum(axis) / b.sum(axis), paired=True, method="percentile", rng=0
    ).confidence_interval
    wanted = ("all of p02", "main", "ppv")
    (row,) = [r for r in rows_of(results) if (r.subject, r.threshold, r.metric) == wanted]
    assert (row.numerator, row.denominator) == (sums[0].sum(), sums[1].sum())
    assert (row.ci_low, row.ci_high) == pytest.approx(tuple(expected), abs=0.01)


def test_row_order_does_not_matter():
    results, shuffle = invented_results(), random.Random(0).sample
    names = ("hypotheses", "verdicts", "predictions", "models")
    mixed = {name: shuffle(getattr(results, name), len(getattr(results, name))) for name in names}
    assert rows_of(replace(results, **mixed)) == rows_of(results)


def test_one_gap_takes_its_set_from_every_rule():
    rows = rows_of(with_forecasts(invented_results(), "p03", 1, answer=None))
    sizes = [row for row in rows if (row.analysis, row.metric) == ("rule_search", "list_size")]
    assert {(row.n_tasks, row.denominator) for row in sizes} == {(49, 245)}


def test_a_predictor_with_few_forecasts_is_left_out_by_name():
    row = choice_of(with_forecasts(invented_results(), "p03", 200, answer=None))["honest_ppv"]
    assert row.n_tasks == 50
    assert "too few forecasts: p03" in row.note


def test_the_choice_is_repeated_without_recovered_answers():
    results = with_forecasts(invented_results(), "p01", 20, parsing="recovered")
    assert choice_of(results)["honest_ppv"].n_tasks == 50
    assert choice_of(results, "rule_choice_exact_only")["honest_ppv"].n_tasks == 46
    assert not choice_of(invented_results(), "rule_choice_exact_only")


def test_gates_are_a_setting():
    choice = choice_of(invented_results(gates=("p04", "absent")))
    assert choice["variants"].value == 96
    assert "Not tried as gates, for lack of forecasts: absent" in choice["variants"].note


def test_twelve_predictors_say_what_was_not_tried():
    world = World(skills=(0.5,) * 12, yes_rates=(0.3,) * 12)
    row = choice_of(invented_results(world=world))["honest_ppv"]
    assert np.isfinite(row.value)
    assert "only panels of up to 2" in row.note


@pytest.mark.parametrize(
    ("results", "reason"),
    [
        (lambda: invented_results(world=World(match_rate=0)), "same outcome"),
        (lambda: invented_results(world=World(match_rate=1)), "same outcome"),
        (lambda: invented_results(world=World(yes_rates=(0,) * 5)), "least_list_size"),
        (lambda: invented_results(1, 0, World(40, 0.5), least_list_size=1), "Too few tasks"),
    ],
)
def test_degenerate_data_give_an_empty_figure_with_its_reason(results, reason):
    row = choice_of(results())["honest_ppv"]
    assert (row.value, row.ci_low) == (None, None)
    assert reason in row.note


def test_one_predictor_or_no_verdicts_is_a_skip():
    alone = invented_results(world=World(skills=(0.5,), yes_rates=(0.3,)))
    for results in (alone, replace(invented_results(), verdicts=[])):
        assert [row.analysis for row in rows_of(results)] == ["skipped"]


@needs_shared_data
def test_the_preprints_rule_is_among_those_searched():
    rows = rows_of(read_results(SHARED_DATA / "printed-counts" / "results"))
    rule = "gpt-6-astra, then all of claude-sonnet-5.5, gemini-4-argon, grok-4.5"
    own = [
        r for r in rows if (r.analysis, r.generator, r.subject) == ("rule_search", "grok-4.5", rule)
    ]
    found = {row.metric: row for row in own if row.threshold != "strict"}
    assert (found["ppv"].numerator, found["ppv"].denominator) == (14, 19)
    assert found["predictions"].value == 399
