"""One addition to every word of 256-byte records, by CUB. nvcc builds records_cub.cu when it is raced."""

import ctypes
import shutil
import subprocess
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any, Optional

import numpy as np
from race import Form, MissingPeerError, Race


def require(status: int) -> None:
    if status:
        raise MissingPeerError(f"CUDA reports error {status}")


def cub_forms(words: Any, folder: Path) -> Iterator[Form]:
    if not shutil.which("nvcc") or not shutil.which("nvidia-smi"):
        raise MissingPeerError("there is no nvcc, or no NVIDIA driver")
    source, built = Path(__file__).with_name("records_cub.cu"), folder / "records_cub.so"
    command = [
        "nvcc",
        "-O3",
        "-std=c++17",
        "-arch=native",
        "-shared",
        "-Xcompiler=-fPIC",
        str(source),
        "-o",
        str(built),
    ]
    if subprocess.run(command, check=False).returncode:
        raise MissingPeerError("nvcc can't build it; DeviceTransform needs CUDA 12.8")
    library = ctypes.CDLL(str(built))

    def fetch(_: None) -> Any:
        result = np.empty_like(words)
        require(library.download(ctypes.c_void_p(result.ctypes.data)))
        return result

    for name, function in [("DeviceTransform", library.transform), ("DeviceFor", library.for_each)]:
        require(library.upload(ctypes.c_void_p(words.ctypes.data), ctypes.c_size_t(words.size)))
        yield Form(name, partial(lambda call: require(call()), function), fetch)


def fault(got: Any, expected: Path) -> Optional[str]:
    wrong = np.count_nonzero(got != np.fromfile(expected, "<u4"))
    return f"{wrong} words differ" if wrong else None


def races(folder: Path, small: bool) -> Iterator[Race]:
    count = 1000 if small else 2**22
    words = np.random.default_rng(1).integers(0, 2**32, 64 * count, np.uint32)
    words.tofile(folder / "records.bin")
    yield Race(
        "records",
        f"{count:,} records, fields=all",
        ["--input=records.bin", "--set=fields=all", "--set=work=0"],
        ["[!s]*/plain"],
        ["--output", "expected.bin"],
        fault,
        {"CUB": partial(cub_forms, words, folder)},
    )
