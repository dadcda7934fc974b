"""Seeded points over all of a workload's parameters.

Sizes are drawn by logarithms, so odd, thin, small and large shapes all come up. `scale` multiplies the largest size.
"""

import math
from collections.abc import Callable
from random import Random
from typing import Union

Point = dict[str, Union[int, float, str]]


def between(chance: Random, low: float, high: float) -> int:
    return round(math.exp(chance.uniform(math.log(low), math.log(max(low, high)))))


def sides(chance: Random, count: int, rank: int, least: int = 1) -> list[int]:
    """Lengths whose product is about `count`. Every other time they are of a kind, and otherwise in any ratio."""
    alike = chance.random() < 0.5
    lengths = []
    for left in range(rank, 1, -1):
        even = count ** (1 / left)
        length = between(chance, even / 2, even * 2) if alike else between(chance, 1, even)
        lengths.append(max(least, length))
        count = max(1, count // lengths[-1])
    lengths.append(max(least, count))
    chance.shuffle(lengths)
    # Powers of two make rows compete for the same sets of a cache.
    return [2 ** round(math.log2(length)) for length in lengths] if chance.random() < 0.2 else lengths


def steps(chance: Random, most: float) -> int:
    return 1 if chance.random() < 0.25 else between(chance, 1, most)


def stencil(chance: Random, scale: float) -> Point:
    cells = between(chance, 1e4, 1e8 * scale)
    height, width = sides(chance, cells, 2)
    return {
        "height": height,
        "width": width,
        "shape": chance.choice(["diamond", "diamond", "line"]),
        "boundary": chance.choice(["clamp", "zero", "wrap", "fixed"]),
        "weights": chance.choice(["equal", "ramp"]),
        "values": chance.choices(["uniform", "extreme"], [9, 1])[0],
        "steps": steps(chance, min(300, 2e9 * scale / cells)),
    }


def deposit(chance: Random, scale: float) -> Point:
    particles = between(chance, 1e4, 5e7 * scale)
    nx, ny = sides(chance, between(chance, 100, 4e6 * scale), 2, least=2)
    point: Point = {"particles": particles, "nx": nx, "ny": ny}
    point["distribution"] = chance.choice(["uniform", "uniform", "beam", "point"])
    point["move"] = chance.choice(["on", "on", "off"])
    if point["move"] == "on":
        point["boundary"] = chance.choice(["absorb", "wrap"])
        point["births"] = chance.choice([0, between(chance, 1, particles / 100)])
        point["speed"] = between(chance, 1, 1000) / 100
        point["moving"] = chance.choice([1, 1, between(chance, 1, 100) / 100])
    return {**point, "steps": steps(chance, min(100, 2e8 * scale / max(particles, nx * ny)))}


def frontier(chance: Random, scale: float) -> Point:
    scene = chance.choices(["blobs", "flat", "maze"], [7, 2, 1])[0]
    voxels = between(chance, 1e3, 3e4) if scene == "maze" else between(chance, 1e4, 3e7 * scale)
    nx, ny, nz = [*sides(chance, voxels, 2), 1] if chance.random() < 0.25 else sides(chance, voxels, 3)
    return {
        "nx": nx,
        "ny": ny,
        "nz": nz,
        "scene": scene,
        "neighbours": chance.choice([6, 18, 26]),
        "stride": chance.choice([10, between(chance, 1, 1000)]),
        "spacing": chance.choice(["1,1,1", f"1,1,{between(chance, 1, 8)}"]),
        "walls": 0 if scene == "maze" else chance.choice([0, 0, round(chance.uniform(0, 0.3), 2)]),
        "seeded": chance.choice([0, 0, between(chance, 1, 1000) / 1e5]),
        "steps": 1,
    }


def records(chance: Random, scale: float) -> Point:
    total = between(chance, 1e5, 2e9 * scale)
    words = between(chance, 1, chance.choice([256, 256, min(total // 4, 2**20)]))
    count, fields = max(1, total // (4 * words)), chance.choice([1, between(chance, 1, words), words])
    work = chance.choice([0, between(chance, 1, min(1024, 2e10 * scale / (count * fields)))])
    return {
        "count": count,
        "bytes": 4 * words,
        "fields": fields,
        "work": work,
        "steps": 1 if work else steps(chance, 16),
    }


def tasks(chance: Random, scale: float) -> Point:
    degree = between(chance, 2, 100)
    return {
        "graph": chance.choice(["uniform", "power-law"]),
        "nodes": between(chance, 1e3, 2e7 * scale / degree),
        "degree": degree,
        "kinds": chance.choice([24, chance.randint(1, 24)]),
        "steps": 1,
    }


DRAWS: dict[str, Callable[[Random, float], Point]] = {
    draw.__name__: draw for draw in (stencil, deposit, frontier, records, tasks)
}

# Strategies that are there to be compared with, lead nowhere, and would take most of the time.
OUTCLASSED = {
    "stencil": {"mapped", "cusparse"},
    "deposit": {"cas", "float-atomic"},
    "frontier": {"plain", "mask", "queue", "team-queue", "scan"},
    "records": {"mapped", "callback"},
    "tasks": {"locked"},
}
