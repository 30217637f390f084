"""A cut in motion: what was cut fades, then the rest slides to its new place.

It is laid over the finished diagram and moved by the style sheet, so nothing waits for it.
"""

from dataclasses import replace

import numpy as np
from markupsafe import Markup

from simulator.core.arrays import Array
from simulator.core.pruning.surgery import survivors
from simulator.session.frame import Frame
from simulator.session.pruning.cuts import CutReport
from simulator.session.pruning.pruner import CUT_SECONDS
from simulator.ui.chapters.pruning.network import ranked_layout
from simulator.ui.drawing.palette import NEGATIVE, POSITIVE, css, faded
from simulator.ui.drawing.picture import Image, Look, Picture
from simulator.ui.drawing.svg import svg
from simulator.ui.html import tag
from simulator.ui.views.network.diagram import diagram
from simulator.ui.views.network.layout import Layout

_MOST_EDGES = 300  # In a larger network only what was cut is drawn.


def closing_up(frame: Frame, look: Look, record: CutReport) -> Markup:
    before, settings = record.before, frame.options["pruning"]
    network = before.problem.network
    old, new = (ranked_layout(each, look, settings) for each in (network, frame.problem.network))
    look, (width, height) = replace(look, size=old.size), old.size
    alive = survivors(network, before.kept & ~record.lost)
    stays = before.kept & ~record.lost
    inside = np.zeros(network.size, dtype=bool)
    for layer, source, target in zip(network.layers(inside), alive, alive[1:], strict=False):
        layer[:, 1:] = np.outer(target, source)
    was, inside, stays = (marks[~network.is_bias] for marks in (before.kept, inside, stays))
    ends = old.edges.copy()
    ends[inside] = new.edges
    stays, weights = stays & inside, before.weights[~network.is_bias]
    whole = was.sum() <= _MOST_EDGES
    shapes = [
        _edge("moves", old, old.edges[row], ends[row], weights[row])
        for row in np.flatnonzero(stays & whole)
    ]
    shapes += [_edge("lost", old, line, line, 0) for line in old.edges[was & ~stays][:_MOST_EDGES]]
    if whole:
        drawn = diagram(replace(frame, state=before), look, old)
        tiles = Picture(drawn.extent, [mark for mark in drawn.marks if isinstance(mark, Image)])
        shapes.append(tag("defs", svg(tiles, look, id="old-tiles", width=width, height=height)))
        for column, survives in enumerate(alive):
            places = np.cumsum(survives) - 1
            shapes += [
                _neuron(old, new, column, index, int(places[index]) if survives[index] else None)
                for index in range(len(survives))
            ]
    return tag(
        "svg.cutting" + ".whole" * bool(whole),
        shapes,
        viewBox=f"0 0 {width:g} {height:g}",
        data_key=f"{frame.state.progress.cuts} {id(record)}",
        style=f"--seconds:{CUT_SECONDS}s",
    )


def _edge(kind: str, layout: Layout, start: Array, end: Array, weight: float) -> Markup:
    """A line from (0, 0) to (1, 1), stretched into place."""

    def placed(x0: float, y0: float, x1: float, y1: float) -> str:
        return _transform(x0, layout.size[1] - y0, x1 - x0, round(y0 - y1, 2) or 0.01)

    strength, count = np.tanh(abs(weight) / 2), len(layout.edges)
    return tag(
        f"path.{kind}",
        d="M0 0C.33 0 .67 1 1 1" if layout.is_curved else "M0 0 1 1",
        stroke=css(faded(NEGATIVE if weight < 0 else POSITIVE, 0.3 + 0.5 * strength)),
        stroke_width=f"{0.8 + strength * 16 / count**0.5:.1f}",
        stroke_dasharray="5 4" if weight < 0 and layout.is_curved else None,
        style=f"--from:{placed(*start)};--to:{placed(*end)}",
    )


def _neuron(old: Layout, new: Layout, column: int, index: int, place: int | None) -> Markup:
    """A window onto its old picture, one unit wide. With no new place, it shrinks to nothing."""
    height, tile = old.size[1], old.tiles[column]
    x, y = old.xs[column], height - old.ys[column][index]
    end = (
        (x, y, 0.0)
        if place is None
        else (new.xs[column], height - new.ys[column][place], new.tiles[column])
    )
    square = {"x": -0.5, "y": -0.5, "width": 1, "height": 1}
    window = f"{x - tile / 2:.2f} {y - tile / 2:.2f} {tile:.2f} {tile:.2f}"
    return tag(
        "g.goes" if place is None else "g.moves",
        tag("rect", rx=0.1, **square),
        tag("svg", tag("use", href="#old-tiles"), viewBox=window, **square),
        style=f"--from:{_transform(x, y, tile, tile)};--to:{_transform(*end, end[2])}",
    )


def _transform(x: float, y: float, across: float, down: float) -> str:
    return f"translate({x:.1f}px,{y:.1f}px) scale({across:.2f},{down:.2f})"
