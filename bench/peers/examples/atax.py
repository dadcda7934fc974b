"""y = A' (A x), for a square matrix."""

from typing import Any

from libraries import Compiler, CuPy, Jax, Numba, NumbaCuda, Torch, Ways

from . import Example

example = Example(
    "atax",
    (3000, 16000),
    lambda n, random: {"A": random.random((n, n)), "x": random.random(n)},
    ("y",),
    bytes_moved=lambda n, _: 2 * 8 * n * n,
)


@example.peer(Numba)
def numba(lib: Numba, n: int) -> Ways:
    prange, threads, ax, parts = lib.prange, lib.threads, lib.zeros(n), lib.zeros((lib.threads, n))

    @lib.helper
    def multiply(a: Any, x: Any, ax: Any) -> None:
        for i in range(0, len(a) - 3, 4):
            s0 = s1 = s2 = s3 = 0.0
            for j in range(n):
                s0, s1 = s0 + a[i, j] * x[j], s1 + a[i + 1, j] * x[j]
                s2, s3 = s2 + a[i + 2, j] * x[j], s3 + a[i + 3, j] * x[j]
            ax[i], ax[i + 1], ax[i + 2], ax[i + 3] = s0, s1, s2, s3
        for i in range(len(a) // 4 * 4, len(a)):
            ax[i] = (a[i] * x).sum()

    @lib.helper
    def add_rows(a: Any, ax: Any, y: Any) -> None:
        for i in range(0, len(a) - 3, 4):
            s0, s1, s2, s3 = ax[i], ax[i + 1], ax[i + 2], ax[i + 3]
            for j in range(n):
                y[j] += s0 * a[i, j] + s1 * a[i + 1, j] + s2 * a[i + 2, j] + s3 * a[i + 3, j]
        for i in range(len(a) // 4 * 4, len(a)):
            y += ax[i] * a[i]

    @lib.parallel
    def atax(a: Any, x: Any, ax: Any, parts: Any, at_once: int) -> Any:
        for t in prange(threads):
            parts[t] = 0
            for i in range(t * n // threads, (t + 1) * n // threads, at_once):
                end = min(i + at_once, (t + 1) * n // threads)
                multiply(a[i:end], x, ax[i:end])
                add_rows(a[i:end], ax[i:end], parts[t])
        return (parts.sum(axis=0),)

    yield "two passes", lambda a, x: atax(a, x, ax, parts, n)
    yield "fused into one pass", lambda a, x: atax(a, x, ax, parts, 4)


@example.peer(CuPy)
def cupy(lib: CuPy, n: int) -> Ways:
    yield "cuBLAS", lambda a, x: (a.T @ (a @ x),)


@example.peer(Torch, Jax)
def compiled(lib: Compiler, n: int) -> Ways:
    yield from lib.and_graph("products", lambda a, x: ((a @ x) @ a,))
    yield from lib.and_graph("compiled sums", lib.compile(lambda a, x: ((a * (a * x).sum(1)[:, None]).sum(0),)))


@example.peer(NumbaCuda)
def numba_cuda(lib: NumbaCuda, n: int) -> Ways:
    cuda, block, total, ax, y = lib.cuda, lib.block, lib.across_block(lambda a, b: a + b), lib.zeros(n), lib.zeros(n)
    rows = 64

    @lib.over(n * block)
    def multiply(a: Any, x: Any, ax: Any, y: Any) -> None:
        i, part = cuda.blockIdx.x, 0.0
        for j in range(cuda.threadIdx.x, n, block):
            part += a[i, j] * x[j]
        part = total(part)
        if cuda.threadIdx.x == 0:
            ax[i], y[i] = part, 0

    @lib.over(n, -(-n // rows))
    def add_rows(a: Any, ax: Any, y: Any) -> None:
        j, band = cuda.grid(2)
        if j < n and band * rows < n:
            part = 0.0
            for i in range(band * rows, min(n, (band + 1) * rows)):
                part += a[i, j] * ax[i]
            cuda.atomic.add(y, j, part)

    def atax(a: Any, x: Any) -> Any:
        multiply(a, x, ax, y)
        add_rows(a, ax, y)
        return (y,)

    yield "a block for each row, then bands", atax
