"""The weight vector and its correction as arrows on the plane, with old + correction = new."""

from dataclasses import dataclass

import numpy as np

from simulator.core.analysis.line import draws_lines, in_data_units
from simulator.core.arrays import Vector
from simulator.core.learning.trace import Trace
from simulator.core.model.problem import Problem
from simulator.session.frame import Frame
from simulator.session.phases import Phase
from simulator.ui.drawing.palette import ACCENT, CLASSES, faded
from simulator.ui.drawing.picture import Arrow, Dots, Key, Label, Look, Picture
from simulator.ui.numbers import number

_ZOOMS = [step * 10.0**power for power in range(4, -13, -1) for step in (5, 4, 3, 2, 1.5, 1)]
_CORRECTIONS_ACROSS = 2.4  # At the usual zoom, about this many of the longest fill the plane.
_EDGE = 0.06  # The share of the plane that is kept clear for a label.


@dataclass(frozen=True, eq=False)
class Ruler:
    """Lays weights on the plane so that each arrow is square to its line on screen."""

    problem: Problem
    base: Vector
    zoom: float

    @property
    def _stretch(self) -> Vector:
        spans = np.diff(self.problem.data.extent)[::2]
        scale = self.problem.input_scale
        unit = (scale.spread.max() ** 2 if scale else 1) * self.zoom
        stretch: Vector = unit * (spans / spans.max()) ** 2
        return stretch

    def tip(self, weights: Vector) -> Vector:
        return self.base + self._stretch * in_data_units(self.problem, weights)[1:]

    def normal_to(self, tip: Vector) -> Vector:
        return (tip - self.base) / self._stretch


def ruler_for(frame: Frame) -> Ruler:
    """From the origin if there is room there, and as long as the plane allows."""
    problem, training = frame.problem, frame.problem.training
    low, high = np.reshape(frame.data.extent, (2, 2)).T
    low, high = low + _EDGE * (high - low), high - _EDGE * (high - low)
    origin = problem.input_scale.centre if problem.input_scale else np.zeros(2)
    roomy = (abs(origin - (low + high) / 2) < 0.35 * (high - low)).all()
    unit = Ruler(problem, origin if roomy else (low + high) / 2, 1.0)
    trace = None if frame.veiled else frame.trace
    states = [trace.before, trace.after] if trace else [frame.timeline.state]
    reach = np.array([unit.tip(row) for state in states for row in state.layers[0]]) - unit.base
    room = np.where(reach > 0, high - unit.base, unit.base - low)
    fits = (room / np.maximum(abs(reach), 1e-300)).min()
    usual = 1 / (_CORRECTIONS_ACROSS * 2 * max(training.rate, 1e-4))
    return Ruler(problem, unit.base, next((z for z in _ZOOMS if z <= min(fits, usual)), 0.0))


def add_arrows(picture: Picture, frame: Frame, look: Look, ruler: Ruler | None = None) -> None:
    if not draws_lines(frame.problem):
        return
    ruler, theme, [now] = ruler or ruler_for(frame), look.theme, frame.state.layers
    trace, base = _correcting(frame), ruler.base
    for unit, weights in enumerate(now):
        tip = old = new = ruler.tip(weights)
        if trace:
            old, new = (ruler.tip(state.layers[0][unit]) for state in (trace.before, trace.after))
        label = Label(tip[0], tip[1], "w", "vector " + _beside(tip - base))
        if (old != new).any():
            picture.marks += [
                Arrow(base.tolist(), old.tolist(), int(faded(theme.muted, 0.75)), 1.5),
                Arrow(old.tolist(), new.tolist(), ACCENT, 2.5),
                _outside(old, new, base, "Δw", "vector accent"),
            ]
            if (old != base).any():  # From zero there is no triangle, and the tip is free.
                label = _outside(base, tip, new if frame.part else old, "w", "vector")
                if not frame.part and len(now) == 1:
                    picture.marks.append(_outside(base, old, new, "old", "muted"))
        if weights[1:].any():
            colour = theme.ink if len(now) == 1 else CLASSES[unit]
            picture.marks += [Arrow(base.tolist(), tip.tolist(), colour, 2.5), label]
    if now[:, 1:].any():
        picture.marks.append(Dots(base[0], base[1], theme.ink, 5, top=True))
    picture.legend.append(Key(_caption(ruler), theme.ink, "arrow"))


def _correcting(frame: Frame) -> Trace | None:
    """The step on show, once its change is known and while it can be followed."""
    mid_batch = frame.part and not frame.phase
    known = frame.shows(Phase("change")) and not mid_batch
    return frame.trace if known and not frame.rushing else None


def _outside(start: Vector, end: Vector, corner: Vector, text: str, style: str) -> Label:
    """A label for one side of a triangle, away from its third corner."""
    middle, outwards = (start + end) / 2, np.array([1, -1]) * (end - start)[::-1]
    outwards *= 1 if outwards @ (middle - corner) >= -1e-12 else -1
    return Label(middle[0], middle[1], text, f"{style} {_beside(outwards)}")


def _beside(direction: Vector) -> str:
    """The side on which a label continues this direction."""
    x, y = direction
    across = ("right" if x > 0 else "left") * bool(abs(x) > 0.4 * abs(y))
    return across + " " + ("above" if y > 0 else "below") * bool(abs(y) > 0.4 * abs(x))


def _caption(ruler: Ruler) -> str:
    left, right, bottom, top = ruler.problem.data.extent
    if ruler.problem.input_scale or not np.isclose(right - left, top - bottom):
        return "w, not to scale"
    return "weights" + f", drawn ×{number(ruler.zoom)}" * (ruler.zoom != 1)
