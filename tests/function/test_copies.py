"""Which arrays of a function cross the link."""

import re
import unittest

from function_support import BRIEFLY, EXAMPLES, FunctionTest, require_translator
from support import settings

require_translator()

ROWS = "\n#pragma omp parallel for\nfor (int i = 0; i < n; i++)"
COLUMNS = "for (int j = 0; j < m; j++)"
WHOLE = [
    f"{ROWS} {COLUMNS} @[i][j] = i;",
    f"{ROWS} {COLUMNS} {{ @[i][j] = 1; @[i][j] += @[i][j]; }}",
    f"{ROWS} {{ int *row = @[i]; {COLUMNS} row[j] = j; }}",
    f"{COLUMNS} {{ {ROWS} ((int *)@)[i * m + j] = 2; }}",
    f"{ROWS} {COLUMNS} if (j % 2) @[i][j] = 1; else @[i][j] = 2;",
    "memset(@, 0, sizeof(int[n][m]));",
    "clear(n * m, @[0]);",
]
IN_PART = [
    f"{ROWS} {COLUMNS} @[i][j] += i;",
    f"{ROWS} for (int j = 1; j < m; j++) @[i][j] = i;",
    f"{ROWS} for (int j = 0; j < m - 1; j++) @[i][j] = i;",
    f"{ROWS} for (int j = 0; j < m; j += 2) @[i][j] = i;",
    f"{ROWS} {COLUMNS} if (j % 2) @[i][j] = i;",
    f"{ROWS} {COLUMNS} {{ if (j % 2) continue; @[i][j] = i; }}",
    f"{ROWS} {COLUMNS} {{ @[i][j] = i; if (j == 1) break; }}",
    f"{ROWS} {COLUMNS} {{ @[i][j] = i; @[i][j] += @[i][m - 1]; }}",
    f"{ROWS} {COLUMNS} if (j % 2) @[i][j] = 1; else @[i][0] = 2;",
    f"{ROWS} {COLUMNS} {{ @[i][j] = 1; j++; }}",
    f"if (n % 2) {{ {ROWS} {COLUMNS} @[i][j] = i; }}",
    f"{{ int first = n && m ? @[0][0] : 0; {ROWS} {COLUMNS} @[i][j] = first; }}",
    "memset(@, 0, sizeof(int[n][m]) / 2);",
    "clear(n * m / 2, @[0]);",
]


class Copies(FunctionTest):
    def test_only_an_array_that_is_overwritten_whole_stays_behind(self):
        """The device's memory starts poisoned, so the check fails if an array that was needed stays behind."""
        uses = WHOLE + IN_PART
        parameters = ", ".join(f"int a{k}[n][m]" for k in range(len(uses)))
        body = "\n".join(use.replace("@", f"a{k}") for k, use in enumerate(uses))
        source = (
            f"#include <string.h>\nstatic void clear(int n, int *to) {{ {ROWS} to[i] = 0; }}\n"
            f"void f(int n, int m, {parameters}) {{\n{body}\n}}\n"
        )
        listed = self.offbench("list", self.write("f.c", source)).stdout
        self.assertEqual([uses[int(k)] for k in re.findall(r"a(\d+)\S+ +int32, copied out", listed)], WHOLE)
        self.passes("f.c", *BRIEFLY, "--variant=omp-target/plain", "--variant=serial", on=["omp-target"])

    def test_the_bytes_that_cross_the_link(self):
        if not self.backends()["omp-target"]["usable"]:
            self.skipTest("omp-target can't run here")
        options = [*settings(n=1000), *BRIEFLY, "--variant=omp-target/plain", "--no-search"]
        (case,) = self.results(EXAMPLES / "stream.c", *options)["cases"]
        self.assertEqual((case["counts"]["bytes_in"], case["counts"]["bytes_out"]), (8000, 24000))

    def test_only_a_loop_that_keeps_to_its_own_rows_is_streamed(self):
        for body, streamed in (
            ("b[i] = a[i][1] + scale * a[i][2];", True),
            ("b[i] = a[i][1] + i;", False),
            ("b[i] = a[i][1] / n;", False),
            ("b[i] = a[0][1];", False),
            ("b[i] = a[n - 1 - i][1];", False),
            ("b[i] = i ? (&a[i][0])[-1] : 0;", False),
        ):
            source = f"void f(int n, float scale, const float a[n][3], double b[n]) {{ {ROWS} {body} }}"
            with self.subTest(body):
                self.assertEqual("`streamed` cuts" in self.offbench("list", self.write("f.c", source)).stdout, streamed)

    def test_streaming_in_many_chunks(self):
        options = [*settings(n=700001, steps=2), "--variant=omp-target/streamed", "--variant=serial", "--threads=2"]
        self.passes(EXAMPLES / "stream.c", *options, "--scenario=round-trip", on=["omp-target"])


if __name__ == "__main__":
    unittest.main()
