"""Seeded input files, over the formats and dialects that the readers take."""

import gzip
import math
import struct
import zlib
from array import array
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from random import Random

from points import between, sides

# By NumPy's name: the code of Python's `array`, NIfTI's number and NRRD's name.
TYPES = {
    "u1": ("B", 2, "uchar"),
    "i2": ("h", 4, "short"),
    "i4": ("i", 8, "int"),
    "f4": ("f", 16, "float"),
    "f8": ("d", 64, "double"),
}
PERIOD = 65521  # after which the values repeat, which is too far for gzip to notice


@dataclass
class Sample:
    path: Path
    reader: str  # as offbench-shapes names it
    workload: str
    form: str  # in words
    options: list[str] = field(default_factory=list)  # that `solve` needs beside the file


def repeated(period: bytes, item_bytes: int, count: int) -> bytes:
    return (period * (count // PERIOD + 1))[: count * item_bytes]


def noise(chance: Random, dtype: str, order: str, count: int) -> bytes:
    values = array(TYPES[dtype][0], list(chance.randbytes(PERIOD)))
    if order == ">":
        values.byteswap()
    return repeated(values.tobytes(), values.itemsize, count)


def npy(descr: str, shape: Sequence[int], values: bytes, fortran: bool = False) -> bytes:
    header = repr({"descr": descr, "fortran_order": fortran, "shape": tuple(shape)}).encode() + b"\n"
    return b"\x93NUMPY\x01\x00" + struct.pack("<H", len(header)) + header + values


def any_npy(chance: Random, shape: Sequence[int]) -> tuple[str, str, bytes]:
    """Like the other writers, returns the extension, the form in words, and the content."""
    dtype, order, fortran = chance.choice(list(TYPES)), chance.choice("<<<>"), chance.random() < 0.25
    content = npy(order + dtype, shape, noise(chance, dtype, order, math.prod(shape)), fortran)
    return ".npy", f"{order}{dtype}{' Fortran' * fortran}", content


def png(chance: Random, shape: Sequence[int]) -> tuple[str, str, bytes]:
    def chunk(body: bytes) -> bytes:
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    bits, channels = chance.choice([8, 16]), chance.choice([1, 3])
    row = shape[1] * channels * bits // 8
    pixels = noise(chance, "u1", "<", shape[0] * row)
    rows = b"".join(b"\0" + pixels[at : at + row] for at in range(0, len(pixels), row))
    head = struct.pack(">IIBBBBB", shape[1], shape[0], bits, channels - 1, 0, 0, 0)
    chunks = [b"IHDR" + head, b"IDAT" + zlib.compress(rows, 1), b"IEND"]
    return ".png", f"{channels}×{bits} bits", b"\x89PNG\r\n\x1a\n" + b"".join(map(chunk, chunks))


def table(chance: Random, shape: Sequence[int], names: Sequence[str] = ()) -> tuple[str, str, bytes]:
    delimiter, end = chance.choice(",,;\t "), chance.choice(["\n", "\r\n"])
    form = chance.choice(["%.0f", "%.6f", "%.6f", "%.17g", "%.18e", '"%.4f"'])
    rows = [
        delimiter.join(form % chance.uniform(3, 1000) for _ in range(shape[1])) + end
        for _ in range(min(shape[0], PERIOD // shape[1] + 2))
    ]
    text = delimiter.join(names) + end * bool(names) + "".join((rows * (shape[0] // len(rows) + 1))[: shape[0]])
    return ".csv", f"{form} {delimiter!r} {end!r}", (text.replace(".", ",") if delimiter == ";" else text).encode()


def nifti(chance: Random, shape: Sequence[int]) -> tuple[str, str, bytes]:
    dtype, order, slope = chance.choice(list(TYPES)), chance.choice("<<<>"), chance.choice([0, 0.5])
    head = bytearray(352)
    struct.pack_into(order + "i", head, 0, 348)
    struct.pack_into(order + "8h", head, 40, 3, *reversed(shape), 1, 1, 1, 1)
    struct.pack_into(order + "3h11f", head, 70, TYPES[dtype][1], 8 * int(dtype[1]), 0, *[1] * 8, 352, slope, 0)
    head[344:348] = b"n+1\0"
    return ".nii", f"{order}{dtype} slope {slope}", bytes(head) + noise(chance, dtype, order, math.prod(shape))


def nrrd(chance: Random, shape: Sequence[int]) -> tuple[str, str, bytes]:
    dtype, sizes = chance.choice(list(TYPES)), " ".join(map(str, reversed(shape)))
    head = f"NRRD0004\ntype: {TYPES[dtype][2]}\ndimension: 3\nsizes: {sizes}\nendian: little\nencoding: raw\n\n"
    return ".nrrd", dtype, head.encode() + noise(chance, dtype, "<", math.prod(shape))


def graph(chance: Random, shape: Sequence[int]) -> tuple[str, str, bytes]:
    nodes, edges = shape
    extension, form, head, line = chance.choice(
        [
            (
                ".mtx",
                "pattern",
                f"%%MatrixMarket matrix coordinate pattern general\n{nodes} {nodes} {edges}\n",
                "%d %d",
            ),
            (".mtx", "real", f"%%MatrixMarket matrix coordinate real general\n{nodes} {nodes} {edges}\n", "%d %d 0.25"),
            (".gr", "DIMACS", f"p sp {nodes} {edges}\n", "a %d %d 7"),
            (".txt", "numbers", "", "%d\t%d"),
            (".csv", "names", "source,target\n", "n%d,n%d"),
        ]
    )
    ends = chance.choices(range(1, nodes + 1), k=2 * edges)
    return extension, form, (head + (line + "\n") * edges % tuple(ends)).encode()


def draw(chance: Random, scale: float, folder: Path) -> Sample:
    workload = chance.choice(["stencil", "stencil", "deposit", "frontier", "tasks"])
    count = between(chance, 1e5, 2e7 * scale)
    reader, options = "array", []
    if workload == "stencil":
        shape = [min(side, 999_999) for side in sides(chance, count, 2, least=2)]  # libpng's limit
        extension, form, content = chance.choice([any_npy, png, table])(chance, shape)  # type: ignore[operator]
    elif workload == "deposit":
        shape = [count // 2, 2]
        extension, form, content = table(chance, shape, "xy") if chance.random() < 0.5 else any_npy(chance, shape)
    elif workload == "frontier":
        shape = [min(side, 32767) for side in sides(chance, count // 4, 3, least=2)]  # NIfTI 1's limit
        extension, form, content = chance.choice([any_npy, nifti, nrrd])(chance, shape)
        seeds = folder / "seeds.npy"
        seeds.write_bytes(npy("|u1", shape, b"\1" + bytes(math.prod(shape) - 2) + b"\2"))
        reader, options = "volume", ["--seeds", str(seeds)]
    else:
        shape = [count // 8 // between(chance, 2, 30), count // 8]
        extension, form, content = graph(chance, shape)
        reader = "graph"
    if extension not in (".png", ".nrrd") and chance.random() < 0.2:
        extension, content = extension + ".gz", gzip.compress(content, 1)
    path = folder / f"input{extension}"
    path.write_bytes(content)
    return Sample(path, reader, workload, f"{workload} {'×'.join(map(str, shape))} {extension} {form}", options)
