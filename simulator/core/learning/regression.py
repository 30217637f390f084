"""Linear least squares that loses nothing to a column's offset or units."""

import numpy as np

from simulator.core.arrays import Matrix, Vector

_EPSILON = float(np.finfo(np.float64).eps)
_LEAST_SPREAD = 1e-280  # A column that varies less would need a weight beyond any float.


def shortest_fit(inputs: Matrix, targets: Vector, *, bias: bool, ridge: float = 0.0) -> Vector:
    """The shortest w with the least ‖d − Xw‖² + ridge·‖w‖². A `bias` comes first, unpenalised.

    Which columns repeat others is decided after centring and scaling them: as they stand, a column
    of dates is all but a multiple of the bias's ones.
    """
    count = inputs.shape[1]
    table = np.column_stack([inputs, targets])
    sizes, centres = abs(inputs).max(axis=0, initial=0), np.zeros(count + 1)
    if bias:
        first = table[0].copy()
        table -= first  # Exact for numbers that are close, as subtracting their mean is not.
        means = table.mean(axis=0)
        table -= means
        centres = first + means
    if ridge:
        table = np.vstack([table, ridge**0.5 * np.eye(count, count + 1)])
    spreads = abs(table[:, :count]).max(axis=0, initial=0)
    varies = spreads > _LEAST_SPREAD
    spreads[~varies] = 1
    table[:, :count] *= varies / spreads
    scaled, idle = _solve(table, varies * sizes / spreads)
    weights, idle = scaled / spreads, idle / spreads[:, None]
    if bias:
        weights = np.append(centres[count] - centres[:count] @ weights, weights)
        shifts = -centres[:count] @ idle
        shifts[abs(shifts) < 16 * _EPSILON * (abs(centres[:count]) @ abs(idle))] = 0
        idle, inputs = np.vstack([shifts, idle]), np.column_stack([np.ones(len(inputs)), inputs])
    return _shortened(weights, idle, inputs, targets) if idle.size else weights


def _solve(table: Matrix, coarseness: Vector) -> tuple[Vector, Matrix]:
    """A fit of the last column by the rest, and as columns the changes that alter no output.

    A column's entries were rounded to its `coarseness` times the float's precision.
    """
    rows, count = len(table), len(coarseness)
    triangle = np.zeros((count + 1, count + 1))
    triangle[: min(rows, count + 1)] = np.linalg.qr(table, mode="r")
    left, values, right = np.linalg.svd(triangle[:count, :count])
    rounding = abs(right) @ coarseness + 16 * values.max(initial=0)
    real = values > _EPSILON * rows**0.5 * rounding
    fit = (triangle[:count, count] @ left[:, real] / values[real]) @ right[real]
    idle = right[~real].T
    return fit, np.where(abs(idle) > 1e-13, idle, 0.0)


def _shortened(weights: Vector, idle: Matrix, inputs: Matrix, targets: Vector) -> Vector:
    """Less its part along the `idle` directions, unless rounding in that would spoil the fit."""
    idle = idle / abs(idle).max(axis=0)
    with np.errstate(all="ignore"):
        shorter: Vector = weights - idle @ np.linalg.lstsq(idle, weights)[0]
        was, now = (np.linalg.norm(targets - inputs @ each) for each in (weights, shorter))
        allowed = (1 + 1e-9) * was + 1e-12 * np.linalg.norm(targets)
    return shorter if now <= allowed else weights
