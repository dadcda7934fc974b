"""The array libraries, each imported only when it is raced, and only if it has a GPU."""

import os
from typing import Any

from race import MissingPeerError


def open_jax() -> Any:
    os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
    import jax

    if jax.default_backend() != "gpu":
        raise MissingPeerError("JAX has no GPU")
    return jax


def open_torch() -> Any:
    import torch

    if not torch.cuda.is_available():
        raise MissingPeerError("PyTorch has no GPU")
    return torch


def open_cupy() -> Any:
    import cupy

    if not cupy.cuda.is_available():
        raise MissingPeerError("CuPy has no GPU")
    return cupy
