"""Times along one parameter. Each function yields the captions and figures that the study has data for."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import Any

from matplotlib.figure import Figure
from study import Entry, Study, fastest, point_of
from style import COLOURS, MARKERS, add_key, line_style, make_logarithmic, new_axes, size_label


def draw_times(
    study: Study, axes: Any, cases: list[Entry], place: Callable[[Entry], float], each_step: bool = False
) -> None:
    variants = {case["variant"] for case in cases}
    for variant in sorted(variants):
        own = sorted((case for case in cases if case["variant"] == variant), key=place)
        shares = [case["params"]["steps"] if each_step else 1 for case in own]
        times = [case["median_s"] / share for case, share in zip(own, shares)]
        errors = [[abs(c["median_s"] - c["ci95_s"][end]) / s for c, s in zip(own, shares)] for end in (0, 1)]
        axes.errorbar([place(case) for case in own], times, errors, **line_style(study, variant))
    make_logarithmic(axes, "y", f"time{' a step' if each_step else ''} (seconds)", "s")
    add_key(study, axes, variants)


def broad_cases(study: Study) -> list[Entry]:
    """Without the points that only fix a threshold, where few variants ran."""
    return [case for case in study.timed if case.get("searched") not in ("narrowing", "filling")]


def time_by_size(study: Study) -> Iterator[tuple[str, Figure]]:
    cases = [case for case in study.along(broad_cases(study)) if study.place(case) > 0]
    scenarios = [s for s in ("round-trip", "resident", "every-step") if any(c["scenario"] == s for c in cases)]
    for scenario in scenarios[:2]:
        own = [case for case in cases if case["scenario"] == scenario]
        own = fastest([case for case in own if case["host_memory"] == "pageable"] or own)
        figure, axes = new_axes(f"{scenario}, steps={own[0]['params']['steps']}")
        draw_times(study, axes, own, study.place)
        make_logarithmic(axes, "x", size_label(study))
        yield f"Time against size in {scenario}, with 95% intervals.", figure


def time_by_threads(study: Study) -> Iterator[tuple[str, Figure]]:
    series: dict[tuple[str, str], list[Entry]] = defaultdict(list)
    for case in study.timed:
        if case["device"] == "cpu":
            series[point_of(case), case["scenario"]].append(case)

    def counts(cases: list[Entry], variant: str) -> int:
        return sum(case["variant"] == variant for case in cases)

    def rank(cases: list[Entry]) -> tuple[int, float]:
        return max(counts(cases, case["variant"]) for case in cases), study.place(cases[0])

    cases = max(series.values(), key=rank, default=[])
    cases = [case for case in cases if counts(cases, case["variant"]) == max(rank(cases)[0], 2)]
    if not cases:
        return
    figure, axes = new_axes(f"{cases[0]['scenario']}, {study.title(cases[0])}")
    threads = sorted({case["params"]["threads"] for case in cases})
    first_s = min(case["median_s"] for case in cases if case["params"]["threads"] == threads[0])
    axes.plot(threads, [first_s * threads[0] / count for count in threads], "k:", label="ideal")
    draw_times(study, axes, cases, lambda case: case["params"]["threads"])
    make_logarithmic(axes, "x", "threads")
    axes.set_xticks(threads)
    yield "Scaling with threads.", figure


def sweep_of(study: Study, name: str) -> list[Entry]:
    """The cases, alike in all but this parameter, with the most pairs of a variant and a value to show."""
    groups: dict[tuple[str, str], list[Entry]] = defaultdict(list)
    for case in broad_cases(study):
        if case["host_memory"] == "pageable" and name in case["params"]:
            groups[point_of(case, name), case["scenario"]].append(case)

    def swept(cases: list[Entry]) -> list[Entry]:
        return [c for c in cases if any(o["variant"] == c["variant"] and o is not c for o in cases)]

    def rank(cases: list[Entry]) -> tuple[int, bool, float, int]:
        values = {str(case["params"][name]) for case in cases}
        return min(len(values), 3), cases[0]["scenario"] == "resident", study.place(cases[0]), len(cases)

    return max(filter(None, (swept(fastest(cases)) for cases in groups.values())), key=rank, default=[])


def time_by_own_parameters(study: Study) -> Iterator[tuple[str, Figure]]:
    """The two best-measured parameters of the workload's own; failing those, the steps."""
    sweeps = {name: sweep_of(study, name) for name in sorted(study.varying - {*study.axes["size"]})}
    for name in sorted(filter(sweeps.get, sweeps), key=lambda name: (name == "steps", -len(sweeps[name])))[:2]:
        cases = sweeps[name]
        values = sorted({case["params"][name] for case in cases}, key=lambda value: (isinstance(value, str), value))
        figure, axes = new_axes(f"{cases[0]['scenario']}, {study.title(cases[0], name)}")
        places = {case["name"]: values.index(case["params"][name]) for case in cases}
        draw_times(study, axes, cases, lambda case, at=places: at[case["name"]], name == "steps")  # type: ignore[misc]
        axes.set_xticks(range(len(values)), [str(value) for value in values], rotation=90 if len(values) > 8 else 0)
        axes.set_xlabel(name)
        yield f"Time against {name}.", figure


