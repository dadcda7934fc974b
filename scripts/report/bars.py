"""Variants side by side at one point. Each function yields the charts that the study has data for."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from chart import Chart
from matplotlib.ticker import EngFormatter, MaxNLocator
from study import Entry, Study, fastest, point_of
from style import COLOURS, OTHER_COLOURS, Style, colour, make_logarithmic
from words import bound_text, interval_text, nearest_ceiling, seconds_text, time_text

PHASES = {"copy_in": "#009E73", "convert": "#F0E442", "compute": "#3E4C59", "copy_out": "#8FD9C0"}
PART_COLUMNS = ["variant", "part", "time", "share"]

# A stretch of a bar: its name, its seconds and its style.
Part = tuple[str, float, Style]


def parts_of(case: Entry) -> list[Part]:
    """Its median time, divided as its phases' means are."""
    copies_s = case["phases_s"]["copy_in"] + case["phases_s"]["copy_out"]
    if case["device"] == "gpu" and case["scenario"] != "resident" and not copies_s:  # it copies for itself
        return [("copies and compute together", case["median_s"], {"facecolor": "#5E9C96"})]
    means_s = case["phases_s"] if sum(case["phases_s"].values()) > 0 else {"compute": 1}
    scale = case["median_s"] / sum(means_s.values())
    return [
        (p.replace("_", " "), scale * means_s[p], {"facecolor": ink}) for p, ink in PHASES.items() if means_s.get(p)
    ]


def stack(chart: Chart, names: Sequence[str], bars: Sequence[list[Part]], labels: Sequence[str], most_s: float) -> None:
    """A bar of time for each name, with a label at its end. Those over `most_s` and far beyond the rest are broken."""
    totals_s = [sum(seconds for _, seconds, _ in parts) for parts in bars]
    whole_s = min(totals_s)
    for total_s in sorted(totals_s):
        whole_s = total_s if total_s <= max(most_s, 1.75 * whole_s) else whole_s
    broken_s = max(0.75 * most_s, 1.4 * whole_s)
    key = {}
    for row, (name, parts, total_s) in enumerate(zip(names, bars, totals_s)):
        start_s, scale = 0.0, (1 if total_s <= whole_s else broken_s / total_s)
        for part, seconds, style in parts:
            chart.axes.barh(row, seconds * scale, 0.62, start_s, linewidth=0.8, **style)
            cells = name.replace("\n", ", "), part, seconds_text(seconds), f"{seconds / total_s:.0%} of its time"
            chart.read(start_s + seconds * scale, row, *cells, start=start_s)
            start_s += seconds * scale
            if seconds >= 0.005 * total_s:
                key[part] = style
        for gap in (0.84, 0.88) if scale < 1 else ():
            chart.axes.plot([gap * broken_s, (gap + 0.03) * broken_s], [row + 0.33, row - 0.33], "w", linewidth=2.5)
        chart.axes.annotate(labels[row], (start_s, row), (4, 0), textcoords="offset points", va="center")
    for part in dict.fromkeys([*(phase.replace("_", " ") for phase in PHASES), *key]):
        if part in key and len(key) > 1:
            chart.add_to_key(part, key[part])
    chart.name_rows(names)
    chart.axes.set_xlim(0, 1.3 * (whole_s if whole_s == max(totals_s) else broken_s))
    chart.axes.xaxis.set_major_formatter(EngFormatter("s"))
    chart.axes.xaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10]))


def at_largest(study: Study, scenarios: tuple[str, ...]) -> list[Entry]:
    """The cases of the largest point that has a fair field, fastest first, in the first of these scenarios measured."""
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
            )[:-15:-1]
    return []


def height_for(rows: int) -> float:
    return 0.8 + 0.23 * rows


def phases(study: Study) -> Iterator[Chart]:
    cases = at_largest(study, ("round-trip", "every-step", "resident"))
    if len(cases) < 2:
        return
    # One very slow variant would flatten the others' bars.
    slowest_s = 8 * max(min(c["median_s"] for c in cases if c["device"] == case["device"]) for case in cases)
    note = f"{cases[0]['scenario']}, {study.title(cases[0])}."
    chart = Chart("The fastest variants at one size", note, PART_COLUMNS, height_for(len(cases)))
    stack(
        chart, [case["variant"] for case in cases], list(map(parts_of, cases)), list(map(time_text, cases)), slowest_s
    )
    yield chart


