"""Writes random parallel loops for the rewrites that random_nests.py doesn't reach: control flow that differs between
iterations, which runs under masks; products of matrices, which are packed; and chains of loops, which are fused where
that is legal. All is in unsigned integers, so results must be equal.

Usage: python3 random_bodies.py SEED [COUNT] > bodies.c
"""

import random
import sys

PARAMETERS = (
    "int n, int m, const unsigned in[n + 9][m + 9], unsigned a[n + 9][m + 9], unsigned b[n + 9], unsigned c[n + 9]"
)
HELPERS = """#include <stdlib.h>
typedef struct { unsigned low, high; } pair;
static pair mixed(pair p, unsigned by) { return (pair){p.high + by, p.low * 3}; }
static unsigned row_sum(int count, const unsigned *row) {
    unsigned sum = 0;
    for (int k = 0; k < count; k++) sum += row[k];
    return sum;
}
static void add_to(int n, unsigned *to, const unsigned *from, unsigned by) {
#pragma omp parallel for
    for (int i = 0; i < n; i++) to[i] += from[i] * by;
}
static unsigned total_of(int n, const unsigned *values) {
    unsigned total = 0;
#pragma omp parallel for reduction(+ : total)
    for (int i = 0; i < n; i++) total += values[i];
    return total;
}
"""


def divergent(chance):
    """Counters stay below 9, and every loop counts before anything can jump."""
    pick = chance.choice

    def value(counters):
        terms = [
            "s",
            "t",
            "p.low",
            "i",
            "m",
            "5u",
            "b[i]",
            *counters,
            *(f"in[{pick(['i', '1'])}][{c}]" for c in counters),
        ]
        return f"({pick(terms)} {pick('+*^')} (unsigned){pick(terms)})"

    def block(counters, depth):
        return "{ " + " ".join(statement(counters, depth + 1) for _ in range(pick([1, 2, 3]))) + " }"

    def statement(counters, depth):
        c, test = f"k{depth}", pick([f"{value(counters)} % 3", f"{value(counters)} % 2", "m % 2"])
        bound, inner = pick([f"(int)({value(counters)} % 9)", "m % 9", "i % 9"]), [*counters, c]
        kind = chance.random() if depth < 3 else 1
        if kind < 0.2:
            return f"for (int {c} = {pick(['0', 'i % 3'])}; {c} < {bound}; {c}++) {block(inner, depth)}\n"
        if kind < 0.27:
            return f"{{ int {c} = 0; while ({c} < 8 && {test}) {{ {c}++; {block(inner, depth)} }} t += {c}; }}\n"
        if kind < 0.33:
            return f"{{ int {c} = 0; do {{ {c}++; {block(inner, depth)} }} while ({c} < {bound}); }}\n"
        if kind < 0.5:
            return f"if ({test}) {block(counters, depth)}" + pick(["", f" else {block(counters, depth)}"])
        jumps = [f"if ({test}) continue;", *([f"if ({test}) break;"] * 2 if counters else [])]
        column = pick(counters or ["2"])
        return pick(
            [
                f"{target} {pick(['=', '+=', '^='])} {value(counters)};"
                for target in ("s", "t", f"a[i][{column}]", "c[i]")
            ]
            + [f"p = mixed(p, {value(counters)});", f"total += {value(counters)};", f"t += row_sum({bound}, in[i]);"]
            + [f"s += 1000 / ({value(counters)} % 5 + 1);", f"if (i < n - 1) s += in[i + 10][{column}];", *jumps]
            + [f"bins[{value(counters)} % 5] += {value(counters)};"]
        )

    return (
        "unsigned bins[5] = {0};\n#pragma omp parallel for reduction(+ : total, bins)\nfor (int i = 0; i < n; i++) {\n"
        f"unsigned s = in[i][0], t = 1; pair p = {{i, 2}};\n{block([], 0)} {block([], 0)}\n"
        "b[i] = s + 3 * t + p.low + p.high;\n}\nfor (int k = 0; k < 5; k++) total = 3 * total + bins[k];"
    )


