"""The error surface: contours over two weights, with the paths taken across them."""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from simulator.core.analysis.bowl import bowl_of, is_linear
from simulator.core.analysis.contours import contour
from simulator.core.analysis.outlook import Outlook, outlook
from simulator.core.analysis.relief import Axes, relief, spread_evenly
from simulator.core.arrays import Matrix, Vector
from simulator.core.data import Extent
from simulator.core.optimisers import OPTIMISERS
from simulator.core.problem import Problem
from simulator.core.state import State
from simulator.core.surfaces import SURFACES
from simulator.core.timeline import Timeline
from simulator.session.frame import Frame
from simulator.ui.drawing.palette import ACCENT, CLASSES, CLEAR, RIVALS, SHAPES, Theme, faded
from simulator.ui.drawing.picture import (
    Arrow,
    Dots,
    Image,
    Key,
    Label,
    Line,
    Look,
    Mark,
    Picture,
    Segments,
)
from simulator.ui.html import tag
from simulator.ui.numbers import number
from simulator.ui.views.names import neuron_name, weight_names

MODEL = CLASSES[1]  # The colour of an optimiser's model of the surface.
_WATER = CLASSES[0]
_LABELLED = (3, 5, 7, 9)  # The contours that have their height written on them.
_LEVELS, _DOTTED_STEPS, _ARROW_PIXELS, _SHADE_CELLS = 12, 120, 46, 120


@dataclass(frozen=True)
class Window:
    """The part of weight space on show."""

    axes: Axes
    extent: Extent
    through_best: bool  # Whether the other weights are held at their best, or as they are now.


@dataclass(frozen=True, eq=False)
class Route:
    label: str
    colour: int
    places: Matrix


def message(title: str, text: str) -> Picture:
    """In place of a view that does not apply."""
    return Picture(title=title, overlay=tag("div.sheet.message", tag("p.note", text)))


def weight_name(problem: Problem, index: int) -> str:
    unit, column = divmod(index, problem.network.shapes[0][1])
    owner = f" of {neuron_name(problem, 1, unit)}" if problem.network.sizes[-1] > 1 else ""
    return weight_names(problem)[column] + owner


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


def best_place(state: State, axes: Axes) -> Vector | None:
    """Where E is least, if that is known."""
    if state.problem.on_surface:
        lowest = SURFACES[state.problem.training.surface].lowest
        return None if lowest is None else np.array(lowest, dtype=float)
    return bowl_of(state).bottom[list(axes)] if is_linear(state.problem) else None


def error_surface(
    frame: Frame, look: Look, window: Window, start: Vector, *, look_ahead: bool
) -> Picture:
    """`look_ahead` adds the optimiser's model of the surface and the step it will take."""
    state, problem, theme, axes = frame.state, frame.problem, look.theme, window.axes
    names = weight_name(problem, axes[0]), weight_name(problem, axes[1])
    picture = Picture(window.extent, title="Error surface", axes=names)
    held = _held_weights(frame, window)
    ground, groups = _ground(problem, held.tobytes(), axes, window.extent, theme)
    picture.marks += ground
    rivals, own = rival_routes(frame, axes), path(frame.timeline, axes)
    named = look_ahead and rivals
    label = OPTIMISERS[problem.training.optimiser].label if named else "path"
    for order, route in enumerate((*rivals, Route(label, theme.ink, own))):
        # Lower paths are wider, so that they show where two runs go the same way.
        picture.marks += _route(route, 1.7 + 1.1 * max(len(rivals) - 1 - order, 0))
        picture.legend.append(Key(route.label, route.colour))
    if (best := best_place(state, axes)) is not None:
        picture.marks.append(
            Dots(best[0], best[1], _WATER, 20, SHAPES.index("diamond"), theme.paper)
        )
        picture.legend.append(
            Key("lowest" if problem.on_surface else "least squares", _WATER, "diamond")
        )
    here, ahead, (x, y) = own[-1], outlook(state), start[list(axes)]
    picture.marks += [
        Dots(x, y, CLEAR, 17, edge=theme.ink, edge_width=2, top=True),
        Label(x, y, "start", "start"),
        *_downhill(ahead, window, look),
        Dots(here[0], here[1], ACCENT, 10, edge=theme.paper, top=True),
    ]
    picture.legend.append(Key("downhill, −g", ACCENT))
    if not named:
        picture.legend.append(Key("now", ACCENT, "circle"))
    if look_ahead and ahead.is_quick and not rivals:
        picture.legend.append(Key("next step", MODEL))
        if OPTIMISERS[problem.training.optimiser].solves:
            picture.legend.append(Key("quadratic model", int(faded(MODEL, 0.6))))
        if not frame.rushing:
            picture.marks += _next_step(ahead, window)
    left, right, bottom, top = window.extent
    picture.marks.append(Label(left, bottom, _caption(frame, window, held, groups), "caption chip"))
    if not (left <= here[0] <= right and bottom <= here[1] <= top):
        where = f"Off the map, at ({number(here[0], 1)}, {number(here[1], 1)})"
        picture.marks.append(Label((left + right) / 2, top, where, "chip accent below"))
    return picture


