"""Amounts as horizontal bars, each divided into parts."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from hypocast.report.figures.canvas import INK, drawing, label, legend_below


@dataclass(frozen=True)
class Bar:
    name: str
    parts: Mapping[str, float]
    total: str
    """Written at its end."""


def draw_bars(
    bars: Sequence[Bar], colours: Mapping[str, str], axis: str, *, simulated: bool
) -> bytes:
    height = 1 + 0.3 * len(bars)
    with drawing(height, simulated=simulated) as canvas:
        axes = canvas.figure.subplots()
        places, ends, handles = range(len(bars)), [0.0] * len(bars), {}
        for part, colour in colours.items():
            widths = [bar.parts.get(part, 0) for bar in bars]
            handles[part] = axes.barh(places, widths, 0.66, left=ends, color=colour, ec="white")
            ends = [end + width for end, width in zip(ends, widths, strict=True)]
        for at, bar in enumerate(bars):
            axes.annotate(
                bar.total, (ends[at], at), (4, 0), textcoords="offset points", va="center"
            )
        axes.set_yticks(places, [label(bar.name) for bar in bars], color=INK)
        axes.set_xlim(0, 1.2 * max(ends) or 1)
        axes.invert_yaxis()
        axes.locator_params(axis="x", nbins=5, integer=max(ends) >= 2)
        axes.set_xlabel(axis)
        axes.grid(axis="x")
        axes.tick_params(axis="y", length=0)
        legend_below(axes, handles, len(handles))
    return canvas.svg
