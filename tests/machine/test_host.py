"""The host's ceilings and meters, and faults of the host that must cost one thing only."""

import math
import os
import shutil
import subprocess
import sys
import unittest

from machine_support import HERE, INSTRUMENTS, MachineTest, is_built
from support import SOURCE

CPUS = sorted(os.sched_getaffinity(0))
RATES = {"read", "copy", "triad", "update", "float32", "float64"}
TIMES = {"launch", "queued_launch", "barrier"}
LINK = {"link_in", "link_out", "link_both", "direct_in", "direct_out", "staged_in", "staged_out", "pin"}
# The library comes before a sanitizer's, which would complain of that.
PRELOADED = {"ASAN_OPTIONS": "verify_asan_link_order=0"}


class Host(MachineTest):
    def test_each_backend_has_its_ceilings(self):
        threaded = RATES | TIMES
        expected = {"serial": RATES, "pthreads": threaded, "omp": threaded, "omp-target": threaded | LINK}
        for backend in filter(is_built, expected):
            with self.subTest(backend):
                printed = self.call(INSTRUMENTS, "ceilings", backend, 3, 1, 5000001, KMP_WARNINGS=0).stdout
                rows = [line.split() for line in printed.splitlines()]
                self.assertEqual({row[0] for row in rows}, expected[backend])
                self.assertTrue(all(0 < float(row[2]) < math.inf for row in rows), printed)

    @unittest.skipUnless(os.path.exists("/proc/self/schedstat"), "the kernel keeps no scheduler statistics")
    def test_busy_sees_a_process_on_a_bound_cpu(self):
        threads = min(2, len(CPUS))
        hog = f"import os; os.sched_setaffinity(0, [{CPUS[threads - 1]}]); print(flush=True)\nwhile True: pass"
        with subprocess.Popen([sys.executable, "-c", hog], stdout=subprocess.PIPE) as process:
            try:
                process.stdout.readline()
                mask = ",".join(map(str, CPUS[:threads]))
                printed = self.call("taskset", "-c", mask, INSTRUMENTS, "meters", "pthreads", threads, 0.02, 10).stdout
            finally:
                process.kill()
        self.assertGreaterEqual(printed.count("busy=1"), 8, printed)

    def test_busy_is_not_raised_by_our_own_threads(self):
        printed = self.call("taskset", "-c", CPUS[0], INSTRUMENTS, "meters", "pthreads", 4, 0.005, 10).stdout
        self.assertGreaterEqual(printed.count("busy=0"), 8, printed)

    def test_a_worker_keeps_its_cpus_when_a_runtime_binds_it_before_main(self):
        free = self.fields(INSTRUMENTS, "open", "serial", 0)["cpus"]
        self.assertEqual(int(free), len(CPUS))
        bound = self.fields(
            INSTRUMENTS, "open", "serial", 0, LD_PRELOAD="libgomp.so.1", OMP_PROC_BIND="true", **PRELOADED
        )
        self.assertEqual(bound["cpus"], free)

    @unittest.skipUnless(shutil.which("gcc"), "it needs GCC's OpenMP")
    def test_so_does_a_program_that_uses_the_library(self):
        sources = [SOURCE / "src/host" / f"{name}.c" for name in ("machine", "cgroup", "pool", "status", "text")]
        folders = [f"-I{SOURCE}/src", f"-I{SOURCE}/src/include"]
        self.call("gcc", "-fopenmp", "-D_GNU_SOURCE", *folders, HERE / "bound_caller.c", *sources, "-lhwloc", "-lm")
        found = self.fields("./a.out", OMP_PROC_BIND="true")
        self.assertEqual(found, {"cpus": str(len(CPUS)), "pool_cpus": str(len(CPUS))})

    def test_a_full_tmp_costs_only_the_host_offload_device(self):
        full = {"LD_PRELOAD": self.library("full_tmp.c", "full.so"), "CUDA_VISIBLE_DEVICES": "", **PRELOADED}
        self.call(self.program, "check", "records", "--variant", "serial", **full)
        if is_built("omp-target"):
            found = self.fields(INSTRUMENTS, "open", "omp-target", 0, **full)
            self.assertEqual(found["usable"], "0")
            self.assertIn("/tmp: No space left", found["reason"])

    def test_a_limit_on_openmp_threads_costs_no_serial_run(self):
        arguments = ["records", "--variant", "serial", "--sweep", "count=1000", "--scenario", "resident"]
        cases = self.results(*arguments, env={"OMP_THREAD_LIMIT": "1"})["cases"]
        self.assertEqual({case["status"] for case in cases}, {"ok"})


if __name__ == "__main__":
    unittest.main()
