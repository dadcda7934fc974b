"""bench/peers: SciPy is raced and held to our answer, a faulty peer costs one entry, and the figures are right."""

import json
import os
import subprocess
import unittest

from support import SOURCE, CommandTest, load_results, python_with

PLANTED = """
import json, os, signal, time
from pathlib import Path
from functools import partial
import apart, numpy as np, race
from examples import Example
from libraries import Library

def double(a):
    a *= 2
    return (a,)

def right_once(a, calls=[]):
    calls.append(1)
    return double(a) if len(calls) == 1 else (a,)

example = Example("double", (8, 8, 8), lambda n, random: {"a": np.ones(n)}, ("a",))
for name, functions in {
    "right": [double],
    "off": [lambda a: (2 * a + 1e-9,)],
    "nan": [lambda a: (a * np.nan,)],
    "narrow": [lambda a: (2 * a.astype(np.float32),)],
    "right once": [right_once],
    "killed": [lambda a: os.kill(os.getpid(), signal.SIGKILL)],
    "hung": [lambda a: time.sleep(60)],
    "one good form": [lambda a: 1 / 0, double, lambda a: (3 * a,)],
}.items():
    example.peer(Library, name=name)(lambda lib, n, all=functions: ((str(i), f) for i, f in enumerate(all)))
np.savez("expected.npz", a=np.full(8, 2.0))
held = example.race(8, Path(), None)
for peer in held.peers:
    apart.PATIENCE_S = 0.1 if peer.name == "hung" else 60
    fault = lambda got: held.fault(got, Path("expected.npz"), {"metrics": {"tolerance": 1e-12}})
    process = apart.Apart(partial(race.try_forms, held, peer, fault))
    for phase in range(3):
        apart.advance([process])
    process.end()
    print(json.dumps(race.peer_entry(peer, process.outcomes)))
"""

MADE_UP = """
from figures import Outcome, figures

def outcome(workload, n, times_ms):
    return Outcome({"cases": [], "peers": [
        {"workload": workload, "race": f"n={n}", "name": name, "own": "/" in name, "status": "ok", "flags": [],
         "device": "cpu" if name in ("omp/plain", "omp/tuned", "Numba") else "gpu", "median_s": time / 1e3,
         "unranked": name == "cuSOLVER", "returned": 50} for name, time in times_ms.items()]})

print(*figures([
    outcome("cg", 32768, {"cuda/resident": 0.4, "omp-target/resident": 0.6, "CuPy": 7.2, "JAX": 9, "omp/plain": 4,
                          "omp/tuned": 5, "Numba": 4}),
    outcome("lu", 9, {"cuda/tuned": 3, "omp-target/tuned": 2, "CuPy": 1, "cuSOLVER": 0.1}),
]), sep="\\n")
"""


class Peers(CommandTest):
    def script(self, text):
        command = [python_with("numpy"), "-B", "-c", text]
        env = {**os.environ, "PYTHONPATH": str(SOURCE / "bench" / "peers")}
        return subprocess.run(command, cwd=self.folder, env=env, check=True, stdout=subprocess.PIPE, text=True).stdout

    def test_a_fault_costs_one_entry(self):
        entries = {entry["name"]: entry for entry in map(json.loads, self.script(PLANTED).splitlines())}
        expected = dict.fromkeys(("off", "nan", "narrow", "right once"), "wrong")
        expected.update({"right": "ok", "killed": "crashed", "hung": "timeout", "one good form": "ok"})
        self.assertEqual({name: entry["status"] for name, entry in entries.items()}, expected)
        self.assertRegex(entries["one good form"]["reason"], "ZeroDivisionError.*are off by")

    def test_the_figures_stand_beside_their_targets(self):
        text = self.script(MADE_UP)
        for line in (
            "best peer's, geometric mean | 3 (2 of 2 races) | at least 2 | met",
            "best peer's, least | 0.5 (lu n=9) | at least 0.7 | missed",
            "Numba's, geometric mean | 1 (1 of 2 races) | at least 2 | missed",
            "omp/plain, least | 0.8 (cg n=32768) | at least 0.95 | missed",
            "over cuda, least | 0.667 (cg n=32768) | at least 0.8 | missed",
            "cg on cuda | 8 (cg n=32768) | at most 10 | met",
            "cg on omp-target | 12 (cg n=32768) | at most 10 | missed",
            "cuBLAS | not measured",
        ):
            self.assertIn(line, text)

    def test_a_peer_is_raced_and_a_missing_one_is_named(self):
        python = python_with("numpy", "scipy", "matplotlib", "jinja2")
        sizes = [word for name in ("nx", "ny", "nz", "count") for word in ("--sweep", f"{name}=4")]
        self.results("frontier", "records", *sizes, "--variant", "serial/plain", "--scenario", "resident")
        command = [python, "-B", SOURCE / "bench" / "peers", "run.json", "--small", "--offbench", self.program]
        subprocess.run(command, cwd=self.folder, check=True, capture_output=True)
        peers = {peer["name"]: peer for peer in load_results(self.folder / "run.json")["peers"]}
        self.assertEqual((peers["SciPy"]["status"], peers["serial/buckets"]["own"]), ("ok", True))
        self.assertIn(peers["CUB"]["status"], ("ok", "skipped"))
        self.offbench("report", "run.json", env={"OFFBENCH_PYTHON": python})
        page = (self.folder / "run.html").read_text()
        self.assertIn("<strong>Against the peers", page)
        self.assertEqual("Peer CUB" in page, peers["CUB"]["status"] == "skipped")


if __name__ == "__main__":
    unittest.main()
