"""With more than two inputs the plane is a slice, so a point's region is not its answer."""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from simulator.core.arrays import Mask
from simulator.core.data.dataset import Dataset
from simulator.core.model.state import State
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


def explain_slice(picture: Picture, frame: Frame, theme: Theme, points: Dots) -> None:
    """Says what the shading is, and crosses the points that the network gets wrong."""
    data = frame.data
    if not is_slice(data):
        return
    caption = f"Slice with {held_inputs(data)}"
    if data.classes:
        caption += f"\nA point’s answer uses all {data.inputs.shape[1]} of its own"
        wrong = crossed(frame.state, theme, points, show_test=frame.view.show_test)
        if frame.playing and len(wrong[0].x) > _MOST_IN_PLAY:
            picture.legend.append(Key("wrong: pause to see", theme.ink, "cross"))
        else:
            picture.marks += wrong
            picture.legend.append(Key("wrong", theme.ink, "cross"))
    picture.marks.append(Label(data.extent[0], data.extent[2], caption, "caption chip"))


def crossed(state: State, theme: Theme, points: Dots, *, show_test: bool = False) -> list[Dots]:
    """The wrong ones of the plane's `points`, over any that share their spot, and their crosses."""
    wrong = _is_wrong(state, show_test=show_test)
    own = {name: value[wrong] for name, value in vars(points).items() if np.ndim(value)}
    again = replace(points, top=True, **own)
    size = max(0.65 * points.size.mean(), 4) if wrong.any() else 0  # The class must still show.
    shape = SHAPES.index("plus")
    return [again, Dots(again.x, again.y, theme.ink, size, shape, top=True, angle=np.pi / 4)]


@lru_cache(maxsize=4)
def _is_wrong(state: State, *, show_test: bool) -> Mask:
    """For each point on show."""
    problem, data = state.problem, state.problem.data
    wrong = np.zeros(len(data), dtype=bool)
    sets = [(~data.held_out, problem.train), *[(data.held_out, problem.test)] * show_test]
    for rows, examples in sets:
        if len(examples) and problem.objective.has_points:
            wrong[rows] = state.guesses(examples) != examples.labels
    return wrong if show_test else wrong[data.training_rows]
