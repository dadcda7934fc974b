"""Writes small random OpenMP programs within the subset that offbench understands, free of races and of undefined
behaviour. Many go in one file, under one function, since compiling is what costs.

Usage: python3 random_programs.py SEED [COUNT] > mixture.c
"""

import random
import sys

WIDE = ["unsigned", "unsigned long", "uint32_t", "size_t"]
NARROW = ["short", "signed char", "unsigned char", "_Bool", "uint16_t"]
REDUCTIONS = ["+", "*", "&", "|", "^", "min", "max", "&&", "||"]
PARAMETERS = "int n, int m, const unsigned in[n][m], const double x[n], unsigned out[n][m], double y[n], unsigned z[8]"
HEAD = """#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#define LESSER(a, b) ((a) < (b) ? (a) : (b))
typedef struct { unsigned key; short parts[2]; } item;
static const unsigned table[2][3] = {{3, 1, 4}, {1, 5}};
static unsigned mix(unsigned a, unsigned long b) { return a * 2654435761u ^ b >> 3; }
static void bump(unsigned *place, short by) { *place += by; }
static unsigned row_sum(int m, const unsigned *row) { unsigned s = 0; while (m-- > 0) s += *row++; return s; }
static item turned(item a) { return (item){a.key + a.parts[0], {a.parts[1], (short)a.key}}; }
"""


class Scope:
    """What an expression may read, by kind, and what a statement may assign."""

    def __init__(self, outer=None):
        self.wide = list(outer.wide) if outer else ["(unsigned)n", "(size_t)m"]
        self.narrow = list(outer.narrow) if outer else []
        self.real = list(outer.real) if outer else []
        self.targets = list(outer.targets) if outer else []


