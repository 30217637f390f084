"""The plane: the points, the regions, the boundary and where it last was."""

from functools import lru_cache

import numpy as np

from simulator.core.analysis.field import Field
from simulator.core.analysis.slices import Slice
from simulator.core.arrays import Array
from simulator.core.data.dataset import Dataset
from simulator.core.model.activations import THRESHOLDS
from simulator.core.model.state import State
from simulator.session.frame import Frame
from simulator.session.phases import adds_up
from simulator.ui.drawing.palette import (
    ACCENT,
    CLASSES,
    CLEAR,
    COMPARED,
    SHAPE_SIZES,
    SHAPES,
    Theme,
    class_colours,
    diverging,
    faded,
)
from simulator.ui.drawing.picture import Dots, Image, Key, Look, Mark, Picture, Segments
from simulator.ui.notation import verbatim
from simulator.ui.numbers import number
from simulator.ui.views.slice_choice import coordinate_name, input_name, slice_of
from simulator.ui.views.slices import explain_slice
from simulator.ui.views.spots import point_spot

_SHADE = 0.26
# A larger network is drawn on a coarser grid while it trains, as all are in a rush.
QUICK_WEIGHTS = 600
_MANY_WEIGHTS = 2000  # With more, the finest grid would hold up a frame even at rest.


def field_of(frame: Frame) -> Field:
    """The response of the frame's network, worked out once for all the views that draw it."""
    training = frame.playing or frame.moving
    weights = frame.problem.network.size
    coarse = frame.rushing or (training and weights > QUICK_WEIGHTS)
    finest = 64 if weights > _MANY_WEIGHTS else 100
    return field_at(frame.state, 40 if coarse else finest, slice_of(frame))


@lru_cache(maxsize=3)
def field_at(state: State, cells: int, cut: Slice) -> Field:
    return Field(state, cells, cut)


def axis_names(data: Dataset, cut: Slice | None = None) -> tuple[str, str]:
    cut = cut or Slice(data)
    if data.inputs.shape[1] > 1:
        return coordinate_name(cut, cut.axes[0]), coordinate_name(cut, cut.axes[1])
    target = verbatim(data.target_name) or "target d"
    return input_name(data, 0), target if data.is_line_fit else ""


def plane(frame: Frame, look: Look) -> Picture:
    data, field, theme = frame.data, field_of(frame), look.theme
    picture = Picture(
        field.extent, title="Data plane", axes=axis_names(data, field.cut), glides=True
    )
    picture.marks += regions(field, hard=frame.view.regions == "hard")
    picture.legend += point_keys(data, theme, show_test=frame.view.show_test)
    dots = points(field.cut.flat, theme, show_test=frame.view.show_test)
    explain_slice(picture, frame, theme, dots)
    for compared_run, colour in zip(frame.compared, COMPARED, strict=False):
        if _same_plane(compared_run.timeline.state.problem.data, data):
            boundary = boundary_of(compared_run.timeline.state, field.cut)
            picture.marks.append(Segments(boundary, colour, 2))
            # Several labels in full would not fit, and the curve's legend has them.
            name = (
                compared_run.label.partition(":")[0]
                if len(frame.compared) > 1
                else compared_run.label
            )
            picture.legend.append(Key(name, colour))
    if data.classes or data.is_line_fit:
        if frame.trace and not frame.part and not frame.rushing and frame.trace.change.any():
            ghost = boundary_of(frame.trace.before, field.cut)
            picture.marks.append(Segments(ghost, theme.muted, 1.5, dashed=field.is_straight))
        picture.marks.append(Segments(field.boundary, theme.ink, 2.2 if field.is_straight else 1.6))
        picture.legend.append(Key("boundary" if data.classes else "fit", theme.ink))
        if len(data):  # Even between steps, so that the legend keeps still.
            dashes = "dashed" if field.is_straight else "line"
            picture.legend.append(Key("before", theme.muted, dashes))
    picture.marks.append(dots)
    if frame.row is not None and not (frame.rushing or frame.moving):
        x, y = field.cut.flat.places[frame.row]
        size = point_size(data) + 12
        picture.marks.append(Dots(x, y, CLEAR, size, edge=ACCENT, edge_width=2.5, top=True))
        picture.spots = point_spot(picture, look, (x, y), size)
    if len(data) and (frame.veiled or adds_up(frame.state)):
        picture.legend.append(Key("this point", ACCENT, "ring"))
    return picture


