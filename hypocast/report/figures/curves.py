"""Estimates along an axis: prevalences, or cohorts."""

from collections.abc import Mapping, Sequence

from hypocast.report.figures.canvas import (
    MUTED,
    drawing,
    label,
    legend_below,
    percent,
    series_style,
)
from hypocast.statistics.estimate import Estimate

_NAN = float("nan")


def _or_gap(number: float | None) -> float:
    return _NAN if number is None else number


def draw_prevalence(curves: Mapping[str, Mapping[float, Estimate]], *, simulated: bool) -> bytes:
    """The first curve is drawn with its interval."""
    with drawing(3.7, simulated=simulated) as canvas:
        axes, handles = canvas.figure.subplots(), {}
        for number, (name, points) in enumerate(curves.items()):
            across, style = sorted(points), series_style(number)
            values = [_or_gap(points[x].value) for x in across]
            (handles[name],) = axes.plot(across, values, ms=4, clip_on=False, **style)
            if number == 0:
                low = [_or_gap(points[x].ci_low) for x in across]
                high = [_or_gap(points[x].ci_high) for x in across]
                axes.fill_between(across, low, high, color=style["color"], alpha=0.13, lw=0)
        end = max(x for points in curves.values() for x in points)
        (handles["no skill"],) = axes.plot([0, end], [0, end], color=MUTED, ls=":")
        axes.set(xlim=(0, end), ylim=(0, 1), xlabel="Share of claims that are true")
        axes.set_ylabel("Projected PPV")
        axes.xaxis.set_major_formatter(percent)
        axes.yaxis.set_major_formatter(percent)
        axes.grid()
        legend_below(axes, handles)
    return canvas.svg


def draw_versions(
    cohorts: Sequence[str], rates: Mapping[str, Mapping[str, Estimate]], *, simulated: bool
) -> bytes:
    """`rates` holds each model version's estimate by cohort."""
    with drawing(3.2 + 0.2 * ((len(rates) + 1) // 2), simulated=simulated) as canvas:
        axes, handles = canvas.figure.subplots(), {}
        for number, (name, own) in enumerate(rates.items()):
            shift, style = 0.5 * ((number + 0.5) / len(rates) - 0.5), series_style(number)
            across = [at + shift for at in range(len(cohorts))]
            values = [_or_gap(own[cohort].value) if cohort in own else _NAN for cohort in cohorts]
            (handles[name],) = axes.plot(across, values, lw=0.8, ms=5, clip_on=False, **style)
            for at, row in zip(across, map(own.get, cohorts), strict=True):
                if row and row.ci_low is not None and row.ci_high is not None:
                    axes.plot([at, at], [row.ci_low, row.ci_high], color=style["color"], lw=1.5)
        turn, side = (40, "right") if len(cohorts) > 3 else (0, "center")
        names = [label(cohort, 16) for cohort in cohorts]
        axes.set_xticks(range(len(cohorts)), names, rotation=turn, ha=side)
        axes.set(xlim=(-0.5, len(cohorts) - 0.5), ylim=(0, min(1, max(0.1, axes.get_ylim()[1]))))
        axes.set(xlabel="Cohort", ylabel="Hypotheses that match")
        axes.yaxis.set_major_formatter(percent)
        axes.grid(axis="y")
        legend_below(axes, handles)
    return canvas.svg
