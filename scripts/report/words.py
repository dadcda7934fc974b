"""A study's findings as text."""

from collections import defaultdict
from typing import Optional

from study import Entry, Setting, Study, setting_of, setting_text


def factor_text(value: float) -> str:
    return f"{value:.0f}×" if value >= 10 else f"{value:.2g}×" if value < 1 else f"{value:.1f}×"


def seconds_text(seconds: float) -> str:
    scale, unit = next(
        (s, u) for s, u in [(1, "s"), (1e-3, "ms"), (1e-6, "µs"), (1e-9, "ns")] if seconds >= s or s < 1e-8
    )
    return f"{seconds / scale:.{2 - (seconds >= 10 * scale) - (seconds >= 100 * scale)}f} {unit}"


def time_text(case: Entry) -> str:
    """A time from one or two samples is marked as rough."""
    return ("~" if case["samples"] < 3 else "") + seconds_text(case["median_s"])


def nearest_ceiling(case: Entry) -> str:
    return str(case.get("nearest_ceiling", case["bound_by"]))


def lasting_win(line: Entry) -> Optional[Entry]:
    """The measured end from which the GPU wins for good, if it does."""
    if line["outcome"] == "always":
        return dict(line["first_win"])
    return dict(line["crossings"][-1]["above"]) if line["crossings"] and line["crossings"][-1]["to"] == "gpu" else None


def threshold_text(line: Entry, unit: str = "") -> str:
    """Where the GPU wins from: "about 9 (8 to 11)", "3", "below 64" or "not up to 512"."""
    if line["outcome"] == "always":
        return f"{line['first_win']['text']}{unit}"
    if not line["crossings"]:
        return f"not up to {line['last']['text']}{unit}" if line["outcome"] == "never" else "no clear winner"
    crossing = line["crossings"][-1]
    place, interval = f"{crossing['threshold_text']}{unit}", crossing["threshold_ci95_text"]
    if not lasting_win(line):
        return f"below {place}"
    return f"about {place} ({interval})" if interval else place


def needs(study: Study) -> dict[str, dict[str, list[str]]]:
    """By axis and size, the value from which the GPU wins in each setting."""
    tables: dict[str, dict[str, list[str]]] = defaultdict(dict)
    settings = study.settings()
    for axis in study.axes:
        lines = [line for setting in settings for line in study.lines(setting, axis) if axis != "size"]
        for line in sorted(lines, key=study.place):
            row = tables[axis].setdefault(study.size_text(line), [""] * len(settings))
            row[settings.index(setting_of(line))] = threshold_text(line)
    return tables


def start_of(study: Study, setting: Setting) -> Optional[str]:
    """When the GPU starts to win: by size if that is enough, or else by steps and by effort."""
    for line in study.lines(setting, "size"):
        if lasting_win(line):
            names = study.axes["size"]
            unit = f" {names[0]}" if len(names) == 1 and names[0] != "count" else ""
            return f"from {threshold_text(line, unit)}"
    ways: dict[str, list[str]] = {}  # by size
    for axis in (axis for axis in study.axes if axis != "size"):
        lines = [(line, win) for line in study.lines(setting, axis) if (win := lasting_win(line))]
        if lines:
            line, _ = min(lines, key=lambda pair: (pair[1]["at"], study.place(pair[0])))
            ways.setdefault(study.size_text(line), []).append(
                threshold_text(line, " steps" if axis == "steps" else f" of {axis}")
            )
    text = " or ".join(f"{' or '.join(starts)} at {size}" for size, starts in ways.items())
    return f"from {text}" if ways else None


def sentence(study: Study) -> str:
    if not study.contests:
        if not study.verdicts:
            return "There is no verdict."
        largest = max(study.verdicts, key=study.place)
        return f"No GPU was measured; {largest['cpu_variant']} is the fastest at {study.title(largest)}."
    setting = study.settings()[0]
    verdicts = study.contests_in(setting)
    best = max(verdicts, key=lambda verdict: verdict["speedup"])
    wins = sum(verdict["winner"] == "gpu" for verdict in verdicts)
    if start := start_of(study, setting):
        never = any(line["outcome"] == "never" for line in study.lines(setting, "size"))
        subject = "In the range measured, size alone doesn't make the GPU win; it" if never else "The GPU"
        opening = f"{subject} wins {start}"
    else:
        opening = f"The GPU wins at {wins or 'none'} of the {len(verdicts)} points measured"
    return (
        f"{opening} ({setting_text(setting)}), and does best at {study.title(best)}, "
        f"with {factor_text(best['speedup'])} the CPU's speed."
    )
