"""What every race shares: offbench's side, each peer's forms, the clock, and the entries of the result file."""

import contextlib
import json
import math
import os
import statistics
import subprocess
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any, Optional, Union

from apart import Apart, advance
from libraries import Form, Function, Library, MissingPeerError, Ways

Entry = dict[str, Any]
Fault = Callable[[list[Any]], Optional[str]]


@dataclass
class Peer:
    name: str
    library: type[Library]
    ways: Callable[..., Ways]  # given the open library
    ranked: bool = True  # False for a better algorithm than offbench was given


@dataclass
class Race:
    workload: str
    title: str
    arguments: list[str]  # for `offbench run`, the workload first
    variants: list[str]  # offbench's contenders
    outputs: list[str]  # more of them, of which the last names the file that the peers are held to
    arrays: list[Any]  # the arguments of each peer's function
    fault: Callable[[list[Any], Path, Entry], Optional[str]]  # of a peer's results, given that file and our best case
    peers: list[Peer]
    changed: Sequence[int] = ()  # the arrays that a peer's function may overwrite
    # Figures that matter beside the time: by the name of offbench's metric, what finds it from a peer's results.
    metrics: dict[str, Callable[[list[Any]], int]] = field(default_factory=dict)

    def judge(self, expected: Path, ours: Entry, results: list[Any]) -> Optional[str]:
        return self.fault(results, expected, ours)


def waited_s() -> float:
    """How long this process's threads have waited for a CPU, where the kernel keeps count."""
    total_ns = 0
    for path in Path("/proc/self/task").glob("*/schedstat"):
        with contextlib.suppress(OSError):  # the thread has ended
            total_ns += int(path.read_text().split()[1])
    return total_ns / 1e9


def time_form(form: Form) -> tuple[Entry, Any]:
    """As offbench times: wall time, from restored data. A sample is the mean of the runs that fit in 4 ms, and of two
    middle ones the faster counts. Gives the last run's results too."""
    results = None

    def once() -> float:
        nonlocal results
        results = None
        form.reset()
        start = time.perf_counter()
        results = form.run()
        return time.perf_counter() - start

    start, before_s = time.perf_counter(), waited_s()
    samples = [once(), once()]  # which only warm a short run up
    if (once_s := min(samples)) < 0.1:
        runs, count = max(1, int(0.004 / once_s)), 15 if once_s < 0.01 else 5
        samples = [statistics.mean(once() for _ in range(runs)) for _ in range(count)]
    flags = ["busy"] if waited_s() - before_s > 0.1 * (time.perf_counter() - start) else []
    times = {"median_s": statistics.median_low(samples), "range_s": [min(samples), max(samples)]}
    return {**times, "samples": len(samples), "flags": flags}, results


def failure(error: Exception) -> Entry:
    if isinstance(error, ModuleNotFoundError):
        return {"status": "skipped", "reason": f"{error.name} isn't installed"}
    if isinstance(error, MissingPeerError):
        return {"status": "skipped", "reason": str(error)}
    return {"status": "crashed", "reason": " ".join(f"{type(error).__name__}: {error}".split())[:500]}


def try_forms(race: Race, peer: Peer, fault: Fault, pipe: Connection) -> None:
    """Compiles and checks each form, then times the right ones, and then checks what they left.

    It sends each form's outcome, and after each of these phases None, to which the answer is the word to go on.
    """

    def attempt(name: str, action: Callable[..., Any], *arguments: Any) -> None:
        try:
            action(name, *arguments)
        except Exception as error:
            pipe.send({"form": name, **failure(error)})

    def pause() -> None:
        pipe.send(None)
        pipe.recv()

    def is_right(name: str, results: list[Any]) -> bool:
        if reason := fault(results):
            pipe.send({"form": name, "status": "wrong", "reason": reason})
        return not reason

    def prepare(name: str, function: Function) -> None:
        form = library.form(function, race.arrays, race.changed)
        if is_right(name, form.fetch(form.run())):
            forms[name] = form

    def measure(name: str, form: Form) -> None:
        times, results = time_form(form)
        timed[name] = times, form.fetch(results)

    def conclude(name: str, times: Entry, results: list[Any]) -> None:
        if is_right(name, results):
            metrics = {key: find(results) for key, find in race.metrics.items()}
            pipe.send({"form": name, "status": "ok", **times, **metrics})

    forms: dict[str, Form] = {}
    timed: dict[str, tuple[Entry, list[Any]]] = {}
    try:
        library = peer.library()
        with library.among_others():
            for name, function in peer.ways(library):
                attempt(name, prepare, function)
    except Exception as error:
        pipe.send(failure(error))
    pause()
    for name, form in forms.items():
        attempt(name, measure, form)
    pause()
    for name, (times, results) in timed.items():
        attempt(name, conclude, times, results)
    pause()


