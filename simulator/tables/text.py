"""From a file's bytes to its lines."""

import math
import re

from simulator.core.data import MOST_ROWS
from simulator.core.errors import InputError
from simulator.tables.table import MOST_BYTES, quoted

ENCODINGS = ["utf_8", "utf_16", "cp1252"]  # what Excel writes, the strictest first
MOST_LINES = 4 * MOST_ROWS  # leaves room for empty lines and comments
LONGEST_LINE = 100_000
TOO_MANY_ROWS = f"The table has more than {MOST_ROWS:,} rows, the limit. Use a sample of it."

_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19]")
_MARKUP = re.compile(r'\s*(<[?!]|<html|<table|\{\s*["\\]|\[\s*[\[{]|%PDF)', re.IGNORECASE)


def check_size(size: int) -> None:
    """Refuse a file by its size in bytes, which is known before it is read."""
    if size > MOST_BYTES:
        raise InputError(
            f"The file is larger than {MOST_BYTES // 1_000_000} MB, the limit. "
            "Keep fewer rows or columns."
        )


def read_lines(content: bytes | str, encoding: str | None) -> list[str]:
    """The lines of a text file, whatever their ends."""
    check_size(len(content))
    text = content if isinstance(content, str) else _decode(content, encoding)
    if text is None and encoding:
        raise InputError(f"The file cannot be read in the encoding {quoted(encoding)}.")
    if text is None or _CONTROL.search(text, 0, 4096) or _MARKUP.match(text):
        raise InputError(
            "This is not a plain-text table: it holds binary data or markup. "
            'Open it in a spreadsheet and save it as "CSV UTF-8".'
        )
    text = text.replace("\r\n", "\n").replace("\r", "\n").replace("\ufeff", "").rstrip("\n\x1a")
    if text.count("\n") > MOST_LINES:
        raise InputError(TOO_MANY_ROWS)
    lines = text.split("\n")
    if max(map(len, lines)) > LONGEST_LINE:
        raise InputError(f"A line is longer than {LONGEST_LINE:,} characters, the limit.")
    return lines


def _decode(content: bytes, encoding: str | None) -> str | None:
    from charset_normalizer import from_bytes

    # Left to rank encodings by how much the text looks like prose, it misreads short tables.
    allowed = [encoding] if encoding else ENCODINGS
    matches = from_bytes(
        content, cp_isolation=allowed, threshold=math.inf, preemptive_behaviour=False
    )
    return str(max(matches, key=lambda match: match.encoding == "utf_8")) if matches else None
