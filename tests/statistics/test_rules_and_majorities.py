from itertools import product

import pytest

from hypocast.errors import InputError
from hypocast.judging.majority import deciding_judges, outcome
from hypocast.selection.rule import Rule

VENDORS = {"a1": "A", "a2": "a", "b1": "B", "c1": "C", "d1": "D"}


@pytest.mark.parametrize("seats", [1, 2, 3, 4])
def test_an_outcome_is_undecided_just_when_missing_verdicts_could_change_it(seats):
    for scores in product((2, 3, None), repeat=seats):
        filled = product(*((2, 3) if score is None else (score,) for score in scores))
        possible = {"match" if 2 * each.count(3) > seats else "non_match" for each in filled}
        assert outcome(scores, 3) == (possible.pop() if len(possible) == 1 else "undecided")


def test_the_first_judge_of_each_outside_vendor_decides():
    assert deciding_judges("b", ["a2", "a1", "b1", "d1", "c1"], VENDORS, 3) == ("a2", "d1", "c1")


def test_the_own_vendor_comes_last_and_only_if_allowed():
    judges = ["b1", "a1", "a2"]
    assert deciding_judges("B", judges, VENDORS, 3, allow_same_vendor=True) == ("a1", "a2", "b1")
    with pytest.raises(InputError, match=r"needs 3 deciding judges.*has 1 \(a1\)"):
        deciding_judges("B", judges, VENDORS, 3)


@pytest.mark.parametrize(
    ("gate", "other", "fates"),
    [
        ("yes yes", "yes no", "selected rejected_by_panel"),
        ("yes no", "yes yes", "selected removed_by_gate"),
        ("no no", "not_asked not_asked", "removed_by_gate removed_by_gate"),
        ("yes no", "not_asked not_asked", "gap gap"),
        ("yes no", "yes gap", "gap gap"),
        ("no no", "gap gap", "gap gap"),
    ],
)
def test_fates_of_one_set(gate, other, fates):
    answers = {
        (id_, predictor): answer
        for predictor, given in (("gate", gate), ("other", other))
        for id_, answer in zip("xy", given.split(), strict=True)
    }
    found = Rule("gate", ("gate", "other")).fates({"x": "set", "y": "set"}, answers)
    assert list(found.values()) == fates.split()


def test_a_panel_may_need_fewer_than_all():
    answers = {("x", "a"): "yes", ("x", "b"): "no", ("x", "c"): "yes"}
    assert Rule(None, ("a", "b", "c"), 2).fates({"x": 1}, answers) == {"x": "selected"}
    assert Rule(None, ("a", "b", "c")).fates({}, {}) == {}
