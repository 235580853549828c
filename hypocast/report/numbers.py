"""How a number is written, the same in sentences, tables and figures."""

import json
from dataclasses import dataclass
from datetime import date
from typing import Literal

from markupsafe import Markup

from hypocast.statistics.estimate import STATISTICS, Estimate

Unit = Literal["percent", "points", "score", "change", "times", "count", "p_holm"]

EVIDENCE = {
    "new_tasks": "new tasks",
    "same_tasks_other_generator": "same tasks, other generator",
    "chosen_on_these_data": "chosen on these data",
}

_FORMATS: dict[Unit, tuple[float, str, str]] = {
    "percent": (100, "z.1f", "%"),
    "points": (100, "+z.1f", " points"),
    "score": (1, "z.2f", ""),
    "change": (1, "+z.2f", ""),
    "times": (1, "z.1f", "×"),
    "count": (1, ",.0f", ""),
    "p_holm": (1, ".3f", ""),
}


def written(number: float, unit: Unit, *, bare: bool = False) -> str:
    if unit == "p_holm" and number < 0.001:
        return "<0.001"
    scale, pattern, suffix = _FORMATS[unit]
    digits = format(number * scale, pattern).replace("-", "−")
    return (digits if number else digits.lstrip("+")) + ("" if bare else suffix)


def counted(number: float, noun: str, plural: str = "") -> str:
    return f"{number:,.0f} {noun if number == 1 else plural or noun + 's'}"


def dollars(amount: float | None) -> str:
    return "no price" if amount is None else f"${amount:,.2f}"


def long_date(day: date) -> str:
    return f"{day.day} {day:%B %Y}"


def listed(names: list[str] | tuple[str, ...]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


@dataclass(frozen=True)
class Shown:
    """An estimate in words. In HTML it carries its key and its unrounded value."""

    row: Estimate
    unit: Unit = "percent"

    @property
    def number(self) -> float | None:
        return self.row.p_holm if self.unit == "p_holm" else self.row.value

    @property
    def key(self) -> str:
        return json.dumps(STATISTICS.key_of(self.row), ensure_ascii=False)

    @property
    def value(self) -> str:
        return "undefined" if self.number is None else written(self.number, self.unit)

    @property
    def is_plain(self) -> bool:
        """Whether the row's counts and interval are about something else, or add nothing."""
        return self.unit in ("count", "p_holm")

    @property
    def counts(self) -> str:
        above, below = self.row.numerator, self.row.denominator
        if self.unit != "percent" or above is None or below is None:
            return ""
        return f"{round(above, 1):,.10g}/{below:,.0f}"

    @property
    def interval(self) -> str:
        if self.is_plain or self.row.ci_low is None or self.row.ci_high is None:
            return ""
        low, high = (written(e, self.unit, bare=True) for e in (self.row.ci_low, self.row.ci_high))
        return f"{low} to {high}" if {low[0], high[0]} & {"+", "−"} else f"{low}–{high}"

    @property
    def detail(self) -> str:
        interval = f"95% CI {self.interval}" if self.interval else "no interval"
        return "; ".join(filter(None, [self.counts, interval if self.number is not None else ""]))

    @property
    def marked(self) -> Markup:
        if self.number is None:
            return Markup('<span class="undefined">{}</span>').format(self.value)
        tag = Markup('<data value="{}" data-key="{}">{}</data>')
        return tag.format(repr(self.number), self.key, self.value)

    def __html__(self) -> Markup:
        if self.is_plain or not self.detail:
            return self.marked
        detail = self.detail.replace("% CI", "%\N{NO-BREAK SPACE}CI")
        return Markup('{} <span class="detail">({})</span>').format(self.marked, detail)
