"""Cutting lines short at the edge of a box, without turning them."""

import numpy as np

from simulator.core.arrays import Matrix
from simulator.core.data.dataset import Extent

_ENDLESS = 1e300  # Stands for infinity, which has no direction to follow.


def clipped(ends: Matrix, box: Extent) -> Matrix:
    """The part of each segment (x0, y0, x1, y1) that is in the box, or NaN if none is."""
    points = ends.clip(-_ENDLESS, _ENDLESS).reshape(-1, 2, 2)
    for axis, (low, high) in enumerate((box[:2], box[2:])):
        along = points[:, :, axis]
        points[(along < low).all(axis=1) | (along > high).all(axis=1)] = np.nan
        for end in (0, 1):
            out = (along[:, end] < low) | (along[:, end] > high)
            far, near = points[out, end], points[out, 1 - end]
            edge = far[:, axis].clip(low, high)
            share = (edge - near[:, axis]) / (far[:, axis] - near[:, axis])
            points[out, end] = near + share[:, None] * (far - near)
            along[out, end] = edge
    return points.reshape(-1, 4)


def segments_of(line: Matrix) -> Matrix:
    """From a row (x, y) for each point to a row (x0, y0, x1, y1) for each step between them."""
    return np.hstack([line[:-1], line[1:]])


def joined(ends: Matrix) -> Matrix:
    """Segments as one line of rows (x, y), broken by NaN where one does not lead to the next."""
    goes_on = np.zeros(len(ends), dtype=bool)
    goes_on[:-1] = (ends[:-1, 2:] == ends[1:, :2]).all(axis=1)
    points = np.hstack([ends, np.full((len(ends), 2), np.nan)]).reshape(-1, 3, 2)
    line: Matrix = points[np.column_stack([np.ones_like(goes_on), ~goes_on, ~goes_on])]
    return line
