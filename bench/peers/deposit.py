"""One deposit of resting particles on 50×300 nodes, in JAX, CuPy and Numba."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any, Optional

import numpy as np
from libraries import CuPy, Jax, Numba, Ways
from race import Entry, Peer, Race

NX, NY = 50, 300
# Spreading the additions over copies of the grid is the usual cure for their collisions.
COPIES = (1, 64)
ONE = np.float32(1)

CUPY_CODE = f"""
const float x = positions[2 * i], y = positions[2 * i + 1];
const int column = min(int(x), {NX - 2}), row = min(int(y), {NY - 2});
const float u = x - column, v = y - row;
float *corner = &grids[(blockIdx.x % copies * {NY} + row) * {NX} + column];
atomicAdd(corner, (1 - u) * (1 - v));
atomicAdd(corner + 1, u * (1 - v));
atomicAdd(corner + {NX}, (1 - u) * v);
atomicAdd(corner + {NX + 1}, u * v);
"""


def jax(lib: Jax) -> Ways:
    def deposit(copies: int, at: Any) -> Any:
        column, row = (lib.xp.minimum(at[:, k].astype(np.int32), side - 2) for k, side in enumerate((NX, NY)))
        u, v = at[:, 0] - column, at[:, 1] - row
        first = (lib.arange(len(at)) // 256 % copies * NY + row) * NX + column
        grids = lib.xp.zeros(copies * NY * NX, np.float32)
        for offset, weight in [(0, (1 - u) * (1 - v)), (1, u * (1 - v)), (NX, (1 - u) * v), (NX + 1, u * v)]:
            grids = grids.at[first + offset].add(weight, mode="promise_in_bounds")
        return (grids.reshape(copies, NY, NX).sum(0),)

    for copies in COPIES:
        yield f"scatter on {copies} grids", partial(deposit, copies)


def cupy(lib: CuPy) -> Ways:
    kernel = lib.xp.ElementwiseKernel("raw float32 positions, int32 copies", "raw float32 grids", CUPY_CODE)

    def deposit(copies: int, at: Any) -> Any:
        return (kernel(at, copies, lib.xp.zeros((copies, NY, NX), np.float32), size=len(at)).sum(0),)

    for copies in COPIES:
        yield f"atomics on {copies} grids", partial(deposit, copies)


def numba(lib: Numba) -> Ways:
    prange, threads, lanes = lib.prange, lib.threads, 256

    @lib.helper
    def add_share(at: Any) -> Any:
        """Finds some particles' cells and weights in vectors, and then adds them to four sums for each cell."""
        sums = np.zeros((NY * NX, 4), np.float32)
        cells, weights = np.empty(lanes, np.uint32), np.empty((lanes, 4), np.float32)
        for first in range(0, len(at), 2 * lanes):
            some = at[first : first + 2 * lanes]
            for i in range(len(some) // 2):
                x, y = some[2 * i], some[2 * i + 1]
                column, row = min(np.int32(x), np.int32(NX - 2)), min(np.int32(y), np.int32(NY - 2))
                u, v, cells[i] = x - np.float32(column), y - np.float32(row), row * NX + column
                weights[i, 0], weights[i, 1] = (ONE - u) * (ONE - v), u * (ONE - v)
                weights[i, 2], weights[i, 3] = (ONE - u) * v, u * v
            for i in range(len(some) // 2):
                cell = cells[i]
                for corner in range(4):
                    sums[cell, corner] += weights[i, corner]
        return sums.reshape(NY, NX, 4)

    @lib.parallel
    def deposit(at: Any) -> Any:
        grids = np.empty((threads, NY, NX))
        for t in prange(threads):
            sums = add_share(at[t * len(at) // threads : (t + 1) * len(at) // threads].reshape(-1))
            grids[t] = sums[:, :, 0]
            grids[t, :, 1:] += sums[:, :-1, 1]
            grids[t, 1:] += sums[:-1, :, 2]
            grids[t, 1:, 1:] += sums[:-1, :-1, 3]
        return (grids.sum(axis=0),)

    yield "weights in vectors, private grids", deposit


def fault(got: list[Any], expected: Path, _: Entry) -> Optional[str]:
    """The workload's own bound: uniform particles put four times a node's charge in the cells that touch it."""
    grid = np.load(expected)
    error = float((np.abs(got[0] - grid) / (4 * grid + 1)).max())
    return None if error <= 1e-5 else f"a node is off by {error:.3g} a particle"


def races(folder: Path, small: bool) -> Iterator[Race]:
    count = 10**5 if small else 10**8
    positions = np.random.default_rng(1).random((count, 2), np.float32) * np.float32([NX - 1, NY - 1])
    np.save(folder / "particles.npy", positions)
    yield Race(
        "deposit",
        f"{count:,} particles, move=off",
        ["deposit", "--input=particles.npy", f"--set=domain=0,{NX - 1},0,{NY - 1}", "--set=move=off", "--set=steps=1"]
        + ["--set=boundary=wrap", "--set=distribution=uniform"],
        ["[!s]*/private"],
        ["--output", "expected.npy"],
        [positions],
        fault,
        [Peer("JAX", Jax, jax), Peer("CuPy", CuPy, cupy), Peer("Numba", Numba, numba)],
    )
