"""What a plan takes for granted about a figure, and how much it varies from task to task."""

import math
from dataclasses import dataclass
from typing import Literal

from hypocast.errors import InputError

Figure = Literal["match_rate", "ppv"]

FIGURE_NAMES: dict[Figure, str] = {"match_rate": "match rate", "ppv": "PPV"}

_SET_SIZE = 5


@dataclass(frozen=True)
class Assumptions:
    """About one generator and method."""

    figure: Figure
    rate: float
    per_task: float
    """Mean hypotheses per task that the figure counts: all of a set, or the selected ones."""
    design_effect: float
    """The figure's variance over what it would be if hypotheses were independent."""
    correlation: float
    """Between the errors of two generators or methods that are given the same tasks."""
    source: str
    """Where these came from, as sentences."""
    variance_range: tuple[float, float] | None = None
    """A 95% interval for the true variance as a multiple of this one, if it was estimated."""

    def variance(self, rate: float) -> float:
        """The figure's variance at a rate, times the number of tasks."""
        return rate * (1 - rate) * self.design_effect / self.per_task

    def variance_of(self, difference: float) -> float:
        """The same for a paired difference between `rate + difference` and `rate`."""
        one, other = self.variance(self.rate), self.variance(self.rate + difference)
        return one + other - 2 * self.correlation * math.sqrt(one * other)


def stated(
    figure: Figure,
    rate: float,
    *,
    per_task: float | None = None,
    within_task: float = 0.3,
    correlation: float = 0.0,
) -> Assumptions:
    """Assumptions from rates that the user expects.

    Args:
        figure: What is to be measured.
        rate: Its expected value, as a fraction.
        per_task: For a match rate, the set size (5 if None); for PPV, the mean number selected.
        within_task: The correlation between the outcomes of two hypotheses of one task.
        correlation: See `Assumptions`; 0 is cautious.
    """
    require_fraction("The rate", rate)
    if per_task is None and figure == "ppv":
        raise InputError(
            "A PPV needs the mean number of hypotheses selected per task: 0.4 for 20 from 50 tasks."
        )
    per_task = _SET_SIZE if per_task is None else per_task
    if not 0 < per_task < math.inf or (figure == "match_rate" and per_task < 1):
        least = "at least 1" if figure == "match_rate" else "above 0"
        raise InputError(f"The hypotheses per task must be {least}, not {per_task:g}.")
    if not 0 <= within_task <= 1:
        raise InputError(f"The correlation within a task must be 0 to 1, not {within_task:g}.")
    if not 0 <= correlation < 1:
        raise InputError(
            f"The correlation between generators must be from 0 to below 1, not {correlation:g}."
        )
    # Sets have one size. The number selected varies, and as a Poisson count it gives each
    # selected hypothesis `per_task` others in its task on average.
    companions = per_task - 1 if figure == "match_rate" else per_task
    source = (
        f"This assumes a {FIGURE_NAMES[figure]} of {rate:.1%}, {per_task:g} "
        f"{'selected ' if figure == 'ppv' else ''}hypotheses per task, and a correlation of "
        f"{within_task:g} between outcomes within a task."
    )
    return Assumptions(figure, rate, per_task, 1 + companions * within_task, correlation, source)


def require_fraction(what: str, value: float) -> None:
    if not 0 < value < 1:
        raise InputError(
            f"{what} must be a fraction between 0 and 1, such as 0.2 for 20%, not {value:g}."
        )
