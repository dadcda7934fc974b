"""What the examples' races come to: a table for each side, and each figure that they give beside its target.

As a program, it prints the leads of the races whose result files it is given.
"""

import json
import statistics
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Optional

Entry = dict[str, Any]
Pick = Callable[[Entry], bool]
Ratios = dict[str, float]  # by race
CG_UNKNOWNS = 32768


@dataclass
class Outcome:
    run: Entry  # a result file, with its peers

    @property
    def title(self) -> str:
        return "{workload} {race}".format(**self.run["peers"][0])

    def best(self, wanted: Pick) -> Optional[Entry]:
        entries = [e for e in self.run["peers"] if e["status"] == "ok" and not e.get("unranked") and wanted(e)]
        return min(entries, key=lambda entry: entry["median_s"], default=None)


def named(start: str) -> Pick:
    return lambda entry: bool(entry["name"].startswith(start))


def ours(device: str) -> Pick:
    return lambda entry: bool(entry.get("own") and entry["device"] == device)


def generated(entry: Entry) -> bool:
    return ours("cpu")(entry) and entry["name"] != "omp/plain"


def gpu_peer(entry: Entry) -> bool:
    return not entry.get("own") and entry["device"] == "gpu"


def numba(entry: Entry) -> bool:
    return bool(entry["name"] == "Numba")


def speeds(outcomes: list[Outcome], one: Pick, other: Pick) -> Ratios:
    """How many times as fast the best of one is as the best of the other, where both ran."""
    pairs = {outcome.title: (outcome.best(one), outcome.best(other)) for outcome in outcomes}
    return {title: b["median_s"] / a["median_s"] for title, (a, b) in pairs.items() if a and b}


def shares(outcomes: list[Outcome], device: str) -> Ratios:
    """Of the bandwidth of a copy, for the examples that memory binds, where their data is far too large for a cache."""
    found = {}
    for outcome in outcomes:
        best, context = outcome.best(ours(device)), outcome.run.get("context", {})
        if not best or "bytes_moved" not in best:
            continue
        held_bytes = max(case["counts"]["bytes_held"] for case in outcome.run["cases"] if case["status"] == "ok")
        if held_bytes > 2 * context[device]["cache_bytes"] and "copy_gbs" in context["ceilings"].get(device, {}):
            found[outcome.title] = (
                best["bytes_moved"] / best["median_s"] / 1e9 / context["ceilings"][device]["copy_gbs"]
            )
    return found


def geometric_mean(ratios: Ratios) -> float:
    """Each example has the same weight, however many sizes it was raced at."""
    by_example: dict[str, list[float]] = {}
    for title, ratio in ratios.items():
        by_example.setdefault(title.split()[0], []).append(ratio)
    return statistics.geometric_mean(map(statistics.geometric_mean, by_example.values()))


def table(outcomes: list[Outcome], heads: list[str], picks: list[Pick]) -> Iterator[str]:
    """The last two picks are ours and the peer."""

    def cell(entry: Optional[Entry]) -> str:
        if not entry:
            return ""
        disturbances = [flag for flag in entry["flags"] if flag != "in-cache"]
        return ", ".join([f"{1e3 * entry['median_s']:.3g} ms", entry["name"], *disturbances])

    if ratios := speeds(outcomes, *picks[-2:]):
        yield f"\n| example | {' | '.join(heads)} | our lead |\n{'|---' * (len(heads) + 2)}|"
        for outcome in outcomes:
            lead = f"{ratios[outcome.title]:.2f}" if outcome.title in ratios else ""
            yield f"| {outcome.title} | {' | '.join(cell(outcome.best(pick)) for pick in picks)} | {lead} |"


def figures(outcomes: list[Outcome]) -> Iterator[str]:
    def line(what: str, value: float, target: float, where: str, at_most: bool = False) -> str:
        verdict = "met" if (value <= target if at_most else value >= target) else "missed"
        return f"| {what} | {value:.3g} ({where}) | {'at most' if at_most else 'at least'} {target:g} | {verdict} |"

    def judge(what: str, ratios: Ratios, mean: Optional[float], least: Optional[float]) -> Iterator[str]:
        if not ratios:
            yield f"| {what} | not measured | | |"
        if ratios and mean:
            where = f"{len(ratios)} of {len(outcomes)} races"
            yield line(f"{what}, geometric mean", geometric_mean(ratios), mean, where)
        if ratios and least:
            yield line(f"{what}, least", min(ratios.values()), least, min(ratios, key=ratios.__getitem__))

    yield from table(outcomes, ["as given", "our best", "peer"], [named("omp/plain"), ours("cpu"), numba])
    yield from table(outcomes, ["omp-target", "our best", "best peer"], [named("omp-target/"), ours("gpu"), gpu_peer])
    yield "\n| figure | measured | target | |\n|---|---|---|---|"
    yield from judge("CPU speed over Numba's", speeds(outcomes, ours("cpu"), numba), 2, None)
    yield from judge("generated CPU code over omp/plain", speeds(outcomes, generated, named("omp/plain")), None, 0.95)
    yield from judge("matmul over OpenBLAS", speeds(outcomes, ours("cpu"), named("OpenBLAS")), None, 1)
    yield from judge("share of the CPU's bandwidth", shares(outcomes, "cpu"), None, 0.85)
    yield from judge("GPU speed over the best peer's", speeds(outcomes, ours("gpu"), gpu_peer), 2, 0.7)
    yield from judge("omp-target over cuda", speeds(outcomes, named("omp-target/"), named("cuda/")), 0.95, 0.8)
    yield from judge("matmul over cuBLAS", speeds(outcomes, ours("gpu"), named("cuBLAS")), None, 0.7)
    yield from judge("share of the GPU's bandwidth", shares(outcomes, "gpu"), None, 0.85)
    cg = next((outcome for outcome in outcomes if outcome.title == f"cg n={CG_UNKNOWNS}"), None)
    for backend in ("cuda", "omp-target"):
        what = f"µs for an iteration of cg on {backend}"
        if cg and (best := cg.best(named(f"{backend}/"))):
            yield line(what, 1e6 * best["median_s"] / best["returned"], 10, cg.title, at_most=True)
        else:
            yield f"| {what} | not measured | | |"


def leads(outcomes: list[Outcome]) -> Iterator[str]:
    columns = {
        "over the best GPU peer": speeds(outcomes, ours("gpu"), gpu_peer),
        "over Numba on the CPU": speeds(outcomes, ours("cpu"), numba),
        "omp-target against cuda": speeds(outcomes, named("omp-target/"), named("cuda/")),
    }
    yield f"| race | offbench's GPU time | {' | '.join(columns)} |\n{'|---' * (len(columns) + 2)}|"
    for outcome in outcomes:
        best = outcome.best(ours("gpu"))
        cells = [f"{ratios[outcome.title]:.2f}×" if outcome.title in ratios else "" for ratios in columns.values()]
        time = f"{1e3 * best['median_s']:.3g} ms" if best else ""
        yield f"| {outcome.title} | {time} | {' | '.join(cells)} |"
    means = [f"{geometric_mean(ratios):.2f}×" if ratios else "" for ratios in columns.values()]
    yield f"| geometric mean | | {' | '.join(means)} |"


if __name__ == "__main__":
    print(*leads([Outcome(json.loads(Path(name).read_bytes())) for name in sys.argv[1:]]), sep="\n")
