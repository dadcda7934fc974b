#!/usr/bin/env python3
"""Asks whether the way that a computation is written changes offbench's answer.

Runs each function of spellings.c with its data resident, and prints each side's best time, the GPU's speed-up, and how
far the speed-ups of one computation lie apart. Without a GPU, it compares the CPU's times.
"""

import argparse
import json
import re
import subprocess
import tempfile
from pathlib import Path

SOURCE = Path(__file__).with_name("spellings.c")
SETTINGS = {"product": {"n": 1500, "steps": 1}, "matvec": {"n": 9000, "steps": 1}, "jacobi": {"n": 5000, "steps": 10}}
VARIANTS = ["pthreads/[!p]*", "omp/[!p]*", "omp-target/[!ps]*", "cuda/[!ps]*"]
AIM = 1.3


def best_times_s(program: str, function: str, settings: dict[str, int]) -> dict[str, float]:
    options = [f"--set={key}={value}" for key, value in settings.items()] + [f"--variant={glob}" for glob in VARIANTS]
    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder) / "run.json"
        command = [
            program,
            "run",
            f"{SOURCE}:{function}",
            *options,
            "--scenario=resident",
            "--no-search",
            f"--out={out}",
        ]
        subprocess.run([*command, "--reference=omp", "--tolerance=1e-5"], check=True, stdout=subprocess.DEVNULL)
        cases = [case for case in json.loads(out.read_bytes())["cases"] if case["status"] == "ok"]
    return {case["device"]: case["median_s"] for case in sorted(cases, key=lambda case: -case["median_s"])}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--offbench", default="build/offbench")
    program = parser.parse_args().offbench
    for computation, settings in SETTINGS.items():
        figures = []
        for function in re.findall(rf"void ({computation}_\w+)", SOURCE.read_text()):
            times_s = best_times_s(program, function, settings)
            figures.append(times_s["cpu"] / times_s.get("gpu", 1))
            gpu = f", GPU {1e3 * times_s['gpu']:.3g} ms, speed-up {figures[-1]:.3g}" if "gpu" in times_s else ""
            print(f"{function}: CPU {1e3 * times_s['cpu']:.3g} ms{gpu}", flush=True)
        print(f"{computation}: the spellings lie {max(figures) / min(figures):.2f} times apart (aim: {AIM})\n")


if __name__ == "__main__":
    main()
