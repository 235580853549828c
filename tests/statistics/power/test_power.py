import math
from dataclasses import replace

import numpy as np
import pytest
import statsmodels.api as sm
from scipy.stats import permutation_test, ttest_rel
from statsmodels.stats.power import TTestPower
from statsmodels.stats.proportion import samplesize_confint_proportion

from hypocast.errors import InputError
from hypocast.settings.analysis import AnalysisSettings
from hypocast.statistics.power import for_difference, for_width, observed, stated, with_tasks
from hypocast.statistics.resampling import Bootstrap, percentile_interval
from hypocast.statistics.view import View
from tests.support.invented_studies import World, as_results, invented_results

USUAL = stated("match_rate", 0.15)
GENEROUS = World(yes_rates=(0.5,) * 5)


def clustered(random, rate, within_task, trials):
    """Matches per task, with that correlation between any two trials of a task."""
    spread = 1 / within_task - 1
    return random.binomial(trials, random.beta(rate * spread, (1 - rate) * spread, trials.shape))


def mean_width(hits, trials):
    """Of the analysis's own interval, over studies [studies, tasks]."""
    totals = Bootstrap(1_000, 0).totals(*hits, *trials)[:, 1:]
    ends = np.array([percentile_interval(x) for x in totals[: len(hits)] / totals[len(hits) :]])
    return np.mean(ends[:, 1] - ends[:, 0])


def test_independent_hypotheses_need_the_textbook_number():
    expected = samplesize_confint_proportion(0.2, half_length=0.025)
    assert for_width(stated("match_rate", 0.2, within_task=0), 0.05).tasks == math.ceil(
        expected / 5
    )
    assert for_width(stated("match_rate", 0.2, within_task=1), 0.05).tasks == math.ceil(expected)


@pytest.mark.parametrize(("power", "comparisons"), [(0.8, 1), (0.9, 12)])
def test_a_difference_needs_what_statsmodels_says(power, comparisons):
    effect = 0.05 / math.sqrt((0.15 * 0.85 + 0.2 * 0.8) * (1 + 4 * 0.3) / 5)
    expected = TTestPower().solve_power(effect, power=power, alpha=0.05 / comparisons)
    plan = for_difference(USUAL, 0.05, power=power, comparisons=comparisons)
    assert plan.tasks == math.ceil(expected)
    assert with_tasks(USUAL, plan.tasks, power=power, comparisons=comparisons).difference == 0.05


@pytest.mark.parametrize(("figure", "rate", "per_task"), [("match_rate", 0.15, 5), ("ppv", 0.6, 2)])
def test_simulated_studies_have_the_planned_width(figure, rate, per_task):
    random = np.random.default_rng(0)
    shape = (200, for_width(stated(figure, rate, per_task=per_task), 0.1).tasks)
    trials = random.poisson(per_task, shape) if figure == "ppv" else np.full(shape, per_task)
    assert mean_width(clustered(random, rate, 0.3, trials), trials) == pytest.approx(0.1, rel=0.04)


def test_simulated_studies_have_the_planned_power_under_a_permutation_test():
    random = np.random.default_rng(0)
    trials = np.full((400, for_difference(USUAL, 0.15).tasks), 5)
    gaps = clustered(random, 0.3, 0.3, trials) - clustered(random, 0.15, 0.3, trials)
    options = {"permutation_type": "samples", "n_resamples": 399, "batch": 50, "axis": 1, "rng": 0}
    found = permutation_test((gaps,), np.mean, **options).pvalue <= 0.05
    assert found.mean() == pytest.approx(0.8, abs=0.05)


def test_a_pilot_gives_the_cluster_robust_variance():
    results = invented_results()
    view = View(results)
    fit = sm.OLS(view.outcomes.match["main"] * 1.0, np.ones(250)).fit(
        cov_type="cluster", cov_kwds={"groups": view.task}
    )
    assumed = observed(results)
    assert assumed.rate == pytest.approx(fit.params[0])
    assert assumed.variance(assumed.rate) / 50 == pytest.approx(fit.bse[0] ** 2)
    assert assumed.variance_range[0] < 1 < assumed.variance_range[1]
    assert observed(results, threshold="strict").rate < assumed.rate


