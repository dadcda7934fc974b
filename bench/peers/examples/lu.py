"""LU decomposition, by one update of the rest for each column. The dominant diagonal makes LAPACK swap no rows."""

from typing import Any

import numpy as np
from libraries import CuPy, Jax, Library, Numba, NumbaCuda, Torch, Ways

from . import Example

example = Example("lu", (400, 550, 2700), lambda n, random: {"a": random.random((n, n)) + n * np.eye(n)}, ("a",))


@example.peer(Numba)
def numba(lib: Numba, n: int) -> Ways:
    prange, threads = lib.prange, lib.threads

    @lib.helper
    def eliminate(a: Any, k: int, first: int, end: int) -> None:
        pivots = a[k, k + 1 :].copy()  # or the compiler's test for overlap would choose its scalar loop
        for i in range(first, end):
            a[i, k] = factor = a[i, k] / a[k, k]
            row = a[i, k + 1 :]
            for j in range(len(row)):
                row[j] -= factor * pivots[j]

    @lib.parallel
    def lu(a: Any) -> Any:
        for k in range(n - 64):
            for t in prange(threads):
                rest = n - 1 - k
                eliminate(a, k, k + 1 + t * rest // threads, k + 1 + (t + 1) * rest // threads)
        for k in range(max(0, n - 64), n - 1):
            eliminate(a, k, k + 1, n)
        return (a,)

    yield "prange over rows", lu


@example.peer(CuPy)
def cupy(lib: CuPy, n: int) -> Ways:
    scale = lib.xp.ElementwiseKernel("int32 k", "raw float64 a", f"a[(k + 1 + i) * {n} + k] /= a[k * {n} + k];")
    code = f"""
        const int side = {n - 1} - k, row = (k + 1 + int(i) / side) * {n}, j = k + 1 + int(i) % side;
        a[row + j] -= a[row + k] * a[k * {n} + j];"""
    update = lib.xp.ElementwiseKernel("int32 k", "raw float64 a", code)

    def lu(a: Any) -> Any:
        for k in range(n - 1):
            scale(k, a, size=n - 1 - k)
            update(k, a, size=(n - 1 - k) ** 2)
        return (a,)

    yield from lib.and_graph("ElementwiseKernel", lu)


@example.peer(Torch)
def torch(lib: Torch, n: int) -> Ways:
    def lu(a: Any) -> Any:
        for k in range(n - 1):
            a[k + 1 :, k + 1 :].addr_(a[k + 1 :, k].div_(a[k, k]), a[k, k + 1 :], alpha=-1)
        return (a,)

    yield from lib.and_graph("addr", lu)


@example.peer(Jax)
def jax(lib: Jax, n: int) -> Ways:
    def step(k: Any, a: Any) -> Any:
        i, j = lib.arange(n)[:, None], lib.arange(n)
        factors = a[:, k] / a[k, k]
        return lib.xp.where((i > k) & (j >= k), lib.xp.where(j == k, factors, a - factors * a[k]), a)

    yield "masks", lambda a: (lib.loop(n - 1, step)(a),)


@example.peer(NumbaCuda)
def numba_cuda(lib: NumbaCuda, n: int) -> Ways:
    cuda, block = lib.cuda, lib.block

    @lib.over(n * block)
    def eliminate(a: Any, k: int) -> None:
        i = k + 1 + cuda.blockIdx.x
        if i < n:
            factor = a[i, k] / a[k, k]
            cuda.syncthreads()
            if cuda.threadIdx.x == 0:
                a[i, k] = factor
            for j in range(k + 1 + cuda.threadIdx.x, n, block):
                a[i, j] -= factor * a[k, j]

    def lu(a: Any) -> Any:
        for k in range(n - 1):
            eliminate(a, k)
        return (a,)

    yield "a block for each row", lu


@example.peer(Library, name="LAPACK", ranked=False)
def lapack(lib: Library, n: int) -> Ways:
    from scipy.linalg import lu_factor

    yield "blocked", lambda a: lu_factor(a, check_finite=False)[:1]


@example.peer(Torch, name="cuSOLVER", ranked=False)
def cusolver(lib: Torch, n: int) -> Ways:
    yield "blocked", lambda a: lib.xp.linalg.lu_factor_ex(a, pivot=not a.is_cuda)[:1]
