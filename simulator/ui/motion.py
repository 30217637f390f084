"""Makes a step visible: the plane glides to the new weights, and pulses run along the edges.

Each picture on the way is that of a real network, with weights between the old and the new, so
the boundary, the shading and the arrows always agree. Only the screen sees these pictures.
The other half is web/page/motion.js, which keeps the time.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

from markupsafe import Markup

from simulator.core.arrays import Vector
from simulator.session.frame import Frame
from simulator.ui.commands import obeys
from simulator.ui.drawing.captions import labels_of
from simulator.ui.drawing.picture import Look, Picture
from simulator.ui.drawing.pulses import pulses
from simulator.ui.feature import PageContext, Part
from simulator.ui.views.plane import QUICK_WEIGHTS

_GLIDE, _LEG, _SHORTEST_LEG = 0.4, 0.35, 0.05  # Seconds.
_SLOW = 4  # The most steps a second that Play shows in motion.


@dataclass
class _Glide:
    start: Vector
    end: Vector
    share: float = 0.0

    @property
    def weights(self) -> Vector:
        return self.start + self.share * (self.end - self.start)


class Motion(Part):
    def __init__(self, context: PageContext, draw: Callable[[str, Frame, Look], Picture]) -> None:
        super().__init__(context)
        self._draw = draw
        self._allowed = False  # Until the page says that its visitor has nothing against it.
        self._heard: set[str] = set()  # The commands since the last frame.
        self._last: Frame | None = None
        self._count = 0  # Of the motions begun, so that the page can say which it means.
        self._glide: _Glide | None = None
        self._planes: dict[str, Picture] = {}
        self.is_all_that_changed = False

    @obeys("allow_motion")
    def do_allow_motion(self, on: bool) -> None:
        self._allowed, self._glide = on, None

    @obeys("glide")
    def do_glide(self, motion: int, on: float) -> None:
        """`on` is how far on it is, from 0 to 1."""
        if self._glide and motion == self._count:
            self._glide = replace(self._glide, share=on) if on < 1 else None

    def end(self) -> None:
        self._glide, self._planes, self.is_all_that_changed = None, {}, False

    def hear(self, command: str) -> None:
        self._heard.add(command)

    def pictures(
        self, frame: Frame, draw_all: Callable[[Frame], dict[str, Picture]]
    ) -> dict[str, Picture]:
        """What to paint: the true pictures if they may have changed, less planes on their way."""
        last, heard, self._last, self._heard = self._last, self._heard, frame, set()
        moved = last and (last.state is not frame.state or last.part != frame.part)
        ticked = heard == {"glide"} and last and last.playing == frame.playing and not moved
        self.is_all_that_changed = bool(ticked and self._glide and not self.session.job)
        pictures = {} if self.is_all_that_changed else draw_all(frame)
        if last and moved and self._allowed:
            self._begin(last, frame, heard)
        self._planes = {}
        if self._glide:
            between = replace(frame, state=replace(frame.state, weights=self._glide.weights))
            for plot, picture in self.context.pictures.items():
                if picture.glides:
                    self._planes[plot] = self._draw(plot, between, self.context.looks[plot])
        return pictures | self._planes

    def labels(self) -> dict[str, Markup]:
        """Those of the planes on their way, by element id."""
        return {f"{plot}-labels": labels_of(picture) for plot, picture in self._planes.items()}

    def _begin(self, last: Frame, frame: Frame, heard: set[str]) -> None:
        """It takes over from any motion under way, from wherever that has got to."""
        start, end = self._glide.weights if self._glide else last.state.weights, frame.state.weights
        self._glide, pictures = None, self.context.pictures
        if not (time := _time_for(last, frame, heard)):
            return
        has_plane = any(picture.glides for picture in pictures.values())
        if has_plane and len(end) <= QUICK_WEIGHTS and (start != end).any():
            self._glide = _Glide(start, end)
        drawn = {}
        for plot, picture in pictures.items():
            legs = picture.journey() if picture.journey and "back" not in heard else []
            if legs and (each := min(_LEG, time / len(legs))) >= _SHORTEST_LEG:
                drawn[plot] = pulses(legs, self.context.looks[plot], each)
        self._count += 1
        seconds = min(_GLIDE, time) if self._glide else 0
        self.context.tell_page("motion", motion=self._count, seconds=seconds, pulses=drawn)


def _time_for(last: Frame, frame: Frame, heard: set[str]) -> float:
    """The seconds that a motion may take: none, unless a step that can be followed led here."""
    old, new, speed = last.state.progress, frame.state.progress, frame.view.speed
    stepped = old.tick != new.tick or last.part != frame.part
    same = last.problem is frame.problem and old.cuts == new.cuts
    if not (stepped and same) or "diverged" in {old.status, new.status}:
        return 0
    if heard & {"step", "back"}:
        return 4 * _LEG
    played = frame.playing or "play" in heard or (last.playing and heard <= {"glide"})
    return 0.9 / speed if played and not isinstance(speed, str) and speed <= _SLOW else 0
