"""Matrices and layers of weights, to and from JSON's lists."""

from contextlib import suppress
from itertools import chain
from typing import Any

import numpy as np

from simulator.core.arrays import Array, Matrix
from simulator.core.data.dataset import MOST_ROWS
from simulator.core.declaration import is_number, quote
from simulator.core.errors import InputError
from simulator.core.model.network import Network, flatten
from simulator.core.model.state import LARGEST_WEIGHT


def read_matrix(key: str, rows: Any, columns: int = 0, largest: float = 1e300) -> Matrix:
    """A list of equally long lists of finite numbers. `columns` is for when there are no rows."""
    if not isinstance(rows, list):
        raise InputError(f"{key} must be a list of rows, not {quote(rows)}.")
    if len(rows) > MOST_ROWS:
        raise InputError(f"{key} has {len(rows):,} rows; the limit is {MOST_ROWS:,}.")
    if not rows:
        return np.empty((0, columns))
    with suppress(ValueError, OverflowError):  # The slow search below says what is wrong.
        if set(map(type, rows)) == {list} and set(map(type, chain(*rows))) <= {int, float}:
            matrix = np.array(rows, dtype=float)
            if abs(matrix).max() <= largest:
                return matrix
    for number, row in enumerate(rows, 1):
        if not isinstance(row, list) or not row:
            raise InputError(f"Row {number} of {key} must be a list of numbers, not {quote(row)}.")
        if len(row) != len(rows[0]):
            raise InputError(
                f"Row {number} of {key} has {len(row)} numbers, but row 1 has {len(rows[0])}."
            )
        for value in row:
            if not (is_number(value) and -largest <= value <= largest):
                raise InputError(
                    f"Row {number} of {key} holds {quote(value)}, which is not a number"
                    f" within ±{largest:g}."
                )
    return np.array(rows, dtype=float)


def read_layers(key: str, layers: Any, network: Network) -> Array:
    if not isinstance(layers, list) or len(layers) != len(network.shapes):
        raise InputError(f"{key} must be a list of {len(network.shapes)} layer(s).")
    matrices = []
    for number, (rows, shape) in enumerate(zip(layers, network.shapes, strict=True), 1):
        matrices.append(read_matrix(f"layer {number} of {key}", rows, largest=LARGEST_WEIGHT))
        if matrices[-1].shape != shape:
            raise InputError(
                f"Layer {number} of {key} needs {shape[0]} row(s) of {shape[1]} numbers:"
                " a row per neuron, bias first."
            )
    return flatten(matrices)


def write_layers(flat: Array, network: Network) -> list[Any]:
    return [layer.tolist() for layer in network.layers(flat)]
