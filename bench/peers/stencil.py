"""The diamond with a clamped boundary, in JAX, torch.compile and CuPy."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any, Optional

import numpy as np
from gpus import open_cupy, open_jax, open_torch
from race import Form, Race

OFFSETS = [(dy, dx) for dy in range(-2, 3) for dx in range(-2, 3) if abs(dy) + abs(dx) <= 2]
TAPS = [(dy, dx, float(np.float32((number + 1) / 91))) for number, (dy, dx) in enumerate(OFFSETS)]


def sum_taps(padded: Any) -> Any:
    height, width = padded.shape[0] - 4, padded.shape[1] - 4
    first, *others = (w * padded[2 + dy : 2 + dy + height, 2 + dx : 2 + dx + width] for dy, dx, w in TAPS)
    return sum(others, first)


def jax_forms(grid: Any, steps: int) -> Iterator[Form]:
    jax = open_jax()
    start = jax.device_put(grid)

    def by_padding(cells: Any) -> Any:
        return sum_taps(jax.numpy.pad(cells, 2, mode="edge"))

    def by_indexing(cells: Any) -> Any:
        rows, columns = (jax.numpy.clip(jax.numpy.arange(-2, side + 2), 0, side - 1) for side in cells.shape)
        return sum_taps(cells[rows[:, None], columns])

    for name, step in [("jit, pad", by_padding), ("jit, clipped indices", by_indexing)]:
        whole = jax.jit(lambda cells, step=step: jax.lax.fori_loop(0, steps, lambda _, now: step(now), cells))
        yield Form(name, partial(lambda function: function(start).block_until_ready(), whole), np.asarray)


def torch_forms(grid: Any, steps: int) -> Iterator[Form]:
    torch = open_torch()
    start = torch.from_numpy(grid).cuda()

    def by_padding(cells: Any) -> Any:
        return sum_taps(torch.nn.functional.pad(cells[None], (2, 2, 2, 2), mode="replicate")[0])

    def by_indexing(cells: Any) -> Any:
        rows, columns = (torch.arange(-2, side + 2, device=cells.device).clamp(0, side - 1) for side in cells.shape)
        return sum_taps(cells[rows[:, None], columns])

    def run(step: Any) -> Any:
        cells = start
        for _ in range(steps):
            cells = step(cells)
        torch.cuda.synchronize()
        return cells

    for name, step in [("pad and slices", by_padding), ("clamped indices", by_indexing)]:
        yield Form(name, partial(run, torch.compile(step, dynamic=False)), lambda cells: cells.cpu().numpy())


def cupy_forms(grid: Any, steps: int) -> Iterator[Form]:
    cupy = open_cupy()
    from cupyx.scipy import ndimage

    start, (height, width) = cupy.asarray(grid), grid.shape
    buffers = [cupy.empty_like(start) for _ in range(2)]
    weights = cupy.zeros((5, 5), np.float32)
    for dy, dx, weight in TAPS:
        weights[2 + dy, 2 + dx] = weight
    terms = (
        f"{w}f * grid[min(max(y + {dy}, 0), {height - 1}) * {width} + min(max(x + {dx}, 0), {width - 1})]"
        for dy, dx, w in TAPS
    )
    code = f"const int y = int(i) / {width}, x = int(i) % {width}; cell = {' + '.join(terms)};"

    def run(step: Any) -> Any:
        cells = start
        for number in range(steps):
            step(cells, buffers[number % 2])
            cells = buffers[number % 2]
        cupy.cuda.runtime.deviceSynchronize()
        return cells

    yield Form(
        "ndimage.correlate", partial(run, lambda a, b: ndimage.correlate(a, weights, b, "nearest")), cupy.asnumpy
    )
    kernel = cupy.ElementwiseKernel("raw float32 grid", "float32 cell", code)
    yield Form("ElementwiseKernel", partial(run, kernel), cupy.asnumpy)


def fault(steps: int, got: Any, expected: Path) -> Optional[str]:
    """Cells lie in [0, 1), and any order of 13 terms is within 13 roundings a step."""
    error = float(np.abs(got - np.load(expected)).max())
    return None if error <= 13 * 2**-24 * steps else f"a cell is off by {error:.3g}"


def races(folder: Path, small: bool) -> Iterator[Race]:
    side = 100 if small else 8192
    grid = np.random.default_rng(1).random((side, side), np.float32)
    np.save(folder / "grid.npy", grid)
    for steps in (1, 48):
        yield Race(
            "stencil",
            f"{side:,}×{side:,}, steps={steps}",
            ["--input=grid.npy", "--set=weights=ramp", f"--set=steps={steps}"],
            ["[!s]*/fused"],
            ["--output", "expected.npy"],
            partial(fault, steps),
            {
                name: partial(forms, grid, steps)
                for name, forms in [("JAX", jax_forms), ("torch.compile", torch_forms), ("CuPy", cupy_forms)]
            },
        )