def regions(field: Field, *, hard: bool = False, opacity: float = _SHADE) -> list[Mark]:
    """The shading of the plane by the network's answer."""
    problem = field.state.problem
    data = problem.data
    if data.is_line_fit:
        return []
    if not data.classes:
        colours = diverging(_centred(data, field.predictions[0]), 2.2 * opacity)
    else:
        lead = field.leads[0] if len(field.leads) == 1 else field.leads.max(axis=0)
        if hard or problem.model.output in THRESHOLDS:  # Fading within one cell smooths the edge.
            strength = lead / np.maximum(np.hypot(*np.gradient(lead)), 1e-300)
            opacity *= 0.7
        else:
            strength = lead * 2 / (1 - data.low) if len(field.leads) == 1 else lead / 2
        colours = (
            diverging(strength, opacity)
            if len(field.leads) == 1
            else faded(class_colours(field.leads.argmax(axis=0)), opacity * np.fmin(strength, 1))
        )
    left, right, bottom, top = field.extent
    dx, dy = (right - left) / (field.cells - 1) / 2, (top - bottom) / (field.cells - 1) / 2
    return [Image(colours, (left - dx, right + dx, bottom - dy, top + dy))]


def point_size(data: Dataset) -> float:
    return float(np.interp(len(data.training_rows), (8, 40, 250, 3000), (16, 12, 7.5, 4)))


@lru_cache(maxsize=8)
def points(data: Dataset, theme: Theme, *, show_test: bool = False, size: float = 0) -> Dots:
    """Test points are hollow."""
    rows = np.arange(len(data)) if show_test else data.training_rows
    size = size or point_size(data)
    if data.classes:
        shapes, colours = data.labels[rows], class_colours(data.labels[rows])
    else:
        values = _centred(data, data.targets[rows, 0])
        shapes = np.zeros(len(rows), int) if data.is_line_fit else (values > 0).astype(int)
        colours = faded(class_colours(shapes), 1 if data.is_line_fit else np.fmin(abs(values), 1))
    hollow = data.held_out[rows]
    edge = theme.paper if data.classes or data.is_line_fit else theme.muted
    x, y = data.places[rows].T
    return Dots(
        x,
        y,
        np.where(hollow, theme.paper, colours),
        size * np.array(SHAPE_SIZES)[shapes],
        shapes,
        np.where(hollow, faded(colours, 1), edge if size > 5 else CLEAR),
        np.where(hollow, 1.3, min(size / 10, 1.2)),
    )


@lru_cache(maxsize=4)
def point_keys(data: Dataset, theme: Theme, *, show_test: bool) -> tuple[Key, ...]:
    if data.classes:
        keys = [Key(_class_text(data, k), CLASSES[k], SHAPES[k]) for k in range(data.classes)]
    elif data.is_line_fit or not len(data):
        keys = [Key("point", CLASSES[0], "circle")]
    else:
        ends = data.targets[:, 0].min(), data.targets[:, 0].max()
        keys = [Key(f"d = {number(end, 2)}", CLASSES[k], SHAPES[k]) for k, end in enumerate(ends)]
    keys += [Key("test", theme.muted, "ring")] * (show_test and bool(data.held_out.any()))
    return tuple(keys)


def _class_text(data: Dataset, label: int) -> str:
    """A class's name, with its target where one number stands for it."""
    target = number(1 if label else data.low, sign=data.low < 0)
    return verbatim(data.class_name(label)) + (f" ({target})" if data.targets.shape[1] == 1 else "")


@lru_cache(maxsize=16)
def boundary_of(state: State, cut: Slice, cells: int = 50) -> Array:
    """On the plane that is on show, though the run may be on other points."""
    return Field(state, cells, cut).boundary


def _centred(data: Dataset, values: Array) -> Array:
    """Numbers to fit, with the targets' range laid on −1 to 1."""
    low, high = (data.targets[:, 0].min(), data.targets[:, 0].max()) if len(data) else (-1, 1)
    centred: Array = (2 * values - high - low) / (high - low or 1)
    return centred


def _same_plane(one: Dataset, other: Dataset) -> bool:
    return (one.inputs.shape[1], one.is_line_fit) == (other.inputs.shape[1], other.is_line_fit)
