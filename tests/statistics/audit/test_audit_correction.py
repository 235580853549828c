from dataclasses import replace
from operator import attrgetter

import numpy as np
import pytest
from scipy.stats import beta
from sklearn.metrics import accuracy_score, cohen_kappa_score, recall_score

from hypocast.settings.analysis import AnalysisSettings
from hypocast.statistics import audit
from hypocast.statistics.audit.sample import audit_rows, draw_sample
from hypocast.statistics.estimate import STATISTICS
from hypocast.statistics.view import View
from tests.support.invented_studies import World, as_results, invented_results

GENEROUS = World(yes_rates=(0.6,) * 5)


def audited(results, people, size=100, seed=0):
    """`people` holds a score for each hypothesis, whose id is its number."""
    sample = draw_sample(results, size, seed)
    scores = {code: int(people[int(id_[1:])]) for code, id_ in sample.drawn.items()}
    return replace(results, audit=audit_rows(results, [sample], scores))


def figures(results, threshold="main", generator=""):
    rows = list(audit.estimates(View(results)))
    assert len(set(map(attrgetter(*STATISTICS.key), rows))) == len(rows)
    assert all(row.note for row in rows if row.value is None)
    assert all(row.ci_low < row.ci_high for row in rows if row.ci_low is not None)
    wanted = [row for row in rows if (row.threshold, row.generator) == (threshold, generator)]
    return {(row.subject, row.metric): row for row in wanted}


def judges_scores(results):
    return np.array([row.score for row in results.verdicts if row.judge == "judge-a"])


@pytest.mark.parametrize("size", [100, 250])
@pytest.mark.parametrize(("threshold", "least"), [("main", 3), ("strict", 4)])
def test_figures_equal_weighted_scikit_learn(size, threshold, least):
    results = invented_results(world=GENEROUS)
    judges = judges_scores(results)
    people = np.clip(judges + np.random.default_rng(0).integers(-2, 3, 250), 0, 5)
    results = audited(results, people, size)
    at = [int(row.hypothesis_id[1:]) for row in results.audit]
    weight = np.array([row.weight for row in results.audit])
    selected = np.array([row.stratum.startswith("selected") for row in results.audit])
    truth, said = people[at] >= least, judges[at] >= least
    found = figures(results, threshold)
    expected = {
        "agreement": accuracy_score(truth, said, sample_weight=weight),
        "kappa": cohen_kappa_score(truth, said, sample_weight=weight),
        "sensitivity": recall_score(truth, said, sample_weight=weight),
        "specificity": recall_score(~truth, ~said, sample_weight=weight),
    }
    for subject in ("panel", "judge-b"):
        assert {name: found[subject, name].value for name in expected} == pytest.approx(expected)
    assert found["pool", "match_rate"].value == pytest.approx(np.average(truth, weights=weight))
    assert found["main", "ppv"].value == pytest.approx(np.average(truth, weights=weight * selected))


def test_judges_who_err_only_on_the_selected_are_corrected_only_there():
    drawn = GENEROUS.draw(200, np.random.default_rng(0))
    selected = np.all(list(drawn.votes.values()), axis=0)
    judges, settings = 3 * (drawn.match | selected), AnalysisSettings(resamples=500)
    found = figures(audited(as_results(drawn.task, judges, drawn.votes, settings), 3 * drawn.match))
    ppv, rate = found["main", "ppv"], found["pool", "match_rate"]
    assert ppv.ci_low < drawn.match[selected].mean() < ppv.ci_high < 0.7
    assert rate.value == pytest.approx(drawn.match.mean(), abs=0.03)


def test_people_who_never_disagree_leave_jeffreys_doubt():
    results = invented_results(world=World(match_rate=0, yes_rates=(0,) * 5), resamples=5_000)
    row = figures(audited(results, np.zeros(250)))["pool", "match_rate"]
    assert (row.value, row.ci_low) == (0, 0)
    assert row.ci_high == pytest.approx(beta.ppf(0.975, 0.5, 100.5), rel=0.15)


def test_the_interval_widens_when_matches_come_in_whole_tasks():
    task = np.repeat(np.arange(50), 5)
    widths = []
    for match in (np.arange(250) % 2, task % 2):
        results = as_results(task, np.ones(250, int), {}, AnalysisSettings(resamples=1_000))
        row = figures(audited(results, 3 * match, size=250))["pool", "match_rate"]
        widths.append(row.ci_high - row.ci_low)
    assert widths[0] < 0.1
    assert widths[1] == pytest.approx(2 * 1.96 * np.sqrt(0.25 / 50), rel=0.1)


def test_hypotheses_never_produced_stay_in_the_denominator():
    results = invented_results()
    people = judges_scores(results)
    doubled = replace(results, design=results.design.model_copy(update={"set_size": 10}))
    row = figures(audited(doubled, people))["pool", "match_rate"]
    assert row.value == pytest.approx((people >= 3).sum() / 500)


def test_each_generator_is_corrected_on_a_stated_assumption():
    results = invented_results(world=GENEROUS)
    rows = [replace(row, method="mn"[n // 125]) for n, row in enumerate(results.hypotheses)]
    people = judges_scores(results)
    found = audit.estimates(View(audited(replace(results, hypotheses=rows), people)))
    wanted = ("n", "main", "match_rate")
    (row,) = [r for r in found if (r.method, r.threshold, r.metric) == wanted]
    assert row.value == pytest.approx((people[125:] >= 3).sum() / 250)
    assert "judges err alike" in row.note


def test_unscored_rows_are_not_read_as_zero():
    results = audited(invented_results(world=GENEROUS), np.full(250, 5))
    rows = [replace(row, score=None) if n % 4 == 0 else row for n, row in enumerate(results.audit)]
    row = figures(replace(results, audit=rows))["pool", "match_rate"]
    assert row.value == pytest.approx(1)
    assert "unscored rows (25 of 100)" in row.note


def test_a_large_stratum_that_no_one_scored_leaves_the_figure_empty():
    results = audited(invented_results(world=GENEROUS), np.full(250, 5))
    rows = [
        replace(row, score=None) if row.stratum == "not selected, no match" else row
        for row in results.audit
    ]
    found = figures(replace(results, audit=rows))
    assert found["pool", "match_rate"].value is None
    assert "no person scored" in found["pool", "match_rate"].note
    assert found["main", "ppv"].value == 1


def test_one_task_gives_no_interval():
    found = figures(audited(invented_results(1), [0, 3, 0, 0, 5]))
    assert found["pool", "match_rate"].value == pytest.approx(0.4)
    assert {row.ci_low for row in found.values()} == {None}


def test_a_sample_without_scores_is_a_skip():
    results = invented_results()
    blank = replace(results, audit=audit_rows(results, [draw_sample(results, 10, 0)], {}))
    for each in (results, blank):
        assert [row.analysis for row in audit.estimates(View(each))] == ["skipped"]


def test_one_disagreement_does_not_rule_out_nearly_perfect_judges():
    results = invented_results(world=GENEROUS)
    people = judges_scores(results)
    people[np.argmax(people)] = 0
    row = figures(audited(results, people, size=250))["panel", "agreement"]
    assert (row.value, row.ci_high) == pytest.approx((249 / 250, 1))
