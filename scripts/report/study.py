"""One workload's part of one result file, arranged for plots and sentences."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Entry = dict[str, Any]


def point_of(entry: Entry) -> str:
    return " ".join(f"{key}={value}" for key, value in entry["params"].items() if key not in ("threads", "copy"))


@dataclass
class Study:
    workload: str
    label: str
    context: Entry
    cases: list[Entry]
    verdicts: list[Entry]
    ratios: list[Entry]

    def __post_init__(self) -> None:
        self.timed = [case for case in self.cases if case["status"] == "ok" and case["device"] != "host-offload"]
        self.sizes: dict[str, float] = {}
        # A variant that copies for itself holds only chunks, and has no time on the link of its own.
        for case in self.timed:
            if not case["counts"]["bytes_in"] or case["phases_s"]["copy_in"]:
                held = max(case["counts"]["bytes_held"], 1)
                self.sizes[point_of(case)] = min(held, self.sizes.get(point_of(case), held))
        keys = {key for case in self.cases for key in case["params"]} - {"threads", "copy"}
        self.varying = {key for key in keys if len({str(case["params"].get(key)) for case in self.cases}) > 1}

    def size(self, entry: Entry) -> float:
        """The bytes that the leanest variant holds at the entry's point."""
        return self.sizes.get(point_of(entry), 1)

    def title(self, entry: Entry) -> str:
        """The parameters that tell its point from the others."""
        params = entry["params"]
        return " ".join(f"{key}={params[key]}" for key in params if key in self.varying) or point_of(entry)

    def headlines(self) -> list[Entry]:
        """The verdicts with a GPU in round trip from pageable memory; or, without those, in the nearest scenario."""
        for wanted in [("round-trip", "pageable"), ("round-trip", "pinned"), ("every-step",), ("resident",)]:
            found = [
                v for v in self.verdicts if v["speedup"] and (v["scenario"], v["host_memory"])[: len(wanted)] == wanted
            ]
            if found:
                return found
        return []

    def sentence(self) -> str:
        verdicts = self.headlines()
        if not verdicts:
            if not self.verdicts:
                return "There is no verdict."
            largest = max(self.verdicts, key=self.size)
            return f"No GPU was measured; {largest['cpu_variant']} is the fastest at {self.title(largest)}."
        best = max(verdicts, key=lambda verdict: verdict["speedup"])
        wins = sum(verdict["winner"] == "gpu" for verdict in verdicts)
        setting = "resident" if best["scenario"] == "resident" else f"{best['scenario']}, {best['host_memory']}"
        return (
            f"The GPU wins at {wins} of the {len(verdicts)} points measured ({setting}), "
            f"and does best at {self.title(best)}, with {best['speedup']:.3g}× the CPU's speed."
        )


def read_studies(paths: list[Path]) -> list[Study]:
    studies = []
    for path in paths:
        run = json.loads(path.read_bytes())
        label = run["context"].get("label") or path.stem
        for workload in dict.fromkeys(case["workload"] for case in run["cases"]):
            parts = [[e for e in run[key] if e["workload"] == workload] for key in ("cases", "verdicts", "ratios")]
            studies.append(Study(workload, label, run["context"], *parts))
    return studies
