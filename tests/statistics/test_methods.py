"""Each method against SciPy, statsmodels, scikit-learn or brute force."""

from itertools import combinations, permutations, product

import numpy as np
import pytest
from scipy import stats
from sklearn.metrics import cohen_kappa_score, roc_auc_score
from statsmodels.api import GLM, families
from statsmodels.stats import inter_rater
from statsmodels.stats.multitest import multipletests

from hypocast.statistics import measures, significance
from hypocast.statistics.controls import random_list
from hypocast.statistics.estimate import Estimate, Rows
from hypocast.statistics.lexical import content_words, share_named
from hypocast.statistics.resampling import Bootstrap, divide, percentile_interval
from hypocast.statistics.samples import Sample
from hypocast.statistics.selected_vs_rejected import adjusted_odds_ratio

TASK = np.repeat(np.arange(30), 5)


@pytest.fixture
def random():
    return np.random.default_rng(1)


@pytest.fixture
def sample():
    return Sample(Bootstrap(5, seed=3), TASK, TASK != 7)


def resampled_items(sample):
    """The data as they are, then each resample, as indices of items."""
    items = np.flatnonzero(sample.within)
    for weights in np.vstack(list(sample.bootstrap.weights(sample.clusters))):
        yield np.repeat(items, weights[sample.cluster].astype(int))


@pytest.mark.parametrize(("power", "weights"), [(0, None), (1, "linear"), (2, "quadratic")])
def test_cohens_kappa_in_every_resample(sample, random, power, weights):
    one = random.choice([0, 1, 3, 5], len(TASK))
    other = np.clip(one + random.integers(-1, 2, len(TASK)), 0, 5)
    expected = [
        cohen_kappa_score(one[at], other[at], weights=weights, labels=range(6))
        for at in resampled_items(sample)
    ]
    assert measures.kappa_between(sample, one, other, power) == pytest.approx(expected)


def test_fleiss_kappa_in_every_resample(sample, random):
    votes = random.choice(4, len(TASK), p=[0.6, 0.1, 0.1, 0.2])
    table = np.column_stack([votes, 3 - votes])
    expected = [inter_rater.fleiss_kappa(table[at]) for at in resampled_items(sample)]
    assert measures.fleiss_kappa(sample, votes, 3) == pytest.approx(expected)


def test_auc_with_ties_in_every_resample(sample, random):
    truth = random.random(len(TASK)) < 0.2
    score = (random.random(len(TASK)) + 0.3 * truth).round(1)
    expected = [roc_auc_score(truth[at], score[at]) for at in resampled_items(sample)]
    assert measures.auc(sample, score, truth) == pytest.approx(expected)


def test_spearman_with_ties(random):
    one, other = random.integers(3, size=40), random.integers(6, size=40)
    table = stats.contingency.crosstab(one, other).count[:, :, None] * 1.0
    assert measures.spearman(table)[0] == pytest.approx(stats.spearmanr(one, other).statistic)


def test_ties_at_the_end_of_a_list_are_shared():
    level, match = np.array([0, 1, 1, 1, 2, 2]), np.array([1, 1, 0, 0, 1, 0])
    orders = [list(o) for o in permutations(range(6)) if (np.diff(level[list(o)]) >= 0).all()]
    items, matches = np.bincount(level)[:, None] * 1.0, np.bincount(level, match)[:, None]
    for length in range(7):
        expected = np.mean([match[order[:length]].sum() for order in orders])
        found = measures.matches_in_top(items, matches, np.array([length]))
        assert found == pytest.approx([expected])


def test_exact_permutation_test_ignores_tied_pairs():
    differences = [2, -1, 1, 3, 1, -2, 1, 1, 4]
    sums = [abs(np.dot(signs, differences)) for signs in product((1, -1), repeat=9)]
    expected = np.mean(np.array(sums) >= sum(differences))
    assert significance.paired_permutation_p(differences + [0] * 41, 99, 0) == expected


def test_sixteen_pairs_are_enumerated_and_seventeen_are_drawn():
    assert significance.paired_permutation_p([1] * 16, 99, 0) == 2 / 2**16
    assert significance.paired_permutation_p([1] * 17, 99, 0) == 1 / 100


def test_drawn_permutation_test_agrees_with_scipy(random):
    differences = random.choice([-2, -1, 0, 1, 2, 3], 50)
    expected = stats.permutation_test(
        (differences,), np.sum, permutation_type="samples", n_resamples=19_999, rng=random
    )
    found = significance.paired_permutation_p(differences, 19_999, 0)
    assert found == pytest.approx(expected.pvalue, abs=0.01)


def test_correlation_test_agrees_with_enumeration():
    one, other = stats.rankdata([0, 0, 1, 1, 1, 2, 2]), stats.rankdata([0, 1, 0, 2, 1, 3, 1])
    sizes = np.abs(np.array(list(permutations(one - 4))) @ (other - 4))
    found = significance.correlation_permutation_p(one, other, 99_999, 0)
    assert found == pytest.approx(np.mean(sizes >= sizes[0]), abs=0.005)


