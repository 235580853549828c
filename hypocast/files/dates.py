"""Dates as people, spreadsheets and catalogues write them. Anything else raises ValueError.

General parsers fill missing parts from today's date and guess the order of day and month. Here
a missing part widens the period, and an order that nothing settles is refused.
"""

import calendar
import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from typing import Literal

DayOrder = Literal["day-first", "month-first"]
Precision = Literal["day", "month", "year"]

_MONTH_NAMES = (
    "january januar janvier enero январь января",
    "february februar février febrero февраль февраля",
    "march märz mrz mars marzo март марта",
    "april avril abril апрель апреля",
    "may mai mayo май мая",
    "june juni juin junio июнь июня",
    "july juli juillet julio июль июля",
    "august août agosto август августа",
    "september septembre septiembre сентябрь сентября",
    "october oktober octobre octubre октябрь октября",
    "november novembre noviembre ноябрь ноября",
    "december dezember décembre diciembre декабрь декабря",
)
_MONTHS = {
    name[:length]: number
    for number, names in enumerate(_MONTH_NAMES, 1)
    for name in names.split()
    for length in (3, 4, None)
    if name[:length] != "jui"
}
_FILLER = re.compile(
    r"\b(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?\b"
    r"|(?<=\d)(?:st|nd|rd|th)\b|\b(?:of|de|года)\b|г\.?$"
)
_SEASON = re.compile(r"\b(?:spring|summer|fall|autumn|winter)\b")
_CLOCK = re.compile(
    r"(?:(?<=\d)t|,? (?:at )?)(?P<hour>\d\d?)(?P<rest>:\d\d(?::\d\d(?:[.,]\d+)?)?)"
    r"(?: ?(?P<half>[ap]m))?(?: ?(?:z|utc|gmt))?"
    r"(?: ?(?P<sign>[+-])(?P<zone_hours>\d\d?)(?::?(?P<zone_minutes>\d\d))?)?$"
)
_SERIAL = re.compile(r"[2-6]\d{4}(?:[.,]\d+)?")
_EXCEL_EPOCH = datetime(1899, 12, 30, tzinfo=UTC)
_NOT_A_DATE = "is not a date; write it as YYYY-MM-DD"


class AmbiguousDate(ValueError):
    """Nothing shows which number is the day and which the month."""


@dataclass(frozen=True, order=True)
class Period:
    """The days that a written date could mean, both included."""

    first: date
    last: date

    @classmethod
    def of(cls, year: int, month: int | None = None, day: int | None = None) -> "Period":
        if not 1600 <= year < 2200:
            raise ValueError(_NOT_A_DATE)
        if month is None:
            return cls(date(year, 1, 1), date(year, 12, 31))
        try:
            first = date(year, month, 1 if day is None else day)
        except (ValueError, OverflowError):
            raise ValueError("is not a day in the calendar; write it as YYYY-MM-DD") from None
        return cls(first, first.replace(day=day or calendar.monthrange(year, month)[1]))

    @property
    def precision(self) -> Precision:
        if self.first == self.last:
            return "day"
        return "year" if (self.last - self.first).days >= 364 else "month"

    def contains(self, other: "Period") -> bool:
        return self.first <= other.first and other.last <= self.last


def parse_period(text: str, order: DayOrder | None = None) -> Period:
    """Read a day, a month, a year or a range. `order` decides dates such as 01/02/2026."""
    written = _CLOCK.sub("", _tidy(text))
    if _SERIAL.fullmatch(written):
        day = _from_serial(written).date()
        return Period(day, day)
    written = re.sub(r"^(\d{4})[.,]0$", r"\1", written)
    written = re.sub(r"^(\d{4})(\d\d)(\d\d)$", r"\1-\2-\3", written)
    # A season's months depend on the hemisphere and the journal, so only its year is kept.
    tokens = re.findall(r"\d+|[^\W\d_]+", _SEASON.sub("", _FILLER.sub(" ", written)))
    if not tokens or not all(token.isdecimal() or token in _MONTHS for token in tokens):
        raise ValueError(_NOT_A_DATE)
    if any(token in _MONTHS for token in tokens):
        return _with_month_name(tokens)
    return _from_numbers(tokens, order)


