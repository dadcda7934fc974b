#!/usr/bin/env python3
"""Times SciPy's Dijkstra on a `blobs` volume with 18 neighbours, and prints the result as JSON.

It leaves blobs.npy and seeds.npy in the working folder, so that offbench can be timed on the very same
graph. The clock covers the search alone, without labels: building the sparse matrix is shown apart.
"""

import argparse
import itertools
import json
import subprocess
import sys
import time
from typing import Any

import numpy as np  # type: ignore[import-not-found]
import scipy  # type: ignore[import-untyped]

STRIDE = 10
MOVES = [move for move in itertools.product((-1, 0, 1), repeat=3) if 1 <= np.count_nonzero(move) <= 2]


def make_scene(side: int) -> tuple[Any, Any]:
    z, y, x = np.ogrid[:side, :side, :side]
    volume = np.where(np.sin(0.03 * x) * np.sin(0.04 * y) * np.sin(0.025 * z) > 0.2, 3000.0, 800.0)
    volume += np.random.default_rng(1).uniform(0, 200, volume.shape)
    seeds = np.zeros(volume.shape, np.uint16)
    for label, place in enumerate(itertools.product((27, 77), (23, 73), (20, 70)), 1):
        seeds[tuple(side * percent // 100 for percent in place)] = label
    return volume, seeds


def make_graph(volume: Any) -> Any:
    side = len(volume)
    levels = np.floor((volume - volume.min()) * 4095 / (volume.max() - volume.min()) + 0.5).astype(np.int16)
    padded = np.pad(levels, 1, constant_values=-1)
    costs = np.floor(STRIDE * np.linalg.norm(MOVES, axis=1) + 0.5).astype(np.int16)
    in_slice = np.arange(side * side)[:, None] + np.array(MOVES) @ [side * side, side, 1]
    in_padded = np.ravel_multi_index(
        np.indices((1, side, side)).reshape(3, -1, 1) + 1 + np.array(MOVES).T[:, None], padded.shape
    )
    edges = sum(int(np.prod(side - np.abs(move))) for move in MOVES)
    weights, targets, starts = np.empty(edges), np.empty(edges, np.int32), np.zeros(volume.size + 1, np.int32)
    for z in range(side):  # a slice at a time, which stays in the cache
        others, first = padded[z:].ravel().take(in_padded), z * side * side
        inside = others >= 0
        ends = starts[first + 1 : first + 1 + side * side] = starts[first] + np.cumsum(inside.sum(axis=1))
        weights[starts[first] : ends[-1]] = (np.abs(others - levels[z].reshape(-1, 1)) + costs)[inside]
        targets[starts[first] : ends[-1]] = in_slice[inside] + first
    return scipy.sparse.csr_matrix((weights, targets, starts), shape=(volume.size, volume.size))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--side", type=int, default=256, help="voxels along each axis, 2 to 490 (default 256)")
    parser.add_argument("--offbench", help="the program, to check that it finds the same distances")
    options = parser.parse_args()
    if not 2 <= options.side <= 490:
        parser.error("--side must be 2 to 490, since SciPy's graphs hold fewer than 2^31 edges")
    volume, seeds = make_scene(options.side)
    np.save("blobs.npy", volume)
    np.save("seeds.npy", seeds)
    search = scipy.sparse.csgraph.dijkstra  # loaded on first use, so outside the clock
    start = time.perf_counter()
    graph = make_graph(volume)
    built = time.perf_counter()
    distances = search(graph, indices=np.flatnonzero(seeds), min_only=True)
    result = {
        "peer": f"scipy.sparse.csgraph.dijkstra {scipy.__version__}",
        "side": options.side,
        "edges": graph.nnz,
        "build_s": built - start,
        "search_s": time.perf_counter() - built,
        "distance_sum": int(distances.sum()),
    }
    if options.offbench:
        files = ["--input", "blobs.npy", "--seeds", "seeds.npy", "--output", "labels.npy", "--distance", "far.npy"]
        subprocess.run([options.offbench, "solve", "frontier", *files], check=True, stdout=sys.stderr)
        result["same_distances"] = bool(np.array_equal(np.load("far.npy").ravel(), distances))
    print(json.dumps(result, indent=1))
    return 0 if result.get("same_distances", True) else 1


if __name__ == "__main__":
    sys.exit(main())
