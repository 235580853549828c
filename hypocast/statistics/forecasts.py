"""Each predictor's forecasts as arrays over all hypotheses."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from hypocast.results.rows import PredictionRow
from hypocast.selection.rule import GAP, Mask, Votes, vote_code


@dataclass(frozen=True)
class Forecasts:
    """One predictor's answers to one prompt."""

    vote: Votes
    probability: NDArray[np.float64]
    """NaN where none was stated."""
    recovered: Mask
    answered_at: NDArray[np.float64]
    """Seconds since 1970; NaN where unknown."""


def index_forecasts(
    predictions: Iterable[PredictionRow], index: Mapping[str, int]
) -> dict[tuple[str, str], Forecasts]:
    grouped: dict[tuple[str, str], list[PredictionRow]] = defaultdict(list)
    for row in predictions:
        grouped[row.predictor, row.prompt].append(row)
    return {key: _as_arrays(grouped[key], index) for key in sorted(grouped)}


def _as_arrays(rows: list[PredictionRow], index: Mapping[str, int]) -> Forecasts:
    size = len(index)
    found = Forecasts(
        vote=np.full(size, GAP, np.int8),
        probability=np.full(size, np.nan),
        recovered=np.zeros(size, bool),
        answered_at=np.full(size, np.nan),
    )
    places = np.array([index[row.hypothesis_id] for row in rows])
    found.vote[places] = [vote_code(row.answer or row.status) for row in rows]
    found.probability[places] = np.array([row.probability for row in rows], np.float64)
    found.recovered[places] = [row.parsing == "recovered" for row in rows]
    found.answered_at[places] = [
        r.answered_at.timestamp() if r.answered_at else np.nan for r in rows
    ]
    return found
