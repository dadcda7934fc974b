"""The harness can fail: each planted fault is caught, and costs only its own case."""

import shlex
import subprocess
import unittest

from support import BROKEN, CommandTest, settings

SMALL = ["stencil", *settings(height=40, width=50, steps=1, weights="ramp"), "--scenario", "round-trip"]
FAULTS = {
    "serial/nothing": ("wrong", "2000 of 2000 cells are wrong"),
    "serial/one-element": ("wrong", "1 of 2000 cells are wrong; the first, [20][0]"),
    "serial/swapped": ("wrong", "2 of 2000 cells"),
    "serial/nan": ("wrong", "is nan instead of"),
    "serial/past-the-end": ("wrong", "wrote past the end"),
    "serial/first-call-only": ("wrong", "right at first, but not when run again"),
    "serial/beyond-tolerance": ("wrong", "1 of 2000 cells"),
    "serial/in-place": ("wrong", "cells are wrong"),
    "serial/no-halo": ("wrong", "the first, [0][14]"),
    "serial/crashes": ("crashed", "signal 11"),
    "serial/hangs": ("timeout", "no answer in 2.00 s"),
    "omp-target/not-copied-back": ("wrong", "2000 of 2000 cells are wrong"),
}


class Broken(CommandTest):
    program = BROKEN

    def faults(self):
        built = self.variants("stencil")
        return {name: fault for name, fault in FAULTS.items() if name in built or name.startswith("serial/")}

    def test_run_records_each_fault_and_finishes_the_rest(self):
        results = self.results(*SMALL, "--variant", "*", "--timeout", 2, code=1)
        cases = {case["variant"]: case for case in results["cases"]}
        for name, (status, reason) in self.faults().items():
            with self.subTest(name):
                self.assertEqual(cases[name]["status"], status)
                self.assertIn(reason, cases[name]["reason"])
                self.assertNotIn("median_s", cases[name])
        sound = {"serial/plain", "serial/sleeps"}
        self.assertEqual({name for name, case in cases.items() if case["status"] == "ok"}, sound)
        self.assertEqual({row["name"] for row in results["benchmarks"]}, {cases[name]["name"] for name in sound})
        self.assertEqual([verdict["cpu_variant"] for verdict in results["verdicts"]], ["serial/plain"])

    def test_check_exits_1_for_each_fault_alone(self):
        for name, (status, reason) in self.faults().items():
            with self.subTest(name):
                done = self.offbench("check", *SMALL, "--variant", name, "--timeout", 2, code=1)
                self.assertIn(f"{status}: stencil {name}", done.stdout)
                self.assertIn(reason, done.stdout)
        self.offbench("check", *SMALL, "--variant", "serial/plain")

    def test_the_printed_command_replays_the_failure(self):
        first = self.offbench("check", "stencil", "--variant", "serial/no-halo", "--seed", 7, code=1).stdout
        failure, replay = first.splitlines()[1:3]
        command = shlex.split(replay.removeprefix("  replay: "))
        again = subprocess.run(command, capture_output=True, text=True, check=False)
        self.assertEqual(again.returncode, 1, again.stderr)
        self.assertIn("--in-process", command)
        self.assertIn(failure, again.stdout)

    def test_an_error_that_a_long_run_wipes_out_is_caught_early(self):
        fading = settings(height=8, width=8, steps=400, shape="line", weights=".1,.1,.1")
        done = self.offbench("check", "stencil", *fading, "--variant", "serial/smoothed-away", code=1)
        self.assertIn("after 9 steps", done.stdout)

    def test_solve_writes_nothing_after_a_wrong_result(self):
        self.offbench("solve", "stencil", "--variant", "serial/one-element", "--output", "out.npy", code=1)
        self.assertEqual(list(self.folder.iterdir()), [])

    def test_the_clock_sees_a_sleep_on_another_thread(self):
        (case,) = self.results(*SMALL, "--variant", "serial/sleeps")["cases"]
        # A sleep may last longer on a busy machine, but never less; a clock of CPU time would show almost 0.
        self.assertGreaterEqual(case["median_s"], 0.020)
        self.assertLess(case["ci95_s"][0], 0.040)


if __name__ == "__main__":
    unittest.main()
