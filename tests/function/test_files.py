"""Data in and out, the build cache, the user's own versions, and functions that were built beforehand."""

import array
import ast
import os
import shutil
import struct
import subprocess
import unittest
import zipfile

from function_support import BRIEFLY, EXAMPLES, FunctionTest, require_translator
from support import BUILD, TYPECODES, settings, write_npy

require_translator()

SHIFT = """#include <stdint.h>
int64_t shift(int n, int m, int64_t by, const int64_t in[n + 1][m], int64_t out[n][m], float *flat) {
    int64_t most = 0;
#pragma omp parallel for reduction(max : most)
    for (int i = 0; i < n; i++)
        for (int j = 0; j < m; j++) {
            out[i][j] += in[i + 1][j] + by;
            flat[i * m + j] *= 2;
            most = out[i][j] > most ? out[i][j] : most;
        }
    return most;
}
"""
SCALE = """#include "factor.h"
void scale(int n, const double x[n], double y[n]) {
#pragma omp parallel for
    for (int i = 0; i < n; i++) y[i] += FACTOR * x[i];
}
"""
SERIAL = ["--variant", "serial", "--scenario", "resident"]
BIG = 2**53 + 1


class FilesTest(FunctionTest):
    def setUp(self):
        super().setUp()
        self.write("scale.c", SCALE)
        self.write("factor.h", "#define FACTOR 2\n")

    def read_npz(self, name):
        """Each array's type, shape and values."""
        arrays = {}
        with zipfile.ZipFile(self.folder / name) as archive:
            for member in archive.namelist():
                content = archive.read(member)
                end = 10 + struct.unpack_from("<H", content, 8)[0]
                header = ast.literal_eval(content[10:end].decode())
                values = list(array.array(TYPECODES[header["descr"]], content[end:]))
                arrays[member.removesuffix(".npy")] = (header["descr"], header["shape"], values)
        return arrays

    def scaled(self, *options, source="scale.c", env=None):
        self.write("x.csv", "x\n1\n2.5\n")
        done = self.offbench(
            "solve", source, "--input", "x.csv", "--output", "y.npz", "--variant", "serial", *options, env=env
        )
        return self.read_npz("y.npz")["y"][2], done.stderr


class Data(FilesTest):
    def setUp(self):
        super().setUp()
        self.require_formats(".npz", "tables")

    def write_input(self, **arrays):
        shutil.rmtree(self.folder / "in", ignore_errors=True)
        (self.folder / "in").mkdir()
        with zipfile.ZipFile(self.folder / "in.npz", "w") as archive:
            for name, (descr, shape, values) in arrays.items():
                write_npy(self.folder / "in" / f"{name}.npy", shape, values, descr)
                archive.write(self.folder / "in" / f"{name}.npy", f"{name}.npy")

    def solve(self, source, *options, code=0):
        self.write("shift.c", SHIFT)
        given = ["--extent", "flat=n*m", "--set", f"by={BIG}", "--input", source, "--output", "out.npz"]
        return self.offbench("solve", "shift.c", *given, *options, code=code)

    def test_values_keep_their_types_and_shapes(self):
        self.write_input(**{"in": ("<i8", (3, 2), [0, 0, BIG, -BIG, 2, 4])}, flat=("<f4", (2, 2), [1, 2, 3, 4.5]))
        for source in ("in.npz", "in"):
            for backend in [name for name, about in self.backends().items() if about["usable"]]:
                with self.subTest(source=source, backend=backend):
                    self.assertIn("zeros in what", self.solve(source, "--variant", backend).stderr)
                    expected = {
                        "out": ("<i8", (2, 2), [2 * BIG, 0, BIG + 2, BIG + 4]),
                        "flat": ("<f4", (2, 2), [2, 4, 6, 9]),
                        "result": ("<i8", (), [2 * BIG]),
                    }
                    self.assertEqual(self.read_npz("out.npz"), expected)

    def test_input_that_does_not_fit(self):
        right = ("<i8", (3, 2), range(6))
        for arrays, saying in [
            ({"in": right, "out": ("<i8", (2, 3), range(6))}, "but the function's has 2 dimensions"),
            ({"in": right, "flat": ("<f4", (5,), range(5))}, "the input's flat is 5"),
            ({"in": ("<i8", (6,), range(6))}, "don't settle n; add --set n=N"),
            ({"in": ("<f8", (3, 2), [0.5] * 6)}, "0.5"),
            ({"out": right, "flat": ("<f4", (6,), range(6))}, "no array named in"),
        ]:
            with self.subTest(saying):
                self.write_input(**arrays)
                self.assertIn(saying, self.solve("in.npz", "--variant", "serial", code=2).stderr)
                self.assertFalse((self.folder / "out.npz").exists())
        self.write_input(**{"in": ("<i8", (6,), range(6))})
        self.solve("in.npz", "--variant", "serial", "--set", "m=3")
        self.assertEqual(self.read_npz("out.npz")["out"], ("<i8", (1, 3), [BIG + 3, BIG + 4, BIG + 5]))

    def test_a_table(self):
        self.assertEqual(self.scaled()[0], [2, 5])
        self.write("xy.csv", "y,x\n10,1\n20,2\n")
        self.assertEqual(self.scaled("--input", "xy.csv")[0], [12, 24])

    def test_an_integer_off_by_one_beyond_2_to_the_53_is_wrong(self):
        self.write("shift.c", SHIFT)
        self.write("mine.c", SHIFT.replace("return most", "return most - 1"))
        options = ["--extent", "flat=n*m", *settings(by=2**62, n=3, m=3), "--yours", "mine.c", "--variant", "omp/yours"]
        self.assertRegex(self.offbench("check", "shift.c", *options, code=1).stdout, r"result is 4611686018427\d+, not")

    def test_no_output_replaces_the_source(self):
        self.offbench("run", "scale.c", *SERIAL, "--out", "scale.c", code=2)
        self.assertEqual((self.folder / "scale.c").read_text(), SCALE)


