"""Draws pictures as SVG: for the screen before Python has loaded, thumbnails and legends."""

import math
import struct
import zlib
from base64 import b64encode
from collections.abc import Iterator
from functools import cache
from itertools import groupby, starmap
from typing import Any

import numpy as np
from markupsafe import Markup

from simulator.core.arrays import Array
from simulator.core.work import Work, finish
from simulator.ui.drawing.layers import LAYERS, Columns, layers
from simulator.ui.drawing.palette import SHAPES, css
from simulator.ui.drawing.picture import Key, Look, Picture
from simulator.ui.html import tag

_FEW_PIXELS = 16  # Across an image whose pixels are meant to be seen, and so are not smoothed.
_DOTS_AT_ONCE = 2000
# Bokeh's markers, at a radius of 1.
_OUTLINES = {
    "circle": "M-1 0a1 1 0 1 0 2 0a1 1 0 1 0-2 0",
    "triangle": "M-1 .577H1L0-1.155z",
    "square": "M-1-1H1V1H-1z",
    "diamond": "M0 1L.667 0L0-1L-.667 0z",
    "inverted_triangle": "M-1-.577H1L0 1.155z",
    "plus": "M-.375-1h.75v.625H1v.75H.375V1h-.75V.375H-1v-.75h.625z",
    "star": "M0-1L.225-.309H.951L.363 .118L.588 .809L0 .382L-.588 .809L-.363 .118L-.951-.309"
    "H-.225z",
    "square_pin": "M-1-1Q0-.375 1-1Q.375 0 1 1Q0 .375-1 1Q-.375 0-1-1z",
    "triangle_pin": "M-1 .577Q0 .217 1 .577Q.188 .108 0-1.155Q-.188 .108-1 .577z",
    "hex": "M1 0L.5-.866H-.5L-1 0L-.5 .866H.5z",
}


def svg(picture: Picture, look: Look, **attributes: Any) -> Markup:
    """The picture's marks, stretched over whatever holds the element."""
    return finish(drawing_svg(picture, look, **attributes))


def drawing_svg(picture: Picture, look: Look, **attributes: Any) -> Work[Markup]:
    (width, height), drawn, marks = look.size, layers(picture, look), []
    for name, columns in ((name, drawn[name]) for name in LAYERS if name in drawn):
        if name.endswith("dots"):
            marks.append((yield from _dots(columns, width, height)))
        else:
            items = (dict(zip(columns, row, strict=True)) for row in _rows(columns))
            marks += [_element(name, item, width, height) for item in items]
    box = f"0 0 {width:g} {height:g}"
    return tag("svg", marks, viewBox=box, preserveAspectRatio="none", **attributes)


def swatch(key: Key) -> Markup:
    colour = css(key.colour)
    if key.mark in _OUTLINES:
        mark = tag("path", d=_OUTLINES[key.mark], fill=colour, transform="scale(5)")
    elif key.mark == "cross":
        mark = tag("path", d=_OUTLINES["plus"], fill=colour, transform="rotate(45)scale(5)")
    elif key.mark == "ring":
        mark = tag("circle", r=5, fill="none", stroke=colour, stroke_width=1.7)
    elif key.mark == "halo":
        mark = tag("circle", r=5, fill="none", stroke=colour, stroke_width=5, stroke_opacity=0.55)
    elif key.mark == "arrow":
        mark = tag("path", d="M-7 0H6M2-4l4.5 4L2 4", fill="none", stroke=colour, stroke_width=2)
    elif key.mark == "area":
        mark = tag("rect", x=-6, y=-6, width=12, height=12, rx=3, fill=colour)
    else:
        dashes = "4 2" if key.mark == "dashed" else None
        mark = tag("path", d="M-8 0H8", stroke=colour, stroke_width=2.5, stroke_dasharray=dashes)
    return tag("svg.swatch", mark, viewBox="-8 -8 16 16", width=16, height=16, aria_hidden="true")


def _rows(columns: Columns) -> Iterator[tuple[Any, ...]]:
    return zip(*columns.values(), strict=True)


def _dots(columns: Columns, width: float, height: float) -> Work[Markup]:
    """There may be 50,000, in a few styles. None holds any text, so `tag` need not escape it."""

    @cache
    def style(colour: int, size: float, shape: int, edge: int, line: float, angle: float) -> str:
        radius, turn = size / 2 or 1e-3, -math.degrees(angle)
        stroke = f' stroke="{css(edge)}" stroke-width="{line / radius:.2g}"' if edge else ""
        return (
            f'<path d="{_OUTLINES[SHAPES[shape]]}" transform="translate(%.1f %.1f)'
            f'rotate({turn:.0f})scale({radius:.3g})" fill="{css(colour)}"{stroke}></path>'
        )

    places = {"x": columns["x"] * width, "y": (1 - columns["y"]) * height}
    shown, paths = np.flatnonzero(~np.isnan(places["x"] + places["y"])), []
    for first in range(0, len(shown), _DOTS_AT_ONCE):
        if first:
            yield first / len(shown)
        some = shown[first : first + _DOTS_AT_ONCE]
        rows = _rows({name: column[some].tolist() for name, column in (columns | places).items()})
        paths += [style(*look) % (x, y) for x, y, *look in rows]
    return Markup("".join(paths))


def _element(layer: str, item: dict[str, Any], width: float, height: float) -> Markup:
    def at(x: float, y: float) -> str:
        return f"{x * width:.1f} {(1 - y) * height:.1f}"

    if layer == "images":
        x, y = at(item["x"], item["y"] + item["dh"]).split()
        size = {"width": f"{item['dw'] * width:.1f}", "height": f"{item['dh'] * height:.1f}"}
        if min(item["image"].shape) <= _FEW_PIXELS:
            size["image_rendering"] = "pixelated"
        return tag("image", href=_png(item["image"]), x=x, y=y, preserveAspectRatio="none", **size)
    xs, ys = (
        (item["xs"], item["ys"])
        if "xs" in item
        else ((item["x0"], item["x1"]), (item["y0"], item["y1"]))
    )
    strokes = groupby(zip(xs, ys, strict=True), key=lambda point: math.isfinite(sum(point)))
    path = "".join("M" + "L".join(starmap(at, points)) for drawn, points in strokes if drawn)
    if layer == "areas":
        return tag("path", d=path, fill=css(item["colour"]))
    dashed = layer.startswith("dashed")
    return tag(
        "path",
        d=path or None,
        fill="none",
        stroke=css(item["colour"]),
        stroke_width=f"{item['width']:.2g}",
        stroke_dasharray="5 4" if dashed else None,
        stroke_linecap=None if dashed else "round",
        stroke_linejoin="round",
    )


def _png(colours: Array) -> str:
    """Pillow has no build for the browser, and this is all of PNG that is needed."""

    def chunks() -> Iterator[bytes]:
        yield b"IHDR" + struct.pack(">IIBBBBB", *colours.shape[::-1], 8, 6, 0, 0, 0)
        rows = b"".join(b"\0" + row.tobytes() for row in colours[::-1].astype(">u4"))
        yield b"IDAT" + zlib.compress(rows)
        yield b"IEND"

    body = (struct.pack(f">I{len(c)}sI", len(c) - 4, c, zlib.crc32(c)) for c in chunks())
    return "data:image/png;base64," + b64encode(b"\x89PNG\r\n\x1a\n" + b"".join(body)).decode()
