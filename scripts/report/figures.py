"""The figures of one study. Each function gives a figure, or None where the study has nothing for it."""

import math
from typing import Any, Optional

import matplotlib
from matplotlib.colors import LogNorm
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, FuncFormatter, NullFormatter
from study import Entry, Study, point_of

matplotlib.rcParams.update({"text.parse_math": False, "font.size": 9, "svg.hashsalt": "offbench"})

# Okabe and Ito's colours, which stay apart under every common colour blindness.
COLOURS = {"serial": "#999999", "pthreads": "#E69F00", "omp": "#D55E00", "omp-target": "#56B4E9", "cuda": "#0072B2"}
PHASES = {"copy_in": "#009E73", "convert": "#F0E442", "compute": "#000000", "copy_out": "#CC79A7"}
MARKERS = "osD^vP*Xh<>"


def colour(variant: str) -> str:
    return COLOURS[variant.partition("/")[0]]


def new_axes(height: float = 3.8) -> tuple[Figure, Any]:
    figure = Figure(figsize=(6.4, height), layout="constrained")
    return figure, figure.subplots()


def make_logarithmic(axes: Any, name: str, label: str, unit: str) -> None:
    axes.set(**{f"{name}scale": "log", f"{name}label": label})
    axis = getattr(axes, f"{name}axis")
    axis.set_major_formatter(EngFormatter(unit))
    axis.set_minor_formatter(NullFormatter())


def fastest(cases: list[Entry]) -> list[Entry]:
    """Each variant's best case at each point."""
    ordered = sorted(cases, key=lambda case: -case["median_s"])
    best = {(case["variant"], point_of(case)): case for case in ordered}
    return [case for case in ordered if best[case["variant"], point_of(case)] is case]


def at_largest(study: Study, scenarios: tuple[str, ...]) -> list[Entry]:
    """The cases of the largest point, in the first of these scenarios that was measured."""
    for scenario in scenarios:
        if cases := [c for c in study.timed if c["scenario"] == scenario and c["host_memory"] == "pageable"]:
            largest = point_of(max(cases, key=lambda case: (study.size(case), case["params"]["steps"])))
            return fastest([case for case in cases if point_of(case) == largest])
    return []


def bars(cases: list[Entry], title: str) -> tuple[Figure, Any]:
    figure, axes = new_axes(1.3 + 0.22 * len(cases))
    axes.set_yticks(range(len(cases)), [case["variant"] for case in cases])
    figure.suptitle(title, fontsize=9)
    return figure, axes


def pay_off(study: Study) -> Optional[Figure]:
    """Speed-up by size and steps; the GPU's best, where other parameters vary."""
    verdicts = study.headlines()
    if not verdicts:
        return None
    figure, axes = new_axes()
    shown = {(study.size(v), v["params"]["steps"]): v["speedup"] for v in sorted(verdicts, key=lambda v: v["speedup"])}
    sizes, steps = zip(*shown)
    reach = max(10, *shown.values(), *(1 / speedup for speedup in shown.values()))
    dots = axes.scatter(
        sizes, steps, c=list(shown.values()), s=700, cmap="RdBu", norm=LogNorm(1 / reach, reach), edgecolors="k"
    )
    for (size, count), speedup in shown.items():
        ink = "w" if abs(math.log(speedup, reach)) > 0.6 else "k"
        axes.annotate(f"{speedup:.2g}×", (size, count), ha="center", va="center", color=ink, fontsize=8)
    make_logarithmic(axes, "x", "data held (bytes)", "B")
    make_logarithmic(axes, "y", "steps", "")
    axes.set(xlim=(min(sizes) / 12, max(sizes) * 12), ylim=(min(steps) / 3, max(steps) * 3))
    scale = figure.colorbar(dots, label="CPU's time over GPU's", format=FuncFormatter(lambda value, _: f"{value:g}×"))
    scale.ax.yaxis.set_minor_formatter(NullFormatter())
    axes.set_title(f"{verdicts[0]['scenario']}, {verdicts[0]['host_memory']}: blue is where the GPU wins")
    return figure


