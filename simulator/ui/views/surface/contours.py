"""The error surface: contours over two weights, with the paths taken across them."""

import math
from dataclasses import replace
from functools import lru_cache

import numpy as np

from simulator.core.analysis.bowl import bowl_of
from simulator.core.analysis.error_grid import Axes, ErrorGrid
from simulator.core.analysis.next_step import NextStep, next_step
from simulator.core.arrays import Vector
from simulator.core.model.problem import Problem
from simulator.core.model.state import State
from simulator.session.comparison.labels import OWN, run_name
from simulator.session.frame import Frame
from simulator.ui.drawing.palette import ACCENT, CLASSES, CLEAR, SHAPES, faded
from simulator.ui.drawing.picture import (
    Arrow,
    Dots,
    Key,
    Label,
    Look,
    Mark,
    Picture,
    Segments,
)
from simulator.ui.numbers import number
from simulator.ui.views.names import weight_name
from simulator.ui.views.surface.routes import Route, compared_run_routes, route_marks, visited
from simulator.ui.views.surface.shading import WATER, gap_colour, shading
from simulator.ui.views.surface.start_label import start_label
from simulator.ui.views.surface.window import SliceWindow, best_place

MODEL = CLASSES[1]  # The colour of an optimiser's model of the surface.
TITLE = "Error surface"
_ARROW_PIXELS, _CAPTION_PIXELS, _DOT_PIXELS = 46, 20, 10
_SAMPLES_A_SLICE, _LONGEST_FORMULA = 16, 60
_FIRST_STEPS = 4  # Of each path, that the word at the start keeps clear of.


def error_surface(
    frame: Frame, look: Look, window: SliceWindow, start: Vector, *, look_ahead: bool
) -> Picture:
    """`look_ahead` adds the optimiser's model of the surface and the step it will take."""
    state, problem, theme, axes = frame.state, frame.problem, look.theme, window.axes
    names = weight_name(problem, axes[0]), weight_name(problem, axes[1])
    picture = Picture(window.extent, title=TITLE, axes=names)
    held = held_weights(frame, window)
    marks, found = shading(problem, held.tobytes(), axes, window.extent, theme)
    picture.marks += marks
    compared = compared_run_routes(frame, axes)
    optimiser = problem.optimiser
    # Only the optimisers' names are short enough for this legend. The curve's has the rest.
    label = (
        "path"
        if not compared
        else run_name(frame.timeline, frame.compared, "")
        if look_ahead
        else OWN
    )
    routes = *compared, Route.of(label, theme.ink, frame.timeline, axes)
    for order, route in enumerate(routes):
        # Lower paths are wider, so that they show where two runs go the same way.
        picture.marks += route_marks(route, 1.7 + 1.1 * max(len(compared) - 1 - order, 0))
        picture.series.append(route.series)
        picture.legend.append(Key(route.label, route.colour))
    if (best := best_place(state, axes)) is not None:
        picture.marks.append(
            Dots(best[0], best[1], WATER, 20, SHAPES.index("diamond"), theme.paper)
        )
        picture.legend.append(Key(problem.objective.lowest_label, WATER, "diamond"))
    if np.isnan(found.heights).any():
        picture.legend.append(Key("undefined or too large", gap_colour(theme), "area"))
    here, ahead, (x, y) = routes[-1].places[-1], next_step(state), start[list(axes)].tolist()
    elsewhere = window.through_best and bool(other_weights(problem, axes))
    arrows = _downhill(_on_slice(state, held, axes) if elsewhere else ahead, window, look)
    picture.marks += [
        Dots(x, y, CLEAR, 17, edge=theme.ink, edge_width=2, top=True),
        *arrows,
        Dots(here[0], here[1], ACCENT, _DOT_PIXELS, edge=theme.paper, top=True),
    ]
    downhill = "downhill" if elsewhere else "downhill, −g"
    picture.legend += [Key("now", ACCENT, "circle"), Key(downhill, ACCENT, "arrow")]
    if look_ahead and ahead.is_quick and not compared:
        picture.legend.append(Key("next step", MODEL, "arrow"))
        if optimiser.solves:
            picture.legend.append(Key("quadratic model", int(faded(MODEL, 0.6))))
        if not frame.rushing:
            step = _next_step(ahead, window)
            picture.marks, arrows = picture.marks + step, arrows + step
    paths = (route.places for route in (routes[-1], *compared))
    towards = [place for places in paths for place in places[1 : 1 + _FIRST_STEPS].tolist()]
    towards = towards or [mark.end for mark in arrows if isinstance(mark, Arrow)]
    picture.marks.append(start_label((x, y), tuple(map(tuple, towards)), window.extent, look.size))
    left, right, bottom, top = window.extent
    caption = slice_caption(frame, window, held, found, whole="Contours of E: the whole surface")
    picture.marks.append(_caption(caption, here, window, look))
    if not (left <= here[0] <= right and bottom <= here[1] <= top):
        picture.marks.append(_off_the_map(here, window, look))
    return picture


