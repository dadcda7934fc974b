"""The libraries that the peers use. Each is imported only in the process that races it, and only with its device."""

import contextlib
import ctypes
import itertools
import os
import shutil
import subprocess
import warnings
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Union

import numpy as np

PAGE_BYTES = 4096
Function = Callable[..., Any]
# The ways to use one library: a name, and a function from the race's arrays to a tuple of results.
Ways = Iterator[tuple[str, Function]]


class MissingPeerError(Exception):
    """The peer can't run on this machine."""


@dataclass
class Form:
    """A way, bound to its data."""

    reset: Callable[[], None]  # restores the data, outside the clock
    run: Callable[[], Any]  # does the work, and waits for it
    fetch: Callable[[Any], list[Any]]  # makes NumPy arrays of the results


class Library:
    """NumPy, and what the others do likewise."""

    name, device = "NumPy", "cpu"
    xp: Any = np  # the module with the array functions
    staggers = itertools.count(640, 1280)

    def put(self, array: Any) -> Any:
        """A copy in the library's memory. These start at different lines of their pages, as offbench's arrays do."""
        spare = np.empty(array.nbytes + PAGE_BYTES, np.uint8)
        start = (next(self.staggers) - spare.ctypes.data) % PAGE_BYTES
        held = spare[start:][: array.nbytes].view(array.dtype).reshape(array.shape)
        held[...] = array
        return held

    def zeros(self, shape: Any, dtype: Any = np.float64) -> Any:
        return self.put(np.zeros(shape, dtype))

    def get(self, array: Any) -> Any:
        return np.asarray(array)

    def restore(self, held: Any, fresh: Any) -> Any:
        held[...] = fresh
        return held

    def wait(self, results: Any) -> None:
        pass

    @contextlib.contextmanager
    def among_others(self) -> Iterator[None]:
        """Round the compiling, during which other peers need the cores too."""
        yield

    def form(self, function: Function, arrays: Sequence[Any], changed: Sequence[int]) -> Form:
        held, fresh = [self.put(array) for array in arrays], {index: self.put(arrays[index]) for index in changed}

        def reset() -> None:
            for index, array in fresh.items():
                held[index] = self.restore(held[index], array)
            self.wait(held)

        def run() -> Any:
            results = function(*held)
            self.wait(results)
            return results

        return Form(reset, run, lambda results: [r if np.isscalar(r) else self.get(r) for r in results])

    def and_graph(self, name: str, function: Function) -> Ways:
        """The way, and where the library has CUDA graphs, the same as a graph. It must read nothing on the host."""
        yield name, function


class Blas(Library):
    """NumPy, with the threads of its OpenBLAS bound, as offbench's are."""

    def __init__(self) -> None:
        np.matmul(*np.ones((2, 512, 512)))  # which starts them
        for thread, cpu in zip(os.listdir("/proc/self/task"), sorted(os.sched_getaffinity(0))):
            os.sched_setaffinity(int(thread), {cpu})


class Numba(Library):
    """Its threads are bound and spin, as offbench's do. It may fuse multiply-adds and reorder sums, and no more."""

    name = "Numba"

    def __init__(self) -> None:
        for key, value in [("OMP_PROC_BIND", "spread"), ("OMP_PLACES", "cores"), ("OMP_WAIT_POLICY", "active")]:
            os.environ.setdefault(key, value)
        self.cpus = os.sched_getaffinity(0)
        import numba

        self.numba, self.prange, self.threads = numba, numba.prange, numba.get_num_threads()
        self.freedoms = {"contract", "reassoc"}

    @contextlib.contextmanager
    def among_others(self) -> Iterator[None]:
        bound = os.sched_getaffinity(0)
        os.sched_setaffinity(0, self.cpus)
        self.numba.set_num_threads(1)
        yield
        self.numba.set_num_threads(self.threads)
        os.sched_setaffinity(0, bound)

    def helper(self, function: Function, parallel: bool = False) -> Any:
        return self.numba.njit(function, parallel=parallel, fastmath=self.freedoms, error_model="numpy")

    def parallel(self, function: Function) -> Any:
        return self.helper(function, parallel=True)


class Gpu(Library):
    device = "gpu"

    def __init__(self) -> None:
        os.environ["NVIDIA_TF32_OVERRIDE"] = "0"  # no tensor cores for float32


