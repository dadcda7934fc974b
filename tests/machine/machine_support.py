"""Stand-ins for a machine's tools and libraries."""

import os
import subprocess
from pathlib import Path

from support import BUILD, CommandTest

HERE = Path(__file__).resolve().parent
INSTRUMENTS = BUILD / "tests" / "machine-instruments"


def is_built(backend):
    return f"&ob_{backend.replace('-', '_')}_backend" in (BUILD / "generated" / "backend_info.h").read_text()


class MachineTest(CommandTest):
    def call(self, *command, code=0, **env):
        """Runs with the stand-in tools first on PATH, and without the user's own offbench and CUDA settings."""
        own = {name: value for name, value in os.environ.items() if not name.startswith(("OFFBENCH_", "CUDA_VISIBLE"))}
        own["PATH"] = f"{self.folder / 'bin'}:{own['PATH']}"
        done = subprocess.run(
            list(map(str, command)),
            cwd=self.folder,
            env={**own, **{name: str(value) for name, value in env.items()}},
            capture_output=True,
            text=True,
            check=False,
        )
        self.assertEqual(done.returncode, code, done.stdout + done.stderr)
        return done

    def fields(self, *command, **env):
        return dict(line.split("=", 1) for line in self.call(*command, **env).stdout.splitlines())

    def tool(self, name, script):
        path = self.folder / "bin" / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(f"#!/usr/bin/env bash\n{script}\n")
        path.chmod(0o755)
        return path

    def library(self, source, name, *flags):
        self.call("cc", "-shared", "-fPIC", *flags, HERE / source, "-o", name)
        return self.folder / name

    def install_driver(self, *flags):
        driver = self.library("driver.c", "libcuda.so.1", *flags)
        (self.folder / "libnvidia-ml.so.1").write_bytes(driver.read_bytes())
