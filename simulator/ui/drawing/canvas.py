"""Draws pictures with Bokeh.

A canvas is one bare plot with a fixed stack of glyphs on the unit square, shared by all chapters.
Only its data sources ever change, since anything else makes Bokeh lay the plot out again.
"""

from collections.abc import Iterable
from typing import Any

import numpy as np
from bokeh.models import ColumnDataSource, Plot, Range1d
from bokeh.models.glyph import Glyph
from bokeh.models.glyphs import ImageRGBA, MultiLine, Patches, Scatter, Segment
from bokeh.models.renderers.glyph_renderer import GlyphRenderer
from markupsafe import Markup

from simulator.ui.drawing.layers import LAYERS, Columns, Drawn, columns_of, marks_by_layer
from simulator.ui.drawing.palette import SHAPES
from simulator.ui.drawing.picture import OVER_PLANE, USUAL_SIZES, Dots, Look, Picture

_MANY_POINTS = 150
Changes = dict[ColumnDataSource, Columns]


class Plots:
    """One page's canvases."""

    def __init__(self) -> None:
        self._changes: Changes = {}
        kinds = dict.fromkeys(USUAL_SIZES, tuple(LAYERS)) | {name: (name,) for name in OVER_PLANE}
        self._canvases = {name: Canvas(layers, self._changes) for name, layers in kinds.items()}
        self.figures = {name: canvas.plot for name, canvas in self._canvases.items()}

    def paint(self, plot: str, picture: Picture, look: Look) -> dict[str, Markup]:
        marks = marks_by_layer(picture, look)
        if plot == "main":
            points = (np.size(dots.x) for dots in marks.get("dots", ()) if isinstance(dots, Dots))
            apart = {n: marks.pop(n, []) for n in OVER_PLANE} if sum(points) > _MANY_POINTS else {}
            for name in OVER_PLANE:
                self._canvases[name].draw(apart, picture, look)
        self._canvases[plot].draw(marks, picture, look)
        return {}

    def take_changes(self) -> Changes:
        """The columns that the page has yet to be sent. Python's own sources stay empty."""
        changes = dict(self._changes)
        self._changes.clear()
        return changes


class Canvas:
    def __init__(self, names: Iterable[str], changes: Changes) -> None:
        self._changes = changes
        self._sources = {name: ColumnDataSource(_empty(name)) for name in names}
        self._sent: dict[str, dict[str, Any]] = {name: {} for name in self._sources}
        self._drawn: dict[str, object] = dict.fromkeys(self._sources)
        self.plot = Plot(
            renderers=[
                GlyphRenderer(data_source=source, glyph=_glyph(name))
                for name, source in self._sources.items()
            ],
            x_range=Range1d(start=0, end=1),
            y_range=Range1d(start=0, end=1),
            sizing_mode="stretch_both",
            toolbar_location=None,
            title=None,
            min_border=0,
            background_fill_color=None,
            border_fill_color=None,
            outline_line_color=None,
        )

    def draw(self, by_layer: dict[str, list[Drawn]], picture: Picture, look: Look) -> None:
        """A layer with the very same marks in the same frame costs nothing."""
        frame = picture.extent, picture.log_y, look.zoom
        for name, last in self._drawn.items():
            marks = by_layer.get(name)
            if (drawn := (marks, frame) if marks else None) != last:
                self._send(name, columns_of(name, marks, picture, look) if marks else {})
                self._drawn[name] = drawn

    def _send(self, name: str, columns: Columns) -> None:
        """Those that differ from the ones on screen."""
        sent, prints = self._sent[name], {key: _fingerprint(each) for key, each in columns.items()}
        if prints != sent:
            changed = {k: _for_bokeh(k, v) for k, v in columns.items() if prints[k] != sent.get(k)}
            self._changes.setdefault(self._sources[name], {}).update(changed or _empty(name))
            self._sent[name] = prints


def _glyph(layer: str) -> Glyph:
    stroke: Columns = {"line_color": "colour", "line_width": "width"}
    stroke |= {"line_dash": [5, 4]} if layer.startswith("dashed") else {"line_cap": "round"}
    if layer == "images":
        return ImageRGBA(image="image", x="x", y="y", dw="dw", dh="dh")
    if layer == "areas":
        return Patches(xs="xs", ys="ys", fill_color="colour", line_color=None)
    if layer.endswith("segments"):
        return Segment(x0="x0", y0="y0", x1="x1", y1="y1", **stroke)
    if layer.endswith("lines"):
        return MultiLine(xs="xs", ys="ys", line_join="round", **stroke)
    dot: Columns = {"x": "x", "y": "y", "size": "size", "marker": "shape", "angle": "angle"}
    return Scatter(fill_color="colour", line_color="edge", line_width="edge_width", **dot)


def _empty(layer: str) -> Columns:
    return {column: [] for column in LAYERS[layer]}


def _fingerprint(column: Any) -> Any:
    if isinstance(column, list):
        return [(item.shape, item.tobytes()) for item in column]
    return column.tobytes()


def _for_bokeh(name: str, column: Any) -> Any:
    if name == "shape":
        return [SHAPES[index] for index in column.tolist()]
    if name == "image":  # Bokeh reads a pixel as the bytes R, G, B, A.
        return [image.astype(np.uint32, copy=False).byteswap() for image in column]
    return column