class Graphs(Gpu):
    """A library that can record its launches as a CUDA graph."""

    def record(self, work: Callable[[], Any]) -> tuple[Any, Callable[[], Any], Any]:
        """Does the work, and then records it. Gives its results, what replays it, and where a replay leaves its own."""
        raise NotImplementedError

    def and_graph(self, name: str, function: Function) -> Ways:
        recorded: list[Any] = []

        def as_graph(*arrays: Any) -> Any:
            if not recorded:
                recorded.extend(self.record(lambda: function(*arrays)))
                return recorded[0]
            recorded[1]()
            return recorded[2]

        yield name, function
        yield f"{name}, as a graph", as_graph


class CuPy(Graphs):
    name = "CuPy"

    def __init__(self) -> None:
        super().__init__()
        import cupy

        if not cupy.cuda.is_available():
            raise MissingPeerError("CuPy has no GPU")
        self.xp = cupy

    def put(self, array: Any) -> Any:
        return self.xp.array(array)

    def get(self, array: Any) -> Any:
        return self.xp.asnumpy(array)

    def wait(self, results: Any) -> None:
        self.xp.cuda.runtime.deviceSynchronize()

    def record(self, work: Callable[[], Any]) -> tuple[Any, Callable[[], Any], Any]:
        stream = self.xp.cuda.Stream(non_blocking=True)
        self.wait(())
        with stream:  # whose share of the memory pool then holds the graph's temporaries
            first = work()
            stream.begin_capture()
            try:
                results = work()
            finally:
                graph = stream.end_capture()
        return first, lambda: graph.launch(stream), results


class Nvcc(CuPy):
    """CUDA's C++ libraries, on CuPy's arrays."""

    def build(self, source: Path, folder: Path, *flags: str) -> Function:
        """Gives `call(name, *arrays and sizes)`, for functions of the source that return a status."""
        built = folder / f"{source.stem}.so"
        command = ["nvcc", "-O3", "-std=c++17", "-arch=native", "-shared", "-Xcompiler=-fPIC", str(source), *flags]
        if not shutil.which("nvcc") or subprocess.run([*command, "-o", str(built)], check=False).returncode:
            raise MissingPeerError(f"there is no nvcc that can build {source.name}")
        functions = ctypes.CDLL(str(built))

        def call(name: str, *arguments: Any) -> None:
            words = (ctypes.c_size_t(a) if isinstance(a, int) else ctypes.c_void_p(a.data.ptr) for a in arguments)
            if status := getattr(functions, name)(*words):
                raise RuntimeError(f"{name} reports error {status}")

        return call


class Torch(Graphs):
    """`compile`, `loop`, `until`, `arange`, `cast`, `pad`, `assign` and `add_at` let one text serve it and JAX."""

    name, where = "PyTorch", "cuda"

    def __init__(self) -> None:
        super().__init__()
        os.environ.setdefault("TORCHINDUCTOR_COMPILE_THREADS", "1")  # no pool of processes to leave behind
        import torch

        if self.where == "cuda" and not torch.cuda.is_available():
            raise MissingPeerError("PyTorch has no GPU")
        torch.set_grad_enabled(False)
        self.xp = torch

    def put(self, array: Any) -> Any:
        return self.xp.tensor(array, device=self.where)

    def get(self, array: Any) -> Any:
        return array.cpu().numpy()

    def wait(self, results: Any) -> None:
        self.xp.cuda.synchronize()

    def record(self, work: Callable[[], Any]) -> tuple[Any, Callable[[], Any], Any]:
        first, graph = work(), self.xp.cuda.CUDAGraph()
        with self.xp.cuda.graph(graph):
            results = work()
        return first, graph.replay, results

    def compile(self, function: Function) -> Any:
        return self.xp.compile(function, dynamic=False, fullgraph=True, options={"coordinate_descent_tuning": True})

    def loop(self, count: int, body: Function) -> Function:
        """`state = body(k, state, *fixed)` for each k, which is an array of one element. Takes `state, *fixed`."""
        compiled, numbers = self.compile(body), [self.put(np.array([k])) for k in range(count)]

        def run(state: Any, *fixed: Any) -> Any:
            for k in numbers:
                state = compiled(k, state, *fixed)
            return state

        return run

    def until(self, body: Function) -> Function:
        """`state, done = body(state, *fixed)` until done. Takes `state, *fixed`, and gives the state and the count."""
        compiled = self.compile(body)

        def run(state: Any, *fixed: Any) -> Any:
            count, done = 0, False
            while not done:
                count, (state, done) = count + 1, compiled(state, *fixed)
            return state, count

        return run

    def arange(self, count: int) -> Any:
        return self.xp.arange(count, device=self.where)

    def cast(self, array: Any, dtype: str) -> Any:
        return array.to(getattr(self.xp, dtype))

    def pad(self, array: Any) -> Any:
        """With one layer of zeros."""
        return self.xp.nn.functional.pad(array, (1, 1) * array.ndim)

    def assign(self, array: Any, place: Any, values: Any) -> Any:
        array[place] = values
        return array

    def add_at(self, length: int, indices: Any, values: Any) -> Any:
        """The sums of the values that have each index."""
        return values.new_zeros((length, *values.shape[1:])).index_add_(0, indices, values)


