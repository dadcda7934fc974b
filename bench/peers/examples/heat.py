"""Sweeps until the plate is steady."""

from typing import Any

import numpy as np
from libraries import Compiler, CuPy, Jax, Numba, NumbaCuda, Torch, Ways

from . import Example

TOL, RATE = 1e-4, 0.125

example = Example(
    "heat",
    (300, 500, 3700),
    lambda n, random: {"u": random.random((n, n))},
    ("u", "result"),
    [f"--set=tol={TOL}"],
    bytes_moved=lambda n, sweeps: 2 * 8 * n * n * (sweeps + 1),
)


def stepped(old: Any, y: int, x: int) -> Any:
    return old[y, x] + RATE * (old[y - 1, x] + old[y + 1, x] + old[y, x - 1] + old[y, x + 1] - 4 * old[y, x])


def settle(sweep: Any, old: Any, new: Any) -> Any:
    """For a `sweep(old, new)` that gives the largest change."""
    sweeps = 1
    while sweep(old, new) > TOL:
        old, new, sweeps = new, old, sweeps + 1
    return new, sweeps


@example.peer(Numba)
def numba(lib: Numba, n: int) -> Ways:
    lib.freedoms = {"contract"}  # it has no sum to reorder, and must match exactly
    prange, step, spare, whole = lib.prange, lib.helper(stepped), lib.zeros((n, n)), lib.helper(settle)

    @lib.helper
    def sweep_row(old: Any, new: Any) -> Any:
        """Doubles that aren't negative are ordered as their bits are, and a maximum of integers is vectorised."""
        bits = 0
        for x in range(1, n - 1):
            new[x] = value = step(old, 1, x)
            bits = max(bits, np.float64(abs(value - old[1, x])).view(np.int64))
        return np.int64(bits).view(np.float64)

    @lib.parallel
    def sweep(old: Any, new: Any) -> Any:
        change = 0.0
        for y in prange(1, n - 1):
            change = max(change, sweep_row(old[y - 1 : y + 2], new[y]))
        return change

    heat = lib.helper(lambda u, spare: whole(sweep, u, spare))
    yield "prange over rows", lambda u: heat(u, lib.restore(spare, u))


@example.peer(CuPy)
def cupy(lib: CuPy, n: int) -> Ways:
    code = f"""
        const int y = int(i) / {n}, x = int(i) % {n};
        if (y > 0 && y < {n - 1} && x > 0 && x < {n - 1}) {{
            const double around = from[i - {n}] + from[i + {n}] + from[i - 1] + from[i + 1];
            const double value = from[i] + {RATE} * (around - 4 * from[i]), difference = fabs(value - from[i]);
            to[i] = value;
            if (difference > change[0])  // doubles that aren't negative are ordered as their bits are
                atomicMax((unsigned long long *)&change[0], (unsigned long long)__double_as_longlong(difference));
        }}"""
    kernel, change = (
        lib.xp.ElementwiseKernel("raw float64 from", "raw float64 to, raw float64 change", code),
        lib.zeros(1),
    )

    def sweep(old: Any, new: Any) -> Any:
        change.fill(0)
        kernel(old, new, change, size=n * n)
        return change.item()

    yield "ElementwiseKernel", lambda u: settle(sweep, u, u.copy())


@example.peer(Torch, Jax)
def compiled(lib: Compiler, n: int) -> Ways:
    def sweep(old: Any) -> Any:
        around = old[:-2, 1:-1] + old[2:, 1:-1] + old[1:-1, :-2] + old[1:-1, 2:]
        new = old + RATE * lib.pad(around - 4 * old[1:-1, 1:-1])
        return new, abs(new - old).max() <= TOL

    yield "compiled", lib.until(sweep)


@example.peer(NumbaCuda)
def numba_cuda(lib: NumbaCuda, n: int) -> Ways:
    cuda, block, step, largest = lib.cuda, lib.block, lib.helper(stepped), lib.across_block(lambda a, b: max(a, b))
    spare, change, none = lib.zeros((n, n)), lib.zeros(1), lib.zeros(1)

    @lib.over((n - 2) * block)
    def kernel(old: Any, new: Any, change: Any) -> None:
        y, most = cuda.blockIdx.x + 1, 0.0
        for x in range(1 + cuda.threadIdx.x, n - 1, block):
            new[y, x] = value = step(old, y, x)
            most = max(most, abs(value - old[y, x]))
        most = largest(most)
        if cuda.threadIdx.x == 0:
            cuda.atomic.max(change, 0, most)

    def sweep(old: Any, new: Any) -> Any:
        kernel(old, new, lib.restore(change, none))
        return change[0]

    yield "a block for each row", lambda u: settle(sweep, u, lib.restore(spare, u))
