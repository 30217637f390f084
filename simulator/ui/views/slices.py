"""With more than two inputs the plane is a slice, so a point's region is not its answer."""

from functools import lru_cache

import numpy as np

from simulator.core.arrays import Indices
from simulator.core.data import Dataset
from simulator.core.state import State
from simulator.session.frame import Frame
from simulator.ui.drawing.palette import SHAPES, Theme
from simulator.ui.drawing.picture import Dots, Key, Label, Picture

_MOST_IN_PLAY = 1000  # Crosses. More are too slow to paint for every frame.


def is_slice(data: Dataset) -> bool:
    return bool(data.inputs.shape[1] > 2)


def held_inputs(data: Dataset) -> str:
    others = data.inputs.shape[1] - 2
    return (
        f"the other {others} inputs at their means" if others > 1 else "the third input at its mean"
    )


def explain_slice(picture: Picture, frame: Frame, theme: Theme, point_size: float) -> None:
    """Says what the shading is, and crosses the points that the network gets wrong."""
    data = frame.data
    if not is_slice(data):
        return
    caption = f"Slice with {held_inputs(data)}"
    if data.classes:
        caption += f"\nA point’s answer uses all {data.inputs.shape[1]} of its own"
        dots = crosses(frame.state, theme, point_size, show_test=frame.view.show_test)
        if frame.playing and len(dots.x) > _MOST_IN_PLAY:
            picture.legend.append(Key("wrong: pause to see", theme.ink, "cross"))
        else:
            picture.marks.append(dots)
            picture.legend.append(Key("wrong", theme.ink, "cross"))
    picture.marks.append(Label(data.extent[0], data.extent[2], caption, "caption chip"))


def crosses(state: State, theme: Theme, point_size: float, *, show_test: bool = False) -> Dots:
    """Smaller than the points, so that each one's class still shows."""
    x, y = state.problem.data.places[_wrong_rows(state, show_test=show_test)].T
    size, shape = max(0.85 * point_size, 4.5), SHAPES.index("plus")
    return Dots(x, y, theme.ink, size, shape, theme.paper, size / 14, top=True, angle=np.pi / 4)


@lru_cache(maxsize=4)
def _wrong_rows(state: State, *, show_test: bool) -> Indices:
    problem, data = state.problem, state.problem.data
    wrong = np.zeros(len(data), dtype=bool)
    sets = [(~data.held_out, problem.train), *[(data.held_out, problem.test)] * show_test]
    for rows, examples in sets:
        if len(examples) and not problem.on_surface:
            wrong[rows] = state.guesses(examples) != examples.labels
    return np.flatnonzero(wrong)
