from itertools import product

import numpy as np
import pytest

from hypocast.selection.rule import NOT_ASKED, Rule
from hypocast.statistics.rule_search.candidates import MOST_VARIANTS, candidates
from hypocast.statistics.rule_search.counts import on_frontier
from hypocast.statistics.rule_search.search import Search

FIVE = list("abcde")
EVERY_BALLOT = dict(zip(FIVE, np.array(list(product((0, 1), repeat=5)), np.int8).T, strict=True))


def test_five_predictors_give_112_variants_with_90_truth_tables():
    variants = candidates(FIVE, gates=["a", "b"]).variants
    tables = {tuple(rule.apply(EVERY_BALLOT.get, np.arange(32)).final) for rule in variants}
    assert (len(set(variants)), len(tables)) == (112, 90)
    assert Rule("a", ("b", "c", "d"), 3) in variants


def test_each_variant_selects_and_costs_what_running_it_would():
    search = Search(candidates(FIVE, ["a", "b"]).variants, EVERY_BALLOT, np.arange(32))
    assert len(search.rules) == 90
    for variants, selected in zip(search.rules, search.lists, strict=True):
        assert variants[0].cost == min(variant.cost for variant in variants)
        for variant in variants:
            rule = variant.rule
            assert (rule.apply(EVERY_BALLOT.get, np.arange(32)).final == selected).all()
            assert variant.cost == (
                32 + 16 * len(rule.panel) if rule.gate else 32 * len(rule.panel)
            )


@pytest.mark.parametrize(("predictors", "largest"), [(7, None), (8, 4), (10, 3), (20, 2), (60, 1)])
def test_many_predictors_keep_small_panels_and_the_whole_one(predictors, largest):
    names = [f"p{number:02}" for number in range(predictors)]
    tried = candidates(names, names[:2])
    assert tried.largest_panel == largest
    assert len(set(tried.variants)) == len(tried.variants) <= MOST_VARIANTS + predictors
    assert Rule(None, tuple(names), predictors) in tried.variants


def test_a_forecast_that_was_not_bought_is_never_read_as_no():
    votes = {"a": np.int8([0, 1]), "b": np.int8([NOT_ASKED, 1]), "c": np.int8([NOT_ASKED, 0])}
    search = Search(candidates(list(votes), ["a", "b"]).variants, votes, np.arange(2))
    found = {variant.rule.describe() for variants in search.rules for variant in variants}
    assert found == {"all of a", "a, then all of b, c"}


@pytest.mark.parametrize("seed", range(5))
def test_the_frontier_holds_the_rules_that_none_beats(seed):
    random = np.random.default_rng(seed)
    selected = random.integers(0, 12, 40)
    hits = random.binomial(selected, 0.4)
    points = [(hit / size if size else 0, hit) for hit, size in zip(hits, selected, strict=True)]
    expected = [
        not any(other != own and other[0] >= own[0] and other[1] >= own[1] for other in points)
        for own in points
    ]
    assert on_frontier(selected.astype(float), hits.astype(float)).tolist() == expected
