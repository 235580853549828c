from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import chisquare

from hypocast.errors import InputError
from hypocast.statistics.audit.sample import audit_rows, draw_sample
from tests.support.invented_studies import World, invented_results

GENEROUS = World(yes_rates=(0.6,) * 5)


def test_half_are_selected_and_weights_add_up_to_each_stratum():
    results = invented_results(200, world=GENEROUS)
    sample = draw_sample(results, 100, seed=0)
    rows = audit_rows(results, [sample], {})
    assert len({row.hypothesis_id for row in rows}) == 100
    assert sum(row.stratum.startswith("selected") for row in rows) == pytest.approx(50, abs=2)
    for stratum, ids in sample.strata.items():
        own = [row for row in rows if row.stratum == stratum]
        assert sum(row.weight for row in own) == pytest.approx(len(ids))
        assert {row.hypothesis_id for row in own} <= set(ids)


def test_strata_follow_the_votes_and_the_scores():
    results = invented_results(world=GENEROUS)
    refused = {row.hypothesis_id for row in results.predictions if row.answer == "no"}
    names = {1: "no match", 3: "match", 4: "strict match"}
    expected = {
        row.hypothesis_id: f"{'not ' * (row.hypothesis_id in refused)}selected, {names[row.score]}"
        for row in results.verdicts
    }
    strata = draw_sample(results, 10, seed=0).strata
    assert {id_: name for name, ids in strata.items() for id_ in ids} == expected


def test_each_member_of_a_stratum_has_the_same_chance():
    results = invented_results(10)
    samples = [draw_sample(results, 15, seed) for seed in range(200)]
    times = Counter(id_ for sample in samples for id_ in sample.drawn.values())
    assert (
        chisquare([times[id_] for id_ in samples[0].strata["not selected, no match"]]).pvalue > 0.01
    )


def test_row_order_does_not_matter():
    results = invented_results()
    backwards = replace(results, hypotheses=results.hypotheses[::-1])
    assert (
        draw_sample(backwards, 30, 0) == draw_sample(results, 30, 0) != draw_sample(results, 30, 1)
    )


def test_a_later_draw_is_new_and_weighs_in_hypotheses_that_came_since():
    whole = invented_results(80)
    early = {row.hypothesis_id for row in whole.hypotheses[:200]}
    files = ("hypotheses", "verdicts", "predictions")
    kept = {f: [row for row in getattr(whole, f) if row.hypothesis_id in early] for f in files}
    part = replace(whole, **kept)
    first = draw_sample(part, 40, 0)
    second = draw_sample(whole, 120, 0, [first])
    rows = audit_rows(whole, [first, second], {})
    assert len(rows) == 160
    weights = [sum(r.weight for r in rows if (r.hypothesis_id in early) == side) for side in (1, 0)]
    assert weights == pytest.approx([200, 200], abs=4)
    assert {row.hypothesis_id for row in audit_rows(part, [first, second], {})} <= early


def test_a_small_study_is_drawn_whole_and_then_has_nothing_left():
    results = invented_results(4)
    sample = draw_sample(results, 100, 0)
    assert np.array_equal([row.weight for row in audit_rows(results, [sample], {})], np.ones(20))
    with pytest.raises(InputError, match="Earlier samples hold every"):
        draw_sample(results, 1, 0, [sample])


def test_an_empty_audit_is_refused():
    with pytest.raises(InputError, match="at least 1"):
        draw_sample(invented_results(), 0, 0)
    with pytest.raises(InputError, match="no hypothesis with a verdict"):
        draw_sample(replace(invented_results(), verdicts=[]), 10, 0)
