"""What `offbench new` writes builds and runs away from the checkout: from a moved install, and from git."""

import os
import shlex
import shutil
import subprocess
import tarfile
import unittest
from pathlib import Path

from support import BUILD, CommandTest

SOURCE = Path(__file__).resolve().parents[2]
JOBS = {"CMAKE_BUILD_PARALLEL_LEVEL": str(os.cpu_count())}
BY_HAND = """#include <offbench/for_each.h>
static void twice(void *record, const void *arguments) { *(int *)record *= 2; }
int main(void) {
    int all[] = {1, 2, 3};
    return ob_for_each(OB_PTHREADS, twice, all, 3, sizeof *all) || all[2] != 6 ||
           ob_for_each(OB_CUDA, twice, all, 3, sizeof *all) != OB_UNAVAILABLE;
}
"""


class Package(CommandTest):
    def call(self, *command, cwd="."):
        done = subprocess.run(
            list(map(str, command)),
            cwd=self.folder / cwd,
            env={**os.environ, **JOBS},
            capture_output=True,
            text=True,
            check=False,
        )
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        return done.stdout

    def test_a_moved_install(self):
        self.call("cmake", "--install", BUILD, "--prefix", "first")
        prefix = (self.folder / "first").rename(self.folder / "moved")
        self.assertTrue((prefix / "share/man/man1/offbench.1").is_file())
        self.program = prefix / "bin" / "offbench-bundle"
        self.assertIn("--set needs a value", self.offbench("--set", code=1).stderr)
        self.program = prefix / "bin" / "offbench"

        printed = self.offbench("new", "my-loop").stdout.splitlines()
        _, configure, build, check, run = [shlex.split(line) for line in printed if line.startswith("  ")]
        self.assertIn(str(prefix), configure[-1])
        self.call(*configure, cwd="my-loop")
        self.call(*build[:-1], cwd="my-loop")
        self.assertIn("cases passed", self.call(*check, cwd="my-loop"))
        self.assertIn(
            "round-trip", self.call(*run, "--sweep", "n=1000,4000", "--verbose", "--out", "run.json", cwd="my-loop")
        )
        self.assertIn(
            "Predicted", self.call("build/my_loop", "advise", "run.json", "my_loop", "--set", "n=2000", cwd="my-loop")
        )
        self.assertTrue((prefix / "share/offbench/scripts/report/templates/page.html").is_file())
        self.assertNotIn(str(SOURCE), (self.folder / "my-loop/build/CMakeCache.txt").read_text())
        self.refused("new", "my-loop", saying="File exists")

        shutil.copytree(prefix / "share/offbench/examples/for_each", self.folder / "pendulums")
        without = "-DCMAKE_DISABLE_FIND_PACKAGE_benchmark=ON"
        compiler = f"-DCMAKE_PROJECT_INCLUDE_BEFORE={self.folder}/my-loop/ChooseCompiler.cmake"
        self.call("cmake", "-B", "build", f"-DCMAKE_PREFIX_PATH={prefix}", without, compiler, cwd="pendulums")
        self.call("cmake", "--build", "build", cwd="pendulums")
        self.assertIn("swung to -0.100", self.call("build/pendulums", cwd="pendulums"))

        (self.folder / "main.c").write_text(BY_HAND)
        self.call("cc", "main.c", f"-I{prefix}/include", f"-L{prefix}/lib", "-loffbench", "-lhwloc", "-lm", "-pthread")
        self.call("./a.out")

    def test_fetch_content(self):
        if not (SOURCE / ".git").exists():
            self.skipTest("the source is no git repository")
        self.call("git", "clone", "-q", SOURCE, "repository")
        self.call("git", "checkout", "-q", "-B", "main", cwd="repository")
        self.offbench("new", "contrast", "--full")
        self.call("cmake", "-B", "build", f"-DOFFBENCH_GIT={self.folder}/repository", cwd="contrast")
        self.call("cmake", "--build", "build", cwd="contrast")
        self.assertIn(
            "100% tests passed", self.call("ctest", "--test-dir", "build", "--no-tests=error", cwd="contrast")
        )

    def test_archives(self):
        kinds = "TGZ;DEB" if shutil.which("dpkg-shlibdeps") and shutil.which("file") else "TGZ"
        self.call("cpack", "--config", BUILD / "CPackConfig.cmake", "-G", kinds)
        (archive,) = self.folder.glob("*.tar.gz")
        with tarfile.open(archive) as packed:
            self.assertTrue(any(name.endswith("/bin/offbench-worker") for name in packed.getnames()))
        if "DEB" in kinds:
            (package,) = self.folder.glob("*.deb")
            self.assertIn("libjansson", self.call("dpkg-deb", "--field", package, "Depends"))

    def test_names_that_would_not_build(self):
        for name in ("2fast", "a b", "test", "x;y"):
            self.offbench("new", name, code=2)
        self.refused("new", "good", "--from", "nbdy", saying="did you mean 'nbody'?")
        self.assertEqual(list(self.folder.iterdir()), [])


if __name__ == "__main__":
    unittest.main()
