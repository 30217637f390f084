"""Level lines of a function sampled on a grid, by marching squares."""

import numpy as np

from simulator.core.arrays import Matrix
from simulator.core.data import Extent

_CORNER_ROWS, _CORNER_COLUMNS = np.array([0, 0, 1, 1, 0]), np.array([0, 1, 1, 0, 0])


def grid(extent: Extent, cells: int) -> Matrix:
    """`cells` × `cells` points from corner to corner, row by row from the bottom."""
    left, right, bottom, top = extent
    x, y = np.meshgrid(np.linspace(left, right, cells), np.linspace(bottom, top, cells))
    return np.column_stack([x.ravel(), y.ravel()])


def contour(heights: Matrix, extent: Extent, level: float = 0.0) -> Matrix:
    """Short segments, a row (x0, y0, x1, y1) each, along which `heights` crosses `level`."""
    above = (heights > level).view(np.uint8)
    corners_above = above[:-1, :-1] + above[:-1, 1:] + above[1:, :-1] + above[1:, 1:]
    rows, columns = np.nonzero(corners_above & 3)
    # Walk round each crossed cell: it is crossed on two sides or on four, so crossings pair up.
    rows, columns = rows[:, None] + _CORNER_ROWS, columns[:, None] + _CORNER_COLUMNS
    values = heights[rows, columns] - level
    cell, side = np.nonzero((values[:, :-1] > 0) != (values[:, 1:] > 0))
    along = values[cell, side] / (values[cell, side] - values[cell, side + 1])
    row = rows[cell, side] + along * (_CORNER_ROWS[side + 1] - _CORNER_ROWS[side])
    column = columns[cell, side] + along * (_CORNER_COLUMNS[side + 1] - _CORNER_COLUMNS[side])
    left, right, bottom, top = extent
    x = left + column * ((right - left) / (heights.shape[1] - 1))
    y = bottom + row * ((top - bottom) / (heights.shape[0] - 1))
    return np.column_stack([x, y]).reshape(-1, 4)
