"""The reader's notation.

Every view, hint and lesson is written in Haykin's symbols. They become the reader's as the HTML
leaves for the page, so no view has to remember them. A user's own text goes through `verbatim`.
"""

import re
from dataclasses import dataclass, replace

from simulator.ui.drawing.picture import Label, Picture


@dataclass(frozen=True)
class Notation:
    author: str
    rate: str
    target: str
    output: str
    rate_aloud: str

    @property
    def name(self) -> str:
        return self.author.lower()

    @property
    def symbols(self) -> tuple[str, str, str]:
        return self.rate, self.target, self.output


NOTATIONS = {
    notation.name: notation
    for notation in (
        Notation("Haykin", "µ", "d", "y", "“mu”"),
        Notation("Mitchell", "η", "t", "o", "“eta”"),
        Notation("Hagan", "α", "t", "a", "“alpha”"),
    )
}
AS_WRITTEN = NOTATIONS["haykin"]

_KEEP = "\N{INVISIBLE SEPARATOR}"  # Before a letter that is the user's and no symbol.
_LETTER = "A-Za-zÀ-ÖØ-öø-ɏ"
# Each branch begins with its symbol, which lets the search skip quickly over other text.
# The moons' "gap d" is no target, and the softmax's "Σ ey" is a product.
_SYMBOL = re.compile(
    rf"µ(?<!{_KEEP}.)|“mu”(?<!{_KEEP}....)|y(?<=Σ ey)"
    rf"|[dy](?<![{_LETTER}0-9'’;{_KEEP}].)(?<![Gg]ap d)(?![{_LETTER}])"
)
_RATE_SETTING = re.compile(r"(?<=Rate )µ|(?<=rate )µ(?= \d)")
_TAG = re.compile(r"(<[^>]*>)")
_READ_OUT = re.compile(r'( (?:title|aria-label|data-name|data-heading)=")([^"]*)')
# Sentences set a letter in italics, or "a" and "o" would read as words.
_PROSE = {"sentence", "banner", "working", "main-legend"}


def verbatim(text: str) -> str:
    """A user's own text, such as a column called y, which no notation may change."""
    return _SYMBOL.sub(lambda found: _KEEP + found[0], text)


def region_in(notation: Notation, region: str, html: str) -> str:
    """A region's text, hints and accessible names, in the reader's symbols."""
    if notation is AS_WRITTEN:
        return str(html).replace(_KEEP, "")
    if region == "notice":  # It may quote anything that was typed, but names only this symbol.
        return _RATE_SETTING.sub(notation.rate, html).replace(_KEEP, "")
    pieces, italic = _TAG.split(html), region in _PROSE
    pieces[::2] = [text and text_in(notation, text, italic=italic) for text in pieces[::2]]
    pieces[1::2] = [
        _READ_OUT.sub(lambda found: found[1] + text_in(notation, found[2]), element)
        for element in pieces[1::2]
    ]
    return "".join(pieces)


def picture_in(notation: Notation, picture: Picture) -> Picture:
    """For a picture that leaves the page as a file."""

    def text(written: str) -> str:
        return text_in(notation, written)

    return replace(
        picture,
        marks=[replace(m, text=text(m.text)) if isinstance(m, Label) else m for m in picture.marks],
        legend=[replace(key, text=text(key.text)) for key in picture.legend],
        title=text(picture.title),
        axes=picture.axes and (text(picture.axes[0]), text(picture.axes[1])),
    )


def text_in(notation: Notation, text: str, *, italic: bool = False) -> str:
    def symbol(found: re.Match[str]) -> str:
        if found[0] == AS_WRITTEN.rate_aloud:
            return notation.rate_aloud
        own = notation.symbols[AS_WRITTEN.symbols.index(found[0])]
        return f"<var>{own}</var>" if italic and own.isascii() else own

    written = _SYMBOL.sub(symbol, text).replace(_KEEP, "")
    # In one piece still, or a flex box would lay out each run of text by itself.
    return f"<span>{written}</span>" if italic and "<var>" in written else written
