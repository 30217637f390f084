"""The app behind one page. The page asks for each turn, so neither side can outrun the other.

A turn obeys the commands that have queued up, in order, plays for a few milliseconds if Play is
on, and answers with one frame. A paused or hidden page asks for nothing.
"""

import json
import logging
from time import perf_counter
from typing import Any

from markupsafe import Markup

from simulator.core.errors import InputError
from simulator.scenario.report import report
from simulator.session.frame import Frame
from simulator.ui.chrome import notice
from simulator.ui.drawing.canvas import Canvas
from simulator.ui.screen import Screen

_TURN = 0.0145  # Seconds: with the messages, just under a frame at 60 a second.
_MOST_WORK = 0.04
_LOG = logging.getLogger(__name__)
_OUR_FAULT = "through a fault of ours."
_READING_TIME = 0.2  # Nobody can read the working faster than this while steps rush by.


class App:
    def __init__(self) -> None:
        self.screen = Screen()
        self._canvases = {name: Canvas() for name in self.screen.looks}
        self.figures = {name: canvas.plot for name, canvas in self._canvases.items()}
        self._sent: dict[str, Markup] = {}
        self._drawing_took = self._text_drawn_at = 0.0

    def turn(self, request: str) -> str:
        commands = json.loads(request)
        if any(map(_is_deliberate, commands)):
            self.screen.desk.notice = ""
        refusals = [self._obey(command) for command in commands]
        # Training fills what drawing leaves of a frame, and keeps its share when drawing is slow.
        budget = min(max(_TURN - self._drawing_took, 0.8 * self._drawing_took), _MOST_WORK)
        wait = self._work(budget / 4 if commands else budget)
        began = perf_counter()
        try:
            frame = self.screen.frame()
            for name, picture in self.screen.draw(frame).items():
                self._canvases[name].draw(picture, self.screen.looks[name])
            regions = self._changed_regions(frame, commanded=bool(commands))
        except Exception:
            _LOG.exception("Drawing failed")
            frame, wait, self._sent = self.screen.session.frame(), None, {}
            regions = {"notice": notice(f"This cannot be drawn, {_OUR_FAULT} Try Undo or Reset.")}
        effects, self.screen.desk.effects = self.screen.desk.effects, []
        reply = {
            "regions": regions,
            "state": _state(frame),
            "refusals": refusals,
            "effects": effects,
            "dialog": self.screen.desk.dialog,
            "wait": wait,
        }
        self._drawing_took += (perf_counter() - began - self._drawing_took) / 4
        return json.dumps(reply)

    def _obey(self, command: dict[str, Any]) -> str | None:
        """Returns why the command was refused, if it was."""
        desk = self.screen.desk
        if command["do"] == "restart":
            self.screen, self._sent = Screen(), {}
            self.screen.looks.update(desk.looks)
            return None
        try:
            self.screen.obey(command)
        except InputError as error:
            desk.notice = str(error)
        except Exception:
            _LOG.exception("The command %s failed", command["do"])
            desk.notice = f"That did not work, {_OUR_FAULT} Your work is as it was."
        else:
            return None
        self._sent.clear()  # So that a refused value leaves its box.
        return desk.notice

    def _work(self, budget: float) -> float | None:
        try:
            return self.screen.session.work(budget)
        except InputError as error:
            self.screen.session.pause()
            self.screen.desk.notice = str(error)
            return None

    def _changed_regions(self, frame: Frame, *, commanded: bool) -> dict[str, Markup]:
        session, now = self.screen.session, perf_counter()
        hurried = frame.rushing or session.job is not None
        due = now > self._text_drawn_at + _READING_TIME
        text = commanded or due or not hurried
        controls = commanded or not frame.playing or due
        if due:
            self._text_drawn_at = now
        regions = self.screen.regions(frame, controls=controls and text, text=text)
        changed = {name: html for name, html in regions.items() if self._sent.get(name) != html}
        self._sent |= changed
        return changed


def _is_deliberate(command: dict[str, Any]) -> bool:
    """Whether the student has moved on, so that a message can go."""
    in_passing = "on" in command or command.get("action") in {"hover", "leave", "drag", "drop"}
    return command["do"] not in {"look", "snapshot"} and not in_passing


def _state(frame: Frame) -> dict[str, Any]:
    """What `perceptronLab.state()` gives."""
    shown = {"status": frame.status, "chapter": frame.view.chapter, "points": len(frame.data)}
    return report(frame.state) | shown
