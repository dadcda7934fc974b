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


def lasting_win(line: Entry) -> Optional[Entry]:
    """The measured end from which the GPU wins for good, if it does."""
    if line["outcome"] == "always":
        return dict(line["first_win"])
    return dict(line["crossings"][-1]["above"]) if line["crossings"] and line["crossings"][-1]["to"] == "gpu" else None


def bracket_text(line: Entry) -> str:
    """Where the GPU wins from: "8–11", "3", "up to 64" or "never"."""
    if not line["crossings"]:
        return str(line["first_win"]["text"] if line["outcome"] == "always" else line["outcome"])
    below, above = (line["crossings"][-1][end] for end in ("below", "above"))
    if not lasting_win(line):
        return f"up to {below['text']}"
    return str(above["text"]) if above["at"] == below["at"] + 1 else f"{below['text']}–{above['text']}"


def needs(study: Study) -> dict[str, dict[str, list[str]]]:
    """By axis and size, the value from which the GPU wins in each setting."""
    tables: dict[str, dict[str, list[str]]] = defaultdict(dict)
    settings = study.settings()
    for axis in study.axes:
        lines = [line for setting in settings for line in study.lines(setting, axis) if axis != "size"]
        for line in sorted(lines, key=study.place):
            row = tables[axis].setdefault(study.size_text(line), [""] * len(settings))
            row[settings.index(setting_of(line))] = bracket_text(line)
    return tables


def start_of(study: Study, setting: Setting) -> Optional[tuple[str, Entry]]:
    """When the GPU starts to win, and the first win: by size if that is enough, or else by steps and by effort."""
    for line in study.lines(setting, "size"):
        if win := lasting_win(line):
            names = study.axes["size"]
            unit = f" {names[0]}" if len(names) == 1 and names[0] != "count" else ""
            return f"from {bracket_text(line)}{unit}", win
    ways: dict[str, list[str]] = {}  # by size
    wins = []
    for axis in (axis for axis in study.axes if axis != "size"):
        lines = [(line, win) for line in study.lines(setting, axis) if (win := lasting_win(line))]
        if lines:
            line, win = min(lines, key=lambda pair: (pair[1]["at"], study.place(pair[0])))
            ways.setdefault(study.size_text(line), []).append(f"{axis}={bracket_text(line)}")
            wins.append(win)
    text = " or ".join(f"{' or '.join(starts)} at {size}" for size, starts in ways.items())
    return (f"from {text}", wins[0]) if wins else None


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
        opening = f"{'Size alone never makes the GPU win; it' if never else 'The GPU'} wins {start[0]}"
    else:
        opening = f"The GPU wins at {wins or 'none'} of the {len(verdicts)} points measured"
    return (
        f"{opening} ({setting_text(setting)}), and does best at {study.title(best)}, "
        f"with {factor_text(best['speedup'])} the CPU's speed."
    )
