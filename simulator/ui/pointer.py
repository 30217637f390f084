"""A mouse, finger or key acting on a plot."""

from dataclasses import dataclass, replace

import numpy as np

from simulator.core.arrays import Matrix
from simulator.ui.drawing.axes import across, place_of, up
from simulator.ui.drawing.picture import Look, Picture


@dataclass(frozen=True)
class Pointer:
    """The action is `click`; or `grab`, `drag`s and `drop`; or `hover` or `leave`."""

    action: str
    u: float  # On the frame, from 0 to 1.
    v: float
    reach: float  # Pixels within which it catches a mark: more for a finger.
    picture: Picture
    look: Look

    @property
    def place(self) -> tuple[float, float]:
        """In the picture's units, kept inside the frame."""
        return place_of(self.picture, min(max(self.u, 0), 1), min(max(self.v, 0), 1))

    @property
    def rounded(self) -> tuple[float, float]:
        """To about a pixel, so that the numbers are short enough to work with by hand."""
        left, right, bottom, top = self.picture.extent
        digits = (3 - np.floor(np.log10([3 * (right - left), 3 * (top - bottom)]))).astype(int)
        x, y = self.place
        return round(x, int(digits[0])), round(y, int(digits[1]))

    def at(self, u: float, v: float) -> "Pointer":
        return replace(self, u=u, v=v)

    def pixels_to(self, places: Matrix) -> Matrix:
        """The offset on screen to each row (x, y)."""
        offsets = (
            across(self.picture, places[:, 0]) - self.u,
            up(self.picture, places[:, 1]) - self.v,
        )
        return np.column_stack(offsets) * self.look.size

    def nearest(self, places: Matrix) -> int | None:
        """The row of the nearest place within reach; of equals the last, which is drawn on top."""
        distances = np.hypot(*self.pixels_to(places).T)[::-1]
        if not len(distances) or distances.min() > self.reach:
            return None
        return len(distances) - 1 - int(distances.argmin())

    def nearest_segment(self, ends: Matrix) -> int | None:
        """The row of the nearest segment (x0, y0, x1, y1) within reach."""
        start, end = self.pixels_to(ends[:, :2]), self.pixels_to(ends[:, 2:])
        run = end - start
        along = np.clip(-(start * run).sum(axis=1) / np.maximum((run**2).sum(axis=1), 1e-9), 0, 1)
        distances = np.hypot(*(start + along[:, None] * run).T)
        return int(distances.argmin()) if len(ends) and distances.min() <= self.reach else None