def ceiling_share(study: Study) -> Iterator[Chart]:
    cases = at_largest(study, ("resident", "round-trip", "every-step"))
    shares = [100 * (case["ceiling_share"] or 0) for case in cases]
    bounds = [bound_text(case) for case in cases]
    if len(cases) < 2 or not any(bounds):
        return
    note = f"{cases[0]['scenario']}, {study.title(cases[0])}. A ceiling is a measured limit of the hardware."
    chart = Chart("Share of the nearest ceiling", note, ["variant", "share"], height_for(len(cases)))
    drawn = chart.axes.barh(range(len(cases)), shares, 0.7, color=[colour(case["variant"]) for case in cases])
    chart.axes.bar_label(drawn, bounds, padding=3)
    for row, (case, share) in enumerate(zip(cases, shares)):
        chart.read(share, row, case["variant"], f"{share:.1f}% of {nearest_ceiling(case)}", start=0)
    chart.name_rows([case["variant"] for case in cases])
    chart.axes.set_xlim(0, 1.3 * max(100, *shares))
    chart.axes.set_xticks([0, 50, 100], ["0", "50%", "100%"])
    chart.axes.xaxis.grid(True)
    yield chart


def omp_target_against_cuda(study: Study) -> Iterator[Chart]:
    ratios = [ratio for ratio in study.ratios if ratio["scenario"] == "resident"] or study.ratios
    ratios = sorted((ratio for ratio in ratios if study.place(ratio) > 0), key=study.place)
    if not ratios:
        return
    strategies = [name for name in study.strategies if any(ratio["strategy"] == name for ratio in ratios)]
    note = f"{ratios[0]['scenario']}. A dot for each point measured, larger for a larger size."
    columns = ["strategy", "at", "speed", "95% interval"]
    chart = Chart("omp-target against cuda", note, columns, 0.9 + 0.35 * len(strategies))
    sizes = sorted({study.place(ratio) for ratio in ratios})
    x, y = [100 * ratio["ratio"] for ratio in ratios], [strategies.index(ratio["strategy"]) for ratio in ratios]
    areas = [10 + 110 * ((sizes.index(study.place(ratio)) + 1) / len(sizes)) ** 2 for ratio in ratios]
    chart.axes.scatter(x, y, areas, color=COLOURS["omp-target"], edgecolors="k", linewidths=0.5, alpha=0.7)
    for ratio, *place in sorted(zip(ratios, x, y), key=lambda each: each[2]):
        interval = interval_text(ratio.get("ratio_ci95"), "{:.0%}".format)
        chart.read(place[0], place[1], ratio["strategy"], study.title(ratio), f"{place[0]:.1f}% of cuda's", interval)
    chart.axes.axvline(100, color=COLOURS["cuda"], zorder=0)
    chart.name_rows(strategies)
    chart.axes.set(xlim=(0, None), xlabel="omp-target's speed (% of cuda's)")
    yield chart


def peers(study: Study) -> Iterator[Chart]:
    races: dict[str, list[Entry]] = defaultdict(list)
    for peer in study.peers:
        if peer["status"] == "ok":
            races[peer["race"]].append(peer)
    for race, entries in races.items():
        entries.sort(key=lambda entry: entry["median_s"])
        columns = ["entrant", "time", "range"]
        chart = Chart("Against the peers", f"{race}, on the same input.", columns, height_for(len(entries)))
        times = [entry["median_s"] for entry in entries]
        drawn = chart.axes.barh(range(len(times)), times, 0.7, color=[colour(entry["name"]) for entry in entries])
        chart.axes.bar_label(drawn, [seconds_text(time) for time in times], padding=3)
        for row, (entry, time) in enumerate(zip(entries, times)):
            spread = interval_text(entry.get("range_s"), seconds_text)
            chart.read(time, row, entry["name"], seconds_text(time), spread, start=times[0] / 2)
        chart.name_rows([entry["name"] for entry in entries])
        chart.add_to_key("other libraries", {"facecolor": OTHER_COLOURS[0]})
        chart.axes.set_xlim(times[0] / 2, times[-1] * (2 * times[-1] / times[0]) ** 0.35)
        make_logarithmic(chart.axes, "x", "", "s")
        yield chart
