"""The colours, line styles and scales that all charts share."""

from typing import Any

import matplotlib
from matplotlib.ticker import EngFormatter, LogLocator, NullFormatter
from study import Study

INK, FAINT = "#1f2933", "#9aa5b1"
matplotlib.rcParams.update(
    {
        "text.parse_math": False,
        "font.size": 10,
        "axes.titlesize": 10,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.edgecolor": FAINT,
        "axes.axisbelow": True,
        "grid.color": "#e4e7eb",
        "lines.scale_dashes": False,
        "svg.fonttype": "none",
        **dict.fromkeys(("text.color", "axes.labelcolor", "xtick.labelcolor", "ytick.labelcolor"), INK),
        **dict.fromkeys(("xtick.color", "ytick.color"), FAINT),
    }
)

# Okabe and Ito's colours, which stay apart under every common colour blindness. The CPU's are warm and the GPU's blue.
COLOURS = {"serial": "#777777", "pthreads": "#E69F00", "omp": "#D55E00", "omp-target": "#56B4E9", "cuda": "#0072B2"}
OTHER_COLOURS = ["#009E73", "#F0E442", "#000000", "#CC79A7"]
CPU_INK, GPU_INK = COLOURS["omp"], COLOURS["cuda"]

# Their numbers have no common factor, so 60 patterns pass before one comes again.
MARKERS = "os^DvX*<P>hp"
DASHES: list[tuple[float, ...]] = [(), (5, 2), (1.3, 1.7), (6, 1.7, 1.3, 1.7), (10, 2.5)]

Style = dict[str, Any]


def colour(variant: str) -> str:
    return COLOURS.get(variant.partition("/")[0], OTHER_COLOURS[0])


def pattern(number: int, ink: str) -> Style:
    marker, dashes = MARKERS[number % len(MARKERS)], DASHES[number % len(DASHES)]
    return {"color": ink, "marker": marker, "dashes": dashes, "markersize": 5, "linewidth": 1.3}


def line_style(study: Study, variant: str) -> Style:
    """A backend's colour, with a strategy's marker and dashes. It is the same in all of a workload's charts."""
    return pattern(study.strategies.index(variant.partition("/")[2]), colour(variant))


def axis_label(study: Study, axis: str = "size") -> str:
    if axis != "size":
        return axis
    return f"size ({(' = ' if study.is_square else ' × ').join(study.axes['size'])})"


def make_logarithmic(axes: Any, name: str, label: str, unit: str = "") -> None:
    """Call it after plotting. A unit of "×" is for factors."""
    axes.set(**{f"{name}scale": "log", f"{name}label": label})
    axis = getattr(axes, f"{name}axis")
    low, high = axis.get_view_interval()
    if high < 200 * low:
        axis.set_major_locator(LogLocator(subs=(1, 2, 5) if high > 3 * low else range(1, 10)))
    axis.set_major_formatter("{x:g}×" if unit == "×" else EngFormatter(unit, sep=" " if unit else ""))
    axis.set_minor_formatter(NullFormatter())
    axis.set_tick_params(which="minor", length=0)
    axis.grid(True)
