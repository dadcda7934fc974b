#!/usr/bin/env python3
"""Holds `offbench advise` to account: measures points that a run didn't, and sets its predictions against them.

Run it on the machine that made the result file. Each workload gets 8 points, drawn between the sizes and the steps
that the search measured, with verdicts in `resident` and in `round-trip`. Every variant takes part that was its
side's best anywhere. Prints a CSV line for each verdict, and the totals on standard error.
"""

import argparse
import csv
import itertools
import json
import math
import random
import statistics
import subprocess
import sys
from pathlib import Path
from typing import Any

Entry = dict[str, Any]
LONGEST_S = 0.05  # of one run, so that measuring a point takes seconds


def advise(program: str, results: str, workload: str, params: Entry, scenario: str) -> Entry:
    settings = [f"--set={key}={value}" for key, value in params.items()]
    command = [program, "advise", results, workload, *settings, "--scenario", scenario, "--json"]
    return dict(json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout))


def draw_sweeps(run: Entry, workload: str, chance: random.Random) -> dict[str, list[int]]:
    """Values whose combinations are 8 points. Each is from its own stretch of the range, by logarithms."""
    axes = run["context"]["axes"][workload]
    known = [v["params"] for v in run["verdicts"] if v["workload"] == workload and "searched" in v]
    counts = dict.fromkeys((name for names in axes.values() for name in names), 1)
    for name in itertools.islice(
        itertools.cycle(sorted(counts, key=lambda name: name not in (axes["size"][0], "steps"))), 3
    ):
        counts[name] *= 2
    sweeps = {}
    for name, count in counts.items():
        top = math.log(max(point[name] for point in known) + 1)
        low = math.log(max(min(point[name] for point in known), 1))
        sweeps[name] = [round(math.exp(low + (top - low) * (i + chance.random()) / count)) for i in range(count)]
    return sweeps


def hopeful_variants(run: Entry, workload: str) -> list[str]:
    def contest(case: Entry) -> str:
        point = {key: value for key, value in case["params"].items() if key not in ("threads", "copy")}
        return f"{point} {case['scenario']} {case['device']}"

    cases = [c for c in run["cases"] if c["workload"] == workload and c["status"] == "ok" and "unranked" not in c]
    best = {contest(case): case["median_s"] for case in sorted(cases, key=lambda case: -case["median_s"])}
    return sorted({case["variant"] for case in cases if case["median_s"] == best[contest(case)]})


def measure(options: argparse.Namespace, run: Entry, workload: str, path: Path) -> None:
    chance = random.Random(f"{options.seed} {workload}")
    while True:
        sweeps = draw_sweeps(run, workload, chance)
        largest = advise(
            options.offbench, options.results, workload, {k: v[-1] for k, v in sweeps.items()}, "round-trip"
        )
        if max(largest[side]["time_s"] for side in ("cpu", "gpu")) < LONGEST_S:
            break
    threads = run["context"]["threads"]
    sweeps["threads"] = [threads, threads // 4] if threads >= 8 else [threads]
    arguments = [
        *(f"--set={key}={value}" for key, value in largest["params"].items() if key not in sweeps),
        *(f"--sweep={key}={','.join(map(str, values))}" for key, values in sweeps.items()),
        *(f"--variant={variant}" for variant in hopeful_variants(run, workload)),
        *("--scenario=resident", "--scenario=round-trip", "--host-memory=pageable", f"--out={path}"),
    ]
    subprocess.run([options.offbench, "run", workload, *arguments], check=True, stdout=subprocess.DEVNULL)


def hold_to_account(options: argparse.Namespace, fresh: Entry) -> list[Entry]:
    times = {case["name"]: case.get("median_s") for case in fresh["cases"]}
    rows = []
    for verdict in fresh["verdicts"]:
        advice = advise(options.offbench, options.results, verdict["workload"], verdict["params"], verdict["scenario"])
        if advice["measured"]:
            continue
        names = [name for names in fresh["context"]["axes"][verdict["workload"]].values() for name in names]
        row = {
            "workload": verdict["workload"],
            "point": " ".join(f"{name}={verdict['params'][name]}" for name in names),
            "scenario": verdict["scenario"],
            "winner": verdict["winner"],
            "predicted_winner": advice["winner"],
        }
        for side in ("cpu", "gpu"):
            row[f"{side}_s"], row[f"predicted_{side}_s"] = times[verdict[f"{side}_case"]], advice[side]["time_s"]
            row[f"{side}_in_range"] = advice[side]["range_s"][0] <= row[f"{side}_s"] <= advice[side]["range_s"][1]
        rows.append(row)
    return rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", help="a run with the search, on a GPU")
    parser.add_argument("folder", type=Path, help="for the fresh points' result files; those that it has are used")
    parser.add_argument("--offbench", default="build/offbench")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    run = json.loads(Path(options.results).read_bytes())
    options.folder.mkdir(parents=True, exist_ok=True)
    rows = []
    for workload in dict.fromkeys(v["workload"] for v in run["verdicts"] if "searched" in v):
        path = options.folder / f"{workload}.json"
        if not path.exists():
            measure(options, run, workload, path)
        rows += hold_to_account(options, json.loads(path.read_bytes()))
    table = csv.DictWriter(sys.stdout, list(rows[0]), lineterminator="\n")
    table.writeheader()
    table.writerows(rows)
    decided = [row for row in rows if row["winner"] != "tie"]
    right = sum(row["winner"] == row["predicted_winner"] for row in decided)
    errors = [abs(row[f"predicted_{side}_s"] / row[f"{side}_s"] - 1) for row in rows for side in ("cpu", "gpu")]
    print(
        f"{len({(row['workload'], row['point']) for row in rows})} points, {len(rows)} verdicts.",
        f"The right winner in {right} of the {len(decided)} that aren't ties.",
        f"Median error of the times: {statistics.median(errors):.1%}.",
        f"Times within their range: {sum(r['cpu_in_range'] + r['gpu_in_range'] for r in rows)} of {len(errors)}.",
        file=sys.stderr,
    )


if __name__ == "__main__":
    main()
