"""Dragging a single neuron's line to slide it, or the tip of its weight arrow to turn it."""

import numpy as np

from simulator.core.analysis.line import crossing, draws_lines, in_data_units, through, turned
from simulator.core.arrays import Vector
from simulator.session.session import Session
from simulator.ui.chapters.perceptron.weight_arrows import Ruler, ruler_for
from simulator.ui.pointer import Pointer


class LineTool:
    def __init__(self, session: Session) -> None:
        self._session = session
        self.ruler: Ruler | None = None  # Fixed during a drag, so the tip stays under the pointer.
        self._undo = ""
        self._slides = False  # Otherwise the drag turns the line.
        self._grabbed = np.zeros(3)  # The weights when the drag began.

    def grab(self, pointer: Pointer, *, on_point: bool) -> None:
        """The arrow's tip comes before a point under it, and a point before the line."""
        frame = self._session.frame()
        problem, weights = frame.problem, frame.state.weights
        self._release()
        if not draws_lines(problem) or len(weights) != 3 or not weights[1:].any():
            return
        ruler = ruler_for(frame)
        line = crossing(in_data_units(problem, weights), frame.data.extent)
        self._slides = pointer.nearest(ruler.tip(weights)[None]) is None
        if not self._slides or (not on_point and pointer.nearest_segment(line) is not None):
            self.ruler, self._grabbed = ruler, weights
            self._undo = "moved line" if self._slides else "turned line"
            self._session.pause()

    def follow(self, pointer: Pointer) -> bool:
        """Whether the line is in hand, and so has used this move."""
        if pointer.action not in {"drag", "drop"} or not self.ruler:
            return False
        state = self._session.state
        if self.ruler.problem.data is not state.problem.data:
            self._release()
            return False
        weights = self._dragged_to(np.array(pointer.place), self.ruler)
        if weights[1:].any():
            # Three figures, so that the next step can be worked by hand.
            digits = 2 - int(np.floor(np.log10(abs(weights[1:]).max())))
            self._session.edit(state.edited(weights=weights.round(max(digits, 2))), self._undo)
            self._undo = ""
        if pointer.action == "drop":
            self._release()
        return True

    def _release(self) -> None:
        self.ruler = None

    def _dragged_to(self, place: Vector, ruler: Ruler) -> Vector:
        state = self._session.state
        if self._slides:
            return through(state.problem, state.weights, place)
        return turned(state.problem, self._grabbed, ruler.normal_to(place), ruler.base)
