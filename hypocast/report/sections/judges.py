"""How far the judges agree with each other, and with people."""

from hypocast.report.exhibits import Column, Figure, Section, Table
from hypocast.report.figures.canvas import BLUE, ORANGE
from hypocast.report.figures.intervals import Line, describe, draw_intervals
from hypocast.report.lookup import Statistics

_AGREEMENT = "judge_agreement"


def judges_section(stats: Statistics) -> Section:
    return Section(
        "judges",
        "Judges",
        "Every match is model-labelled. Kappa is agreement beyond chance: 0 is none and 1 is "
        "complete. Judges who agree can still be wrong together, which only people can show.",
        [_agreement_figure(stats), _each_judge(stats), _audit(stats), _pairs(stats)],
    )


def _agreement_figure(stats: Statistics) -> Figure | None:
    pairs = stats.rows(_AGREEMENT, "cohen_kappa")
    if all(row.value is None for row in pairs):
        return None
    rows = [("The deciding judges together", row) for row in stats.rows(_AGREEMENT, "fleiss_kappa")]
    blocks = [
        (
            heading,
            [
                Line("main", row, BLUE),
                Line("strict", stats.beside(row, threshold="strict"), ORANGE),
            ],
        )
        for heading, row in [*rows, *((row.subject, row) for row in pairs)]
    ]
    return Figure(
        name="judge-agreement",
        title="Agreement between judges",
        caption="Fleiss' kappa of the deciding judges and Cohen's kappa of each pair, on whether a "
        "hypothesis reaches the main or the strict threshold. Lines are 95% intervals over tasks.",
        description=describe(blocks, "score"),
        svg=draw_intervals(blocks, "Kappa", simulated=stats.simulated, unit="score"),
    )


def _each_judge(stats: Statistics) -> Table:
    return Table(
        name="judges",
        title="Each judge's votes",
        caption="The share of scored hypotheses at or above each threshold, over all generators.",
        columns=[
            Column("Judge"),
            Column("Main threshold", "percent"),
            Column("Strict threshold", "percent"),
            Column("Different scores used", "count"),
            Column("Not scored", "count"),
        ],
        rows=[
            [
                row.subject,
                row,
                stats.beside(row, threshold="strict"),
                *(stats.beside(row, metric) for metric in ("distinct_scores", "missing")),
            ]
            for row in stats.rows("judge", "yes_rate")
        ],
    )


def _audit(stats: Statistics) -> Table:
    return Table(
        name="audit",
        title="The judges against people",
        caption="People scored a blind sample, and their verdict is taken as the truth. Figures "
        "are at the main threshold, weighted back to all hypotheses.",
        columns=[
            Column("Judge"),
            Column("Agreement", "percent"),
            Column("Kappa", "score"),
            Column("Sensitivity", "percent"),
            Column("Specificity", "percent"),
        ],
        rows=[
            [
                "the deciding judges" if analysis == "audit_agreement" else row.subject,
                row,
                *(stats.beside(row, m) for m in ("kappa", "sensitivity", "specificity")),
            ]
            for analysis in ("audit_agreement", "audit_judge")
            for row in stats.rows(analysis, "agreement")
        ],
    )


def _pairs(stats: Statistics) -> Table:
    return Table(
        name="judge-pairs",
        title="Agreement of each pair of judges",
        caption="Weighted kappa is on the scores from 0 to 5, with quadratic weights.",
        columns=[
            Column("Pair"),
            Column("Same vote", "percent"),
            Column("Kappa, main", "score"),
            Column("Kappa, strict", "score"),
            Column("Weighted kappa", "score"),
        ],
        rows=[
            [
                row.subject,
                stats.beside(row, "agreement"),
                row,
                stats.beside(row, threshold="strict"),
                stats.beside(row, "quadratic_weighted_kappa"),
            ]
            for row in stats.rows(_AGREEMENT, "cohen_kappa")
        ],
        folded=True,
    )
