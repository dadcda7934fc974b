"""The language that is understood: each construct, textbook loop nests, and random programs.

OFFBENCH_MIXTURES=100 makes the last a long run, of 30 programs in each of so many files.
"""

import os
import re
import unittest

from function_support import BRIEFLY, PROGRAMS, FunctionTest, require_translator
from random_programs import mixture
from support import settings

require_translator()

ON_CPU = ["serial", "pthreads", "omp"]


def variants(names):
    return [f"--variant={name}" for name in names]


class Subset(FunctionTest):
    def test_each_construct(self):
        names = ["loop_forms", "sharing", "serial_code", "language", "maths"]
        done = self.passes(
            *[f"{PROGRAMS}/subset.c:{name}" for name in names], *settings(delete=1, operator=-3), *BRIEFLY
        )
        self.assertNotIn("skipped", done.stdout)

    def test_textbook_loop_nests(self):
        names = re.findall(r"static void (\w+)(?<!_fill)\(", (PROGRAMS / "kernels.c").read_text())
        self.assertEqual(len(names), 12)
        files = [f"{PROGRAMS}/kernels.c:{name}" for name in names]
        given = settings(alpha=1.5, sweeps=3, rows=37, columns=50)
        done = self.passes(*files, *given, *BRIEFLY, *variants(["pthreads", "omp"]), on=["pthreads", "omp"])
        self.assertRegex(done.stdout, r"durbin .* 1 skipped \(kernels.c:\d+: an index is out of bounds.*n=0")

    def test_macros_and_a_second_source(self):
        self.write(
            "include/scale.h",
            "typedef struct { REAL by; } scaling;\nREAL scaled(scaling s, REAL x);\nextern const int two;\n",
        )
        self.write(
            "other.c", '#include "scale.h"\nconst int two = 2;\nREAL scaled(scaling s, REAL x) { return s.by * x; }\n'
        )
        self.write(
            "stencil.c",
            """#include <omp.h>
#include <stdio.h>
#include <scale.h>
void missing(void);
static void stencil(int n, int threads, REAL a[n]) {
#pragma omp parallel for num_threads(threads)
    for (int i = 0; i < n; i++) a[i] = scaled((scaling){two}, a[i]);
}
int main(void) { missing(); printf("%f", omp_get_wtime()); }
""",
        )
        options = ["-I", "include", "-DREAL=float", "--source", "other.c", "--set", "threads_=100000"]
        done = self.passes("stencil.c", *options, *BRIEFLY, *variants(ON_CPU), on=ON_CPU)
        self.assertIn("stencil.c:stencil ", done.stdout)

    def test_random_programs(self):
        files = int(os.environ.get("OFFBENCH_MIXTURES", "0"))
        for seed in range(files or 2):
            with self.subTest(seed=seed):
                source = self.write("mixture.c", mixture(seed, 30 if files else 6))
                on = ["pthreads"] if files or seed else [*ON_CPU, "omp-target"]
                self.passes(source, *BRIEFLY, *variants(on if files or seed else ["*"]), on=on)


if __name__ == "__main__":
    unittest.main()