class Cache(FilesTest):
    def setUp(self):
        super().setUp()
        self.env = {"XDG_CACHE_HOME": str(self.folder / 'my "cache\'s" $HOME')}

    def test_an_edited_header_builds_again(self):
        self.require_formats(".npz", "tables")
        for factor, values, builds in [(2, [2, 5], True), (2, [2, 5], False), (4, [4, 10], True), (2, [2, 5], False)]:
            self.write("factor.h", f"#define FACTOR {factor}\n")
            os.utime(self.folder / "factor.h", (1, 1))
            got, notes = self.scaled(env=self.env)
            self.assertEqual((got, "building scale" in notes), (values, builds))

    def test_an_edit_ends_a_run_that_could_be_resumed(self):
        arguments = ["run", "scale.c", *SERIAL, "--set", "n=100", "--out", "run.json"]
        self.offbench(*arguments)
        self.offbench(*arguments, "--resume")
        self.write("factor.h", "#define FACTOR 3\n")
        self.refused(*arguments, "--resume", saying="can't resume")

    def test_two_runs_share_it(self):
        command = [self.program, "check", "scale.c", *SERIAL]
        env = {**os.environ, **self.env}
        runs = [subprocess.Popen(command, cwd=self.folder, env=env, stdout=subprocess.DEVNULL) for _ in range(2)]
        self.assertEqual([run.wait() for run in runs], [0, 0])
        self.assertEqual({path.suffix for path in self.folder.glob("my */offbench/functions/*")}, {".so"})

    def test_paths_with_spaces_and_quotes(self):
        folder, name = 'it\'s "here" $PATH; é', "-my \"f\" \\ 'x'.c"
        self.write(f"{folder}/{name}", "\ufeff" + SCALE.replace("\n", "\r\n"))
        self.write(f"{folder}/more headers/factor.h", "#define FACTOR 3\n")
        self.passes(f"{folder}/{name}:scale", "-I", f"{folder}/more headers", *BRIEFLY, env=self.env)

    def test_a_missing_compiler(self):
        message = self.offbench("check", "scale.c", code=2, env={"OFFBENCH_CLANG": "/absent/clang"}).stderr
        self.assertRegex(message, "can't run /absent/clang.* install clang-19")
        if self.backends()["cuda"]["built"]:
            message = self.offbench(
                "check", "scale.c", "--variant=cuda", code=2, env={"OFFBENCH_NVCC": "/absent/nvcc"}
            ).stderr
            self.assertRegex(message, "can't run /absent/nvcc.* leave out cuda/plain with --variant")


class Yours(FilesTest):
    def test_c_files_by_their_directives(self):
        mapped = "omp target teams distribute parallel for map(to : x[:n]) map(y[:n])"
        sources = {"serial": "GCC ivdep", "omp": "omp parallel for simd", "omp-target": mapped}
        sources = {backend: text for backend, text in sources.items() if self.backends()[backend]["usable"]}
        for backend, directive in sources.items():
            self.write(f"{backend}.c", SCALE.replace("omp parallel for", directive))
        done = self.passes(
            "scale.c", *[f"--yours={each}.c" for each in sources], "--variant=*/yours", *BRIEFLY, on=sources
        )
        self.assertNotIn("plain", done.stdout)

    def test_a_wrong_one_is_caught_and_can_be_replayed(self):
        self.write("mine.c", SCALE.replace("i < n", "i < n - 1"))
        failure = self.offbench("check", "scale.c", "--yours", "mine.c", "--variant", "omp/yours", code=1).stdout
        self.assertIn("wrong: scale omp/yours", failure)
        replay = failure.split("replay: ")[1].splitlines()[0]
        again = subprocess.run(replay, shell=True, cwd=self.folder, capture_output=True, text=True, check=False)
        self.assertEqual((again.returncode, again.stdout.count("y[6] is")), (1, 1), again.stderr)

    def test_a_cuda_file(self):
        if not self.backends()["cuda"]["built"]:
            self.skipTest("cuda isn't built")
        options = [
            "--set",
            "tol=1e-3",
            "--yours",
            EXAMPLES / "heat_by_hand.cu",
            "--variant=*/yours",
            "--variant=serial",
        ]
        self.passes(EXAMPLES / "heat.c", *options, *BRIEFLY, on=["serial", "cuda"])
        self.assertIn("cuda/yours", self.offbench("list", EXAMPLES / "heat.c", *options[2:4]).stdout)


class BuiltBeforehand(FilesTest):
    def test_by_cmake(self):
        self.program = BUILD / "tests" / "offbench-plate"
        self.passes("plate", "--set", "n=20", *BRIEFLY)
        self.assertIn("tol=1e-3", self.offbench("list").stdout)

    def test_as_a_bundle_has_them(self):
        programs = self.folder / "bin"
        programs.mkdir()
        for name in ("offbench", "offbench-worker"):
            shutil.copy(BUILD / name, programs)
        command = [
            BUILD / "offbench-translate",
            "--portable",
            "--backend=serial",
            "--into=bin/offbench-functions/scale",
            "scale.c",
        ]
        subprocess.run(command, cwd=self.folder, check=True)
        self.program = programs.rename(self.folder / "moved") / "offbench"
        for name in ("scale", "scale.c", "scale.c:scale"):
            self.passes(name, *SERIAL, on=["serial"], env={"PATH": ""})
        self.write("scale.c", SCALE + "\n")
        self.refused("check", "scale.c", saying="needs libclang-19-dev")


if __name__ == "__main__":
    unittest.main()
