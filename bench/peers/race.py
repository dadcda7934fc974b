"""What every race shares: offbench's side, the clock, and the entries of the result file."""

import json
import statistics
import subprocess
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Optional

Entry = dict[str, Any]


class MissingPeerError(Exception):
    """The peer can't run on this machine."""


@dataclass
class Form:
    """One way to use a peer. `run` does the timed work and waits for it; `fetch` makes an array of what it gave."""

    name: str
    run: Callable[[], Any]
    fetch: Callable[[Any], Any]


@dataclass
class Race:
    workload: str
    title: str
    arguments: list[str]  # for `offbench run` and `offbench solve`
    strategies: list[str]  # offbench's contenders, on every backend
    outputs: list[str]  # for `solve`; the last names the file that the peers are held to
    fault: Callable[[Any, Path], Optional[str]]  # what is wrong with a peer's answer, if anything
    peers: dict[str, Callable[[], Iterator[Form]]]


def time_form(form: Form) -> Entry:
    """As offbench times: wall time, warmed up, with a sample the mean of the runs that fit in 4 ms."""
    start = time.perf_counter()
    form.run()
    once_s = time.perf_counter() - start
    runs, count = max(1, int(0.004 / once_s)), 15 if once_s < 0.05 else 6 if once_s < 1 else 2
    samples = []
    for _ in range(count):
        start = time.perf_counter()
        for _ in range(runs):
            form.run()
        samples.append((time.perf_counter() - start) / runs)
    return {"median_s": statistics.median(samples), "range_s": [min(samples), max(samples)], "samples": count}


def run_peer(race: Race, forms: Callable[[], Iterator[Form]], expected: Path) -> Entry:
    """The fastest form that is right."""
    timed, faults = [], []
    try:
        for form in forms():
            if fault := race.fault(form.fetch(form.run()), expected):
                faults.append(f"{form.name}: {fault}")
            else:
                timed.append({"status": "ok", "form": form.name, **time_form(form)})
    except ModuleNotFoundError as error:
        return {"status": "skipped", "reason": f"{error.name} isn't installed"}
    except MissingPeerError as error:
        return {"status": "skipped", "reason": str(error)}
    except Exception as error:  # a library's fault costs one entry
        return {"status": "crashed", "reason": f"{type(error).__name__}: {error}"}
    best = min(timed, key=lambda entry: entry["median_s"], default={"status": "wrong"})
    return {**best, "reason": "; ".join(faults), "forms_s": {entry["form"]: entry["median_s"] for entry in timed}}


def run_offbench(program: str, race: Race, folder: Path) -> tuple[Entry, list[Entry]]:
    """The run's context, and each backend's best case. The fastest of all leaves its answer in the folder."""
    variants = [f"--variant={glob}" for glob in race.strategies]
    command = [program, "run", race.workload, *race.arguments, *variants, "--scenario=resident", "--no-search"]
    subprocess.run([*command, "--out=ours.json"], cwd=folder, check=True, stdout=subprocess.DEVNULL)
    run = json.loads((folder / "ours.json").read_bytes())
    cases = [case for case in run["cases"] if case["status"] == "ok" and case["device"] != "host-offload"]
    cases.sort(key=lambda case: -case["median_s"])
    command = [program, "solve", race.workload, *race.arguments, f"--variant={cases[-1]['variant']}", *race.outputs]
    subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL)
    best = {case["variant"].partition("/")[0]: case for case in cases}
    return run["context"], [
        {"name": case["variant"], "own": True, "status": "ok", "median_s": case["median_s"], "range_s": case["ci95_s"]}
        for case in best.values()
    ]
