"""What one cell holds: a number, text or nothing."""

import math
import re
import unicodedata
from typing import NamedTuple

UNIT = (
    r"(?:[%$€£¥]|°[CF]?|[kcmµμn]?m[23]?|[kmµμ]?g|[mµμ]?s|m?[lLV]|k?(?:Hz|W|J|Pa)|km/h|m/s"
    r"|in|ft|lbs?|oz|min|h|sec|deg|days|years|yrs?|USD|EUR|GBP)"
)

_MISSING = frozenset(
    {"", "na", "n/a", "n.a.", "<na>", "nan", "null", "?"}
    | {"#n/a", "#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!"}
)
_WITH_UNIT = re.compile(rf"([-+]?)([$€£¥]) ?(.+)|(.*\d) ?({UNIT})")
_TYPOGRAPHY = str.maketrans({"\u2212": "-", "\u2013": "-", "\u2019": "'"})
_FORMULA_STARTS = ("=", "+", "-", "@")


def _spelling(decimal: str, groups: str) -> re.Pattern[str]:
    whole = rf"[1-9]\d{{0,2}}(?:[{groups}]\d{{3}})+|\d+"
    return re.compile(rf"[-+]?(?:(?:{whole})(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:[eE][-+]?\d+)?")


_WITH_POINT = _spelling(".", ", '")
_WITH_COMMA = _spelling(",", ". '")
_FROM_POINT = str.maketrans("", "", ", '")
_FROM_COMMA = str.maketrans(",", ".", ". '")


class CellReading(NamedTuple):
    """A cell's value under each decimal mark (None where it has none), and its unit."""

    point: float | None
    comma: float | None
    unit: str


def read_number(cell: str) -> CellReading | None:
    """The ways to read a cell as a number; None if there is no way."""
    if len(cell) > 64:
        return None
    text = cell if cell.isascii() else unicodedata.normalize("NFKC", cell).translate(_TYPOGRAPHY)
    if text.startswith("(") and text.endswith(")"):
        text = "-" + text[1:-1]
    elif text.endswith("-"):
        text = "-" + text[:-1]
    unit = ""
    if match := _WITH_UNIT.fullmatch(text):
        text, unit = match[4] or match[1] + match[3], match[5] or match[2]
    point = float(text.translate(_FROM_POINT)) if _WITH_POINT.fullmatch(text) else None
    comma = float(text.translate(_FROM_COMMA)) if _WITH_COMMA.fullmatch(text) else None
    return None if point is None and comma is None else CellReading(point, comma, unit)


def is_number(cell: str) -> bool:
    """Whether the cell is a number under either decimal mark."""
    return read_number(cell) is not None


def is_missing(cell: str) -> bool:
    """Whether the cell is empty, or a program's way of saying so."""
    return cell.lower() in _MISSING


def is_word(cell: str) -> bool:
    """Whether the cell holds something other than a number."""
    return not is_missing(cell) and not is_number(cell)


def number_text(value: float) -> str:
    """The shortest text that reads back as the same number; empty for NaN."""
    return "" if math.isnan(value) else repr(float(value) + 0.0).removesuffix(".0")


def guard(text: str) -> str:
    """Mark text with an apostrophe if it could be taken for a formula, a number or a gap."""
    return "'" + text if _needs_guard(text) else text


def cell_text(cell: str) -> str:
    """The text that `guard` was given, with accents in one form (macOS writes another)."""
    text = cell[1:] if cell.startswith("'") and _needs_guard(cell) else cell
    return unicodedata.normalize("NFC", text) if len(text) < 200 else text  # it can be quadratic


def _needs_guard(text: str) -> bool:
    bare = text.lstrip("'").strip()
    first = unicodedata.normalize("NFKC", bare[:1])
    return bool(bare) and (first in _FORMULA_STARTS or not is_word(bare))
