"""Times along one parameter. Each function yields the charts that the study has data for."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator

from chart import Chart, Series
from study import Entry, Study, fastest, point_of, setting_of
from style import COLOURS, FAINT, axis_label, line_style, make_logarithmic, pattern
from words import SETTING_WORDS, interval_text, seconds_text, time_text

MOST_LINES = 7  # that a chart opens with
WIDEST = 3  # A time whose 95% interval spans a larger factor says next to nothing.


def is_sharp(case: Entry) -> bool:
    return bool(case["ci95_s"][1] <= WIDEST * case["ci95_s"][0])


def variant_series(study: Study, variant: str, shown: bool = True) -> Series:
    backend, _, strategy = variant.partition("/")
    return Series(strategy, line_style(study, variant), backend, shown=shown)


def leaders(cases: list[Entry], place: Callable[[Entry], float]) -> set[str]:
    """omp/plain, and of each backend the variant that gets furthest along the axis in the least time."""
    ordered = sorted(cases, key=lambda case: (place(case), -case["median_s"]))
    return {"omp/plain", *{case["variant"].partition("/")[0]: case["variant"] for case in ordered}.values()}


def time_chart(
    study: Study,
    title: str,
    note: str,
    cases: list[Entry],
    place: Callable[[Entry], float],
    text: Callable[[Entry], str],
) -> Chart:
    """A line for each variant. `place` gives a case's x, and `text` says that in words."""
    chart = Chart(title, note, ["variant", "at", "time", "95% interval", "against the fastest"])
    variants = study.in_order({case["variant"] for case in cases})
    shown = leaders(cases, place) if len(variants) > MOST_LINES else set(variants)
    least_s = {place(case): case["median_s"] for case in sorted(cases, key=lambda case: -case["median_s"])}
    for variant in variants:
        own = sorted((case for case in cases if case["variant"] == variant), key=place)
        series = variant_series(study, variant, variant in shown)
        number = chart.line(series, [place(case) for case in own], [case["median_s"] for case in own])
        spans = [(place(case), *case["ci95_s"]) for case in own if is_sharp(case)]
        if spans:
            chart.include(number, chart.axes.vlines(*zip(*spans), color=series.style["color"], linewidth=0.9))
        for case in own:
            behind = case["median_s"] / least_s[place(case)]
            cells = [variant, text(case), time_text(case), interval_text(case["ci95_s"], seconds_text)]
            cells.append("the fastest" if behind == 1 else f"{behind:,.2f}× as long")
            chart.read(place(case), case["median_s"], *cells, series=number)
    make_logarithmic(chart.axes, "y", "time", "s")
    return chart


def broad_cases(study: Study) -> list[Entry]:
    """Without the points that only fix a threshold, where few variants ran."""
    return [case for case in study.timed if case.get("searched") not in ("narrowing", "filling")]


def time_by_size(study: Study) -> Iterator[Chart]:
    cases = [case for case in study.along(broad_cases(study)) if study.place(case) > 0]
    scenarios = [s for s in ("round-trip", "resident", "every-step") if any(c["scenario"] == s for c in cases)]
    # Without a GPU nothing is copied, and the scenarios look alike.
    for scenario in scenarios[: 2 if study.contests else 1]:
        own = [case for case in cases if case["scenario"] == scenario]
        own = fastest([case for case in own if case["host_memory"] == "pageable"] or own)
        if len({study.place(case) for case in own}) < 2:
            continue
        setting = f", {SETTING_WORDS[setting_of(own[0])]}" if study.contests else ""
        note = f"{scenario}, steps={own[0]['params']['steps']}. Lower is better."
        chart = time_chart(study, f"Time against size{setting}", note, own, study.position, study.size_text)
        make_logarithmic(chart.axes, "x", axis_label(study))
        yield chart


def time_by_threads(study: Study) -> Iterator[Chart]:
    series: dict[tuple[str, str], list[Entry]] = defaultdict(list)
    for case in study.timed:
        if case["device"] == "cpu" and is_sharp(case):
            series[point_of(case), case["scenario"]].append(case)

    def counts(cases: list[Entry], variant: str) -> int:
        return len({threads(case) for case in cases if case["variant"] == variant})

    def rank(cases: list[Entry]) -> tuple[int, float]:
        return max(counts(cases, case["variant"]) for case in cases), study.place(cases[0])

    def threads(case: Entry) -> int:
        return int(case["params"]["threads"])

    cases = max(series.values(), key=rank, default=[])
    cases = [case for case in cases if counts(cases, case["variant"]) == max(rank(cases)[0], 2)]
    if not cases:
        return
    note = f"{cases[0]['scenario']}, {study.title(cases[0])}."
    chart = time_chart(study, "Scaling with threads", note, cases, threads, lambda case: f"threads={threads(case)}")
    ticks = sorted(set(map(threads, cases)))
    first_s = min(case["median_s"] for case in cases if threads(case) == ticks[0])
    ideal = Series("perfect scaling", {"color": FAINT, "linewidth": 1, "dashes": (2, 2)})
    chart.line(ideal, ticks, [first_s * ticks[0] / count for count in ticks], zorder=1)
    make_logarithmic(chart.axes, "y", "time", "s")
    make_logarithmic(chart.axes, "x", "threads")
    chart.axes.set_xticks(ticks)
    yield chart


