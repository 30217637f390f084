"""Light pictures: for an embed to show until Python has loaded, and for My work."""

import zlib
from base64 import urlsafe_b64encode
from dataclasses import replace

import numpy as np

from simulator.ui.drawing.palette import css
from simulator.ui.drawing.picture import Dots, Image, Look, Mark, Picture, Segments
from simulator.ui.drawing.svg import svg

LONGEST_POSTER = 24_000  # Characters.
_MOST_CELLS, _MOST_DOTS = 50, 400


def poster(picture: Picture, look: Look) -> str:
    """SVG, deflated, in base64url. Empty if it would be too long."""
    plain = replace(picture, marks=[m for m in picture.marks if not isinstance(m, Segments)])
    for each in (picture, plain):  # Contours take the most room, and the shading shows the same.
        drawing = _light_svg(each, look, _MOST_CELLS, _MOST_DOTS)
        packed = urlsafe_b64encode(zlib.compress(drawing.encode(), 9)).decode().rstrip("=")
        if len(packed) <= LONGEST_POSTER:
            return packed
    return ""


def thumbnail(picture: Picture, look: Look) -> str:
    """SVG for My work, at half the size."""
    width, height = look.size
    small = replace(look, size=(width / 2, height / 2))
    return _light_svg(picture, small, _MOST_CELLS // 2, _MOST_DOTS // 3)


def _light_svg(picture: Picture, look: Look, cells: int, dots: int) -> str:
    return svg(
        replace(picture, marks=[_lighter(mark, cells, dots) for mark in picture.marks]),
        look,
        xmlns="http://www.w3.org/2000/svg",
        width=round(look.size[0]),
        height=round(look.size[1]),
        style=f"background:{css(look.theme.paper)}",
    )


def _lighter(mark: Mark, cells: int, dots: int) -> Mark:
    if isinstance(mark, Image):
        rows, columns = (_spread(size, cells) for size in mark.colours.shape)
        fewer_shades = mark.colours[np.ix_(rows, columns)] & np.uint32(0xFFFFFFFC)
        return replace(mark, colours=fewer_shades)
    if isinstance(mark, Dots) and np.size(mark.x) > dots:
        kept = _spread(np.size(mark.x), dots)
        fields = vars(mark).items()
        return replace(mark, **{name: np.asarray(v)[kept] for name, v in fields if np.ndim(v)})
    return mark


def _spread(count: int, most: int) -> np.ndarray:
    return np.linspace(0, count - 1, min(count, most)).round().astype(int)
