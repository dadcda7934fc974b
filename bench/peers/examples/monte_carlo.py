"""The integral of exp(-|x|^2), from SplitMix64's numbers."""

import math
from typing import Any

import numpy as np
from libraries import Compiler, CuPy, Jax, Numba, NumbaCuda, Torch, Ways

from . import Example

DIMENSIONS = 6
STRIDE, FIRST, SECOND = (np.uint64(x) for x in (0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9, 0x94D049BB133111EB))

example = Example(
    "monte_carlo",
    (2_000_000, 100_000_000),
    lambda n, random: {"values": np.zeros(n)},
    ("values", "result"),
)


def squared_radius(i: int) -> Any:
    state, r2 = np.uint64(i * DIMENSIONS) * STRIDE, 0.0
    for _ in range(DIMENSIONS):
        state += STRIDE
        z = (state ^ state >> np.uint64(30)) * FIRST
        z = (z ^ z >> np.uint64(27)) * SECOND
        x = np.int64((z ^ z >> np.uint64(31)) >> np.uint64(11)) * 2.0**-53
        r2 += x * x
    return r2


@example.peer(Numba)
def numba(lib: Numba, n: int) -> Ways:
    prange, radius, piece = lib.prange, lib.helper(squared_radius), 1024

    @lib.helper
    def fill(values: Any, first: int) -> Any:
        total = 0.0
        for i in range(len(values)):  # apart from exp, which Numba can't vectorise
            values[i] = radius(first + i)
        for i in range(len(values)):
            values[i] = math.exp(-values[i])
        for i in range(len(values)):
            total += values[i]
        return total

    @lib.parallel
    def monte_carlo(values: Any) -> Any:
        total = 0.0
        for i in prange(-(-n // piece)):
            total += fill(values[i * piece : (i + 1) * piece], np.int64(i * piece))
        return values, total / n

    yield "numbers drawn in vectors", monte_carlo


@example.peer(CuPy)
def cupy(lib: CuPy, n: int) -> Ways:
    code = f"""
        unsigned long long state = (unsigned long long)i * {DIMENSIONS} * {STRIDE}ull;
        double r2 = 0;
        for (int d = 0; d < {DIMENSIONS}; d++) {{
            unsigned long long z = state += {STRIDE}ull;
            z = (z ^ z >> 30) * {FIRST}ull;
            z = (z ^ z >> 27) * {SECOND}ull;
            const double x = ((z ^ z >> 31) >> 11) * {2.0**-53};
            r2 += x * x;
        }}
        value = exp(-r2);"""
    kernel = lib.xp.ElementwiseKernel("", "float64 value", code)
    yield "ElementwiseKernel", lambda values: (kernel(values), values.sum() / n)


@example.peer(Torch, Jax)
def compiled(lib: Compiler, n: int) -> Ways:
    # PyTorch has no arithmetic on uint64. As arrays, these constants stay out of its simplifier of indices.
    constants = lib.put(np.array([STRIDE, FIRST, SECOND]).view(np.int64))

    def shifted(z: Any, bits: int) -> Any:
        return (z >> bits) & (2 ** (64 - bits) - 1)

    def monte_carlo(_: Any) -> Any:
        (stride, first, second), r2 = constants, 0
        state = lib.cast(lib.arange(n), "int64") * (stride * DIMENSIONS)
        for _ in range(DIMENSIONS):
            state = state + stride
            z = (state ^ shifted(state, 30)) * first
            z = (z ^ shifted(z, 27)) * second
            r2 = r2 + (lib.cast(shifted(z ^ shifted(z, 31), 11), "float64") * 2.0**-53) ** 2
        values = lib.xp.exp(-r2)
        return values, values.sum() / n

    yield from lib.and_graph("compiled", lib.compile(monte_carlo))


@example.peer(NumbaCuda)
def numba_cuda(lib: NumbaCuda, n: int) -> Ways:
    cuda, radius, total = lib.cuda, lib.helper(squared_radius), lib.across_block(lambda a, b: a + b)
    mean, none = lib.zeros(1), lib.zeros(1)

    @lib.over(min(n, lib.resident))
    def kernel(values: Any, mean: Any) -> None:
        part = 0.0
        for i in range(cuda.grid(1), n, cuda.gridsize(1)):
            values[i] = value = math.exp(-radius(i))
            part += value
        part = total(part)
        if cuda.threadIdx.x == 0:
            cuda.atomic.add(mean, 0, part / n)

    yield "a sum for each block", lambda values: kernel(values, lib.restore(mean, none)) or (values, mean)
