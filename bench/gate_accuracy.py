#!/usr/bin/env python3
"""Holds `offbench compare` to account: its false alarms, and the slow-downs that it misses.

Each trial runs a build twice, and then a build with a planted slow-down, and compares the first run with the other
two. Prints a CSV line for each trial, and the totals on standard error.
"""

import argparse
import subprocess
import sys
import tempfile


def run(program: str, arguments: list[str], out: str) -> None:
    subprocess.run([program, "run", *arguments, "--out", out], check=True, capture_output=True)


def alarms(program: str, old: str, new: str) -> bool:
    done = subprocess.run([program, "compare", old, new], check=False, capture_output=True)
    if done.returncode > 1:
        done.check_returncode()
    return done.returncode == 1


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=20)
    parser.add_argument("offbench")
    parser.add_argument("slowed", help="the same program, with a variant that waits as long again as it took")
    parser.add_argument("arguments", nargs=argparse.REMAINDER, help="for `offbench run`")
    options = parser.parse_args()
    false_alarms = caught = 0
    print("trial,false_alarm,caught")
    with tempfile.TemporaryDirectory() as folder:
        old, new = f"{folder}/old.json", f"{folder}/new.json"
        for trial in range(1, options.trials + 1):
            run(options.offbench, options.arguments, old)
            outcomes = []
            for program in (options.offbench, options.slowed):
                run(program, ["--cases-from", old], new)
                outcomes.append(alarms(options.offbench, old, new))
            false_alarms, caught = false_alarms + outcomes[0], caught + outcomes[1]
            print(trial, *outcomes, sep=",", flush=True)
    print(f"{options.trials} trials: {false_alarms} false alarms, {caught} slow-downs caught.", file=sys.stderr)


if __name__ == "__main__":
    main()
