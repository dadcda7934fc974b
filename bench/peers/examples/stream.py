"""STREAM's four kernels. Fused, they move four words for each element instead of ten."""

from typing import Any

from libraries import Compiler, CuPy, Jax, Numba, NumbaCuda, Torch, Ways

from . import Example

SCALAR = 0.41421356237309505

example = Example(
    "stream",
    (6_000_000, 100_000_000),
    lambda n, random: {"a": random.random(n)},
    ("a", "b", "c"),
    bytes_moved=lambda n, _: 4 * 8 * n,
)


def all_four(a: Any) -> Any:
    b = SCALAR * a
    c = a + b
    return b + SCALAR * c, b, c


@example.peer(Numba)
def numba(lib: Numba, n: int) -> Ways:
    prange, four, b, c = lib.prange, lib.helper(all_four), lib.zeros(n), lib.zeros(n)

    def stream(a: Any, b: Any, c: Any) -> Any:
        for i in prange(n):
            c[i] = a[i]
        for i in prange(n):
            b[i] = SCALAR * c[i]
        for i in prange(n):
            c[i] = a[i] + b[i]
        for i in prange(n):
            a[i] = b[i] + SCALAR * c[i]
        return a, b, c

    @lib.parallel
    def fused(a: Any, b: Any, c: Any) -> Any:
        for i in prange(n):
            a[i], b[i], c[i] = four(a[i])
        return a, b, c

    apart = lib.numba.njit(stream, parallel={"fusion": False}, fastmath=lib.freedoms)
    yield "four passes", lambda a: apart(a, b, c)
    yield "fused into one pass", lambda a: fused(a, b, c)


@example.peer(CuPy)
def cupy(lib: CuPy, n: int) -> Ways:
    code = f"b = {SCALAR} * old; c = old + b; a = b + {SCALAR} * c;"
    kernel, b, c = (
        lib.xp.ElementwiseKernel("float64 old", "float64 a, float64 b, float64 c", code),
        lib.zeros(n),
        lib.zeros(n),
    )
    yield "fused into one pass", lambda a: kernel(a, a, b, c)


@example.peer(Torch, Jax)
def compiled(lib: Compiler, n: int) -> Ways:
    yield from lib.and_graph("compiled", lib.compile(all_four))


@example.peer(NumbaCuda)
def numba_cuda(lib: NumbaCuda, n: int) -> Ways:
    cuda, four, b, c = lib.cuda, lib.helper(all_four), lib.zeros(n), lib.zeros(n)

    @lib.over(n)
    def kernel(a: Any, b: Any, c: Any) -> None:
        i = cuda.grid(1)
        if i < n:
            a[i], b[i], c[i] = four(a[i])

    yield "fused into one pass", lambda a: kernel(a, b, c) or (a, b, c)
