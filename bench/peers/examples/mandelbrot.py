"""A square picture. The peers are given the coordinates, since not all of them divide exactly."""

from typing import Any

import numpy as np
from libraries import Compiler, CuPy, Jax, Library, Numba, NumbaCuda, Torch, Ways

from . import Example

LIMIT = 256
ZERO, TWO, FOUR = (np.float32(x) for x in (0, 2, 4))

# offbench fuses no multiply-add here, and nor do Numba and CuPy. The other compilers do, which changes a few counts.
example = Example(
    "mandelbrot",
    (800, 6000, 20000),
    lambda n, random: {"count": np.zeros((n, n), np.uint16)},
    ("count",),
    unequal=0.005,
)


def coordinates(lib: Library, n: int) -> list[Any]:
    places = np.arange(n, dtype=np.float32)
    return [lib.put(low + width * places / n) for low, width in [(-2, 3), (-1.25, 2.5)]]


@example.peer(Numba)
def numba(lib: Numba, n: int) -> Ways:
    prange, threads, lanes, axes = lib.prange, lib.threads, 64, coordinates(lib, n)
    lib.freedoms = set()

    @lib.helper
    def fill_row(count: Any, reals: Any, imaginary: Any) -> None:
        re, im, real = np.empty(lanes, np.float32), np.empty(lanes, np.float32), np.full(lanes, FOUR)
        counts = np.empty(lanes, np.int32)
        for first in range(0, n, lanes):
            width = min(lanes, n - first)
            real[:width], re[:], im[:], counts[:] = reals[first : first + width], 0, 0, 0
            for _ in range(LIMIT // 8):
                going = False
                for x in range(lanes):
                    a, b, steps, inside = re[x], im[x], counts[x], True
                    for _ in range(8):  # a point that has escaped never comes back
                        inside = a * a + b * b <= FOUR
                        a, b, steps = a * a - b * b + real[x], TWO * a * b + imaginary, np.int32(steps + inside)
                    re[x], im[x], counts[x], going = a, b, steps, going | inside
                if not going:
                    break
            count[first : first + width] = counts[:width]

    @lib.parallel
    def mandelbrot(count: Any, reals: Any, imaginaries: Any) -> Any:
        for t in prange(threads):
            for y in range(t, n, threads):
                fill_row(count[y], reals, imaginaries[y])
        return (count,)

    yield "points in vectors", lambda count: mandelbrot(count, *axes)


@example.peer(CuPy)
def cupy(lib: CuPy, n: int) -> Ways:
    code = f"""
        const float real = reals[int(i) % {n}], imaginary = imaginaries[int(i) / {n}];
        int steps = 0;
        for (float re = 0, im = 0; steps < {LIMIT} && re * re + im * im <= 4; steps++) {{
            const float next = re * re - im * im + real;
            im = 2 * re * im + imaginary;
            re = next;
        }}
        count = steps;"""
    inputs, axes = "raw float32 reals, raw float32 imaginaries", coordinates(lib, n)
    kernel = lib.xp.ElementwiseKernel(inputs, "uint16 count", code, options=("--fmad=false",))
    yield "ElementwiseKernel", lambda count: (kernel(*axes, count),)


@example.peer(Torch, Jax)
def compiled(lib: Compiler, n: int) -> Ways:
    at_once, axes, zeros = 16, coordinates(lib, n), [lib.zeros((n, n), t) for t in (np.float32, np.float32, np.int16)]

    def iterate(_: Any, state: Any, reals: Any, imaginaries: Any) -> Any:
        re, im, count = state
        for _ in range(at_once):  # a point that has escaped never comes back
            re, im, count = (
                re * re - im * im + reals,
                2 * re * im + imaginaries[:, None],
                count + (re * re + im * im <= 4),
            )
        return re, im, count

    loop = lib.loop(LIMIT // at_once, iterate)
    yield from lib.and_graph("compiled, every point to the limit", lambda _: loop(tuple(zeros), *axes)[2:])


@example.peer(NumbaCuda)
def numba_cuda(lib: NumbaCuda, n: int) -> Ways:
    cuda, axes = lib.cuda, coordinates(lib, n)

    @lib.over(n, n)
    def kernel(count: Any, reals: Any, imaginaries: Any) -> None:
        x, y = cuda.grid(2)
        if x < n and y < n:
            re, im, real, imaginary, steps = ZERO, ZERO, reals[x], imaginaries[y], 0
            while steps < LIMIT and re * re + im * im <= FOUR:
                re, im, steps = re * re - im * im + real, TWO * re * im + imaginary, steps + 1
            count[y, x] = steps

    yield "a thread for each point", lambda count: kernel(count, *axes) or (count,)