def time_by_size(study: Study) -> Optional[Figure]:
    """Time against size, with 95% intervals."""
    if not study.timed:
        return None
    fewest = min(case["params"]["steps"] for case in study.timed)
    cases = [case for case in study.timed if case["params"]["steps"] == fewest]
    scenario = min((case["scenario"] for case in cases), key=["resident", "round-trip", "every-step"].index)
    cases = sorted(fastest([case for case in cases if case["scenario"] == scenario]), key=study.size)
    strategies = sorted({case["variant"].partition("/")[2] for case in cases})
    figure, axes = new_axes(4.6)
    for variant in sorted({case["variant"] for case in cases}):
        own = [case for case in cases if case["variant"] == variant]
        sizes = [study.size(case) for case in own]
        errors = [[abs(case["median_s"] - case["ci95_s"][end]) for case in own] for end in (0, 1)]
        marker = MARKERS[strategies.index(variant.partition("/")[2]) % len(MARKERS)]
        line = "-" if len(set(sizes)) == len(sizes) else ""
        times = [case["median_s"] for case in own]
        axes.errorbar(
            sizes, times, errors, fmt=marker + line, color=colour(variant), label=variant, linewidth=0.8, markersize=4
        )
    make_logarithmic(axes, "x", "data held (bytes)", "B")
    make_logarithmic(axes, "y", "time (seconds)", "s")
    axes.legend(fontsize=7, loc="upper left", bbox_to_anchor=(1, 1))
    axes.set_title(f"{scenario}, steps={fewest}")
    return figure


def phases(study: Study) -> Optional[Figure]:
    """Where the time goes. A variant that copies for itself has it all under compute."""
    cases = at_largest(study, ("round-trip", "every-step"))[-14:]
    if not cases:
        return None
    figure, axes = bars(cases, f"{cases[0]['scenario']}, {study.title(cases[0])}")
    starts = [0.0] * len(cases)
    for phase, ink in PHASES.items():
        lengths = [case["phases_s"][phase] for case in cases]
        axes.barh(range(len(cases)), lengths, left=starts, color=ink, label=phase.replace("_", " "))
        starts = [start + length for start, length in zip(starts, lengths)]
    axes.xaxis.set_major_formatter(EngFormatter("s"))
    axes.set_xlabel("mean time (seconds)")
    axes.legend()
    return figure


def ceiling_share(study: Study) -> Optional[Figure]:
    """Share of the ceiling that binds."""
    cases = at_largest(study, ("resident", "round-trip", "every-step"))
    if not cases:
        return None
    figure, axes = bars(cases, f"{cases[0]['scenario']}, {study.title(cases[0])}")
    shares = [100 * case["ceiling_share"] for case in cases]
    drawn = axes.barh(range(len(cases)), shares, color=[colour(case["variant"]) for case in cases])
    axes.bar_label(drawn, [case["bound_by"] for case in cases], padding=3)
    axes.set(xlim=(0, max(100, *shares) + 20), xlabel="share of the ceiling (%)")
    return figure


def omp_target_against_cuda(study: Study) -> Optional[Figure]:
    """omp-target against cuda: a dot for each point."""
    ratios = [ratio for ratio in study.ratios if ratio["scenario"] == "resident"] or study.ratios
    if not ratios:
        return None
    figure, axes = new_axes(1.2 + 0.35 * len({ratio["strategy"] for ratio in ratios}))
    axes.scatter(
        [100 * r["ratio"] for r in ratios], [r["strategy"] for r in ratios], color=COLOURS["omp-target"], edgecolors="k"
    )
    axes.axvline(100, color=COLOURS["cuda"])
    axes.set(xlim=(0, None), xlabel="omp-target's speed (% of cuda's)")
    return figure


FIGURES = [pay_off, time_by_size, phases, ceiling_share, omp_target_against_cuda]
