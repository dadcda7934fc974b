"""Which files of a variants folder the build takes, and which variants they give."""

import json
import re
import subprocess
import unittest
from pathlib import Path

from support import BUILD, SOURCE, CommandTest, settings

PROJECT = f"""cmake_minimum_required(VERSION 3.22)
project(folders C CXX)
include("{SOURCE}/scripts/cmake/offbenchConfig.cmake")
offbench_add_workload(records SOURCES "{SOURCE}/src/workloads/records" VARIANTS variants)
offbench_add_program(mine)
"""


class Folders(CommandTest):
    program = BUILD / "tests" / "offbench-folders"

    def test_flat_files_and_strategy_folders_work_side_by_side(self):
        names = set(self.variants("records"))
        self.assertEqual(names - {"omp/both"}, {"serial/both", "pthreads/by-hand", "pthreads/both"})
        self.offbench("check", "--variant", "serial", "--variant", "pthreads")

    def test_the_launcher_counts_and_a_variant_still_may(self):
        point = settings(count=100, bytes=16, fields=1, work=0, steps=5)
        run = self.results("--variant", "pthreads", "--scenario", "resident", "--threads", 2, "--no-search", *point)
        counts = {case["variant"]: case["counts"] for case in run["cases"] if case["params"]["threads"] == 2}
        for variant, launches, barriers in ("pthreads/both", 1, 5), ("pthreads/by-hand", 5, 0):
            own = counts[variant]
            self.assertEqual((own["passes"], own["launches"], own.get("barriers", 0)), (5, launches, barriers))

    def test_excluded_variants_are_left_out_and_what_others_may_call_is_kept(self):
        kept = {"plain/serial.c", "plain/pthreads.c", "plain/rows.c", "fast/cpu.c", "fast/inner.c", "serial_old.c"}
        for name in kept | {"pthreads_old.c", "slow/serial.c", "slow/cuda.cu"}:
            path = self.folder / "variants" / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.touch()
        (self.folder / "CMakeLists.txt").write_text(PROJECT)
        excluded = "-DOFFBENCH_EXCLUDE_VARIANTS=omp;omp-target;cuda;pthreads/plain;pthreads/old;serial/fast;*/slow"
        cache = (BUILD / "CMakeCache.txt").read_text()
        tools = [f"-D{line}" for line in re.findall(r"^CMAKE_(?:C_COMPILER|CXX_COMPILER|PREFIX_PATH):.*", cache, re.M)]
        command = ["cmake", "-S.", "-Bbuild", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON", excluded, *tools]
        done = subprocess.run(command, cwd=self.folder, capture_output=True, text=True, check=False)
        self.assertEqual(done.returncode, 0, done.stderr)

        root = (self.folder / "variants").resolve()
        files = [Path(each["file"]) for each in json.loads((self.folder / "build/compile_commands.json").read_text())]
        self.assertEqual({str(file.relative_to(root)) for file in files if file.is_relative_to(root)}, kept)
        table = (self.folder / "build/generated/mine_variants.c").read_text()
        self.assertEqual(
            re.findall(r'"records", "(\w+)", records_(\w+)_c_variants', table),
            [("serial", "serial_old"), ("serial", "plain_serial"), ("pthreads", "fast_cpu")],
        )


if __name__ == "__main__":
    unittest.main()
