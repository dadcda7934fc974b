"""A study's findings as text."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Optional

from study import Entry, Setting, Study, setting_of

SETTING_WORDS: dict[Setting, str] = {
    ("round-trip", "pageable"): "copies included",
    ("round-trip", "pinned"): "copying from pinned memory",
    ("resident", "pageable"): "with the data kept on the GPU",
    ("resident", "pinned"): "with the data kept on the GPU",
    ("every-step", "pageable"): "copying at every step",
    ("every-step", "pinned"): "copying at every step, pinned",
}
WINNERS = {"gpu": "GPU wins", "tie": "tie", "cpu": "CPU wins", "no-gpu": "no GPU"}
CHANGES = {"keep-data": "keep the data on the GPU", "pin": "pin the memory", "tune-cpu": "tune the CPU's code"}


def factor_text(value: float) -> str:
    return f"{value:.0f}×" if value >= 10 else f"{value:.2g}×" if value < 1 else f"{value:.1f}×"


def exact_factor_text(value: float) -> str:
    return f"{value:,.0f}×" if value >= 99.95 else f"{value:#.3g}×"


def relation_text(speedup: float) -> str:
    return f"{factor_text(speedup)} faster" if speedup >= 1 else f"{factor_text(1 / speedup)} slower"


def interval_text(ends: Optional[Sequence[float]], text: Callable[[float], str]) -> str:
    return f"{text(ends[0])} to {text(ends[1])}" if ends else ""


def scaled_text(value: float, unit: str) -> str:
    """Three digits, with a prefix below 1."""
    scale, prefix = next((s, p) for s, p in [(1, ""), (1e-3, "m"), (1e-6, "µ"), (1e-9, "n")] if value >= s or s < 1e-8)
    return f"{value / scale:.{2 - (value >= 10 * scale) - (value >= 100 * scale)}f} {prefix}{unit}"


def seconds_text(seconds: float) -> str:
    return scaled_text(seconds, "s")


def time_text(case: Entry) -> str:
    """A time from one or two samples is marked as rough."""
    return ("~" if case["samples"] < 3 else "") + seconds_text(case["median_s"])


def energy_texts(study: Study) -> list[str]:
    """The joules of a run of the answer's best CPU and best GPU case. Nothing if neither was metered."""
    cases = {name: study.named[side["case"]] for name in ("cpu", "gpu") if (side := study.answer.get(name))}
    texts = []
    for name, case in cases.items() if any("energy" in case for case in cases.values()) else []:
        text = f"{name.upper()} {scaled_text(case['joules'], 'J') if case.get('joules') else 'unknown'}"
        if case.get("joules") and case["energy"].get("cpu_assumed"):
            text += ", assumed" if name == "cpu" else ", its host's assumed"
        texts.append(text)
    return texts


def leader_text(study: Study, verdict: Entry, side: str) -> str:
    """The variant and the time of a verdict's best "cpu" or "gpu" case."""
    case = study.named.get(verdict.get(f"{side}_case"))
    return f"{case['variant']} {time_text(case)}" if case else verdict.get(f"{side}_variant") or ""


def nearest_ceiling(case: Entry) -> str:
    return str(case.get("nearest_ceiling", case["bound_by"]))


def bound_text(case: Entry) -> str:
    """The ceiling that explains its time, if one does. Older files have a `bound_by` whatever the share."""
    return nearest_ceiling(case) if (case.get("ceiling_share") or 0) >= 0.5 else ""


def lasting_win(line: Entry) -> Optional[Entry]:
    """The measured end from which the GPU wins for good, if it does."""
    if line["outcome"] == "always":
        return dict(line["first_win"])
    return dict(line["crossings"][-1]["above"]) if line["crossings"] and line["crossings"][-1]["to"] == "gpu" else None


def threshold_text(line: Entry) -> str:
    """Where the GPU wins from: "about 9 (8 to 11)", "3", "below 64" or "not up to 512"."""
    if line["outcome"] == "always":
        return str(line["first_win"]["text"])
    if not line["crossings"]:
        return f"not up to {line['last']['text']}" if line["outcome"] == "never" else "no clear winner"
    crossing = line["crossings"][-1]
    place, interval = str(crossing["threshold_text"]), crossing["threshold_ci95_text"]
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