def peer_entry(peer: Peer, outcomes: list[Entry]) -> Entry:
    """The fastest form that is right, with what went wrong in the others as the reason."""
    timed, failed = ([each for each in outcomes if (each["status"] == "ok") == ok] for ok in (True, False))
    return {
        "name": peer.name,
        "device": peer.library.device,
        **({} if peer.ranked else {"unranked": True}),
        **(min(timed, key=lambda each: each["median_s"]) if timed else {"status": failed[0]["status"]}),
        "reason": "; ".join(": ".join(filter(None, (each.get("form"), each["reason"]))) for each in failed),
        "forms_s": {each["form"]: each["median_s"] for each in timed},
    }


def run_offbench(program: str, race: Race, folder: Path) -> tuple[Entry, list[Entry]]:
    """The result file and its cases, the right ones first and by their times. The first leaves its answer behind."""
    path, variants = folder / "ours.json", [f"--variant={glob}" for glob in race.variants]
    path.unlink(missing_ok=True)
    options = [*race.arguments, *variants, "--scenario=resident", "--no-search", f"--out={path.name}", *race.outputs]
    done = subprocess.run([program, "run", *options], cwd=folder, capture_output=True, text=True)
    if done.returncode:
        raise ValueError(f"`offbench run` ended with status {done.returncode}:\n{done.stdout}{done.stderr}")
    run = json.loads(path.read_bytes())
    cases = [case for case in run["cases"] if case["device"] != "host-offload"]
    cases.sort(key=lambda case: case["median_s"] if case["status"] == "ok" else math.inf)
    return run, cases


def own_entry(race: Race, case: Entry) -> Entry:
    entry = {"name": case["variant"], "own": True, **{key: case[key] for key in ("device", "status", "reason")}}
    if case["status"] == "ok":
        entry.update(median_s=case["median_s"], range_s=case["ci95_s"], flags=case["flags"])
        entry.update({name: case["metrics"][name] for name in race.metrics})
    return entry


def show(race: Race, entry: Entry) -> Entry:
    outcome = f"{1e3 * entry['median_s']:.4g} ms" if entry["status"] == "ok" else entry["status"]
    forms = sorted(entry.get("forms_s", {}).items(), key=lambda form: form[1])
    remarks = [entry.get("form"), *(f"({name}: {1e3 * time_s:.4g} ms)" for name, time_s in forms[1:])]
    remarks += [f"{name}={entry[name]:.3g}" for name in (*race.metrics, "lead") if name in entry]
    remarks += [*entry.get("flags", []), entry.get("reason")]
    line = f"{race.workload:14} {race.title:32} {entry['name']:20} {outcome:>12}  {' '.join(filter(None, remarks))}"
    print(line.rstrip(), flush=True)
    return {"workload": race.workload, "race": race.title, **entry}


def hold(program: str, races: Sequence[tuple[Race, Path]]) -> list[Union[Entry, ValueError]]:
    """For each race and its folder, offbench's result file, with an entry under "peers" for each of its variants and
    each peer; or why offbench failed. All the peers compile at once, and each is timed with the others stopped."""
    runs: list[Union[Entry, ValueError]] = []
    entrants = []
    for race, folder in races:
        try:
            run, cases = run_offbench(program, race, folder)
        except ValueError as error:
            runs.append(error)
            continue
        os.environ["NUMBA_NUM_THREADS"] = str(run["context"]["threads"])
        run["peers"] = [show(race, own_entry(race, case)) for case in cases]
        runs.append(run)
        fault = partial(race.judge, folder / race.outputs[-1], cases[0])
        entrants += [(race, run, peer, Apart(partial(try_forms, race, peer, fault))) for peer in race.peers]
    processes = [entrant[-1] for entrant in entrants]
    try:
        for together in [processes, *([process] for process in processes), processes]:
            advance(together)
    finally:
        for process in processes:
            process.end()
    for race, run, peer, process in entrants:
        entry = peer_entry(peer, process.outcomes)
        ours = [own for own in run["peers"] if own.get("own") and own["status"] == "ok"]
        ours_s = [own["median_s"] for own in ours if own["device"] == entry["device"]]
        if ours_s and entry["status"] == "ok":
            entry["lead"] = entry["median_s"] / min(ours_s)
        run["peers"].append(show(race, entry))
    return runs


def save(run: Entry, path: Path) -> None:
    draft = path.with_name(f"{path.name}.new")
    draft.write_text(json.dumps(run, ensure_ascii=False) + "\n", encoding="utf-8")
    draft.replace(path)
