"""`tuned` and `resident`: which ways a loop gets, and that each is right.

Tuning checks every way of every loop, and says so if one fails, so these tests look for that note.
OFFBENCH_NESTS=50 makes the test of random nests a long run, of so many files.
"""

import os
import re
import unittest

from function_support import EXAMPLES, PROGRAMS, FunctionTest, require_translator
from random_bodies import bodies
from random_nests import nests
from support import settings

require_translator()

TUNED = ["--variant", "pthreads/tuned", "--threads", "2", "--scenario", "resident"]
MATMUL = [EXAMPLES / "matmul.c", "--extent=A=m*k", "--extent=B=k*n", "--extent=C=m*n"]
WARP, COLLAPSED, PROMOTED = "a warp for each iteration", "inner loops collapsed", "sums in registers"


class Ways(FunctionTest):
    def listed(self, body):
        source = (
            "#include <math.h>\n"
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
                listed = self.offbench("list", self.write("f.c", source)).stdout
                self.assertIn("a tile of 6×64 iterations at once, from packed panels", listed)

    def test_a_gpus_crews_and_panels(self):
        source = PROGRAMS / "gpu_ways.c"
        listed = self.offbench("list", source).stdout
        for way in ("from panels that a team shares", "4 iterations abreast", "with rows of up to 8 in registers"):
            self.assertIn(way, listed)
        if self.backends()["omp-target"]["usable"]:
            for sizes in (settings(n=131, m=35), settings(n=40, m=7)):
                self.passes(source, *sizes, "--variant=omp-target/tuned", *TUNED[2:], on=["omp-target"])

    def test_a_store_is_left_out_only_if_it_changes_no_bit(self):
        for body, spared in (
            ("y[i] = y[i] < b[i][0] ? y[i] : b[i][0];", True),
            ("y[i] = fmax(b[i][0], y[i]);", True),
            ("y[i] = y[i] < b[i][0] ? 1 : b[i][0];", False),
            ("y[i] = b[i][0] > 0 ? y[i] : (y[i] = 2) + 1;", False),
        ):
            with self.subTest(body):
                self.assertEqual("stores only what changes" in self.listed(body), spared)
        source = """#include <math.h>
void f(int n, float a[n], int signs[n]) {
#pragma omp parallel for
    for (int i = 0; i < n; i++) {
        a[i] = i % 3 ? a[i] : 0;
        a[i] = i % 2 ? a[i] : -0.0f;
    }
#pragma omp parallel for
    for (int i = 0; i < n; i++) a[n - 1 - i] = i % 5 ? a[n - 1 - i] : 0;
#pragma omp parallel for
    for (int i = 0; i < n; i++) signs[i] = !signbit(a[i]);
}
"""
        if self.backends()["omp-target"]["usable"]:
            self.write("f.c", source)
            self.passes("f.c", *settings(n=333), "--variant=omp-target/tuned", *TUNED[2:], on=["omp-target"])

    def test_iterations_go_abreast_only_if_they_reach_their_barriers_alike(self):
        column = "{ double s = 0; for (int j = 0; j < m; j++) s += b[j % n][i % m]; y[i] += s; }"
        self.assertIn("abreast", self.listed(f"if (m > 2) {column}"))
        self.assertNotIn("abreast", self.listed(f"if (i > 2) {column}"))

    def test_a_matrix_is_transposed_only_if_every_loop_walks_down_its_columns(self):
        for body, transposed in (
            ("for (int i = 0; i < n; i++) a[i][j] += a[i][k];", True),
            ("for (int i = 0; i < n; i++) a[i][j] += a[i][k] + a[0][j];", False),
            ("{ int *row = a[0]; for (int i = 1; i < n; i++) a[i][j] += a[i][k] + row[k]; }", False),
            ("for (int i = 0; i < n; i++) a[i][j] += k;", False),
        ):
            source = (
                "void f(int n, int m, int a[n][m]) {\nfor (int k = 0; k < m && k < 9; k++) {\n"
                f"#pragma omp parallel for\nfor (int j = k + 1; j < m; j++) {body}\n}}\n}}\n"
            )
            with self.subTest(body):
                listed = self.offbench("list", self.write("f.c", source)).stdout
                self.assertEqual("transposed copy of a" in listed, transposed)
                if transposed:
                    self.passes("f.c", *TUNED, on=["pthreads"])

    def test_random_nests(self):
        for seed in range(int(os.environ.get("OFFBENCH_NESTS", "1"))):
            for source in (self.write("nests.c", nests(seed, 12)), self.write("b.c", bodies(seed, 9)) + ":bodies"):
                for sizes in (settings(n=301, m=67), settings(n=5, m=130)):
                    with self.subTest(seed=seed, source=source, sizes=sizes):
                        self.passes(source, *sizes, *TUNED, on=["pthreads"])

    def test_the_maths_library_in_vectors(self):
        source = """#include <math.h>
static float wave(float x) { return sinf(x) * expf(-x); }
void f(int n, const float x[n], const double y[n], float a[n], double b[n]) {
#pragma omp parallel for
    for (int i = 0; i < n; i++) {
        a[i] = wave(x[i]) + atan2f(x[i], 2);
        if (i % 3 == 0) continue;
        for (int k = 0; k < i % 4; k++) b[i] += pow(y[i] + 1, erf(k + y[i]));
    }
}
"""
        self.assertIn("in vectors", self.offbench("list", self.write("f.c", source)).stdout)
        self.passes("f.c", *settings(n=333), *TUNED, on=["pthreads"])

    def test_a_division_by_a_root_is_estimated_only_if_no_decision_hangs_on_it(self):
        start = "const float c = b[i][0] + 1, r = sqrtf(c);"
        for body, estimated in (
            (f"{start} y[i] = 1 / sqrtf(c);", True),
            (f"{start} y[i] = 2 / (r * 3 * c);", True),
            (f"{start} y[i] = 2 / (r + c);", False),
            (f"{start} z[i] = 100 / r;", False),
            ("float c = b[i][0], r = sqrtf(c); c += 1; y[i] = c / r;", False),
        ):
            with self.subTest(body):
                self.assertEqual("reciprocal square roots" in self.listed(body), estimated)

    def test_estimated_roots_hold_at_the_ends_of_the_range(self):
        source = """#include <math.h>
void f(int n, float a[n], float b[n], float c[n]) {
#pragma omp parallel for
    for (int i = 0; i < n; i++) {
        const float x = 1 + a[i], r = sqrtf(x), odd = i % 4 == 0 ? 0 : i % 4 == 1 ? INFINITY : x * 0x1p-135f;
        a[i] = 1 / (r * x * 3);
        b[i] = 1 / sqrtf(odd);
        c[i] = x / (r * r * r);
    }
}
"""
        self.write("f.c", source)
        self.passes("f.c", *settings(n=777), "--variant=omp-target/tuned", *TUNED, on=["pthreads", "omp-target"])

    def test_lanes_that_take_no_part_contribute_nothing(self):
        source = """void f(int n, int m, const unsigned a[n], unsigned sums[9], unsigned most[5]) {
#pragma omp parallel for reduction(+ : sums[2 : 7]) reduction(max : most[ : 5])
    for (int i = 0; i < n; i++) {
        if (a[i] % 3 == 0) continue;
        sums[2 + a[i] % 7] += 1000 / (a[i] % 3);
        if (m > 0) sums[2] += a[i + n / m];
        if (a[i] > 20) most[a[i] % 5] = a[i] > most[a[i] % 5] ? a[i] : most[a[i] % 5];
    }
}
void f_fill(int n, int m, unsigned a[n], unsigned sums[9], unsigned most[5]) {
    for (int i = 0; i < n; i++) a[i] = i * 7919u % 101;
}
"""
        self.assertIn("128 iterations at once", self.offbench("list", self.write("f.c", source)).stdout)
        self.passes("f.c", *settings(n=777, m=0), *TUNED, on=["pthreads"])

    def test_loops_are_fused_only_if_each_iteration_keeps_to_itself(self):
        each = "\n#pragma omp parallel for reduction(+ : s)\nfor (int i = 0; i < n; i++)"
        for second, fused in (
            (f"{each} b[i] = 2 * a[i];", True),
            (f"f = 3; {each} s += f * a[i];", True),
            (f"{each} b[i] = a[i + 1];", False),
            (f"{each} c[i + 1] = 0;", False),
            (f"f = a[0]; {each} b[i] = f;", False),
            (f"{each.replace('= 0', '= 1')} b[i] = a[i];", False),
        ):
            source = (
                "int f(int n, int a[n + 1], int b[n], int c[n + 1]) {\nint s = 0, f = 1;\n"
                f"#pragma omp parallel for\nfor (int i = 0; i < n; i++) a[i] = c[i];\n{second}\nreturn s;\n}}\n"
            )
            with self.subTest(second):
                self.assertEqual("`tuned` fuses" in self.offbench("list", self.write("f.c", source)).stdout, fused)

    def test_fused_loops_move_fewer_bytes(self):
        run = self.results(EXAMPLES / "stream.c", *settings(n=1000), "--variant=pthreads", *TUNED[2:], "--no-search")
        moved = {case["variant"]: case["counts"]["bytes_moved"] for case in run["cases"]}
        self.assertEqual(moved, {"pthreads/plain": 10 * 8000, "pthreads/tuned": 4 * 8000})

    def test_the_choice_is_recorded(self):
        run = self.results(*MATMUL, *settings(m=70, n=131, k=90, steps=1), *TUNED, "--no-search")
        ways = re.findall(r"(?m)(?:plain|may take): (.*)$", self.offbench("list", MATMUL[0]).stdout)
        for case in run["cases"]:
            (choice,) = case["choices"]
            self.assertIn(re.sub(r"^matmul.c:\d+: |, in pieces.*", "", choice), ways)
            self.assertGreater(case["loop_shares"][0], 0.5)
        listing = run["context"]["functions"]["matmul"]
        (excerpt,) = listing["source"]
        line = int(listing["loops"][0].split(":")[1])
        self.assertEqual(excerpt["lines"][line - excerpt["first_line"]], "#pragma omp parallel for collapse(2)")
        self.assertEqual(excerpt["lines"][-1], "}")

    def test_choices_are_kept_for_later_runs(self):
        env = {"XDG_CACHE_HOME": str(self.folder)}
        options = [EXAMPLES / "floyd_warshall.c", *settings(n=9), *TUNED[:2], "--threads=1", *TUNED[4:], "--no-search"]
        kept = []
        for _ in range(20):  # nothing is kept from a machine that was disturbed
            kept = kept or (self.results(*options, env=env) and list(self.folder.glob("offbench/functions/choices-*")))
        written = kept[0].stat().st_mtime_ns
        (case,) = self.results(*options, env=env)["cases"]
        self.assertEqual(kept[0].stat().st_mtime_ns, written)
        self.assertIn(case["choices"][0], self.offbench("list", options[0], env=env).stdout)
        kept[0].write_bytes(b"\xff" * kept[0].stat().st_size)
        self.assertEqual(self.results(*options, env=env)["cases"][0]["status"], "ok")


class Resident(FunctionTest):
    def test_a_chain_of_loops_is_one_launch(self):
        options = [*settings(tol=1e-4, n=500, steps=1), "--scenario", "resident", "--threads", "2", "--no-search"]
        run = self.results(EXAMPLES / "cg.c", *options, "--variant=pthreads/tuned", "--variant=pthreads/resident")
        counts = {case["variant"]: case["counts"] for case in run["cases"] if case["params"]["threads"] == 2}
        resident, tuned = counts["pthreads/resident"], counts["pthreads/tuned"]
        self.assertEqual(resident["launches"], 2)  # the three loops before the solver's are fused into one
        self.assertEqual(resident["barriers"], tuned["launches"] - 1)

    def test_a_gpus_kernel_is_tuned_whole(self):
        if not self.backends()["omp-target"]["usable"]:
            self.skipTest("this needs omp-target")
        options = [*settings(n=3, steps=1), "--variant=omp-target/resident", *TUNED[2:], "--no-search"]
        (case,) = self.results(EXAMPLES / "floyd_warshall.c", *options)["cases"]
        self.assertEqual((case["status"], len(case["choices"])), ("ok", 1))

    def test_a_read_costs_a_barrier_only_where_the_next_loop_could_change_it(self):
        for first, barriers in (("k + 1", 7), ("k", 14)):
            source = f"""void f(int n, int a[n][n]) {{
    for (int k = 0; k < n - 1; k++) {{
        const int pivot = a[k][k];
#pragma omp parallel for
        for (int i = {first}; i < n; i++) a[i][k] += pivot;
    }}
}}
"""
            options = [*settings(n=8, steps=1), "--variant=pthreads/resident", *TUNED[2:], "--no-search"]
            (case,) = self.results(self.write("f.c", source), *options)["cases"]
            self.assertEqual((case["status"], case["counts"]["barriers"]), ("ok", barriers))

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
