#!/usr/bin/env python3
"""Whether two runs on one machine agree: no verdict flips between `cpu` and `gpu`, and the brackets overlap.

Usage: bench/repeatability.py FIRST.json SECOND.json     prints what disagrees, and then exits with 1
"""

import json
import sys
from pathlib import Path
from typing import Any

Entry = dict[str, Any]


def pair_up(runs: list[Entry], key: str) -> dict[str, tuple[Entry, Entry]]:
    names = ("workload", "params", "scenario", "host_memory", "axis")
    first, second = ({" ".join(str(entry.get(name, "")) for name in names): entry for entry in r[key]} for r in runs)
    return {name: (first[name], second[name]) for name in first if name in second}


def overlap(one: Entry, other: Entry) -> bool:
    ends = [(crossing["below"]["at"], crossing["above"]["at"]) for crossing in (one, other)]
    return bool(one["to"] == other["to"] and max(low for low, _ in ends) <= min(high for _, high in ends))


def main() -> int:
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    runs = [json.loads(Path(path).read_bytes()) for path in sys.argv[1:]]
    verdicts = pair_up(runs, "verdicts")
    flips = [name for name, pair in verdicts.items() if {verdict["winner"] for verdict in pair} == {"cpu", "gpu"}]
    lines = {name: pair for name, pair in pair_up(runs, "break_evens").items() if all(e["crossings"] for e in pair)}
    apart = [name for name, (one, other) in lines.items() if not overlap(one["crossings"][-1], other["crossings"][-1])]
    for name in flips + apart:
        print(name)
    print(f"{len(flips)} of {len(verdicts)} shared verdicts flip; {len(apart)} of {len(lines)} brackets lie apart.")
    return bool(flips or apart)


if __name__ == "__main__":
    sys.exit(main())
