"""The plain rules that read a claim or a quotation."""

import pytest
from scipy.stats import binomtest

from hypocast.claims.favourable import favourable
from hypocast.claims.quotations import is_quoted
from hypocast.claims.tables import Claim
from hypocast.claims.wording import tells
from hypocast.settings.claims import ClaimSettings

TEXT = "Lifespan rose by 12.5% (P < 0.01) in Sirt6‐null mice — the “old” group. It was not lower."


@pytest.mark.parametrize(
    ("claim", "expected"),
    [
        ("Rapamycin extends lifespan in mice.", "yes"),
        ("Rapamycin shortens median life span in mice.", "no"),
        ("Deleting Sirt6 reduces liver fibrosis in old mice.", "yes"),
        ("Deleting Sirt6 increases liver fibrosis in old mice.", "no"),
        ("Loss of Sirt6 suppresses the age-related decline of memory.", "yes"),
        ("Spermidine improves gait in old rats.", "yes"),
        ("Spermidine exacerbates colitis.", "no"),
        ("Reduced insulin signalling increases survival.", "yes"),
        ("Metformin increases body weight in aging mice.", None),
        ("Metformin increases AMPK phosphorylation in a model of fibrosis.", None),
        ("Metformin does not extend lifespan.", None),
        ("Metformin doesn’t extend lifespan.", None),
        ("Metformin extends lifespan but reduces fertility.", None),
        ("Metformin enhances DNA damage repair.", None),
        ("", None),
    ],
)
def test_the_favourable_rule_answers_or_abstains(claim, expected):
    assert favourable(claim, ClaimSettings()) == expected


def test_another_field_can_name_its_own_readouts():
    claim = "Doping with boron raises the yield of the catalyst."
    assert favourable(claim, ClaimSettings()) is None
    assert favourable(claim, ClaimSettings(favourable_readouts=("Yield",))) == "yes"


@pytest.mark.parametrize(
    ("quotation", "found"),
    [
        ("lifespan rose by 12.5 % (P<0.01) in Sirt6-null\nmice.", True),
        ('in Sirt6-null mice - the "old" group', True),
        ("Lifespan rose by 12.5% (P > 0.01)", False),
        ("Lifespan rose by 125%", False),
        ("Lifespan rose by 12", False),
        ("Lifespan rose ... in Sirt6-null mice", False),
        ("It was lower.", False),
        ("span rose by 12.5%", False),
        (" . ", False),
    ],
)
def test_a_quotation_may_differ_only_in_typography(quotation, found):
    assert is_quoted(quotation, TEXT) is found


def pairs(*texts):
    return [
        Claim(claim_id=f"{number}{label}", paper_id=str(number), label=label, text=text)
        for number, pair in enumerate(texts)
        for label, text in zip(("confirmed", "refuted"), pair, strict=True)
    ]


def test_a_tell_is_a_sign_test_over_the_papers():
    longer, shorter, tied = ("a b c", "a b"), ("a b", "a b c"), ("a b", "c d")
    (tell,) = tells(pairs(*[longer] * 12, *[shorter] * 3, *[tied] * 5))
    assert "more words than the refuted one in 12 papers and fewer in 3" in tell
    assert f"p = {binomtest(12, 15).pvalue:.2g}" in tell
    assert not list(tells(pairs(*[longer] * 9, *[shorter] * 6)))
    (tell,) = tells(pairs(*[("It does help", "It never helps")] * 8))
    assert "negations" in tell
