"""Where the GPU pays: a map of the speed-up where two things were varied, and a curve where one was."""

import math
from collections.abc import Iterator
from typing import Any, Optional

import numpy as np
from chart import Chart, Series
from matplotlib.cm import ScalarMappable
from matplotlib.colors import LinearSegmentedColormap, Normalize
from matplotlib.ticker import EngFormatter
from matplotlib.tri import Triangulation
from study import Entry, Setting, Study, point_of, setting_text
from style import CPU_INK, GPU_INK, INK, OTHER_COLOURS, axis_label, make_logarithmic, pattern
from words import (
    SETTING_WORDS,
    WINNERS,
    exact_factor_text,
    factor_text,
    interval_text,
    lasting_win,
    leader_text,
    seconds_text,
)

# In a map, speed-ups and places are drawn as their logarithms, so that interpolation is too.
SHADES = LinearSegmentedColormap.from_list("", ["#E07B39", "#F6CDAE", "#FFFFFF", "#A9D3EE", "#2F8FCB"])
SCALE = ScalarMappable(Normalize(-1.2, 1.2, clip=True), SHADES)
MARKS = {"gpu": ("^", GPU_INK), "tie": ("o", "#FFFFFF"), "cpu": ("v", CPU_INK)}
ZERO = -0.5
FEWEST_POINTS = 5  # above its bottom row, without which a map would be mostly interpolation
COLUMNS = ["at", "speed-up", "95% interval", "best CPU", "best GPU"]


def logarithm(value: float) -> float:
    return math.log10(value) if value > 0 else ZERO


