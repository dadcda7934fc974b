#!/usr/bin/env python3
"""Whether two runs on one machine agree: no verdict flips between `cpu` and `gpu`, and the thresholds are near.

Usage: bench/repeatability.py FIRST.json SECOND.json     prints what disagrees, and exits with 1 if a verdict flips or
                                                         more than a tenth of the thresholds lie apart
"""

import json
import statistics
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

Entry = dict[str, Any]
APART = 1.5


def pair_up(runs: list[Entry], key: str) -> dict[str, tuple[Entry, Entry]]:
    names = ("workload", "params", "scenario", "host_memory", "axis")
    first, second = ({" ".join(str(entry.get(name, "")) for name in names): entry for entry in r[key]} for r in runs)
    return {name: (first[name], second[name]) for name in first if name in second}


def pair_crossings(runs: list[Entry]) -> Iterator[tuple[str, list[Entry], list[Entry]]]:
    """For each shared line and each side that takes the lead on it, both runs' crossings."""
    for name, pair in pair_up(runs, "break_evens").items():
        for side in ("gpu", "cpu"):
            ones, others = ([c for c in line["crossings"] if c["to"] == side] for line in pair)
            if ones or others:
                yield f"{name} to {side}", ones, others


def distance(one: Entry, other: Entry) -> float:
    return float(max(one["threshold"] / other["threshold"], other["threshold"] / one["threshold"]))


def main() -> int:
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    runs = [json.loads(Path(path).read_bytes()) for path in sys.argv[1:]]
    verdicts = pair_up(runs, "verdicts")
    flips = [name for name, pair in verdicts.items() if {verdict["winner"] for verdict in pair} == {"cpu", "gpu"}]
    crossings = list(pair_crossings(runs))
    shared = [(name, *pair) for name, ones, others in crossings for pair in zip(ones, others)]
    apart = [
        f"{distance(one, other):.2f}× apart: {name}" for name, one, other in shared if distance(one, other) > APART
    ]
    lone = [f"only one run has: {name}" for name, ones, others in crossings if len(ones) != len(others)]
    for line in flips + apart + lone:
        print(line)
    print(f"{len(flips)} of {len(verdicts)} shared verdicts flip. Only one run has {len(lone)} of the thresholds.")
    if shared:
        widths = [c["threshold_ci95"][1] / c["threshold_ci95"][0] for _, *pair in shared for c in pair]
        print(
            f"{len(shared) - len(apart)} of {len(shared)} shared thresholds are within {APART}× of each other,",
            f"and the median pair within {statistics.median(distance(*pair) for _, *pair in shared):.2f}×.",
            f"Their median interval is {statistics.median(widths):.2f}× wide.",
        )
    return bool(flips or len(apart) > len(shared) / 10)


if __name__ == "__main__":
    sys.exit(main())
