"""The Panel components of one visitor's app: a pane for each figure, and the channel."""

from __future__ import annotations

import logging
import struct
from collections import deque
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from bokeh.core.property.validation import validate
from bokeh.document.events import MessageSentEvent
from bokeh.models import Spacer
from panel.pane.plot import Bokeh
from panel.viewable import Viewable

from simulator.ui.hosts.patches import Patch

if TYPE_CHECKING:
    from bokeh.document import Document
    from bokeh.model import Model

    from simulator.ui.app import App

_MOST_PIECES = 80  # Of one long request (web/host/served.js): more than the largest file takes.


class Figure(Bokeh):
    """A Bokeh pane whose plot is itself the root, with no layout or style sheet around it."""

    _updates = True

    def _get_model(
        self, doc: Document, root: Model | None = None, parent: Any = None, comm: Any = None
    ) -> Model:
        return super()._get_model(doc, root or self.object, parent, comm)


class Channel(Viewable):
    """Carries each request from the page to the app, and its reply and patch back."""

    def __init__(self, turn: Callable[[str], str]) -> None:
        super().__init__()  # type: ignore[no-untyped-call]
        self._turn = turn

    def answer(self, request: str) -> bytes:
        """Take one turn. Gives the reply and the patch, as web/host/figures.js reads them."""
        # Bokeh's validation would walk through every column of every frame.
        with self._patch.recording(), validate(False):
            reply = self._turn(request)
        return framed([reply.encode(), *self._patch.take()])

    def _get_model(
        self, doc: Document, root: Model | None = None, parent: Any = None, comm: Any = None
    ) -> Model:
        def send(kind: str, data: object) -> None:
            doc.callbacks.trigger_on_change(MessageSentEvent(doc, kind, data))

        def receive(last_piece: str) -> None:
            request = "".join([*pieces, last_piece])
            pieces.clear()
            try:
                send("answer", self.answer(request))
            except Exception as error:
                logging.getLogger(__name__).exception("A turn failed")
                send("failure", repr(error))  # Or the page would wait for ever.

        self._patch = Patch(doc)
        pieces: deque[str] = deque(maxlen=_MOST_PIECES)
        doc.on_message("piece", pieces.append)
        doc.on_message("turn", receive)
        # The page reports a lost connection in its own words, and reconnects when asked to.
        doc.config.update(
            reconnect_session=False, notify_connection_status=False, notifications=None
        )
        model = Spacer(visible=False)
        self._models[(root or model).id] = (model, parent)
        return model


def framed(parts: list[bytes]) -> bytes:
    """A count, each part's size, then the parts: one block crosses to JavaScript quickest."""
    return b"".join([struct.pack(f"<{len(parts) + 1}I", len(parts), *map(len, parts)), *parts])


def roots(app: App) -> tuple[Channel, dict[str, Viewable]]:
    """The app's channel, and every root by the id of the element that shows it."""
    channel = Channel(app.turn)
    figures = {
        f"plot-{name}": Figure(figure)  # type: ignore[no-untyped-call]
        for name, figure in app.figures.items()
    }
    return channel, {**figures, "channel": channel}
