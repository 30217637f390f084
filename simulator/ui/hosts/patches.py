"""Turns one turn's changes to Bokeh's data sources into one patch.

Bokeh would send a message for each. This module writes BokehJS's wire format for them itself,
because Bokeh's own events and serialiser would make a frame much slower.
"""

from __future__ import annotations

import json
from typing import TYPE_CHECKING, Any

import numpy as np

if TYPE_CHECKING:
    from simulator.ui.drawing.canvas import Changes

_TYPES = {np.dtype(name): name for name in ("uint32", "float32")}  # All that layers hold.


def patch(changes: Changes) -> list[bytes]:
    """The events as JSON, then their arrays, to which they refer by number."""
    arrays: list[bytes] = []

    def written(values: Any) -> object:
        if not isinstance(values, np.ndarray):
            are_arrays = values and isinstance(values[0], np.ndarray)
            return list(map(written, values)) if are_arrays else values
        arrays.append(values.tobytes())
        return {
            "type": "ndarray",
            "array": {"type": "bytes", "data": {"id": str(len(arrays) - 1)}},
            "shape": values.shape,
            "dtype": _TYPES[values.dtype],
            "order": "little",
        }

    events = [
        {
            "kind": "ColumnDataChanged",
            "model": source.ref,
            "attr": "data",
            "data": {"type": "map", "entries": [(k, written(v)) for k, v in columns.items()]},
            "cols": list(columns),
        }
        for source, columns in changes.items()
    ]
    return [json.dumps(events, check_circular=False).encode(), *arrays]
