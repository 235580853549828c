"""The cluster bootstrap, as one matrix of weights.

A weight says how often a resample holds a cluster (a task, a paper, a keyword). The matrix depends
only on the seed and the number of clusters, so all statistics of the same clusters share their
resamples and any two of them can be subtracted.

`Draws` are a statistic's values along the first axis: at 0 on the data as they are, then on each
resample. A formula written once therefore gives both the estimate and its interval.
"""

from collections.abc import Callable, Iterator

import numpy as np
from numpy.typing import ArrayLike, NDArray

Draws = NDArray[np.float64]
Indices = NDArray[np.intp]
Weights = NDArray[np.uint8]
"""A byte is enough: the chance that a resample holds one cluster 256 times is below 1e-500."""

_CHUNK_CELLS = 2_000_000
_HOT_CELLS = 400_000
"""So many weights stay in the processor's cache between their conversion and their use."""
_CACHE_BYTES = 500_000_000
_CLUSTERS_FOR_ONE_PRODUCT = 256
_MANY_CLUSTERS = 1024


class Bootstrap:
    """Resamples of whole clusters, which callers must number in a sorted order."""

    def __init__(self, resamples: int, seed: int) -> None:
        self.resamples = resamples
        self.seed = seed
        self._matrices: dict[tuple[int, int], Weights] = {}

    def weights(self, clusters: int, width: int = 0) -> Iterator[NDArray[np.float64]]:
        """The matrix [1 + resamples, clusters] in chunks of rows; its first row is all ones.

        `width` is how many numbers the caller derives from each row, so that chunks stay small.
        """
        matrix = self._matrix(clusters)
        step = max(1, _CHUNK_CELLS // max(clusters, width, 1))
        for start in range(0, len(matrix), step):
            yield matrix[start : start + step].astype(np.float64)

    def totals(self, *columns: ArrayLike) -> Draws:
        """The sum over clusters of each column, which has one value per cluster.

        Returns:
            [columns, 1 + resamples], to be unpacked into one `Draws` per column.
        """
        values = np.array(columns, dtype=np.float64)
        clusters = values.shape[1]
        # Single precision is twice as quick, and exact while every sum is a small whole number.
        exact = (values == values.round()).all() and abs(values).max(initial=0) * clusters < 2**24
        factors = values.astype(np.float32 if exact else np.float64)
        matrix = self._matrix(clusters)
        sums = np.empty((len(values), len(matrix)))
        step = max(1, _HOT_CELLS // max(clusters, 1))
        for start in range(0, len(matrix), step):
            chunk = matrix[start : start + step].astype(factors.dtype)
            # Over many clusters, a product for each column is quicker than one for all.
            few = clusters < _CLUSTERS_FOR_ONE_PRODUCT
            sums[:, start : start + step] = (
                factors @ chunk.T if few else [chunk @ f for f in factors]
            )
        return sums

    def of_counts(
        self,
        cluster: Indices,
        cell: Indices,
        shape: tuple[int, ...],
        statistic: Callable[[NDArray[np.float64]], Draws],
    ) -> Draws:
        """A statistic of a table of counts, for tables too large to keep for every resample.

        Args:
            cluster: Each item's cluster; only those that occur are resampled.
            cell: Each item's flat position in the table.
            shape: The table's shape.
            statistic: Takes counts [*shape, n] and returns [n].
        """
        from scipy.sparse import csr_array

        present, column = np.unique(cluster, return_inverse=True)
        cells = int(np.prod(shape))
        counts = csr_array((np.ones(len(cell)), (cell, column)), shape=(cells, len(present)))
        chunks = self.weights(len(present), cells)
        tables = (np.asarray(counts @ chunk.T).reshape(*shape, len(chunk)) for chunk in chunks)
        return np.concatenate([statistic(table) for table in tables])

    def _matrix(self, clusters: int, picks: int | None = None) -> Weights:
        """Each resample picks as many clusters as there are, unless `picks` says otherwise."""
        key = (clusters, picks or clusters)
        matrix = self._matrices.pop(key, None)
        if matrix is None:
            large = picks is None and clusters >= _MANY_CLUSTERS
            matrix = self._derive(clusters) if large else self._draw(*key)
        while sum(kept.nbytes for kept in self._matrices.values()) > _CACHE_BYTES:
            del self._matrices[next(iter(self._matrices))]
        self._matrices[key] = matrix
        return matrix

    def _draw(self, clusters: int, picks: int) -> Weights:
        matrix = np.ones((1 + self.resamples, clusters), dtype=np.uint8)
        if clusters > 1:
            random = np.random.default_rng([self.seed, picks])
            step = max(1, _HOT_CELLS // 4 // clusters)
            for start in range(1, len(matrix), step):
                block = matrix[start : start + step]
                picked = random.integers(clusters, size=(len(block), picks))
                picked += np.arange(len(block))[:, None] * clusters
                block[:] = np.bincount(picked.ravel(), minlength=block.size).reshape(block.shape)
        return matrix

    def _derive(self, clusters: int) -> Weights:
        """Gaps give a large cohort hundreds of similar sizes, too many to keep or to draw afresh.

        So neighbouring sizes share one draw of slightly too few picks among slightly too many
        clusters. Dropping the spare clusters and adding the picks still owed leaves `clusters`
        independent, uniform picks, exactly as a draw of its own would.
        """
        band = 2 ** (clusters.bit_length() - 5)
        picks = clusters - clusters % band
        shared = self._matrix(picks + band, picks)
        matrix = shared[:, :clusters].copy()
        owed = clusters - picks + shared[1:, clusters:].sum(axis=1, dtype=np.intp)
        cells = np.repeat(np.arange(1, len(matrix)) * clusters, owed)
        cells += np.random.default_rng([self.seed, clusters, 1]).integers(clusters, size=len(cells))
        np.add.at(matrix.reshape(-1), cells, np.uint8(1))
        return matrix


def divide(numerator: ArrayLike, denominator: ArrayLike) -> Draws:
    """A ratio that is missing (NaN) where the denominator is zero."""
    below = np.asarray(denominator, dtype=np.float64)
    ratio: Draws = np.asarray(numerator, dtype=np.float64) / np.where(below == 0, np.nan, below)
    return ratio


def percentile_interval(resampled: NDArray[np.float64]) -> tuple[float, float] | None:
    """Percentiles 2.5 and 97.5 of finite values, or None when they leave no width."""
    if not len(resampled):
        return None
    # One sort is several times quicker than `np.percentile`, which this equals.
    ordered = np.sort(resampled)
    low, high = (_interpolated(ordered, share * (len(ordered) - 1)) for share in (0.025, 0.975))
    return (low, high) if high - low > 1e-12 else None


def _interpolated(ordered: NDArray[np.float64], position: float) -> float:
    below = int(position)
    above = min(below + 1, len(ordered) - 1)
    return float(ordered[below] + (ordered[above] - ordered[below]) * (position - below))