def sweep_of(study: Study, name: str) -> list[Entry]:
    """The cases, alike in all but this parameter, with the most pairs of a variant and a value to show."""
    groups: dict[tuple[str, str], list[Entry]] = defaultdict(list)
    for case in broad_cases(study):
        # What the search found out about steps is in the pay-off map.
        if (
            case["host_memory"] == "pageable"
            and name in case["params"]
            and not (name == "steps" and "searched" in case)
        ):
            groups[point_of(case, name), case["scenario"]].append(case)

    def swept(cases: list[Entry]) -> list[Entry]:
        return [c for c in cases if any(o["variant"] == c["variant"] and o is not c for o in cases)]

    def rank(cases: list[Entry]) -> tuple[int, bool, float, int]:
        values = {str(case["params"][name]) for case in cases}
        return min(len(values), 3), cases[0]["scenario"] == "resident", study.place(cases[0]), len(cases)

    return max(filter(None, (swept(fastest(cases)) for cases in groups.values())), key=rank, default=[])


def time_by_parameter(study: Study, name: str, cases: list[Entry]) -> Chart:
    values = sorted({case["params"][name] for case in cases}, key=lambda value: (isinstance(value, str), value))
    chart = time_chart(
        study,
        f"Time against {name}",
        f"{cases[0]['scenario']}, {study.title(cases[0], name)}.",
        cases,
        lambda case: values.index(case["params"][name]),
        lambda case: f"{name}={case['params'][name]}",
    )
    labels = [f"{value!s:.20}" for value in values]
    chart.axes.set_xticks(range(len(values)), labels, rotation=90 if len(" ".join(labels)) > 40 else 0)
    chart.axes.set_xlabel(name)
    return chart


def time_by_own_parameters(study: Study) -> Iterator[Chart]:
    """The two best-measured parameters of the workload's own; failing those, the steps."""
    sweeps = {name: sweep_of(study, name) for name in sorted(study.varying - {*study.axes["size"]})}
    for name in sorted(filter(sweeps.get, sweeps), key=lambda name: (name == "steps", -len(sweeps[name])))[:2]:
        yield time_by_parameter(study, name, sweeps[name])


def own_series(study: Study) -> Iterator[Chart]:
    """What variants recorded for each of their rounds, such as the active share. Not clocks or constants."""
    found: dict[str, list[Entry]] = defaultdict(list)
    for case in (case for case in study.timed if case["params"]["steps"] == 1):
        for name, values in case.get("metrics", {}).items():
            if isinstance(values, list) and not name.endswith("_s") and len({value for value in values if value}) > 1:
                found[name].append(case)
    for name, cases in found.items():
        points: dict[str, dict[str, Entry]] = defaultdict(dict)
        for case in cases:
            points[point_of(case)][case["variant"]] = case
        chosen = max(points.values(), key=lambda own: (min(len(own), 8), study.place(next(iter(own.values())))))
        label, cases = name.replace("_", " "), list(chosen.values())
        chart = Chart(f"The {label} as the work goes on", f"{study.title(cases[0])}.", ["variant", "at", label])
        # A strategy's lines are much the same on every backend.
        shown = {variant.partition("/")[2]: variant for variant in study.in_order(set(chosen))}.values()
        for variant in study.in_order(set(chosen)):
            values = [float(value) or math.nan for value in chosen[variant]["metrics"][name]]  # 0 has no logarithm
            every = len(values) // 12 + 1
            series = variant_series(study, variant, variant in shown)
            number = chart.line(series, range(1, len(values) + 1), values, markevery=every)
            for at in (at for at in range(0, len(values), every) if 0 < values[at] < math.inf):
                chart.read(at + 1, values[at], variant, f"sweep or round {at + 1}", f"{values[at]:.4g}", series=number)
        make_logarithmic(chart.axes, "y", label)
        chart.axes.yaxis.set_major_formatter("{x:g}")
        chart.axes.set_xlabel("sweep or round")
        yield chart


def runs_side_by_side(studies: list[Study]) -> Iterator[Chart]:
    """For one workload, each run's best variant of each backend."""
    lines = [[c for c in study.along(broad_cases(study)) if c["host_memory"] == "pageable"] for study in studies]
    for scenario in ("round-trip", "resident"):
        runs = [
            (s, own) for s, cases in zip(studies, lines) if (own := [c for c in cases if c["scenario"] == scenario])
        ]
        if len(runs) < 2:
            continue
        title = f"The runs side by side: {studies[0].workload}"
        chart = Chart(title, f"{scenario}. Each backend's best variant.", ["run", "variant", "at", "time"])
        for order, (study, cases) in enumerate(runs):
            for backend, ink in COLOURS.items():
                own = sorted((c for c in cases if c["variant"].startswith(f"{backend}/")), key=lambda c: -c["median_s"])
                best = dict(sorted({studies[0].position(case): case for case in own if study.place(case) > 0}.items()))
                if not best:
                    continue
                series = Series(backend, pattern(order, ink), f"{study.label:.50}")
                number = chart.line(series, list(best), [case["median_s"] for case in best.values()])
                for size, case in best.items():
                    cells = study.label, case["variant"], study.size_text(case), time_text(case)
                    chart.read(size, case["median_s"], *cells, series=number)
        if chart.readings:
            make_logarithmic(chart.axes, "x", axis_label(studies[0]))
            make_logarithmic(chart.axes, "y", "time", "s")
            yield chart
