"""From bytes to text. Only Unicode says what it is, so any other file leaves a doubt."""

import math
import re
from contextlib import suppress
from itertools import islice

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

_WORD = re.compile(rb'[^,;"\x00-\x20]+')  # No code page uses these bytes within a letter.
_NOT_WESTERN = re.compile(r"[^\x00-\x7f]{3}|[a-z][¡-¯±-³¶¸-¿][a-zà-ÿ]")  # As in Éí¸ß and p³eæ.
_WORDS_TRIED, _LONGEST_WORD = 1000, 20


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


def doubt_about(content: bytes, western: str | None) -> AmbiguousTableError:
    """Gives the doubt if the Western reading is fit to go on with, and otherwise raises it."""
    spelt = _spellings(content)
    answers = (Answer(f"{CODE_PAGES[page]}: {spelt[page]}", "encoding", page) for page in spelt)
    if western is None or _NOT_WESTERN.search(western):
        question = "The file is not in Unicode. Which encoding spells it correctly?"
        raise AmbiguousTableError(question, *answers)
    return AmbiguousTableError(
        f"The file is not in Unicode, and was read as Western: {quoted(spelt[WESTERN])}. "
        "If that is misspelt, choose another encoding.",
        *answers,
    )


def _spellings(content: bytes) -> dict[str, str]:
    """For each code page that reads the file differently, enough words to tell it from the rest."""
    readings: dict[int, str] = {}
    for page in CODE_PAGES:
        with suppress(UnicodeDecodeError):
            readings.setdefault(hash(content.decode(page)), page)
    samples: dict[str, tuple[str, ...]] = dict.fromkeys(readings.values(), ())
    words = dict.fromkeys(word for word in _WORD.findall(content) if not word.isascii())
    for word in islice(words, _WORDS_TRIED):
        longer = {page: (*sample, _shown(word, page)) for page, sample in samples.items()}
        if not any(samples.values()) or len(set(longer.values())) > len(set(samples.values())):
            samples = longer
    return {page: " ".join(sample) for page, sample in samples.items()}


def _shown(word: bytes, page: str) -> str:
    text = word.decode(page, "replace")[:_LONGEST_WORD]
    return "".join(letter if letter.isprintable() else " " for letter in text)
