"""Faults in the user's function, faults planted in the translation, and the tolerance between them."""

import re
import unittest

from function_support import BRIEFLY, EXAMPLES, FunctionTest, require_translator
from support import BUILD, settings

require_translator()

FOR = "for (int i = 0; i < n; i++)"
SERIAL = ["--variant", "serial", "--scenario", "resident"]


def function(body, parameters="int n, double a[n]", result="void"):
    return f"#include <math.h>\n#include <stdlib.h>\n{result} f({parameters}) {{\n{body}\n}}\n"


class UsersFaults(FunctionTest):
    def blamed(self, source, *sayings, code=1, options=()):
        where = self.marked(source)
        message = self.offbench("check", "f.c", *SERIAL, *options, code=code).stderr.splitlines()[-1]
        self.assertIn(f"offbench: {where} ", message)
        for saying in sayings:
            self.assertIn(saying, message)
        return message

    def test_a_missing_clause(self):
        for before, body, saying in [
            ("int j;", "for (j = 0; j < 3; j++) a[i] += j;", "add private(j)"),
            ("double t;", "{ t = a[i]; a[i] = t * t; }", "add private(t)"),
            ("double s = 0;", "s += a[i];", "add reduction(+ : s)"),
            ("double s = 0;", "if (a[i] > s) s = a[i];", "add reduction(max : s)"),
        ]:
            with self.subTest(saying):
                self.blamed(function(f"{before}\n#pragma omp parallel for HERE\n{FOR} {body}"), "a race", saying)
        self.blamed(
            function(f"double k = 2;\n#pragma omp parallel for private(k) HERE\n{FOR} a[i] *= k;"), "firstprivate"
        )
        body = f"int t;\n#pragma omp parallel\nfor (t = 0; t < 3; t++) {{ HERE\n#pragma omp for\n{FOR} a[i]++;\n}}"
        self.blamed(function(body), "every thread", "`t`")

    def test_a_dependence_names_its_loop_among_others(self):
        right = f"#pragma omp parallel for\n{FOR} a[i] = sqrt(a[i]) * 0.3 + 1;\n"
        wrong = "#pragma omp parallel for HERE\nfor (int i = 1; i < n; i++) a[i] += a[i - 1];\n"
        self.blamed(
            function(right + wrong + right), "depends on the order", "reads an element of a that another changes"
        )

    def test_a_lost_update_that_no_order_shows(self):
        self.blamed(function(f"#pragma omp parallel for HERE\n{FOR} a[i / 2] += 1;"), "change the same element of a")

    def test_a_private_value_that_is_needed_later(self):
        body = f"double t = 0;\n#pragma omp parallel for private(t)\n{FOR} t = a[i];\nreturn t;"
        self.blamed(
            function(body, result="double").replace("a[n]) {", "a[n]) { HERE"),
            "other results with its OpenMP directives",
        )

    def test_an_index_out_of_bounds_is_no_race(self):
        for parameters, body, saying, options in [
            ("int n, double a[n]", "a[i + 1] = i;", "element 7 of a, which has 7", []),
            ("int n, double a[n], const double b[n]", "a[i] = b[i - 1];", "element -1 of b", settings(n=100003)),
            ("int n, double a[n][n]", "a[0][i + 1] = i;", "it is 7, where the extent is 7", []),
            ("int n, double a[n]", "a[i + (i > 5) * 100000000L] = i;", "element 100000006 of a", []),
        ]:
            with self.subTest(body):
                source = function(f"#pragma omp parallel for\n{FOR}\n{body} HERE", parameters)
                self.assertNotIn("race", self.blamed(source, "out of bounds", saying, options=options))
        body = f"double *t = malloc(8 * n);\nfree(t);\n#pragma omp parallel for\n{FOR}\nt[i] = a[i]; HERE"
        self.blamed(function(body), "has been freed")

    def test_a_function_that_never_returns(self):
        body = f"while (a[0] >= 0) {{\n#pragma omp parallel for\n{FOR} a[i] = fabs(a[i] - 1);\n}}"
        source = function(body).replace("a[n]) {", "a[n]) { HERE")
        self.blamed(source, "last seen at f.c:", "hadn't returned after", code=2, options=["--timeout", "0.3"])

    def test_input_that_checks_nothing(self):
        source = function(f"#pragma omp parallel for\n{FOR} a[i] = sqrt(-a[i]);").replace("a[n]) {", "a[n]) { HERE")
        self.blamed(source, "leaves NaN in a", "Write f_fill", code=2)
        self.write("f.c", function(f"#pragma omp parallel for\n{FOR} if (a[i] > 2) a[i] = 0;"))
        self.refused("check", "f.c", *SERIAL, saying="proves nothing")

    def test_sizes_that_it_cannot_take(self):
        self.refused("check", EXAMPLES / "gram_schmidt.c", *SERIAL, saying="--require")


