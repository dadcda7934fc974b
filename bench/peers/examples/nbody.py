"""Steps of all pairs' attraction. A body is a row: its position, velocity and mass.

Each peer may estimate the reciprocal square root, as offbench does.
"""

import math
from typing import Any

import numpy as np
from libraries import Compiler, CuPy, Jax, Numba, NumbaCuda, Torch, Ways

from . import Example

STEPS, DT, SOFTENING = 2, 0.001, 0.1
DT_32, SOFT_32, ZERO = np.float32(DT), np.float32(SOFTENING) ** 2, np.float32(0)

example = Example(
    "nbody",
    (4000, 20000, 110000),
    lambda n, random: {"bodies": random.random(7 * n, np.float32).view("V28")},
    ("bodies",),
    [f"--set=steps={STEPS}"],
    tolerance=1e-6,
)


def pulling(rsqrt: Any) -> Any:
    def pulled(sums: Any, dx: Any, dy: Any, dz: Any, mass: Any) -> Any:
        nearness = rsqrt(SOFT_32 + dx * dx + dy * dy + dz * dz)
        pull = mass * nearness * nearness * nearness
        return sums[0] + pull * dx, sums[1] + pull * dy, sums[2] + pull * dz

    return pulled


@example.peer(Numba)
def numba(lib: Numba, n: int) -> Ways:
    lib.freedoms |= {"afn", "arcp", "ninf", "nsz"}
    add = lib.helper(pulling(lib.helper(lambda x: np.float32(1) / math.sqrt(x))))
    prange, spare = lib.prange, lib.zeros((7, n), np.float32)

    @lib.helper
    def acceleration(columns: Any, i: int) -> Any:
        x, y, z, ax, ay, az = columns[0, i], columns[1, i], columns[2, i], ZERO, ZERO, ZERO
        for j in range(n):
            ax, ay, az = add((ax, ay, az), columns[0, j] - x, columns[1, j] - y, columns[2, j] - z, columns[6, j])
        return ax, ay, az

    @lib.parallel
    def step(bodies: Any, columns: Any) -> None:
        for i in prange(n):
            sums = acceleration(columns, i)
            for k in range(3):
                bodies[i, 3 + k] += DT_32 * sums[k] / np.float32(n)
                bodies[i, k] += DT_32 * bodies[i, 3 + k]

    def nbody(bodies: Any) -> Any:
        for _ in range(STEPS):
            step(bodies, lib.restore(spare, bodies.T))
        return (bodies,)

    yield "transposed, sums in vectors", nbody


@example.peer(CuPy)
def cupy(lib: CuPy, n: int) -> Ways:
    code = f"""
        const float4 *all = (const float4 *)&packed[0], mine = all[i];
        float sums[3] = {{0}};
        for (int j = 0; j < {n}; j++) {{
            const float4 other = all[j];
            const float d[3] = {{other.x - mine.x, other.y - mine.y, other.z - mine.z}};
            const float r2 = {SOFTENING}f * {SOFTENING}f + d[0] * d[0] + d[1] * d[1] + d[2] * d[2];
            const float nearness = rsqrtf(r2), pull = other.w * nearness * nearness * nearness;
            for (int k = 0; k < 3; k++)
                sums[k] += pull * d[k];
        }}
        for (int k = 0; k < 3; k++) {{
            bodies[7 * i + 3 + k] += {DT}f * sums[k] / {n};
            bodies[7 * i + k] += {DT}f * bodies[7 * i + 3 + k];
        }}"""
    step = lib.xp.ElementwiseKernel("raw float32 packed", "raw float32 bodies", code)
    wanted = lib.put(np.array([0, 1, 2, 6]))

    def nbody(bodies: Any) -> Any:
        for _ in range(STEPS):
            step(bodies.take(wanted, axis=1), bodies, size=n)
        return (bodies,)

    yield "a thread for each body", nbody


@example.peer(Torch, Jax)
def compiled(lib: Compiler, n: int) -> Ways:
    rsqrt = lib.jax.lax.rsqrt if isinstance(lib, Jax) else lib.xp.rsqrt

    def step(_: Any, columns: Any) -> Any:
        gaps = [columns[k] - columns[k][:, None] for k in range(3)]
        nearness = rsqrt(sum((gap * gap for gap in gaps), SOFTENING**2))
        pull = columns[6] * nearness * nearness * nearness
        speeds = [columns[3 + k] + DT * (pull * gaps[k]).sum(1) / n for k in range(3)]
        return (*(columns[k] + DT * speeds[k] for k in range(3)), *speeds, columns[6])

    loop = lib.loop(STEPS, step)
    yield from lib.and_graph("compiled", lambda bodies: (lib.xp.stack(loop(tuple(c * 1 for c in bodies.T)), 1),))


@example.peer(NumbaCuda)
def numba_cuda(lib: NumbaCuda, n: int) -> Ways:
    from numba.cuda import libdevice

    cuda, block, spare = lib.cuda, lib.block, lib.zeros((n, 7), np.float32)
    add = lib.helper(pulling(libdevice.rsqrtf))

    @lib.over(n)
    def step(old: Any, bodies: Any) -> None:
        tile, t, i = cuda.shared.array((block, 4), np.float32), cuda.threadIdx.x, min(cuda.grid(1), n - 1)
        x, y, z, sums = old[i, 0], old[i, 1], old[i, 2], (ZERO, ZERO, ZERO)
        for first in range(0, n, block):
            j = min(first + t, n - 1)
            tile[t, 0], tile[t, 1], tile[t, 2] = old[j, 0], old[j, 1], old[j, 2]
            tile[t, 3] = old[j, 6] if first + t < n else ZERO
            cuda.syncthreads()
            for j in range(block):
                sums = add(sums, tile[j, 0] - x, tile[j, 1] - y, tile[j, 2] - z, tile[j, 3])
            cuda.syncthreads()
        for k in range(3 if cuda.grid(1) < n else 0):
            bodies[i, 3 + k] += DT_32 * sums[k] / np.float32(n)
            bodies[i, k] += DT_32 * bodies[i, 3 + k]

    def nbody(bodies: Any) -> Any:
        for _ in range(STEPS):
            step(lib.restore(spare, bodies), bodies)
        return (bodies,)

    yield "tiles in shared memory", nbody
