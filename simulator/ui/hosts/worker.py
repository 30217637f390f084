"""The app inside the browser's Pyodide worker; web/host/worker.js calls this."""

from __future__ import annotations

import json

import numpy as np
from bokeh.document import Document

from simulator.ui.app import App
from simulator.ui.hosts.components import roots


class Host:
    """One app and the document that holds its Panel components."""

    def __init__(self) -> None:
        np.seterr(over="ignore")  # Far out, an activation's exponential may overflow harmlessly.
        self.document = Document()
        channel, components = roots(App(), self.document)
        self.answer = channel.answer
        with self.document.models.freeze():
            for name, component in components.items():
                model = component.get_root(self.document)
                model.name = name
                self.document.add_root(model)

    def describe(self) -> str:
        """The document, for BokehJS to draw."""
        return json.dumps(self.document.to_json(deferred=False))
