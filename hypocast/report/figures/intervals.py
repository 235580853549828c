"""Estimates with their intervals, one to a line, under headings."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from hypocast.report.figures.canvas import BLUE, INK, MUTED, drawing, label, percent
from hypocast.report.numbers import Shown, Unit
from hypocast.statistics.estimate import Estimate

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_LINE_HEIGHT = 0.215


@dataclass(frozen=True)
class Line:
    name: str
    row: Estimate | None
    colour: str = BLUE
    hollow: bool = False
    """Marks a control."""


Blocks = Sequence[tuple[str, Sequence[Line]]]


def describe(blocks: Blocks, unit: Unit = "percent") -> str:
    return " ".join(
        f"{heading}: "
        + ", ".join(f"{line.name} {Shown(line.row, unit).value}" for line in lines if line.row)
        + "."
        for heading, lines in blocks
    )


def draw_intervals(blocks: Blocks, axis: str, *, simulated: bool, unit: Unit = "percent") -> bytes:
    height = sum(1.4 + sum(bool(line.row) for line in lines) for _, lines in blocks)
    with drawing(0.6 + _LINE_HEIGHT * height, simulated=simulated) as canvas:
        axes = canvas.figure.subplots()
        across = canvas.figure.transFigure
        names: dict[float, str] = {}
        at = 0.0
        for heading, lines in blocks:
            axes.annotate(
                label(heading, 50),
                (0.01, at),
                xycoords=(across, "data"),
                va="center",
                weight="bold",
                bbox={"facecolor": "white", "edgecolor": "none", "pad": 1},
                in_layout=False,
            )
            for line in lines:
                if line.row:
                    at += 1
                    names[at] = label(line.name)
                    _draw_line(axes, at, line, Shown(line.row, unit))
            at += 1.4
        axes.set_yticks(list(names), list(names.values()), color=INK)
        axes.set_ylim(at - 0.7, -0.6)
        _frame(axes, axis, unit)
    return canvas.svg


def _draw_line(axes: "Axes", at: float, line: Line, shown: Shown) -> None:
    row = shown.row
    if row.ci_low is not None and row.ci_high is not None:
        axes.plot([row.ci_low, row.ci_high], [at, at], color=line.colour, lw=1.5)
    if row.value is not None:
        face = "white" if line.hollow else line.colour
        axes.plot(row.value, at, "o", color=line.colour, mfc=face, ms=5.5, mew=1.3, clip_on=False)
    for text, offset, colour in ((shown.value, 44, INK), (shown.counts, 50, MUTED)):
        if text and (row.value is not None or colour == INK):
            axes.annotate(
                text if row.value is not None else "n/a",
                (1, at),
                (offset, 0),
                xycoords=("axes fraction", "data"),
                textcoords="offset points",
                ha="right" if colour == INK else "left",
                va="center",
                color=colour,
            )


def _frame(axes: "Axes", axis: str, unit: Unit) -> None:
    low, high = axes.get_xlim()
    if unit == "percent":
        axes.set_xlim(0, min(1, max(high, 0.1)))
        axes.xaxis.set_major_formatter(percent)
    else:
        axes.set_xlim(min(low, 0), 1)
    axes.locator_params(axis="x", nbins=5, steps=[1, 2, 5, 10])
    axes.set_xlabel(axis)
    axes.grid(axis="x")
    axes.spines["left"].set_visible(False)
    axes.tick_params(axis="y", length=0, pad=6)
