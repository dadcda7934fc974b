"""What offbench doesn't understand gets exit 2, with the user's file and line, the reason, and a remedy."""

import unittest

from function_support import EXAMPLES, PROGRAMS, FunctionTest, require_translator

require_translator(sanitized_too=True)

HEAD = "#include <math.h>\n#include <omp.h>\n#include <stdio.h>\n#include <stdlib.h>\n"
LOOP = "#pragma omp parallel for\nfor (int i = 0; i < n; i++)"


def function(body, before="", parameters="int n, double a[n]"):
    return f"{HEAD}{before}\nvoid f({parameters}) {{\n{body}\n}}\n"


def signature(parameters, before="", result="void"):
    return f"{before}\n{result} f({parameters}) {{ HERE\n{LOOP} ;\n}}\n"


def in_loop(body, before=""):
    return function(f"{LOOP} {{\n{body}\n}}", before)


def region(body):
    return function(f"#pragma omp parallel\n{{\n{body}\n}}")


FOR = "for (int i = 0; i < n; i++)"
REFUSED = [
    (in_loop("#pragma omp critical HERE\na[0] += i;"), "`critical`; use `atomic`"),
    (in_loop("#pragma omp task HERE\na[i] = 1;"), "`task`; write the work as a `parallel for`"),
    (in_loop("a[i] = 1;\n#pragma omp taskwait HERE"), "`taskwait`"),
    (function("#pragma omp parallel sections HERE\n{\n#pragma omp section\na[0] = 1;\n}"), "`sections`"),
    (function(f"#pragma omp parallel for ordered HERE\n{FOR} a[i] = 1;"), "`ordered`"),
    (function(f"#pragma omp target teams distribute parallel for HERE\n{FOR} a[i] = 1;"), "--yours"),
    (function(f"int k = 0;\n#pragma omp parallel for linear(k) HERE\n{FOR} a[k++] = 1;"), "`linear`"),
    (
        function(
            f"double s = 0;\n#pragma omp parallel for reduction(plus : s) HERE\n{FOR} s += a[i];",
            "#pragma omp declare reduction(plus : double : omp_out += omp_in)",
        ),
        "the reduction `plus`",
    ),
    (function(f"#pragma omp parallel for reduction(+ : a[:4]) HERE\n{FOR} a[i % 4] = 1;"), "uses it in other ways"),
    (in_loop("#pragma omp atomic HERE\na[0] /= 2;"), "this form of `atomic`"),
    (in_loop("a[i] = omp_get_thread_num(); HERE"), "thread numbers"),
    (in_loop('printf("%d", i); HERE'), "input or output"),
    (in_loop("a[i] = rand(); HERE"), "hash the loop's index"),
    (function(f"a[0] = omp_get_wtime(); HERE\n{LOOP} a[i]++;"), "reads a clock"),
    (in_loop("a[i] = elsewhere(i); HERE", "double elsewhere(int);"), "--source"),
    (in_loop("calls++; HERE", "int calls = 0;"), "`calls`, a global or static variable"),
    (in_loop("a[i] = next();", "int next(void) { static int k = 1; return k++; } HERE"), "global or static"),
    (in_loop("a[i] = scale; HERE", "double scale;"), "gets its value elsewhere"),
    (in_loop("a[i] = g(i);", "int g(int k) { return k ? g(k - 1) : 0; } HERE"), "calls itself"),
    (function(f"double (*g)(double) = sin; HERE\n{LOOP} a[i] = g(1);"), "function pointers"),
    (in_loop("long double x = a[i]; HERE"), "long double"),
    (in_loop("double _Complex z = a[i]; HERE"), "_Complex"),
    (in_loop("union { float f; int k; } u; HERE"), "unions"),
    (in_loop("struct { int k : 3; } s; HERE"), "plain struct"),
    (in_loop("a[i] = (long)a; HERE"), "between a pointer and a number"),
    (in_loop('__asm__("nop"); HERE'), "kind of statement"),
    (in_loop("a[i] = i ?: 3; HERE"), "`i ?: 3`"),
    (in_loop("double *w = malloc(8); HERE\nfree(w);"), "within a parallel loop"),
    (in_loop("double w[i + 1]; HERE\nw[0] = 1;"), "may differ between"),
    (in_loop("g(n);", "void g(int n) { double w[n]; w[0] = 1; } HERE"), "GPU thread's stack"),
    (region(f"double best = 0;\n#pragma omp for HERE\n{FOR} {{ a[i] += best; best = a[i]; }}"), "carries `best`"),
    (region(f"int at = 0;\n#pragma omp for HERE\n{FOR} at = i;\na[0] = at;"), "to what follows it"),
    (function(f"unsigned s = 1;\n#pragma omp parallel for firstprivate(s) HERE\n{FOR} a[i] = s *= 3;"), "carries `s`"),
    (function(f"{LOOP} ((double *)b)[i] = 1; HERE", parameters="int n, const double b[n]"), "take the const away"),
    (signature("int n, double **a"), "pointers inside its data"),
    (signature("int n, struct row a[n]", "struct row { double *values; };"), "pointers inside its data"),
    (signature("int n, struct s by", "struct s { int k; };"), "passed by value"),
    (signature("int n, void *a"), "points to void"),
    (signature("int n, double a[g(n)]", "int g(int n) { return n; }"), "can't work out the extent of `a`"),
    (signature("int n", result="double *"), "must return a number or nothing"),
    (
        "void f(int n, double a[n]) { HERE\nfor (int i = 0; i < n; i++) a[i] = 1;\n}",
        "no function here has a parallel loop",
    ),
    ("void f(int n, double a[n]) { HERE\n#pragma omp parallel\na[0] = 1;\n}", "reaches no parallel loop"),
    (f"int main(int n, char **v) {{ HERE\n{LOOP} ;\n}}", "only main has a parallel loop"),
    (f"void g(int n) {{\n{LOOP} ;\n}}" + signature("int n"), "(g, f); name one, as in f.c:g"),
    (in_loop("a[i]++;") + "void f_fill(int n, float a[n]) {} HERE", "must have the parameters of `f`"),
    (in_loop("a[i] = k;", "int k = 1;") + "void f_fill(int n, double a[n]) { k = 2; } HERE", "changes the global `k`"),
    (in_loop("a[i] = " + "+".join(["i"] * 500) + "; HERE"), "nested more than 400 deep"),
    (in_loop("a[i] = " + "+".join(["i"] * 300000) + "; HERE"), "more than 4000 operators"),
    (function(f"{LOOP} ;\n" * 100 + f"#pragma omp parallel for HERE\n{FOR} ;"), "more than 100 parallel loops"),
]


