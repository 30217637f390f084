"""A slice of the network's error surface, over any two of its weights."""

from bisect import bisect_left
from functools import lru_cache

import numpy as np
from markupsafe import Markup

from simulator.core.analysis.error_grid import Axes
from simulator.core.model.problem import Problem
from simulator.core.model.state import State
from simulator.session.frame import Frame
from simulator.ui import controls
from simulator.ui.choice import ViewChoice
from simulator.ui.drawing.picture import Look, Picture
from simulator.ui.html import command, join, tag
from simulator.ui.views.message import message
from simulator.ui.views.names import neuron_name, weight_name
from simulator.ui.views.surface.contours import TITLE, error_surface
from simulator.ui.views.surface.relief import error_relief
from simulator.ui.views.surface.routes import start_of
from simulator.ui.views.surface.viewpoint import SQUARE, Viewpoint, zoom_buttons
from simulator.ui.views.surface.window import SliceWindow, framed, zoomed

_INDEX = {"bounds": (-1, 10**6), "whole": True}
_MOST_LISTED = 600  # Weights in one menu.


class NetworkSurface(Viewpoint):
    _across, _up = ViewChoice("across", -1, **_INDEX), ViewChoice("up", -1, **_INDEX)

    def contours(self, frame: Frame, look: Look) -> Picture:
        if why := _why_not(frame.state):
            return message(TITLE, why)
        window = self._window(frame, look)
        picture = error_surface(frame, look, window, start_of(frame.timeline), look_ahead=False)
        menus = tag("div.row", self._menus(frame.state))
        picture.overlay = tag("div.surface-bar", menus, tag("div.row", zoom_buttons()))
        return picture

    def relief(self, frame: Frame, look: Look) -> Picture:
        if why := _why_not(frame.state):
            return message(TITLE, why)
        picture = error_relief(frame, look, self._window(frame, SQUARE), self.camera)
        return self.turnable(picture, self._menus(frame.state))

    def axes(self, state: State) -> Axes:
        """At first, two weights into the first neuron: its inputs', or if it has one, its bias."""
        usable, chosen = _usable(state), (self._across, self._up)
        if chosen[0] != chosen[1] and all(index in usable for index in chosen):
            return chosen
        first = 1 if state.problem.network.sizes[0] > 1 and usable[0] == 0 < len(usable) - 2 else 0
        return usable[first], usable[first + 1]

    def choose(self, name: str, index: int) -> None:
        """Choosing the other axis's weight swaps the two."""
        if _why_not(self.session.state):
            return
        across, up = self.axes(self.session.state)
        if name == "across":
            self._across, self._up = index, across if index == up else up
        else:
            self._across, self._up = up if index == across else across, index

    def _window(self, frame: Frame, look: Look) -> SliceWindow:
        axes = self.axes(frame.state)
        extent = framed(frame, look, axes, start_of(frame.timeline))
        return SliceWindow(axes, zoomed(extent, self.zoom), through_best=False)

    def _menus(self, state: State) -> Markup:
        return _menus(state.problem, _usable(state), self.axes(state))


def _usable(state: State) -> tuple[int, ...]:
    return tuple(np.flatnonzero(state.free).tolist())


def _why_not(state: State) -> str | None:
    if not len(state.problem.train):
        return "Add some points to see their error surface."
    return "A surface needs two weights that learn." if state.free.sum() < 2 else None


@lru_cache(maxsize=1)
def _menus(problem: Problem, usable: tuple[int, ...], axes: Axes) -> Markup:
    across, up = (
        controls.dropdown(
            f"Surface {name}",
            _options(problem, usable, chosen),
            chosen,
            command("slice", name=name),
        )
        for name, chosen in zip(("across", "up"), axes, strict=True)
    )
    return join(tag("label", "Over", across), tag("label", "and", up))


def _options(problem: Problem, usable: tuple[int, ...], chosen: int) -> dict[int, str]:
    """Of a large network, only the chosen neuron's weights, and one entry for each other neuron."""
    if len(usable) <= _MOST_LISTED:
        return {index: weight_name(problem, index) for index in usable}
    options: dict[int, str] = {}
    first = 0
    for layer, (neurons, sources) in enumerate(problem.network.shapes, 1):
        for neuron in range(neurons):
            own = usable[bisect_left(usable, first) : bisect_left(usable, first := first + sources)]
            if chosen in own:
                options |= {index: weight_name(problem, index) for index in own}
            elif own:
                options[own[0]] = f"List the weights into {neuron_name(problem, layer, neuron)}"
    return options
