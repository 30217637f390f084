"""Which part of weight space the error surface shows."""

from dataclasses import dataclass

import numpy as np

from simulator.core.analysis.bowl import bowl_of, is_linear
from simulator.core.analysis.relief import Axes
from simulator.core.arrays import Matrix, Vector
from simulator.core.data import Extent
from simulator.core.state import State
from simulator.core.surfaces import SURFACES
from simulator.session.frame import Frame
from simulator.ui.drawing.picture import (
    Look,
)
from simulator.ui.views.descent.routes import path, rival_routes

_FOLLOWS = 3  # Times the first view's reach. A path that goes further is let go off the map.
_MOST_ZOOM = 6


@dataclass(frozen=True)
class Window:
    """The part of weight space on show."""

    axes: Axes
    extent: Extent
    through_best: bool  # Whether the other weights are held at their best, or as they are now.


class Framing:
    """Keeps the view as it is for as long as it will do, so that the axes seldom move."""

    def __init__(self) -> None:
        self._zoom = 0
        self._last: tuple[object, Extent] | None = None

    def zoom(self, by: int) -> None:
        self._zoom = max(min(self._zoom + by, _MOST_ZOOM), -_MOST_ZOOM)

    def extent(self, frame: Frame, look: Look, axes: Axes, start: Vector, *, hold: bool) -> Extent:
        """`hold` keeps the ground still under a drag."""
        problem = frame.problem
        if problem.on_surface:
            return _zoomed(SURFACES[problem.training.surface].extent, self._zoom)
        key = axes, look.size, problem.model.output
        extent = self._last[1] if self._last and self._last[0] == key else None
        if not (extent and hold):
            places = _worth_seeing(frame, axes, start[list(axes)])
            wanted = _around(places, look)
            extent = extent if extent and _serves(extent, places, wanted) else wanted
        self._last = key, extent
        return _zoomed(extent, self._zoom)


def best_place(state: State, axes: Axes) -> Vector | None:
    """Where E is least, if that is known."""
    if state.problem.on_surface:
        lowest = SURFACES[state.problem.training.surface].lowest
        return None if lowest is None else np.array(lowest, dtype=float)
    return bowl_of(state).bottom[list(axes)] if is_linear(state.problem) else None


def _worth_seeing(frame: Frame, axes: Axes, start: Vector) -> Matrix:
    best = best_place(frame.state, axes)
    if best is None:  # Room for a curved neuron to saturate.
        best, room = np.zeros(2), 1.5
    else:
        room = 0.5 * max(abs(best - start).max(), abs(best).max()) or 0.5
    fixed = np.array([start, best - room, best + room])
    routes = [route.places for route in rival_routes(frame, axes)]
    visited = np.vstack([path(frame.timeline, axes), *routes])
    near = abs(visited - best).max(axis=1) <= _FOLLOWS * abs(fixed - best).max()
    return np.vstack([fixed, visited[near]])


def _around(places: Matrix, look: Look) -> Extent:
    """With equal axes, so that the gradient crosses the contours at a right angle."""
    low, high = places.min(axis=0), places.max(axis=0)
    centre, size = (low + high) / 2, np.array(look.size)
    half = 0.7 * ((high - low) / size).max() * size
    (left, bottom), (right, top) = (centre - half).tolist(), (centre + half).tolist()
    return left, right, bottom, top


def _serves(extent: Extent, places: Matrix, wanted: Extent) -> bool:
    left, right, bottom, top = extent
    inside = ((places >= (left, bottom)) & (places <= (right, top))).all()
    return bool(inside) and right - left < 2.5 * (wanted[1] - wanted[0])


def _zoomed(extent: Extent, zoom: int) -> Extent:
    left, right, bottom, top = extent
    gain = (2.0**-zoom - 1) / 2
    wider, taller = gain * (right - left), gain * (top - bottom)
    return left - wider, right + wider, bottom - taller, top + taller
