"""The original network and the pruned one, side by side, each over its plane."""

from dataclasses import replace

import numpy as np

from simulator.core.arrays import Matrix
from simulator.core.data.dataset import Extent
from simulator.core.model.state import State
from simulator.session.frame import Frame
from simulator.session.pruning.cuts import is_changed_since_cut, unpruned
from simulator.ui.chapters.pruning.words import shape, summary
from simulator.ui.drawing.clipping import clipped
from simulator.ui.drawing.palette import CLEAR, NEGATIVE, POSITIVE, faded
from simulator.ui.drawing.picture import Dots, Image, Key, Label, Look, Mark, Picture, Segments
from simulator.ui.views.plane import field_at, points, regions
from simulator.ui.views.slices import crossed, held_inputs, is_slice


def side_by_side(frame: Frame, look: Look) -> Picture:
    (width, height), line = look.size, 17 * look.zoom
    side = max(min(width / 2 - 12, 0.56 * height), 10)
    picture = Picture((0, width, 0, height), title="Before and after")
    original = unpruned(frame.timeline)
    whole = not original.progress.cuts or original.parameters > frame.state.parameters
    names = "Original" if whole else "As opened", "Pruned" if frame.state.progress.cuts else "Now"
    if is_changed_since_cut(frame.timeline):
        names = "As changed", "Now"
    for name, state, middle in (
        (names[0], original, width / 4),
        (names[1], frame.state, 3 * width / 4),
    ):
        left, bottom = middle - side / 2, 2.2 * line
        room = max(height - bottom - side - 1.6 * line, 20)
        picture.marks += [
            Label(middle, height - 3, f"{name}: {shape(state)}", "below strong"),
            *_network(state, look, (left, left + side, bottom + side, bottom + side + room)),
            *_plane(state, look, (left, left + side, bottom, bottom + side)),
            Label(middle, bottom, summary(state, "\n"), "below centred"),
        ]
    picture.legend += [Key("positive weight", POSITIVE), Key("negative", NEGATIVE)]
    picture.legend.append(Key("boundary" if frame.data.classes else "fit", look.theme.ink))
    if is_slice(frame.data):
        picture.legend += [Key("wrong", look.theme.ink, "cross")] * bool(frame.data.classes)
        picture.legend.append(Key(f"slices with {held_inputs(frame.data)}", CLEAR))
    return picture


def _network(state: State, look: Look, box: Extent) -> list[Mark]:
    """In outline: a dot for each neuron and a line for each connection."""
    network, (left, right, bottom, top) = state.problem.network, box
    xs, room = np.linspace(left + 16, right - 16, len(network.sizes)), top - bottom - 10
    pitches = [min(room / count, 24) for count in network.sizes]
    ys = [
        (top + bottom) / 2 + pitch * ((count - 1) / 2 - np.arange(count))
        for pitch, count in zip(pitches, network.sizes, strict=True)
    ]
    marks: list[Mark] = []
    for k, (layer, kept) in enumerate(zip(state.layers, network.layers(state.kept), strict=True)):
        to, source = np.nonzero(kept[:, 1:])
        weights = layer[to, source + 1]
        ends = np.broadcast_arrays(xs[k], ys[k][source], xs[k + 1], ys[k + 1][to])
        depth = (0.25 + 0.6 * np.tanh(abs(weights))) * min(60 / max(len(to), 1), 1) ** 0.5
        colours = faded(np.where(weights < 0, NEGATIVE, POSITIVE), depth)
        marks.append(Segments(np.column_stack(ends), colours, 1.2))
    sizes = np.repeat(np.clip(0.7 * np.array(pitches), 2, 9), network.sizes)
    return [*marks, Dots(np.repeat(xs, network.sizes), np.concatenate(ys), look.theme.ink, sizes)]


def _plane(state: State, look: Look, box: Extent) -> list[Mark]:
    data, field, theme = state.problem.data, field_at(state, 100), look.theme
    left, right, bottom, top = box

    def placed(places: Matrix) -> Matrix:
        """From the plane to the box, for rows of one or more (x, y)."""
        x0, x1, y0, y1 = data.extent
        shares = (places.reshape(-1, 2) - (x0, y0)) / (x1 - x0, y1 - y0)
        moved: Matrix = (left, bottom) + shares * (right - left, top - bottom)
        return moved.reshape(places.shape)

    def in_box(dots: Dots) -> Dots:
        x, y = placed(np.column_stack([dots.x, dots.y])).T
        inside = (left <= x) & (x <= right) & (bottom <= y) & (y <= top)
        return replace(dots, x=np.where(inside, x, np.nan), y=y)

    dots = points(data, theme, size=4)
    wrong = crossed(state, theme, dots) if is_slice(data) and data.classes else []
    corners = np.array([(left, bottom), (right, bottom), (right, top), (left, top)])
    return [
        *(replace(mark, extent=box) for mark in regions(field) if isinstance(mark, Image)),
        Segments(np.hstack([corners, np.roll(corners, 1, axis=0)]), faded(theme.muted, 0.4), 1),
        Segments(clipped(placed(field.boundary), box), theme.ink, 1.4),
        *map(in_box, (dots, *wrong)),
    ]
