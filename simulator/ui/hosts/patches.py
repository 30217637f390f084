"""Turns one turn's changes to a Bokeh document into one patch.

Bokeh would send a message for each changed property. This module writes BokehJS's wire format
for arrays itself, because the general serialiser would make a frame a quarter slower.
"""

from __future__ import annotations

import json
import math
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from bokeh.core.serialization import Buffer, Serializer
from bokeh.document import Document
from bokeh.document.events import ColumnDataChangedEvent, DocumentPatchedEvent

from simulator.ui.hosts.private import take_held_events

# The array types that BokehJS reads as they lie in memory.
_TYPED_ARRAYS = {
    np.dtype(name): name
    for name in ("uint8", "int8", "uint16", "int16", "uint32", "int32", "float32", "float64")
}


class Patch:
    """The changes made to a document since they were last taken."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self._events: list[DocumentPatchedEvent] = []

    @contextmanager
    def recording(self) -> Iterator[None]:
        """Keep the changes made in this block, instead of letting Bokeh send them."""
        callbacks = self._document.callbacks
        callbacks.hold("collect")
        try:
            yield
        finally:
            held = take_held_events(self._document)
            self._events += [event for event in held if isinstance(event, DocumentPatchedEvent)]
            callbacks.unhold()

    def take(self) -> list[bytes]:
        """Give the patch's events as JSON, then its arrays, to which they refer by number."""
        encoder = _Encoder(self._document)
        events, self._events = self._events, []
        encoded = [encoder.event(event) for event in events]
        return encoder.finish(encoded)


class _Encoder:
    """Writes one patch, setting its arrays aside."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self._arrays: list[bytes] = []
        # A data source's columns hold no models, so this one need not know the document's.
        self._for_columns = Serializer()
        self._for_models: Serializer | None = None

    def event(self, event: DocumentPatchedEvent) -> object:
        if isinstance(event, ColumnDataChangedEvent):
            data = getattr(event.model, event.attr)
            entries = [(name, self._column(data[name])) for name in event.cols or data]
            return {
                "kind": event.kind,
                "model": event.model.ref,
                "attr": event.attr,
                "data": {"type": "map", "entries": entries},
                "cols": event.cols,
            }
        if self._for_models is None:
            self._for_models = Serializer(references=self._document.models.synced_references)
        return self._for_models.encode(event)

    def finish(self, events: list[object]) -> list[bytes]:
        if serializer := self._for_models:
            self._document.models.flush_synced(lambda model: not serializer.has_ref(model))
        text = json.dumps(events, check_circular=False, default=self._buffer)
        return [text.encode(), *self._arrays]

    def _column(self, values: Any) -> object:
        if type(values) is np.ndarray and (dtype := _TYPED_ARRAYS.get(values.dtype)):
            return {
                "type": "ndarray",
                "array": {"type": "bytes", "data": self._attach(values.tobytes())},
                "shape": values.shape,
                "dtype": dtype,
                "order": "little",
            }
        if type(values) is list:
            return [value if type(value) is str else self._column(value) for value in values]
        if type(values) is float and math.isfinite(values):
            return values
        return self._for_columns.encode(values)

    def _buffer(self, buffer: Buffer) -> dict[str, str]:
        return self._attach(buffer.to_bytes())

    def _attach(self, array: bytes) -> dict[str, str]:
        self._arrays.append(array)
        return {"id": str(len(self._arrays) - 1)}
