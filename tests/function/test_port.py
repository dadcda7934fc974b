"""`offbench port`: each example's port as a stand-alone program, when a port runs, and what it refuses.

Each example is ported once, and a few are also built by their own commands. OFFBENCH_PORTS=all does that with every way
of every loop, on all three backends.
"""

import os
import re
import shutil
import subprocess
import unittest

from function_support import EXAMPLES, PROGRAMS, FunctionTest, require_translator
from port_support import driver, ways_of, with_variant
from support import RECORDED, load_results, settings

require_translator()

EVERYTHING = os.environ.get("OFFBENCH_PORTS") == "all"
BY_COMMAND = {"cg": "omp-target", "heat": "cuda", "matmul": "omp"}
QUICKLY = ["--variant=serial", "--scenario=resident", "--no-search"]
TWICE = """#include <stdio.h>
#define count 7
#define lane(x) (x)
static int twice(int n, const int from[n], int to[n]) {
    int total = 0;
#pragma omp parallel for reduction(+ : total)
    for (int i = 0; i < n; i++) total += to[i] = lane(2) * from[i];
    return total;
}
int main(void) {
    int a[count] = {1, 2, 3, 4, 5, 6, 7}, b[count];
    printf("%d", twice(count, a, b));
    printf(" %d", twice(2, a, b));
    printf(" %d %d\\n", twice(count, a, a), b[6]);
}
"""


class PortTest(FunctionTest):
    def shell(self, command):
        env = {**os.environ, "OMP_NUM_THREADS": "2"}
        done = subprocess.run(
            command, shell=True, cwd=self.folder, env=env, capture_output=True, text=True, check=False
        )
        self.assertEqual(done.returncode, 0, command + "\n" + done.stderr)
        return done.stdout

    def command_of(self, port):
        return re.search(r"(?m)^//     (.*)", (self.folder / port).read_text())[1]

    def port(self, source, run, variant, choices, *options):
        backend = variant.split("/")[0]
        name = run["cases"][0]["workload"]
        out = f"port.{'cu' if backend == 'cuda' else 'c'}"
        results = self.save("made-up.json", with_variant(run, name, variant, choices))
        done = self.offbench("port", source, results, "--out", out, "--backend", backend, "--threads=2", *options)
        self.assertIn(f"Its loops run as {variant} did", done.stdout)
        return out


class Examples(PortTest):
    def stand_alone(self, source, port):
        """Whatever the command in its first comment builds; and for C, its own path under plain -fopenmp."""
        self.write("main.c", driver(source, source.stem))
        expected = self.shell(f"cc -O1 -w main.c {source} -lm -o original && cc -w -c main.c && ./original").split()
        command = self.command_of(port)
        builds = [] if port.endswith(".cu") else [f"cc -O1 -w -fopenmp -DOB_USE_PORT=1 main.o {port}"]
        can_build = shutil.which(command.split()[0]) and "--offload-arch=native" not in command
        if can_build and (EVERYTHING or source.stem in BY_COMMAND):
            rest = f"cc -c -w -D{source.stem}=replaced {source} -o rest.o && nvcc -Xcompiler=-fopenmp rest.o"
            link = rest if port.endswith(".cu") else command.removesuffix(f"-c {port}")
            builds.append(f"{command} && {link} main.o port.o")
        for build in builds:
            found = self.shell(f"{build} -lm -o ported && ./ported").split()
            self.assertEqual(len(found), len(expected))
            for own, other in zip(found, expected):
                self.assertAlmostEqual(float(own), float(other), delta=1e-4 * abs(float(other)), msg=build)

    def test_each_stands_alone(self):
        backends = ["omp-target", "omp", "cuda"]
        for number, source in enumerate(sorted(EXAMPLES.glob("*.c"))):
            options = re.search(r"//     offbench run \S+(.*)", source.read_text())[1]
            options = [word.strip("'") for word in re.findall(r"'.*?'|\S+", options)]
            run = self.results(source, *options, *QUICKLY, "--sweep=steps=1")
            listed = self.offbench("list", source).stdout
            strategies = ["tuned", "resident"] if "/resident" in listed else ["tuned"]
            ports = []
            for backend in backends:
                loops = ways_of(listed, "CPU" if backend == "omp" else "GPU")
                for way in range(max(map(len, loops))):
                    choices = [ways[min(way, len(ways) - 1)] for ways in loops]
                    ports += [(f"{backend}/{strategy}", choices) for strategy in strategies]
            if not EVERYTHING:
                backend = BY_COMMAND.get(source.stem, backends[number % 2])
                ports = [each for each in ports if each[0].startswith(f"{backend}/")][-1:]
            for variant, choices in ports:
                with self.subTest(source.name, variant=variant, choices=choices):
                    self.stand_alone(source, self.port(source, run, variant, choices))

    def test_each_construct(self):
        names = ["sharing", "language", "serial_code", "loop_forms", "maths"]
        backends = ["omp", "cuda", "omp-target"]
        for number, name in enumerate(names if EVERYTHING else names[:3]):
            source = f"{PROGRAMS}/subset.c:{name}"
            given = settings(delete=1, operator=-3) if name == "language" else []
            self.results(source, *given, *QUICKLY)
            for backend in backends if EVERYTHING else [backends[number % 3]]:
                with self.subTest(name, backend=backend):
                    out = "port.cu" if backend == "cuda" else "port.c"
                    self.offbench("port", source, "run.json", "--out", out, "--backend", backend, "--threads=2")


