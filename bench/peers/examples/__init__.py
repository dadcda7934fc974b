"""The peers of examples/functions: a module for each, which has an `example`.

A peer does the example's arithmetic, in its types. It may fuse multiply-adds and reorder sums as offbench does, and
may interchange, tile and fuse the parallel loops and change the layout, within the clock. One that blocks across the
iterations of a serial loop, as LAPACK does, has a better algorithm: it is shown, but not ranked.
"""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any, Optional

import numpy as np
from libraries import Library, Ways
from race import Entry, Peer, Race

SOURCES = Path(__file__).resolve().parents[3] / "examples" / "functions"
NAMES = sorted(path.stem for path in Path(__file__).parent.glob("[!_]*.py"))
# Small takes milliseconds on a few cores. Medium aims at 1 ms on an H200, and large at 30 ms, as far as a few gigabytes
# and a reference of some seconds allow. One pass over memory gets no nearer to that, so it has no large size.
SIZES = ("small", "medium", "large")
# All but `plain` and `streamed`, and the file as it is. That takes seconds at a large size, where the two threaded
# backends, which share their loops, no longer differ either.
VARIANTS = {"cpu": ["omp/plain", "omp/[!p]*", "pthreads/[!p]*"], "gpu": ["omp-target/[!ps]*", "cuda/[!ps]*"]}
LARGE_VARIANTS = {**VARIANTS, "cpu": ["pthreads/[!p]*"]}

WaysAt = Callable[..., Ways]


def numbers(array: Any) -> Any:
    """The examples' only struct has nothing but floats."""
    return array.view(np.float32).reshape(len(array), -1) if array.dtype.kind == "V" else array


@dataclass
class Example:
    name: str
    sizes: tuple[int, ...]
    make: Callable[[int, Any], dict[str, Any]]  # from a size and a generator, the arrays that the function reads
    results: tuple[str, ...]  # what a peer's function returns, by the example's names
    options: list[str] = field(default_factory=list)
    # Beyond the small size, the reference is the file with OpenMP, and this is the error allowed.
    tolerance: float = 1e-10
    # If memory binds it: the least that a run moves, from the size and the value returned.
    bytes_moved: Optional[Callable[[int, float], float]] = None
    unequal: float = 0  # the share of a result's numbers that may differ
    peers: list[Peer] = field(default_factory=list)

    def peer(self, *libraries: type[Library], name: str = "", ranked: bool = True) -> Callable[[WaysAt], WaysAt]:
        """Enters a function that is given each of these libraries, and the size as `n`."""

        def enter(ways: WaysAt) -> WaysAt:
            self.peers += [Peer(name or library.name, library, ways, ranked) for library in libraries]
            return ways

        return enter

    def fault(self, results: list[Any], expected: Path, ours: Entry) -> Optional[str]:
        """Two right results lie within twice offbench's tolerance of each other."""
        with np.load(expected) as answers:
            if len(results) != len(self.results) or set(answers) != set(self.results):
                return f"its results aren't {', '.join(answers)}"
            for name, result in zip(self.results, results):
                want, got = numbers(answers[name]).ravel(), np.ravel(result)
                if got.size != want.size or (want.dtype.kind == "f" and got.dtype != want.dtype):
                    return f"{name} is {got.size} of {got.dtype}, not {want.size} of {want.dtype}"
                errors = np.abs(np.subtract(got, want, dtype=want.dtype if want.dtype.kind == "f" else np.int64))
                allowed = 2 * ours["metrics"]["tolerance"] * float(np.abs(want).max())
                if (misses := np.count_nonzero(~(errors <= allowed))) > self.unequal * want.size:
                    return f"{misses} of {name} are off by up to {errors.max():.3g}, where {allowed:.3g} is allowed"
        return None

    def size(self, word: str) -> int:
        return self.sizes[min(SIZES.index(word), len(self.sizes) - 1)] if word in SIZES else int(word)

    def race(self, n: int, folder: Path, side: Optional[str]) -> Race:
        quicker = ["--reference=omp", f"--tolerance={self.tolerance}", "--timeout=120"] if n > self.sizes[0] else []
        variants = LARGE_VARIANTS if n > self.size("medium") else VARIANTS
        options = [each.format(n=n) for each in ["--set=steps=1", *self.options]]
        arrays = self.make(n, np.random.default_rng(1))
        (folder / "input").mkdir()
        for name, array in arrays.items():
            np.save(folder / "input" / name, array)
        return Race(
            self.name,
            f"n={n}",
            [str(SOURCES / f"{self.name}.c"), "--input=input", *quicker, *options],
            [glob for device, globs in variants.items() if side in (None, device) for glob in globs],
            ["--output", "expected.npz"],
            [numbers(array) for array in arrays.values()],
            self.fault,
            [replace(peer, ways=partial(peer.ways, n=n)) for peer in self.peers if side in (None, peer.library.device)],
            [index for index, name in enumerate(arrays) if name in self.results],
        )
