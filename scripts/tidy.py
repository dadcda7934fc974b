"""Runs clang-tidy on the project's files in a build folder's compilation database.

Usage: python3 scripts/tidy.py BUILD_FOLDER

The database's commands need mending first: clang-tidy reads one compilation, not an offloading driver's
several, and knows none of nvcc's flags.
"""

import json
import os
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

KEPT = ("-D", "-I", "-std=", "-fopenmp-simd", "-fopenmp-version")
# Unrolled kernels have more paths than the analyser can ever finish, and would take most of CI's time.
PATH_BUDGET = ["-Xclang", "-analyzer-config", "-Xclang", "max-nodes=20000"]
CUDA12 = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "offbench" / "cuda12"


def flags_of(entry: dict[str, str], build: Path) -> list[str]:
    words = shlex.split(entry["command"].replace("-isystem ", "-isystem").replace("-isystem=", "-isystem"))
    flags = [word for word in words if word.startswith(KEPT) or word == "-fopenmp"]
    if not entry["file"].endswith(".cu"):
        return flags + [word for word in words if word.startswith("-isystem")]
    # Clang 19 reads CUDA 12's headers, but not 13's. It only needs cuRAND's to exist.
    links = build / "cuda12"  # which CMake makes if the toolkit isn't laid out as Clang wants
    return [
        *flags,
        "-xcuda",
        "--cuda-host-only",
        "-Wno-unknown-cuda-version",
        f"--cuda-path={links if links.is_dir() else CUDA12}",
        f"-isystem{CUDA12}/targets/x86_64-linux/include",
        f"-idirafter{Path(__file__).parent / 'tidy-stubs'}",
    ]


def is_readable(file: Path) -> bool:
    """CUB and cuSPARSE come with the full toolkit alone, whose headers may be too new."""
    if file.suffix != ".cu":
        return True
    return CUDA12.is_dir() and not any(name in file.read_text() for name in ("<cub/", "<cusparse"))


def tidy(build: Path, entry: dict[str, str]) -> bool:
    command = ["clang-tidy-19", "--quiet", entry["file"], "--", *flags_of(entry, build), *PATH_BUDGET]
    done = subprocess.run(command, cwd=entry["directory"], capture_output=True, text=True, check=False)
    if done.returncode != 0:
        print(done.stdout + done.stderr, flush=True)
    return done.returncode == 0


def main() -> int:
    build = Path(sys.argv[1]).resolve()
    entries = {entry["file"]: entry for entry in json.loads((build / "compile_commands.json").read_text())}
    chosen = [entry for file, entry in entries.items() if build not in Path(file).parents and is_readable(Path(file))]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        passed = list(pool.map(partial(tidy, build), chosen))
    print(f"clang-tidy: {sum(passed)} of {len(passed)} files are clean")
    return 0 if passed and all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
