"""A `blobs` volume with 18 neighbours, by SciPy's Dijkstra.

Its clock covers the search alone: neither building the sparse matrix nor finding the labels.
"""

import itertools
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any, Optional

import numpy as np
from libraries import Library, Ways
from race import Entry, Peer, Race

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


def make_graph(sparse: Any, volume: Any) -> Any:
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
    return sparse.csr_matrix((weights, targets, starts), shape=(volume.size, volume.size))


def scipy(volume: Any, seeds: Any, _: Library) -> Ways:
    from scipy import sparse
    from scipy.sparse.csgraph import dijkstra

    search = partial(dijkstra, make_graph(sparse, volume), indices=np.flatnonzero(seeds), min_only=True)
    yield "csgraph.dijkstra", lambda: (search(),)


def fault(got: list[Any], expected: Path, _: Entry) -> Optional[str]:
    wrong = np.count_nonzero(got[0] != np.load(expected).ravel())
    return f"{wrong} distances differ" if wrong else None


def races(folder: Path, small: bool) -> Iterator[Race]:
    side = 20 if small else 128
    volume, seeds = make_scene(side)
    np.save(folder / "blobs.npy", volume)
    np.save(folder / "seeds.npy", seeds)
    yield Race(
        "frontier",
        f"{side}×{side}×{side}",
        ["frontier", "--input=blobs.npy", "--seeds=seeds.npy", "--set=steps=1"],
        ["[!s]*/tiles", "serial/buckets"],
        ["--output", "labels.npy", "--distance", "expected.npy"],
        [],
        fault,
        [Peer("SciPy", Library, partial(scipy, volume, seeds))],
    )
