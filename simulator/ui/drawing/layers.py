"""A picture as columns of numbers on the unit frame: one table for each layer that is drawn."""

import math
from typing import Any

import numpy as np

from simulator.ui.drawing.axes import FAR, across, on_frame, up
from simulator.ui.drawing.clipping import clipped, joined, segments_of
from simulator.ui.drawing.palette import SHAPES
from simulator.ui.drawing.picture import (
    Area,
    Arrow,
    Dots,
    Image,
    Label,
    Line,
    Look,
    Picture,
    Segments,
)

Columns = dict[str, Any]
Drawn = Image | Area | Segments | Line | Dots
_SEGMENT, _LINE = ("x0", "y0", "x1", "y1", "colour", "width"), ("xs", "ys", "colour", "width")
_DOT = ("x", "y", "colour", "size", "shape", "edge", "edge_width", "angle")
LAYERS = {
    "images": ("image", "x", "y", "dw", "dh"),
    "areas": ("xs", "ys", "colour"),
    "dashed_segments": _SEGMENT,
    "segments": _SEGMENT,
    "dashed_lines": _LINE,
    "lines": _LINE,
    "dots": _DOT,
    "top_dots": _DOT,
}
_REACH = (-FAR, FAR, -FAR, FAR)
_RAGGED = {"image", "xs", "ys"}
_TYPES = {"colour": np.uint32, "edge": np.uint32, "shape": np.uint8}


def layers(picture: Picture, look: Look) -> dict[str, Columns]:
    """The layers that have something in them."""
    found = marks_by_layer(picture, look)
    return {name: columns_of(name, marks, picture, look) for name, marks in found.items()}


def marks_by_layer(picture: Picture, look: Look) -> dict[str, list[Drawn]]:
    found: dict[str, list[Drawn]] = {}
    for given in picture.marks:
        for mark in arrow_marks(picture, look, given) if isinstance(given, Arrow) else [given]:
            if not isinstance(mark, Label):
                found.setdefault(_layer_of(mark), []).append(mark)
    return found


def columns_of(layer: str, marks: list[Drawn], picture: Picture, look: Look) -> Columns:
    return _columns(LAYERS[layer], [_row(picture, look.zoom, mark) for mark in marks])


def _layer_of(mark: Drawn) -> str:
    if isinstance(mark, Segments | Line):
        return ("dashed_" if mark.dashed else "") + (
            "lines" if isinstance(mark, Line) else "segments"
        )
    if isinstance(mark, Dots):
        return "top_dots" if mark.top else "dots"
    return "images" if isinstance(mark, Image) else "areas"


def _row(picture: Picture, zoom: float, mark: Drawn) -> tuple[int, tuple[Any, ...]]:
    """How many items the mark has, and its value for each of its layer's columns."""
    if isinstance(mark, Image):
        (x0, x1), (y0, y1) = across(picture, mark.extent[:2]), up(picture, mark.extent[2:])
        return 1, (mark.colours, x0, y0, x1 - x0, y1 - y0)
    if isinstance(mark, Segments):
        ends = on_frame(picture, mark.ends[:, ::2], mark.ends[:, 1::2]).reshape(-1, 4)
        ends = clipped(ends, _REACH) if (abs(ends) > FAR).any() else ends
        return len(mark.ends), (*ends.T, mark.colour, zoom * mark.width)
    if isinstance(mark, Line):
        line = on_frame(picture, mark.x, mark.y)
        line = joined(clipped(segments_of(line), _REACH)) if (abs(line) > FAR).any() else line
        return 1, (*line.T.astype(np.float32, order="C"), mark.colour, zoom * mark.width)
    x, y = across(picture, mark.x), up(picture, mark.y)
    if isinstance(mark, Area):
        return 1, (x, y, mark.colour)
    style = (mark.colour, zoom * mark.size, mark.shape, mark.edge, mark.edge_width, mark.angle)
    return x.size, (x, y, *style)


def _columns(names: tuple[str, ...], marks: list[tuple[int, tuple[Any, ...]]]) -> Columns:
    total = sum(count for count, _ in marks)
    columns: Columns = {}
    for index, name in enumerate(names):
        if name in _RAGGED:
            columns[name] = [values[index] for _, values in marks]
            continue
        column, start = np.empty(total, _TYPES.get(name, np.float32)), 0
        for count, values in marks:
            column[start : start + count] = values[index]
            start += count
        columns[name] = column
    return columns


def arrow_marks(picture: Picture, look: Look, arrow: Arrow) -> list[Any]:
    (x0, y0), (x1, y1) = arrow.start, arrow.end
    left, right, bottom, top = picture.extent
    dx, dy = (x1 - x0) / (right - left) * look.size[0], (y1 - y0) / (top - bottom) * look.size[1]
    length = math.hypot(dx, dy)
    if not 2 < length < math.inf:
        return []
    head = min(5 + 2.5 * arrow.width, length)
    along = 1 - 0.55 * head * look.zoom / length  # So that the head's tip lands on the end.
    x, y = x0 + along * (x1 - x0), y0 + along * (y1 - y0)
    angle = math.atan2(dy, dx) - math.pi / 2
    return [
        Segments(np.array([[x0, y0, x, y]]), arrow.colour, arrow.width),
        Dots(x, y, arrow.colour, head, SHAPES.index("triangle"), top=True, angle=angle),
    ]
