"""Rounds of Lloyd's algorithm. A cluster's row of sums has its members and their squared distances at the end."""

from typing import Any

import numpy as np
from libraries import Compiler, CuPy, Jax, Numba, NumbaCuda, Torch, Ways

from . import Example

STEPS, DIMENSIONS, CLUSTERS = 4, 8, 16
ROW = DIMENSIONS + 2
COPIES = 1024  # of the sums, so that atomic additions seldom collide; a power of two

example = Example(
    "kmeans",
    (200_000, 4_000_000, 40_000_000),
    lambda n, random: {"point": random.random((n, DIMENSIONS)), "centre": random.random((CLUSTERS, DIMENSIONS))},
    ("centre", "label", "result"),
    [f"--set=steps={STEPS}"],
)


def moved(xp: Any, centre: Any, sums: Any) -> Any:
    members = sums[:, DIMENSIONS, None]
    return xp.where(members > 0, sums[:, :DIMENSIONS] / members, centre)


def rounds(xp: Any, add_up: Any, label: Any) -> Any:
    """For an `add_up(point, centre, label)` that gives copies of the sums."""

    def kmeans(point: Any, centre: Any) -> Any:
        for _ in range(STEPS):
            sums = add_up(point, centre, label).sum(0)
            centre = moved(xp, centre, sums)
        return centre, label, sums[:, -1].sum()

    return kmeans


@example.peer(Numba)
def numba(lib: Numba, n: int) -> Ways:
    prange, threads, lanes = lib.prange, lib.threads, 256
    lib.freedoms = set()  # since a label could change, offbench fuses nothing here

    @lib.helper
    def add_share(point: Any, centre: Any, label: Any) -> Any:
        sums, across, least = np.zeros((CLUSTERS, ROW)), np.zeros((DIMENSIONS, lanes)), np.empty(lanes)
        nearest = np.zeros(lanes, np.uint64)
        for first in range(0, len(point), lanes):
            some, labels = point[first : first + lanes], label[first : first + lanes]
            for i in range(len(some)):
                least[i] = np.inf
                for d in range(DIMENSIONS):
                    across[d, i] = some[i, d]
            for c in range(CLUSTERS):
                for i in range(lanes):
                    distance = 0.0
                    for d in range(DIMENSIONS):
                        distance += (across[d, i] - centre[c, d]) ** 2
                    if distance < least[i]:
                        least[i], nearest[i] = distance, c
            for i in range(len(some)):
                labels[i] = own = nearest[i]
                for d in range(DIMENSIONS):
                    sums[own, d] += some[i, d]
                sums[own, DIMENSIONS] += 1
                sums[own, DIMENSIONS + 1] += least[i]
        return sums

    @lib.parallel
    def add_up(point: Any, centre: Any, label: Any) -> Any:
        parts = np.empty((threads, CLUSTERS, ROW))
        for t in prange(threads):
            begin, end = t * n // threads, (t + 1) * n // threads
            parts[t] = add_share(point[begin:end], centre, label[begin:end])
        return parts

    yield "points in vectors, private sums", rounds(np, add_up, lib.zeros(n, np.int32))


@example.peer(CuPy)
def cupy(lib: CuPy, n: int) -> Ways:
    code = f"""
        double least = 1e308;
        for (int c = 0; c < {CLUSTERS}; c++) {{
            double distance = 0;
            for (int d = 0; d < {DIMENSIONS}; d++) {{
                const double gap = point[i * {DIMENSIONS} + d] - centre[c * {DIMENSIONS} + d];
                distance += gap * gap;
            }}
            if (distance < least)
                least = distance, label = c;
        }}
        double *row = &sums[(blockIdx.x % {COPIES} * {CLUSTERS} + label) * {ROW}];
        for (int d = 0; d < {DIMENSIONS}; d++)
            atomicAdd(row + d, point[i * {DIMENSIONS} + d]);
        atomicAdd(row + {DIMENSIONS}, 1.0);
        atomicAdd(row + {DIMENSIONS + 1}, least);"""
    kernel = lib.xp.ElementwiseKernel("raw float64 point, raw float64 centre", "int32 label, raw float64 sums", code)

    def add_up(*arrays: Any) -> Any:
        return kernel(*arrays, lib.xp.zeros((COPIES, CLUSTERS, ROW)))[1]

    yield from lib.and_graph("ElementwiseKernel", rounds(lib.xp, add_up, lib.zeros(n, np.int32)))