def product(chance):
    pick = chance.choice
    left = pick(["in[i][k]", "in[k][i % 9]", "b[i]", "in[i][k] * b[k]"])
    right = pick(["in[k][j]", "in[k][j]", "in[j % 9][k]", "(in[k][j] ^ in[k + 1][j + 1])", "in[k][m - j]", "a[n][j]"])
    inner = (
        f"for (int k = {pick(['0', '0', '1', 'i % 2'])}; k {pick(['<', '<='])} {pick(['n % m', 'm % n', '3'])}; k++)"
    )
    body = pick(
        [
            f"unsigned s = 1; {inner} s += {left} * {right}; a[i][j] = s;",
            f"{inner} a[i][j] += {left} * {right};",
            f"unsigned s = 0; if (m % 2) {inner} s ^= {left} + {right}; total += s; a[i][j] += s;",
            f"unsigned s = 0; for (int r = 0; r < m % 4; r++) {inner} s = s * 3 + r + {right}; a[i][j] = s;",
        ]
    )
    return (
        f"if (n && m) {{\n#pragma omp parallel for reduction(+ : total) {pick(['', 'collapse(2)'])}\n"
        f"for (int i = 0; i < n; i++) for (int j = {pick(['0', '1'])}; j < m; j++) {{ {body} }}\n}}"
    )


def chain(chance):
    pick = chance.choice

    def link():
        to, other = chance.sample(["b", "c", "p"], 2)
        if "p" in (to, other):  # which is b or c
            other = "in[0]" if to == "p" else "a[0]"
        source = f"{other}[{pick(['i', 'i', 'i', 'i + 1', '0', 'n - i'])}]" if other in "bc" else "in[i][1]"
        store = pick([f"{to}[i] = {source} + f;", f"{to}[i] += {source};", f"if (i % 3) {to}[i] = {source};"])
        store = pick([store, store, f"{{ {store} a[i][0] = {to}[i] * 3; }}", f"total += {source} * f;"])
        header = pick(["0; i < n"] * 5 + ["1; i < n", "1; i <= n"])
        return pick(
            [f"\n#pragma omp parallel for reduction(+ : total)\nfor (int i = {header}; i++) {store}\n"] * 5
            + [
                "add_to(n, b, c, f);",
                "add_to(n, c, b, 3);",
                "f += 2;",
                "f ^= total;",
                "p = p == b ? c : b;",
                "b[0] = f;",
            ]
            + [f"const unsigned g{chance.randrange(10**9)} = f = f + total_of(n, {pick('bc')});"]
        )

    links = "\n".join(link() for _ in range(pick([2, 3, 4, 5])))
    return f"unsigned f = m, *p = b;\n{pick(['', 'for (int r = 0; r < 2; r++)'])} {{ {links} }}\ntotal += f;"


def bodies(seed, count):
    """The source of `bodies`, whose results for body k are a[k], bk, ck and totals[k]."""
    chance = random.Random(seed)
    kinds = [divergent, product, chain]
    routines = "".join(
        f"static unsigned body{k}({PARAMETERS}) {{\nunsigned total = 1;\n{kinds[k % 3](chance)}\nreturn total;\n}}\n"
        for k in range(count)
    )
    calls = "".join(f"totals[{k}] = body{k}(n, m, in, a[{k}], b{k}, c{k});\n" for k in range(count))
    separate = ", ".join(f"unsigned b{k}[n + 9], unsigned c{k}[n + 9]" for k in range(count))
    written = f"unsigned a[{count}][n + 9][m + 9], {separate}, unsigned totals[{count}]"
    rows = "".join(f"b{k}[i] = rand(), c{k}[i] = rand(); " for k in range(count))
    return (
        f"{HELPERS}{routines}void bodies(int n, int m, const unsigned in[n + 9][m + 9], {written}) {{\n{calls}}}\n"
        f"void bodies_fill(int n, int m, unsigned in[n + 9][m + 9], {written}) {{\n"
        f"for (int i = 0; i < n + 9; i++) {{ {rows} for (int j = 0; j < m + 9; j++) in[i][j] = rand(); }}\n}}\n"
    )


if __name__ == "__main__":
    print(bodies(int(sys.argv[1]), int(sys.argv[2]) if len(sys.argv) > 2 else 9))
