"""Every rule that was searched, by PPV and sensitivity, in a panel for each generator."""

from collections.abc import Sequence
from dataclasses import dataclass

from hypocast.report.figures.canvas import (
    BLUE,
    INK,
    ORANGE,
    PALE,
    drawing,
    label,
    legend_below,
    percent,
)

Point = tuple[float, float]
"""Sensitivity and PPV."""


@dataclass(frozen=True)
class Panel:
    title: str
    rules: Sequence[Point]
    frontier: Sequence[Point]
    frozen: Point | None
    naive: Point | None
    honest: Point | None


def draw_rules(panels: Sequence[Panel], *, simulated: bool) -> bytes:
    columns = min(2, len(panels))
    lines = -(-len(panels) // columns)
    with drawing(1.1 + (1.9 if columns > 1 else 2.8) * lines, simulated=simulated) as canvas:
        grid = canvas.figure.subplots(
            lines, columns, squeeze=False, gridspec_kw={"hspace": 0.08}
        ).ravel()
        handles = {}
        for axes, panel in zip(grid, panels, strict=False):
            if panel.naive and panel.honest:
                axes.plot(
                    *zip(panel.naive, panel.honest, strict=True), color=ORANGE, lw=1, zorder=3
                )
            kinds = (
                ("a rule", panel.rules, "o", PALE, PALE, 2),
                ("frontier", sorted(panel.frontier), "o-", BLUE, BLUE, 2.5),
                ("the frozen rule", [panel.frozen], "s", INK, "none", 10),
                ("best here, naive", [panel.naive], "D", ORANGE, "white", 5),
                ("best here, honest", [panel.honest], "D", ORANGE, ORANGE, 5),
            )
            for name, points, shape, edge, face, size in kinds:
                if known := [point for point in points if point]:
                    across, up = zip(*known, strict=True)
                    (handles[name],) = axes.plot(
                        across, up, shape, color=edge, mfc=face, ms=size, lw=0.8, clip_on=False
                    )
            axes.set(xlim=(0, 1), ylim=(0, 1), xticks=[0, 0.5, 1], yticks=[0, 0.5, 1])
            axes.set_title(label(panel.title, 22), pad=9)
            axes.xaxis.set_major_formatter(percent)
            axes.yaxis.set_major_formatter(percent)
            axes.grid()
        for axes in grid[: len(panels)][-columns:]:
            axes.set_xlabel("Sensitivity")
        for axes in grid[::columns]:
            axes.set_ylabel("PPV")
        for axes in grid[len(panels) :]:
            axes.remove()
        legend_below(grid[0], handles, 3)
    return canvas.svg
