"""The diamond with a clamped boundary, in JAX, torch.compile, CuPy and Numba."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any, Optional

import numpy as np
from libraries import Compiler, CuPy, Jax, Library, Numba, Torch, Ways
from race import Entry, Peer, Race

OFFSETS = [(dy, dx) for dy in range(-2, 3) for dx in range(-2, 3) if abs(dy) + abs(dx) <= 2]
TAPS = [(dy, dx, float(np.float32((number + 1) / 91))) for number, (dy, dx) in enumerate(OFFSETS)]


def sum_taps(padded: Any) -> Any:
    height, width = padded.shape[0] - 4, padded.shape[1] - 4
    first, *others = (w * padded[2 + dy : 2 + dy + height, 2 + dx : 2 + dx + width] for dy, dx, w in TAPS)
    return sum(others, first)


def repeated(steps: int, step: Any, buffers: list[Any]) -> Any:
    """For a `step(cells, spare)` that returns the new cells, and may put them in `spare`."""

    def run(cells: Any) -> Any:
        spares = list(buffers)
        for number in range(steps):
            cells = spares[number % 2] = step(cells, spares[number % 2])
        return (cells,)

    return run


def compiled(side: int, steps: int, lib: Compiler) -> Ways:
    xp, buffers = lib.xp, [lib.zeros((side, side), np.float32) for _ in range(2)]
    low, middle, high, whole = slice(0, 2), slice(2, side - 2), slice(side - 2, side), slice(0, side)
    edges = [(low, whole), (middle, low), (middle, high), (high, whole)]

    def clamped(cells: Any, place: tuple[slice, slice]) -> Any:
        rows, columns = (xp.clip(lib.arange(a.stop - a.start + 4) + (a.start - 2), 0, side - 1) for a in place)
        return sum_taps(cells[rows[:, None], columns])

    def padded(cells: Any, _: Any) -> Any:
        if isinstance(lib, Jax):
            return sum_taps(xp.pad(cells, 2, mode="edge"))
        return sum_taps(xp.nn.functional.pad(cells[None], (2, 2, 2, 2), mode="replicate")[0])

    def joined(cells: Any, _: Any) -> Any:
        top, left, right, bottom = (clamped(cells, place) for place in edges)
        return xp.vstack([top, xp.hstack([left, sum_taps(cells), right]), bottom])

    def assigned(cells: Any, spare: Any) -> Any:
        spare = xp.zeros_like(cells) if isinstance(lib, Jax) else spare  # which would be a constant, and be copied
        for place in edges:
            spare = lib.assign(spare, place, clamped(cells, place))
        return lib.assign(spare, (middle, middle), sum_taps(cells))

    for name, step in [
        ("pad and slices", padded),
        ("clamped indices", lambda cells, _: clamped(cells, (whole, whole))),
        ("edges apart, joined", joined),
        ("edges apart, assigned", assigned),
    ]:
        yield from lib.and_graph(name, repeated(steps, lib.compile(step), buffers))

    if isinstance(lib, Torch):  # given views, it writes straight into them
        fill_middle = lib.compile(lambda cells, view: view.copy_(sum_taps(cells)))
        find_edges = lib.compile(lambda cells: [clamped(cells, place) for place in edges])

        def through_views(cells: Any, spare: Any) -> Any:
            fill_middle(cells, spare[middle, middle])
            for place, values in zip(edges, find_edges(cells)):
                spare[place] = values
            return spare

        yield from lib.and_graph("edges apart, into views", repeated(steps, through_views, buffers))


def cupy(side: int, steps: int, lib: CuPy) -> Ways:
    from cupyx.scipy import ndimage

    buffers, weights = [lib.zeros((side, side), np.float32) for _ in range(2)], lib.zeros((5, 5), np.float32)
    for dy, dx, weight in TAPS:
        weights[2 + dy, 2 + dx] = weight
    terms = (
        f"{w}f * grid[min(max(y + {dy}, 0), {side - 1}) * {side} + min(max(x + {dx}, 0), {side - 1})]"
        for dy, dx, w in TAPS
    )
    code = f"const int y = int(i) / {side}, x = int(i) % {side}; cell = {' + '.join(terms)};"
    yield "ndimage.correlate", repeated(steps, lambda a, b: ndimage.correlate(a, weights, b, "nearest"), buffers)
    kernel = lib.xp.ElementwiseKernel("raw float32 grid", "float32 cell", code)
    yield "ElementwiseKernel", repeated(steps, kernel, buffers)


def numba(side: int, steps: int, lib: Numba) -> Ways:
    prange, buffers = lib.prange, [lib.zeros((side, side), np.float32) for _ in range(2)]
    w = np.array([weight for _, _, weight in TAPS], np.float32)

    @lib.helper
    def taps(rows: Any, x0: int, x1: int, x: int, x3: int, x4: int) -> Any:
        a, b, c, d, e = rows
        above = w[0] * a[x] + w[1] * b[x1] + w[2] * b[x] + w[3] * b[x3]
        level = above + w[4] * c[x0] + w[5] * c[x1] + w[6] * c[x] + w[7] * c[x3] + w[8] * c[x4]
        return level + w[9] * d[x1] + w[10] * d[x] + w[11] * d[x3] + w[12] * e[x]

    @lib.helper
    def step_row(old: Any, y: int, new: Any) -> None:
        last = side - 1
        rows = old[max(y - 2, 0)], old[max(y - 1, 0)], old[y], old[min(y + 1, last)], old[min(y + 2, last)]
        for x in range(side - 4):
            new[x + 2] = taps(rows, x, x + 1, x + 2, x + 3, x + 4)
        for x in (0, 1, last - 1, last):
            new[x] = taps(rows, max(x - 2, 0), max(x - 1, 0), x, min(x + 1, last), min(x + 2, last))

    @lib.parallel
    def step(cells: Any, spare: Any) -> Any:
        for y in prange(side):
            step_row(cells, np.int64(y), spare[y])
        return spare

    yield "prange over rows, edges apart", repeated(steps, step, buffers)


def fault(steps: int, got: list[Any], expected: Path, _: Entry) -> Optional[str]:
    """Cells lie in [0, 1), and any order of 13 terms is within 13 roundings a step."""
    error = float(np.abs(got[0] - np.load(expected)).max())
    return None if error <= 13 * 2**-24 * steps else f"a cell is off by {error:.3g}"


def races(folder: Path, small: bool) -> Iterator[Race]:
    side = 100 if small else 8192
    grid = np.random.default_rng(1).random((side, side), np.float32)
    np.save(folder / "grid.npy", grid)
    peers: list[tuple[str, type[Library], Any]] = [("JAX", Jax, compiled), ("torch.compile", Torch, compiled)]
    peers += [("CuPy", CuPy, cupy), ("Numba", Numba, numba)]
    for steps in (1, 48):
        yield Race(
            "stencil",
            f"{side:,}×{side:,}, steps={steps}",
            ["stencil", "--input=grid.npy", "--set=weights=ramp", f"--set=steps={steps}"],
            ["[!s]*/fused"],
            ["--output", f"expected-{steps}.npy"],
            [grid],
            partial(fault, steps),
            [Peer(name, library, partial(ways, side, steps)) for name, library, ways in peers],
        )
