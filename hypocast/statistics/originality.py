"""Ratings of ideas by method, paired by keyword."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from math import fsum
from typing import TypeVar

import numpy as np

from hypocast.statistics.comparisons import method_pairs, paired_difference
from hypocast.statistics.estimate import Estimate, Rows, skipped
from hypocast.statistics.resampling import divide
from hypocast.statistics.significance import with_holm
from hypocast.statistics.view import View, in_order

Key = TypeVar("Key")

RATINGS = ("originality", "feasibility", "clarity")


def means(values: Iterable[tuple[Key, float]]) -> dict[Key, float]:
    """The mean for each key, to the same last digit in any order."""
    grouped: dict[Key, list[float]] = defaultdict(list)
    for key, value in values:
        grouped[key].append(value)
    return {key: fsum(found) / len(found) for key, found in grouped.items()}


def outside_means(
    view: View, ratings: Iterable[tuple[str, str, float | None]], generator_of: Mapping[str, str]
) -> dict[str, float]:
    """Each item's mean rating from other vendors' judges, given (item, judge, rating).

    Where the study allows it, an item that no outside judge rated takes its own vendor's rating.
    """
    outside: list[tuple[str, float]] = []
    own: list[tuple[str, float]] = []
    for item, judge, value in ratings:
        if value is not None:
            same = view.vendors.get(judge) == view.vendors.get(generator_of[item])
            (own if same else outside).append((item, value))
    return (means(own) if view.design.allow_same_vendor else {}) | means(outside)


def originality(view: View) -> Iterator[Estimate]:
    differences: list[Estimate] = []
    scales = {metric: _by_keyword(view, metric) for metric in (*RATINGS, "difference")}
    if not any(scales.values()):
        yield skipped("originality", "No idea was rated by a judge from another vendor.")
    for metric, scores in scales.items():
        name = "diversity" if metric == "difference" else metric
        for (generator, method), rated in sorted(scores.items()):
            values = [rated[keyword] for keyword in in_order(rated)]
            mean = divide(*view.bootstrap.totals(values, np.ones(len(values))))
            yield Rows("originality", generator, method, n_tasks=len(values)).estimate(
                name, mean, ""
            )
        for generator in sorted({generator for generator, _ in scores}):
            for one, other in method_pairs(m for owner, m in scores if owner == generator):
                first, second = scores[generator, one], scores[generator, other]
                gained = [
                    first[word] - second[word] for word in in_order(first.keys() & second.keys())
                ]
                rows = Rows("originality_difference", generator, one, other)
                differences.append(paired_difference(view, rows, name, np.array(gained)))
    yield from with_holm(differences, view.settings.originality_family)


def _by_keyword(view: View, metric: str) -> dict[tuple[str, str], dict[str, float]]:
    """For each generator and method, the mean over each keyword's ideas."""
    ideas = {row.idea_id: row for row in view.results.ideas}
    ratings = ((row.idea_id, row.judge, getattr(row, metric)) for row in view.results.idea_ratings)
    rated = outside_means(view, ratings, {id_: idea.generator for id_, idea in ideas.items()})
    keyed = (((ideas[i].generator, ideas[i].method, ideas[i].keyword), v) for i, v in rated.items())
    found: dict[tuple[str, str], dict[str, float]] = defaultdict(dict)
    for (generator, method, keyword), mean in means(keyed).items():
        found[generator, method][keyword] = mean
    return found
