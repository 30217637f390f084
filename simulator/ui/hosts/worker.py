"""The app inside the browser's Pyodide worker; web/host/worker.js calls this.

The first Step needs neither Bokeh nor Panel, which take a third of the start. So the app begins by
drawing SVG, and they are loaded between its turns.
"""

from __future__ import annotations

import json
from collections.abc import Iterator
from importlib import import_module

import numpy as np

from simulator.ui.app import App
from simulator.ui.drawing.stand_ins import StandIns
from simulator.ui.hosts.framing import framed
from simulator.ui.hosts.sandbox import ask_sandbox

# Each imports those before it. The finer the steps, the less a press waits.
_LIBRARIES = (
    *("bokeh", "bokeh.core.enums", "bokeh.core.properties", "bokeh.model", "bokeh.models"),
    *("jinja2", "bokeh.document", "param", "panel.viewable"),
)


class Host:
    """One app and, in time, the document that holds its Panel components."""

    def __init__(self) -> None:
        np.seterr(over="ignore")  # Far out, an activation's exponential may overflow harmlessly.
        self._app = App(StandIns(), alone=True)
        self._app.screen.context.sandbox = ask_sandbox
        self._in_panel = False

    def answer(self, request: str) -> bytes:
        if self._in_panel:
            return self._channel.answer(request)
        return framed([self._app.turn(request).encode(), b"[]"])

    def load_plots(self) -> Iterator[str]:
        """Yields nothing after each piece of work, and at last the document for BokehJS."""
        for library in _LIBRARIES:
            import_module(library)
            yield ""
        from bokeh.document import Document

        from simulator.ui.drawing.canvas import Plots
        from simulator.ui.hosts.components import roots

        self._plots, self.document = Plots(), Document()
        yield ""
        self._channel, components = roots(self._app, self._plots, self.document)
        with self.document.models.freeze():
            for name, component in components.items():
                model = component.get_root(self.document)
                model.name = name
                self.document.add_root(model)
        yield ""
        yield json.dumps(self.document.to_json(deferred=False))

    def use_plots(self) -> None:
        """Once the page has the document."""
        self._app.painter, self._in_panel = self._plots, True
