from fractions import Fraction

import numpy as np
import pytest
from scipy.stats import binomtest
from sklearn.metrics import balanced_accuracy_score, f1_score, precision_score, recall_score

from hypocast.statistics.resampling import Bootstrap
from hypocast.statistics.rule_search.candidates import candidates
from hypocast.statistics.rule_search.choice import NO_RULE, RepeatedChoice, choose
from hypocast.statistics.rule_search.counts import METRICS, Counts
from hypocast.statistics.rule_search.search import Search
from tests.support.invented_studies import World

PPV, SENSITIVITY = METRICS["ppv"], METRICS["sensitivity"]


def searched(drawn):
    names = sorted(drawn.votes)
    return Search(candidates(names, names[:2]).variants, drawn.votes, drawn.task)


def summed(tasks):
    return tasks.map(lambda counts: counts.sum(axis=1, keepdims=True))


def repeated(tasks, bootstrap, least=10):
    draws = tasks.resampled(bootstrap)
    chosen = choose(draws, PPV, least)
    return chosen, RepeatedChoice(tasks, draws, PPV, chosen, bootstrap)


@pytest.mark.parametrize(
    ("name", "reference"),
    [
        ("ppv", precision_score),
        ("sensitivity", recall_score),
        ("f1", f1_score),
        ("youden", lambda truth, yes: balanced_accuracy_score(truth, yes, adjusted=True)),
    ],
)
def test_metrics_equal_scikit_learn(name, reference):
    drawn = World().draw(50, np.random.default_rng(0))
    search = searched(drawn)
    expected = [reference(drawn.match, selected) for selected in search.lists[::9]]
    assert METRICS[name].of(summed(search.counts(drawn.match)))[::9, 0] == pytest.approx(expected)


@pytest.mark.parametrize("seed", range(3))
def test_the_honest_figures_equal_a_loop_over_resamples(seed):
    drawn, bootstrap = World().draw(30, np.random.default_rng(seed)), Bootstrap(60, seed)
    search, match = searched(drawn), drawn.match
    weights = np.vstack(list(bootstrap.weights(30))).astype(int)[:, drawn.task]

    def best(weight):
        sizes, hits = search.lists @ weight, (search.lists & match) @ weight
        allowed = [rule for rule, size in enumerate(sizes) if size >= 10]
        return max(allowed, key=lambda r: (Fraction(int(hits[r]), int(sizes[r])), sizes[r], -r))

    winners = [best(weight) for weight in weights]
    rounds = list(zip(search.lists[winners[1:]], weights[1:], strict=True))
    naive = match[search.lists[winners[0]]].mean()
    left_out = np.concatenate([match[selected & (w == 0)] for selected, w in rounds]).mean()
    overfit = min(1, (naive - left_out) / (naive - match.mean()))
    weight = 0.632 / (1 - 0.368 * overfit)
    optimism = np.mean(
        [np.average(s[match], weights=w[match]) - s[match].mean() for s, w in rounds]
    )

    chosen, choice = repeated(search.counts(match), bootstrap)
    assert chosen.tolist() == winners
    assert choice.honest(PPV).value == pytest.approx(naive - weight * (naive - left_out), abs=1e-4)
    found = search.lists[winners[0]][match].mean()
    assert choice.honest(SENSITIVITY).value == pytest.approx(found - optimism)


def test_a_list_of_nothing_but_matches_gets_wilsons_interval():
    ones = np.ones((1, 12))
    _, choice = repeated(Counts(ones, ones, 5 * ones, 2 * ones), Bootstrap(200, 0))
    honest, expected = choice.honest(PPV), binomtest(12, 12).proportion_ci(method="wilson")
    assert (honest.value, honest.low, honest.high) == pytest.approx((1, expected.low, 1))


def test_a_list_within_one_task_has_no_honest_figure():
    first = np.array([[4.0, 0, 0, 0, 0]])
    tasks = Counts(first, first / 2, np.full((1, 5), 5.0), first / 2)
    assert repeated(tasks, Bootstrap(200, 0), least=1)[1].honest(PPV) is None


def test_no_rule_is_chosen_when_all_lists_are_too_short():
    ones = np.ones((1, 1))
    assert choose(Counts(9 * ones, ones, 20 * ones, ones), PPV, 10).tolist() == [NO_RULE]


def test_the_honest_figure_removes_the_winners_advantage():
    world, random = World(), np.random.default_rng(11)
    many = world.draw(8_000, random)
    truths = PPV.of(summed(searched(many).counts(many.match)))[:, 0]
    naive, honest, covered = [], [], []
    for seed in range(500):
        drawn = world.draw(50, random)
        tasks = searched(drawn).counts(drawn.match)
        chosen, choice = repeated(tasks, Bootstrap(200, seed))
        truth, figure = truths[chosen[0]], choice.honest(PPV)
        naive.append(PPV.of(summed(tasks))[chosen[0], 0] - truth)
        honest.append(figure.value - truth)
        covered.append(figure.low <= truth <= figure.high)
    assert np.mean(naive) > 0.05
    assert abs(np.mean(honest)) < 0.03
    assert 0.92 <= np.mean(covered) <= 0.99
