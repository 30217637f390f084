"""Every use of a private name of Bokeh, Panel or Param, which is why versions are pinned.

tests/site/test_private_names.py fails if one changes; docs/reference/performance.md says what each
is worth.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from panel.pane.plot import Bokeh
from param.parameterized import _syncing

if TYPE_CHECKING:
    from collections.abc import Iterable
    from contextlib import AbstractContextManager

    from bokeh.document import Document
    from bokeh.model import Model
    from param import Parameterized


class PlotPane(Bokeh):
    """A Bokeh pane whose plot is itself the root, with no layout or style sheet around it.

    Panel's layout would fetch its style sheets from another host.
    """

    priority = 0.01  # Or Panel would choose it for a lecturer's own figures.
    _updates = True

    def _get_model(
        self, doc: Document, root: Model | None = None, parent: Any = None, comm: Any = None
    ) -> Model:
        return super()._get_model(doc, root or self.object, parent, comm)


def keeping_references(owner: Parameterized, names: Iterable[str]) -> AbstractContextManager[None]:
    """Setting these Parameters leaves them bound, as it does when Panel reports a click."""
    return _syncing(owner, list(names))


def send_without_delay(document: Document) -> None:
    """Bokeh writes a message in parts, and Nagle's algorithm would hold each answer for 40 ms."""
    context: Any = document.session_context
    for connection in context.session._subscribed_connections:
        connection._socket.set_nodelay(True)
