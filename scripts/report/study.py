"""One workload's part of one run, arranged for plots and sentences."""

import math
from collections import Counter
from typing import Any, Optional

Entry = dict[str, Any]
Setting = tuple[str, str]

BACKENDS = ["serial", "pthreads", "omp", "omp-target", "cuda"]

# The headline comes first, and then what stands in for it best.
SETTINGS: list[Setting] = [
    ("round-trip", "pageable"),
    ("round-trip", "pinned"),
    ("resident", "pageable"),
    ("resident", "pinned"),
    ("every-step", "pageable"),
    ("every-step", "pinned"),
]


def point_of(entry: Entry, *without: str) -> str:
    left_out = ("threads", "copy", *without)
    return " ".join(f"{key}={value}" for key, value in entry["params"].items() if key not in left_out)


def setting_of(entry: Entry) -> Setting:
    return entry["scenario"], entry["host_memory"]


def setting_text(setting: Setting) -> str:
    return setting[0] if setting[0] == "resident" else ", ".join(setting)


def fastest(cases: list[Entry]) -> list[Entry]:
    """Each variant's best case at each point, the slowest first."""
    ordered = sorted(cases, key=lambda case: -case["median_s"])
    best = {(case["variant"], point_of(case)): case for case in ordered}
    return [case for case in ordered if best[case["variant"], point_of(case)] is case]


class Study:
    def __init__(self, run: Entry, workload: str) -> None:
        def own(key: str) -> list[Entry]:
            return [entry for entry in run.get(key, []) if entry["workload"] == workload]

        self.workload = workload
        self.context: Entry = run["context"]
        self.label: str = self.context["label"]
        if "gpu_from" in self.context:
            self.label = f"combined: the CPU of {self.label}, the GPU of {self.context['gpu_from']}"
        self.cases, self.verdicts, self.ratios = own("cases"), own("verdicts"), own("ratios")
        self.break_evens, self.peers = own("break_evens"), own("peers")
        self.picture: Optional[Entry] = run.get("pictures", {}).get(workload)
        self.timed = [case for case in self.cases if case["status"] == "ok" and case["device"] != "host-offload"]
        self.contests = [verdict for verdict in self.verdicts if verdict["speedup"]]
        self.answer: Entry = next(iter(own("answers")), {})
        self.named = {case["name"]: case for case in self.cases}
        strategies = {case["variant"].partition("/")[2] for case in self.cases}
        self.strategies = sorted(strategies, key=lambda name: (name != "plain", name))

        counts = [key for key, value in self.cases[0]["params"].items() if isinstance(value, int)]
        self.axes: dict[str, list[str]] = self.context.get("axes", {}).get(
            workload, {"size": counts[:1], "steps": ["steps"]}
        )
        keys = {key for case in self.cases for key in case["params"]} - {"threads", "copy"}
        self.varying = {key for key in keys if len({str(case["params"].get(key)) for case in self.cases}) > 1}
        families = Counter(self.family(entry) for entry in self.contests or self.verdicts or self.cases)
        self.main_family = families.most_common(1)[0][0]
        usual = [case for case in self.cases if self.family(case) == self.main_family]
        self.is_square = all(len({case["params"][name] for name in self.axes["size"]}) == 1 for case in usual)

    def family(self, entry: Entry) -> str:
        """What its point shares with those that differ only along the axes."""
        return point_of(entry, *(name for names in self.axes.values() for name in names))

    def place(self, entry: Entry, axis: str = "size") -> float:
        return float(math.prod(entry["params"][name] for name in self.axes[axis]))

    def scaled(self, place: float, axis: str = "size") -> float:
        """A place as the charts show it: the size of a square or a cube is its side, as in the sentences."""
        return float(place ** (1 / len(self.axes[axis]))) if axis == "size" and self.is_square else place

    def position(self, entry: Entry, axis: str = "size") -> float:
        return self.scaled(self.place(entry, axis), axis)

    def size_text(self, entry: Entry) -> str:
        names = self.axes["size"]
        if not names:
            return self.family(entry)
        values = "×".join(f"{entry['params'][name]:,}" for name in names)
        return f"{names[0]}={values}" if len(names) == 1 else values

    def title(self, entry: Entry, *without: str) -> str:
        """Its place on the axes, and the parameters that set it apart from the main family, less those named."""
        usual = {key for key, value in entry["params"].items() if f" {key}={value} " in f" {self.main_family} "}
        shown = self.varying - {*self.axes["size"], *usual, *without}
        size = [] if {*self.axes["size"]} & {*without} else [self.size_text(entry)]
        return ", ".join([*size, *(f"{key}={value}" for key, value in entry["params"].items() if key in shown)])

    def in_order(self, variants: set[str]) -> list[str]:
        """By backend, and then by strategy."""
        backends = list(dict.fromkeys([*BACKENDS, *(variant.partition("/")[0] for variant in sorted(variants))]))
        return [name for backend in backends for s in self.strategies if (name := f"{backend}/{s}") in variants]

    def is_answer(self, verdict: Entry) -> bool:
        """Whether the answer describes this verdict."""
        return all(verdict[key] == self.answer.get(key) for key in ("params", "scenario", "host_memory"))

    def along(self, entries: list[Entry], *axes: str) -> list[Entry]:
        """Those of the main family that have the least value on every other axis."""
        kept = [entry for entry in entries if self.family(entry) == self.main_family]
        for axis in self.axes.keys() - {"size", *axes}:
            least = min((self.place(entry, axis) for entry in kept), default=0)
            kept = [entry for entry in kept if self.place(entry, axis) == least]
        return kept

    def line_along(self, verdicts: list[Entry], axis: str) -> list[Entry]:
        """The main family's along this axis, in its order. Unless that is the size, those of the size with the most."""
        kept = [verdict for verdict in self.along(verdicts, axis) if self.place(verdict, axis) > 0]
        if axis != "size":
            sizes = Counter(sorted(map(self.place, kept), reverse=True))
            kept = [verdict for verdict in kept if self.place(verdict) == sizes.most_common(1)[0][0]]
        return sorted(kept, key=lambda verdict: self.place(verdict, axis))

    def settings(self) -> list[Setting]:
        """Those in which a GPU was measured, the headline's first."""
        return [s for s in SETTINGS if any(setting_of(verdict) == s for verdict in self.contests)]

    def contests_in(self, setting: Setting) -> list[Entry]:
        return [verdict for verdict in self.contests if setting_of(verdict) == setting]

    def verdicts_by_setting(self) -> dict[Setting, list[Entry]]:
        """Each setting's verdicts, the main family's first, in the order of the axes."""

        def order(verdict: Entry) -> tuple[Any, ...]:
            family = self.family(verdict)
            return family != self.main_family, family, *(self.place(verdict, axis) for axis in self.axes)

        verdicts = sorted(self.verdicts, key=order)
        return {s: own for s in SETTINGS if (own := [verdict for verdict in verdicts if setting_of(verdict) == s])}

    def lines(self, setting: Setting, axis: str) -> list[Entry]:
        """The main family's break-evens."""
        found = [e for e in self.break_evens if setting_of(e) == setting and e["axis"] == axis]
        return [entry for entry in found if self.family(entry) == self.main_family]


def list_studies(run: Entry) -> list[Study]:
    return [Study(run, workload) for workload in dict.fromkeys(case["workload"] for case in run["cases"])]
