"""P-values. All are two-sided."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike, NDArray

from hypocast.statistics.estimate import Estimate
from hypocast.statistics.resampling import Draws

_MOST_PAIRS_ENUMERATED = 16
_TOLERANCE = 1e-9


def paired_permutation_p(differences: ArrayLike, draws: int, seed: int) -> float:
    """Tests the sum of paired differences by swapping the two sides of whole pairs."""
    signed = np.asarray(differences, dtype=np.float64)
    sizes = np.abs(signed[np.abs(signed) > _TOLERANCE]).round(12)
    observed = abs(signed.sum()) - _TOLERANCE
    if len(sizes) <= _MOST_PAIRS_ENUMERATED:
        sums = np.zeros(1)
        for size in sizes:
            sums = np.concatenate([sums + size, sums - size])
        return float(np.mean(np.abs(sums) >= observed))
    # Of the pairs that differ by the same amount, only the number swapped matters.
    random = np.random.default_rng(seed)
    sums = np.zeros(draws)
    for size, pairs in zip(*np.unique(sizes, return_counts=True), strict=True):
        sums += size * (2 * random.binomial(pairs, 0.5, draws) - pairs)
    return float((np.sum(np.abs(sums) >= observed) + 1) / (draws + 1))


def correlation_permutation_p(
    first: NDArray[np.float64], second: NDArray[np.float64], draws: int, seed: int
) -> float:
    """Tests a correlation by shuffling one variable. Pass ranks for Spearman's."""
    first, second = first - first.mean(), second - second.mean()
    observed = abs(first @ second) * (1 - _TOLERANCE) - _TOLERANCE
    random = np.random.default_rng(seed)
    step = max(1, 200_000 // len(first))
    as_extreme = 0
    for start in range(0, draws, step):
        shuffled = random.permuted(np.tile(first, (min(step, draws - start), 1)), axis=1)
        as_extreme += int(np.sum(np.abs(shuffled @ second) >= observed))
    return (as_extreme + 1) / (draws + 1)


def bootstrap_p(difference: Draws) -> float | None:
    """Twice the share of resamples on the far side of zero; None if they do not vary."""
    defined = difference[1:][np.isfinite(difference[1:])]
    if not len(defined) or np.ptp(defined) < _TOLERANCE:
        return None
    beyond = min(int(np.sum(defined <= _TOLERANCE)), int(np.sum(defined >= -_TOLERANCE)))
    return min(1.0, 2 * (beyond + 1) / (len(defined) + 1))


def with_holm(estimates: Iterable[Estimate], family_size: int | None = None) -> list[Estimate]:
    """Fills `p_holm`, taking the rows that have a p-value as one family."""
    # statsmodels has this, but runs a full garbage collection on every call.
    rows = list(estimates)
    tested = sorted((row.p_value, at) for at, row in enumerate(rows) if row.p_value is not None)
    size = max(family_size or 0, len(tested))
    adjusted = 0.0
    for rank, (p_value, at) in enumerate(tested):
        adjusted = min(1.0, max(adjusted, (size - rank) * p_value))
        rows[at] = replace(rows[at], p_holm=adjusted)
    return rows
