"""Level lines of a function sampled on a grid, by marching squares."""

import numpy as np

from simulator.core.arrays import Matrix, Vector
from simulator.core.data.dataset import Extent

_CORNERS = np.array([(0, 0), (1, 0), (1, 1), (0, 1), (0, 0)])  # Of a cell, as (column, row).
_SIDES = np.diff(_CORNERS, axis=0).astype(float)


def grid(extent: Extent, cells: int) -> Matrix:
    """`cells` × `cells` points from corner to corner, row by row from the bottom."""
    left, right, bottom, top = extent
    x, y = np.meshgrid(np.linspace(left, right, cells), np.linspace(bottom, top, cells))
    return np.column_stack([x.ravel(), y.ravel()])


def contour(heights: Matrix, extent: Extent, level: float = 0.0) -> Matrix:
    """Short segments, a row (x0, y0, x1, y1) each, along which `heights` crosses `level`."""
    (rows, columns), (left, right, bottom, top) = heights.shape, extent
    above = (heights > level).view(np.uint8)
    pairs = above[:-1] + above[1:]
    cells = np.argwhere((pairs[:, :-1] + pairs[:, 1:]) & 3)
    # Walk round each crossed cell: it is crossed on two sides or on four, so crossings pair up.
    values = heights.take((cells @ (columns, 1))[:, None] + _CORNERS @ (1, columns)) - level
    is_above = values > 0
    cell, side = (is_above[:, :-1] != is_above[:, 1:]).nonzero()
    place = cell * len(_CORNERS) + side
    before, after = values.take(place), values.take(place + 1)
    along = (before / (before - after))[:, None] * _SIDES.take(side, 0)
    crossings = cells.take(cell, 0)[:, ::-1] + _CORNERS.take(side, 0) + along
    cell_size = (right - left) / (columns - 1), (top - bottom) / (rows - 1)
    segments: Matrix = ((left, bottom) + crossings * cell_size).reshape(-1, 4)
    known = np.isfinite(segments)  # A height may be NaN.
    return segments if known.all() else segments[known.all(axis=1)]


def conics(curve: Matrix, centre: Vector, levels: Vector) -> Matrix:
    """Segments along the ellipses or hyperbolas on which uᵀ·curve·u, from `centre`, is a level.

    They are found exactly, since a narrow ellipse would slip between the points of a grid.
    """
    values, directions = np.linalg.eigh(curve)
    if abs(values).min() <= 1e-12 * abs(values).max():
        return np.empty((0, 4))
    angles = np.linspace(0, 2 * np.pi, 129) + np.pi / 128  # None lies on an asymptote.
    circle = np.column_stack([np.cos(angles), np.sin(angles)])
    squares = levels[:, None] / (circle**2 @ np.sign(values))
    points = centre + abs(squares)[..., None] ** 0.5 * (circle / abs(values) ** 0.5) @ directions.T
    real = (squares[:, :-1] > 0) & (squares[:, 1:] > 0)
    return np.hstack([points[:, :-1][real], points[:, 1:][real]])
