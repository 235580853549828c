"""No model is scored on a paper that it could have read."""

from collections.abc import Callable, Mapping
from datetime import date, timedelta
from typing import Any

from checks.expectations import Expect, unmet
from hypocast.pipeline.checking import Check, Finding, finding
from hypocast.pipeline.work import Made, Work
from hypocast.storage.schema import Table

Dates = Callable[[Work, Made], Mapping[str, date | None]]
"""The first public day of each task or claim concerned, by its id."""


def boundary_check(table: Table[Any], dates: Dates) -> Check:
    def run(work: Work, made: Made) -> Finding:
        boundary = work.cohort.settings.boundary
        return _all_after(work, dates(work, made), boundary, "the cohort's boundary")

    return Check(table, "after_boundary", "Every paper became public after the boundary.", run)


def cutoff_check(table: Table[Any], dates: Dates) -> Check:
    """For a partition by model; `dates` gives those that the model was asked about."""

    def run(work: Work, made: Made) -> Finding:
        cutoff = work.study.models(work.cohort)[work.model].cutoff
        return _all_after(work, dates(work, made), cutoff, f"the cutoff of {work.model}")

    return Check(table, "after_cutoff", "The model was asked only about newer papers.", run)


def _all_after(
    work: Work, dates: Mapping[str, date | None], day: date | None, name: str
) -> Finding:
    if not work.cohort.has_answer_keys:
        return Finding("passed", "A lab's own questions come from no paper, so they have no date.")
    if not dates:
        return Finding("passed", "Nothing was asked.")
    imported = work.cohort.origin == "import"
    if day is None:
        return Finding("not_verifiable" if imported else "failed", f"{name} is not known.")
    dated = {item: each for item, each in dates.items() if each or not imported}
    problems = _not_after(dated, day, name)
    if not problems and (undated := len(dates) - len(dated)):
        return Finding("not_verifiable", f"{undated} of {len(dates)} came without a date.")
    return finding(problems, otherwise=f"All {len(dates)} became public after {name}, {day}.")


def _not_after(dates: Mapping[str, date | None], day: date, name: str) -> list[str]:
    import pandas as pd

    frame = pd.DataFrame({"id": list(dates), "first_public": list(dates.values())}, dtype=object)
    column = {"column": "first_public"}
    expected = [
        # An empty date would pass the bound.
        Expect("ExpectColumnValuesToNotBeNull", column, "it has no date"),
        Expect(
            "ExpectColumnValuesToBeBetween",
            column | {"min_value": day + timedelta(days=1)},
            f"it was public by {name}, {day}",
        ),
    ]
    return unmet(frame, ["id"], expected)
