"""Conjugate gradients on the matrix that cg_fill makes. It needs fewer iterations than cg.c allows."""

import math
from typing import Any

import numpy as np
from libraries import Compiler, CuPy, Jax, Numba, NumbaCuda, Torch, Ways

from . import Example

TOL, PER_ROW = 1e-4, 5


def matrix(n: int) -> dict[str, Any]:
    width = int(math.sqrt(n)) + 2
    columns = np.arange(n)[:, None] + [-width, -1, 0, 1, width]
    inside = (columns >= 0) & (columns < n)
    spare = (0, PER_ROW * n - np.count_nonzero(inside))
    return {
        "start": np.pad(inside.sum(1).cumsum(), (1, 0)).astype(np.int32),
        "column": np.pad(columns[inside], spare).astype(np.int32),
        "value": np.pad(np.broadcast_to([-1, -1, 4.05, -1, -1], inside.shape)[inside], spare),
    }


example = Example(
    "cg",
    (32768, 200_000, 10_000_000),
    lambda n, random: {**matrix(n), "b": random.random(n), "x": np.zeros(n)},
    ("x", "result"),
    [f"--set=tol={TOL}"],
    tolerance=1e-8,
)


def row_times(i: int, start: Any, column: Any, value: Any, x: Any) -> Any:
    total = 0.0
    for k in range(np.uint32(start[i]), np.uint32(start[i + 1])):  # unsigned indices need no test for wrapping
        total += value[k] * x[np.uint32(column[k])]
    return total


@example.peer(Numba)
def numba(lib: Numba, n: int) -> Ways:
    def solver(row: Any) -> Any:
        @lib.parallel
        def cg(start: Any, column: Any, value: Any, b: Any, x: Any, r: Any, p: Any, q: Any) -> Any:
            first = 0.0
            for i in prange(n):
                p[i] = r[i] = b[i] - row(i, start, column, value, x)
                first += r[i] * r[i]
            rho, iterations = first, 0
            while math.sqrt(rho) > TOL * math.sqrt(first):
                pq = following = 0.0
                for i in prange(n):
                    q[i] = row(i, start, column, value, p)
                    pq += p[i] * q[i]
                alpha = rho / pq
                for i in prange(n):
                    x[i] += alpha * p[i]
                    r[i] -= alpha * q[i]
                    following += r[i] * r[i]
                beta = following / rho
                for i in prange(n):
                    p[i] = r[i] + beta * p[i]
                rho, iterations = following, iterations + 1
            return x, iterations

        return lambda *arrays: cg(*arrays, *spare)

    prange, spare = lib.prange, [lib.zeros(n) for _ in range(3)]
    yield "rows in vectors", solver(lib.helper(row_times))
    yield "rows in order", solver(lib.numba.njit(row_times, fastmath={"contract"}))


@example.peer(CuPy)
def cupy(lib: CuPy, n: int) -> Ways:
    from cupyx.scipy.sparse import csr_matrix

    kernel, host = lib.xp.ElementwiseKernel, matrix(n)
    used = [lib.put(host[name][: host["start"][n]]) for name in ("value", "column")]
    sparse = csr_matrix((*used, lib.put(host["start"])), shape=(n, n))
    code = "double sum = 0; for (int k = start[i]; k < start[i + 1]; k++) sum += value[k] * x[column[k]]; y = sum;"
    rows = kernel("raw int32 start, raw int32 column, raw float64 value, raw float64 x", "float64 y", code)
    code = "const double alpha = rho / pq; x += alpha * p; r -= alpha * q;"
    advance = kernel("float64 rho, float64 pq, float64 p, float64 q", "float64 x, float64 r", code)
    turn = kernel("float64 rho, float64 previous, float64 r", "float64 p", "p = r + rho / previous * p;")

    def cg(multiply: Any, b: Any, x: Any) -> Any:
        r = b - multiply(x)
        p, rho, iterations = r.copy(), r @ r, 0
        goal = TOL * math.sqrt(float(rho))
        while math.sqrt(float(rho)) > goal:
            q = multiply(p)
            advance(rho, p @ q, p, q, x, r)
            rho, previous, iterations = r @ r, rho, iterations + 1
            turn(rho, previous, r, p)
        return x, iterations

    yield "cuSPARSE", lambda *arrays: cg(sparse.dot, *arrays[3:])
    yield "a thread for each row", lambda *arrays: cg(lambda x: rows(*arrays[:3], x, size=n), *arrays[3:])


