"""Modified Gram-Schmidt on n columns of 4 n rows. Every peer transposes, so that a column is contiguous."""

import math
from typing import Any

import numpy as np
from libraries import CuPy, Jax, Library, Numba, NumbaCuda, Torch, Ways

from . import Example

example = Example("gram_schmidt", (100, 180, 1200), lambda n, random: {"q": random.random((4 * n, n))}, ("q", "r"))


@example.peer(Numba)
def numba(lib: Numba, n: int) -> Ways:
    prange, threads, columns, r = lib.prange, lib.threads, lib.zeros((n, 4 * n)), lib.zeros((n, n))

    @lib.helper
    def dot(a: Any, b: Any) -> Any:
        total = 0.0
        for i in range(4 * n):
            total += a[i] * b[i]
        return total

    @lib.parallel
    def gram_schmidt(q: Any, columns: Any, r: Any) -> Any:
        for j in prange(n):
            for i in range(4 * n):
                columns[j, i] = q[i, j]
        for k in range(n):
            r[k, k] = norm = math.sqrt(dot(columns[k], columns[k]))
            for i in range(4 * n):
                columns[k, i] /= norm
            for t in prange(threads):  # a column stays with one thread, and in its cache
                for j in range(k + 1 + (np.int64(t) - k - 1) % threads, n, threads):
                    unit, column = columns[k], columns[j]
                    share = dot(unit, column)
                    r[k, j], r[j, k] = share, 0
                    for i in range(4 * n):
                        column[i] -= share * unit[i]
        for i in prange(4 * n):
            for j in range(n):
                q[i, j] = columns[j, i]
        return q, r

    yield "prange over columns", lambda q: gram_schmidt(q, columns, r)


@example.peer(CuPy)
def cupy(lib: CuPy, n: int) -> Ways:
    xp, r = lib.xp, lib.zeros((n, n))
    dots = xp.ReductionKernel("float64 x, float64 y", "float64 z", "x * y", "a + b", "z = a", "0")
    norm = xp.ReductionKernel("float64 x", "float64 z", "x * x", "a + b", "z = sqrt(a)", "0")
    remove = xp.ElementwiseKernel("float64 share, float64 unit", "float64 x", "x -= share * unit;")

    def gram_schmidt(q: Any) -> Any:
        columns = q.T.copy()
        for k in range(n):
            unit, rest = columns[k], columns[k + 1 :]
            unit /= norm(unit, r[k, k : k + 1], keepdims=True)
            if len(rest):
                remove(dots(rest, unit, r[k, k + 1 :], axis=1)[:, None], unit, rest)
        q[...] = columns.T
        return q, r

    yield from lib.and_graph("ReductionKernel", gram_schmidt)


@example.peer(Torch)
def torch(lib: Torch, n: int) -> Ways:
    xp, r = lib.xp, lib.zeros((n, n))

    def gram_schmidt(q: Any) -> Any:
        columns = q.T.contiguous()
        for k in range(n):
            unit, rest = columns[k], columns[k + 1 :]
            unit /= xp.linalg.vector_norm(unit, out=r[k, k])
            rest.addr_(xp.mv(rest, unit, out=r[k, k + 1 :]), unit, alpha=-1)
        return q.copy_(columns.T), r

    yield from lib.and_graph("mv and addr", gram_schmidt)


@example.peer(Jax)
def jax(lib: Jax, n: int) -> Ways:
    xp = lib.xp

    def step(k: Any, state: Any) -> Any:
        (columns, r), j = state, lib.arange(n)[:, None]
        norm = xp.sqrt((columns[k] ** 2).sum())
        unit = columns[k] / norm
        shares = xp.where(j > k, (columns * unit).sum(1, keepdims=True), 0)
        return xp.where(j == k, unit, columns - shares * unit), r.at[k].set(xp.where(j == k, norm, shares).T)

    def gram_schmidt(q: Any) -> Any:
        columns, r = lib.loop(n, step)((q.T, xp.zeros((n, n))))
        return columns.T, r

    yield "masks", gram_schmidt


@example.peer(NumbaCuda)
def numba_cuda(lib: NumbaCuda, n: int) -> Ways:
    cuda, block, total = lib.cuda, lib.block, lib.across_block(lambda a, b: a + b)
    columns, r = lib.zeros((n, 4 * n)), lib.zeros((n, n))

    @lib.over(4 * n, n)
    def transpose(q: Any, columns: Any) -> None:
        i, j = cuda.grid(2)
        if i < 4 * n and j < n:
            columns[j, i] = q[i, j]

    @lib.over(n * block)
    def step(q: Any, columns: Any, r: Any, k: int) -> None:
        """Takes column k out of each later one, and finishes the next."""
        j, share, square = cuda.blockIdx.x, 0.0, 0.0
        if j > k >= 0:
            for i in range(cuda.threadIdx.x, 4 * n, block):
                share += columns[k, i] * columns[j, i]
            r[k, j] = share = total(share)
            for i in range(cuda.threadIdx.x, 4 * n, block):
                columns[j, i] -= share * columns[k, i]
        if j == k + 1:
            for i in range(cuda.threadIdx.x, 4 * n, block):
                square += columns[j, i] * columns[j, i]
            r[j, j] = norm = math.sqrt(total(square))
            for i in range(cuda.threadIdx.x, 4 * n, block):
                q[i, j] = columns[j, i] = columns[j, i] / norm

    def gram_schmidt(q: Any) -> Any:
        transpose(q, columns)
        for k in range(-1, n - 1):
            step(q, columns, r, k)
        return q, r

    yield "a block for each column", gram_schmidt


@example.peer(Library, name="LAPACK", ranked=False)
@example.peer(Torch, name="cuSOLVER", ranked=False)
def householder(lib: Library, n: int) -> Ways:
    def qr(a: Any) -> Any:
        q, r = lib.xp.linalg.qr(a)
        signs = lib.xp.sign(r.diagonal())
        return q * signs, r * signs[:, None]

    yield "blocked Householder", qr
