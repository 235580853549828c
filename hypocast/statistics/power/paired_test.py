"""The power of a two-sided test of two figures that are measured on the same tasks."""

import math
from dataclasses import dataclass

from hypocast.errors import InputError

ALPHA = 0.05


@dataclass(frozen=True)
class PairedTest:
    """The paired t-test, which stands in for the analysis's permutation test."""

    power: float
    comparisons: int
    """The size of the Holm family. The plan is for its first step, the hardest."""

    def __post_init__(self) -> None:
        if not 0.5 <= self.power < 1:
            raise InputError(
                f"The power must be at least 0.5 and below 1, such as 0.8, not {self.power:g}."
            )
        if self.comparisons < 1:
            raise InputError(f"There must be at least 1 comparison, not {self.comparisons}.")

    def detects(self, difference: float, variance: float, tasks: int) -> bool:
        """Whether it has its power, given the variance of the difference in one task."""
        from scipy.special import nctdtrit, stdtrit

        critical = stdtrit(tasks - 1, 1 - ALPHA / self.comparisons / 2)
        shift = abs(difference) * math.sqrt(tasks / variance) if variance > 0 else math.inf
        # Far from the critical value the answer is plain, and the distribution hard to evaluate.
        if shift > 10 * critical:
            return True
        return bool(nctdtrit(tasks - 1, shift, 1 - self.power) >= critical)

    def described(self, correlation: float) -> str:
        family = f" over {self.comparisons} comparisons" if self.comparisons > 1 else ""
        return (
            f"The test has {100 * self.power:g}% power at the two-sided {ALPHA:.0%} level{family}, "
            f"with both sides on the same tasks, correlated at {correlation:.2g}."
        )
