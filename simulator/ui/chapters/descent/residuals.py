"""Each point's residual, e = d − y, drawn on the plane."""

from functools import lru_cache

import numpy as np

from simulator.core.analysis.residuals import residuals
from simulator.core.model.state import State
from simulator.ui.drawing.palette import NEGATIVE, POSITIVE, faded
from simulator.ui.drawing.picture import Key, Picture, Segments

_MOST_STICKS = 3000
_STICK = 0.09  # The share of the plane's height for a residual as large as the largest target.
_LONGEST = 4  # Such sticks. Past it they all shrink alike, and so stay in proportion.


def add_residuals(picture: Picture, state: State, output: int) -> None:
    """To a fitted line, as the true gap. Elsewhere as a stick: up if the output is too low."""
    problem = state.problem
    if not len(problem.train):
        return
    picture.marks.append(_sticks(state, output))
    whose = f" of y{output + 1}" if problem.network.sizes[-1] > 1 else ""
    some = f" (first {_MOST_STICKS:,})" if len(problem.train) > _MOST_STICKS else ""
    # Off a line fit, a stick would be taken for the distance to the boundary.
    length = "" if problem.data.is_line_fit else "length "
    picture.legend += [
        Key(f"residual{whose}{some}, {length}d − y: y too low", POSITIVE),
        Key("y too high", NEGATIVE),
    ]


@lru_cache(maxsize=2)
def _sticks(state: State, output: int) -> Segments:
    data = state.problem.data
    rows = data.training_rows[:_MOST_STICKS]
    errors, shares = residuals(state, rows, output)
    x, y = data.places[rows].T
    if data.is_line_fit:
        rise = -errors
    else:
        shrink = max(abs(shares).max() / _LONGEST, 1)
        rise = shares / shrink * _STICK * (data.extent[3] - data.extent[2])
    opacity = np.interp(len(rows), (100, 400, _MOST_STICKS), (0.85, 0.45, 0.14))
    width = 2 if len(rows) <= 100 else 1
    colours = faded(np.where(errors > 0, np.uint32(POSITIVE), np.uint32(NEGATIVE)), opacity)
    return Segments(np.column_stack([x, y, x, y + rise]), colours, width)
