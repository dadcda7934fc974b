"""Colouring a uniform graph, by cuSPARSE's csrcolor. That is another algorithm, so the colours count as the time does.

Its clock leaves out building the matrix, as offbench's `resident` leaves out flattening the graph.
"""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any, Optional

import numpy as np
from libraries import Nvcc, Ways
from race import Entry, Peer, Race

DEGREE = 16


def make_graph(nodes: int) -> Any:
    """Each edge once in each direction, in order. Every node has a loop too, as a matrix has its diagonal."""
    one, other = np.random.default_rng(1).integers(0, nodes, (2, nodes * DEGREE // 2))
    keys = np.unique(np.concatenate([one * nodes + other, other * nodes + one, np.arange(nodes) * (nodes + 1)]))
    return np.stack(np.divmod(keys, nodes), 1).astype(np.int32)


def cusparse(folder: Path, nodes: int, lib: Nvcc) -> Ways:
    call = lib.build(Path(__file__).with_name("tasks_cusparse.cu"), folder, "-lcusparse")
    colours = lib.zeros(nodes, np.int32)
    call("start")
    yield "csrcolor", lambda *matrix: call("colour", nodes, matrix[1].size, *matrix, colours) or (colours,)


def fault(edges: Any, got: list[Any], expected: Path, _: Entry) -> Optional[str]:
    wrong = np.count_nonzero(got[0][edges[:, 0]] == got[0][edges[:, 1]])
    return f"{wrong} edges join nodes of one colour" if wrong else None


def races(folder: Path, small: bool) -> Iterator[Race]:
    nodes = 1000 if small else 10**6
    entries = make_graph(nodes)
    starts = np.searchsorted(entries[:, 0], np.arange(nodes + 1)).astype(np.int32)
    np.save(folder / "edges.npy", entries[entries[:, 0] <= entries[:, 1]])
    yield Race(
        "tasks",
        f"{nodes:,} nodes",
        ["tasks", "--input=edges.npy", "--set=steps=1"],
        ["[!s]*/flat"],
        ["--output", "colours.csv"],
        [starts, entries[:, 1].copy(), np.ones(len(entries), np.float32)],
        partial(fault, entries[entries[:, 0] < entries[:, 1]]),
        [Peer("cuSPARSE", Nvcc, partial(cusparse, folder, nodes))],
        metrics={"colours": lambda got: len(np.unique(got[0]))},
    )
