"""Classic error surfaces over two weights, which the optimisers descend in place of data.

Each is E = ½ Σ sign × r(w)², so that Gauss-Newton has residuals to work with.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from simulator.core.arrays import Array, Matrix
from simulator.core.network import Network
from simulator.core.propagation import Sweep

Residuals = tuple[list[Array], list[list[Array | float]]]  # r, and ∂r/∂w with a row per residual


@dataclass(frozen=True)
class Surface:
    label: str
    formula: str
    residuals: Callable[[Array, Array, float], Residuals]  # Of w1, w2 and the conditioning κ.
    start: tuple[float, float]
    extent: tuple[float, float, float, float]
    rate: float
    lowest: tuple[float, float] | None  # Where E reaches its least value, 0.
    signs: tuple[int, ...] = (1, 1)

    def height(self, w1: Array, w2: Array, conditioning: float) -> Array:
        residuals, _ = self.residuals(w1, w2, conditioning)
        return np.asarray(0.5 * sum(s * r * r for s, r in zip(self.signs, residuals, strict=True)))


def _quadratic(w1: Array, w2: Array, conditioning: float) -> Residuals:
    steepness = conditioning**0.5
    return [w1, steepness * w2], [[1, 0], [0, steepness]]


def _saddle(w1: Array, w2: Array, _: float) -> Residuals:
    return [w1, w2], [[1, 0], [0, 1]]


def _basins(w1: Array, w2: Array, _: float) -> Residuals:
    return [w1 * w1 - 1, w2, 0.4 * (w1 - 1)], [[2 * w1, 0], [0, 1], [0.4, 0]]


def _rosenbrock(w1: Array, w2: Array, _: float) -> Residuals:
    root = 2**0.5
    return (
        [10 * root * (w2 - w1 * w1), root * (1 - w1)],
        [[-20 * root * w1, 10 * root], [-root, 0]],
    )


_SQUARE = (-2.0, 2.0, -2.0, 2.0)
SURFACES = {
    "quadratic": Surface(
        "Quadratic", "½(w₁² + κw₂²)", _quadratic, (-1.7, 0.9), _SQUARE, 0.15, (0, 0)
    ),
    "saddle": Surface("Saddle", "½(w₁² − w₂²)", _saddle, (-1.7, 0.2), _SQUARE, 0.1, None, (1, -1)),
    "basins": Surface(
        "Two basins",
        "½((w₁² − 1)² + w₂² + 0.16(w₁ − 1)²)",
        _basins,
        (-0.4, 1.5),
        _SQUARE,
        0.1,
        (1, 0),
        (1, 1, 1),
    ),
    "rosenbrock": Surface(
        "Rosenbrock",
        "100(w₂ − w₁²)² + (1 − w₁)²",
        _rosenbrock,
        (-1.2, 1.0),
        (-2.0, 2.0, -4.2, 3.0),
        0.001,
        (1, 1),
    ),
}


class SurfaceSweep(Sweep):
    """Answers as a neuron with weights (0, w1, w2) would, from a surface's formula."""

    def __init__(self, network: Network, weights: Array, name: str, conditioning: float) -> None:
        super().__init__(network, weights, 1, "squared")
        self._surface, self._conditioning = SURFACES[name], conditioning

    def learn(self, inputs: Array, targets: Array, errors: Array) -> None:
        residuals, slopes = self._residuals()
        self.pull[1:] = -np.multiply(self._surface.signs, residuals) @ np.array(slopes)
        errors.fill(np.linalg.norm(residuals))

    def total_loss(self, inputs: Array, targets: Array) -> float:
        return float(self._surface.height(self.weights[1], self.weights[2], self._conditioning))

    def jacobian(self, inputs: Array, output: int = 0) -> Matrix:
        _, slopes = self._residuals()
        return -np.column_stack([np.zeros(len(slopes)), np.array(slopes, dtype=float)])

    def _residuals(self) -> Residuals:
        return self._surface.residuals(self.weights[1], self.weights[2], self._conditioning)
