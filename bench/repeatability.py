#!/usr/bin/env python3
"""Whether two runs on one machine agree: no verdict flips between `cpu` and `gpu`, and the brackets overlap.

Usage: bench/repeatability.py FIRST.json SECOND.json     prints what disagrees, and then exits with 1
"""

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

Entry = dict[str, Any]


def pair_up(runs: list[Entry], key: str) -> dict[str, tuple[Entry, Entry]]:
    names = ("workload", "params", "scenario", "host_memory", "axis")
    first, second = ({" ".join(str(entry.get(name, "")) for name in names): entry for entry in r[key]} for r in runs)
    return {name: (first[name], second[name]) for name in first if name in second}


def overlap(one: Entry, other: Entry) -> bool:
    ends = [(crossing["below"]["at"], crossing["above"]["at"]) for crossing in (one, other)]
    return bool(max(low for low, _ in ends) <= min(high for _, high in ends))


def pair_brackets(runs: list[Entry]) -> Iterator[tuple[str, list[Entry], list[Entry]]]:
    """For each shared line and each side that takes the lead on it, both runs' brackets."""
    for name, pair in pair_up(runs, "break_evens").items():
        for side in ("gpu", "cpu"):
            ones, others = ([c for c in line["crossings"] if c["to"] == side] for line in pair)
            if ones or others:
                yield f"{name} to {side}", ones, others


def all_overlap(ones: list[Entry], others: list[Entry]) -> bool:
    return all(any(overlap(one, other) for other in others) for one in ones)


def main() -> int:
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    runs = [json.loads(Path(path).read_bytes()) for path in sys.argv[1:]]
    verdicts = pair_up(runs, "verdicts")
    flips = [name for name, pair in verdicts.items() if {verdict["winner"] for verdict in pair} == {"cpu", "gpu"}]
    brackets = list(pair_brackets(runs))
    shared = [(name, ones, others) for name, ones, others in brackets if ones and others]
    apart = [name for name, ones, others in shared if not (all_overlap(ones, others) and all_overlap(others, ones))]
    lone = [f"only one run has: {name}" for name, ones, others in brackets if not (ones and others)]
    for name in flips + apart + lone:
        print(name)
    print(
        f"{len(flips)} of {len(verdicts)} shared verdicts flip; {len(apart)} of {len(shared)} brackets lie apart.",
        f"Only one run has {len(lone)} more.",
    )
    return bool(flips or apart)


if __name__ == "__main__":
    sys.exit(main())
