"""The charts of the first page that show an answer's own figures."""

import math
from collections.abc import Iterator

from bars import PART_COLUMNS, PHASES, Part, parts_of, stack
from chart import Chart, Series
from study import Entry, Study
from style import CPU_INK, FAINT, GPU_INK, INK, Style, make_logarithmic
from words import WINNERS, exact_factor_text, interval_text, seconds_text

CHANGED_ROWS = {"keep-data": "GPU, if the data\nstays there", "pin": "GPU, from\npinned memory"}
INKS = {"gpu": GPU_INK, "tie": FAINT, "cpu": CPU_INK}
RANGE = {"color": INK, "linewidth": 1.2}
ESTIMATED = {"copies": PHASES["copy_in"], "launches": "#CC79A7", "kernels": GPU_INK}


def sides(answer: Entry) -> list[tuple[str, Entry]]:
    """Today's code, the best CPU and the best GPU, as far as they were measured and differ."""
    today, cpu = answer.get("today"), answer["cpu"]
    alike = bool(today and cpu and today["case"] == cpu["case"])
    named = [("Today's code", None if alike else today), ("Today = best CPU" if alike else "Best CPU", cpu)]
    return [(name, side) for name, side in [*named, ("Best GPU", answer.get("gpu"))] if side]


def where_time_goes(study: Study) -> Iterator[Chart]:
    answer = study.answer
    if not answer:
        return
    rows: list[tuple[str, list[Part], str]] = []
    for name, side in sides(answer):
        rows.append((f"{name}\n{side['variant']}", parts_of(study.named[side["case"]]), seconds_text(side["time_s"])))
    for change in (change for change in answer["changes"] if change["kind"] in CHANGED_ROWS):
        parts: list[Part] = [("after a change", change["time_s"], {"facecolor": "#FFFFFF", "edgecolor": INK})]
        rows.append((CHANGED_ROWS[change["kind"]], parts, seconds_text(change["time_s"])))
    if estimate := answer.get("estimate"):
        parts = [(p, estimate[f"{p}_s"], {"facecolor": ink, "alpha": 0.55}) for p, ink in ESTIMATED.items()]
        rows.append((f"{estimate['gpu']}\nestimated", parts, f"~{seconds_text(estimate['gpu_s'])}"))
    if sum(len(parts) for _, parts, _ in rows) < 2:
        return
    height = min(3.5, 0.9 + 0.65 * len(rows))
    chart = Chart("Where the time goes", f"One run at {answer['at']}. Shorter is better.", PART_COLUMNS, height)
    names, bars, labels = zip(*rows)
    # The GPU's bar must stay long enough to show its parts.
    gpu_s = estimate["gpu_s"] if estimate else answer["gpu"]["time_s"] if answer.get("gpu") else math.inf
    stack(chart, names, bars, labels, 8 * gpu_s)
    if estimate:
        chart.axes.plot(estimate["gpu_range_s"], [len(rows) - 0.58] * 2, **RANGE)
        chart.axes.set_xlim(0, max(chart.axes.get_xlim()[1], 1.03 * estimate["gpu_range_s"][1]))
        chart.add_to_key("the estimate's range", RANGE)
    yield chart


def gain_of(answer: Entry) -> Entry:
    """The answer or its estimate, whichever has a `speedup`."""
    return answer if answer.get("speedup") else answer.get("estimate") or {}


def mark_rows(chart: Chart, name: str, style: Style, shift: float, rows: list[tuple[str, Entry]]) -> None:
    """A mark for each row's speed-up, where it has one, `shift` below the middle of its bar."""
    marks = [(y + shift, workload, gain) for y, (workload, gain) in enumerate(rows) if gain.get("speedup")]
    if not marks:
        return
    series = Series(name, {**style, "markeredgecolor": INK, "markersize": 5.5, "linewidth": 0})
    number = chart.line(series, [gain["speedup"] for _, _, gain in marks], [y for y, _, _ in marks])
    for y, workload, gain in marks:
        chart.read(gain["speedup"], y, workload, name, *gain_cells(gain), series=number)


def gain_cells(gain: Entry) -> list[str]:
    interval = interval_text(gain.get("speedup_ci95") or gain.get("speedup_range"), exact_factor_text)
    return [
        ("estimated " if "speedup_range" in gain else "") + exact_factor_text(gain["speedup"]),
        interval,
        gain["at"],
    ]


def ranking(studies: list[Study], named: bool) -> Iterator[Chart]:
    """A bar from 1× to each one's speed-up, in the order given. `named` adds the runs' labels."""
    studies = [study for study in studies if gain_of(study.answer)]
    if len(studies) < 2:
        return
    gpus = " or ".join(sorted({study.answer["estimate"]["gpu"] for study in studies if study.answer.get("estimate")}))
    note = "At the sizes in the table."
    note += gpus and f" Hatched bars are estimates for the {gpus}, with a line over their range."
    height = 0.8 + len(studies) * max(0.16, min(0.4, 3 / len(studies)))
    chart = Chart("What a port would gain", note, ["workload", "compared", "speed-up", "interval", "at"], height)
    todays, bests, ends = [], [], [1.0]
    for row, study in enumerate(studies):
        answer, gain = study.answer, {**study.answer, **gain_of(study.answer)}
        ink = INKS[gain["winner"]]
        hatch = "////" if answer.get("estimate") else None
        chart.axes.barh(row, gain["speedup"] - 1, 0.6, 1, color=ink, hatch=hatch, edgecolor="w", linewidth=0)
        left, right = sorted([1, gain["speedup"]])
        chart.read(right, row, study.workload, "against the best CPU", *gain_cells(gain), start=left)
        if answer.get("estimate"):
            chart.axes.plot(gain["speedup_range"], [row, row], **RANGE)
            ends += gain["speedup_range"]
        today = {key.replace("_today", ""): gain[key] for key in gain if key.startswith("speedup_today")}
        todays.append((study.workload, {**today, "at": answer["at"]}))
        bests.append((study.workload, answer.get("best") or {}))
    for winner in dict.fromkeys(gain_of(study.answer)["winner"] for study in studies):
        chart.add_to_key(
            f"against the best CPU: {'unclear' if winner == 'tie' else WINNERS[winner]}", {"facecolor": INKS[winner]}
        )
    mark_rows(chart, "against today's code", {"marker": "D", "color": INK}, -0.14, todays)
    mark_rows(chart, "at its best point, against the best CPU", {"marker": "o", "color": "#FFFFFF"}, 0.14, bests)
    chart.axes.axvline(1, color=INK, linewidth=1)
    chart.name_rows([f"{study.workload}\n{study.label}" if named else study.workload for study in studies])
    ends += [end for reading in chart.readings for end in (reading.left, reading.right)]
    chart.axes.set_xlim(min(ends) / 1.6, max(ends) * 1.6)
    make_logarithmic(chart.axes, "x", "speed-up: above 1× the GPU is faster", "×")
    yield chart