@example.peer(Torch, Jax)
def compiled(lib: Compiler, n: int) -> Ways:
    def multiply(x: Any, start: Any, column: Any, value: Any) -> Any:
        places = [start[:-1] + k for k in range(PER_ROW)]
        return sum(lib.xp.where(k < start[1:], value[k] * x[column[k]], 0) for k in places)

    @lib.compile
    def begin(b: Any, x: Any, *a: Any) -> Any:
        r = b - multiply(x, *a)
        return r, r * 1, (r * r).sum()

    @lib.until
    def iterate(state: Any, first: Any, *a: Any) -> Any:
        x, r, p, previous = state
        q = multiply(p, *a)
        alpha = previous / (p * q).sum()
        r = r - alpha * q
        rho = (r * r).sum()
        return (x + alpha * p, r, r + rho / previous * p, rho), lib.xp.sqrt(rho) <= TOL * lib.xp.sqrt(first)

    def cg(start: Any, column: Any, value: Any, b: Any, x: Any) -> Any:
        r, p, rho = begin(b, x, start, column, value)
        state, iterations = iterate((x, r, p, rho), rho * 1, start, column, value)
        return state[0], iterations

    yield "compiled, with gathers", cg


@example.peer(NumbaCuda)
def numba_cuda(lib: NumbaCuda, n: int) -> Ways:
    cuda, row, total = lib.cuda, lib.helper(row_times), lib.across_block(lambda a, b: a + b)
    r, p, q = (lib.zeros(n) for _ in range(3))
    sums, none = lib.zeros(2002), lib.zeros(2002)  # r·r and p·q of each iteration

    @lib.helper
    def add(sums: Any, place: int, part: Any) -> None:
        part = total(part)
        if cuda.threadIdx.x == 0:
            cuda.atomic.add(sums, place, part)

    @lib.over(min(n, lib.resident))
    def begin(start: Any, column: Any, value: Any, b: Any, x: Any, r: Any, p: Any, sums: Any) -> None:
        part = 0.0
        for i in range(cuda.grid(1), n, cuda.gridsize(1)):
            p[i] = r[i] = b[i] - row(i, start, column, value, x)
            part += r[i] * r[i]
        add(sums, 0, part)

    @lib.over(min(n, lib.resident))
    def multiply(start: Any, column: Any, value: Any, p: Any, q: Any, sums: Any, at: int) -> None:
        part = 0.0
        for i in range(cuda.grid(1), n, cuda.gridsize(1)):
            q[i] = row(i, start, column, value, p)
            part += p[i] * q[i]
        add(sums, at + 1, part)

    @lib.over(min(n, lib.resident))
    def advance(x: Any, r: Any, p: Any, q: Any, sums: Any, at: int) -> None:
        alpha, part = sums[at] / sums[at + 1], 0.0
        for i in range(cuda.grid(1), n, cuda.gridsize(1)):
            x[i] += alpha * p[i]
            r[i] -= alpha * q[i]
            part += r[i] * r[i]
        add(sums, at + 2, part)

    @lib.over(n)
    def turn(r: Any, p: Any, sums: Any, at: int) -> None:
        i = cuda.grid(1)
        if i < n:
            p[i] = r[i] + sums[at + 2] / sums[at] * p[i]

    def cg(start: Any, column: Any, value: Any, b: Any, x: Any) -> Any:
        begin(start, column, value, b, x, r, p, lib.restore(sums, none))
        at, goal = 0, TOL * math.sqrt(sums[0])
        while math.sqrt(sums[at]) > goal:
            multiply(start, column, value, p, q, sums, at)
            advance(x, r, p, q, sums, at)
            turn(r, p, sums, at)
            at += 2
        return x, at // 2

    yield "three kernels an iteration", cg
