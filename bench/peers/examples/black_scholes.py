"""The prices of calls and puts."""

import math
from typing import Any

import numpy as np
from libraries import Compiler, CuPy, Jax, Numba, NumbaCuda, Torch, Ways

from . import Example

RATE, VOLATILITY = 0.02, 0.3
RATE_32, VOLATILITY_32, HALF, ROOT_HALF = (np.float32(x) for x in (RATE, VOLATILITY, 0.5, math.sqrt(0.5)))


def make(n: int, random: Any) -> dict[str, Any]:
    ranges = {"spot": (50, 100), "strike": (50, 100), "years": (0.25, 5)}
    return {name: low + width * random.random(n, np.float32) for name, (low, width) in ranges.items()}


example = Example(
    "black_scholes",
    (1_000_000, 150_000_000),
    make,
    ("call", "put"),
    [f"--set=rate={RATE}", f"--set=volatility={VOLATILITY}"],
    tolerance=1e-5,
)


def prices(spot: Any, strike: Any, years: Any) -> Any:
    spread = VOLATILITY_32 * math.sqrt(years)
    d1 = (math.log(spot / strike) + RATE_32 * years) / spread + HALF * spread
    discounted = strike * math.exp(-RATE_32 * years)
    call = HALF * (spot * math.erfc(-d1 * ROOT_HALF) - discounted * math.erfc((spread - d1) * ROOT_HALF))
    return call, call - spot + discounted


@example.peer(Numba)
def numba(lib: Numba, n: int) -> Ways:
    prange, price, outputs = lib.prange, lib.helper(prices), [lib.zeros(n, np.float32) for _ in range(2)]

    @lib.parallel
    def black_scholes(spot: Any, strike: Any, years: Any, call: Any, put: Any) -> Any:
        for i in prange(n):
            call[i], put[i] = price(spot[i], strike[i], years[i])
        return call, put

    yield "prange", lambda *arrays: black_scholes(*arrays, *outputs)


@example.peer(CuPy)
def cupy(lib: CuPy, n: int) -> Ways:
    code = f"""
        const float spread = {VOLATILITY}f * sqrtf(years), discounted = strike * expf(-{RATE}f * years);
        const float d1 = (logf(spot / strike) + {RATE}f * years) / spread + spread / 2;
        call = 0.5f * (spot * erfcf(-d1 * 0.70710678f) - discounted * erfcf((spread - d1) * 0.70710678f));
        put = call - spot + discounted;"""
    inputs = "float32 spot, float32 strike, float32 years"
    yield "ElementwiseKernel", lib.xp.ElementwiseKernel(inputs, "float32 call, float32 put", code)


@example.peer(Torch, Jax)
def compiled(lib: Compiler, n: int) -> Ways:
    xp, erfc, root_half = lib.xp, lib.jax.lax.erfc if isinstance(lib, Jax) else lib.xp.erfc, math.sqrt(0.5)

    def black_scholes(spot: Any, strike: Any, years: Any) -> Any:
        spread, discounted = VOLATILITY * xp.sqrt(years), strike * xp.exp(-RATE * years)
        d1 = (xp.log(spot / strike) + RATE * years) / spread + spread / 2
        call = 0.5 * (spot * erfc(-d1 * root_half) - discounted * erfc((spread - d1) * root_half))
        return call, call - spot + discounted

    yield from lib.and_graph("compiled", lib.compile(black_scholes))


@example.peer(NumbaCuda)
def numba_cuda(lib: NumbaCuda, n: int) -> Ways:
    cuda, price, outputs = lib.cuda, lib.helper(prices), [lib.zeros(n, np.float32) for _ in range(2)]

    @lib.over(n)
    def kernel(spot: Any, strike: Any, years: Any, call: Any, put: Any) -> None:
        i = cuda.grid(1)
        if i < n:
            call[i], put[i] = price(spot[i], strike[i], years[i])

    yield "a thread for each option", lambda *arrays: kernel(*arrays, *outputs) or outputs
