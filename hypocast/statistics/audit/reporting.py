"""The audit as rows of the `statistics` table."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from hypocast.selection.rule import Mask
from hypocast.statistics.audit.correction import (
    PeoplesRates,
    PeoplesScores,
    peoples_rates,
    stratum_totals,
)
from hypocast.statistics.audit.strata import judged, judges_call_a_match, selected_by, strata_of
from hypocast.statistics.estimate import THRESHOLDS, Estimate, Rows, Threshold, sentences, skipped
from hypocast.statistics.measures import kappa
from hypocast.statistics.outcomes import MISSING
from hypocast.statistics.provenance import evidence_for, weakest
from hypocast.statistics.resampling import Draws, Indices, divide, percentile_interval
from hypocast.statistics.samples import Confusion
from hypocast.statistics.view import Group, View

_MOST_UNHEARD = 0.1
_SHARED_RATES = "Assumes that judges err alike for all generators and methods."


def estimates(view: View) -> Iterator[Estimate]:
    """The judges' agreement with people, and match rates and PPV as people would find them."""
    scores, population = PeoplesScores.of(view), judged(view)
    if not scores.weight[population].any():
        yield skipped("audit", "No person has scored a sample of the judged hypotheses.")
        return
    note = sentences(*_caveats(view, population))
    rows = Rows("audit_agreement", n_tasks=len(view.task_ids), note=note)
    yield rows.exact(
        "scored", int(np.count_nonzero(scores.weight)), denominator=float(len(view.results.audit))
    )
    strata = strata_of(view)
    for threshold in THRESHOLDS:
        audit = _Audit(view, strata, scores, threshold, rows.at(threshold=threshold))
        rates = peoples_rates(view, strata, scores, population, threshold)
        yield from audit.panel_agreement(population, rates)
        yield from audit.each_judge()
        yield from audit.match_rates(population, rates)
        for name in view.design.named_rules:
            yield from audit.ppv(name, population)


def _caveats(view: View, population: Mask) -> Iterator[str]:
    drawn = view.results.audit
    stood_for, present = round(sum(row.weight for row in drawn)), population.sum()
    if stood_for != present:
        yield (
            f"The sample stands for {stood_for} hypotheses, but {present} are judged now; "
            "its error rates are applied to them all."
        )
    if unscored := sum(row.score is None for row in drawn):
        yield f"Assumes that the unscored rows ({unscored} of {len(drawn)}) are like the rest."


