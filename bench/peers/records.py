"""One addition to every word of 256-byte records, by CUB. nvcc 12.8 builds records_cub.cu when it is raced."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any, Optional

import numpy as np
from libraries import Nvcc, Ways
from race import Entry, Peer, Race


def cub(folder: Path, lib: Nvcc) -> Ways:
    call = lib.build(Path(__file__).with_name("records_cub.cu"), folder)
    yield "DeviceTransform", lambda words: call("transform", words, words.size) or (words,)
    yield "DeviceFor", lambda words: call("for_each", words, words.size) or (words,)


def fault(got: list[Any], expected: Path, _: Entry) -> Optional[str]:
    wrong = np.count_nonzero(got[0] != np.fromfile(expected, "<u4"))
    return f"{wrong} words differ" if wrong else None


def races(folder: Path, small: bool) -> Iterator[Race]:
    count = 1000 if small else 2**22
    words = np.random.default_rng(1).integers(0, 2**32, 64 * count, np.uint32)
    words.tofile(folder / "records.bin")
    yield Race(
        "records",
        f"{count:,} records, fields=all",
        ["records", "--input=records.bin", "--set=fields=all", "--set=work=0", "--set=steps=1"],
        ["[!s]*/plain"],
        ["--output", "expected.bin"],
        [words],
        fault,
        [Peer("CUB", Nvcc, partial(cub, folder))],
        changed=[0],
    )
