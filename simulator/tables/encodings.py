"""From bytes to text. Only Unicode says what it is, so any other file leaves a doubt."""

import math
import re
from contextlib import suppress

from simulator.core.errors import InputError
from simulator.tables.table import AmbiguousTableError, Answer, quoted

UNICODE, WESTERN = ("utf_8", "utf_16"), "cp1252"
CODE_PAGES = {  # Those in which spreadsheets save CSV.
    WESTERN: "Western",
    "cp1250": "Central European",
    "cp1257": "Baltic",
    "cp1254": "Turkish",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp874": "Thai",
    "gb18030": "Simplified Chinese",
    "cp950": "Traditional Chinese",
    "cp932": "Japanese",
    "cp949": "Korean",
    "mac_roman": "Mac",
}

_NOT_ASCII = re.compile(r"[^\x00-\x7f]")
_BETWEEN_CELLS = re.compile(r'[,;|"\x00-\x1f]')
_NOT_WESTERN = re.compile(r"[^\x00-\x7f]{3}|[a-z][¡-¯±-³¶¸-¿][a-zà-ÿ]")  # As in Éí¸ß and p³eæ.
_SAMPLE_LENGTH = 12


def decode(content: bytes, encoding: str | None) -> tuple[str, str] | None:
    """The text and its encoding: the one named, or else Unicode or Western. None if not those."""
    from charset_normalizer import from_bytes

    # Left to rank encodings by how much the text looks like prose, it misreads short tables.
    allowed = [encoding] if encoding else [*UNICODE, WESTERN]
    matches = from_bytes(
        content, cp_isolation=allowed, threshold=math.inf, preemptive_behaviour=False
    )
    if not matches and encoding:
        raise InputError(f"The file cannot be read in the encoding {quoted(encoding)}.")
    best = max(matches, key=lambda match: match.encoding in UNICODE, default=None)
    return (str(best), best.encoding) if best is not None else None


def spellings(content: bytes) -> tuple[Answer, ...]:
    """The different ways to read a file that is not Unicode, each with a cell as it spells it."""
    found: dict[int, Answer] = {}
    for encoding, name in CODE_PAGES.items():
        with suppress(UnicodeDecodeError):
            text = content.decode(encoding)
            found.setdefault(hash(text), Answer(f"{name}: {_sample(text)}", "encoding", encoding))
    return tuple(found.values())


def doubt_about(content: bytes, western: str | None) -> AmbiguousTableError:
    """Gives the doubt if the Western reading is fit to go on with, and otherwise raises it."""
    if western is None or _NOT_WESTERN.search(western):
        question = "The file is not in Unicode. Which encoding spells it correctly?"
        raise AmbiguousTableError(question, *spellings(content))
    return AmbiguousTableError(
        f"The file is not in Unicode, and was read as Western. Is {quoted(_sample(western))} "
        "spelt correctly? If not, choose another encoding.",
        *spellings(content),
    )


def _sample(text: str) -> str:
    """The first cell that is not ASCII, or the part of it around that letter."""
    at = found.start() if (found := _NOT_ASCII.search(text)) else 0
    before = _BETWEEN_CELLS.split(text[max(at - _SAMPLE_LENGTH, 0) : at])[-1]
    after = _BETWEEN_CELLS.split(text[at : at + _SAMPLE_LENGTH])[0]
    return "".join(letter if letter.isprintable() else " " for letter in before + after).strip()
