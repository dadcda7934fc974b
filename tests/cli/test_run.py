"""The result file, the CSV, and runs that are cut short."""

import contextlib
import csv
import os
import signal
import socket
import statistics
import subprocess
import time
import unittest
from pathlib import Path

from support import BROKEN, CommandTest, load_results, settings, write_npy

SMALL = ["stencil", *settings(height=32, width=48, steps=3)]


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        if time.monotonic() > deadline:
            raise AssertionError("waited in vain")
        time.sleep(0.01)


def living_processes():
    """Each one's parent, by its id."""
    parents = {}
    for path in Path("/proc").glob("[0-9]*/stat"):
        with contextlib.suppress(OSError):
            state, parent = path.read_bytes().rpartition(b") ")[2].split()[:2]
            if state != b"Z":
                parents[int(path.parent.name)] = int(parent)
    return parents


def children(process):
    return [pid for pid, parent in living_processes().items() if parent == process.pid]


class Run(CommandTest):
    def test_output_is_what_solve_writes(self):
        """At this size a GPU case's copies outside the clock are staged."""
        point = ["records", *settings(count=140001, fields=3, steps=2)]
        backend = "omp-target" if self.backends()["omp-target"]["usable"] else "serial"
        variants = [f"--variant={name}/plain" for name in (backend, "pthreads")]
        run = self.results(*point, *variants, "--scenario=resident", "--threads=2", "--output=ran.bin")
        self.assertEqual([case["status"] for case in run["cases"]], ["ok", "ok"])
        self.offbench("solve", *point, "--variant=serial", "--output=solved.bin")
        self.assertEqual(*((self.folder / name).read_bytes() for name in ("ran.bin", "solved.bin")))
        self.refused("run", "records", "--output=ran.bin", saying="a run of one point")

    def test_without_offload_it_ranks_the_cpu_and_no_row_says_gpu(self):
        done = self.offbench("run", *SMALL, env={"OMP_TARGET_OFFLOAD": "disabled"})
        self.assertIn("No GPU was measured", done.stdout)
        self.assertNotIn("\033", done.stdout + done.stderr)
        (path,) = (self.folder / "results" / "local").iterdir()
        results = load_results(path)
        self.assertEqual(results["schema_version"], 1)
        self.assertEqual(results["context"]["environment"]["OMP_TARGET_OFFLOAD"], "disabled")
        self.assertGreater(results["context"]["ceilings"]["cpu"]["gflops"], 0)
        self.assertEqual({case["device"] for case in results["cases"]}, {"cpu"})
        cases = {case["name"]: case for case in results["cases"]}
        for name, case in cases.items():
            times = [row["real_time"] * 1e-9 for row in results["benchmarks"] if row["name"] == name]
            self.assertAlmostEqual(statistics.median(times) / case["median_s"], 1, places=4)
            self.assertTrue(case["ci95_s"][0] <= case["median_s"] <= case["ci95_s"][1])
            self.assertEqual((case["status"], case["max_error"], case["reproducible"]), ("ok", 0, True))
            self.assertIn("in-cache", case["flags"])
        verdicts = results["verdicts"]
        self.assertEqual([verdict["scenario"] for verdict in verdicts], ["resident", "round-trip", "every-step"])
        for verdict in verdicts:
            self.assertEqual((verdict["winner"], verdict["gpu_variant"]), ("no-gpu", None))
            self.assertGreaterEqual(cases[verdict["cpu_case"]]["samples"], 9)

    def test_each_scenario_copies_what_it_should(self):
        device = self.backends()["omp-target"]["device"]
        if not device:
            self.skipTest("omp-target isn't built")
        results = self.results(*SMALL, "--variant", "omp-target/plain", "--variant", "serial/plain")
        grids = {"resident": 0, "round-trip": 1, "every-step": 3}
        kinds = set()
        for case in results["cases"]:
            offloaded = case["variant"] == "omp-target/plain"
            copied = grids[case["scenario"]] * 32 * 48 * 4 if offloaded else 0
            self.assertEqual(case["device"], device if offloaded else "cpu")
            self.assertEqual((case["counts"]["bytes_in"], case["counts"]["bytes_out"]), (copied, copied))
            self.assertEqual(case["phases_s"]["copy_in"] > 0, copied > 0)
            kinds.add((case["host_memory"], case["params"].get("copy")))
        self.assertEqual(
            kinds, {("pageable", None), ("pageable", "direct"), ("pageable", "staged"), ("pinned", "direct")}
        )
        self.assertEqual("no-gpu" in {verdict["winner"] for verdict in results["verdicts"]}, device != "gpu")

    def test_sweeps_multiply(self):
        sweeps = ["--sweep", "width=8..20", "--sweep", "threads=1,2", "--set", "height=2^3"]
        results = self.results("stencil", *sweeps, "--variant", "pthreads/plain", "--scenario", "resident")
        found = [tuple(case["params"][key] for key in ("height", "width", "threads")) for case in results["cases"]]
        self.assertEqual(found, [(8, width, threads) for width in (8, 16, 20) for threads in (1, 2)])
        self.assertEqual(len(results["verdicts"]), 3)

    def test_set_gives_one_point_unless_a_suite_is_named(self):
        def distributions(*arguments):
            cases = self.results("deposit", "--set=particles=99", "--variant=serial/plain", *arguments)["cases"]
            return {tuple(case["params"][key] for key in ("distribution", "boundary", "steps")) for case in cases}

        self.assertEqual(distributions(), {("uniform", "absorb", 1)})
        self.assertIn(("point", "absorb", 1), distributions("--suite=quick"))

    def test_the_tables_wait_for_verbose_but_a_sweep_lists_its_points(self):
        arguments = ["run", "stencil", "--sweep=width=8,16", "--variant=serial", "--scenario=resident"]
        brief = self.offbench(*arguments).stdout
        self.assertRegex(brief, r"points +width=8: serial/\w+ .*\n +width=16: serial/")
        self.assertNotIn("nearest ceiling", brief)
        self.assertRegex(self.offbench(*arguments, "--verbose").stdout, r"speed +nearest.*\n +serial/\w+ .* 1\.0×")

    def test_threads_follow_the_affinity_mask(self):
        mask = os.sched_getaffinity(0)
        self.addCleanup(os.sched_setaffinity, 0, mask)
        os.sched_setaffinity(0, {max(mask)})
        (case,) = self.results(*SMALL, "--variant", "pthreads/plain", "--scenario", "resident")["cases"]
        self.assertEqual(case["params"]["threads"], 1)

    def test_names_stay_text_and_paths_stay_out(self):
        source = self.folder / '=1+"1".npy'
        write_npy(source, (4, 5), range(20))
        arguments = [f"--input={source}", "--csv", self.folder / "run.csv", "--label", "@sum", "--set", "steps=1"]
        results = self.results("stencil", *arguments, "--variant", "serial/plain", "--scenario", "resident")
        text = (self.folder / "run.json").read_text()
        for private in (self.folder.name, str(self.program.parent), f'"{socket.gethostname()}"'):
            self.assertNotIn(private, text)
        with open(self.folder / "run.csv", newline="") as file:
            (row,) = csv.DictReader(file)
        self.assertEqual((row["input"], row["label"], row["height"]), ("'" + source.name, "'@sum", "4"))
        self.assertEqual(float(row["median_s"]), results["cases"][0]["median_s"])

    def test_a_picture_of_the_users_data_is_kept_only_on_request(self):
        write_npy(self.folder / "grid.npy", (4, 5), range(20))
        arguments = ["stencil", "--set=steps=1", "--variant=serial/plain", "--scenario=resident"]
        self.assertEqual(self.results(*arguments, "--input=grid.npy")["pictures"], {})
        self.assertEqual(
            len(self.results(*arguments, "--input=grid.npy", "--picture")["pictures"]["stencil"]["rows"]), 4
        )
        self.assertIn("stencil", self.results(*arguments, "--sweep=width=8")["pictures"])

    def test_control_characters_in_names_do_not_reach_the_terminal(self):
        name = "a\033[2J\a\r\x9b"
        write_npy(self.folder / f"{name}.npy", (4, 5), range(20))
        arguments = ["stencil", "--set=steps=1", "--variant=serial/plain", "--input", f"{name}.npy"]
        for command, code in [
            (["run", *arguments, "--out", f"{name}.json"], 0),
            (["solve", *arguments, "--output", f"{name}2.npy"], 0),
            (["compare", f"{name}.json", f"{name}.json"], 0),
            (["merge", f"{name}.json", "--out", f"{name}2.json"], 0),
            (["advise", f"{name}.json", "stencil"], 0),
            (["run", name], 2),
        ]:
            done = self.offbench(*command, code=code)
            self.assertIn("a?[2J???" if command[0] != "compare" else "[2J", done.stdout + done.stderr)
            self.assertNotRegex(done.stdout + done.stderr, "[\033\a\x9b]")

    def test_a_limit_on_openmps_threads_costs_only_its_own_cases(self):
        self.results(*SMALL, "--variant=serial/plain", "--threads=2", env={"OMP_THREAD_LIMIT": "1"})

    def test_a_spent_budget_skips_and_resume_completes(self):
        arguments = [*SMALL, "--variant", "serial", "--scenario", "resident"]
        results = self.results(*arguments, "--budget", 1e-3, code=2)
        self.assertEqual(({case["status"] for case in results["cases"]}, results["verdicts"]), ({"skipped"}, []))
        self.refused("run", *arguments, "--seed", 2, "--resume", "--out", "run.json", saying="another selection")
        results = self.results("--resume")
        self.assertEqual(([case["status"] for case in results["cases"]], len(results["verdicts"])), (["ok", "ok"], 1))

    def test_resume_leaves_a_foreign_file_alone(self):
        for content, saying in [
            ("", "isn't a result file"),
            ("{}", "no schema_version"),
            ('{"schema_version": 9}', "version 9"),
        ]:
            (self.folder / "other.json").write_text(content)
            self.refused("run", "--resume", "--out", "other.json", saying=saying)
            self.assertEqual((self.folder / "other.json").read_text(), content)


