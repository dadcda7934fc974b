"""Every example, on every backend that can run, against its untouched serial build."""

import re
import shlex
import subprocess
import unittest

from function_support import BRIEFLY, EXAMPLES, FunctionTest, require_translator
from support import OFFBENCH, settings

require_translator()


class Examples(FunctionTest):
    def test_one_command_checks_them_all(self):
        self.program = EXAMPLES / "all"
        done = self.offbench("check", *BRIEFLY, env={"OFFBENCH": str(OFFBENCH)})
        self.program = OFFBENCH
        usable = [name for name, backend in self.backends().items() if backend["usable"]]
        for source in EXAMPLES.glob("*.c"):
            for backend in usable:
                self.assertRegex(done.stdout, rf"(?m)^{source.stem} +{backend}/plain +\S+ +\d+ ok$")
        self.assertNotIn("leaves out a mapping", done.stderr)
        unfused = re.findall(r"so (\w+) is built without them", done.stderr)
        self.assertEqual(unfused, ["kmeans", "mandelbrot"])

    def test_each_says_how_to_run_it(self):
        for source in EXAMPLES.glob("*.c"):
            for line in re.findall(r"//     offbench run (.*)", source.read_text()):
                file, *options = shlex.split(line)
                with self.subTest(line):
                    self.passes(
                        EXAMPLES / file, *options, "--variant", "serial", "--scenario", "resident", on=["serial"]
                    )

    def test_an_edge_size_with_nothing_to_compute_passes(self):
        for n in (0, 1, 2):
            self.passes(EXAMPLES / "floyd_warshall.c", "--set", f"n={n}", *BRIEFLY)

    def test_every_scenario_and_kind_of_memory(self):
        self.passes(EXAMPLES / "cg.c", *settings(tol=1e-4, n=101, steps=3), "--threads", "2")

    def test_a_run_finds_its_sizes_and_counts_the_work(self):
        run = self.results(
            EXAMPLES / "matmul.c", "--extent=A=m*k", "--extent=B=k*n", "--extent=C=m*n", "--threads", "1"
        )
        timed = [case for case in run["cases"] if case["status"] == "ok"]
        self.assertGreater(len({case["params"]["n"] for case in timed}), 3)
        for case in timed:
            n, steps = case["params"]["n"], case["params"]["steps"]
            self.assertAlmostEqual(case["counts"]["flops"] / (2 * n**3 * steps), 1, 4)
            self.assertAlmostEqual(case["counts"]["bytes_moved"] / (3 * 4 * n * n * steps), 1, 4)
            self.assertLess(case["metrics"]["tolerance"], 1e-3)
        self.assertNotIn(str(EXAMPLES), (self.folder / "run.json").read_text())

    def test_the_file_with_openmp_can_be_the_reference(self):
        options = [EXAMPLES / "atax.c", "--set=m=30", "--set=n=41", "--variant=pthreads", "--reference=omp"]
        self.assertIn("needs --tolerance", self.offbench("check", *options, code=2).stderr)
        if not self.backends()["omp"]["usable"]:
            return
        cases = self.results(*options, "--tolerance=1e-12", "--scenario=resident", "--no-search")["cases"]
        self.assertEqual({case["status"] for case in cases}, {"ok"})
        self.assertTrue(all(case["bound_by"] in ("none", "launches") for case in cases))
        differs = "#pragma omp parallel for\nfor (int i = 0; i < n; i++) a[i] += 1;"
        self.write("f.c", f"void f(int n, int a[n]) {{\n{differs}\n#ifdef _OPENMP\na[0]++;\n#endif\n}}\n")
        self.offbench("check", "f.c", "--set=n=9", "--variant=serial", "--reference=omp", "--tolerance=1e-6", code=1)

    def test_steps_are_the_functions_own(self):
        run = self.results(EXAMPLES / "nbody.c", *settings(n=50, steps=4), "--variant", "serial")
        self.assertEqual({case["scenario"] for case in run["cases"]}, {"resident", "round-trip"})

    def test_further_calls_that_do_no_work_are_pointed_out(self):
        done = self.offbench("check", EXAMPLES / "heat.c", *settings(tol=1e-4, n=20, steps=3), "--variant", "serial")
        self.assertIn("further calls do almost no work", done.stderr)

    def test_list_says_what_was_understood(self):
        listed = self.offbench("list", EXAMPLES / "cg.c").stdout
        for line in (
            r"n=auto +a size",
            r"tol=\? +a parameter, which must be --set",
            r"start\[n \+ 1\] +int32, copied in; holds indices or bounds",
            r"x\[n\] +float64, copied in and out",
            r"result +int32, returned",
            r"made by cg_fill",
            r"cg.c:\d+ +a parallel loop over i; reduces sum by \+",
            r"pthreads/plain +cpu",
        ):
            self.assertRegex(listed, line)
        self.assertNotIn("stencil", listed)

    def test_they_are_plain_c(self):
        for source in EXAMPLES.glob("*.c"):
            subprocess.run(["cc", "-fopenmp", "-fsyntax-only", "-Wall", "-Werror", source], check=True)


if __name__ == "__main__":
    unittest.main()
