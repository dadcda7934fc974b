#!/usr/bin/env python3
"""Holds a run's thresholds and `offbench advise` to account, at points that the run didn't measure.

Run it on the machine that made the result file. Each workload gets 10 points, drawn by logarithms between the sizes
and the steps (or the work) that the search measured, in `round-trip` and `resident` by turns. On each side the advised
variant takes part, and all that won a tenth of the run's verdicts. Prints a CSV line for each point, and the totals on
standard error.
"""

import argparse
import csv
import gzip
import json
import math
import random
import statistics
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

Entry = dict[str, Any]
POINTS = 10
LONGEST_S = 0.01  # of one run, so that measuring a point takes under a second


def advise(program: str, results: Path, workload: str, params: Entry, scenario: str) -> Entry:
    settings = [f"--set={key}={value}" for key, value in params.items()]
    command = [program, "advise", str(results), workload, *settings, "--scenario", scenario, "--json"]
    return dict(json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout))


def draw_point(run: Entry, workload: str, chance: random.Random) -> Entry:
    known = [v["params"] for v in run["verdicts"] if v["workload"] == workload and "searched" in v]
    axes = run["context"]["axes"][workload]
    point = {}
    for axis in ("size", chance.choice(sorted(axes.keys() - {"size"}))):
        names, share = axes[axis], chance.random()
        for name in names:
            low, high = (math.log(pick(params[name] for params in known) + 1) for pick in (min, max))
            point[name] = (
                round(math.exp(low + (high - low) * share) * chance.uniform(0.8, 1.25) ** (len(names) > 1)) - 1
            )
    return point


def kinds_in(run: Entry, variants: set[str], setting: Entry) -> set[tuple[str, str, int, str]]:
    return {
        (case["variant"], case["device"], case["params"]["threads"], case["params"].get("copy", ""))
        for case in run["cases"]
        if case["variant"] in variants and setting.items() <= case.items() and case.get("searched") == "scan"
    }


def list_cases(options: argparse.Namespace, run: Entry, workload: str) -> Iterator[Entry]:
    """In the form that `run --cases-from` reads."""
    chance = random.Random(f"{options.seed} {workload}")
    verdicts = [verdict for verdict in run["verdicts"] if verdict["workload"] == workload]
    wins = Counter(verdict[side] for verdict in verdicts for side in ("cpu_variant", "gpu_variant"))
    winners = {variant for variant, count in wins.items() if 10 * count >= len(verdicts)}
    for number in range(POINTS):
        scenario = ("round-trip", "resident")[number % 2]
        while True:
            advice = advise(options.offbench, options.results, workload, draw_point(run, workload, chance), scenario)
            if not advice["measured"] and max(advice[side]["time_s"] for side in ("cpu", "gpu")) < LONGEST_S:
                break
        setting = {"workload": workload, "scenario": scenario, "host_memory": "pageable"}
        field = winners | {advice[side]["variant"] for side in ("cpu", "gpu")}
        for variant, device, threads, copy in sorted(kinds_in(run, field, setting)):
            params = {**advice["params"], "threads": threads, **({"copy": copy} if copy else {})}
            name = f"{workload} {number} {variant} {threads} {copy}"
            times = {"status": "ok", "median_s": 1, "ci95_s": [1, 1]}  # which only `compare` would look at
            yield {**setting, "name": name, "variant": variant, "device": device, "params": params, **times}


def wins_from(line: Entry) -> float:
    """The place from which the GPU wins for good."""
    if line["outcome"] == "always":
        return float(line["first_win"]["at"])
    crossings = line["crossings"]
    return float(crossings[-1]["threshold"]) if crossings and crossings[-1]["to"] == "gpu" else math.inf


def side_at(line: Entry, at: float) -> str:
    if not line["crossings"]:
        return "gpu" if line["outcome"] == "always" else "cpu"
    passed = [crossing["to"] for crossing in line["crossings"] if crossing["threshold"] <= at]
    return str(passed[-1]) if passed else "cpu" if line["crossings"][0]["to"] == "gpu" else "gpu"


