#!/usr/bin/env python3
"""Looks for the shapes at which offbench is slow: draws seeded points, and lists them by their share of a ceiling.

  a workload  each side's fastest variant, resident, against its nearest ceiling; on a GPU also omp-target against cuda
  for_each    each side's fastest backend of ob_for_each, against the ceiling of the same point of `records`
  readers     reading a file into an array, volume or graph, against reading its bytes, unpacked if they are gzipped
  solve       all of `offbench solve`, against reading the input's bytes, one step, and writing the output's bytes

Every list starts with its worst point. Each workload's result is checked, as in any run.
"""

import argparse
import gzip
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Any

import points
import samples

Entry = dict[str, Any]
SIDES = ("cpu", "gpu")
GPU_BACKENDS = ("omp-target", "cuda")
RATIO = "omp-target against cuda"


@dataclass
class Finding:
    side: str  # whose list it is in
    share: float
    seconds: float
    leader: str
    point: str


def output_of(*command: object) -> str:
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, check=False)
    if done.returncode != 0:
        sys.exit(f"{' '.join(done.args)}\n{done.stderr}")
    return done.stdout


def least_seconds(action: Callable[[], object], tries: int = 3) -> float:
    times = []
    for _ in range(tries):
        start = time.perf_counter()
        action()
        times.append(time.perf_counter() - start)
    return min(times)


def fastest(cases: Sequence[Entry]) -> Entry:
    return min(cases, key=lambda case: case["median_s"])


def in_words(point: points.Point) -> str:
    return " ".join(f"{key}={value}" for key, value in point.items())


def by_side(cases: Sequence[Entry]) -> dict[str, list[Entry]]:
    """Those that were right and timed."""
    found = {side: [case for case in cases if (case["device"], case["status"]) == (side, "ok")] for side in SIDES}
    return {side: cases for side, cases in found.items() if cases}


def rank(found: dict[str, list[Entry]], point: points.Point) -> Iterator[Finding]:
    for side, cases in found.items():
        best = fastest(cases)
        leader = f"{best['variant']}, {best['nearest_ceiling']}, {1e9 / best['items_per_s']:.3g} ns a {best['item']}"
        yield Finding(side, best["ceiling_share"], best["median_s"], leader, in_words(point))
    rivals = [[c for c in found.get("gpu", []) if c["variant"].startswith(f"{b}/")] for b in GPU_BACKENDS]
    if all(rivals):
        openmp, cuda = map(fastest, rivals)
        leaders = f"{openmp['variant']}, {cuda['variant']}"
        yield Finding(RATIO, cuda["median_s"] / openmp["median_s"], openmp["median_s"], leaders, in_words(point))


