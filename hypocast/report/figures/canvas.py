"""What all figures share: size, style, the mark of a simulation, and repeatable SVG."""

import io
import re
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from hypocast.report.table_files import SIMULATED

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

INK, MUTED, RULE, PALE = "#1c2430", "#586271", "#dfe3e8", "#9aa3af"
BLUE, LIGHT_BLUE, ORANGE, GREEN, RED = "#12599b", "#5d9bd1", "#c8620a", "#12805c", "#a3231b"
# Told apart without full colour vision, and by their markers in grey.
SERIES = (BLUE, ORANGE, GREEN, "#a24d8f", LIGHT_BLUE, "#8a7400", INK)
MARKERS = ("o", "s", "D", "^", "v", "P")

# Narrow enough that its text can still be read on a phone, and fits a journal's column.
WIDTH = 4.8
_BAND = 0.26
_LONGEST_LABEL = 26
_NOT_IN_XML = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_STYLE: dict[Any, Any] = {
    "font.family": "DejaVu Sans",
    "font.size": 9.5,
    "text.parse_math": False,
    "text.color": INK,
    "axes.edgecolor": PALE,
    "axes.labelcolor": MUTED,
    "axes.titlesize": 9.5,
    "axes.titleweight": "bold",
    "axes.titlelocation": "left",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "grid.color": RULE,
    "xtick.color": PALE,
    "ytick.color": PALE,
    "xtick.labelcolor": MUTED,
    "ytick.labelcolor": MUTED,
    "legend.frameon": False,
    "legend.fontsize": 9,
    "legend.columnspacing": 1.2,
    "legend.handlelength": 1.4,
    "svg.fonttype": "none",
    "svg.hashsalt": "hypocast",
}


@dataclass
class Canvas:
    figure: "Figure"
    svg: bytes = b""
    """Filled when the drawing ends."""


def label(text: str, longest: int = _LONGEST_LABEL) -> str:
    """Outside text as a figure can hold it. Names differ at their ends, so the middle goes."""
    text = _NOT_IN_XML.sub(" ", text)
    half = (longest - 1) // 2
    return text if len(text) <= longest else f"{text[:half]}…{text[-half:]}"


@contextmanager
def drawing(height: float, *, simulated: bool) -> Iterator[Canvas]:
    # Imported here because every command loads the assets, and few of them draw.
    import matplotlib as mpl
    from matplotlib.figure import Figure

    with mpl.rc_context(), warnings.catch_warnings():
        mpl.rcdefaults()
        mpl.rcParams.update(_STYLE)
        # Text stays text in the file, so the reader's fonts supply what this one lacks.
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        band = _BAND if simulated else 0
        figure = Figure(figsize=(WIDTH, height + band))
        figure.set_layout_engine("constrained", rect=(0, 0, 1, height / (height + band)))
        if simulated:
            _mark(figure, 1 - band / 2 / (height + band))
        canvas = Canvas(figure)
        yield canvas
        saved = io.BytesIO()
        figure.savefig(saved, format="svg", metadata={"Date": None, "Creator": None})
    # Laid out in the wide font that Matplotlib ships, so that any of these fits in its place.
    fonts = b"Helvetica, Arial, 'Liberation Sans', sans-serif"
    canvas.svg = saved.getvalue().replace(b"'DejaVu Sans'", fonts)


def percent(fraction: float, _position: object = None) -> str:
    return f"{round(100 * fraction, 1):g}%"


def series_style(number: int) -> dict[str, Any]:
    return {"color": SERIES[number % len(SERIES)], "marker": MARKERS[number % len(MARKERS)]}


def legend_below(axes: "Axes", handles: Mapping[str, Any], columns: int = 2) -> None:
    """Names are given outright, since Matplotlib would drop one that starts with `_`."""
    names = [label(name) for name in handles]
    axes.figure.legend(list(handles.values()), names, loc="outside lower center", ncols=columns)


def _mark(figure: "Figure", at: float) -> None:
    text = f"{SIMULATED}: invented data, not findings"
    figure.text(0.5, at, text, color=RED, weight="bold", ha="center", va="center")
