"""What callers pass, as the rest of the simulator takes it."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from simulator.core.arrays import Matrix
from simulator.core.declaration import declared
from simulator.core.errors import InputError
from simulator.scenario.sections import SECTIONS, checked_keys

_SHORT = {
    name: f"{part}.{name}" for part in ("model", "training") for name in declared(SECTIONS[part])
}


def plain(value: Any) -> Any:
    """With NumPy's arrays and numbers, and tuples, as JSON would have them."""
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, Mapping):
        return {key: plain(item) for key, item in value.items()}
    return [plain(item) for item in value] if isinstance(value, list | tuple | range) else value


def full_key(name: str) -> str:
    """`rate` is short for `training.rate`, and `hidden` for `model.hidden`."""
    if "." in name:
        return name
    checked_keys("", {name: None}, list(_SHORT))
    return _SHORT[name]


def settings_of(given: Mapping[str, Any]) -> dict[str, Any]:
    return {full_key(name): plain(value) for name, value in given.items()}


def rows_of(name: str, values: ArrayLike) -> Matrix:
    """A row per example. A flat list is one column."""
    try:
        rows = np.array(values, dtype=float)
    except (TypeError, ValueError):
        raise InputError(f"{name} must be numbers, in rows of equal length.") from None
    if rows.ndim not in {1, 2} or not rows.size:
        raise InputError(f"{name} needs a row for each example, not the shape {rows.shape}.")
    if not np.isfinite(rows).all():
        raise InputError(f"{name} holds a missing or infinite value.")
    return rows.reshape(len(rows), -1)
