"""An even number of leapfrog steps in a cube."""

from typing import Any

import numpy as np
from libraries import Compiler, CuPy, Jax, Numba, NumbaCuda, Torch, Ways

from . import Example

STEPS, COURANT = 10, 0.5
COURANT_32, TWO, SIX = (np.float32(x) for x in (COURANT, 2, 6))

example = Example(
    "wave",
    (160, 290, 540),
    lambda n, random: {name: random.random((n, n, n), np.float32) for name in ("speed", "before", "now")},
    ("before", "now"),
    [f"--set=steps={STEPS}"],
    tolerance=1e-5,
    bytes_moved=lambda n, _: 4 * 4 * n**3 * STEPS,
)


def leap_at(speed: Any, u: Any, before: Any, z: int, y: int, x: int) -> None:
    around = u[z - 1, y, x] + u[z + 1, y, x] + u[z, y - 1, x] + u[z, y + 1, x] + u[z, y, x - 1] + u[z, y, x + 1]
    c = COURANT_32 * speed[z, y, x]
    before[z, y, x] = TWO * u[z, y, x] - before[z, y, x] + c * c * (around - SIX * u[z, y, x])


def leaps(leap: Any) -> Any:
    """For a `leap(speed, now, before)` that overwrites `before`."""

    def wave(speed: Any, before: Any, now: Any) -> Any:
        for _ in range(STEPS // 2):
            leap(speed, now, before)
            leap(speed, before, now)
        return before, now

    return wave


@example.peer(Numba)
def numba(lib: Numba, n: int) -> Ways:
    prange, at = lib.prange, lib.helper(leap_at)

    @lib.parallel
    def leap(speed: Any, now: Any, before: Any) -> None:
        for z in prange(1, n - 1):
            for y in range(1, n - 1):
                for x in range(1, n - 1):
                    at(speed, now, before, np.int64(z), y, x)

    yield "prange over planes", leaps(leap)


@example.peer(CuPy)
def cupy(lib: CuPy, n: int) -> Ways:
    code = f"""
        const int at = i, x = at % {n}, y = at / {n} % {n}, z = at / {n * n};
        if (min(x, min(y, z)) > 0 && max(x, max(y, z)) < {n - 1}) {{
            const float around = u[at - {n * n}] + u[at + {n * n}] + u[at - {n}] + u[at + {n}] + u[at - 1] + u[at + 1];
            const float c = {COURANT}f * speed;
            before = 2 * u[at] - before + c * c * (around - 6 * u[at]);
        }}"""
    leap = lib.xp.ElementwiseKernel("float32 speed, raw float32 u", "float32 before", code)
    yield from lib.and_graph("ElementwiseKernel", leaps(leap))


@example.peer(Torch, Jax)
def compiled(lib: Compiler, n: int) -> Ways:
    inner = (slice(1, -1),) * 3

    def leapt(speed: Any, u: Any, before: Any) -> Any:
        around = u[:-2, 1:-1, 1:-1] + u[2:, 1:-1, 1:-1] + u[1:-1, :-2, 1:-1] + u[1:-1, 2:, 1:-1]
        around, c = around + u[1:-1, 1:-1, :-2] + u[1:-1, 1:-1, 2:], COURANT * speed[inner]
        return 2 * u[inner] - before[inner] + c * c * (around - 6 * u[inner])

    def in_place(speed: Any, now: Any, before: Any) -> Any:
        return lib.assign(before, inner, leapt(speed, now, before))

    def masked(speed: Any, now: Any, before: Any) -> Any:
        return lib.xp.where(lib.pad(lib.xp.ones_like(now[inner])) > 0, lib.pad(leapt(speed, now, before)), before)

    def wave(leap: Any) -> Any:
        def steps(speed: Any, before: Any, now: Any) -> Any:
            for _ in range(STEPS):
                before, now = now, leap(speed, now, before)
            return before, now

        return steps

    yield from lib.and_graph("compiled, in place", wave(lib.compile(in_place)))
    yield from lib.and_graph("compiled, masked", wave(lib.compile(masked)))


@example.peer(NumbaCuda)
def numba_cuda(lib: NumbaCuda, n: int) -> Ways:
    cuda, at = lib.cuda, lib.helper(leap_at)

    @lib.over(n, n, n)
    def leap(speed: Any, now: Any, before: Any) -> None:
        x, y, z = cuda.grid(3)
        if min(x, y, z) > 0 and max(x, y, z) < n - 1:
            at(speed, now, before, z, y, x)

    yield "a thread for each point", leaps(leap)
