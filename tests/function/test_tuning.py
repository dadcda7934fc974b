"""`tuned` and `resident`: which ways a loop gets, and that each is right.

Tuning checks every way of every loop, and says so if one fails, so these tests look for that note.
OFFBENCH_NESTS=50 makes the test of random nests a long run, of so many files.
"""

import os
import re
import unittest

from function_support import EXAMPLES, FunctionTest, require_translator
from random_nests import nests
from support import settings

require_translator()

TUNED = ["--variant", "pthreads/tuned", "--threads", "2", "--scenario", "resident"]
MATMUL = [EXAMPLES / "matmul.c", "--extent=A=m*k", "--extent=B=k*n", "--extent=C=m*n"]
WARP, COLLAPSED, PROMOTED = "a warp for each iteration", "inner loops collapsed", "sums in registers"


class Ways(FunctionTest):
    def listed(self, body):
        source = (
            "void f(int n, int m, double a[n][m], const double b[n][m], double y[n], const int at[m], int *z) {\n"
            f"#pragma omp parallel for\nfor (int i = 0; i < n; i++) {{ {body} }}\n}}\n"
        )
        return self.offbench("list", self.write("f.c", source)).stdout

    def test_an_inner_loop_is_shared_only_if_its_iterations_are_independent(self):
        each = "for (int j = 1; j < m; j++)"
        for body, expected in (
            (f"{each} a[i][j] += b[i][j - 1];", {COLLAPSED}),
            (f"y[i] = 0; {each} a[i][j] += b[i][j - 1];", {WARP}),
            (f"{each} a[i][j] += a[i][j - 1];", {WARP}),  # whose test sends this to one thread
            (f"{each} y[i] += b[i][j];", {PROMOTED, WARP}),
            (f"{each} a[i][0] += a[i][j];", set()),
            (f"{each} a[i][at[j]] += 1;", set()),
            (f"double last = 0; {each} {{ a[i][j] = last; last = b[i][j]; }}", set()),
            (f"{each} {{ if (b[i][j] > 0.9) break; a[i][j] = 1; }}", set()),
            (f"double s = 0; {each} s += b[i][j]; z[i] = s > 3;", set()),  # the sum's order could change z
        ):
            with self.subTest(body):
                listed = self.listed(body)
                self.assertEqual({way for way in (WARP, COLLAPSED, PROMOTED) if way in listed}, expected)

    def test_spellings_of_a_product_all_get_tiles(self):
        nest = "for (int i = 0; i < n; i++) for (j = 0; j < n; j++)"
        for directive, body in (
            ("collapse(2)", "{ float s = 0; for (k = 0; k < n; k++) s += a[i][k] * b[k][j]; c[i][j] = s; }"),
            ("private(j)", "{ c[i][j] = 0; for (k = 0; k < n; k++) c[i][j] = c[i][j] + a[i][k] * b[k][j]; }"),
            ("private(j)", "for (k = 0; k < n; k++) { int at = i * n + j; ((float *)c)[at] += a[i][k] * b[k][j]; }"),
        ):
            source = (
                "void f(int n, const float a[n][n], const float b[n][n], float c[n][n]) {\nint j, k;\n"
                f"#pragma omp parallel for private(k) {directive}\n{nest} {body}\n}}\n"
            )
            with self.subTest(body):
                self.assertIn("a tile of 4×64", self.offbench("list", self.write("f.c", source)).stdout)

    def test_random_nests(self):
        for seed in range(int(os.environ.get("OFFBENCH_NESTS", "1"))):
            source = self.write("nests.c", nests(seed, 12))
            for sizes in (settings(n=301, m=67), settings(n=5, m=130)):
                with self.subTest(seed=seed, sizes=sizes):
                    self.passes(source, *sizes, *TUNED, on=["pthreads"])

    def test_the_choice_is_recorded(self):
        run = self.results(*MATMUL, *settings(m=70, n=131, k=90, steps=1), *TUNED, "--no-search")
        ways = re.findall(r"(?m)(?:plain|may take): (.*)$", self.offbench("list", MATMUL[0]).stdout)
        for case in run["cases"]:
            (choice,) = case["choices"]
            self.assertIn(re.sub(r"^matmul.c:\d+: |, in pieces.*", "", choice), ways)


class Resident(FunctionTest):
    def test_a_chain_of_loops_is_one_launch(self):
        options = [*settings(tol=1e-4, n=500, steps=1), "--scenario", "resident", "--threads", "2", "--no-search"]
        run = self.results(EXAMPLES / "cg.c", *options, "--variant=pthreads/tuned", "--variant=pthreads/resident")
        counts = {case["variant"]: case["counts"] for case in run["cases"] if case["params"]["threads"] == 2}
        resident, tuned = counts["pthreads/resident"], counts["pthreads/tuned"]
        self.assertEqual(resident["launches"], 4)  # three come before the solver's loop
        self.assertEqual(resident["barriers"], tuned["launches"] - 3)

    def test_serial_code_between_the_loops(self):
        source = """#include <string.h>
int f(int n, unsigned a[n + 2], unsigned b[n + 2], unsigned char c[n + 2]) {
    unsigned carried = 1;
    int k = 0;
    for (; k < 9; k++) {
        const unsigned first = a[0];
#pragma omp parallel for reduction(^ : carried)
        for (int i = 0; i < n + 2; i++) carried ^= a[i] += b[n + 1 - i] * first + c[i];
        for (int i = 1; i < n + 2; i++) carried = b[i] += b[i - 1] + carried;
        if (carried % 7 == 0 && k > 4) break;
        memcpy(b, a + 1, n * sizeof *a);
        memset(c + 1, carried, n);
    }
    return k + (int)(carried >> 8);
}
"""
        done = self.passes(self.write("f.c", source), "--variant=*/resident", *TUNED[2:], on=["omp", "omp-target"])
        self.assertNotIn("skipped", done.stdout)


if __name__ == "__main__":
    unittest.main()