def parse_moment(text: str, order: DayOrder | None = None) -> datetime:
    """A date with its time of day, in UTC. With no zone it is UTC; with no time, midnight."""
    written = _tidy(text)
    if _SERIAL.fullmatch(written):
        return _from_serial(written)
    day = parse_period(text, order).first
    clock = _CLOCK.search(written)
    if not clock:
        return datetime.combine(day, time(), UTC)
    hour = int(clock["hour"])
    if clock["half"] and hour <= 12:
        hour = hour % 12 + (12 if clock["half"] == "pm" else 0)
    zone = f"{clock['sign'] or '+'}{clock['zone_hours'] or 0:0>2}:{clock['zone_minutes'] or '00'}"
    try:
        return datetime.fromisoformat(f"{day}T{hour:02}{clock['rest']}{zone}").astimezone(UTC)
    except ValueError:
        raise ValueError("has no valid time of day; write it as YYYY-MM-DD HH:MM") from None


def settled_order(column: Iterable[str]) -> DayOrder | None:
    """The order of day and month, if some dates of a column show it and none contradicts it."""
    shown: set[DayOrder] = set()
    for text in set(column):
        fitting = [order for order in _ORDERS if _fits(text, order)]
        if len(fitting) == 1:
            shown.update(fitting)
    return shown.pop() if len(shown) == 1 else None


_ORDERS: tuple[DayOrder, ...] = ("day-first", "month-first")


def _fits(text: str, order: DayOrder) -> bool:
    with suppress(ValueError):
        parse_period(text, order)
        return True
    return False


def _tidy(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).lower().split())


def _from_serial(text: str) -> datetime:
    """Excel counts days, and shows the count when a cell has lost its date format."""
    return _EXCEL_EPOCH + timedelta(seconds=round(float(text.replace(",", ".")) * 86_400))


def _year(token: str) -> int:
    if len(token) == 2:
        return int(token) + (2000 if int(token) < 69 else 1900)
    return int(token)


def _from_numbers(tokens: list[str], order: DayOrder | None) -> Period:
    numbers = [int(token) for token in tokens]
    match [len(token) for token in tokens]:
        case [4] | [4, 1 | 2] | [4, 1 | 2, 1 | 2]:
            return Period.of(*numbers)
        case [1 | 2, 4]:
            return Period.of(numbers[1], numbers[0])
        case [4, 4]:
            return Period(Period.of(min(numbers)).first, Period.of(max(numbers)).last)
        case [1 | 2, 1 | 2, 2 | 4]:
            day, month = _day_and_month(numbers[0], numbers[1], order)
            return Period.of(_year(tokens[2]), month, day)
    raise ValueError(_NOT_A_DATE)


def _day_and_month(left: int, right: int, order: DayOrder | None) -> tuple[int, int]:
    if order is None and left != right and max(left, right) <= 12:
        raise AmbiguousDate("could be day-first or month-first; write it as YYYY-MM-DD")
    day_first = order == "day-first" if order else left > 12
    return (left, right) if day_first else (right, left)


def _with_month_name(tokens: list[str]) -> Period:
    shape = "".join("M" if each in _MONTHS else "Y" if len(each) == 4 else "D" for each in tokens)
    if shape in ("DMD", "MDD") and len(tokens[2]) == 2:  # 15-Aug-26
        shape = shape[:2] + "Y"
    years = [_year(token) for token, kind in zip(tokens, shape, strict=True) if kind == "Y"]
    days = [int(token) for token, kind in zip(tokens, shape, strict=True) if kind == "D"]
    months = [_MONTHS[token] for token in tokens if token in _MONTHS]
    if not years or max(len(years), len(months), len(days)) > 2:
        raise ValueError(_NOT_A_DATE)
    start = Period.of(years[0], months[0], *days[:1])
    end = Period.of(years[-1], months[-1], *days[-1:])
    if end < start:  # "2016 Dec-Jan" names one of its two years, and we cannot tell which.
        return Period.of(years[0])
    return Period(start.first, end.last)
