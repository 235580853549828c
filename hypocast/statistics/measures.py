"""Measures of agreement and ranking as functions of counts, whose last axis runs over draws."""

import numpy as np
from numpy.typing import NDArray

from hypocast.selection.rule import Mask
from hypocast.statistics.resampling import Draws, divide
from hypocast.statistics.samples import Sample

Counts = NDArray[np.float64]


def kappa(table: Counts, power: int = 0) -> Draws:
    """Cohen's kappa of [first's grade, second's grade, draws].

    Disagreement is weighted by distance to the `power`: 1 is linear, 2 quadratic, 0 unweighted.
    """
    grades = np.arange(len(table))
    distance = np.abs(grades[:, None] - grades)
    cost = np.where(distance > 0, distance**power, 0).astype(np.float64)
    observed = np.tensordot(cost, table, axes=2) * table.sum(axis=(0, 1))
    expected = (table.sum(axis=1) * (cost @ table.sum(axis=0))).sum(axis=0)
    return 1 - divide(observed, expected)


def kappa_between(
    sample: Sample, first: NDArray[np.generic], second: NDArray[np.generic], power: int = 0
) -> Draws:
    """Cohen's kappa of two raters' grades, which are booleans or whole numbers from 0."""
    one, other = (grades[sample.within].astype(np.intp) for grades in (first, second))
    size = int(max(one.max(initial=1), other.max(initial=1))) + 1
    return sample.bootstrap.of_counts(
        sample.cluster, one * size + other, (size, size), lambda table: kappa(table, power)
    )


def fleiss_kappa(sample: Sample, votes: NDArray[np.int64], raters: int) -> Draws:
    """Fleiss' kappa of yes-or-no votes, from each item's number of yeses."""
    items, yeses, split_pairs = sample.totals(1, votes, votes * (raters - votes))
    share = divide(yeses, items * raters)
    return 1 - divide(split_pairs, items * raters * (raters - 1) * share * (1 - share))


def auc(sample: Sample, score: NDArray[np.float64], truth: Mask) -> Draws:
    """The chance that a true item scores above a false one, ties counting half."""
    scores, truths = score[sample.within], truth[sample.within]
    # Scores that lie between the same two true items are alike, which keeps the table small.
    marks = np.unique(scores[truths])
    level = np.searchsorted(marks, scores, "left") + np.searchsorted(marks, scores, "right")

    def area(table: Counts) -> Draws:
        false, true = table[:, 0], table[:, 1]
        below = false.cumsum(axis=0) - false / 2
        return divide((true * below).sum(axis=0), true.sum(axis=0) * false.sum(axis=0))

    shape = (2 * len(marks) + 1, 2)
    return sample.bootstrap.of_counts(sample.cluster, level * 2 + truths, shape, area)


def centred_ranks(counts: Counts) -> Counts:
    """Each level's mid-rank less the mean rank, from counts of [levels in order, ...]."""
    ranks: Counts = counts.cumsum(axis=0) - counts / 2 - counts.sum(axis=0) / 2
    return ranks


def spearman(table: Counts) -> Draws:
    """Spearman's correlation of [first's level, second's level, draws]."""
    firsts, seconds = table.sum(axis=1), table.sum(axis=0)
    one, other = centred_ranks(firsts), centred_ranks(seconds)
    spread = (firsts * one**2).sum(axis=0) * (seconds * other**2).sum(axis=0)
    return divide(np.einsum("ijd,id,jd->d", table, one, other), np.sqrt(spread))


def matches_in_top(items: Counts, matches: Counts, length: Draws) -> Draws:
    """Matches expected among the first `length` items of [levels, best first, draws].

    The level at which the list ends contributes in proportion, so ties are shared.
    """
    taken = np.clip(length - (items.cumsum(axis=0) - items), 0, items)
    expected: Draws = (taken * matches / np.maximum(items, 1)).sum(axis=0)
    return expected


def ppv_at_prevalence(sensitivity: Draws, specificity: Draws, prevalence: float) -> Draws:
    found = sensitivity * prevalence
    return divide(found, found + (1 - specificity) * (1 - prevalence))