@pytest.mark.parametrize("family", [6, 150])
def test_holm_with_a_declared_family(family):
    p_values = [0.03, 0.0001, 0.03, 0.6, 0.004, 0.9]
    rows = [Estimate(analysis="a", metric="m", p_value=p) for p in (*p_values, None)]
    expected = multipletests(p_values + [1] * (family - 6), method="holm")[1][:6]
    found = [row.p_holm for row in significance.with_holm(rows, family)]
    assert found == pytest.approx([*expected, None])


def test_random_list_against_every_possible_list():
    counts = [sum(item < 5 for item in drawn) for drawn in combinations(range(14), 6)]
    ends = np.quantile(counts, [0.025, 0.975], method="inverted_cdf")
    found = [row.value for row in random_list(Rows("a"), 14, 5, 6)]
    assert found == pytest.approx([np.mean(counts), *ends])


def test_adjusted_odds_ratio_against_a_binomial_model(random):
    clarity, selected = random.normal(6, 1, len(TASK)), random.random(len(TASK)) < 0.3
    match = random.logistic(size=len(TASK)) < selected + 0.5 * clarity - 4
    columns = np.column_stack([np.ones(len(TASK)), selected, clarity])
    model = GLM(match * 1.0, columns, family=families.Binomial())
    fit = model.fit(cov_type="cluster", cov_kwds={"groups": TASK})
    found = adjusted_odds_ratio(Rows("a"), match, selected, clarity, TASK)
    expected = np.exp([fit.params[1], *fit.conf_int()[1]])
    assert [found.value, found.ci_low, found.ci_high] == pytest.approx(expected, rel=1e-4)


def test_a_separated_regression_is_empty(random):
    clarity, selected = random.normal(6, 1, len(TASK)), random.random(len(TASK)) < 0.3
    found = adjusted_odds_ratio(Rows("a"), clarity > 6, selected, clarity, TASK)
    assert found.value is None
    assert "no finite solution" in found.note


def test_an_element_is_named_by_two_thirds_of_its_content_words():
    elements = [content_words("Loss of the MerTK receptor"), content_words("living motor neurons")]
    assert share_named("MERTK, a receptor on neurons", elements) == 0.5


def test_percentiles_equal_numpys(random):
    values = random.normal(size=1234)
    assert percentile_interval(values) == pytest.approx(np.percentile(values, [2.5, 97.5]))


def test_interval_agrees_with_scipys_bootstrap(random):
    size = random.integers(0, 4, 50)
    hits = random.binomial(size, 0.6)
    expected = stats.bootstrap(
        (hits, size),
        lambda a, b, axis: a.sum(axis) / b.sum(axis),
        paired=True,
        method="percentile",
        rng=random,
    )
    found = Rows("a").ratio("ppv", *Bootstrap(10_000, 0).totals(hits, size), "")
    assert (found.ci_low, found.ci_high) == pytest.approx(expected.confidence_interval, abs=0.006)


def test_intervals_cover_a_clustered_rate(random):
    hits = random.binomial(5, random.beta(1.5, 3.5, (1000, 50)))
    draws = Bootstrap(1000, 0).totals(*hits) / 250
    intervals = [percentile_interval(each[1:]) for each in draws]
    assert 0.92 < np.mean([low <= 0.3 <= high for low, high in intervals]) < 0.97


@pytest.mark.parametrize("largest", [5, 2**24 + 1, 0.1])
@pytest.mark.parametrize("clusters", [60, 300])
def test_totals_keep_full_precision(largest, clusters):
    bootstrap, values = Bootstrap(5_000, 0), np.resize([largest, 1, 2], clusters)
    weights = np.vstack(list(bootstrap.weights(clusters)))
    assert bootstrap.totals(values)[0] == pytest.approx(weights @ values, rel=1e-14)


@pytest.mark.parametrize("clusters", [50, 1024, 1087])
def test_weights_are_multinomial_and_independent_of_earlier_requests(clusters):
    used = Bootstrap(2000, 0)
    used.totals(np.ones(clusters + 1))
    first, *weights = np.vstack(list(used.weights(clusters)))
    assert (first == 1).all()
    assert (np.sum(weights, axis=1) == clusters).all()
    assert stats.chisquare(np.sum(weights, axis=0)).pvalue > 0.001
    expected = stats.binom.pmf(range(4), clusters, 1 / clusters)
    assert [np.mean(np.equal(weights, k)) for k in range(4)] == pytest.approx(expected, abs=0.005)
    assert np.array_equal(weights, np.vstack(list(Bootstrap(2000, 0).weights(clusters)))[1:])


def test_resamples_with_no_denominator_are_missing_not_zero():
    hits, size = Bootstrap(2000, 0).totals([1, 2, 0, 0, 0], [2, 3, 0, 0, 0])
    found = Rows("a").estimate("ppv", divide(hits, size), "")
    assert (found.ci_low, found.ci_high) == pytest.approx((1 / 2, 2 / 3))
    assert found.note.startswith("Undefined in")
