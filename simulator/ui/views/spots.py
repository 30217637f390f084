"""Unseen outlines over a plot's weights, neurons and point, for `pointing` to light."""

from collections.abc import Iterable
from functools import lru_cache

import numpy as np
from markupsafe import Markup

from simulator.core.arrays import Mask, Vector
from simulator.ui.drawing.axes import across, up
from simulator.ui.drawing.picture import Look, Picture, Size
from simulator.ui.html import tag
from simulator.ui.views import pointing
from simulator.ui.views.network.layout import Layout

_MOST_EDGES = 400  # Among more, a finger could not pick one out.


def network_spots(layout: Layout, exists: Mask) -> Markup:
    return _network_spots(layout, exists.tobytes())


def point_spot(picture: Picture, look: Look, place: Iterable[float], size: float) -> Markup:
    """`size` is that of the ring around the point."""
    x, y = _pixels(picture, look, *place)
    ring = tag("circle", cx=x, cy=y, r=f"{size * look.zoom / 2 + 2:.1f}", data_of=pointing.POINT)
    return _sheet(look.size, ring)


def surface_spots(picture: Picture, look: Look, axes: tuple[int, int], weights: Vector) -> Markup:
    """On an error surface a weight is a direction: the line along which it alone changes."""
    x, y = _pixels(picture, look, *weights[list(axes)])
    lines = f"M0 {y}H{look.size[0]:g}", f"M{x} 0V{look.size[1]:g}"
    paths = (
        tag("path.along", d=line, data_of=pointing.weight(index))
        for line, index in zip(lines, axes, strict=True)
    )
    return _sheet(look.size, *paths)


@lru_cache(maxsize=4)
def _network_spots(layout: Layout, exists: bytes) -> Markup:
    drawn = np.flatnonzero(np.frombuffer(exists, dtype=bool) & np.isfinite(layout.lines[:, 0]))
    edges = (
        tag("path", d=_edge(layout, index), data_of=pointing.weight(index))
        for index in (drawn.tolist() if len(drawn) <= _MOST_EDGES else [])
    )
    tiles = (
        _tile(layout, column, row)
        for column, count in enumerate(layout.network.sizes)
        for row in range(count)
    )
    return _sheet(layout.size, *edges, *tiles)


def _edge(layout: Layout, index: int) -> str:
    """As the layout draws it: its S is the Bézier curve with level handles a third long."""
    x0, y0, x1, y1 = layout.lines[index].tolist()
    y0, y1, third = layout.size[1] - y0, layout.size[1] - y1, (x1 - x0) / 3
    way = f"C{x0 + third:.1f} {y0:.1f} {x1 - third:.1f} {y1:.1f} " if layout.is_curved else "L"
    return f"M{x0:.1f} {y0:.1f}{way}{x1:.1f} {y1:.1f}"


def _tile(layout: Layout, column: int, row: int) -> Markup:
    side = layout.tiles[column] + 6
    x, y = layout.xs[column] - side / 2, layout.size[1] - layout.ys[column][row] - side / 2
    box = {"x": f"{x:.1f}", "y": f"{y:.1f}", "width": f"{side:.1f}", "height": f"{side:.1f}"}
    return tag("rect", **box, rx=f"{side / 5:.1f}", data_of=pointing.neuron(column, row))


def _pixels(picture: Picture, look: Look, x: float, y: float) -> tuple[str, str]:
    width, height = look.size
    return f"{width * across(picture, x):.1f}", f"{height * (1 - up(picture, y)):.1f}"


def _sheet(size: Size, *outlines: Markup) -> Markup:
    width, height = (f"{side:g}" for side in size)
    return tag("svg.spots", outlines, width=width, height=height, aria_hidden="true")
