from dataclasses import replace
from datetime import date

import pytest

from hypocast.cohort.screening import in_cohort_order, screen
from hypocast.literature.papers import Paper
from hypocast.settings.cohorts import CohortSettings
from hypocast.settings.literature import LiteratureSettings

COHORT = CohortSettings(window={"from": "2026-08-01", "to": "2026-08-31"}, boundary="2026-06")
PAPER = Paper(paper_id="1", title="A title", abstract="x" * 600)


def dated(published, entered=None):
    days = {"published": date(2026, *published), "entered": date(2026, *(entered or published))}
    return days | {"first_public": min(days.values())}


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({}, None),
        ({"problem": "cut off"}, "bad_record"),
        ({"retracted": True}, "retracted"),
        ({"publication_types": ("Journal Article", "Review")}, "review"),
        ({"publication_types": ("Published Erratum",)}, "erratum"),
        ({"abstract": "x" * 599}, "short_abstract"),
        ({"title": ""}, "no_title"),
        ({"first_public": None}, "no_date"),
        (dated((6, 30), (8, 5)), "before_boundary"),
        (dated((7, 31), (8, 5)), "before_window"),
        (dated((8, 31), (9, 1)), "after_window"),
        (dated((12, 1), (8, 31)), None),
    ],
)
def test_each_reason_for_leaving_a_record_out(changes, reason):
    exclusion = screen(replace(PAPER, **dated((8, 1)) | changes), COHORT, LiteratureSettings())
    assert (exclusion and exclusion.reason) == reason


def test_the_order_is_that_of_sha256():
    # The digests of 1, 2, 3 and 4 begin 6b86, d473, 4e07 and 4b22.
    papers = [Paper(paper_id=name) for name in "1234"]
    assert [paper.paper_id for paper in in_cohort_order(papers)] == ["4", "3", "1", "2"]