def _space(problem: Problem) -> object:
    model = problem.model
    return problem.network.sizes, problem.training.surface, model.features, model.scaling


def _held_weights(frame: Frame, window: Window) -> Vector:
    """Rounded when they follow the run, so that the contours are redrawn only as often as shows."""
    state = frame.state
    if window.through_best:
        held = bowl_of(state).bottom.copy()
    else:
        left, right, *_ = window.extent
        digits = (2 if frame.rushing else 3) - math.ceil(math.log10(right - left))
        held = np.where(state.free, state.weights.round(digits), state.weights)
    held[list(window.axes)] = 0
    return held


def _caption(frame: Frame, window: Window, held: Vector, groups: int) -> str:
    """Says which slice this is."""
    problem = frame.problem
    if problem.on_surface:
        return f"E = {SURFACES[problem.training.surface].formula}"
    absent = problem.network.is_bias & (problem.model.bias == "none")
    others = [k for k in np.flatnonzero(~absent).tolist() if k not in window.axes]
    when = "best" if window.through_best else "present"
    if len(others) > 1:
        text = f"Slice of E with the other {len(others)} weights at their {when} values"
    elif others:
        why = f"its {when} value" if frame.state.free[others[0]] else "where it is frozen"
        text = f"Slice of E at {weight_name(problem, others[0])} = {number(held[others[0]])}, {why}"
    else:
        text = "Contours of E: the whole surface"
    return text + (f"\nApproximate: near points merged into {groups} groups" if groups else "")


@lru_cache(maxsize=4)
def _ground(
    problem: Problem, held: bytes, axes: Axes, extent: Extent, theme: Theme
) -> tuple[list[Mark], int]:
    """Shading that deepens downhill, contour lines, and the heights of some."""
    found = relief(problem, np.frombuffer(held), axes, extent)
    heights = found.heights
    unit, power = spread_evenly(heights)
    even = unit ** (1 / power)
    depth = 1 - _enlarged(even)
    marks: list[Mark] = [Image(faded(_WATER, 0.02 + 0.36 * depth * depth), extent)]
    left, right, bottom, top = extent
    aim = np.array([right - 0.08 * (right - left), bottom + 0.3 * (top - bottom)])
    lines, labelled = [], np.empty((0, 2))
    for rank in range(1, _LEVELS):
        lines.append(contour(even, extent, rank / _LEVELS))
        if rank not in _LABELLED or not len(lines[-1]):
            continue
        spots = (lines[-1][:, :2] - aim) / (right - left, top - bottom)
        nearest = int((spots**2).sum(axis=1).argmin())
        spot, inside = spots[nearest], -0.85 < spots[nearest, 0] < 0.03
        if inside and -0.18 < spot[1] < 0.65 and (abs(labelled - spot).max(axis=1) > 0.1).all():
            labelled = np.vstack([labelled, spot])
            height = heights.min() + np.ptp(heights) * (rank / _LEVELS) ** power
            x, y = lines[-1][nearest, :2]
            marks.append(Label(x, y, number(float(f"{height:.2g}")), "height"))
    marks.append(Segments(np.concatenate(lines), int(faded(theme.muted, 0.6)), 1))
    return marks, found.groups


def _enlarged(values: Matrix) -> Matrix:
    """A coarse grid filled in along straight lines, so that its shading is smooth."""
    if len(values) > 100:
        return values
    at = np.linspace(0, len(values) - 1, _SHADE_CELLS, endpoint=False)
    low = at.astype(np.intp)
    for _ in range(2):
        values = (values[low] + (values[low + 1] - values[low]) * (at - low)[:, None]).T
    return values


def _route(route: Route, width: float) -> list[Mark]:
    x, y = route.places.T
    steps = slice(None) if len(x) <= _DOTTED_STEPS else slice(-1, None)
    return [Line(x, y, route.colour, width), Dots(x[steps], y[steps], route.colour, width + 3)]


def _downhill(ahead: Outlook, window: Window, look: Look) -> list[Mark]:
    """The direction of −g alone: its length would seldom fit."""
    left, right, bottom, top = window.extent
    here, way = ahead.state.weights[list(window.axes)], -ahead.gradient[list(window.axes)]
    pixels = math.hypot(*(way * look.size / (right - left, top - bottom)))
    if ahead.is_level or not 0 < pixels < math.inf:
        return []
    return [Arrow(here.tolist(), (here + way * _ARROW_PIXELS / pixels).tolist(), ACCENT)]


@lru_cache(maxsize=2)
def _next_step(ahead: Outlook, window: Window) -> list[Mark]:
    if not ahead.step:
        return []
    shown = list(window.axes)
    here, there = ahead.state.weights[shown], ahead.step.after.weights[shown]
    model = Segments(ahead.model_contours(window.axes), int(faded(MODEL, 0.6)), 1.4)
    return [model, Arrow(here.tolist(), there.tolist(), MODEL, 2.2)]
