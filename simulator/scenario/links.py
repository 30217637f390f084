"""A document in the fragment of a link: `s=FORMAT.` and then its JSON, deflated, in base64url."""

import re
import zlib
from base64 import urlsafe_b64decode, urlsafe_b64encode
from urllib.parse import unquote

from simulator.core.errors import InputError
from simulator.scenario.document import FORMAT, check_format

LONGEST_LINK = 1_000_000  # Characters. Firefox opens nothing much longer.
PRACTICAL_LINK = 8_000  # Mail, chat and course pages tend to cut longer ones.
_LARGEST_CONTENT = 10_000_000
_VALUE = re.compile(r"(?:^|[#&])s=([^&]*)")
_PARTS = re.compile(r"([0-9]{1,9})\.([A-Za-z0-9_-]*)")
_DAMAGED = "This link is cut off or damaged. Ask for the whole link, or for the saved file."


class LinkTooLongError(InputError):
    def __init__(self) -> None:
        super().__init__("This is more than a link can hold. Use a saved file instead.")


def pack(text: str) -> str:
    """The text that follows "#"."""
    content = text.encode()
    if len(content) > _LARGEST_CONTENT:
        raise LinkTooLongError
    link = f"s={FORMAT}.{urlsafe_b64encode(zlib.compress(content)).decode().rstrip('=')}"
    if len(link) > LONGEST_LINK:
        raise LinkTooLongError
    return link


def unpack(text: str) -> bytes:
    """From a fragment or a whole address. Keys other than `s` are left to others."""
    found = _VALUE.search(text)
    if not found:
        raise InputError('This link holds no scenario: it has no "s=" after its "#".')
    if len(found[1]) > LONGEST_LINK:
        raise LinkTooLongError
    parts = _PARTS.fullmatch("".join(unquote(found[1]).split()))  # Mail wraps long lines.
    if not parts:
        raise InputError(_DAMAGED)
    check_format({"format": int(parts[1])})
    return _inflate(parts[2])


def _inflate(packed: str) -> bytes:
    inflater = zlib.decompressobj()
    try:
        content = inflater.decompress(urlsafe_b64decode(packed + "=="), _LARGEST_CONTENT + 1)
    except (ValueError, zlib.error):
        raise InputError(_DAMAGED) from None
    if len(content) > _LARGEST_CONTENT:
        raise InputError(
            f"This link unpacks to more than {_LARGEST_CONTENT // 10**6} MB, the limit."
        )
    if not inflater.eof:  # The checksum at the end has not been seen.
        raise InputError(_DAMAGED)
    return content
