"""The network: a picture in each neuron of what it responds to, and an edge for each weight."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from markupsafe import Markup

from simulator.core.arrays import Array, Matrix
from simulator.core.field import Field
from simulator.core.network import Network
from simulator.session.frame import Frame
from simulator.ui.drawing.palette import ACCENT, NEGATIVE, POSITIVE, diverging, faded
from simulator.ui.drawing.picture import Image, Key, Label, Look, Mark, Picture, Segments, Size
from simulator.ui.html import join, tag
from simulator.ui.numbers import number
from simulator.ui.views.names import neuron_name
from simulator.ui.views.plane import field_of

_LABELLED_EDGES = 20  # With more, the numbers are in the Weights table.
_TILE_CELLS = 25


@dataclass(frozen=True)
class Layout:
    """Where the neurons sit, in pixels from the bottom left."""

    network: Network
    size: Size

    @cached_property
    def pitch(self) -> float:
        return min((self.size[1] - 16) / max(self.network.sizes), 110)

    @cached_property
    def tile(self) -> float:
        columns = len(self.network.sizes)
        return min(0.66 * self.pitch, 0.42 * self.size[0] / columns, 56)

    @cached_property
    def xs(self) -> Array:
        margin = 34 + self.tile / 2
        return np.linspace(margin, self.size[0] - margin, len(self.network.sizes))

    @cached_property
    def ys(self) -> list[Array]:
        return [
            self.size[1] / 2 + self.pitch * ((count - 1) / 2 - np.arange(count))
            for count in self.network.sizes
        ]

    @cached_property
    def edges(self) -> Matrix:
        """A row (x0, y0, x1, y1) for each weight that is not a bias, in the weights' order."""
        half, blocks = self.tile / 2, []
        for layer in range(len(self.xs) - 1):
            y0, y1 = (y.ravel() for y in np.meshgrid(self.ys[layer], self.ys[layer + 1]))
            x0, x1 = self.xs[layer] + half + 1, self.xs[layer + 1] - half - 1
            blocks.append(np.column_stack([np.full(len(y0), x0), y0, np.full(len(y0), x1), y1]))
        return np.concatenate(blocks)


layout_of = lru_cache(maxsize=8)(Layout)


def diagram(frame: Frame, look: Look) -> Picture:
    network, state = frame.problem.network, frame.state
    layout = layout_of(network, look.size)
    shown = state.kept[~network.is_bias]
    weights, edges = state.weights[~network.is_bias][shown], layout.edges[shown]
    strength = np.tanh(abs(weights) / 2)
    boldest = min(max(40 / max(network.sizes) ** 1.2, 1), 6)
    colours = faded(np.where(weights < 0, NEGATIVE, POSITIVE), 0.25 + 0.7 * strength)
    widths, negative = 0.6 + boldest * strength, weights < 0
    marks: list[Mark] = [
        *_tiles(field_of(frame), layout),
        Segments(edges[~negative], colours[~negative], widths[~negative]),
        Segments(edges[negative], colours[negative], widths[negative], dashed=len(edges) < 150),
        *_labels(frame, layout),
    ]
    legend = [
        Key("positive weight", POSITIVE),
        Key("negative", NEGATIVE, "dashed"),
        Key("just changed", ACCENT, "area"),
    ]
    extent = (0, look.size[0], 0, look.size[1])
    return Picture(extent, marks, legend, "Network", overlay=_outlines(layout))


def _tiles(field: Field, layout: Layout) -> list[Mark]:
    """One image a column, with clear gaps between its neurons: far quicker than one each."""
    every, marks = field.cells // _TILE_CELLS, list[Mark]()
    gap = round(_TILE_CELLS * (layout.pitch / layout.tile - 1))
    problem = field.state.problem
    outputs = (
        field.outputs if problem.data.low < 0 or not problem.data.classes else 2 * field.outputs - 1
    )
    for column, responses in enumerate([field.inputs, *field.hidden, outputs]):
        values = responses[::-1, ::every, ::every]
        if 0 < column <= len(field.hidden) and problem.model.activation == "logistic":
            values = 2 * values - 1
        values = values / np.maximum(abs(values).max(axis=(1, 2), keepdims=True), 1)
        strip = np.zeros((len(values), _TILE_CELLS + gap, _TILE_CELLS), dtype=np.uint32)
        strip[:, :_TILE_CELLS] = diverging(values, 0.8)
        x, ys, half = layout.xs[column], layout.ys[column], layout.tile / 2
        bottom = ys[-1] - half
        extent = (x - half, x + half, bottom, bottom + len(values) * layout.pitch)
        marks.append(Image(strip.reshape(-1, _TILE_CELLS), extent))
    return marks


@lru_cache(maxsize=8)
def _outlines(layout: Layout) -> Markup:
    (width, height), tile = layout.size, layout.tile
    return join(
        tag(
            "i.neuron",
            style=f"left:{(x - tile / 2) / width:.2%};bottom:{(y - tile / 2) / height:.2%};"
            f"width:{tile / width:.2%};height:{tile / height:.2%}",
        )
        for x, ys in zip(layout.xs, layout.ys, strict=True)
        for y in ys
    )


def _labels(frame: Frame, layout: Layout) -> list[Mark]:
    problem, state, half = frame.problem, frame.state, layout.tile / 2
    marks: list[Mark] = []
    if layout.pitch >= 16:
        for column, offset, side in ((0, -half, "left"), (len(layout.xs) - 1, half, "right")):
            marks += [
                Label(layout.xs[column] + offset, y, neuron_name(problem, column, index), side)
                for index, y in enumerate(layout.ys[column])
            ]
    if len(layout.edges) > _LABELLED_EDGES:
        return marks
    moved = np.zeros(len(state.weights), dtype=bool)
    if frame.trace and not frame.part and not frame.rushing:
        moved = frame.trace.change != 0
    edges = iter(layout.edges)
    for layer, indices in enumerate(problem.network.layers(np.arange(len(moved)))):
        fans_out = indices.shape[0] > indices.shape[1] - 1
        for neuron, (bias, *incoming) in enumerate(indices):
            for index, (x0, y0, x1, y1) in zip(incoming, edges, strict=False):
                along = 0.76 if fans_out else 0.5 if len(indices) == 1 else 0.26
                if state.kept[index]:
                    text = number(round(state.weights[index], 2), 2, fixed=True)
                    style = "chip accent" if moved[index] else "chip"
                    marks.append(Label(x0 + along * (x1 - x0), y0 + along * (y1 - y0), text, style))
            if problem.model.bias != "none":
                text = "b " + number(round(state.weights[bias], 2), 2, fixed=True)
                x, y = layout.xs[layer + 1], layout.ys[layer + 1][neuron] - half
                marks.append(Label(x, y, text, "below chip" + " accent" * bool(moved[bias])))
    return marks
