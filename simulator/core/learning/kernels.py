"""Which NumPy call is quickest for a job. The mathematics is the same whichever is chosen.

In the browser NumPy has no BLAS and no vector instructions, so its quickest calls are not the usual
ones. The thresholds were measured there; docs/reference/performance.md has the figures.
"""

import math
import sys
from collections.abc import Callable
from typing import Any, cast

import numpy as np

from simulator.core.arrays import Array

Product = Callable[[Array, Array, Array], Array]  # (a, b, out) writes the matrix product ab.
IN_BROWSER = sys.platform == "emscripten"
_SMALL, _FEW = 600, 24  # Multiplications in a pass forwards, and runs.
_ONE, _TWO, _EXPONENT = np.array(1.0), np.array(2.0), np.array(-2 / math.log(2))
# np.einsum's checks would often cost what it saves. The browser's NumPy is pinned.
einsum: Callable[..., Array] = cast(Any, np)._core.multiarray.c_einsum if IN_BROWSER else np.einsum


def for_runs(values: Array, examples: int) -> Array:
    """A copy of an array [run, weight], laid out in memory for steps on so many examples.

    For small matrices the runs lie side by side, so that NumPy's innermost loop is a long one.
    """
    is_small = values.shape[1] * examples <= _SMALL and len(values) >= max(examples, _FEW)
    return np.array(values, order="F" if is_small else "C")


def empty_for(weights: Array, rows: int, columns: int) -> Array:
    """A matrix, or one for each run, laid out as `for_runs` chose for these weights."""
    if _runs_lie_side_by_side(weights):
        return np.empty((rows, columns, len(weights)), weights.dtype).transpose(2, 0, 1)
    return np.empty((*weights.shape[:-1], rows, columns), weights.dtype)


def stacked_product(weights: Array) -> Product | None:
    """For matrices from `empty_for`, if these weights have an axis of runs."""
    if weights.ndim == 1:
        return None
    return _stacked_einsum if _runs_lie_side_by_side(weights) else np.matmul


def product_for(examples: int, *, weights: int = 0) -> Product:
    """Give `weights` only if each neuron's values lie side by side in memory, as einsum needs."""
    if IN_BROWSER and examples >= 128 and weights * examples >= 2000:
        return _einsum
    return np.ndarray.dot if examples < 32 else np.matmul


def input_product(weights: Array) -> Product:
    """For δxᵀ in the first layer, whose inputs lie an example at a time in memory."""
    return stacked_product(weights) or np.ndarray.dot


def quickest(function: Callable[[Array, Array], object], values: Array) -> Callable[..., object]:
    """A function that does what `function` does to arrays like `values`."""
    is_bulk = (IN_BROWSER or values.ndim > 2) and values.size >= 1500 and values.dtype == float
    return _tanh_by_exponential if is_bulk and function is np.tanh else function


def _runs_lie_side_by_side(weights: Array) -> bool:
    return weights.ndim > 1 and weights.strides[0] < weights.strides[1]


def _stacked_einsum(a: Array, b: Array, out: Array) -> Array:
    return einsum("...ij,...jk->...ik", a, b, out=out)


def _einsum(a: Array, b: Array, out: Array) -> Array:
    return einsum("ij,jk", a, b, out=out)


def _tanh_by_exponential(v: Array, out: Array) -> None:
    """tanh v = 2 / (1 + exp(−2v)) − 1, to within 1e-15."""
    np.exp2(np.multiply(v, _EXPONENT, out), out)
    np.subtract(np.divide(_TWO, np.add(out, _ONE, out), out), _ONE, out)