class Tolerance(FunctionTest):
    def planted(self, source, before, after, *options):
        """Builds pthreads/plain from a translation in which a regular expression has been replaced."""
        clang = re.search(r'CLANG "(.*)"', (BUILD / "generated" / "function_info.h").read_text())[1]
        script = self.folder / f"clang{len(list(self.folder.iterdir()))}"
        script.write_text(
            f"""#!/bin/sh
case "$*" in *OB_NO_CLONES*)
    cp translated0.c before && sed -i -E 's@{before}@{after}@' translated0.c && cmp -s before translated0.c && exit 1
esac
exec {clang} "$@"
"""
        )
        script.chmod(0o755)
        env = {"OFFBENCH_CLANG": str(script), "XDG_CACHE_HOME": str(self.folder)}
        done = self.offbench("check", EXAMPLES / source, *options, *BRIEFLY, "--variant", "pthreads", code=1, env=env)
        self.assertRegex(done.stdout, rf"wrong: \w+ pthreads/plain .* beyond the tolerance .* the loop at {source}:\d+")

    def test_planted_faults_are_caught(self):
        matrices = ["--extent=A=m*k", "--extent=B=k*n", "--extent=C=m*n", *settings(m=40, n=40, k=300)]
        for fault in [
            ("matmul.c", r"(l_v[0-9]+ < k_v[0-9]+)", r"\1 - 1", *matrices),  # one term of 300
            ("monte_carlo.c", r"ob_range = \{(i_count_v[0-9]+)", r"ob_range = {\1 - 1", *settings(n=100000)),
            ("monte_carlo.c", r"exp\(", "expf(", *settings(n=100)),
            ("nbody.c", r"0\.1F", "0.101F", *settings(n=100, steps=5)),
            ("black_scholes.c", r"0\.70710678[0-9]*", "0.707", *settings(n=1000, rate=0.02, volatility=0.3)),
            ("cg.c", r"alpha_v([0-9]+) \*", r"(float)alpha_v\1 *", *settings(n=100, tol=1e-4)),
            ("mandelbrot.c", r"<= 4\b", "<= 4.001F", *settings(height=300, width=300)),
        ]:
            with self.subTest(fault[:3]):
                self.planted(*fault)

    def test_no_right_variant_fails_over_20_seeds(self):
        # In float, where sums, convergence and the maths library all move the result most.
        self.write("cg.c", (EXAMPLES / "cg.c").read_text().replace("double", "float"))
        files = ["cg.c", *[EXAMPLES / f"{name}.c" for name in ("gram_schmidt", "black_scholes", "kmeans")]]
        given = settings(
            tol=1e-4, n=300, rows=9, columns=8, rate=0.02, volatility=0.3, dimensions=3, clusters=5, steps=1
        )
        on = ["serial", "pthreads", "omp"]
        for seed in range(20):
            self.offbench("check", *files, *given, "--seed", seed, *BRIEFLY, *[f"--variant={name}" for name in on])

    def test_a_long_float_sum_is_judged_against_a_wider_one(self):
        loop = "for (int i = 0; i < 20 * n; i++) s += 1 + a[i % 8] / 4;"
        body = f"float s = 0;\n#pragma omp parallel for reduction(+ : s)\n{loop}\nreturn s;"
        self.write("f.c", function(body, "int n, const float a[n]", "float"))
        done = self.offbench(
            "check", "f.c", *settings(n=2000000, steps=1), *BRIEFLY, "--variant=serial", "--variant=pthreads"
        )
        self.assertRegex(done.stdout, r"serial/plain +cpu +1 inexact\n")
        self.assertRegex(done.stdout, r"pthreads/plain +cpu +1 ok\n")
        self.assertLess(float(re.search(r"is: result (\S+)", done.stderr)[1]), 1e-3)

    def test_chaos_leaves_no_bound(self):
        body = (
            f"#pragma omp parallel for\n{FOR}\nfor (int t = 0; t < steps; t++) a[i] = 3.9 * a[i] - 3.9 * a[i] * a[i];"
        )
        self.write("f.c", function(body, "int steps, int n, double a[n]"))
        self.passes("f.c", *SERIAL, *settings(n=50, steps=10), on=["serial"])
        self.refused(
            "check", "f.c", *SERIAL, *settings(n=50, steps=200), saying="Take fewer steps, or give --tolerance"
        )
        done = self.passes("f.c", *SERIAL, *settings(n=50, steps=200), "--tolerance", "0.9", on=["serial"])
        self.assertIn("the given tolerance", done.stderr)


if __name__ == "__main__":
    unittest.main()
