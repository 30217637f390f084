"""The app behind one page. The page asks for each turn, so neither side can outrun the other.

A turn obeys the commands that have queued up, in order, plays for a few milliseconds if Play is
on, and answers with one frame. A frame that needs long work, such as the scores of a large table,
takes several turns. A paused or hidden page asks for nothing.
"""

import json
import logging
from contextlib import suppress
from typing import Any, Protocol

from markupsafe import Markup

from simulator.core.errors import InputError
from simulator.core.time_limit import TimeLimit, Unfinished
from simulator.scenario.report import report
from simulator.session.frame import Frame
from simulator.session.session import Session
from simulator.ui.chrome import notice
from simulator.ui.drawing.picture import Look, Picture
from simulator.ui.features.commands import in_labels
from simulator.ui.pacer import Pacer
from simulator.ui.screen import Detail, Screen

_AUTOMATIC = {"look", "embedded", "keep", "lesson_go_on"}  # Commands that the page sends by itself.
logger = logging.getLogger(__name__)
_OUR_FAULT = "through a fault of ours."
_HEAVY = 15_000_000  # Points times weights.


class Painter(Protocol):
    def paint(self, plot: str, picture: Picture, look: Look) -> dict[str, Markup]:
        """Put a picture on a plot, and give any regions that this takes."""