class Choosing(PortTest):
    def setUp(self):
        super().setUp()
        self.run_ = self.results(self.write("twice.c", TWICE), *QUICKLY)

    def test_without_a_gpu_it_takes_default_shapes_and_says_so(self):
        done = self.offbench("port", "twice.c", "run.json", "--out", "port.c")
        self.assertIn("no GPU, so its loops have default shapes", done.stdout)
        self.assertIn("#pragma omp target", (self.folder / "port.c").read_text())
        for compiler in ("cc", self.command_of("port.c").split()[0]):
            for flags in ("", "-DOB_USE_PORT=1 -Wno-unused-function"):
                built = f"{compiler} -Wall -Werror -fopenmp {flags} port.c -o port"
                self.assertEqual(self.shell(f"{built} && KMP_WARNINGS=0 ./port"), "56 6 56 14\n")

    def test_an_openmp_port_keeps_a_gpus_square_roots_exact(self):
        self.write("twice.c", "#include <math.h>\n" + TWICE.replace("lane(2)", "(int)sqrtf(4 + i / 9)"))
        self.results("twice.c", *QUICKLY)
        self.offbench("port", "twice.c", "run.json", "--out", "port.c")
        self.assertIn("#define sqrtf(x) __nvvm_sqrt_rn_f(x)", (self.folder / "port.c").read_text())

    def test_the_original_runs_below_the_threshold_and_where_arrays_overlap(self):
        """The recorded run of a built-in workload, under this function's name, has a threshold to take."""
        run = load_results(RECORDED["tasks"])
        usual = {"graph": "uniform", "degree": 16, "kinds": 24}
        for key in ("cases", "verdicts"):
            run[key] = [each for each in run[key] if usual.items() <= each["params"].items()]
        source = TWICE.replace("int n, const int from[n], int to[n]", "int nodes, const int from[nodes], int to[nodes]")
        self.write("twice.c", source.replace("i < n", "i < nodes"))
        run["context"]["functions"] = {"tasks": self.results("twice.c", *QUICKLY)["context"]["functions"]["twice"]}
        for each in run["cases"] + run["verdicts"]:
            each["params"] = {key: value for key, value in each["params"].items() if key not in usual}
        self.offbench("port", "twice.c", self.save("gpu.json", run), "--out", "port.c")
        text = (self.folder / "port.c").read_text()
        threshold = int(re.search(r"OB_USE_PORT .*nodes >= (\d+)", text)[1])
        wins = {
            (verdict["winner"], verdict["params"]["nodes"] >= threshold)
            for verdict in run["verdicts"]
            if (verdict["scenario"], verdict["host_memory"], verdict["params"]["steps"])
            == ("round-trip", "pageable", 1)
        }
        self.assertEqual(wins - {("tie", False), ("tie", True)}, {("cpu", False), ("gpu", True)})
        # With a threshold of 3, a GPU that is always there, and a word each time that it is used.
        text = text.replace(f">= {threshold}", ">= 3").replace("return omp_get_num_devices() > 0", "return true")
        self.write("port.c", text.replace("ob_copy_in(ob_arrays,", 'printf("gpu:"), ob_copy_in(ob_arrays,'))
        self.assertEqual(self.shell("cc -fopenmp port.c -o port && ./port"), "gpu:56 6 56 14\n")

    def test_it_replaces_no_file(self):
        os.symlink("twice.c", self.folder / "link.c")
        for out in ("twice.c", "link.c"):
            self.refused("port", "twice.c", "run.json", "--out", out, saying="part of the input")
        self.write("port.c", "// mine\n")
        self.offbench("port", "twice.c", "run.json", "--out", "port.c", "--backend=omp")
        self.assertEqual((self.folder / "port.c.1").read_text(), "// mine\n")
        self.assertEqual((self.folder / "twice.c").read_text(), TWICE)

    def test_a_port_that_fails_the_check_is_not_written(self):
        clang = self.command_of(
            self.port("twice.c", self.run_, "omp/tuned", ["twice.c:6: a share for each thread"])
        ).split()[0]
        planting = "grep -qs OB_USE_PORT translated0.c && sed -i 's/2 \\* from/3 * from/' translated0.c"
        self.write("clang", f'#!/bin/sh\n{planting}\nexec {clang} "$@"\n')
        (self.folder / "clang").chmod(0o755)
        env = {"OFFBENCH_CLANG": str(self.folder / "clang")}
        done = self.offbench("port", "twice.c", "run.json", "--out=wrong.c", "--backend=omp", code=1, env=env)
        self.assertIn("wrong.c wasn't written", done.stderr)
        self.assertFalse((self.folder / "wrong.c").exists())

    def test_refusals(self):
        port = ["port", "twice.c", "run.json", "--out"]
        self.refused(*port, "port.cu", "--backend=omp", saying="ends in .c")
        self.refused(*port, "port.txt", saying="ends in .c")
        self.refused(*port, "port.c", "--backend=metal", saying="backend")
        self.refused("port", "twice.c", "run.json", saying="--out FILE")
        self.refused("port", "twice.c", RECORDED["tasks"], "--out=port.c", saying="isn't among the functions")
        made_up = self.save("other.json", with_variant(self.run_, "twice", "omp/tuned", ["twice.c:6: by magic"]))
        self.refused("port", "twice.c", made_up, "--out=port.c", "--backend=omp", saying="run it again")
        self.write("twice.c", TWICE.replace("lane(2)", "3"))
        self.refused(*port, "port.c", saying="has changed since")


if __name__ == "__main__":
    unittest.main()