def _caption(text: str, here: Vector, window: SliceWindow, look: Look) -> Label:
    """At the foot, unless it would hide the weights there."""
    left, right, bottom, top = window.extent
    pixels = (_CAPTION_PIXELS * len(text.splitlines()) + _DOT_PIXELS) * look.zoom
    if left <= here[0] <= right and 0 <= here[1] - bottom < (top - bottom) * pixels / look.size[1]:
        return Label(left, top, text, "right below chip")
    return Label(left, bottom, text, "caption chip")


def _off_the_map(here: Vector, window: SliceWindow, look: Look) -> Label:
    """At the edge beyond which the weights lie."""
    left, right, bottom, top = window.extent
    x, y = (left + right) / 2, (bottom + top) / 2
    across, up = (here[0] - x) / (right - left), (here[1] - y) / (top - bottom)
    if abs(across) > abs(up):
        x, side = (right, "left") if across > 0 else (left, "right")
    else:
        over_caption = bottom + (top - bottom) * _CAPTION_PIXELS * look.zoom / look.size[1]
        y, side = (top, "below") if up > 0 else (over_caption, "above")
    where = f"Off the map, at ({number(here[0], 1)}, {number(here[1], 1)})"
    return Label(x, y, where, f"chip accent {side}")


def other_weights(problem: Problem, axes: Axes) -> list[int]:
    """Those that a slice holds still."""
    absent = problem.network.is_bias & (problem.model.bias == "none")
    return [k for k in np.flatnonzero(~absent).tolist() if k not in axes]


def held_weights(frame: Frame, window: SliceWindow) -> Vector:
    """Rounded when they follow the run, so that the contours are redrawn only as often as shows."""
    state = frame.state
    if window.through_best:
        held = bowl_of(state).bottom.copy()
    elif frame.problem.model.hidden:
        held = _sliced(frame).weights.copy()
    else:
        left, right, *_ = window.extent
        digits = (2 if frame.rushing else 3) - math.ceil(math.log10(right - left))
        held = np.where(state.free, state.weights.round(digits), state.weights)
    held[list(window.axes)] = 0
    return held


def _sliced(frame: Frame) -> State:
    """A network's slice is slow to work out, so fast Play keeps to a recent one for a while."""
    if not frame.rushing:
        return frame.state
    past = [each for each in visited(frame.timeline) if each.progress.tick <= frame.timeline.tick]
    return past[::_SAMPLES_A_SLICE][-1] if past else frame.state


def slice_caption(
    frame: Frame, window: SliceWindow, held: Vector, found: ErrorGrid, *, whole: str
) -> str:
    """Says which slice this is."""
    problem = frame.problem
    if formula := problem.objective.formula:
        return f"E = {formula[:_LONGEST_FORMULA]}" + "…" * (len(formula) > _LONGEST_FORMULA)
    others = other_weights(problem, window.axes)
    when = "best" if window.through_best else "present"
    if problem.model.hidden:
        then = _sliced(frame)
        when = "as they are now" if then is frame.state else f"as at epoch {then.progress.epochs:,}"
        text = (
            f"A slice of E: the other {len(others):,} weights stay {when}.\n"
            "The path is projected onto it: they learn too."
        )
    elif len(others) > 1:
        text = f"Slice of E with the other {len(others)} weights at their {when} values"
    elif others:
        why = f"its {when} value" if frame.state.free[others[0]] else "where it is frozen"
        text = f"Slice of E at {weight_name(problem, others[0])} = {number(held[others[0]])}, {why}"
    else:
        text = whole
    if found.groups:
        return f"{text}\nApproximate: near points merged into {found.groups} groups"
    if found.sampled:
        return f"{text}\nApproximate: from {found.sampled:,} of the {len(problem.train):,} points"
    return text


def _on_slice(state: State, held: Vector, axes: Axes) -> NextStep:
    """Where the dot is drawn. The run's own g, at other weights, may lie along these contours."""
    weights = held.copy()
    weights[list(axes)] = state.weights[list(axes)]
    return NextStep(replace(state, weights=weights))


def _downhill(ahead: NextStep, window: SliceWindow, look: Look) -> list[Mark]:
    """The direction of −g alone: its length would seldom fit."""
    left, right, bottom, top = window.extent
    here, way = ahead.state.weights[list(window.axes)], -ahead.gradient[list(window.axes)]
    pixels = math.hypot(*(way * look.size / (right - left, top - bottom)))
    if ahead.is_level or not 0 < pixels < math.inf:
        return []
    return [Arrow(here.tolist(), (here + way * _ARROW_PIXELS / pixels).tolist(), ACCENT)]


@lru_cache(maxsize=2)
def _next_step(ahead: NextStep, window: SliceWindow) -> list[Mark]:
    if not ahead.step:
        return []
    shown = list(window.axes)
    here, there = ahead.state.weights[shown], ahead.step.after.weights[shown]
    model = Segments(ahead.model_contours(window.axes), int(faded(MODEL, 0.6)), 1.4)
    return [model, Arrow(here.tolist(), there.tolist(), MODEL, 2.2)]
