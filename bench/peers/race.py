"""What every race shares: offbench's side, a process for each peer, the clock, and the entries of the result file."""

import contextlib
import json
import math
import multiprocessing
import os
import statistics
import subprocess
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any, Optional

from libraries import Form, Library, MissingPeerError, Ways

Entry = dict[str, Any]
PATIENCE_S = 600  # for one form, its compilation included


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
    arguments: list[str]  # for `offbench run` and `offbench solve`, the workload first
    variants: list[str]  # offbench's contenders
    outputs: list[str]  # for `solve`; the last names the file that the peers are held to
    arrays: list[Any]  # the arguments of each peer's function
    fault: Callable[[list[Any], Path, Entry], Optional[str]]  # of a peer's results, given that file and our best case
    peers: list[Peer]
    changed: Sequence[int] = ()  # the arrays that a peer's function may overwrite
    # Figures that matter beside the time: by the name of offbench's metric, what finds it from a peer's results.
    metrics: dict[str, Callable[[list[Any]], int]] = field(default_factory=dict)


def waited_s() -> float:
    """How long this process's threads have waited for a CPU, where the kernel keeps count."""
    total_ns = 0
    for path in Path("/proc/self/task").glob("*/schedstat"):
        with contextlib.suppress(OSError):  # the thread has ended
            total_ns += int(path.read_text().split()[1])
    return total_ns / 1e9


def time_form(form: Form) -> tuple[Entry, Any]:
    """As offbench times: wall time, from restored data. A sample is the mean of the runs that fit in 4 ms."""

    def once() -> tuple[float, Any]:
        form.reset()
        start = time.perf_counter()
        results = form.run()
        return time.perf_counter() - start, results

    once_s = once()[0]
    runs, count = max(1, int(0.004 / once_s)), 15 if once_s < 0.05 else 6 if once_s < 1 else 2
    start, before_s = time.perf_counter(), waited_s()
    samples = [statistics.mean(once()[0] for _ in range(runs)) for _ in range(count)]
    flags = ["busy"] if waited_s() - before_s > 0.1 * (time.perf_counter() - start) else []
    times = {"median_s": statistics.median(samples), "range_s": [min(samples), max(samples)], "samples": count}
    return {**times, "flags": flags}, once()[1]


def try_form(race: Race, form: Form, fault: Callable[[list[Any]], Optional[str]]) -> Entry:
    """Its results are checked before it is timed, and after."""
    if not (reason := fault(form.fetch(form.run()))):
        times, results = time_form(form)
        if not (reason := fault(last := form.fetch(results))):
            return {"status": "ok", **times, **{name: find(last) for name, find in race.metrics.items()}}
    return {"status": "wrong", "reason": reason}


def failure(error: Exception) -> Entry:
    if isinstance(error, ModuleNotFoundError):
        return {"status": "skipped", "reason": f"{error.name} isn't installed"}
    if isinstance(error, MissingPeerError):
        return {"status": "skipped", "reason": str(error)}
    return {"status": "crashed", "reason": " ".join(f"{type(error).__name__}: {error}".split())[:500]}


def try_forms(race: Race, peer: Peer, fault: Callable[[list[Any]], Optional[str]], pipe: Connection) -> None:
    try:
        library = peer.library()
        for name, function in peer.ways(library):
            try:
                outcome = try_form(race, library.form(function, race.arrays, race.changed), fault)
            except Exception as error:
                outcome = failure(error)
            pipe.send({"form": name, **outcome})
    except Exception as error:
        pipe.send(failure(error))


def outcomes_apart(work: Callable[[Connection], None]) -> Iterator[Entry]:
    """What `work` sends from a process of its own.

    So a crash, a hang or a ruined GPU context costs one peer, and no library holds the GPU or the cores afterwards.
    """
    context = multiprocessing.get_context("fork")
    reader, writer = context.Pipe(duplex=False)
    process = context.Process(target=work, args=(writer,))
    process.start()
    writer.close()
    try:
        while reader.poll(PATIENCE_S):
            yield reader.recv()
        yield {"status": "timeout", "reason": f"a form took over {PATIENCE_S} s"}
    except EOFError:
        process.join()
        if process.exitcode:
            yield {"status": "crashed", "reason": f"its process ended with status {process.exitcode}"}
    finally:
        process.kill()
        process.join()


def run_peer(race: Race, peer: Peer, fault: Callable[[list[Any]], Optional[str]]) -> Entry:
    """The fastest form that is right, with what went wrong in the others as the reason."""
    outcomes = list(outcomes_apart(partial(try_forms, race, peer, fault)))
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

    def offbench(command: str, *options: str) -> None:
        """A run that wrote its file may have had a wrong case, which is then an entry like the rest."""
        done = subprocess.run([program, command, *race.arguments, *options], cwd=folder, capture_output=True, text=True)
        if done.returncode and not (command == "run" and done.returncode == 1 and path.exists()):
            raise ValueError(f"`offbench {command}` ended with status {done.returncode}:\n{done.stdout}{done.stderr}")

    path, variants = folder / "ours.json", [f"--variant={glob}" for glob in race.variants]
    path.unlink(missing_ok=True)
    offbench("run", *variants, "--scenario=resident", "--no-search", "--rounds=3", f"--out={path}")
    run = json.loads(path.read_bytes())
    cases = [case for case in run["cases"] if case["device"] != "host-offload"]
    cases.sort(key=lambda case: case["median_s"] if case["status"] == "ok" else math.inf)
    if not cases or cases[0]["status"] != "ok":
        raise ValueError(f"offbench has no right case: {'; '.join({case['reason'] for case in cases})}")
    offbench("solve", f"--variant={cases[0]['variant']}", *race.outputs)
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


def hold(program: str, race: Race, folder: Path) -> Entry:
    """offbench's result file for the race, with an entry under "peers" for each of its variants and each peer."""
    run, cases = run_offbench(program, race, folder)
    os.environ["NUMBA_NUM_THREADS"] = str(run["context"]["threads"])
    run["peers"] = [show(race, own_entry(race, case)) for case in cases]

    def fault(results: list[Any]) -> Optional[str]:
        return race.fault(results, folder / race.outputs[-1], cases[0])

    for peer in race.peers:
        entry = run_peer(race, peer, fault)
        ours_s = [case["median_s"] for case in cases if case["status"] == "ok" and case["device"] == entry["device"]]
        if ours_s and entry["status"] == "ok":
            entry["lead"] = entry["median_s"] / min(ours_s)
        run["peers"].append(show(race, entry))
    return run


def save(run: Entry, path: Path) -> None:
    draft = path.with_name(f"{path.name}.new")
    draft.write_text(json.dumps(run, ensure_ascii=False) + "\n", encoding="utf-8")
    draft.replace(path)