def test_a_pilots_plan_for_ppv_holds_in_new_studies():
    plan = for_width(observed(invented_results(1_500, world=GENEROUS), "ppv"), 0.2)
    drawn = GENEROUS.draw(100 * plan.tasks, np.random.default_rng(1))
    selected = np.all(list(drawn.votes.values()), axis=0)
    hits, trials = (x.reshape(100, -1, 5).sum(axis=2) for x in (selected & drawn.match, selected))
    assert mean_width(hits, trials) == pytest.approx(0.2, rel=0.07)
    assert "expect a lower PPV on new tasks" in str(plan)


def test_a_pilots_plan_gains_from_methods_that_succeed_on_the_same_tasks():
    random = np.random.default_rng(0)

    def matches(shape, rise):
        ease = random.beta(0.6, 2, (*shape, 1)) * 0.8
        return random.random((*shape, 10)) < ease + np.repeat([0, rise], 5)

    scores = 3 * matches((1_000,), 0).ravel()
    pilot = as_results(np.arange(10_000) // 10, scores, {}, AnalysisSettings(resamples=100))
    pilot = replace(
        pilot,
        design=pilot.design.model_copy(update={"set_size": 5}),
        hypotheses=[replace(r, method="mn"[n // 5 % 2]) for n, r in enumerate(pilot.hypotheses)],
    )
    tasks = for_difference(observed(pilot), 0.04).tasks
    assert tasks < 0.6 * for_difference(observed(pilot, method="m"), 0.04).tasks
    new = matches((600, tasks), 0.04)
    found = ttest_rel(new[..., :5].sum(axis=2), new[..., 5:].sum(axis=2), axis=1).pvalue < 0.05
    assert found.mean() == pytest.approx(0.8, abs=0.07)


def test_a_plan_prints_its_answer_cost_and_assumptions():
    assert str(for_width(USUAL, 0.1, cost_per_task=12.5)) == (
        "A 95% interval 10 points wide for the match rate takes 87 tasks. At $12.50 a task, that "
        "costs $1,087.50. This assumes a match rate of 15.0%, 5 hypotheses per task, and a "
        "correlation of 0.3 between outcomes within a task."
    )
    assert for_width(USUAL, 0.1).cost_usd is None
    assert "simulated results" in str(for_width(observed(invented_results()), 0.1))


def test_a_plan_never_rests_on_a_handful_of_matches():
    plan = for_width(stated("match_rate", 0.01), 0.2)
    assert plan.tasks == 200
    assert "rough guide" in str(plan)
    assert "No rise can be detected" in str(with_tasks(USUAL, 2))


@pytest.mark.parametrize(
    ("ask", "message"),
    [
        (lambda: stated("match_rate", 15), "such as 0.2 for 20%"),
        (lambda: stated("match_rate", math.nan), "between 0 and 1"),
        (lambda: stated("ppv", 0.6), "selected per task"),
        (lambda: stated("ppv", 0.6, per_task=0), "above 0"),
        (lambda: stated("match_rate", 0.2, within_task=2), "within a task"),
        (lambda: stated("match_rate", 0.2, correlation=1), "between generators"),
        (lambda: for_width(USUAL, 0), "The width"),
        (lambda: for_width(USUAL, 1e-9), "more than 1,000,000,000 tasks"),
        (lambda: for_width(USUAL, 0.1, cost_per_task=-1), "cost per task"),
        (lambda: for_difference(USUAL, 0), "another rate"),
        (lambda: for_difference(USUAL, 5), "5 points as 0.05"),
        (lambda: for_difference(USUAL, 0.1, power=80), "The power"),
        (lambda: for_difference(USUAL, 0.1, comparisons=0), "1 comparison"),
        (lambda: with_tasks(USUAL, 1), "from 2"),
        (lambda: observed(invented_results(1)), "too few tasks"),
        (lambda: observed(invented_results(world=World(match_rate=0))), "0% and never varies"),
        (lambda: observed(invented_results(world=World(yes_rates=(0,) * 5)), "ppv"), "too few"),
        (lambda: observed(invented_results(), generator="other"), r"There are writer \(m\)"),
        (lambda: observed(replace(invented_results(), verdicts=[])), "no judged hypotheses"),
        (lambda: observed(replace(invented_results(), predictions=[]), "ppv"), "not yet forecast"),
        (
            lambda: observed(invented_results(5, 0, World(skills=(), yes_rates=())), "ppv"),
            "no selection",
        ),
    ],
)
def test_what_cannot_be_planned_says_why(ask, message):
    with pytest.raises(InputError, match=message):
        ask()
