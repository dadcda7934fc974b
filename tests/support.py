"""What the tests of the command line share. CTest sets the two variables that it reads."""

import array
import ast
import gzip
import json
import os
import struct
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

BUILD = Path(os.environ["OFFBENCH_BUILD"])
OFFBENCH = BUILD / "offbench"
BROKEN = BUILD / "tests" / "offbench-broken"
SOURCE = Path(__file__).resolve().parents[1]
RELEASED = SOURCE / "tests" / "cli" / "released-0.1.0.json.gz"  # a GPU run of stencil, as that release wrote it
RECORDED = {path.name.removesuffix(".json.gz"): path for path in sorted(SOURCE.glob("results/*.json.gz"))}
TYPECODES = {"<f4": "f", "<f8": "d", "<i2": "h", "<u2": "H", "<i4": "i", "<i8": "q", "|u1": "B"}


def data_folder():
    """The public data files. Without them the whole test file is reported as skipped."""
    folder = os.environ.get("OFFBENCH_DATA")
    if not folder or not Path(folder).is_dir():
        print("skipped: configure with -DOFFBENCH_DATA_DIR=FOLDER")
        sys.exit(77)
    return Path(folder)


def settings(**values):
    return [word for key, value in values.items() for word in ("--set", f"{key}={value}")]


def write_npy(path, shape, values, descr="<f4"):
    header = repr({"descr": descr, "fortran_order": False, "shape": tuple(shape)}).encode() + b"\n"
    body = array.array(TYPECODES[descr], values).tobytes()
    Path(path).write_bytes(b"\x93NUMPY\x01\x00" + struct.pack("<H", len(header)) + header + body)


def read_npy(path):
    """The shape, and the values in C order."""
    content = Path(path).read_bytes()
    end = 10 + struct.unpack_from("<H", content, 8)[0]
    header = ast.literal_eval(content[10:end].decode())
    return header["shape"], array.array(TYPECODES[header["descr"]], content[end:])


def load_results(path):
    """Fails on anything that isn't strict JSON."""

    def refuse(name):
        raise ValueError(f"{name} isn't JSON")

    with (gzip.open if Path(path).suffix == ".gz" else open)(path, "rt", encoding="utf-8") as file:
        return json.load(file, parse_constant=refuse)


def python_with(*modules):
    """Debian's packages serve Debian's Python, which may not be this one. Without them the test is skipped."""
    for python in filter(os.path.exists, (sys.executable, "/usr/bin/python3")):
        probe = f"import importlib.util as u; exit(not all(map(u.find_spec, {modules})))"
        if subprocess.run([python, "-c", probe], check=False).returncode == 0:
            return python
    raise unittest.SkipTest(f"no Python here has {', '.join(modules)}")


class CommandTest(unittest.TestCase):
    """Each test runs the program in a folder of its own, self.folder."""

    program = OFFBENCH

    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def offbench(self, *arguments, code=0, env=None):
        done = subprocess.run(
            [self.program, *map(str, arguments)],
            cwd=self.folder,
            env={**os.environ, **(env or {})},
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            check=False,
        )
        self.assertEqual(done.returncode, code, done.stdout + done.stderr)
        return done

    def refused(self, *arguments, saying):
        self.assertIn(saying, self.offbench(*arguments, code=2).stderr)

    def results(self, *arguments, code=0, env=None):
        """The result file of `offbench run`."""
        self.offbench("run", *arguments, "--out", "run.json", code=code, env=env)
        return load_results(self.folder / "run.json")

    def save(self, name, run):
        (self.folder / name).write_text(json.dumps(run))
        return name

    def variants(self, workload):
        """The names of those that can run here."""
        listed = json.loads(self.offbench("list", "--json").stdout)["workloads"]
        (entry,) = [each for each in listed if each["name"] == workload]
        return [variant["name"] for variant in entry["variants"] if variant["available"]]

    def require_formats(self, *names):
        """Skips the test in a build that lacks one of these file formats' libraries."""
        built = (BUILD / "generated" / "build_info.h").read_text()
        for name in names:
            if f'{{"{name}", "yes"}}' not in built:
                self.skipTest(f"this build can't read {name}")

    def backends(self):
        return json.loads(self.offbench("list", "--json").stdout)["backends"]
