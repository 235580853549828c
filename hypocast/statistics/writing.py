"""The `statistics` table as a file."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

from hypocast.results.writing import write_rows
from hypocast.statistics.estimate import STATISTICS, Estimate


def write_statistics(estimates: Iterable[Estimate], path: Path) -> None:
    """Write `statistics.csv` with every digit; counts have no decimal point."""
    write_rows(STATISTICS, map(_with_whole_counts, estimates), path)


def _with_whole_counts(row: Estimate) -> Estimate:
    numbers = {"value": row.value, "numerator": row.numerator, "denominator": row.denominator}
    whole: dict[str, Any] = {k: int(n) for k, n in numbers.items() if n is not None and n == int(n)}
    return replace(row, **whole)
