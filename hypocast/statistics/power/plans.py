"""Tasks and cost for an interval's width or a difference, and what a given number of tasks buys."""

import math
from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass
from statistics import NormalDist

from hypocast.errors import InputError
from hypocast.statistics.estimate import sentences
from hypocast.statistics.power.assumptions import FIGURE_NAMES, Assumptions, require_fraction
from hypocast.statistics.power.paired_test import ALPHA, PairedTest

_Z = NormalDist().inv_cdf(1 - ALPHA / 2)
_LEAST_TASKS, _LEAST_EVENTS, _MOST_TASKS = 20, 10, 10**9
_TOO_FEW = (
    f"intervals and tests are only a rough guide with under {_LEAST_TASKS} tasks, or under "
    f"{_LEAST_EVENTS} matches or non-matches"
)


@dataclass(frozen=True)
class Plan:
    """Prints as a paragraph: the answer, its cost, and what it assumes."""

    tasks: int
    cost_usd: float | None
    width: float
    """The expected width of the figure's 95% interval with these tasks."""
    difference: float | None
    """The difference that these tasks detect, if that was asked and there is one."""
    text: str

    def __str__(self) -> str:
        return self.text


def for_width(assumed: Assumptions, width: float, *, cost_per_task: float | None = None) -> Plan:
    """The tasks for a 95% interval of this width, from its lower end to its upper."""
    require_fraction("The width", width)

    def needed(multiple: float) -> int:
        variance = multiple * assumed.variance(assumed.rate)
        return _first(lambda tasks: _width(variance, tasks) <= width)

    goal = f"A 95% interval {_points(width)} wide for the {FIGURE_NAMES[assumed.figure]}"
    return _needing(assumed, goal, needed, None, cost_per_task)


def for_difference(
    assumed: Assumptions,
    difference: float,
    *,
    power: float = 0.8,
    comparisons: int = 1,
    cost_per_task: float | None = None,
) -> Plan:
    """The tasks to tell the rate from `rate + difference`, both measured on the same tasks."""
    test = PairedTest(power, comparisons)
    other = assumed.rate + difference
    if difference == 0 or not 0 < other < 1:
        raise InputError(
            f"A difference of {difference:g} from a rate of {assumed.rate:g} gives {other:g}. "
            "It must give another rate between 0 and 1: write 5 points as 0.05."
        )

    def needed(multiple: float) -> int:
        variance = multiple * assumed.variance_of(difference)
        return _first(lambda tasks: test.detects(difference, variance, tasks))

    goal = f"Telling a {FIGURE_NAMES[assumed.figure]} of {assumed.rate:.1%} from {other:.1%}"
    return _needing(
        assumed, goal, needed, difference, cost_per_task, test.described(assumed.correlation)
    )


def with_tasks(
    assumed: Assumptions,
    tasks: int,
    *,
    power: float = 0.8,
    comparisons: int = 1,
    cost_per_task: float | None = None,
) -> Plan:
    """The interval's width, and the least rise that can be detected, with this many tasks."""
    test = PairedTest(power, comparisons)
    if not 2 <= tasks <= _MOST_TASKS:
        raise InputError(f"An interval takes from 2 to {_MOST_TASKS:,} tasks, not {tasks:,}.")
    rises = [step / 1000 for step in range(1, math.ceil(1000 * (1 - assumed.rate) - 1e-6))]
    rise = next((d for d in rises if test.detects(d, assumed.variance_of(d), tasks)), None)
    width = _width(assumed.variance(assumed.rate), tasks)
    cost, priced = _cost(tasks, cost_per_task)
    text = sentences(
        f"With {tasks:,} tasks, the 95% interval of the {FIGURE_NAMES[assumed.figure]} is about "
        f"{_points(round(width, 3) or width)} wide.",
        f"A rise of {_points(rise)} can be detected." if rise else "No rise can be detected.",
        f"But {_TOO_FEW}." if tasks < _floor(assumed, None) else "",
        priced,
        test.described(assumed.correlation),
        assumed.source,
    )
    return Plan(tasks, cost, width, rise, text)


def _needing(
    assumed: Assumptions,
    goal: str,
    needed: Callable[[float], int],
    difference: float | None,
    cost_per_task: float | None,
    about_test: str = "",
) -> Plan:
    """`needed` gives the tasks for a multiple of the assumed variance."""
    floor = _floor(assumed, difference)
    tasks = max(needed(1), floor)
    low, high = (max(needed(end), floor) for end in assumed.variance_range or (1, 1))
    cost, priced = _cost(tasks, cost_per_task)
    text = sentences(
        f"{goal} takes {tasks:,} tasks.",
        f"The formula gives fewer, but {_TOO_FEW}." if needed(1) < floor else "",
        priced,
        about_test,
        assumed.source,
        f"That variance is itself an estimate: the need may be {low:,} to {high:,} tasks."
        if low < high
        else "",
    )
    return Plan(tasks, cost, _width(assumed.variance(assumed.rate), tasks), difference, text)


def _first(enough: Callable[[int], bool]) -> int:
    tasks = bisect_left(range(_MOST_TASKS + 1), True, lo=2, key=enough)
    if tasks > _MOST_TASKS:
        raise InputError(f"That would take more than {_MOST_TASKS:,} tasks. Ask for less.")
    return tasks


def _floor(assumed: Assumptions, difference: float | None) -> int:
    """The fewest tasks at which the normal approximation can be trusted."""
    rate = assumed.rate + (difference or 0) / 2
    events = assumed.per_task * min(rate, 1 - rate)
    return max(_LEAST_TASKS, math.ceil(round(_LEAST_EVENTS / events, 6)))


def _width(variance: float, tasks: int) -> float:
    return min(1.0, 2 * _Z * math.sqrt(variance / tasks))


def _cost(tasks: int, per_task: float | None) -> tuple[float | None, str]:
    if per_task is None:
        return None, ""
    if not 0 <= per_task < math.inf:
        raise InputError(f"The cost per task must be 0 or more, not {per_task:g}.")
    each = f"{per_task:.2g}" if 0 < per_task < 0.1 else f"{per_task:,.2f}"
    return tasks * per_task, f"At ${each} a task, that costs ${tasks * per_task:,.2f}."


def _points(fraction: float) -> str:
    return f"{100 * fraction:.3g} points"