def own_series(study: Study) -> Iterator[tuple[str, Figure]]:
    """What variants recorded for each of their rounds, such as the active share. Not clocks or constants."""
    found: dict[str, list[Entry]] = defaultdict(list)
    for case in (case for case in study.timed if case["params"]["steps"] == 1):
        for name, values in case.get("metrics", {}).items():
            if isinstance(values, list) and not name.endswith("_s") and len({value for value in values if value}) > 1:
                found[name].append(case)
    for name, cases in found.items():
        variants: dict[str, dict[str, Entry]] = defaultdict(dict)
        for case in cases:
            variants[point_of(case)][case["variant"]] = case
        chosen = max(variants.values(), key=lambda own: (min(len(own), 8), study.place(next(iter(own.values())))))
        figure, axes = new_axes(study.title(next(iter(chosen.values()))))
        for variant, case in sorted(chosen.items(), key=lambda item: -len(item[1]["metrics"][name])):
            values = [value or math.nan for value in case["metrics"][name]]  # a logarithm has no place for 0
            axes.plot(
                range(1, len(values) + 1),
                values,
                markevery=len(values) // 6 + 1,
                alpha=0.3 if len(values) > 400 else 1,
                **line_style(study, variant),
            )
        axes.set(yscale="log", ylabel=name.replace("_", " "), xlabel="sweep or round")
        axes.yaxis.set_major_formatter("{x:g}")
        axes.yaxis.set_minor_formatter("")
        add_key(study, axes, set(chosen))
        yield f"The {name.replace('_', ' ')} as the work goes on.", figure


def runs_side_by_side(studies: list[Study]) -> Iterator[tuple[str, Figure]]:
    """Each run's best CPU and best of each GPU backend, for one workload."""
    lines = [[c for c in study.along(broad_cases(study)) if c["host_memory"] == "pageable"] for study in studies]
    for scenario in ("round-trip", "resident"):
        runs = [
            (s, own) for s, cases in zip(studies, lines) if (own := [c for c in cases if c["scenario"] == scenario])
        ]
        if len(runs) < 2:
            continue
        figure, axes = new_axes(scenario, 4.0 + 0.2 * len(runs))
        for number, (study, cases) in enumerate(runs):
            style = {"marker": MARKERS[number % len(MARKERS)], "linestyle": ["-", "--", ":", "-."][number % 4]}
            axes.plot([], [], color="k", label=f" {study.label:.50}", **style)
            for backend, ink in COLOURS.items():
                own = sorted((c for c in cases if c["variant"].startswith(f"{backend}/")), key=lambda c: -c["median_s"])
                best = dict(sorted({study.place(case): case["median_s"] for case in own}.items()))
                axes.plot(list(best), list(best.values()), color=ink, linewidth=0.9, markersize=4, **style)
        for backend, ink in COLOURS.items():
            axes.plot([], [], color=ink, linewidth=4, label=backend)
        make_logarithmic(axes, "x", size_label(studies[0]))
        make_logarithmic(axes, "y", "time (seconds)", "s")
        axes.legend(fontsize=9, loc="upper center", bbox_to_anchor=(0.5, -0.18), frameon=False, ncols=2)
        yield f"The runs side by side in {scenario}: each backend's best variant.", figure