@dataclass(frozen=True)
class _Audit:
    """The audit at one threshold."""

    view: View
    strata: Indices
    scores: PeoplesScores
    threshold: Threshold
    rows: Rows

    def panel_agreement(self, population: Mask, rates: PeoplesRates) -> Iterator[Estimate]:
        sizes = stratum_totals(self.view, self.strata, population)
        called = judges_call_a_match(self.threshold)

        def figures(rate: Draws) -> dict[str, Draws]:
            yes, no = sizes * rate, sizes * (1 - rate)
            cells = (yes[called], no[called], yes[~called], no[~called])
            return _agreement(Confusion(*(cell.sum(axis=0) for cell in cells)))

        plain, doubting = map(figures, rates.both)
        rows = self.rows.at(subject="panel")
        for metric in plain:
            yield _corrected(rows, metric, [plain[metric], doubting[metric]], sizes, rates)

    def each_judge(self) -> Iterator[Estimate]:
        view, people = self.view, self.scores.match(self.view, self.threshold)
        for judge in view.scores.judges:
            given = view.scores.of(judge)
            vote = given >= getattr(view.design.thresholds, self.threshold)
            weight = self.scores.weight * (given != MISSING)
            cells = (vote & people, vote & ~people, ~vote & people, ~vote & ~people)
            sums = (np.bincount(view.task, weight * cell, len(view.task_ids)) for cell in cells)
            rows = self.rows.at(analysis="audit_judge", subject=judge)
            for metric, draws in _agreement(Confusion(*view.bootstrap.totals(*sums))).items():
                yield rows.estimate(metric, draws, "The scored hypotheses do not define it.")

    def match_rates(self, population: Mask, rates: PeoplesRates) -> Iterator[Estimate]:
        for rows, groups, within in self._parts(population):
            asked = np.sum([group.asked for group in groups], axis=0)
            (slots,) = self.view.bootstrap.totals(asked * self.view.design.set_size)
            sizes = stratum_totals(self.view, self.strata, within)
            draws = [divide((sizes * rate).sum(axis=0), slots) for rate in rates.both]
            pool = rows.at(subject="pool", n_tasks=int(np.count_nonzero(asked)))
            yield _corrected(pool, "match_rate", draws, sizes, rates)

    def ppv(self, rule_name: str, population: Mask) -> Iterator[Estimate]:
        view = self.view
        selected = population & selected_by(view, view.design.named_rules[rule_name].rule)
        rates = peoples_rates(view, self.strata, self.scores, selected, self.threshold)
        for rows, groups, within in self._parts(selected):
            listed = [group for group in groups if within[group.span].any()]
            if listed:
                evidence = weakest(evidence_for(view, rule_name, group) for group in listed)
                rows = rows.at(subject=rule_name, rule=rule_name, evidence=evidence)
                sizes = stratum_totals(view, self.strata, within)
                length = sizes.sum(axis=0)
                draws = [divide((sizes * rate).sum(axis=0), length) for rate in rates.both]
                yield _corrected(rows, "ppv", draws, sizes, rates)

    def _parts(self, hypotheses: Mask) -> Iterator[tuple[Rows, Sequence[Group], Mask]]:
        """All generators and methods together, then each apart."""
        groups = [group for group in self.view.groups if self.view.judged(group)]
        rows = self.rows.at(analysis="audit_corrected")
        yield rows, groups, hypotheses
        for group in groups:
            within = np.zeros_like(hypotheses)
            within[group.span] = hypotheses[group.span]
            own = rows.at(generator=group.generator, method=group.method)
            yield own.noting(_SHARED_RATES if len(groups) > 1 else ""), [group], within


def _agreement(table: Confusion) -> dict[str, Draws]:
    """From a table in which people's verdict is the truth."""
    square = np.array([[table.true_yes, table.false_yes], [table.false_no, table.true_no]])
    return {
        "agreement": table.draws("accuracy"),
        "kappa": kappa(square),
        "sensitivity": table.draws("sensitivity"),
        "specificity": table.draws("specificity"),
    }


def _corrected(
    rows: Rows, metric: str, draws: Sequence[Draws], sizes: Draws, rates: PeoplesRates
) -> Estimate:
    """A figure from its plain and its doubting draws. The interval spans both of theirs.

    The halves added to every stratum pull towards 1/2 together, so the doubting interval alone
    would miss a truth near 0 or 1.
    """
    unheard, total = sizes[~rates.heard, 0].sum(), sizes[:, 0].sum()
    lack = f"{unheard:.0f} of {total:.0f} hypotheses are in strata that no person scored"
    if unheard > _MOST_UNHEARD * total:
        return rows.empty(metric, f"{lack}. Score more of the sheet, or draw another sample.")
    if unheard:
        rows = rows.noting(f"{lack}: they keep the judges' verdict, and widen the interval.")
    plain, doubting = (each[:1] if rows.n_tasks == 1 else each for each in draws)
    row = rows.estimate(metric, doubting, "People or judges gave only one kind of verdict.")
    if row.value is None or row.ci_low is None or row.ci_high is None:
        return row
    others = percentile_interval(plain[1:][np.isfinite(plain[1:])]) or ()
    ends = (row.value, row.ci_low, row.ci_high, *others)
    return replace(row, ci_low=min(ends), ci_high=max(ends))
