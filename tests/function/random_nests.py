"""Writes random loop nests whose outer iterations are independent, and whose inner ones may or may not be. They
test the reasons for which `tuned` rewrites a loop. All is in unsigned integers, so results must be equal.

Usage: python3 random_nests.py SEED [COUNT] > nests.c
"""

import random
import sys

PARAMETERS = "int n, int m, const unsigned in[n][m], unsigned a[n][2 * m + 2], unsigned b[2 * m + 2][n], unsigned y[n]"


class Nest:
    """Iteration i owns row i of `a`, column i of `b`, and y[i]. Counters stay below m."""

    def __init__(self, chance):
        self.pick = chance.choice
        self.chance = chance
        self.declared = self.pick(["", "int "])

    def place(self, counters):
        j, k = self.pick(counters or ["0"]), (counters or ["0"])[-1]
        index = self.pick([k, k, k, k, j, f"{k} + 1", f"m - {k}", f"2 * {k}", f"{j} + {k}", "0", "2 * m + 1"])
        return self.pick([f"a[i][{index}]", f"a[i][{index}]", f"b[{index}][i]", f"(a[i] + 0)[{index}]", "y[i]"])

    def value(self, counters, locals_too):
        terms = ["i", "7u", self.place(counters), *counters, *(f"in[{self.pick(['i', '0'])}][{c}]" for c in counters)]
        terms += ["s", "t", "parts[1]"] if locals_too else []
        return f"({self.pick(terms)} {self.pick('+*^')} (unsigned){self.pick(terms)})"

    def statement(self, counters, with_locals):
        value = self.value(counters, with_locals and self.chance.random() < 0.3)
        target = self.pick([self.place(counters), *(["s", "t", "parts[i % 3]"] if with_locals else [])])
        simple = self.pick([f"{target} {self.pick(['=', '+=', '+=', '^='])} {value};"] * 5 + [f"total += {value};"])
        if len(counters) < 2 and self.chance.random() < 0.6:
            return self.loop(counters, with_locals)
        tests = ["m % 2", "i % 3", f"{value} % 2"]
        return self.pick([simple, simple, simple, f"if ({self.pick(tests)}) {simple}"])

    def loop(self, counters, with_locals):
        c = "jk"[len(counters)]
        header = self.pick(
            [f"0; {c} < m; {c}++"] * 3 + [f"m - 1; {c} >= 0; {c}--", f"i; {c} < m; {c}++", f"1; {c} <= m - 2; ++{c}"]
        )
        body = " ".join(self.statement([*counters, c], with_locals) for _ in range(self.pick([1, 1, 2])))
        return f"for ({self.declared}{c} = {header}) {{ {body} }}\n"

    def text(self, name):
        if self.chance.random() < 0.4:
            body = self.loop([], False)
        else:
            middle = "".join(self.statement([], True) for _ in range(self.pick([1, 2, 3])))
            body = f"unsigned s = i, parts[3] = {{1}}; t = 5;\n{middle} y[i] += s + 3 * t + parts[0] * parts[2];"
        return (
            f"static unsigned {name}({PARAMETERS}) {{\nint j, k; unsigned t, total = 1;\n"
            "#pragma omp parallel for private(j, k, t) reduction(+ : total)\n"
            f"for (int i = 0; i < n; i++) {{\n{body}\n}}\nreturn total;\n}}\n"
        )


def nests(seed, count):
    """The source of `nests`, whose results for nest k are a[k], b[k], y[k] and totals[k]."""
    chance = random.Random(seed)
    routines = "".join(Nest(chance).text(f"nest{k}") for k in range(count))
    calls = "".join(f"totals[{k}] = nest{k}(n, m, in, a[{k}], b[{k}], y[{k}]);\n" for k in range(count))
    return (
        f"{routines}void nests(int n, int m, const unsigned in[n][m], unsigned a[{count}][n][2 * m + 2], "
        f"unsigned b[{count}][2 * m + 2][n], unsigned y[{count}][n], unsigned totals[{count}]) {{\n{calls}}}\n"
    )


if __name__ == "__main__":
    print(nests(int(sys.argv[1]), int(sys.argv[2]) if len(sys.argv) > 2 else 12))
