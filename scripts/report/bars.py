"""Variants side by side at one point. Each function yields the captions and figures that the study has data for."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, MaxNLocator
from study import Entry, Study, fastest, point_of
from style import COLOURS, OTHER_COLOURS, colour, make_logarithmic, new_axes
from words import nearest_ceiling, seconds_text

PHASES = dict(zip(["copy_in", "convert", "compute", "copy_out"], OTHER_COLOURS))


def at_largest(study: Study, scenarios: tuple[str, ...]) -> list[Entry]:
    """The cases of the largest point that has a fair field, in the first of these scenarios that was measured."""
    for scenario in scenarios:
        points: dict[str, list[Entry]] = defaultdict(list)
        for case in study.timed:
            if case["scenario"] == scenario and case["host_memory"] == "pageable":
                points[point_of(case)].append(case)
        if points:
            return max(
                map(fastest, points.values()),
                key=lambda cases: (
                    len({case["device"] for case in cases}),
                    min(len(cases), 4),
                    study.place(cases[0]),
                    len(cases),
                    -cases[0]["params"]["steps"],
                ),
            )[-14:]
    return []


def bars(study: Study, cases: list[Entry]) -> tuple[Figure, Any]:
    figure, axes = new_axes(f"{cases[0]['scenario']}, {study.title(cases[0])}", 1.6 + 0.22 * len(cases))
    axes.set_yticks(range(len(cases)), [case["variant"] for case in cases])
    return figure, axes


def phases(study: Study) -> Iterator[tuple[str, Figure]]:
    cases = at_largest(study, ("round-trip", "every-step"))
    if not cases:
        return
    # One very slow variant would flatten the others' bars.
    slowest_s = 8 * max(min(c["median_s"] for c in cases if c["device"] == case["device"]) for case in cases)
    cases = [case for case in cases if case["median_s"] <= slowest_s]
    figure, axes = bars(study, cases)
    starts = [0.0] * len(cases)
    for phase, ink in PHASES.items():
        lengths = [case["phases_s"][phase] for case in cases]
        axes.barh(range(len(cases)), lengths, left=starts, color=ink, label=phase.replace("_", " "))
        starts = [start + length for start, length in zip(starts, lengths)]
    axes.xaxis.set_major_formatter(EngFormatter("s"))
    axes.xaxis.set_major_locator(MaxNLocator(4))
    axes.set(xlabel="mean time (seconds)", xlim=(0, 1.03 * max(starts)))
    axes.legend(
        loc="lower right", bbox_to_anchor=(1, 1), ncols=4, frameon=False, borderpad=0, handlelength=1, columnspacing=1
    )
    yield "Where the time goes. A variant that copies for itself has it all under compute.", figure


def ceiling_share(study: Study) -> Iterator[tuple[str, Figure]]:
    cases = at_largest(study, ("resident", "round-trip", "every-step"))
    if not cases:
        return
    figure, axes = bars(study, cases)
    shares = [100 * (case["ceiling_share"] or 0) for case in cases]
    drawn = axes.barh(range(len(cases)), shares, color=[colour(case["variant"]) for case in cases])
    axes.bar_label(drawn, [nearest_ceiling(c) if s >= 50 else "none binds" for c, s in zip(cases, shares)], padding=3)
    axes.set(xlim=(0, 1.3 * max(100, *shares)), xlabel="share of the ceiling (%)")
    yield "Share of the ceiling that each comes nearest to. One binds only from 50%.", figure


def omp_target_against_cuda(study: Study) -> Iterator[tuple[str, Figure]]:
    ratios = [ratio for ratio in study.ratios if ratio["scenario"] == "resident"] or study.ratios
    ratios = [ratio for ratio in ratios if study.place(ratio) > 0]
    if not ratios:
        return
    strategies = list(dict.fromkeys(ratio["strategy"] for ratio in ratios))
    figure, axes = new_axes(ratios[0]["scenario"], 1.5 + 0.35 * len(strategies))
    sizes = sorted({study.place(ratio) for ratio in ratios})
    axes.scatter(
        [100 * ratio["ratio"] for ratio in ratios],
        [strategies.index(ratio["strategy"]) for ratio in ratios],
        [10 + 110 * ((sizes.index(study.place(ratio)) + 1) / len(sizes)) ** 2 for ratio in ratios],
        color=COLOURS["omp-target"],
        edgecolors="k",
        alpha=0.7,
    )
    axes.axvline(100, color=COLOURS["cuda"])
    axes.set_yticks(range(len(strategies)), strategies)
    axes.set(xlim=(0, None), ylim=(-0.6, len(strategies) - 0.4), xlabel="omp-target's speed (% of cuda's)")
    yield "omp-target against cuda: a dot for each point, larger for a larger size.", figure


def peers(study: Study) -> Iterator[tuple[str, Figure]]:
    races: dict[str, list[Entry]] = defaultdict(list)
    for peer in study.peers:
        if peer["status"] == "ok":
            races[peer["race"]].append(peer)
    for race, entries in races.items():
        entries.sort(key=lambda entry: -entry["median_s"])
        figure, axes = new_axes(race, 1.4 + 0.26 * len(entries))
        times = [entry["median_s"] for entry in entries]
        drawn = axes.barh([e["name"] for e in entries], times, color=[colour(entry["name"]) for entry in entries])
        axes.bar_label(drawn, [seconds_text(time) for time in times], padding=3)
        axes.set_xlim(times[-1] / 2, times[0] * (2 * times[0] / times[-1]) ** 0.35)
        make_logarithmic(axes, "x", "time (seconds)", "s")
        yield "Against the peers (green), on the same input.", figure
