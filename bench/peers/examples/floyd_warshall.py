"""Shortest paths, with a pass over the matrix for each vertex."""

from typing import Any

import numpy as np
from libraries import Compiler, CuPy, Jax, Numba, NumbaCuda, Torch, Ways

from . import Example

example = Example(
    "floyd_warshall",
    (400, 600, 2500),
    lambda n, random: {"distance": random.integers(1, 1000, (n, n), np.int32)},
    ("distance",),
)


@example.peer(Numba)
def numba(lib: Numba, n: int) -> Ways:
    prange = lib.prange

    @lib.parallel
    def floyd_warshall(distance: Any) -> Any:
        for k in range(n):
            onward = distance[k].copy()  # or the compiler's test for overlap would choose its scalar loop
            for i in prange(n):
                row, there = distance[i], distance[i, k]
                for j in range(n):
                    row[j] = min(row[j], np.int32(there + onward[j]))
        return (distance,)

    yield "prange over rows", floyd_warshall


@example.peer(CuPy)
def cupy(lib: CuPy, n: int) -> Ways:
    code = f"""
        const int row = int(i) / {n} * {n}, through = distance[row + k] + distance[k * {n} + int(i) - row];
        if (through < distance[i])
            distance[i] = through;"""
    relax = lib.xp.ElementwiseKernel("int32 k", "raw int32 distance", code)

    def floyd_warshall(distance: Any) -> Any:
        for k in range(n):
            relax(k, distance, size=n * n)
        return (distance,)

    yield from lib.and_graph("ElementwiseKernel", floyd_warshall)


@example.peer(Torch, Jax)
def compiled(lib: Compiler, n: int) -> Ways:
    relax = lib.loop(n, lambda k, distance: lib.xp.minimum(distance, distance[:, k] + distance[k]))
    yield from lib.and_graph("compiled", lambda distance: (relax(distance),))


@example.peer(NumbaCuda)
def numba_cuda(lib: NumbaCuda, n: int) -> Ways:
    cuda = lib.cuda

    @lib.over(n, n)
    def relax(distance: Any, k: int) -> None:
        j, i = cuda.grid(2)
        if i < n and j < n and distance[i, k] + distance[k, j] < distance[i, j]:
            distance[i, j] = distance[i, k] + distance[k, j]

    def floyd_warshall(distance: Any) -> Any:
        for k in range(n):
            relax(distance, k)
        return (distance,)

    yield "a thread for each pair", floyd_warshall
