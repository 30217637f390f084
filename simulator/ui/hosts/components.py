"""The Panel components of one visitor's app: a pane for each figure, and the channel."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable
from typing import TYPE_CHECKING

from panel.viewable import Viewable

from simulator.ui.hosts.framing import framed
from simulator.ui.hosts.patches import patch
from simulator.ui.hosts.private import PlotPane

if TYPE_CHECKING:
    from bokeh.document import Document

    from simulator.ui.app import App
    from simulator.ui.drawing.canvas import Plots

_MOST_PIECES = 80  # Of one long request (web/host/figures.js): more than the largest file takes.


class Channel:
    """Carries each request from the page to the app, and its reply and patch back."""

    def __init__(self, turn: Callable[[str], str], plots: Plots) -> None:
        self._turn, self._plots = turn, plots
        self._pieces: deque[str] = deque(maxlen=_MOST_PIECES)

    def answer(self, request: str) -> bytes:
        """Take one turn. Gives the reply and the patch, as web/host/figures.js reads them."""
        reply = self._turn(request)
        return framed([reply.encode(), *patch(self._plots.take_changes())])

    def add_piece(self, piece: str) -> None:
        self._pieces.append(piece)

    def with_pieces(self, last_piece: str) -> str:
        """The whole of a request."""
        request = "".join([*self._pieces, last_piece])
        self._pieces.clear()
        return request


def roots(app: App, plots: Plots, document: Document) -> tuple[Channel, dict[str, Viewable]]:
    """The app's channel, and every root by the id of the element that shows it."""
    # The page reports a lost connection in its own words, and reconnects when asked to.
    document.config.update(
        reconnect_session=False, notify_connection_status=False, notifications=None
    )
    figures: dict[str, Viewable] = {
        f"plot-{name}": PlotPane(figure)  # type: ignore[no-untyped-call]
        for name, figure in plots.figures.items()
    }
    return Channel(app.turn, plots), figures