class Refusals(FunctionTest):
    def test_each_names_its_line_and_a_remedy(self):
        for source, saying in REFUSED:
            with self.subTest(saying):
                where = self.marked(source)
                message = self.offbench("list", "f.c", code=2).stderr
                self.assertIn(f"offbench: {where} ", message)
                self.assertIn(saying, message)
                self.assertIn("; ", message)
                self.assertEqual(message.count("\n"), 1)

    def test_a_line_in_a_header_is_the_headers(self):
        where = self.marked("\n\nstatic double noise(void) { return rand(); } HERE", "noise.h")
        self.write("f.c", in_loop("a[i] = noise();", '#include "noise.h"'))
        self.refused("list", "f.c", saying=where)

    def test_a_compiler_error_is_shown_once(self):
        where = self.marked(in_loop("a[i] = undeclared; HERE"))
        message = self.offbench("check", "f.c", code=2).stderr
        self.assertIn(where, message)
        self.assertEqual(message.count("error:"), 1)

    def test_size_limits(self):
        self.write("f.c", in_loop("a[i]++;") + "//" + "x" * 2**20)
        self.refused("list", "f.c", saying="larger than 1 MiB")
        doubled = "".join(f"#define M{k + 1} M{k} M{k}\n" for k in range(60))
        self.write("f.c", f"#define M0 {'x' * 1000}\n{doubled}M60")
        self.refused("list", "f.c", saying="larger than 16 MiB")
        helpers = "".join(f"int g{k + 1}(int x) {{ return g{k}(x) + g{k}(x + 1); }}\n" for k in range(40))
        self.write("f.c", in_loop("a[i] = g40(i);", "int g0(int x) { return x; }\n" + helpers))
        self.refused("list", "f.c", saying="more than 100000 operations")

    def test_what_is_missing_is_printed_as_options_to_add(self):
        options = ["--variant", "serial"]
        self.refused("check", EXAMPLES / "black_scholes.c", *options, saying="--set rate=VALUE --set volatility=VALUE")
        self.refused("check", EXAMPLES / "histogram.c", *options, saying="--extent 'samples=COUNT'")
        self.write(
            "f.c",
            function(f"{LOOP} a[i] = b[at[i] + 1];", parameters="int n, const int at[n], double a[n], double b[n]"),
        )
        self.refused(
            "check", "f.c", *options, saying="takes indices or bounds from at, so random numbers won't do. Write f_fill"
        )

    def test_options_that_fit_nothing(self):
        histogram = EXAMPLES / "histogram.c"
        for arguments, saying in [
            ([histogram, "--extent", "sample=n"], "takes ARRAY=COUNT"),
            ([histogram, "--extent", "counts=n"], "a pointer without an extent"),
            ([histogram, "--extent", "samples=m"], "names m, which is no integer parameter"),
            ([histogram, "--extent", "samples=n*"], "can't read 'n*'"),
            ([histogram, "--require", "m > 1"], "names m"),
            ([histogram, "--tolerance", "0"], "above 0"),
            ([f"{histogram}:histgram"], "did you mean 'histogram'?"),
            ([histogram, histogram, histogram], "is there twice"),
            (["stencil", "-I", "."], "-I is for a C file"),
            (["absent.c"], "absent.c: can't read"),
        ]:
            with self.subTest(saying):
                self.refused("list", *arguments, saying=saying)

    def test_all_that_is_understood_is_translated(self):
        """This is what runs the whole translator under the sanitizers."""
        for name in ("loop_forms", "sharing", "serial_code", "language", "maths"):
            self.assertIn("a parallel loop", self.offbench("list", f"{PROGRAMS}/subset.c:{name}").stdout)


if __name__ == "__main__":
    unittest.main()
