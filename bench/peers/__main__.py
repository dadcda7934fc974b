"""Races offbench against what one would use instead, on the same input, with the data resident.

Every peer's answer is held to offbench's, and its fastest right form counts. One that is missing is skipped by name.
Given result files of runs on this machine, it races their workloads and adds the times under "peers", for the
report. With --examples, it races the functions of examples/functions and prints each figure beside its target.
"""

import argparse
import importlib
import json
import shutil
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import deposit
import frontier
import numpy as np
import records
import stencil
import tasks
from figures import Outcome, figures
from race import Entry, Race, hold, save

import examples

WORKLOADS = {module.__name__: module.races for module in (stencil, deposit, frontier, records, tasks)}
EXAMPLES = {name: importlib.import_module(f"examples.{name}").example for name in examples.NAMES}
PEERS = sorted({peer.name for example in EXAMPLES.values() for peer in example.peers})
Sized = tuple[str, int]  # an example's name, and its n


def any_failed(entries: list[Entry]) -> bool:
    return any(entry["status"] not in ("ok", "skipped") for entry in entries)


def race_workloads(program: str, options: argparse.Namespace) -> int:
    """The peers of all the files' races compile at once."""
    runs = {path: {**json.loads(path.read_bytes()), "peers": []} for path in options.results}
    wanted = [(path, name) for path in runs for name in WORKLOADS if name in runs[path]["context"]["axes"]]
    with tempfile.TemporaryDirectory() as top:

        def prepare(entry: tuple[Path, str]) -> list[tuple[Path, Race, Path]]:
            folder = Path(tempfile.mkdtemp(dir=top))
            return [(entry[0], race, folder) for race in WORKLOADS[entry[1]](folder, options.small)]

        with ThreadPoolExecutor() as pool:
            races = [each for prepared in pool.map(prepare, wanted) for each in prepared]
        outcomes = hold(program, [(race, folder) for _, race, folder in races])
    failed = False
    for (path, race, _), raced in zip(races, outcomes):
        if isinstance(raced, ValueError):
            print(f"offbench: can't race {race.workload}: {raced}", file=sys.stderr, flush=True)
            failed = True
            continue
        for key in ("cpu", "gpu", "commit"):
            if raced["context"][key] != runs[path]["context"][key]:
                raise ValueError(f"{path} is from another {key}")
        runs[path]["peers"] += raced["peers"]
        save(runs[path], path)
    return failed or any(any_failed(run["peers"]) for run in runs.values())


def race_together(program: str, entries: list[Sized], options: argparse.Namespace) -> dict[Sized, Entry]:
    """Where offbench itself fails, the other races go on."""
    runs = {}
    with tempfile.TemporaryDirectory() as top:
        folders = [Path(tempfile.mkdtemp(dir=top)) for _ in entries]
        with ThreadPoolExecutor() as pool:
            races = list(pool.map(lambda e, folder: EXAMPLES[e[0]].race(e[1], folder, options.side), entries, folders))
        for race in races:
            race.peers = [peer for peer in race.peers if not options.peer or peer.name in options.peer]
        for (name, n), race, folder, run in zip(entries, races, folders, hold(program, list(zip(races, folders)))):
            if isinstance(run, ValueError):
                print(f"offbench: can't race {name} n={n}: {run}", file=sys.stderr, flush=True)
                continue
            with np.load(folder / race.outputs[-1]) as answers:
                returned = {"returned": answers["result"].item()} if "result" in answers else {}
            passing = EXAMPLES[name].bytes_moved
            moved = {"bytes_moved": passing(n, returned.get("returned", 0))} if passing else {}
            run["peers"] = [{**entry, **returned, **moved} for entry in run["peers"]]
            runs[name, n] = run
            if options.out:
                save(run, options.out / f"{name}-{n}.json")
    return runs


def race_examples(program: str, options: argparse.Namespace) -> int:
    wanted = [(name, size) for size in options.size or ["small"] for name in options.examples or examples.NAMES]
    entries = list(dict.fromkeys((name, EXAMPLES[name].size(size)) for name, size in wanted))
    runs = {}
    if options.out:
        options.out.mkdir(parents=True, exist_ok=True)
    for name, n in entries if options.out else []:
        if (kept := options.out / f"{name}-{n}.json").exists():
            print(f"{name} n={n} was raced before: reading {kept}", flush=True)
            runs[name, n] = dict(json.loads(kept.read_bytes()))
    left = [entry for entry in entries if entry not in runs]
    for first in range(0, len(left), options.together):
        runs.update(race_together(program, left[first : first + options.together], options))
    print(*figures([Outcome(runs[entry]) for entry in entries if entry in runs]), sep="\n")
    return len(runs) < len(entries) or any(any_failed(run["peers"]) for run in runs.values())


def size(text: str) -> str:
    if text not in examples.SIZES and int(text) < 8:
        raise argparse.ArgumentTypeError("the least is 8")
    return text


def main() -> int:
    parser = argparse.ArgumentParser("python3 bench/peers", description=__doc__)
    what = parser.add_mutually_exclusive_group(required=True)
    what.add_argument("results", nargs="*", default=[], type=Path, help="the result files to add to")
    what.add_argument("--examples", nargs="*", choices=examples.NAMES, metavar="NAME", help="default: all")
    parser.add_argument("--offbench", default="build/offbench")
    group = parser.add_argument_group("with a result file")
    group.add_argument("--small", action="store_true", help="tiny inputs, which only show that it all works")
    group = parser.add_argument_group("with --examples")
    group.add_argument("--size", action="append", type=size, help="small (default), medium, large or n; repeatable")
    group.add_argument("--peer", action="append", choices=PEERS, help="only this peer; repeatable")
    group.add_argument("--side", choices=("cpu", "gpu"), help="only this side's variants and peers")
    group.add_argument("--together", type=int, default=1, metavar="N", help="races whose peers compile at once")
    group.add_argument("--out", type=Path, help="a folder for each race's result file; one found there is used again")
    options = parser.parse_args()
    if (options.size or options.peer or options.side or options.out) if options.results else options.small:
        parser.error("--small goes with a result file, and --size, --peer, --side and --out with --examples")
    if options.together < 1:
        parser.error("--together takes 1 or more")
    program = shutil.which(options.offbench) or parser.error(f"{options.offbench} isn't a program")
    try:
        return (race_workloads if options.results else race_examples)(str(Path(program).resolve()), options)
    except (OSError, KeyError, MemoryError, ValueError) as error:
        print(f"offbench: can't race the peers: {error}", file=sys.stderr)
        return 2


sys.exit(main())
