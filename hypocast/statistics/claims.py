"""Forecasts of claims that papers confirm or refute. Papers are resampled, with both claims."""

from collections.abc import Iterator

import numpy as np

from hypocast.selection.rule import GAP, NO, YES, Mask, Votes, vote_code
from hypocast.statistics.estimate import Estimate, Rows, skipped
from hypocast.statistics.measures import ppv_at_prevalence
from hypocast.statistics.samples import BASIC_MEASURES, Sample
from hypocast.statistics.view import View, in_order

_MEASURES = (*BASIC_MEASURES, "accuracy", "balanced_accuracy")


class _Claims:
    def __init__(self, view: View) -> None:
        self.view = view
        self.rows = sorted(view.results.claims, key=lambda row: row.claim_id)
        papers = {id_: at for at, id_ in enumerate(in_order(row.paper_id for row in self.rows))}
        self.paper = np.array([papers[row.paper_id] for row in self.rows], np.intp)
        self.confirmed = np.array([row.label == "confirmed" for row in self.rows], bool)
        self.favourable = np.array([vote_code(row.favourable) for row in self.rows], np.int8)

    def answerers(self) -> dict[str, Votes]:
        """Each predictor, the ways of combining them, and the controls."""
        results = self.view.results
        answers = {(row.predictor, row.claim_id): row.answer for row in results.claim_predictions}
        found = {
            name: np.array([vote_code(answers.get((name, r.claim_id))) for r in self.rows], np.int8)
            for name in sorted({name for name, _ in answers})
        }
        panel = np.array(
            [v for name, v in found.items() if name not in self.view.repeats and (v >= NO).any()]
        )
        if len(panel):
            yeses, complete = (panel == YES).sum(axis=0), (panel >= NO).all(axis=0)
            least = {"any": 1, "majority": len(panel) // 2 + 1, "unanimous": len(panel)}
            for name, needed in least.items():
                found[name] = np.where(complete, yeses >= needed, GAP).astype(np.int8)
        coins = {row.item_id: row.answer for row in results.random_control}
        tossed = np.array([vote_code(coins.get(row.claim_id)) for row in self.rows], np.int8)
        controls = {"random_control": tossed, "favourable": self.favourable}
        return found | {name: votes for name, votes in controls.items() if (votes >= NO).any()}

    def estimates(self, rows: Rows, votes: Votes, within: Mask) -> Iterator[Estimate]:
        sample = Sample(self.view.bootstrap, self.paper, within)
        table = sample.confusion(votes == YES, self.confirmed)
        yield from table.estimates(rows.at(n_tasks=sample.clusters), _MEASURES)
        yield from self._pairs(rows, votes, within)

    def _pairs(self, rows: Rows, votes: Votes, within: Mask) -> Iterator[Estimate]:
        claims, confirmed, right = (
            np.bincount(self.paper, within & holds)
            for holds in (within, self.confirmed, (votes == YES) == self.confirmed)
        )
        right = right[(claims == 2) & (confirmed == 1)]
        both, neither, pairs = self.view.bootstrap.totals(right == 2, right == 0, right >= 0)
        rows, reason = rows.at(n_tasks=len(right)), "No paper has both its claims answered."
        yield rows.ratio("pair_correct", both, pairs, reason)
        yield rows.ratio("pair_reversed", neither, pairs, reason)

    def at_prevalences(self, rows: Rows, votes: Votes) -> Iterator[Estimate]:
        sample = Sample(self.view.bootstrap, self.paper, votes >= NO)
        table = sample.confusion(votes == YES, self.confirmed)
        sensitivity, specificity = table.draws("sensitivity"), table.draws("specificity")
        for prevalence in sorted(set(self.view.settings.prevalences)):
            yield rows.at(n_tasks=sample.clusters).estimate(
                f"ppv_at_{prevalence}",
                ppv_at_prevalence(sensitivity, specificity, prevalence),
                "Nothing got a yes, or only one kind of claim occurs.",
            )


def claims(view: View) -> Iterator[Estimate]:
    if not any(row.answer for row in view.results.claim_predictions):
        yield skipped("claim_predictions", "There are no answers in claim_predictions.csv.")
    found = _Claims(view)
    signed = found.favourable >= NO
    for subject, votes in found.answerers().items():
        yield from found.estimates(Rows("claims", subject=subject), votes, votes >= NO)
        yield from found.at_prevalences(Rows("claims_prevalence", subject=subject), votes)
        if signed.any():
            rows = Rows("claims_signed", subject=subject)
            yield from found.estimates(rows, votes, signed & (votes >= NO))
