"""What later papers and lab results say of the registered hypotheses."""

from collections.abc import Iterator

from hypocast.report.context import FollowUp
from hypocast.report.exhibits import Column, Figure, Section, Statement, Table, joined, sentence
from hypocast.report.figures.bars import Bar, draw_bars
from hypocast.report.figures.canvas import BLUE, ORANGE, PALE
from hypocast.report.lookup import Statistics
from hypocast.report.numbers import Shown, counted, long_date
from hypocast.statistics.estimate import Estimate

_ALL_EVIDENCE = "follow_up"
_EVIDENCE = {
    _ALL_EVIDENCE: "all",
    "follow_up_blind": "without people's records",
    "follow_up_independent": "also without the source authors",
}
_SIDES = [
    f"{group}: {side}" for group in ("unmatched", "matched") for side in ("selected", "rejected")
]
_STATES = {"supported": BLUE, "contradicted": ORANGE, "unknown": PALE}


def follow_up_section(follow_up: FollowUp | None, *, simulated: bool) -> Section:
    stats = Statistics(follow_up.estimates if follow_up else (), simulated=simulated)
    return Section(
        "follow-up",
        "Follow-up",
        "Registered hypotheses are compared with evidence that became public later. The main "
        "comparison is among those that did not match their task's paper, because a paper's "
        "sequels would support a match without anything having been foreseen. No publication "
        "means unknown, never refuted.",
        [_figure(stats), _states(stats), _differences(stats)],
    )


def follow_up_findings(follow_up: FollowUp | None) -> Iterator[Statement]:
    if not follow_up:
        return
    stats = Statistics(follow_up.estimates)
    sides = [
        sentence(
            "Of the {} {}: {} supported, {} contradicted, {} unknown.",
            Shown(row, "count"),
            row.subject.partition(": ")[2],
            *(Shown(each, "count") for each in _counts(stats, row)),
        )
        for row in _registered(stats)
        if row.subject.startswith("unmatched")
    ]
    gain = stats.get(_ALL_EVIDENCE, "share_supported", subject="unmatched: selected - rejected")
    stage = "This is the final analysis." if follow_up.final else "This is an interim analysis."
    day = long_date(follow_up.day)
    text = joined(
        f"Registered hypotheses that had not matched their paper were followed to {day}."
        if sides
        else "Every registered hypothesis may already have matched its paper, so none is a test.",
        *sides,
        sentence("The share supported, selected less rejected, is {}.", Shown(gain, "points"))
        if gain and gain.value is not None and gain.ci_low is not None
        else "Too few have been tested to compare the two sides." * bool(sides),
        stage,
    )
    yield Statement("What later papers say", text, section="follow-up")


def _registered(stats: Statistics) -> list[Estimate]:
    found = (stats.get(_ALL_EVIDENCE, "registered", subject=side) for side in _SIDES)
    return [row for row in found if row and row.value]


def _counts(stats: Statistics, registered: Estimate) -> list[Estimate]:
    return [row for state in _STATES if (row := stats.beside(registered, state))]


def _figure(stats: Statistics) -> Figure | None:
    bars = [
        Bar(
            row.subject,
            {each.metric: each.value or 0 for each in _counts(stats, row)},
            Shown(row, "count").value,
        )
        for row in _registered(stats)
    ]
    if not bars:
        return None
    return Figure(
        name="follow-up",
        title="States of the registered hypotheses",
        caption="After the latest round. Papers are model-labelled, unless a person corrected "
        "them. A hypothesis with evidence both ways is unknown.",
        description=" ".join(
            f"{bar.name}: {', '.join(counted(n, s, s) for s, n in bar.parts.items())}."
            for bar in bars
        ),
        svg=draw_bars(bars, _STATES, "Hypotheses", simulated=stats.simulated),
    )


def _states(stats: Statistics) -> Table:
    return Table(
        name="follow-up",
        title="Selected and rejected hypotheses in later evidence",
        caption="Researchers choose what to test, so read the share supported beside the share "
        "tested. “Matched” includes hypotheses whose match is undecided.",
        columns=[
            Column("Hypotheses"),
            *(Column(name.capitalize(), "count") for name in ("registered", *_STATES)),
            Column("Share tested", "percent"),
            Column("Supported, of decided", "percent"),
        ],
        rows=[
            [
                row.subject,
                row,
                *(stats.beside(row, m) for m in (*_STATES, "share_tested", "share_supported")),
            ]
            for row in _registered(stats)
        ],
    )


def _differences(stats: Statistics) -> Table:
    return Table(
        name="follow-up-differences",
        title="Selected less rejected hypotheses",
        caption="Intervals are over tasks, and are not adjusted for looking after every round.",
        columns=[
            Column("Hypotheses"),
            Column("Evidence"),
            Column("Share tested", "points"),
            Column("Supported, of decided", "points"),
        ],
        rows=[
            [group, evidence, row, stats.beside(row, "share_supported")]
            for group in ("unmatched", "matched")
            for analysis, evidence in _EVIDENCE.items()
            if (row := stats.get(analysis, "share_tested", subject=f"{group}: selected - rejected"))
        ],
        folded=True,
    )
