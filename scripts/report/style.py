"""What all figures share."""

import textwrap
from typing import Any

import matplotlib
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, LogLocator, NullFormatter
from study import Study

matplotlib.rcParams.update(
    {
        "text.parse_math": False,
        "font.size": 10,
        "axes.titlesize": 10,
        "svg.hashsalt": "offbench",
        "svg.fonttype": "none",
    }
)

# Okabe and Ito's colours, which stay apart under every common colour blindness.
COLOURS = {"serial": "#999999", "pthreads": "#E69F00", "omp": "#D55E00", "omp-target": "#56B4E9", "cuda": "#0072B2"}
OTHER_COLOURS = ["#009E73", "#F0E442", "#000000", "#CC79A7"]
MARKERS = "osD^vP*Xh<>"
WIDTH = 5.4


def colour(variant: str) -> str:
    return COLOURS.get(variant.partition("/")[0], OTHER_COLOURS[0])


def line_style(study: Study, variant: str) -> dict[str, Any]:
    """A backend's colour, and a strategy's marker."""
    strategies = sorted({case["variant"].partition("/")[2] for case in study.cases})
    marker = MARKERS[strategies.index(variant.partition("/")[2]) % len(MARKERS)]
    return {"color": colour(variant), "marker": marker, "markersize": 4.5, "linewidth": 0.9}


def new_axes(title: str, height: float = 4.0) -> tuple[Figure, Any]:
    figure = Figure(figsize=(WIDTH, height), layout="constrained")
    figure.suptitle(textwrap.fill(title, 64), fontsize=10)
    return figure, figure.subplots()


def add_key(study: Study, axes: Any, variants: set[str]) -> None:
    """One entry for each backend and each strategy, which is far fewer than one for each variant."""
    for backend, ink in COLOURS.items():
        if any(variant.startswith(f"{backend}/") for variant in variants):
            axes.plot([], [], color=ink, linewidth=4, label=backend)
    for strategy in sorted({variant.partition("/")[2] for variant in variants}):
        axes.plot([], [], **{**line_style(study, f"/{strategy}"), "color": "k", "linewidth": 0}, label=strategy)
    axes.legend(fontsize=9, loc="upper left", bbox_to_anchor=(1, 1), frameon=False, handlelength=1, borderpad=0)


def size_label(study: Study) -> str:
    return f"size ({' × '.join(study.axes['size'])})"


def make_logarithmic(axes: Any, name: str, label: str, unit: str = "") -> None:
    """Call it after plotting."""
    axes.set(**{f"{name}scale": "log", f"{name}label": label})
    axis = getattr(axes, f"{name}axis")
    low, high = axis.get_view_interval()
    if high < 30 * low:
        axis.set_major_locator(LogLocator(subs=(1, 2, 5) if high > 3 * low else range(1, 10)))
    axis.set_major_formatter(EngFormatter(unit, sep=" " if unit else ""))
    axis.set_minor_formatter(NullFormatter())