class Killed(CommandTest):
    program = BROKEN

    def test_kill_9_leaves_a_file_to_resume_and_no_worker(self):
        variants = [f"--variant=serial/{name}" for name in ("sleeps", "plain")]
        arguments = ["stencil", "--sweep=width=20,21,22", "--set=height=9", "--scenario=resident", *variants]
        path = self.folder / "run.json"
        with subprocess.Popen([self.program, "run", *arguments, "--out", path], stdout=subprocess.DEVNULL) as run:
            wait_for(lambda: path.exists() and load_results(path)["cases"])
            (worker,) = children(run)
            run.kill()
        wait_for(lambda: worker not in living_processes())
        first, *others = load_results(path)["cases"]
        self.assertLess(len(others), 5)

        results = self.results(*arguments, "--resume")
        self.assertEqual([case["status"] for case in results["cases"]], ["ok"] * 6)
        self.assertEqual(results["cases"][0]["medians_s"][: len(first["medians_s"])], first["medians_s"])
        self.assertEqual(len(results["verdicts"]), 3)

    def test_a_stopped_run_records_no_time_out(self):
        arguments = ["stencil", "--sweep=width=20", "--set=height=9", "--variant=serial/sleeps", "--timeout=2"]
        command = [self.program, "run", *arguments, "--rounds=6", "--out", self.folder / "run.json"]
        with subprocess.Popen(command, stdout=subprocess.DEVNULL, start_new_session=True) as run:
            wait_for(lambda: (self.folder / "run.json").exists())
            time.sleep(0.05)
            os.killpg(run.pid, signal.SIGSTOP)
            self.assertIsNone(run.poll())
            self.refused("run", *arguments, "--out", "run.json", saying="another offbench is writing")
            time.sleep(2.5)
            os.killpg(run.pid, signal.SIGCONT)
        self.assertEqual(run.returncode, 0)
        self.assertLess(max(max(case["medians_s"]) for case in load_results(self.folder / "run.json")["cases"]), 0.5)

    def test_a_hung_worker_dies_with_the_command(self):
        command = [self.program, "check", "stencil", "--variant=serial/hangs"]
        with subprocess.Popen(command, stdout=subprocess.DEVNULL) as run:
            wait_for(lambda: children(run))
            (worker,) = children(run)
            time.sleep(0.5)
            run.kill()
        wait_for(lambda: worker not in living_processes())


if __name__ == "__main__":
    unittest.main()
