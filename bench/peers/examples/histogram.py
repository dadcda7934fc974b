"""Counts in 256 bins. A further bin takes the samples outside, which are one in fifty."""

from typing import Any

import numpy as np
from libraries import Compiler, CuPy, Jax, Numba, NumbaCuda, Torch, Ways

from . import Example

BINS = 256
COPIES = 1024  # of the counts, so that atomic additions seldom collide; a power of two

example = Example(
    "histogram",
    (10_000_000, 800_000_000),
    lambda n, random: {"samples": random.random(n, np.float32) * 1.02 - 0.01},
    ("counts", "result"),
    ["--extent=samples=n"],
    bytes_moved=lambda n, _: 4 * n,
)


def bin_of(sample: Any) -> Any:
    return np.uint32(sample * np.float32(BINS) if np.float32(0) <= sample < np.float32(1) else np.float32(BINS))


def apart(counts: Any) -> Any:
    return counts[:BINS], counts[BINS:]


@example.peer(Numba)
def numba(lib: Numba, n: int) -> Ways:
    prange, threads, find = lib.prange, lib.threads, lib.helper(bin_of)

    @lib.helper
    def count(samples: Any) -> Any:
        counts, bins = np.zeros(BINS + 1, np.uint32), np.empty(1024, np.uint32)
        for first in range(0, len(samples), len(bins)):
            some = samples[first : first + len(bins)]
            for i in range(len(some)):
                bins[i] = find(some[i])
            for i in range(len(some)):
                counts[bins[i]] += 1
        return counts

    @lib.parallel
    def histogram(samples: Any) -> Any:
        parts = np.empty((threads, BINS + 1), np.uint32)
        for t in prange(threads):
            parts[t] = count(samples[t * n // threads : (t + 1) * n // threads])
        return parts.sum(axis=0)

    yield "bins found in vectors, private counts", lambda samples: apart(histogram(samples))


@example.peer(CuPy)
def cupy(lib: CuPy, n: int) -> Ways:
    xp, which = lib.xp, f"sample >= 0 && sample < 1 ? int(sample * {BINS}) : {BINS}"
    find = xp.ElementwiseKernel("float32 sample", "int16 bin", f"bin = {which};")
    code = f"atomicAdd(&counts[blockIdx.x % {COPIES} * {BINS + 1} + ({which})], 1u);"
    add = xp.ElementwiseKernel("float32 sample", "raw uint32 counts", code)
    yield "atomics", lambda samples: apart(add(samples, xp.zeros((COPIES, BINS + 1), np.uint32)).sum(0))
    yield "bincount", lambda samples: apart(xp.bincount(find(samples), minlength=BINS + 1))


@example.peer(Torch, Jax)
def compiled(lib: Compiler, n: int) -> Ways:
    def bins(samples: Any, dtype: str) -> Any:
        return lib.cast(lib.xp.where((samples >= 0) & (samples < 1), samples * BINS, BINS), dtype)

    def scatter(samples: Any) -> Any:
        places = (lib.arange(n) >> 8 & COPIES - 1) * (BINS + 1) + bins(samples, "int32")
        counts = lib.add_at(COPIES * (BINS + 1), places, lib.xp.ones_like(places, dtype=lib.xp.int32))
        return apart(counts.reshape(COPIES, -1).sum(0))

    yield from lib.and_graph("compiled scatter", lib.compile(scatter))
    if isinstance(lib, Torch):
        find = lib.compile(bins)
        yield "bincount", lambda samples: apart(lib.xp.bincount(find(samples, "int16"), minlength=BINS + 1))


@example.peer(NumbaCuda)
def numba_cuda(lib: NumbaCuda, n: int) -> Ways:
    cuda, block, find, length = lib.cuda, lib.block, lib.helper(bin_of), BINS + 1
    counts, none = lib.zeros(length, np.uint32), lib.zeros(length, np.uint32)

    @lib.over(lib.resident)
    def kernel(samples: Any, counts: Any) -> None:
        own = cuda.shared.array(length, np.uint32)
        for place in range(cuda.threadIdx.x, length, block):
            own[place] = 0
        cuda.syncthreads()
        for i in range(cuda.grid(1), n, cuda.gridsize(1)):
            cuda.atomic.add(own, find(samples[i]), 1)
        cuda.syncthreads()
        for place in range(cuda.threadIdx.x, length, block):
            cuda.atomic.add(counts, place, own[place])

    yield "counts in shared memory", lambda samples: kernel(samples, lib.restore(counts, none)) or apart(counts)