def follow_thresholds(run: Entry, verdict: Entry) -> str:
    """The side that a reader of the printed thresholds would choose, interpolating between the table's sizes."""
    axes, params = run["context"]["axes"][verdict["workload"]], verdict["params"]

    def size_of(entry: Entry) -> float:
        return float(math.prod(entry["params"][name] for name in axes["size"]))

    lines = [e for e in run["break_evens"] if all(e[k] == verdict[k] for k in ("workload", "scenario", "host_memory"))]
    along_size = max(
        (line for line in lines if line["axis"] == "size"), key=lambda line: line["last"]["at"] / line["first"]["at"]
    )
    size = size_of(verdict)
    moved = [name for name in axes if name != "size" and params[name] != along_size["params"][name]]

    def needed(axis: str) -> float:
        needs = [(size_of(line), wins_from(line)) for line in lines if line["axis"] == axis]
        needs.append((wins_from(along_size), along_size["params"][axis]))
        below = max(((at, need) for at, need in needs if at <= size), default=(0.5, math.inf))
        above = min(((at, need) for at, need in needs if size < at < math.inf), default=(math.inf, math.inf))
        share = math.log(size / below[0]) / math.log(above[0] / below[0])
        if math.inf in (below[1], above[1]):
            return float(below[1] if share < 0.5 else above[1])
        return float(max(below[1], 0.5) ** (1 - share) * max(above[1], 0.5) ** share)

    return "gpu" if any(params[axis] >= needed(axis) for axis in moved) else side_at(along_size, size)


def hold_to_account(options: argparse.Namespace, run: Entry, fresh: Entry) -> Iterator[Entry]:
    times = {case["name"]: case.get("median_s") for case in fresh["cases"]}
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
            "by_thresholds": follow_thresholds(run, verdict),
        }
        for side in ("cpu", "gpu"):
            row[f"{side}_s"], row[f"predicted_{side}_s"] = times[verdict[f"{side}_case"]], advice[side]["time_s"]
            row[f"{side}_in_range"] = advice[side]["range_s"][0] <= row[f"{side}_s"] <= advice[side]["range_s"][1]
        yield row


def print_account(rows: list[Entry]) -> None:
    table = csv.DictWriter(sys.stdout, list(rows[0]), lineterminator="\n")
    table.writeheader()
    table.writerows(rows)
    decided = [row for row in rows if row["winner"] != "tie"]
    right = sum(row["winner"] == row["predicted_winner"] for row in decided)
    errors = [abs(row[f"predicted_{side}_s"] / row[f"{side}_s"] - 1) for row in rows for side in ("cpu", "gpu")]
    costs = [row[f"{row['by_thresholds']}_s"] / min(row["cpu_s"], row["gpu_s"]) - 1 for row in rows]
    print(
        f"{len(rows)} points. `advise` names the right winner at {right} of the {len(decided)} that aren't ties.",
        f"Following the thresholds costs {statistics.mean(costs):.1%} on average, and {max(costs):.0%} at most.",
        f"Median error of the times: {statistics.median(errors):.1%}.",
        f"Times within their range: {sum(r['cpu_in_range'] + r['gpu_in_range'] for r in rows)} of {len(errors)}.",
        file=sys.stderr,
    )


def load(path: Path) -> Entry:
    return dict(json.loads(gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()))


def load_with_thresholds(options: argparse.Namespace) -> Entry:
    """`merge` fits them, which an older file lacks."""
    with tempfile.TemporaryDirectory() as folder:
        command = [options.offbench, "merge", str(options.results), f"--out={folder}/run.json"]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        return load(Path(folder, "run.json"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path, help="a run with the search, on a GPU")
    parser.add_argument("fresh", type=Path, help="the fresh points' result file; measured unless it is there")
    parser.add_argument("--plan", action="store_true", help="only write the points there, for `run --cases-from`")
    parser.add_argument("--offbench", default="build/offbench")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    if not options.fresh.exists():
        run = load(options.results)
        workloads = dict.fromkeys(v["workload"] for v in run["verdicts"] if "searched" in v)
        cases = [case for workload in workloads for case in list_cases(options, run, workload)]
        empty: Entry = {key: [] for key in ("benchmarks", "verdicts", "ratios")}
        context = {"threads": run["context"]["threads"]}
        plan = options.fresh if options.plan else options.fresh.with_suffix(".plan.json")
        plan.write_text(json.dumps({"schema_version": 1, "context": context, "cases": cases, **empty}))
        if options.plan:
            return
        command = [options.offbench, "run", f"--cases-from={plan}", f"--out={options.fresh}"]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    print_account(list(hold_to_account(options, load_with_thresholds(options), load(options.fresh))))


if __name__ == "__main__":
    main()