class Survey:
    def __init__(self, options: argparse.Namespace, folder: Path) -> None:
        self.offbench, self.probe = options.build / "offbench", options.build / "offbench-shapes"
        self.scale, self.folder, self.kept = options.scale, folder, options.out or folder
        self.limits = [f"--budget={options.budget}"] if options.budget else []
        listed = json.loads(output_of(self.offbench, "list", "--json"))["workloads"]
        self.variants = {entry["name"]: [v for v in entry["variants"] if v["available"]] for entry in listed}
        self.contenders = {
            entry["name"]: options.variant
            or [
                variant["name"]
                for variant in entry["variants"]
                if variant["device"] in ([options.side] if options.side else SIDES)
                and variant["available"]
                and variant["name"].split("/")[1] not in points.OUTCLASSED[entry["name"]]
            ]
            for entry in listed
            if entry["name"] in points.DRAWS
        }

    def run(self, workload: str, point: points.Point, *options: str) -> dict[str, list[Entry]]:
        # A sweep of one value goes round the defaults, so the suite's own points play no part.
        settings = [f"--{'sweep' if key == 'steps' else 'set'}={key}={value}" for key, value in point.items()]
        variants = [f"--variant={name}" for name in self.contenders[workload]]
        out = self.folder / "run.json"
        output_of(self.offbench, "run", workload, *settings, *variants, *options, "--out", out)
        cases = json.loads(out.read_bytes())["cases"]
        out.unlink()
        return by_side(cases)

    def workload(self, name: str, chances: Sequence[Random]) -> Iterator[Finding]:
        """All the points go in one run, which starts the GPU and measures each ceiling only once."""
        drawn = [points.DRAWS[name](chance, self.scale) for chance in chances]
        threads = len(os.sched_getaffinity(0))
        setting = {"workload": name, "scenario": "resident", "host_memory": "pageable"}
        times = {"status": "ok", "median_s": 1, "ci95_s": [1, 1]}  # which only `compare` would look at
        cases = [
            {**setting, **times, "name": f"{number} {v['name']}", "variant": v["name"], "device": v["device"]}
            | {"params": {**point, "threads": threads if v["name"].split("/")[0] in ("pthreads", "omp") else 1}}
            for number, point in enumerate(drawn)
            for v in self.variants[name]
        ]
        empty: Entry = {key: [] for key in ("benchmarks", "verdicts", "ratios")}
        plan, out = self.folder / "points.json", self.kept / f"{name}-shapes.json"
        plan.write_text(json.dumps({"schema_version": 1, "context": {"threads": threads}, "cases": cases, **empty}))
        variants = [f"--variant={variant}" for variant in self.contenders[name]]
        output_of(self.offbench, "run", f"--cases-from={plan}", *variants, *self.limits, "--out", out)
        measured = json.loads(out.read_bytes())["cases"]
        for point in drawn:
            yield from rank(by_side([case for case in measured if point.items() <= case["params"].items()]), point)

    def for_each(self, chance: Random) -> Iterator[Finding]:
        point = {**points.records(chance, self.scale), "steps": 1}
        sizes = [point[key] for key in ("count", "bytes", "fields", "work")]
        times = [line.split() for line in output_of(self.probe, "for_each", *sizes).splitlines()]
        for side, cases in self.run("records", point, "--scenario=round-trip", "--host-memory=pageable").items():
            best = fastest(cases)
            seconds, backend = min((float(s), name) for name, s in times if (name in GPU_BACKENDS) == (side == "gpu"))
            leader = (
                f"{backend}, {best['nearest_ceiling']}, {seconds / best['median_s']:.2f} of {best['variant']}'s time"
            )
            yield Finding(side, best["ceiling_share"] * best["median_s"] / seconds, seconds, leader, in_words(point))

    def draw_sample(self, chance: Random) -> tuple[samples.Sample, float]:
        """With the time that reading its bytes takes."""
        sample = samples.draw(chance, self.scale, self.folder)
        unpack: Callable[[bytes], bytes] = gzip.decompress if sample.path.suffix == ".gz" else bytes
        return sample, least_seconds(lambda: unpack(sample.path.read_bytes()))

    def readers(self, chance: Random) -> Iterator[Finding]:
        sample, read_s = self.draw_sample(chance)
        seconds = float(output_of(self.probe, sample.reader, sample.path))
        rate = f"{sample.path.stat().st_size / seconds / 1e6:.0f} MB/s"
        yield Finding("cpu", read_s / seconds, seconds, rate, sample.form)

    def solve(self, chance: Random) -> Iterator[Finding]:
        sample, read_s = self.draw_sample(chance)
        output = self.folder / ("output.csv" if sample.reader == "graph" else "output.npy")
        files = ["--input", str(sample.path), *sample.options]
        found = self.run(sample.workload, {"steps": 1}, *files, "--scenario=round-trip", "--host-memory=pageable")
        for side, cases in found.items():
            best = fastest(cases)
            command = [
                self.offbench,
                "solve",
                sample.workload,
                *files,
                "--variant",
                best["variant"],
                "--output",
                output,
            ]
            seconds = least_seconds(lambda: output_of(*command), 2)  # noqa: B023
            write_s = least_seconds(lambda: output.write_bytes(output.read_bytes()))
            yield Finding(side, (read_s + best["median_s"] + write_s) / seconds, seconds, best["variant"], sample.form)


def print_lists(subject: str, findings: list[Finding]) -> None:
    for side in ("cpu", "gpu", RATIO):
        listed = sorted((finding for finding in findings if finding.side == side), key=lambda finding: finding.share)
        if not listed:
            continue
        mean = statistics.geometric_mean(finding.share for finding in listed)
        print(f"\n{subject}, {side}: geometric mean {mean:.2%}, worst {listed[0].share:.2%}, of {len(listed)} points")
        width = max(len(finding.leader) for finding in listed)
        for f in listed:
            print(f"{f.share:8.2%} {1e3 * f.seconds:10.4g} ms  {f.leader:{width}}  {f.point}", flush=True)


def main() -> None:
    subjects = [*points.DRAWS, "for_each", "readers", "solve"]
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("subjects", nargs="*", metavar="SUBJECT", help=f"of {', '.join(subjects)}; default: all")
    parser.add_argument("--build", type=Path, default=Path("build"), help="has offbench and offbench-shapes")
    parser.add_argument("--seed", type=int, default=1, help="another one draws fresh points")
    parser.add_argument("--points", type=int, default=40, help="for each subject")
    parser.add_argument("--scale", type=float, default=1, help="of the largest sizes, which suit 16 cores and a GPU")
    parser.add_argument("--variant", action="append", metavar="GLOB", help="only these, as for `offbench run`")
    parser.add_argument("--side", choices=SIDES, help="only this side's variants")
    parser.add_argument("--budget", type=float, metavar="SECONDS", help="for each workload; later points are left out")
    parser.add_argument("--out", type=Path, metavar="FOLDER", help="keeps each workload's result file there")
    options = parser.parse_args()
    if set(options.subjects) - set(subjects):
        parser.error(f"the subjects are {', '.join(subjects)}")
    if not (options.build / "offbench").is_file():
        parser.error(f"{options.build} has no offbench; name the build folder with --build")
    with tempfile.TemporaryDirectory() as folder:
        survey = Survey(options, Path(folder))
        for subject in options.subjects or subjects:
            chances = [Random(f"{options.seed} {subject} {number}") for number in range(options.points)]
            if subject in points.DRAWS:
                findings = list(survey.workload(subject, chances))
            else:
                findings = [finding for chance in chances for finding in getattr(survey, subject)(chance)]
            print_lists(subject, findings)


if __name__ == "__main__":
    main()
