"""The error E over two weights of one neuron, with all the other weights held still."""

from dataclasses import dataclass

import numpy as np

from simulator.core.analysis.bowl import is_quick, share
from simulator.core.analysis.contours import grid
from simulator.core.arrays import Matrix, Vector
from simulator.core.data.dataset import Extent
from simulator.core.learning.landscape import Landscape
from simulator.core.model.activations import OUTPUT
from simulator.core.model.problem import Problem

Axes = tuple[int, int]  # Two of one neuron's weights, as places in the flat vector.
MOST_GROUPS = 200  # A curved neuron with more points than this sees near ones merged.
_MOST_OUTPUTS = 130_000  # Worked out for one picture of a curved neuron's error.


@dataclass(frozen=True, eq=False)
class ErrorGrid:
    heights: Matrix  # [row from the bottom, column], from corner to corner of the extent.
    groups: int = 0  # If not 0, the heights are approximate: the points were merged into so many.


def why_no_error_grid(problem: Problem) -> str | None:
    if problem.objective.formula:
        return None
    if not len(problem.train):
        return "Add some points to see their error surface."
    smooth = problem.model.output in {"linear", "tanh", "logistic"}
    if problem.model.hidden or not smooth or problem.training.loss != "squared":
        return "The surface is drawn for the squared error of a linear, tanh or logistic neuron."
    if not is_quick(problem):
        return "This table is too large for its error surface to be drawn as you work."
    return None


def error_grid(problem: Problem, weights: Vector, axes: Axes, extent: Extent) -> ErrorGrid:
    """The slice through `weights`."""
    training = problem.training
    if (known := problem.objective.heights(training, extent)) is not None:
        return ErrorGrid(known)
    inputs, targets = problem.train.inputs, problem.train.targets
    origin = weights.copy()
    origin[list(axes)] = 0
    unit, columns = axes[0] // inputs.shape[1], [axis % inputs.shape[1] for axis in axes]
    # Each point's sum is v = (first weight, second weight, 1) · its row of `terms`.
    terms = np.column_stack([inputs[:, columns], inputs @ problem.network.layers(origin)[0][unit]])
    if problem.model.output == "linear":
        cells, groups = 101, 0
        places = grid(extent, cells)
        rise = _quadratic_rise(terms, targets[:, unit], places)
    else:
        merged, wanted, counts = _merged(terms, targets[:, unit])
        groups = len(counts) if len(counts) < len(terms) else 0
        cells = int(min((_MOST_OUTPUTS / len(counts)) ** 0.5, 61))
        places = grid(extent, cells)
        rise = _curved_rise(problem.model.output, merged, wanted, counts, places)
    with np.errstate(over="ignore"):
        base = Landscape.of(problem, problem.learns).error(origin)
    heights = base + share(problem, len(terms)) * rise
    if training.l1 or training.l2:
        penalised = places[:, np.array(columns) > 0]
        heights += (training.l1 * abs(penalised) + training.l2 / 2 * penalised**2).sum(axis=1)
    return ErrorGrid(heights.reshape(cells, cells), groups)


def spread_evenly(heights: Matrix) -> tuple[Matrix, float]:
    """Heights as 0 to 1, and the power whose root spaces their contours about evenly."""
    low, high = heights.min(), heights.max()
    unit: Matrix = (heights - low) / (high - low or 1)
    typical = float(np.clip(unit.mean(), 1e-3, 0.5))
    return unit, min(1 / typical - 1, 4.0)


def _quadratic_rise(terms: Matrix, targets: Vector, places: Matrix) -> Vector:
    """½Σe² less its value at (0, 0): a quadratic form, so the points are visited just once."""
    pair = terms[:, :2]
    slope, curve = (terms[:, 2] - targets) @ pair, pair.T @ pair
    x, y = places.T
    rise: Vector = x * (slope[0] + curve[0, 0] / 2 * x + curve[0, 1] * y)
    rise += y * (slope[1] + curve[1, 1] / 2 * y)
    return rise


def _curved_rise(
    output: str, terms: Matrix, targets: Vector, counts: Vector, places: Matrix
) -> Vector:
    """½Σe² less its value at (0, 0), with each row standing for `counts` points."""
    places = np.vstack([places, (0, 0)])
    errors = places[:, :1] * terms[:, 0] + places[:, 1:] * terms[:, 1] + terms[:, 2]
    with np.errstate(over="ignore"):
        OUTPUT[output].apply(errors, errors)
    errors -= targets
    errors *= errors
    totals = errors @ counts / 2
    rise: Vector = totals[:-1] - totals[-1]
    return rise


def _merged(terms: Matrix, targets: Vector) -> tuple[Matrix, Vector, Vector]:
    """Points that share a cell, as their mean with their mean target, and how many they are."""
    if len(terms) <= MOST_GROUPS:
        return terms, targets, np.ones(len(terms))
    low, span = terms.min(axis=0), np.ptp(terms, axis=0)
    bins = int(MOST_GROUPS ** (1 / max(int(np.count_nonzero(span)), 1)))
    cell = np.zeros(len(terms), dtype=np.intp)
    for column in np.flatnonzero(span):
        along = (terms[:, column] - low[column]) / span[column]
        cell = cell * bins + np.minimum((along * bins).astype(np.intp), bins - 1)
    counts = np.bincount(cell)
    used = counts > 0
    totals = [np.bincount(cell, values)[used] for values in (*terms.T, targets)]
    means = np.array(totals, dtype=float) / counts[used]
    return means[:3].T, means[3], counts[used].astype(float)
