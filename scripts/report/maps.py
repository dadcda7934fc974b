"""Pay-off maps: the speed-up by size and steps, with the boundary between the winners."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Normalize
from matplotlib.figure import Figure
from matplotlib.patheffects import withStroke
from matplotlib.ticker import EngFormatter, MaxNLocator
from matplotlib.tri import Triangulation
from study import Entry, Study, setting_text
from style import WIDTH, new_axes, size_label
from words import factor_text

# Speed-ups and places are drawn as their logarithms, so that interpolation is too.
SCALE = ScalarMappable(Normalize(-1.6, 1.6, clip=True), "RdBu")
WINNERS = {"gpu": ("^", "GPU wins"), "tie": ("o", "tie"), "cpu": ("v", "CPU wins")}
ZERO = -0.5


def logarithm(value: float) -> float:
    return math.log10(value) if value > 0 else ZERO


def label_powers(axis: Any, places: list[float], ticks: int) -> None:
    whole = MaxNLocator(ticks, integer=True).tick_values(min(places) - 0.3, max(places) + 0.3)
    shown = [t for t in whole if max(min(places) - 0.3, 0) <= t <= max(places) + 0.3] or [max(places)]
    shown = [ZERO] * (ZERO in places) + shown
    axis.set_ticks(shown, ["0" if tick == ZERO else EngFormatter(sep="")(round(10**tick)) for tick in shown])


def draw_map(axes: Any, study: Study, verdicts: list[Entry], axis: str, large: bool) -> None:
    at = {(logarithm(study.place(v)), logarithm(study.place(v, axis))): v for v in verdicts}
    x, y = (list(values) for values in zip(*at))
    z = [math.log10(verdict["speedup"]) for verdict in at.values()]
    if np.linalg.matrix_rank(np.array([x, y, [1] * len(x)]), tol=1e-6) == 3:
        mesh = Triangulation(x, y)
        levels = np.linspace(-1.6, 1.6, 17)
        axes.tricontourf(mesh, np.clip(z, -1.59, 1.59), levels, cmap=SCALE.cmap, norm=SCALE.norm)
        if min(z) < 0 < max(z):
            axes.tricontour(mesh, z, [0], colors="k", linewidths=2)
    for winner, (marker, name) in WINNERS.items():
        own = [(*place, math.log10(v["speedup"])) for place, v in at.items() if v["winner"] == winner]
        if own:
            across, up, shades = zip(*own)
            inks = SCALE.to_rgba(np.array(shades))
            axes.scatter(across, up, 36 if large else 14, inks, marker, edgecolors="k", linewidths=0.7, zorder=3)
            axes.plot([], [], marker, color="w", markeredgecolor="k", label=name)
    labelled: list[tuple[float, float]] = []
    room = (max(x) - min(x)) / 8.5, (max(y) - min(y)) / 11
    for place, verdict in sorted(at.items(), key=lambda item: -abs(math.log(item[1]["speedup"]))) if large else []:
        if all(abs(place[0] - a) > room[0] or abs(place[1] - b) > room[1] for a, b in labelled):
            labelled.append(place)
            outline = [withStroke(linewidth=2, foreground="w")]
            where = {"xytext": (0, 6), "textcoords": "offset points", "ha": "center"}
            axes.annotate(factor_text(verdict["speedup"]), place, fontsize=8, path_effects=outline, **where)
    label_powers(axes.xaxis, x, 7 if large else 4)
    label_powers(axes.yaxis, y, 5)
    axes.set(xlim=(min(x) - 0.4, max(x) + 0.4), ylim=(min(y) - 0.15, max(y) + 0.3))


def add_scale(figure: Figure, axes: Any) -> None:
    ticks = [1 / 30, 1 / 10, 1 / 3, 1, 3, 10, 30]
    scale = figure.colorbar(SCALE, ax=axes, label="speed-up: the CPU's time over the GPU's", aspect=30)
    scale.set_ticks([math.log10(tick) for tick in ticks], labels=["1/30", "1/10", "1/3", "1×", "3×", "10×", "30×"])


def pay_off(study: Study) -> Iterator[tuple[str, Figure]]:
    for axis in sorted(study.axes.keys() - {"size"}, key=lambda name: name != "steps") if study.contests else []:
        setting = study.settings()[0]
        verdicts = study.along(study.contests_in(setting), axis)
        if not verdicts or (axis != "steps" and len({study.place(verdict, axis) for verdict in verdicts}) < 2):
            continue
        figure, axes = new_axes(f"{study.workload}: {setting_text(setting)}", 4.4)
        draw_map(axes, study, verdicts, axis, True)
        axes.set(xlabel=size_label(study), ylabel=axis)
        axes.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=3, frameon=False, borderpad=0, handletextpad=0)
        add_scale(figure, axes)
        yield f"Pay-off by size and {axis}. Marks were measured; colour and boundary are interpolated.", figure


def pay_off_elsewhere(study: Study) -> Iterator[tuple[str, Figure]]:
    panels = {s: found for s in study.settings()[1:5] if (found := study.along(study.contests_in(s), "steps"))}
    if not panels:
        return
    rows = (len(panels) + 1) // 2
    figure = Figure(figsize=(WIDTH, 1.2 + 1.6 * rows), layout="constrained")
    for number, (setting, verdicts) in enumerate(panels.items(), 1):
        axes = figure.add_subplot(rows, min(len(panels), 2), number, title=setting_text(setting))
        draw_map(axes, study, verdicts, "steps", False)
    figure.supxlabel(size_label(study), fontsize=10)
    figure.supylabel("steps", fontsize=10)
    add_scale(figure, figure.axes)
    yield "Pay-off in the other scenarios.", figure
