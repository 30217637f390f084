"""Arrays and checked values in a record."""

import json
from base64 import b64decode, b64encode
from typing import Any

import numpy as np

from simulator.core.arrays import Array
from simulator.core.errors import InputError

_LONGEST_LIST = 2000  # Numbers. Writing more as decimals would be slow.
_KINDS, _NARROWER = {"u1", "f2", "f4", "f8"}, {"f8": ("f2", "f4")}


class DamageError(InputError):
    """Part of a record cannot be what a release wrote."""


def require(condition: object, what: str) -> None:
    if not condition:
        raise DamageError(what)


def write_array(values: Array, kind: str = "f8") -> str | list[Any]:
    """Exactly: as a flat list or, if it is shorter, as a kind and its bytes, such as "f8:AAA…"."""
    flat = values.astype(kind).ravel()
    with np.errstate(over="ignore"):
        kind = next((k for k in _NARROWER.get(kind, ()) if (flat.astype(k) == flat).all()), kind)
    packed = f"{kind}:{b64encode(flat.astype('<' + kind).tobytes()).decode()}"
    if len(flat) > _LONGEST_LIST or not np.isfinite(flat).all():
        return packed
    listed: list[Any] = flat.tolist()
    return listed if len(as_text(listed)) <= len(packed) + 8 else packed


def read_array(written: Any, shape: tuple[int, ...]) -> Array:
    """Always as floating point."""
    if isinstance(written, str):
        kind, _, packed = written.partition(":")
        require(kind in _KINDS, "an unknown kind of number")
        written = np.frombuffer(b64decode(packed, validate=True), "<" + kind)
    return np.array(written, float).reshape(shape)


def as_text(value: Any) -> str:
    return json.dumps(value, separators=(",", ":"), allow_nan=False)
