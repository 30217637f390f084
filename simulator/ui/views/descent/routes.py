"""The paths that runs have taken across the error surface."""

from dataclasses import dataclass

import numpy as np

from simulator.core.analysis.relief import Axes
from simulator.core.arrays import Matrix
from simulator.core.data import Extent
from simulator.core.problem import Problem
from simulator.core.timeline import Timeline
from simulator.session.frame import Frame
from simulator.ui.drawing.palette import RIVALS
from simulator.ui.drawing.picture import (
    Dots,
    Line,
    Mark,
)

_DOTTED_STEPS = 120
_FAR = 100  # Widths of the view.


@dataclass(frozen=True, eq=False)
class Route:
    label: str
    colour: int
    places: Matrix


def path(timeline: Timeline, axes: Axes) -> Matrix:
    """The two weights from the start of a run to now, as far back as it had this shape."""
    now, tick = timeline.state, timeline.tick
    size = len(now.weights)
    past = [
        s.weights for s in timeline.samples if s.progress.tick < tick and len(s.weights) == size
    ]
    return np.array([*past, now.weights])[:, axes]


def rival_routes(frame: Frame, axes: Axes) -> list[Route]:
    """Of the rivals whose weights mean the same as ours."""
    return [
        Route(rival.label, colour, path(rival.timeline, axes))
        for rival, colour in zip(frame.rivals, RIVALS, strict=False)
        if _space(rival.timeline.state.problem) == _space(frame.problem)
    ]


def route_marks(route: Route, width: float, extent: Extent) -> list[Mark]:
    x, y = _within(route.places, _FAR * (extent[1] - extent[0])).T
    steps = slice(None) if len(x) <= _DOTTED_STEPS else slice(-1, None)
    return [Line(x, y, route.colour, width), Dots(x[steps], y[steps], route.colour, width + 3)]


def _within(places: Matrix, reach: float) -> Matrix:
    """A runaway is cut short here: drawing clips x and y apart, which would turn its direction."""
    if abs(places[-1] - places[0]).max() <= reach:
        return places
    last = np.flatnonzero(abs(places - places[0]).max(axis=1) <= reach)[-1]
    leap = places[last + 1] - places[last]
    return np.vstack([places[: last + 1], places[last] + leap * min(reach / abs(leap).max(), 1)])


def _space(problem: Problem) -> object:
    model = problem.model
    return problem.network.sizes, problem.training.surface, model.features, model.scaling
