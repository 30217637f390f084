"""A picture small enough to travel in an address, for an embed to show until Python has loaded."""

import zlib
from base64 import urlsafe_b64encode
from dataclasses import replace

import numpy as np

from simulator.ui.drawing.palette import css
from simulator.ui.drawing.picture import Dots, Image, Look, Mark, Picture
from simulator.ui.drawing.svg import svg

LONGEST_POSTER = 24_000  # Characters.
_MOST_CELLS, _MOST_DOTS = 50, 400


def poster(picture: Picture, look: Look) -> str:
    """SVG, deflated, in base64url. Empty if it would be too long."""
    drawing = svg(
        replace(picture, marks=[_lighter(mark) for mark in picture.marks]),
        look,
        xmlns="http://www.w3.org/2000/svg",
        width=round(look.size[0]),
        height=round(look.size[1]),
        style=f"background:{css(look.theme.paper)}",
    )
    packed = urlsafe_b64encode(zlib.compress(drawing.encode(), 9)).decode().rstrip("=")
    return packed if len(packed) <= LONGEST_POSTER else ""


def _lighter(mark: Mark) -> Mark:
    if isinstance(mark, Image):
        rows, columns = (_spread(size, _MOST_CELLS) for size in mark.colours.shape)
        fewer_shades = mark.colours[np.ix_(rows, columns)] & np.uint32(0xFFFFFFFC)
        return replace(mark, colours=fewer_shades)
    if isinstance(mark, Dots) and np.size(mark.x) > _MOST_DOTS:
        kept = _spread(np.size(mark.x), _MOST_DOTS)
        fields = vars(mark).items()
        return replace(mark, **{name: np.asarray(v)[kept] for name, v in fields if np.ndim(v)})
    return mark


def _spread(count: int, most: int) -> np.ndarray:
    return np.linspace(0, count - 1, min(count, most)).round().astype(int)