class Jax(Gpu):
    """Its whole function is compiled, loops included, and may reuse the memory of the arrays that it changes."""

    name, where = "JAX", "gpu"

    def __init__(self) -> None:
        super().__init__()
        os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
        import jax

        if jax.default_backend() != self.where:
            raise MissingPeerError("JAX has no GPU")
        jax.config.update("jax_enable_x64", True)
        jax.config.update("jax_default_matmul_precision", "highest")
        self.jax, self.xp = jax, jax.numpy

    def put(self, array: Any) -> Any:
        return self.xp.array(array)

    def restore(self, held: Any, fresh: Any) -> Any:
        return fresh.copy()

    def wait(self, results: Any) -> None:
        self.jax.block_until_ready(results)

    def form(self, function: Function, arrays: Sequence[Any], changed: Sequence[int]) -> Form:
        return super().form(self.jax.jit(function, donate_argnums=tuple(changed)), arrays, changed)

    def compile(self, function: Function) -> Any:
        """XLA mustn't fuse successive calls, which would compute a stencil's cells many times over."""
        return lambda *arrays: self.jax.lax.optimization_barrier(function(*arrays))

    def loop(self, count: int, body: Function) -> Function:
        return lambda state, *fixed: self.jax.lax.fori_loop(
            0, count, lambda k, now: body(self.xp.reshape(k, 1), now, *fixed), state
        )

    def until(self, body: Function) -> Function:
        return lambda state, *fixed: self.jax.lax.while_loop(
            lambda now: ~now[1], lambda now: (*body(now[0], *fixed), now[2] + 1), (state, False, 0)
        )[::2]

    def arange(self, count: int) -> Any:
        return self.xp.arange(count, dtype=np.int32)

    def cast(self, array: Any, dtype: str) -> Any:
        return array.astype(dtype)

    def pad(self, array: Any) -> Any:
        return self.xp.pad(array, 1)

    def assign(self, array: Any, place: Any, values: Any) -> Any:
        return array.at[place].set(values)

    def add_at(self, length: int, indices: Any, values: Any) -> Any:
        return self.jax.ops.segment_sum(values, indices, length, mode="promise_in_bounds")


Compiler = Union[Torch, Jax]


class NumbaCuda(Gpu):
    """Kernels have blocks of `block` threads. One that strides over its range takes `resident` threads."""

    name = "Numba CUDA"
    block, resident = 256, 2**19

    def __init__(self) -> None:
        super().__init__()
        np.row_stack = np.vstack  # type: ignore[attr-defined]  # numba-cuda asks for it, and NumPy 2.5 has dropped it
        from numba import cuda

        if not cuda.is_available():
            raise MissingPeerError("Numba has no GPU")
        warnings.filterwarnings("ignore", ".*Grid size")
        self.cuda = cuda

    def put(self, array: Any) -> Any:
        return self.cuda.to_device(array)

    def get(self, array: Any) -> Any:
        return array.copy_to_host()

    def restore(self, held: Any, fresh: Any) -> Any:
        held.copy_to_device(fresh)
        return held

    def wait(self, results: Any) -> None:
        self.cuda.synchronize()

    def helper(self, function: Function) -> Any:
        return self.cuda.jit(function, device=True)

    def over(self, *extents: int) -> Callable[[Function], Any]:
        """Makes a kernel with at least a thread for each point of a range, whose fastest axis is the first."""
        shape = (self.block,) if len(extents) == 1 else (self.block // 4, 4, 1)[: len(extents)]
        blocks = tuple(-(-extent // side) for extent, side in zip(extents, shape))
        return lambda function: self.cuda.jit(function)[blocks, shape]

    def across_block(self, join: Function) -> Any:
        """A device function that joins a float64 from each thread of a block of one dimension, for all of them."""
        cuda, block, joined = self.cuda, self.block, self.helper(join)

        def across(value: Any) -> Any:
            values, mine, half = cuda.shared.array(block, np.float64), cuda.threadIdx.x, block // 2
            values[mine] = value
            while half:
                cuda.syncthreads()
                if mine < half:
                    values[mine] = joined(values[mine], values[mine + half])
                half //= 2
            cuda.syncthreads()
            whole = values[0]
            cuda.syncthreads()
            return whole

        return self.helper(across)
