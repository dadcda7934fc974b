"""What a backend would get wrong without a word doesn't build."""

import json
import shlex
import subprocess
import unittest

from support import BUILD, SOURCE, CommandTest

HEADER = """#include <math.h>
{top}
static double helper(double x) {{
{helper}
    return x;
}}
static void fill(double *x) {{
{fill}
}}
static void body(double *x, int i) {{
    x[i] = helper(x[i]);
}}
"""


class Builds(CommandTest):
    def call(self, *command, cwd=None):
        return subprocess.run(command, cwd=cwd or self.folder, capture_output=True, text=True, check=False)

    def vet(self, gpu=True, **parts):
        """The complaint, or None."""
        (self.folder / "k.h").write_text(HEADER.format(**{"top": "", "helper": "", "fill": "", **parts}))
        self.assertEqual(self.call("cc", "-E", "-xc", "k.h", "-o", "k.i").returncode, 0)
        options = ["-DHEADER=k.h", "-DINPUT=k.i", "-DOUTPUT=ok.h", f"-DHAS_CUDA={gpu}", f"-DHAS_GPU={gpu}"]
        done = self.call("cmake", *options, "-P", SOURCE / "scripts/cmake/Vet.cmake")
        return done.stderr if done.returncode else None

    def test_only_what_the_body_reaches_is_refused(self):
        for line, saying in [
            ("#pragma omp atomic update", "OB_ATOMIC_ADD"),
            ('_Pragma("omp critical")', "would race"),
            ("double _Complex z = x;", "struct of two reals"),
            ("long double wide = x;", "no long double"),
            ("x = x * 0.1L + sqrt(NAN);", "no long double"),
            ("x = expl(x);", "no long double"),
        ]:
            self.assertRegex(self.vet(helper=line), f"k.h:4: error: .*{saying}")
            self.assertIsNone(self.vet(fill=line))
        self.assertIn("k.h:2: error", self.vet(top="typedef struct { float _Complex z; } wave;"))
        self.assertIsNone(self.vet(helper='const char *s = "long double {"; // omp atomic'))
        self.assertIsNone(self.vet(helper="long double _Complex z = x;", gpu=False))

    def test_a_kernel_may_not_call_the_host(self):
        entries = json.loads((BUILD / "compile_commands.json").read_text())
        found = [entry for entry in entries if entry["file"].endswith("dialect/variants/cuda.cu")]
        if not found:
            self.skipTest("cuda isn't built")
        words = [word for word in shlex.split(found[0]["command"]) if "Werror" not in word]
        words[words.index("-o") + 1] = str(self.folder / "kernel.o")
        done = self.call(*words, "-DCALLS_THE_HOST", cwd=found[0]["directory"])
        self.assertNotEqual(done.returncode, 0)
        self.assertRegex(done.stderr, "error.*calling a __host__ function")


if __name__ == "__main__":
    unittest.main()