def label_powers(axis: Any) -> None:
    """Round numbers along an axis that holds their logarithms."""
    low, high = axis.get_view_interval()
    digits = [1] if high - low > 2.5 else [1, 2, 5] if high - low > 0.7 else range(1, 10)
    values = [0, *(digit * 10**power for power in range(math.ceil(high)) for digit in digits)]
    shown = [value for value in values if low <= logarithm(value) <= high]
    shown = shown[:: len(shown) // 9 + 1]
    axis.set_ticks([logarithm(value) for value in shown], [EngFormatter(sep="")(value) for value in shown])


def verdict_cells(study: Study, verdict: Entry) -> list[str]:
    """One for each of COLUMNS."""
    outcome = f"{exact_factor_text(verdict['speedup'])}: {WINNERS[verdict['winner']]}"
    interval = interval_text(verdict["speedup_ci95"], exact_factor_text)
    return [
        study.title(verdict),
        outcome,
        interval,
        leader_text(study, verdict, "cpu"),
        leader_text(study, verdict, "gpu"),
    ]


def triangulate(x: list[float], y: list[float], z: list[float]) -> Triangulation:
    """Leaves a gap where the winner changes between points so far apart that the boundary would be a guess."""
    mesh = Triangulation(x, y)
    spans = np.maximum(*(np.ptp(values[mesh.triangles], axis=1) / np.ptp(values) for values in (mesh.x, mesh.y)))
    guesses = (spans > 0.6) & (np.ptp(np.sign(z)[mesh.triangles], axis=1) == 2)
    if guesses.mean() < 0.2:  # a coarse sweep has little else
        mesh.set_mask(guesses)
    return mesh


def label_map(study: Study, axes: Any, mesh: Triangulation, verdicts: list[Entry]) -> None:
    """Names each winner in its largest triangle, and then gives as many speed-ups as fit, the clearest first."""
    places = np.column_stack([mesh.x, mesh.y])
    room = np.ptp(places, axis=0) / (5.5, 8)
    taken = []
    for winner in ("gpu", "cpu"):
        ahead = np.array([(verdict["speedup"] > 1) == (winner == "gpu") for verdict in verdicts])
        clear = np.array([verdict["winner"] == winner for verdict in verdicts])
        own = [places[corners] for corners in mesh.triangles if ahead[corners].all() and clear[corners].any()]
        if own:
            middle = max(own, key=lambda corners: abs(np.linalg.det(corners[1:] - corners[0]))).mean(axis=0)
            taken.append(np.clip(middle, places.min(axis=0) + room / 2, places.max(axis=0) - room / 2))
            plate = {"boxstyle": "round,pad=0.2", "facecolor": "w", "alpha": 0.8, "linewidth": 0}
            axes.text(*taken[-1], WINNERS[winner], ha="center", va="center", weight="bold", bbox=plate, zorder=5)
    for place, verdict in sorted(zip(places, verdicts), key=lambda item: -abs(math.log(item[1]["speedup"]))):
        above = place + (0, room[1] / 3)
        if all((abs(above - other) > room).any() for other in taken):
            taken.append(above)
            where = {"xytext": (0, 8 if study.is_answer(verdict) else 5), "textcoords": "offset points", "ha": "center"}
            axes.annotate(factor_text(verdict["speedup"]), place, fontsize=9, **where)


def draw_map(study: Study, setting: Setting, axis: str) -> Optional[Chart]:
    """None unless enough points span a plane."""
    verdicts = sorted(
        study.along(study.contests_in(setting), axis), key=lambda v: (study.place(v), study.place(v, axis))
    )
    at = {(logarithm(study.position(v)), logarithm(study.place(v, axis))): v for v in verdicts}
    if sum(place[1] > min(y for _, y in at) for place in at) < FEWEST_POINTS:
        return None
    if np.linalg.matrix_rank(np.array([(*place, 1) for place in at]), tol=1e-6) < 3:
        return None
    note = "Speed-up over the best CPU. Marks are measured, and the colours between them interpolated."
    chart = Chart(f"Where the GPU pays, {SETTING_WORDS[setting]}", note, COLUMNS)
    x, y = (list(values) for values in zip(*at))
    z = [math.log10(verdict["speedup"]) for verdict in at.values()]
    mesh = triangulate(x, y, z)
    chart.axes.tricontourf(mesh, np.clip(z, -1.19, 1.19), np.linspace(-1.2, 1.2, 13), cmap=SHADES, norm=SCALE.norm)
    for winner, (marker, ink) in MARKS.items():
        own = [place for place, verdict in at.items() if verdict["winner"] == winner]
        style = {"marker": marker, "color": ink, "markeredgecolor": INK, "markeredgewidth": 0.5, "linewidth": 0}
        if own:
            chart.axes.plot(*zip(*own), markersize=5.5, zorder=3, **style)
            chart.add_to_key(WINNERS[winner], style)
    if min(z) < 0 < max(z):
        chart.axes.tricontour(mesh, z, [0], colors=INK, linewidths=1.6)
        chart.add_to_key("break-even", {"color": INK, "linewidth": 1.6})
    for place, verdict in at.items():
        chart.read(*place, *verdict_cells(study, verdict))
        if study.is_answer(verdict):
            frame(chart, *place)
    label_map(study, chart.axes, mesh, list(at.values()))
    across, up = max(x) - min(x), max(y) - min(y)
    chart.axes.set(xlim=(min(x) - across / 12, max(x) + across / 14), ylim=(min(y) - up / 18, max(y) + up / 11))
    chart.axes.set(xlabel=axis_label(study), ylabel=axis)
    label_powers(chart.axes.xaxis)
    label_powers(chart.axes.yaxis)
    return chart


def frame(chart: Chart, x: float, y: float) -> None:
    """Marks the point that the answer describes."""
    style = {"marker": "s", "color": "none", "markeredgecolor": INK, "markeredgewidth": 1.2, "linewidth": 0}
    chart.axes.plot(x, y, markersize=12, zorder=4, **style)
    chart.add_to_key("the answer's point", style)


def finish_curve(chart: Chart, label: str) -> None:
    """Logarithmic axes, and the two sides of a speed-up of 1."""
    axes = chart.axes
    axes.set_yscale("log")
    low, high = axes.get_ylim()
    margin = max(high / low, 10) ** 0.13
    low, high = min(low, 1 / margin), max(high, margin)
    axes.set_ylim(low, high)
    axes.axhline(1, color=INK, linewidth=1, zorder=1.5)
    axes.axhspan(1, high, color=GPU_INK, alpha=0.09, linewidth=0, zorder=0)
    axes.axhspan(low, 1, color=CPU_INK, alpha=0.09, linewidth=0, zorder=0)
    axes.text(0.02, 0.98, "GPU faster", transform=axes.transAxes, va="top", color=GPU_INK, weight="bold")
    axes.text(0.98, 0.02, "CPU faster", transform=axes.transAxes, va="bottom", ha="right", color=CPU_INK, weight="bold")
    make_logarithmic(axes, "x", label)
    make_logarithmic(axes, "y", "speed-up over the best CPU", "×")


def draw_curve(study: Study, axis: str) -> Optional[Chart]:
    """A line for each setting. None unless the first has several points along the axis."""
    lines = {s: study.line_along(study.contests_in(s), axis) for s in study.settings()}
    first = study.settings()[0]
    if len(lines[first]) < 2:
        return None
    fixed = study.title(lines[first][0], *study.axes[axis])
    note = f"Measured{fixed and f' at {fixed}'}, with 95% intervals."
    chart = Chart(f"Where the GPU pays, by {axis}", note, ["scenario", *COLUMNS])
    inks = [GPU_INK, OTHER_COLOURS[3], OTHER_COLOURS[0], INK]
    for order, (setting, verdicts) in enumerate(each for each in lines.items() if each[1]):
        style = {**pattern(order, inks[min(order, 3)]), "linewidth": 1.3 if order else 2.2}
        series = Series(SETTING_WORDS[setting], style, shown=not order or setting[0] == "resident")
        x, y = [study.position(verdict, axis) for verdict in verdicts], [verdict["speedup"] for verdict in verdicts]
        number = chart.line(series, x, y, zorder=2 if order else 3)
        low, high = zip(*(verdict["speedup_ci95"] for verdict in verdicts))
        band = chart.axes.fill_between(x, low, high, color=style["color"], alpha=0.15, linewidth=0)
        chart.include(number, band)
        for verdict, *place in zip(verdicts, x, y):
            chart.read(place[0], place[1], setting_text(setting), *verdict_cells(study, verdict), series=number)
    for verdict in filter(study.is_answer, lines[first]):
        frame(chart, study.position(verdict, axis), verdict["speedup"])
    # One wild interval would flatten the lines.
    speedups = [verdict["speedup"] for verdicts in lines.values() for verdict in verdicts]
    chart.axes.set_ylim(min(speedups) / 1.6, max(speedups) * 1.6)
    finish_curve(chart, axis_label(study, axis))
    point = point_of(lines[first][0], *study.axes[axis])
    for line in study.lines(first, axis):
        if point_of(line) == point and line["crossings"] and lasting_win(line):
            crossing, style = line["crossings"][-1], {"color": INK, "linewidth": 1, "dashes": (3, 3)}
            chart.axes.axvline(study.scaled(crossing["threshold"], axis), zorder=1.5, **style)
            chart.add_to_key(f"threshold: {crossing['threshold_text']}", style)
    return chart


def estimated_pay_off(study: Study, estimate: Entry) -> Iterator[Chart]:
    points = [point for point in estimate["points"] if point["size"] > 0]
    if len(points) < 2:
        return
    note = f"An estimate for the {estimate['gpu']}, copies included. Only the CPU was measured."
    chart = Chart("Where a GPU would pay", note, ["at", "estimated speed-up", "range", "best CPU", "GPU"])
    x, y = [study.position(point) for point in points], [point["speedup"] for point in points]
    number = chart.line(Series("estimate", {**pattern(0, GPU_INK), "dashes": (5, 2), "linewidth": 2}), x, y)
    band = {"facecolor": GPU_INK, "alpha": 0.2}
    chart.include(number, chart.axes.fill_between(x, *zip(*(point["speedup_range"] for point in points)), **band))
    chart.add_to_key("its range", band)
    for point in points:
        cells = [
            point["at"],
            f"about {factor_text(point['speedup'])}",
            interval_text(point["speedup_range"], factor_text),
        ]
        cells += [seconds_text(point["cpu_s"]), interval_text(point["gpu_range_s"], seconds_text)]
        chart.read(study.position(point), point["speedup"], *cells, series=number)
        if point["params"] == study.answer["params"]:
            frame(chart, study.position(point), point["speedup"])
    finish_curve(chart, axis_label(study))
    yield chart


def best_first(study: Study, setting: Setting) -> list[str]:
    """The axes, starting with that along which the GPU does best. The size goes first among equals."""

    def best(axis: str) -> tuple[float, bool]:
        return max((v["speedup"] for v in study.along(study.contests_in(setting), axis)), default=0), axis == "size"

    return sorted(study.axes, key=best, reverse=True)


def pay_off(study: Study) -> Iterator[Chart]:
    """The one that tells most comes first."""
    if study.answer.get("estimate"):
        yield from estimated_pay_off(study, study.answer["estimate"])
    if not study.contests:
        return
    headline = study.settings()[0]
    axes = best_first(study, headline)
    charts = [draw_map(study, headline, axis) for axis in axes if axis != "size"]
    charts += [draw_curve(study, axis) for axis in (["size"] if any(charts) else axes)]
    yield from filter(None, charts)
