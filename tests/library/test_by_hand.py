"""The manual's command for linking without CMake builds the manual's example."""

import os
import re
import shutil
import subprocess
import unittest

from support import BUILD, SOURCE, CommandTest


class ByHand(CommandTest):
    def test_the_cc_line(self):
        if re.search(r"^OFFBENCH_SANITIZE:\w+=\w", (BUILD / "CMakeCache.txt").read_text(), re.MULTILINE):
            self.skipTest("this liboffbench.a needs a sanitizer's runtime")
        (line,) = re.findall(r"`(cc [^`]*)`", (SOURCE / "docs/library.md").read_text())
        shutil.copytree(SOURCE / "examples/for_each", self.folder, dirs_exist_ok=True)
        installed = {**os.environ, "CPATH": str(SOURCE / "src/include"), "LIBRARY_PATH": str(BUILD)}
        subprocess.run(line.split(), cwd=self.folder, env=installed, check=True)
        self.program = self.folder / "a.out"
        self.assertIn("swung to -0.100", self.offbench().stdout)


if __name__ == "__main__":
    unittest.main()
