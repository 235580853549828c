from datetime import UTC, date, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hypocast.files.dates import AmbiguousDate, Period, parse_moment, parse_period, settled_order


@pytest.mark.parametrize(
    "text",
    [
        "2026-08-15",
        "2026/8/15",
        "20260815",
        "15.08.2026",
        "08/15/2026",
        "15/08/26",
        "2026 Aug 15",
        "15-Aug-26",
        "Saturday, August 15th, 2026",
        "15 августа 2026 г.",
        "15. August 2026",
        "46249",
        "2026-08-15T23:30:00-05:00",
        "8/15/2026 1:05 PM",
        "２０２６-０８-１５",
    ],
)
def test_every_spelling_gives_the_same_day(text):
    assert parse_period(text) == Period.of(2026, 8, 15)


@pytest.mark.parametrize(
    ("text", "first", "last", "precision"),
    [
        ("2017 08", "2017-08-01", "2017-08-31", "month"),
        ("2017 Aug", "2017-08-01", "2017-08-31", "month"),
        ("2024 Feb", "2024-02-01", "2024-02-29", "month"),
        ("2017 Jul-Aug", "2017-07-01", "2017-08-31", "month"),
        ("2016 Dec-2017 Jan", "2016-12-01", "2017-01-31", "month"),
        ("Summer 2017", "2017-01-01", "2017-12-31", "year"),
        ("2017.0", "2017-01-01", "2017-12-31", "year"),
        ("2016-2017", "2016-01-01", "2017-12-31", "year"),
    ],
)
def test_a_missing_part_widens_the_period(text, first, last, precision):
    period = parse_period(text)
    assert (str(period.first), str(period.last), period.precision) == (first, last, precision)


@pytest.mark.parametrize("text", ["", "soon", "2026-02-30", "2026-13-01", "Aug 15", "12", "0001"])
def test_what_is_no_date_is_refused(text):
    with pytest.raises(ValueError, match="YYYY-MM-DD"):
        parse_period(text)


def test_the_order_of_day_and_month_is_never_guessed():
    with pytest.raises(AmbiguousDate):
        parse_period("01/02/2026")
    assert parse_period("01/02/2026", "day-first").first == date(2026, 2, 1)
    assert parse_period("01/02/2026", "month-first").first == date(2026, 1, 2)


@pytest.mark.parametrize(
    ("column", "order"),
    [
        (["01/02/2026", "13/02/2026"], "day-first"),
        (["01/02/2026", "02/13/2026"], "month-first"),
        (["01/02/2026", "2026-02-13"], None),
        (["13/02/2026", "02/13/2026"], None),
    ],
)
def test_a_column_settles_the_order_only_if_it_agrees_with_itself(column, order):
    assert settled_order(column) == order


@pytest.mark.parametrize(
    "text",
    [
        "8/15/2026 12:00 PM",
        "15.08.2026 6:30:00.000-0530",
        "2026-08-15T12:00:00Z",
        "2026-08-15 12:00",
        "2026-08-15T15:00+03:00",
        "15 Aug 2026 3:00 pm UTC+3",
        "46249.5",
    ],
)
def test_moments_are_in_utc(text):
    assert parse_moment(text) == datetime(2026, 8, 15, 12, tzinfo=UTC)


def test_an_impossible_time_is_refused():
    with pytest.raises(ValueError, match="no valid time of day"):
        parse_moment("2026-08-15 25:00")


@settings(derandomize=True, deadline=None, database=None)
@given(st.lists(st.sampled_from(["2026", "0", "31", "9" * 30, "Aug", "dec", "-", "/", " ", "²"])))
def test_any_text_is_a_period_in_order_or_a_plain_refusal(parts):
    try:
        outcome = parse_period("".join(parts))
    except ValueError as error:
        outcome = str(error)
    assert "YYYY-MM-DD" in outcome if isinstance(outcome, str) else outcome.first <= outcome.last