class Program:
    def __init__(self, chance):
        self.chance = chance
        self.names = 0
        self.loops = 0

    def pick(self, *options):
        """Calls one of the options, or returns it if it is text."""
        option = self.chance.choice(options)
        return option() if callable(option) else option

    def name(self):
        self.names += 1
        return f"{self.pick('v', 'new', 'class', 'x', 'd', 't')}{self.names}"

    def narrow(self, s, depth):
        """An int too small for any operator here to overflow."""
        if depth <= 0:
            return self.pick(str(self.chance.randint(-9, 99)).join("()"), *s.narrow)
        return self.pick(
            lambda: f"({self.pick(*NARROW)}){self.wide(s, depth - 1)}",
            lambda: f"({self.narrow(s, 0)} {self.pick('+', '-', '&', '|', '^')} {self.narrow(s, depth - 1)})",
            lambda: f"({self.narrow(s, depth - 1)} {self.pick('/', '%')} {self.pick('3', '-7')})",
            lambda: f"({self.any(s, depth - 1)} {self.pick('<', '>=', '==', '&&', '||')} {self.any(s, depth - 1)})",
            lambda: f"({self.pick('-', '~', '!')}{self.narrow(s, depth - 1)})",
            lambda: f"(int)fmod({self.real(s, depth - 1)}, 1000)",
        )

    def wide(self, s, depth):
        if depth <= 0:
            return self.pick(f"{self.chance.getrandbits(32)}u", *s.wide, *s.wide)
        return self.pick(
            lambda: f"({self.wide(s, depth - 1)} {self.pick('+', '-', '*', '^', '|')} {self.integer(s, depth - 1)})",
            lambda: f"({self.wide(s, depth - 1)} {self.pick('/', '%')} ({self.wide(s, depth - 1)} % 50 + 1))",
            lambda: f"({self.wide(s, depth - 1)} {self.pick('<<', '>>')} ({self.integer(s, depth - 1)} & 15))",
            lambda: f"({self.any(s, depth - 1)} ? {self.wide(s, depth - 1)} : {self.integer(s, depth - 1)})",
            lambda: f"mix({self.integer(s, depth - 1)}, {self.integer(s, depth - 1)})",
            lambda: f"LESSER({self.wide(s, 0)}, {self.wide(s, depth - 1)})",
            lambda: f"table[n & 1][(unsigned)m % {self.pick('2', '3')}]",
            lambda: f"turned((item){{{self.wide(s, 0)}, {{(short){self.narrow(s, 0)}}}}}).key",
        )

    def real(self, s, depth):
        if depth <= 0:
            return self.pick("0.1", "3.0f", "(-2.5)", *s.real, *s.real)
        return self.pick(
            lambda: f"({self.real(s, depth - 1)} {self.pick('+', '-')} {self.real(s, depth - 1)})",
            lambda: f"({self.real(s, depth - 1)} * {self.pick('0.3', '0.7f')})",
            lambda: f"({self.narrow(s, depth - 1)} / (1 + fabs({self.real(s, depth - 1)})))",
            lambda: f"{self.pick('sqrt', 'sqrtf', 'floor')}(fabsf({self.real(s, depth - 1)}))",
            lambda: f"fmax({self.real(s, depth - 1)}, (float){self.narrow(s, 0)})",
        )

    def integer(self, s, depth):
        return self.chance.choice([self.wide, self.narrow])(s, depth)

    def any(self, s, depth):
        return self.chance.choice([self.wide, self.narrow, self.real])(s, depth)

    def declaration(self, s):
        name, kind = self.name(), self.chance.randrange(3)
        if kind == 0:
            text = f"{self.pick(*WIDE)} {name} = {self.integer(s, 2)};"
            s.targets.append(name)
        elif kind == 1:
            text = f"{self.pick(*NARROW)} {name} = {self.integer(s, 2)};"
        else:
            text = f"const {self.pick('float', 'double')} {name} = {self.real(s, 2)};"
        [s.wide, s.narrow, s.real][kind].append(name)
        return text

    def assignment(self, s):
        if not s.targets:
            return ";"
        target = self.pick(*s.targets)
        return self.pick(
            lambda: f"{target} {self.pick('=', '+=', '-=', '^=', '*=')} {self.integer(s, 2)};",
            lambda: self.pick(f"{target}++;", f"--{target};", f"{target} >>= 1;"),
            lambda: f"{{ unsigned held = {target}; bump(&held, {self.narrow(s, 1)}); {target} = held; }}",
        )

    def block(self, outer, depth, leaf):
        s = Scope(outer)
        parts = [self.statement(s, depth, leaf) for _ in range(self.chance.randint(1, 3))]
        return "{\n" + "\n".join(parts) + "\n}"

    def statement(self, s, depth, leaf):
        """`leaf` makes a simple statement, of the host's or of a parallel loop's."""
        if depth <= 0 or self.chance.random() < 0.4:
            return self.pick(lambda: self.declaration(s), lambda: leaf(s), lambda: leaf(s))
        k = self.name()

        def inner():
            return self.block(s, depth - 1, leaf)

        return self.pick(
            lambda: f"if ({self.any(s, 1)}) {inner()} else {inner()}",
            lambda: (
                f"for (int {k} = 0; {k} < 3; {k}++) {{ if ({self.narrow(s, 1)} == {k}) "
                f"{self.pick('break', 'continue')}; {inner()} }}"
            ),
            lambda: f"{{ int {k} = 2; do {inner()} while (--{k}); }}",
            lambda: f"switch ({self.wide(s, 1)} % 3) {{ case 0: {inner()} case 1: {inner()} break; default: ; }}",
            lambda: f"if ({self.any(s, 1)}) goto after_{k}; {inner()} after_{k}: ;",
        )

    def header(self, i, count, declared):
        """A canonical loop over some of the indices below `count`."""
        start = f"{declared}{i}"
        return "for " + self.pick(
            f"({start} = 0; {i} < {count}; {i}++)",
            f"({start} = {count} - 1; {i} >= 0; --{i})",
            f"({start} = 1; {count} > {i}; {i} += 2)",
            f"({start} = 0; {i} <= {count} - 1; {i} = {i} + (1 + n % 3))",
            f"({start} = {count} - 1; {i} > 0; {i} -= 3)",
            f"({start} = 0; {i} != {count}; {i}++)",
        )

    def contribution(self, s, total, operator):
        value = f"(unsigned){self.wide(s, 1)}"
        if operator in ("min", "max"):
            return f"if ({value} {'<' if operator == 'min' else '>'} {total}) {total} = {value};"
        return f"{total} = {total} {operator} {value};"

    def parallel_loop(self, outer):
        self.loops += 1
        s = Scope(outer)
        s.wide = [each for each in s.wide if "[" not in each]
        operator, total, counts = self.pick(*REDUCTIONS), self.name(), self.name()
        both = self.chance.random() < 0.5
        declared = self.pick("", "int ", "long ")
        clauses = self.pick("", "schedule(dynamic)", "schedule(static, 2)") + (" collapse(2)" if both else "")
        clauses += f" reduction({operator} : {total}) reduction(+ : {counts}[:4])"
        private = "" if both or declared else "private(j)"
        s.targets = ["out[i][j]"]
        s.wide += ["in[i][j]", "from[n - 1 - i][j]", "out[i][j]", "(unsigned)i", "row_sum(m, in[i])"]
        s.real += ["x[i]", "x[n - 1 - i]"]

        def leaf(inner):
            return self.pick(
                lambda: self.assignment(inner),
                lambda: self.assignment(inner),
                lambda: self.contribution(inner, total, operator),
                lambda: f"{counts}[(i + j) % 4] += {self.integer(inner, 1)};",
                lambda: f"{{\n#pragma omp atomic\nz[j % 2] += {self.wide(inner, 1)};\n}}",
                lambda: f"if (j == 0) y[i] = {self.real(inner, 2)};",
            )

        nest = f"{self.header('i', 'n', declared)}\n{self.header('j', 'm', declared)} {self.block(s, 2, leaf)}"
        directive = self.pick(
            f"#pragma omp parallel for {clauses} {private}\n{nest}",
            f"#pragma omp parallel {private}\n{{\n#pragma omp for {clauses}\n{nest}\n#pragma omp single\nz[2]++;\n}}",
        )
        start = ("!!" if operator in ("&&", "||") else "") + self.wide(outer, 1)
        return (
            f"{{ unsigned {total} = {start}, {counts}[4] = {{1, 2}};\n{directive}\n"
            f"z[3] = z[3] * 31 + {total} + {counts}[n % 4]; }}"
        )

    def host_statement(self, s):
        return self.pick(
            lambda: self.assignment(s),
            lambda: self.parallel_loop(s) if self.loops < 2 else self.assignment(s),
            lambda: "{ unsigned (*held)[m] = from; from = spare; spare = held; }",
            lambda: f"memcpy({self.pick('from', 'spare')}, out, sizeof(unsigned[n][m]));",
            lambda: f"for (i = 0; i < n; i++) for (j = 0; j < m; j++) from[i][j] += {self.wide(s, 1)} * i;",
        )

    def text(self, name):
        s = Scope()
        s.targets = ["z[4]", "z[5 + n % 3]"]
        s.wide += s.targets
        first = "\n".join(self.declaration(s) for _ in range(3))
        body = self.block(s, 2, self.host_statement)
        return (
            f"static void {name}({PARAMETERS}) {{\nint i, j;\n"
            "unsigned (*from)[m] = calloc(n * m + 1, sizeof(unsigned)), (*spare)[m] = calloc(n * m + 1, 4);\n"
            f"{first}\n{body}\n{self.parallel_loop(s)}\nz[7] ^= {self.wide(s, 2)};\nfree(from);\nfree(spare);\n}}\n"
        )


def mixture(seed, count):
    """The source of `mixture`, whose results for program k are out[k], y[k] and z[k]."""
    chance = random.Random(seed)
    programs = [Program(chance).text(f"program{k}") for k in range(count)]
    calls = "".join(f"program{k}(n, m, in, x, out[{k}], y[{k}], z[{k}]);\n" for k in range(count))
    return (
        f"{HEAD}{''.join(programs)}void mixture(int n, int m, const unsigned in[n][m], const double x[n], "
        f"unsigned out[{count}][n][m], double y[{count}][n], unsigned z[{count}][8]) {{\n{calls}}}\n"
    )


if __name__ == "__main__":
    print(mixture(int(sys.argv[1]), int(sys.argv[2]) if len(sys.argv) > 2 else 30))
