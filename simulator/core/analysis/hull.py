"""Convex hulls in the plane."""

import numpy as np
from numpy.typing import ArrayLike

from simulator.core.arrays import Matrix

_ANGLES = np.linspace(0, 2 * np.pi, 12, endpoint=False)
_COMPASS = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])


def convex_hull(points: ArrayLike) -> Matrix:
    """The hull's corners, anticlockwise from the leftmost, with the first not repeated.

    Collinear points give their two ends, and one point, however often repeated, gives itself.
    """
    candidates = _outer(np.asarray(points, dtype=np.float64).reshape(-1, 2))
    ordered = sorted({(x, y) for x, y in candidates.tolist()})
    if len(ordered) > 2:
        ordered = _left_turns(ordered)[:-1] + _left_turns(ordered[::-1])[:-1]
    return np.array(ordered, dtype=np.float64).reshape(-1, 2)


def _outer(points: Matrix) -> Matrix:
    """Drop the points strictly inside a polygon of extreme ones, to spare the Python loop."""
    if len(points) <= len(_COMPASS):
        return points
    spans = np.ptp(points, axis=0)
    square = (points - points[0]) / np.where(spans > 0, spans, 1.0)
    corners = square[(_COMPASS @ square.T).argmax(axis=1)]
    edges = np.roll(corners, -1, axis=0) - corners
    real = edges.any(axis=1)
    if real.sum() < 3:
        return points
    inward = edges[real, ::-1] * (-1.0, 1.0)
    depths = inward @ square.T - (inward * corners[real]).sum(axis=1, keepdims=True)
    outer: Matrix = points[depths.min(axis=0) < 1e-12]
    return outer


def _left_turns(ordered: list[tuple[float, float]]) -> list[tuple[float, float]]:
    """One half of Andrew's monotone chain."""
    chain: list[tuple[float, float]] = []
    for x, y in ordered:
        while len(chain) > 1:
            (ax, ay), (bx, by) = chain[-2], chain[-1]
            if (bx - ax) * (y - ay) > (by - ay) * (x - ax):
                break
            chain.pop()
        chain.append((x, y))
    return chain
