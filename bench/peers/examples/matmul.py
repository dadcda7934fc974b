"""The product of square float32 matrices, without tensor cores."""

from typing import Any

import numpy as np
from libraries import Blas, CuPy, Jax, Library, Numba, NumbaCuda, Torch, Ways

from . import Example

example = Example(
    "matmul",
    (600, 2600, 4000),
    lambda n, random: {name: random.random((n, n), np.float32) for name in "AB"},
    ("C",),
    ["--extent=A=m*k", "--extent=B=k*n", "--extent=C=m*n"],
    tolerance=1e-5,
)


@example.peer(Numba)
def numba(lib: Numba, n: int) -> Ways:
    prange, c, band, depth = lib.prange, lib.zeros((n, n), np.float32), 32, 64

    @lib.helper
    def add_tile(a: Any, b: Any, c0: Any, c1: Any, c2: Any, c3: Any) -> None:
        """Four rows of C gain four rows of B, with the 16 factors in registers."""
        f0, f1 = (a[0, 0], a[0, 1], a[0, 2], a[0, 3]), (a[1, 0], a[1, 1], a[1, 2], a[1, 3])
        f2, f3 = (a[2, 0], a[2, 1], a[2, 2], a[2, 3]), (a[3, 0], a[3, 1], a[3, 2], a[3, 3])
        for j in range(n):
            b0, b1, b2, b3 = b[0, j], b[1, j], b[2, j], b[3, j]
            c0[j] = c0[j] + f0[0] * b0 + f0[1] * b1 + f0[2] * b2 + f0[3] * b3
            c1[j] = c1[j] + f1[0] * b0 + f1[1] * b1 + f1[2] * b2 + f1[3] * b3
            c2[j] = c2[j] + f2[0] * b0 + f2[1] * b1 + f2[2] * b2 + f2[3] * b3
            c3[j] = c3[j] + f3[0] * b0 + f3[1] * b1 + f3[2] * b2 + f3[3] * b3

    @lib.helper
    def fill_band(a: Any, b: Any, c: Any) -> None:
        rows, terms = len(a) // 4 * 4, n // 4 * 4
        c[:] = 0
        for first in range(0, terms, depth):
            for i in range(0, rows, 4):
                for k in range(first, min(first + depth, terms), 4):
                    add_tile(a[i:, k:], b[k:], c[i], c[i + 1], c[i + 2], c[i + 3])
        for i in range(len(a)):
            for k in range(terms if i < rows else 0, n):
                for j in range(n):
                    c[i, j] += a[i, k] * b[k, j]

    @lib.parallel
    def matmul(a: Any, b: Any, c: Any) -> Any:
        for i in prange(-(-n // band)):
            fill_band(a[i * band : (i + 1) * band], b, c[i * band : (i + 1) * band])
        return (c,)

    yield "tiles", lambda a, b: matmul(a, b, c)


@example.peer(Blas, name="OpenBLAS")
@example.peer(CuPy, name="cuBLAS")
@example.peer(Torch)
def blas(lib: Library, n: int) -> Ways:
    c = lib.zeros((n, n), np.float32)
    yield f"{lib.name}'s matmul", lambda a, b: (lib.xp.matmul(a, b, out=c),)


@example.peer(Jax)
def jax(lib: Jax, n: int) -> Ways:
    yield "JAX's matmul", lambda a, b: (a @ b,)


@example.peer(NumbaCuda)
def numba_cuda(lib: NumbaCuda, n: int) -> Ways:
    cuda, c, side, own = lib.cuda, lib.zeros((n, n), np.float32), int(lib.block**0.5), 4
    tile = side * own

    def kernel(a: Any, b: Any, c: Any) -> None:
        left = cuda.shared.array((tile, side), np.float32)
        top = cuda.shared.array((side, tile), np.float32)
        sums, x, y = cuda.local.array((own, own), np.float32), cuda.threadIdx.x, cuda.threadIdx.y
        row, column = cuda.blockIdx.y * tile + y, cuda.blockIdx.x * tile + x
        for u in range(own):
            for v in range(own):
                sums[u, v] = 0
        for first in range(0, n, side):
            for u in range(own):
                i, j = row + u * side, column + u * side
                left[y + u * side, x] = a[i, first + x] if i < n and first + x < n else np.float32(0)
                top[y, x + u * side] = b[first + y, j] if j < n and first + y < n else np.float32(0)
            cuda.syncthreads()
            for k in range(side):
                for u in range(own):
                    for v in range(own):
                        sums[u, v] += left[y + u * side, k] * top[k, x + v * side]
            cuda.syncthreads()
        for u in range(own):
            for v in range(own):
                if row + u * side < n and column + v * side < n:
                    c[row + u * side, column + v * side] = sums[u, v]

    launch = cuda.jit(kernel)[(-(-n // tile),) * 2, (side, side)]
    yield "tiles in shared memory and registers", lambda a, b: launch(a, b, c) or (c,)
