"""One deposit of resting particles on 50×300 nodes, in JAX and CuPy."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any, Optional

import numpy as np
from gpus import open_cupy, open_jax
from race import Form, Race

NX, NY = 50, 300
# Spreading the additions over copies of the grid is the usual cure for their collisions.
COPIES = (1, 64)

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


def jax_forms(positions: Any) -> Iterator[Form]:
    jax = open_jax()
    jnp, start = jax.numpy, jax.device_put(positions)

    def deposit(copies: int, at: Any) -> Any:
        column, row = jnp.minimum(at[:, 0].astype(int), NX - 2), jnp.minimum(at[:, 1].astype(int), NY - 2)
        u, v = at[:, 0] - column, at[:, 1] - row
        first = (jnp.arange(len(at)) // 256 % copies * NY + row) * NX + column
        grids = jnp.zeros(copies * NY * NX, np.float32)
        for offset, weight in [(0, (1 - u) * (1 - v)), (1, u * (1 - v)), (NX, (1 - u) * v), (NX + 1, u * v)]:
            grids = grids.at[first + offset].add(weight, mode="promise_in_bounds")
        return grids.reshape(copies, NY, NX).sum(0)

    for copies in COPIES:
        whole = jax.jit(partial(deposit, copies))
        yield Form(f"scatter on {copies} grids", partial(lambda f: f(start).block_until_ready(), whole), np.asarray)


def cupy_forms(positions: Any) -> Iterator[Form]:
    cupy = open_cupy()
    start = cupy.asarray(positions)
    kernel = cupy.ElementwiseKernel("raw float32 positions, int32 copies", "raw float32 grids", CUPY_CODE)

    def run(copies: int) -> Any:
        grids = cupy.zeros((copies, NY, NX), np.float32)
        kernel(start, copies, grids, size=len(positions))
        grid = grids.sum(0)
        cupy.cuda.runtime.deviceSynchronize()
        return grid

    for copies in COPIES:
        yield Form(f"atomics on {copies} grids", partial(run, copies), cupy.asnumpy)


def fault(got: Any, expected: Path) -> Optional[str]:
    """The workload's own bound: uniform particles put four times a node's charge in the cells that touch it."""
    grid = np.load(expected)
    error = float((np.abs(got - grid) / (4 * grid + 1)).max())
    return None if error <= 1e-5 else f"a node is off by {error:.3g} a particle"


def races(folder: Path, small: bool) -> Iterator[Race]:
    count = 10**5 if small else 10**8
    positions = np.random.default_rng(1).random((count, 2), np.float32) * np.float32([NX - 1, NY - 1])
    np.save(folder / "particles.npy", positions)
    yield Race(
        "deposit",
        f"{count:,} particles, move=off",
        ["--input=particles.npy", f"--set=domain=0,{NX - 1},0,{NY - 1}", "--set=move=off", "--set=steps=1"]
        + ["--set=boundary=wrap", "--set=distribution=uniform"],
        ["[!s]*/private"],
        ["--output", "expected.npy"],
        fault,
        {"JAX": partial(jax_forms, positions), "CuPy": partial(cupy_forms, positions)},
    )
