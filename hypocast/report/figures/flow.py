"""A flow diagram: what remains at each stage, and beside it what left on the way."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from hypocast.report.figures.canvas import BLUE, INK, MUTED, PALE, WIDTH, drawing, label

_BOX_WIDTH, _BOX_HEIGHT, _LINE = 1.9, 0.56, 0.2
_MIDDLE, _SIDE = 0.05 + _BOX_WIDTH / 2, 1.75


@dataclass(frozen=True)
class Stage:
    name: str
    count: int
    left: Mapping[str, int]
    """Those that did not reach the next stage, by reason."""

    @property
    def gap(self) -> float:
        return 0.3 + _LINE * len(self.left)


def draw_flow(stages: Sequence[Stage], *, simulated: bool) -> bytes:
    from matplotlib.patches import Rectangle

    height = 0.1 + _BOX_HEIGHT * len(stages) + sum(stage.gap for stage in stages[:-1])
    with drawing(height, simulated=simulated) as canvas:
        canvas.figure.set_layout_engine("none")
        axes = canvas.figure.add_axes((0, 0, 1, height / canvas.figure.get_figheight()))
        axes.set(xlim=(0, WIDTH), ylim=(height, 0))
        axes.set_axis_off()
        top = 0.05
        for stage in stages:
            last = stage is stages[-1]
            face, ink = (BLUE, "white") if last else ("#eaf1f8", INK)
            axes.add_patch(Rectangle((0.05, top), _BOX_WIDTH, _BOX_HEIGHT, fc=face, ec=BLUE))
            count = f"{stage.count:,}"
            axes.text(_MIDDLE, top + 0.26, count, ha="center", color=ink, size=13, weight="bold")
            axes.text(_MIDDLE, top + 0.45, stage.name, ha="center", color=ink)
            top += _BOX_HEIGHT
            if last:
                break
            arrow = {"arrowstyle": "-|>", "color": MUTED, "shrinkA": 0, "shrinkB": 0}
            axes.annotate("", (_MIDDLE, top + stage.gap), (_MIDDLE, top), arrowprops=arrow)
            if stage.left:
                axes.plot([_MIDDLE, _SIDE], [top + stage.gap / 2] * 2, color=PALE, lw=1)
                axes.plot([_SIDE] * 2, [top + 0.13, top + stage.gap - 0.13], color=PALE, lw=1)
            for line, (reason, number) in enumerate(stage.left.items()):
                at = top + 0.25 + _LINE * line
                axes.text(_SIDE + 0.52, at, f"{number:,}", ha="right", va="center", weight="bold")
                axes.text(_SIDE + 0.6, at, label(reason, 38), va="center", color=MUTED)
            top += stage.gap
    return canvas.svg