@example.peer(Torch, Jax)
def compiled(lib: Compiler, n: int) -> Ways:
    xp, label, inertia = lib.xp, lib.zeros(n, np.int32), lib.zeros(())

    def step(_: Any, state: Any, point: Any) -> Any:
        distances = sum((point[:, d, None] - state[0][:, d]) ** 2 for d in range(DIMENSIONS))
        label = lib.cast(xp.argmin(distances, 1), "int32")
        places = (lib.arange(n) & COPIES - 1) * CLUSTERS + label
        parts = [lib.add_at(COPIES * CLUSTERS, places, values) for values in (point, xp.ones_like(point[:, :1]))]
        sums = xp.hstack([part.reshape(COPIES, CLUSTERS, -1).sum(0) for part in parts])
        return moved(xp, state[0], sums), label, xp.amin(distances, 1).sum()

    kmeans = lib.loop(STEPS, step)
    yield from lib.and_graph("compiled scatter", lambda point, centre: kmeans((centre, label, inertia), point))


@example.peer(NumbaCuda)
def numba_cuda(lib: NumbaCuda, n: int) -> Ways:
    cuda, block, length, label = lib.cuda, lib.block, CLUSTERS * ROW, lib.zeros(n, np.int32)
    sums, none, inertia = lib.zeros(length), lib.zeros(length), lib.zeros(1)

    @lib.over(min(n, lib.resident))
    def add_up(point: Any, centre: Any, label: Any, sums: Any) -> None:
        own, mine = cuda.shared.array(length, np.float64), cuda.local.array(DIMENSIONS, np.float64)
        for place in range(cuda.threadIdx.x, length, block):
            own[place] = 0
        cuda.syncthreads()
        for i in range(cuda.grid(1), n, cuda.gridsize(1)):
            least, nearest = np.inf, 0
            for d in range(DIMENSIONS):
                mine[d] = point[i, d]
            for c in range(CLUSTERS):
                distance = 0.0
                for d in range(DIMENSIONS):
                    distance += (mine[d] - centre[c, d]) * (mine[d] - centre[c, d])
                if distance < least:
                    least, nearest = distance, c
            label[i] = nearest
            for d in range(DIMENSIONS):
                cuda.atomic.add(own, nearest * ROW + d, mine[d])
            cuda.atomic.add(own, nearest * ROW + DIMENSIONS, 1.0)
            cuda.atomic.add(own, nearest * ROW + DIMENSIONS + 1, least)
        cuda.syncthreads()
        for place in range(cuda.threadIdx.x, length, block):
            cuda.atomic.add(sums, place, own[place])

    @lib.over(CLUSTERS * DIMENSIONS)
    def move(centre: Any, sums: Any, inertia: Any) -> None:
        c, d = divmod(cuda.grid(1), DIMENSIONS)
        if c < CLUSTERS and sums[c * ROW + DIMENSIONS] > 0:
            centre[c, d] = sums[c * ROW + d] / sums[c * ROW + DIMENSIONS]
        if cuda.grid(1) == 0:
            inertia[0] = 0
            for each in range(CLUSTERS):
                inertia[0] += sums[each * ROW + DIMENSIONS + 1]

    def kmeans(point: Any, centre: Any) -> Any:
        for _ in range(STEPS):
            add_up(point, centre, label, lib.restore(sums, none))
            move(centre, sums, inertia)
        return centre, label, inertia

    yield "sums in shared memory", kmeans
