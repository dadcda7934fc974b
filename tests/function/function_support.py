"""What the tests of C functions share."""

import os
import sys
from pathlib import Path

from support import BUILD, SOURCE, CommandTest

EXAMPLES = SOURCE / "examples" / "functions"
PROGRAMS = Path(__file__).parent / "programs"
# The other scenarios and kinds of memory are the harness's, and the same for every function.
BRIEFLY = ["--threads", "2", "--scenario", "round-trip", "--host-memory", "pageable", "--set", "copy=direct"]

# Builds are kept from one run of the tests to the next, but out of the user's own cache.
os.environ["XDG_CACHE_HOME"] = str(BUILD / "tests" / "cache")
os.environ.setdefault("OMP_WAIT_POLICY", "passive")


def require_translator(sanitized_too=False):
    """Or else the whole test file is skipped. Most of the time goes to compilers, which no sanitizer sees."""
    sanitized = "-fsanitize" in (BUILD / "generated" / "build_info.h").read_text()
    if not (BUILD / "offbench-translate").exists() or (sanitized and not sanitized_too):
        print("skipped: this needs a build with libclang and without sanitizers")
        sys.exit(77)


class FunctionTest(CommandTest):
    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        return name

    def marked(self, source, name="f.c"):
        """Writes a source, and gives "f.c:LINE:" for its line that ends in HERE."""
        self.write(name, source.replace("HERE", ""))
        (line,) = [k for k, text in enumerate(source.splitlines(), 1) if text.endswith("HERE")]
        return f"{name}:{line}:"

    def passes(self, *arguments, on=("serial", "pthreads", "omp", "omp-target"), env=None):
        """`check` must pass, with cases on each of these backends that can run here."""
        done = self.offbench("check", *arguments, env=env)
        self.assertNotIn("leaves out a mapping", done.stderr)
        usable = self.backends()
        for backend in on:
            if usable[backend]["usable"]:
                self.assertRegex(done.stdout, rf" {backend}/\w+ +\S+ +\d+ ok")
        return done
