"""The student's hold on the error surface: which part is on show, and where the run starts."""

from dataclasses import replace

import numpy as np
from markupsafe import Markup

from simulator.core.analysis.bowl import is_linear
from simulator.core.analysis.relief import Axes, why_no_relief
from simulator.core.arrays import Matrix, Vector
from simulator.core.data import Extent
from simulator.core.state import State
from simulator.core.surfaces import SURFACES
from simulator.core.timeline import Timeline
from simulator.session.frame import Frame
from simulator.ui import controls
from simulator.ui.drawing.picture import Look, Picture
from simulator.ui.feature import Desk, Part
from simulator.ui.html import Content, command, tag
from simulator.ui.pointer import Pointer
from simulator.ui.views.descent.surface import (
    Window,
    best_place,
    error_surface,
    message,
    path,
    rival_routes,
    weight_name,
)
from simulator.ui.views.names import neuron_name, weight_names

_FOLLOWS = 3  # Times the first view's reach. A path that goes further is let go off the map.


class SurfaceTools(Part):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self.choice = {"across": 1, "up": 2, "output": 0}
        self.through_best = True
        self.zoom = 0
        self._dragging = False
        self._seen: tuple[object, Extent] | None = None

    def axes(self, state: State) -> Axes:
        neurons, columns = state.problem.network.shapes[0]
        pair = self.choice["across"], self.choice["up"]
        if state.problem.on_surface:
            return 1, 2
        if max(pair) >= columns:
            pair = (1, 2) if columns > 2 else (0, 1)
        first = min(self.choice["output"], neurons - 1) * columns
        return first + pair[0], first + pair[1]

    def output(self, state: State) -> int:
        return min(self.choice["output"], state.problem.network.sizes[-1] - 1)

    def picture(self, frame: Frame, look: Look, *, large: bool, look_ahead: bool) -> Picture:
        if why := why_no_relief(frame.problem):
            return message("Error surface", why)
        axes, start = self.axes(frame.state), self._start()
        best = self.through_best and is_linear(frame.problem)
        window = Window(axes, self._extent(frame, look, axes, start[list(axes)]), best)
        picture = error_surface(frame, look, window, start, look_ahead=look_ahead)
        picture.overlay = self._bar(frame, axes, start, large=large)
        picture.gestures = "drag" if large else ""
        return picture

    def settings(self, frame: Frame) -> Content:
        """Which slice to show, where there is a choice."""
        problem = frame.problem
        if problem.on_surface or why_no_relief(problem) or problem.network.size == 2:
            return None
        (neurons, columns), names = problem.network.shapes[0], weight_names(problem)
        across, up = (axis % columns for axis in self.axes(frame.state))
        outputs = [neuron_name(problem, 1, unit) for unit in range(neurons)]
        through = controls.segments(
            "through",
            "Other weights",
            {"best": "At their best", "now": "As they are"},
            "best" if self.through_best else "now",
            command("slice_through"),
        )
        return controls.group(
            "Slice of the surface",
            _menu("output", "Neuron", outputs, self.output(frame.state)) if neurons > 1 else None,
            _menu("across", "Across", names, across),
            _menu("up", "Up", names, up),
            controls.field("slice", "Other weights", through, element="div")
            if is_linear(problem)
            else None,
        )

    def choose(self, name: str, index: int) -> None:
        """Choosing the other axis's weight swaps the two."""
        state = self.session.state
        across, up = (axis % state.problem.network.shapes[0][1] for axis in self.axes(state))
        if name == "across":
            across, up = index, across if index == up else up
        elif name == "up":
            across, up = up if index == across else across, index
        self.choice |= {name: max(index, 0), "across": max(across, 0), "up": max(up, 0)}

    def use(self, pointer: Pointer) -> None:
        """A click or a drag moves the start. The whole gesture is one Undo."""
        begins = pointer.action in {"click", "grab"}
        if begins:
            self._dragging = pointer.picture.title == "Error surface" and pointer.v <= 1
        if not self._dragging or why_no_relief(self.session.state.problem):
            return
        if begins or pointer.action in {"drag", "drop"}:
            places = zip(self.axes(self.session.state), pointer.rounded, strict=True)
            self.start_from(dict(places), remember=begins)
        self._dragging = pointer.action not in {"click", "drop"}

    def start_from(self, changes: dict[int, float], *, remember: bool = True) -> None:
        """Begin the run again, and any race with it, with some starting weights changed."""
        session, weights = self.session, self._start().copy()
        weights[list(changes)] = list(changes.values())
        if remember:
            session.remember("new start")
        chapter, problem = session.view.chapter, session.state.problem
        rivals = tuple(
            replace(rival, timeline=Timeline(State.start(rival.timeline.state.problem, weights)))
            if rival.racing and rival.timeline.state.problem.network.sizes == problem.network.sizes
            else rival
            for rival in session.rivals.get(chapter, ())
        )
        session.rivals = session.rivals | {chapter: rivals}
        session.restart(State.start(problem, weights))

    def _start(self) -> Vector:
        """The weights that Reset returns to, in the shape that the neuron has now."""
        origin = self.session.timeline.origin
        if len(origin.weights) == len(self.session.state.weights) and not origin.progress.steps:
            return origin.weights
        return self.session.state.problem.starting_weights()

    def _extent(self, frame: Frame, look: Look, axes: Axes, start: Vector) -> Extent:
        """The view stays as it is for as long as it will do, so that axes seldom move."""
        problem = frame.problem
        if problem.on_surface:
            return _zoomed(SURFACES[problem.training.surface].extent, self.zoom)
        key = axes, look.size, problem.model.output
        if not (self._dragging and self._seen and self._seen[0] == key):
            places = self._places(frame, axes, start)
            wanted = _around(places, look)
            if not (self._seen and self._seen[0] == key and _serves(self._seen[1], places, wanted)):
                self._seen = key, wanted
        return _zoomed(self._seen[1], self.zoom)

    def _places(self, frame: Frame, axes: Axes, start: Vector) -> Matrix:
        """What should be in view."""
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

    def _bar(self, frame: Frame, axes: Axes, start: Vector, *, large: bool) -> Markup:
        problem = frame.problem
        boxes = (
            tag(
                "label",
                weight_name(problem, index).split()[0],
                tag(
                    "input",
                    type="text",
                    value=f"{start[index]:.6g}".replace("-", "−", int(start[index] < 0)),
                    data_send=command("set_start", index=index),
                    aria_label=f"Start {weight_name(problem, index)}",
                    disabled=bool(problem.network.is_bias[index] and problem.model.bias == "none"),
                ),
            )
            for index in axes
        )
        zoom = (
            controls.button(label, command("zoom", by=by), symbol=symbol, style="small bare quiet")
            for label, by, symbol in (("Zoom out", -1, "minus"), ("Zoom in", 1, "plus"))
        )
        swap = controls.button("Shrink" if large else "Enlarge", command("swap"), style="small")
        return tag(
            "div.surface-bar",
            tag("div.row", tag("span", "Start"), boxes, data_part="start"),
            tag("div.row", zoom, None if problem.on_surface else swap),
        )


def _menu(name: str, label: str, options: list[str], chosen: int) -> Markup:
    select = controls.dropdown(label, dict(enumerate(options)), chosen, command("slice", name=name))
    return controls.field("slice", label, select)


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
