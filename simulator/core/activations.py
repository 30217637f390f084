"""What a neuron does to its sum v, with each derivative beside its formula.

Every function writes into `out`: in the browser, allocating an array costs as much as filling it.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from simulator.core.arrays import Array

# NumPy converts a Python number on every call; these are converted once.
_ZERO, _ONE = np.array(0.0), np.array(1.0)


@dataclass(frozen=True)
class Activation:
    """`apply(v, out)` writes y = f(v); `slope(y, out)` writes f′(v), worked out from y."""

    label: str
    apply: Callable[[Array, Array], object]
    slope: Callable[[Array, Array], object]
    slope_formula: str
    low: float | None = None  # The target for "not this class", where the range settles it.
    gain: float = 1.0  # Widens the starting weights so that signals keep their size.


def _logistic(v: Array, out: Array) -> None:
    np.reciprocal(np.add(np.exp(np.negative(v, out), out), _ONE, out), out)


def _logistic_slope(y: Array, out: Array) -> None:
    np.multiply(y, np.subtract(_ONE, y, out), out)


def _tanh_slope(y: Array, out: Array) -> None:
    np.subtract(_ONE, np.multiply(y, y, out), out)


def _relu(v: Array, out: Array) -> None:
    np.maximum(v, _ZERO, out=out)


def _relu_slope(y: Array, out: Array) -> None:
    np.greater(y.real, _ZERO, out)


def _unit_slope(_: Array, out: Array) -> None:
    out.fill(1)


def _softmax(v: Array, out: Array) -> None:
    np.exp(v - v.real.max(axis=0), out)
    out /= out.sum(axis=0)


HIDDEN = {
    "tanh": Activation("tanh", np.tanh, _tanh_slope, "1 − y²", low=-1),
    "logistic": Activation("logistic", _logistic, _logistic_slope, "y(1 − y)", low=0, gain=3),
    "relu": Activation("ReLU", _relu, _relu_slope, "1 if y > 0, else 0", gain=2**0.5),
    "linear": Activation("linear", np.positive, _unit_slope, "1"),
}

# A threshold has no slope to follow: ThresholdSweep applies it and learns from the bare error.
OUTPUT = {
    "sign": Activation("sign (±1)", np.positive, _unit_slope, "1", low=-1),
    "step": Activation("step (0/1)", np.positive, _unit_slope, "1", low=0),
    "linear": HIDDEN["linear"],
    "logistic": HIDDEN["logistic"],
    "tanh": HIDDEN["tanh"],
    "softmax": Activation("softmax", _softmax, _logistic_slope, "y(1 − y)", low=0),
}
THRESHOLDS = ("sign", "step")
PROBABILITIES = ("logistic", "softmax")
