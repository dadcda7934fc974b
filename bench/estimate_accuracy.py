#!/usr/bin/env python3
"""Holds the estimate of a GPU's time to account on recorded GPU runs, leaving each workload out of its own fit.

For each workload, `offbench advise --gpu-from` gets its CPU cases alone and the other workloads' records. Its estimates
are set against the measured round trips from pageable memory. The files must be of one machine, and may be of built-in
workloads or of functions. Prints a Markdown table. With --write it writes the fit to all of them as C instead, which
is how src/answers/recorded_gpu.c is made.
"""

import argparse
import gzip
import json
import math
import statistics
import subprocess
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple, Optional

Entry = dict[str, Any]
HEADLINE = {"scenario": "round-trip", "host_memory": "pageable"}
SOURCE = """// The GPU that estimates are for. bench/estimate_accuracy.py --write made this from the recorded run.
#include "answers/estimate.h"

const ob_gpu_model ob_recorded_gpu = {{
{}}};
"""


class Trial(NamedTuple):
    winner: str
    gpu_s: float
    estimate: Entry


def read_records(paths: Iterable[Path]) -> Entry:
    """As one run, with the first file's machine and only the headline's cases. A workload's last file counts."""
    runs = [json.loads((gzip.decompress if path.suffix == ".gz" else bytes)(path.read_bytes())) for path in paths]
    if len({(run["context"]["gpu"] or {}).get("name") for run in runs}) != 1 or not runs[0]["context"]["gpu"]:
        raise SystemExit("the files must all be of one GPU")
    context = {**runs[0]["context"], "axes": {}}
    if "measured" in context["ceilings"]:  # each run has only the ceilings that it needed
        measured = [each for run in runs for each in run["context"]["ceilings"].get("measured", [])]
        context["ceilings"] = {"measured": measured}
    last = {case["workload"]: run for run in runs for case in run["cases"]}
    lists = {
        key: [e for run in runs for e in run[key] if HEADLINE.items() <= e.items() and last[e["workload"]] is run]
        for key in ("cases", "verdicts")
    }
    return {"schema_version": 1, "context": context, "benchmarks": [], "ratios": [], **lists}


def point_of(entry: Entry, *ignored: str) -> str:
    params = {key: value for key, value in entry["params"].items() if key not in ("threads", "copy", *ignored)}
    return json.dumps([entry["workload"], params], sort_keys=True)


def bytes_to_copy(record: Entry) -> dict[str, float]:
    """For files of 0.1.0, whose CPU cases don't count them: what a plain port copied at that size, or else any port."""
    ports = [case for case in record["cases"] if case["device"] == "gpu" and "counts" in case]
    ports.sort(key=lambda case: (case["variant"].endswith("/plain"), -case["params"]["steps"]))
    return {point_of(case, "steps", "work"): case["counts"]["bytes_in"] + case["counts"]["bytes_out"] for case in ports}


def without_gpu(record: Entry, verdicts: list[Entry]) -> Entry:
    """A run of the CPU alone. Each point is a workload named by its number, and so gets an answer of its own."""
    numbers = {point_of(verdict): str(number) for number, verdict in enumerate(verdicts)}
    copied = bytes_to_copy(record)
    cases = [
        {
            **case,
            "workload": numbers[point_of(case)],
            "counts": {"bytes_to_copy": copied.get(point_of(case, "steps", "work"), 0), **case["counts"]},
        }
        for case in record["cases"]
        if case["device"] == "cpu" and "counts" in case and point_of(case) in numbers
    ]
    blank = {"winner": "no-gpu", "gpu_case": None, "gpu_variant": None, "speedup": None}
    alone = [{**verdict, **blank, "workload": numbers[point_of(verdict)]} for verdict in verdicts]
    return {**record, "cases": cases, "verdicts": alone}


def estimate(program: str, run: Entry, record: Entry) -> dict[int, Entry]:
    """By the point's number. One that has no case on threads, or whose bytes aren't known, has none."""
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder) / name for name in ("cpu.json", "gpu.json")]
        for path, content in zip(paths, (run, record)):
            path.write_text(json.dumps(content))
        command = [program, "advise", str(paths[0]), "--gpu-from", str(paths[1]), "--json"]
        answers = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)["answers"]
    return {int(answer["workload"]): answer["estimate"] for answer in answers if answer["estimate"]}


def judged(record: Entry, workload: Optional[str] = None) -> list[Entry]:
    return [v for v in record["verdicts"] if v["gpu_case"] and workload in (None, v["workload"])]


def try_workload(program: str, record: Entry, workload: str) -> list[Trial]:
    verdicts = judged(record, workload)
    others = {key: [entry for entry in record[key] if entry["workload"] != workload] for key in ("cases", "verdicts")}
    times_s = {case["name"]: case.get("median_s") for case in record["cases"]}
    return [
        Trial(verdicts[number]["winner"], times_s[verdicts[number]["gpu_case"]], found)
        for number, found in estimate(program, without_gpu(record, verdicts), {**record, **others}).items()
    ]


def print_row(name: str, trials: list[Trial], points: int) -> None:
    decided = [trial for trial in trials if trial.winner != "tie"]
    right = sum((trial.estimate["speedup"] > 1) == (trial.winner == "gpu") for trial in decided)
    errors = [math.exp(abs(math.log(trial.estimate["gpu_s"] / trial.gpu_s))) for trial in trials]
    held = sum(t.estimate["gpu_range_s"][0] <= t.gpu_s <= t.estimate["gpu_range_s"][1] for t in trials)
    print(
        f"| {name} | {len(trials)} of {points} | {right} of {len(decided)} ({right / max(len(decided), 1):.0%}) "
        f"| {statistics.median(errors):.2f}× | {max(errors):.1f}× | {held} |"
    )


def write_source(program: str, record: Entry, path: Path) -> None:
    model = next(iter(estimate(program, without_gpu(record, judged(record)), record).values()))["model"]
    lines = [f"    .{member} = {json.dumps(value)},\n" for member, value in model.items()]
    path.write_text(SOURCE.format("".join(lines)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("records", nargs="+", type=Path)
    parser.add_argument("--offbench", default="build/offbench")
    parser.add_argument("--write", type=Path, metavar="FILE.c")
    options = parser.parse_args()
    record = read_records(options.records)
    if options.write:
        write_source(options.offbench, record, options.write)
        return
    print("| left out | points estimated | right winner, without ties | median error | largest | within the range |")
    print("|---|---|---|---|---|---|")
    everything: list[Trial] = []
    for workload in dict.fromkeys(verdict["workload"] for verdict in judged(record)):
        if trials := try_workload(options.offbench, record, workload):
            print_row(workload, trials, len(judged(record, workload)))
            everything += trials
    if not everything:
        raise SystemExit("no point could be estimated")
    print_row("all", everything, len(judged(record)))


if __name__ == "__main__":
    main()
