"""From the way downhill, −g, to a change in the weights."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from simulator.core.arrays import Array, Matrix, Vector

Memory = dict[str, Array]  # What an optimiser carries from step to step. Empty at the start.
LARGEST_SOLVE = 400  # Weights; past it, a weights-by-weights matrix is too slow in a browser.


class Situation(Protocol):
    """What an optimiser may ask about the present step."""

    rate: Array
    momentum: float
    damping: float
    memory: Memory

    def error_after(self, change: Vector | float) -> float: ...
    def hessian(self) -> Matrix: ...
    def gauss_newton_matrix(self) -> Matrix: ...


Change = Callable[[Vector, Situation], Vector]


def momentum(downhill: Vector, at: Situation) -> Vector:
    """u ← βu − µg, then Δw = u."""
    velocity: Vector = at.momentum * at.memory.get("velocity", 0.0) + at.rate * downhill
    at.memory["velocity"] = velocity
    return velocity


def momentum_gain(beta: float) -> float:
    """1 + β + β² + …: how many times as long a step grows on a steady slope."""
    return 1 / (1 - beta)


def adam(downhill: Vector, at: Situation) -> Vector:
    """Kingma and Ba (2015): running means of −g and g², corrected for having started at zero."""
    memory = at.memory
    count = float(memory.get("count", 0)) + 1
    mean = memory["mean"] = 0.9 * memory.get("mean", 0.0) + 0.1 * downhill
    square = memory["square"] = 0.999 * memory.get("square", 0.0) + 0.001 * downhill * downhill
    memory["count"] = np.array(count)
    size = np.sqrt(square / (1 - 0.999**count)) + 1e-8
    change: Vector = float(at.rate) / (1 - 0.9**count) * mean / size
    return change


def newton(downhill: Vector, at: Situation) -> Vector:
    """Δw = −(H + δI)⁻¹g: to the flat point of the local quadratic, be it a minimum or not."""
    return _solve(at.hessian(), at.damping, downhill)


def gauss_newton(downhill: Vector, at: Situation) -> Vector:
    """Δw = −(JᵀJ + δI)⁻¹Jᵀe."""
    return _solve(at.gauss_newton_matrix(), at.damping, downhill)


def levenberg_marquardt(downhill: Vector, at: Situation) -> Vector:
    """Gauss-Newton, with δ raised tenfold until the error falls and lowered tenfold after."""
    matrix, error = at.gauss_newton_matrix(), at.error_after(0.0)
    damping = float(at.memory.get("damping", at.damping or 0.01))
    for attempt in range(1, 25):
        change = _solve(matrix, damping, downhill)
        at.memory.update(used=np.array(damping), attempts=np.array(float(attempt)))
        if at.error_after(change) < error:
            at.memory["damping"] = np.array(max(damping / 10, 1e-12))
            return change
        damping *= 10
    return np.zeros_like(downhill)


def _solve(matrix: Matrix, damping: float, downhill: Vector) -> Vector:
    """The shortest Δw with (matrix + δI)Δw = −g, so that a singular matrix has an answer too."""
    if not (np.isfinite(matrix).all() and np.isfinite(downhill).all()):
        return np.full_like(downhill, np.inf)
    damped = matrix + damping * np.eye(len(matrix))
    if damping > 1e-10 * abs(matrix).max():
        try:  # Elimination is many times quicker than the SVD below.
            return np.linalg.solve(damped, downhill).astype(np.float64)
        except np.linalg.LinAlgError:
            pass
    return np.linalg.lstsq(damped, downhill)[0].astype(np.float64)


@dataclass(frozen=True)
class Rates:
    """Those at which an optimiser trains a network well, as measured on the presets."""

    stochastic: float
    stochastic_linear: float  # With an output that is not squashed.
    batch: float
    wide: float | None = None  # In place of all three, if a wide network needs its own.


@dataclass(frozen=True)
class Optimiser:
    """All that the rest of the program knows of an optimiser."""

    label: str
    change: Change | None  # None for steepest descent, which is `rules.descend`.
    formula: str
    work: int = 0  # Multiplications per weight, apart from building and solving a matrix.
    rates: Rates | None = None  # Without them, choosing it leaves the rate alone.
    uses_momentum: bool = False
    solves: bool = False  # Whether it solves with a matrix, over all the points and with no rate.
    needs_squares: bool = False  # Whether that matrix is JᵀJ, and not H.
    finds_damping: bool = False  # If so, its memory has the δ that it "used", and its "attempts".
    by_hand: bool = False  # Whether a student can be asked for its step, and not only for g.
    remembers: tuple[str, ...] = ()  # Its memory: first the vectors, one number per weight,
    counts: tuple[str, ...] = ()  # then the single numbers.
    # One weight's step, a line at a time and ending in Δw, with blanks for {g}, {rate} and {beta},
    # and for its memory as {was[name]}, {now[name]} or, as an exponent, {power[name]}.
    working: tuple[str, ...] = ("Δw",)
    note: str = ""  # Explains the formula's symbols.

    @property
    def is_plain(self) -> bool:
        """Whether the change is the rate times the pull, and nothing more."""
        return self.change is None


_JACOBIAN = "J is a table of how each weight moves each error e. δI is a brake on the step."
OPTIMISERS = {
    "descent": Optimiser(
        "Steepest descent",
        None,
        "Δw = −µg",
        work=1,
        rates=Rates(0.05, 0.02, 0.1),
        by_hand=True,
        working=("Δw = −{rate}×{g}",),
    ),
    "momentum": Optimiser(
        "Momentum",
        momentum,
        "Δw = βΔw′ − µg",
        work=2,
        rates=Rates(0.005, 0.002, 0.02),
        uses_momentum=True,
        by_hand=True,
        remembers=("velocity",),
        working=("Δw = {beta}×{was[velocity]} − {rate}×{g}",),
        note="Δw′ is the last change, and β the share of it that carries over.",
    ),
    "adam": Optimiser(
        "Adam",
        adam,
        "Δw = µm̂ / (√ŝ + ε)",
        work=9,
        rates=Rates(0.01, 0.003, 0.01, wide=0.003),
        remembers=("mean", "square"),
        counts=("count",),
        working=(
            "m = 0.9×{was[mean]} − 0.1×{g} = {now[mean]}",
            "s = 0.999×{was[square]} + 0.001×{g}² = {now[square]}",
            "Δw = {rate}×m / (1 − 0.9{power[count]}) / (√(s / (1 − 0.999{power[count]})) + 10⁻⁸)",
        ),
        note="m̂ and ŝ are m and s, the running means of −g and g², corrected for starting at 0. "
        "ε is 10⁻⁸, so as not to divide by 0.",
    ),
    "newton": Optimiser("Newton", newton, "Δw = −(H + δI)⁻¹g", solves=True, by_hand=True),
    "gauss-newton": Optimiser(
        "Gauss-Newton",
        gauss_newton,
        "Δw = −(JᵀJ + δI)⁻¹Jᵀe",
        solves=True,
        needs_squares=True,
        by_hand=True,
        note=_JACOBIAN,
    ),
    "levenberg-marquardt": Optimiser(
        "Levenberg-Marquardt",
        levenberg_marquardt,
        "Δw = −(JᵀJ + δI)⁻¹Jᵀe",
        solves=True,
        needs_squares=True,
        finds_damping=True,
        counts=("damping", "used", "attempts"),
        note=_JACOBIAN,
    ),
}


def network_optimisers() -> list[str]:
    """Undamped, a solver throws a network's weights far away."""
    return [name for name, each in OPTIMISERS.items() if each.finds_damping or not each.solves]
