import random
from types import SimpleNamespace

import pytest

from hypocast.follow_up.comparing import compare_sides
from hypocast.statistics.estimate import Rows
from hypocast.statistics.resampling import Bootstrap

BOOTSTRAP = Bootstrap(1000, 0)
DIFFERENCE = ("unmatched: selected - rejected", "share_supported")


def status(task, selected, state, source_match="non_match", conflicting=False):
    return SimpleNamespace(**locals(), task_id=task, search="complete")


def estimates(statuses):
    return {(e.subject, e.metric): e for e in compare_sides(Rows("follow_up"), statuses, BOOTSTRAP)}


def test_unknown_is_neither_outcome_and_matches_stand_apart():
    found = estimates(
        [
            *(status(task, True, "supported") for task in "abc"),
            status("d", True, "contradicted", "no_reference"),
            status("d", True, "unknown", conflicting=True),
            *(status(task, True, "unknown") for task in "abcde"),
            status("a", False, "supported"),
            status("b", False, "contradicted"),
            *(status(task, False, "unknown") for task in "abcdef"),
            status("a", True, "supported", "match"),
            status("b", True, "supported", "undecided"),
        ]
    )
    ratios = {key: (each.numerator, each.denominator) for key, each in found.items()}
    assert ratios["unmatched: selected", "share_supported"] == (3, 4)
    assert ratios["unmatched: selected", "share_tested"] == (5, 10)
    assert ratios["unmatched: rejected", "share_tested"] == (2, 8)
    assert ratios["matched: selected", "share_supported"] == (2, 2)
    assert found[DIFFERENCE].value == pytest.approx(0.25)
    assert found[DIFFERENCE].ci_low is None
    assert "fewer than 10 tasks" in found[DIFFERENCE].note
    assert found["matched: rejected", "share_supported"].value is None
    assert found["matched: selected - rejected", "share_supported"].value is None


def test_intervals_cover_a_planted_difference_when_tasks_differ():
    rng, covered, worlds = random.Random(0), 0, 200
    for _ in range(worlds):
        statuses = []
        for task in range(50):
            ease = rng.choice((0.1, 0.6))
            for selected in (True, False) * 4:
                state = "supported" if rng.random() < ease + 0.2 * selected else "contradicted"
                statuses.append(status(task, selected, state if rng.random() < 0.3 else "unknown"))
        found = estimates(statuses)[DIFFERENCE]
        covered += found.ci_low <= 0.2 <= found.ci_high
    assert 0.9 <= covered / worlds <= 0.99
