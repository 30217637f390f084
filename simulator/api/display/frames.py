"""The frames in which one Lab is shown. Each has the whole page, and all share one session."""

import json
import logging
from base64 import b64encode
from functools import cache
from typing import Any

from bokeh.document import Document
from bokeh.resources import Resources

from simulator.session.session import Session
from simulator.ui.app import App
from simulator.ui.drawing.canvas import Plots
from simulator.ui.hosts.components import Channel
from simulator.ui.hosts.page import page_template, page_variables

_MOST_FRAMES = 16  # A browser that is closed does not say so, and its frame is in time forgotten.
_FORGOTTEN = "Python has let go of this view. Your work is kept."


class Frames:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._open: dict[str, tuple[App, Channel]] = {}  # The latest to speak is last.

    @property
    def names(self) -> list[str]:
        return list(self._open)

    @property
    def is_dragging(self) -> bool:
        """In the frame that spoke last."""
        return any(app.is_dragging for app, _ in list(self._open.values())[-1:])

    def open(self, session: Session) -> None:
        """Show other work in every frame."""
        self._session = session
        for app, _ in self._open.values():
            app.show(session)

    def tell(self, notice: str) -> None:
        for app, _ in self._open.values():
            app.screen.context.notice = notice

    def hear(self, frame: str, kind: str, text: str) -> tuple[dict[str, Any], bool]:
        """The reply to a frame's message, and whether the student did something in it."""
        if kind == "page":
            return {"text": _page()}, False
        if kind == "library":
            return {"text": _library()}, False
        if kind == "open":
            return {"text": self._begin(frame)}, False
        if frame not in self._open:
            return {"failure": _FORGOTTEN, "lost": True}, False
        app, channel = self._open[frame] = self._open.pop(frame)
        if kind == "piece":
            channel.add_piece(text)
            return {}, False
        try:
            block = channel.answer(channel.with_pieces(text))
        except Exception as error:
            logging.getLogger(__name__).exception("A turn failed")
            return {"failure": repr(error)}, False
        # Not every notebook carries bytes.
        return {"text": b64encode(block).decode()}, app.was_used

    def _begin(self, frame: str) -> str:
        """A new app for the frame, and its document for BokehJS."""
        plots, document = Plots(), Document()
        for name, figure in plots.figures.items():
            figure.name = f"plot-{name}"
            document.add_root(figure)
        app = App(plots, self._session)
        self._open[frame] = app, Channel(app.turn, plots)
        for name in self.names[:-_MOST_FRAMES]:
            del self._open[name]
        # The definitions are of Panel's models, which the frame neither has nor needs.
        return json.dumps({**document.to_json(deferred=False), "defs": []})


@cache
def _page() -> str:
    return page_template().render(page_variables("framed.js"), release={})


@cache
def _library() -> str:
    """The frame tunes its BokehJS for speed, so it cannot borrow that of the page around it."""
    return Resources(mode="inline", components=["bokeh"]).js_raw[0]
