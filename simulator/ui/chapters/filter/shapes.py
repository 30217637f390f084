"""The box that the filter's diagram, lanes and bar charts are all made of."""

import numpy as np

from simulator.ui.drawing.picture import Area

_CORNERS = np.array([[-1, 1, 1, -1], [-1, -1, 1, 1]])


def rectangle(x: float, y: float, half_width: float, half_height: float, colour: int) -> Area:
    return Area(x + half_width * _CORNERS[0], y + half_height * _CORNERS[1], int(colour))
