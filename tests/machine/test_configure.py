"""What configuring makes of cards and compilers that don't suit each other, with stand-ins for the machine's tools."""

import shutil
import sys
import unittest

from machine_support import MachineTest, is_built
from support import BUILD, SOURCE

PROJECT = f"""cmake_minimum_required(VERSION 3.22)
include("{SOURCE}/scripts/cmake/ChooseCompiler.cmake")
project(probe C CXX)
include("{SOURCE}/scripts/cmake/BackendTable.cmake")
include("{SOURCE}/scripts/cmake/Backends.cmake")
message(STATUS "built for: cuda [${{CMAKE_CUDA_ARCHITECTURES}}], omp-target [${{OFFBENCH_TARGET_FLAGS}}]")
"""
INFO = (BUILD / "generated" / "build_info.h").read_text()
HAS_CLANG_19_IMAGE = "nvptx64" in INFO and '"Clang 19' in INFO


class Configure(MachineTest):
    def configure(self, *arguments, cards="9.0", code=0, **env):
        (self.folder / "CMakeLists.txt").write_text(PROJECT)
        self.tool("nvidia-smi", f"printf '%s\\n' {cards}")
        done = self.call("cmake", "-S", ".", "-B", "build", *arguments, code=code, **env)
        return " ".join((done.stdout + done.stderr).split())

    def script(self, text, **env):
        (self.folder / "script.cmake").write_text(f"cmake_policy(VERSION 3.22)\n{text}")
        return self.call(shutil.which("cmake"), "-P", "script.cmake", **env).stderr.strip()

    def test_a_card_that_nvcc_has_dropped_costs_only_cuda(self):
        nvcc = self.tool("nvcc", "printf 'sm_%s\\n' 75 80 90 100")
        printed = self.configure(f"-DCMAKE_CUDA_COMPILER={nvcc}", cards="7.0")
        self.assertIn("cuda is not built: this nvcc has dropped sm_70: put an older CUDA toolkit", printed)
        if HAS_CLANG_19_IMAGE:
            self.assertIn("--offload-arch=sm_70]", printed)

    @unittest.skipUnless(HAS_CLANG_19_IMAGE and is_built("cuda"), "it needs both GPU backends, and Clang 19")
    def test_each_backend_is_built_for_the_cards_that_its_compiler_knows(self):
        printed = self.configure(cards="3.0 9.0 9.0 99.0")
        self.assertIn("cuda [90]", printed)
        self.assertRegex(printed, "dropped sm_30.* know sm_990: put a newer CUDA toolkit")
        self.assertIn("--offload-arch=sm_90]", printed)

        printed = self.configure("-DOFFBENCH_EXCLUDE_VARIANTS=cuda", cards="10.0")
        self.assertIn("this Clang doesn't know sm_100: set CC and CXX to a newer one", printed)
        self.assertNotIn("micromamba", printed)

    def test_a_compiler_that_would_slow_the_cpu_side_is_refused(self):
        for name, version in (("Clang", "14.0.6"), ("Clang", "17.0.6"), ("GNU", "11.4.0")):
            (self.folder / "script.cmake").write_text(
                f"set(CMAKE_C_COMPILER_ID {name})\nset(CMAKE_C_COMPILER_VERSION {version})\n"
                f'set(CMAKE_SYSTEM_PROCESSOR x86_64)\ninclude("{SOURCE}/scripts/cmake/Backends.cmake")'
            )
            self.assertIn(f"{name} {version} can't build", self.call("cmake", "-P", "script.cmake", code=1).stderr)

    def test_a_clang_without_openmp_gives_way_to_gcc(self):
        choose = f'include("{SOURCE}/scripts/cmake/ChooseCompiler.cmake")\nmessage("${{CMAKE_C_COMPILER}}")'
        for has_openmp, gcc, chosen in (("true", 12, True), ("false", 12, False), ("false", 11, True)):
            self.tool("cc", f"echo {gcc}")
            for suffix in ("-19", "-20", "-21", "-22", ""):
                for name in ("clang", "clang++"):
                    self.tool(name + suffix, f"if [[ $1 == -dumpversion ]]; then echo 19.1.7; else {has_openmp}; fi")
            self.assertEqual(self.script(choose), str(self.folder / "bin" / "clang-19") if chosen else "")

    def test_the_report_gets_the_first_python_that_has_its_modules(self):
        for module in ("matplotlib", "jinja2"):
            (self.folder / f"modules/{module}").mkdir(parents=True)
        self.tool("python3", f'exec {sys.executable} -I -S "$@"')
        (self.folder / "bin").rename(self.folder / "bare")
        good = self.tool("python3", f'PYTHONPATH={self.folder}/modules exec {sys.executable} -S "$@"')
        find = f'include("{SOURCE}/scripts/cmake/ReportPython.cmake")\nmessage("${{OFFBENCH_REPORT_PYTHON}}")'
        self.assertEqual(self.script(find, PATH=f"{self.folder}/bare:{good.parent}:/usr/bin:/bin"), str(good))


if __name__ == "__main__":
    unittest.main()
