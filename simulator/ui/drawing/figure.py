"""A picture as an SVG file for a report: on white, with its title, axes, labels and legend."""

import re
from typing import Any, NamedTuple

from markupsafe import Markup

from simulator.core.work import Work, finish
from simulator.ui.drawing.axes import across, ticks, up
from simulator.ui.drawing.palette import THEMES, css
from simulator.ui.drawing.picture import Label, Look, Picture
from simulator.ui.drawing.svg import drawing_svg, swatch
from simulator.ui.html import Content, join, tag

INK, SOFT, _ACCENT = css(THEMES["light"].ink), "#566075", "#c4185a"
_GRID, _RULE = "#eef1f6", "#aab2c2"
_TOP, _RIGHT, _LINE = 40, 28, 18
_LONG_TEXT = 1_000_000  # Characters. Copying more is worth a turn of its own.
LETTER = 6.6  # A generous width, since no font is at hand to measure.
# Label classes that the style sheets place or colour, in terms of the plain ones.
_LIKE = {
    "caption": "right above",
    "corner-name": "right below",
    "start": "above",
    "clear": "above",
    "height": "muted tiny",
    "bias": "muted",
    "chip": "tiny",
    "tag": "tiny",
    "signal": "tiny strong",
    "vector": "strong",
}
_TRANSLUCENT = re.compile(r' (fill|stroke)="(#[0-9a-f]{6})([0-9a-f]{2})"(?=[^<>]*>)')
_NOT_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


class Lettering(NamedTuple):
    anchor: str  # As in SVG: start, middle or end.
    dx: float
    dy: float  # From the label's place down to the top of its text, in pixels.
    size: int
    bold: bool
    colour: str


def figure(picture: Picture, look: Look, title: str) -> str:
    return finish(drawing_figure(picture, look, title))


def drawing_figure(picture: Picture, look: Look, title: str) -> Work[str]:
    width, height = look.size
    left, below = (72, 52) if picture.axes else (_RIGHT, 20)
    legend, rows = _legend(picture, width)
    plot = [
        _text(title, 0, -16, "start", fill=INK, font_size=15, font_weight="bold"),
        _axes(picture, look, picture.axes) if picture.axes else None,
        (yield from drawing_svg(picture, look, width=width, height=height)),
        [_label(picture, look, mark) for mark in picture.marks if isinstance(mark, Label)],
        tag("g", legend, transform=f"translate(0 {height + below:g})"),
    ]
    body = tag("g", plot, transform=f"translate({left} {_TOP})")
    if len(body) > _LONG_TEXT:
        yield 1.0
    return svg_file(title, body, left + width + _RIGHT, _TOP + height + below + rows)


def svg_file(title: str, body: Content, width: float, height: float) -> str:
    page = {"width": round(width), "height": round(height)}
    document = tag(
        "svg",
        tag("title", title),
        tag("rect", fill="#fff", **page),
        body,
        xmlns="http://www.w3.org/2000/svg",
        viewBox=f"0 0 {page['width']} {page['height']}",
        font_family="Helvetica, Arial, sans-serif",
        font_size=12,
        **page,
    )
    # Word processors know only SVG 1.1, whose colours have no fourth channel.
    return _TRANSLUCENT.sub(_with_opacity, _NOT_XML.sub(" ", str(document)))


def _with_opacity(found: re.Match[str]) -> str:
    paint, colour, alpha = found.groups()
    return f' {paint}="{colour}" {paint}-opacity="{int(alpha, 16) / 255:.3g}"'


def _axes(picture: Picture, look: Look, names: tuple[str, str]) -> Content:
    (width, height), (xs, ys) = look.size, ticks(picture, look.size)
    grid = "".join(f"M{u * width:.1f} 0V{height:g}" for u, _ in xs)
    grid += "".join(f"M0 {(1 - v) * height:.1f}H{width:g}" for v, _ in ys)
    return [
        tag("path", d=grid, stroke=_GRID),
        tag("rect", width=width, height=height, fill="none", stroke=_RULE),
        [_text(text, u * width, height + 16) for u, text in xs],
        [_text(text, -6, (1 - v) * height + 4, "end") for v, text in ys],
        _text(names[0], width / 2, height + 35, fill=INK, font_size=13),
        _text(names[1], -height / 2, -52, fill=INK, font_size=13, transform="rotate(-90)"),
    ]


def lettering(label: Label) -> Lettering:
    """What the style sheets would make of a label."""
    style = [plain for name in label.style.split() for plain in _LIKE.get(name, name).split()]
    anchor = "end" if "left" in style else "start" if "right" in style else "middle"
    dx = 0 if "flush" in style else {"end": -5, "start": 5, "middle": 0}[anchor]
    tall = 15 * len(label.text.split("\n"))
    dy = -tall - 3 if "above" in style else 2 if "below" in style else -tall / 2
    colour = _ACCENT if "accent" in style else SOFT if "muted" in style else INK
    return Lettering(anchor, dx, dy, 11 if "tiny" in style else 12, "strong" in style, colour)


def _label(picture: Picture, look: Look, label: Label) -> Content:
    u, v = float(across(picture, label.x)), float(up(picture, label.y))
    if not (-0.01 <= u <= 1.01 and -0.01 <= v <= 1.01):
        return None
    lines, (anchor, dx, dy, size, bold, colour) = label.text.split("\n"), lettering(label)
    font = {"font_size": size, "font_weight": bold and "bold"}
    x, top = u * look.size[0] + dx, (1 - v) * look.size[1] + dy
    halo = {"fill": "#fff", "stroke": "#fff", "stroke_width": 4, "stroke_linejoin": "round"}
    return [
        _text(line, x, top + 11.5 + 15 * index, anchor, **font, **paint)
        for paint in (halo, {"fill": colour})
        for index, line in enumerate(lines)
    ]


def _legend(picture: Picture, width: float) -> tuple[Markup, int]:
    """The keys in as many rows as they need, and the height that they take."""
    keys, x, y = [], 0.0, 0
    for key in picture.legend:
        length = 34 + LETTER * len(key.text)
        if x and x + length > width + _RIGHT:
            x, y = 0.0, y + _LINE
        entry = swatch(key), _text(key.text, 21, 12, "start")
        keys.append(tag("g", entry, transform=f"translate({x:.0f} {y})"))
        x += length
    return join(keys), y + _LINE + 10 if keys else 0


def _text(text: str, x: float, y: float, anchor: str = "middle", **style: Any) -> Markup:
    place = {"x": f"{x:.1f}", "y": f"{y:.1f}", "text_anchor": anchor, "fill": SOFT}
    return tag("text", text, **place | style)
