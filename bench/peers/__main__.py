"""Races offbench against what one would use instead, on the same input, with the data resident.

Every peer's answer is held to offbench's, and its fastest right form counts. One that is missing is skipped by name.
The times are added, under "peers", to the result file of a run on this machine, whose report then shows them.
tasks has no peer: its own `plain` variants are the baseline.
"""

import argparse
import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import deposit
import frontier
import records
import stencil
from race import Entry, Race, run_offbench, run_peer

WORKLOADS = {"stencil": stencil.races, "deposit": deposit.races, "frontier": frontier.races, "records": records.races}


def hold(program: str, race: Race, folder: Path, run: Entry) -> list[Entry]:
    context, entries = run_offbench(program, race, folder)
    for key in ("cpu", "gpu", "commit"):
        if context[key] != run["context"][key]:
            raise ValueError(f"the result file is from another {key}")
    entries += [
        {"name": name, **run_peer(race, forms, folder / race.outputs[-1])} for name, forms in race.peers.items()
    ]
    for entry in entries:
        outcome = f"{1e3 * entry['median_s']:.4g} ms" if entry["status"] == "ok" else entry["status"]
        remarks = " ".join(filter(None, (entry.get("form"), entry.get("reason"))))
        print(f"{race.workload:9} {race.title:32} {entry['name']:20} {outcome:>12}  {remarks}", flush=True)
    return [{"workload": race.workload, "race": race.title, **entry} for entry in entries]


def save(run: Entry, path: Path) -> None:
    draft = path.with_name(f"{path.name}.new")
    draft.write_text(json.dumps(run, ensure_ascii=False) + "\n", encoding="utf-8")
    draft.replace(path)


def main() -> int:
    parser = argparse.ArgumentParser("python3 bench/peers", description=__doc__)
    parser.add_argument("results", type=Path, help="the result file to add to; each of its workloads is raced")
    parser.add_argument("--offbench", default="build/offbench")
    parser.add_argument("--small", action="store_true", help="tiny inputs, which only show that it all works")
    options = parser.parse_args()
    program = shutil.which(options.offbench) or parser.error(f"{options.offbench} isn't a program")
    try:
        run = json.loads(options.results.read_bytes())
        run["peers"] = []
        for workload in filter({case["workload"] for case in run["cases"]}.__contains__, WORKLOADS):
            with tempfile.TemporaryDirectory() as folder:
                for race in WORKLOADS[workload](Path(folder), options.small):
                    run["peers"] += hold(str(Path(program).resolve()), race, Path(folder), run)
                    save(run, options.results)
    except (OSError, KeyError, ValueError, subprocess.CalledProcessError) as error:
        print(f"offbench: can't add peers to {options.results}: {error}", file=sys.stderr)
        return 2
    return any(entry["status"] in ("wrong", "crashed") for entry in run["peers"])


sys.exit(main())
