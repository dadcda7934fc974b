#!/usr/bin/env python3
"""Holds `offbench compare` to account: its false alarms, and the slow-downs that it misses.

Each trial runs a build, and then repeats that run three times: as it is, with one variant taking twice as long, and
with only some of that variant's cases slower, by different factors. Prints each trial's exit codes as a CSV line, and
the totals on standard error.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from collections import Counter


def run(program: str, arguments: list[str], out: str, slowing: dict[str, str]) -> None:
    command = [program, "run", *arguments, "--out", out]
    subprocess.run(command, env={**os.environ, **slowing}, check=True, capture_output=True)


def compare(program: str, old: str, new: str) -> int:
    done = subprocess.run([program, "compare", old, new], check=False, capture_output=True)
    if done.returncode not in (0, 1, 4):
        done.check_returncode()
    return done.returncode


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=20)
    parser.add_argument("program", help="offbench-slowed, which the CMake target of that name builds")
    parser.add_argument("variant", help="the one to slow down")
    parser.add_argument("arguments", nargs=argparse.REMAINDER, help="for `offbench run`")
    options = parser.parse_args()
    even = {"OFFBENCH_SLOWED": options.variant}
    slowings = {"unchanged": {}, "even": even, "uneven": {**even, "OFFBENCH_UNEVEN": "1"}}
    totals: dict[str, Counter[int]] = {name: Counter() for name in slowings}
    print("trial", *slowings, sep=",")
    for trial in range(1, options.trials + 1):
        with tempfile.TemporaryDirectory() as folder:
            old, codes = f"{folder}/old.json", []
            run(options.program, options.arguments, old, {})
            for name, slowing in slowings.items():
                run(options.program, ["--cases-from", old], f"{folder}/{name}.json", slowing)
                codes.append(compare(options.program, old, f"{folder}/{name}.json"))
                totals[name][codes[-1]] += 1
        print(trial, *codes, sep=",", flush=True)
    for name, total in totals.items():
        print(f"{name}: {total[0]} passed, {total[1]} failed, {total[4]} not judged.", file=sys.stderr)


if __name__ == "__main__":
    main()
