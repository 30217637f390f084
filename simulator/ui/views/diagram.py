"""The network: a picture in each neuron of what it responds to, and an edge for each weight."""

from functools import lru_cache

import numpy as np
from markupsafe import Markup

from simulator.core.arrays import Indices, Vector
from simulator.core.chain import Chain
from simulator.session.frame import Frame
from simulator.session.parts import Phase
from simulator.ui.drawing.palette import ACCENT, NEGATIVE, POSITIVE, SHAPES, faded
from simulator.ui.drawing.picture import Dots, Key, Label, Look, Mark, Picture, Segments
from simulator.ui.html import join, tag
from simulator.ui.numbers import number
from simulator.ui.views.names import neuron_name, weight_names
from simulator.ui.views.network_layout import Layout, layout_of
from simulator.ui.views.plane import field_of
from simulator.ui.views.responses import tiles

__all__ = ["Layout", "diagram", "drawn_network", "layout_of", "lit_column", "tile_style"]

MOST_EDGES = 96  # Between two columns. More would be a grey wall, so the weakest are left out.
_MOST_DASHED = _MOST_ARROWS = 70


def diagram(frame: Frame, look: Look) -> Picture:
    layout = layout_of(frame.problem.network, look.size, look.zoom)
    picture = drawn_network(frame, look, layout, frame.phase)
    picture.overlay = _outlines(layout, lit_column(layout, frame.phase))
    return picture


def drawn_network(
    frame: Frame, look: Look, layout: Layout, phase: Phase | None, chosen: tuple[int, ...] = ()
) -> Picture:
    """With the work of a phase lit up, and so the `chosen` weights. Neurons have no outlines."""
    changing = frame.trace if phase and phase.name == "change" else None
    values = changing.change if changing else frame.state.weights
    if frame.trace and phase and phase.name not in {"change", "update"}:
        values = frame.trace.before.weights
    drawn, thinned = _drawn_edges(frame, layout, values)
    flowing = np.zeros(len(values), dtype=bool)
    if phase and phase.name in {"forward", "delta"}:
        for layer in frame.problem.network.layers(flowing)[_flow_layer(phase) :][:1]:
            layer[:] = True
    strength = abs(values) / (abs(values).max() or 1) if changing else np.tanh(abs(values) / 2)
    marks = [
        *tiles(field_of(frame), layout),
        *_halo(layout, chosen),
        *_edges(layout, drawn, values, strength, flowing[drawn]),
        *_arrows(layout, drawn[flowing[drawn]], phase, look),
        *_names(frame, layout, look),
        *_weight_tags(frame, layout, values, chosen, are_changes=bool(changing)),
        *_signals(frame, layout, phase),
    ]
    noun = "change Δw" if changing else "weight"
    legend = [Key(f"positive {noun}", POSITIVE), Key("negative", NEGATIVE, "dashed")]
    if thinned:
        legend = [legend[0], Key("negative", NEGATIVE), Key(f"largest {MOST_EDGES} a layer", 0)]
    elif len(drawn) > _MOST_DASHED:
        legend[1] = Key("negative", NEGATIVE)
    if phase and not changing:
        what = {"delta": "deltas δ, going back", "error": "error e", "update": "just changed"}
        legend.append(Key(what.get(phase.name, "outputs, going forwards"), ACCENT, "area"))
    elif not thinned:
        legend.append(Key("thicker is larger", look.theme.muted, "line"))
    return Picture((0, look.size[0], 0, look.size[1]), marks, legend, "Network")


def lit_column(layout: Layout, phase: Phase | None) -> int | None:
    """The column of neurons that a phase works out."""
    if not phase or phase.name in {"change", "update"}:
        return None
    return {"input": 0, "error": len(layout.xs) - 1}.get(phase.name, phase.layer + 1)


def tile_style(layout: Layout, column: int, row: int) -> str:
    """CSS that lays an element over a neuron."""
    (width, height), tile = layout.size, layout.tiles[column]
    left, bottom = layout.xs[column] - tile / 2, layout.ys[column][row] - tile / 2
    return (
        f"left:{left / width:.2%};bottom:{bottom / height:.2%};"
        f"width:{tile / width:.2%};height:{tile / height:.2%}"
    )


def _flow_layer(phase: Phase) -> int:
    """Signals come through a layer's own weights, and deltas through those of the next."""
    return phase.layer + (phase.name == "delta")


def _drawn_edges(frame: Frame, layout: Layout, values: Vector) -> tuple[Indices, bool]:
    network = layout.network
    has_edge = ~network.is_bias | (layout.draws_bias and frame.problem.model.bias != "none")
    shown, thinned = frame.state.kept & has_edge, False
    for layer, sizes in zip(network.layers(shown), network.layers(abs(values)), strict=True):
        if np.count_nonzero(layer) > 1.5 * MOST_EDGES:
            strongest = np.where(layer, -sizes, 1).ravel().argpartition(MOST_EDGES)[:MOST_EDGES]
            layer[:], thinned = False, True
            layer.flat[strongest] = True
    return np.flatnonzero(shown), thinned


def _edges(
    layout: Layout, drawn: Indices, values: Vector, strength: Vector, flowing: np.ndarray
) -> list[Mark]:
    lines, strength, negative = layout.lines[drawn], strength[drawn], values[drawn] < 0
    boldest = min(max(20 / (len(drawn) + 1) ** 0.5, 1.1), 8)
    least = 2 if layout.draws_bias and len(drawn) < 12 else 0.5 + boldest / 10
    opacity = min(0.12 + boldest / 14, 0.6) + 0.42 * strength
    if flowing.any():
        opacity = np.where(flowing, opacity + 0.25, 0.35 * opacity)
    colours = faded(np.where(negative, NEGATIVE, POSITIVE), np.minimum(opacity, 1))
    widths = least + boldest * strength
    if len(drawn) > _MOST_DASHED:
        return [Segments(lines, colours, widths)]
    return [
        Segments(lines[side], colours[side], widths[side], dashed)
        for side, dashed in ((~negative, False), (negative, True))
    ]


