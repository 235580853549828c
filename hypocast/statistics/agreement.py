"""How far the judges agree, over all hypotheses."""

from collections.abc import Iterator
from itertools import combinations

from hypocast.judging.majority import votes_needed
from hypocast.statistics.estimate import THRESHOLDS, Estimate, Rows
from hypocast.statistics.measures import fleiss_kappa, kappa_between
from hypocast.statistics.outcomes import MISSING
from hypocast.statistics.samples import Sample
from hypocast.statistics.view import View

_NO_VARIATION = "The verdicts never vary, or no hypothesis has them all."
_NOT_SCORED = "No hypothesis has the verdicts needed."


def judge_agreement(view: View) -> Iterator[Estimate]:
    for judge in view.scores.judges:
        yield from _one_judge(view, judge)
    for pair in combinations(view.scores.judges, 2):
        yield from _two_judges(view, *pair)
    yield from _deciding_judges(view)


def _one_judge(view: View, judge: str) -> Iterator[Estimate]:
    scores = view.scores.of(judge)
    sample = Sample(view.bootstrap, view.task, scores != MISSING)
    rows = Rows("judge", subject=judge, n_tasks=sample.clusters)
    yield rows.exact("missing", (scores == MISSING).sum())
    yield rows.exact("distinct_scores", len(set(scores[sample.within])))
    for threshold in THRESHOLDS:
        votes, scored = sample.totals(scores >= getattr(view.design.thresholds, threshold), 1)
        yield rows.at(threshold=threshold).ratio("yes_rate", votes, scored, _NOT_SCORED)


def _two_judges(view: View, first: str, second: str) -> Iterator[Estimate]:
    one, other = view.scores.of(first), view.scores.of(second)
    sample = Sample(view.bootstrap, view.task, (one != MISSING) & (other != MISSING))
    rows = Rows("judge_agreement", subject=f"{first} vs {second}", n_tasks=sample.clusters)
    for metric, power in (("linear_weighted_kappa", 1), ("quadratic_weighted_kappa", 2)):
        yield rows.estimate(metric, kappa_between(sample, one, other, power), _NO_VARIATION)
    for threshold in THRESHOLDS:
        least, at = getattr(view.design.thresholds, threshold), rows.at(threshold=threshold)
        votes = (one >= least, other >= least)
        yield at.estimate("cohen_kappa", kappa_between(sample, *votes), _NO_VARIATION)
        yield sample.share(at, "agreement", votes[0] == votes[1], _NOT_SCORED)


def _deciding_judges(view: View) -> Iterator[Estimate]:
    outcomes, seats = view.outcomes, view.design.deciding
    sample = Sample(view.bootstrap, view.task, (outcomes.missing == 0) & (outcomes.seats == seats))
    for threshold in THRESHOLDS:
        rows = Rows("judge_agreement", "", "", "deciding", threshold, n_tasks=sample.clusters)
        votes = outcomes.votes[threshold]
        reason = _NO_VARIATION if seats > 1 else "One judge decides alone."
        yield rows.estimate("fleiss_kappa", fleiss_kappa(sample, votes, seats), reason)
        close = (votes == votes_needed(seats)) | (votes == votes_needed(seats) - 1)
        yield sample.share(rows, "one_vote_flips", close, _NOT_SCORED)