class App:
    def __init__(
        self, painter: Painter, session: Session | None = None, *, alone: bool = False
    ) -> None:
        """A session that is given is kept by its owner: the page neither stores nor restarts it.

        An app is `alone` if it has its thread to itself.
        """
        self.screen, self.painter = Screen(session), painter
        self.was_used = False  # Whether the student did something in the last turn.
        self.is_dragging = False  # Whether it ended with something in the student's hand.
        self._ignored = {"resume", "restart"} if session else set()
        self._sent: dict[str, Markup] = {}
        self._sent_in = self.screen.context.notation
        self._pacer = Pacer(alone=alone)
        self._limit = TimeLimit()
        self._owed: Detail | None = None  # That of a frame which is waiting for long work.

    @property
    def is_heavy(self) -> bool:
        """Whether one pass over the points may hold up other visitors."""
        problem = self.screen.session.state.problem
        return not problem.train.paged and len(problem.data) * problem.network.size > _HEAVY

    def show(self, session: Session | None = None) -> None:
        """Other work, or a new visitor's, on the same page."""
        context = self.screen.context
        self.screen, self._sent = Screen(session), {}
        self.screen.context.notation = context.notation
        self.screen.looks.update(context.looks)
        self.screen.context.embedded = context.embedded
        self.screen.context.sandbox = context.sandbox

    def turn(self, request: str) -> str:
        self._pacer.begin()
        commands = json.loads(request)
        self.was_used = any(c["do"] != "look" and not _is_hover(c) for c in commands)
        self.is_dragging = bool(commands) and commands[-1].get("action") == "drag"
        if any(map(_is_deliberate, commands)):
            self.screen.context.notice = ""
        refusals = [self._obey(command) for command in commands]
        session, owed = self.screen.session, self._owed
        detail = Detail.CONTROLS if commands else self._pacer.detail(session)
        if owed is None and not self._pacer.is_late:
            wait = self._work(self._pacer.budget() / (4 if commands else 1))
        else:  # Training waits. A frame that is owed would never catch up with it.
            wait = 0.0 if session.playing or session.job else None
            detail = max(detail, owed or detail)
        if wait is None:  # This frame will stay on screen, so all of it must be up to date.
            detail = Detail.CONTROLS
        self._pacer.trained()
        is_retry = owed is not None and not self.was_used
        try:
            with self._limit.until(self._pacer.deadline, is_retry=is_retry):
                regions, state = self._draw(detail)
        except Exception:
            logger.exception("Drawing failed")
            state, wait, self._sent, self._owed = _state(session.frame()), None, {}, None
            regions = {"notice": notice(f"This cannot be drawn, {_OUR_FAULT} Try Undo or Reset.")}
        self._keep(commands)
        is_whole, effects = self._owed is None, []
        if is_whole:
            effects, self.screen.context.effects = self.screen.context.effects, []
        else:
            detail, wait = Detail.AXES, 0.0
        self._pacer.drew(detail, goes_on=wait == 0)
        reply = {
            "regions": regions,
            "state": state,
            "refusals": refusals,
            "effects": effects,
            "dialog": self.screen.context.dialog,
            "wait": wait,
            "whole": is_whole,
            "moving": session.is_moving,
            "quick": self._pacer.may_ask_ahead,
        }
        return json.dumps(reply)

    def _draw(self, detail: Detail) -> tuple[dict[str, str], dict[str, Any] | None]:
        """The regions that have changed, and the state if it is due."""
        screen, self._owed = self.screen, detail
        with suppress(Unfinished):
            frame = screen.frame()
            pictures, regions = screen.draw(frame, detail), screen.regions(frame, detail)
            state = _state(frame) if detail >= Detail.CAPTIONS else None
            self._owed = None
            return self._painted(pictures, regions), state
        with suppress(Unfinished):
            frame = screen.frame()
            return self._painted(screen.draw_ahead(frame), screen.regions(frame, Detail.AXES)), None
        return {}, None

    def _painted(self, pictures: dict[str, Picture], regions: dict[str, Markup]) -> dict[str, str]:
        for name, picture in pictures.items():
            regions |= self.painter.paint(name, picture, self.screen.looks[name])
        return self._changed(regions)

    def _obey(self, command: dict[str, Any]) -> str | None:
        """Returns why the command was refused, if it was."""
        context = self.screen.context
        if command["do"] in self._ignored:
            return None
        if command["do"] == "restart":
            self.show()
            return None
        keeper = self.screen.keeper
        try:
            if command["do"] not in _AUTOMATIC and not _is_hover(command):
                keeper.expect_change()
            try:
                self.screen.obey(command)
            finally:
                keeper.follow()
        except InputError as error:
            refusal = str(error)
            of_controls = command["do"] in {"set", "slide", "run_trials"}
            context.notice = in_labels(refusal) if of_controls else refusal
        except Exception:
            logger.exception("The command %s failed", command["do"])
            context.notice = refusal = f"That did not work, {_OUR_FAULT} Your work is as it was."
        else:
            return None
        self._sent.clear()  # So that a refused value leaves its box.
        return refusal

    def _keep(self, commands: list[dict[str, Any]]) -> None:
        acts = [command for command in commands if not _is_hover(command)]
        drags = [act for act in acts if act["do"] == "slide" or act.get("action") == "drag"]
        try:
            self.screen.keeper.end_turn(pressed=len(acts) > len(drags), dragged=bool(drags))
        except Exception:
            logger.exception("Saving failed")
            self.screen.context.notice = f"Your latest change could not be stored, {_OUR_FAULT}"

    def _work(self, budget: float) -> float | None:
        session = self.screen.session
        try:
            wait = session.work(budget)
            if not (session.playing and self.screen.chapter.is_at_rest()):
                return wait
        except InputError as error:
            self.screen.context.notice = str(error)
        session.stop()
        return None

    def _changed(self, regions: dict[str, Markup]) -> dict[str, str]:
        if self._sent_in is not self.screen.context.notation:
            self._sent, self._sent_in = {}, self.screen.context.notation
        changed = {name: html for name, html in regions.items() if self._sent.get(name) != html}
        self._sent |= changed
        return {name: self.screen.in_notation(name, html) for name, html in changed.items()}


def _is_deliberate(command: dict[str, Any]) -> bool:
    """Whether the student has moved on, so that a message can go."""
    in_passing = _is_hover(command) or command.get("action") in {"drag", "drop"}
    return command["do"] not in _AUTOMATIC and not in_passing


def _is_hover(command: dict[str, Any]) -> bool:
    return "on" in command or command.get("action") in {"hover", "leave"}


def _state(frame: Frame) -> dict[str, Any]:
    """What `perceptronLab.state()` gives. It scores all the points, so it comes with the totals."""
    shown = {"status": frame.status, "chapter": frame.view.chapter, "points": len(frame.data)}
    return report(frame.state) | shown