def _halo(layout: Layout, chosen: tuple[int, ...]) -> list[Mark]:
    lines = layout.lines[list(chosen)]
    lines = lines[np.isfinite(lines[:, 0])]
    return [Segments(lines, faded(ACCENT, 0.75 if len(lines) < 3 else 0.3), 7 - min(len(lines), 4))]


def _arrows(layout: Layout, flowing: Indices, phase: Phase | None, look: Look) -> list[Mark]:
    if not phase or not 0 < len(flowing) <= _MOST_ARROWS:
        return []
    x0, y0, x1, y1 = layout.lines[flowing].T
    along = 0.7 if layout.draws_bias else 0.5
    angle = np.arctan2(y1 - y0, x1 - x0) + np.pi / 2 * (1 if phase.name == "delta" else -1)
    x, y, head = x0 + along * (x1 - x0), y0 + along * (y1 - y0), SHAPES.index("triangle")
    return [Dots(x, y, ACCENT, 10, head, look.theme.paper, top=True, angle=angle)]


@lru_cache(maxsize=8)
def _outlines(layout: Layout, lit: int | None) -> Markup:
    return join(
        tag("i.neuron" + ".lit" * (column == lit), style=tile_style(layout, column, row))
        for column, count in enumerate(layout.network.sizes)
        for row in range(count)
    )


def _names(frame: Frame, layout: Layout, look: Look) -> list[Mark]:
    problem, marks = frame.problem, list[Mark]()
    for column, way, side in ((0, -1, "left"), (len(layout.xs) - 1, 1, "right")):
        x = layout.xs[column] + way * (layout.tiles[column] / 2 + 1)
        if layout.pitches[column] >= 14 * layout.zoom:
            marks += [
                Label(x, y, neuron_name(problem, column, row), side)
                for row, y in enumerate(layout.ys[column])
            ]
    if layout.draws_bias and problem.model.bias != "none":
        size = min(0.8 * layout.tiles[0], 30 * look.zoom)
        x, y = layout.lines[0, :2]
        marks.append(
            Dots(x - size / 2, y, look.theme.paper, size / look.zoom, 0, look.theme.muted, 1.5)
        )
        if size >= 20:
            marks += [Label(x - size / 2, y, "1"), Label(x - size, y, "bias", "left muted")]
    return marks


def _weight_tags(
    frame: Frame, layout: Layout, values: Vector, chosen: tuple[int, ...], *, are_changes: bool
) -> list[Mark]:
    problem, trace = frame.problem, frame.trace
    exists = frame.state.kept & (~problem.network.is_bias | (problem.model.bias != "none"))
    just_moved = trace and not frame.part and not frame.rushing
    shows_moves = just_moved and (layout.draws_bias or frame.phase == Phase("update"))
    moved = trace.change != 0 if trace and shows_moves else np.zeros(len(values), dtype=bool)
    moved[list(chosen)] = True
    marks: list[Mark] = []
    for index in np.flatnonzero(exists & np.isfinite(layout.tags[:, 0])).tolist():
        value, (x, y) = float(values[index]), layout.tags[index].tolist()
        text, style = _short(value, 3 if are_changes else 2), "minus" if value < 0 else "plus"
        if layout.draws_bias:
            text, style = (
                f"{'Δ' * are_changes}{weight_names(problem)[index]} = {text}",
                style + " lone",
            )
        elif problem.network.is_bias[index]:
            text, style = f"b {text}", "bias"
        marks.append(Label(x, y, text, f"tag {style}" + " accent" * bool(moved[index])))
    return marks


def _signals(frame: Frame, layout: Layout, phase: Phase | None) -> list[Mark]:
    """On each neuron, the last number that the step has worked out for it."""
    if not phase or not frame.trace or phase.name == "update":
        return []
    chain, lit = Chain(frame.trace, frame.sample), lit_column(layout, phase)
    forwards = phase.name in {"input", "forward"}
    marks: list[Mark] = []
    for column, x in enumerate(layout.xs):
        if layout.tiles[column] < 22 * layout.zoom or (forwards and column > (lit or 0)):
            continue
        if phase.name == "error" and column == lit:
            letter, values = "e ", chain.errors
        elif phase.name in {"delta", "change"} and column >= (lit or 1):
            is_delta = frame.problem.training.rule == "backprop"
            letter, values = "δ " if is_delta else "e ", chain.deltas(column - 1)
            values = values if is_delta else chain.errors
        else:
            letter, values = "", chain.outputs(column - 1) if column else chain.inputs(0)[1:]
        style = "signal" + " now" * (column == lit)
        marks += [
            Label(x, y, letter * (layout.tiles[column] > 44) + _short(value, 2), style)
            for y, value in zip(layout.ys[column], values, strict=True)
        ]
    return marks


def _short(value: float, digits: int) -> str:
    """No wider than −0.00, as far as can be."""
    size = abs(value)
    digits = digits if size < 1 else 2 if size < 10 else 1 if size < 100 else 0
    text = number(round(value, digits), digits, fixed=True)
    return text.replace("0.", ".") if digits > 2 else text
