"""The points as rows of numbers, to be typed into."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from simulator.core.data import Dataset


def numbers_of(data: Dataset, row: int) -> list[float]:
    """A row's inputs, then its targets unless they stand for a class."""
    return [*data.inputs[row].tolist(), *([] if data.classes else data.targets[row].tolist())]


def with_row(data: Dataset, row: int, numbers: Sequence[float], label: int, test: bool) -> Dataset:
    """With one row written, which is a new one if `row` is the next. The plane grows to hold it."""
    rows, width = max(len(data), row + 1), data.inputs.shape[1]
    longer = data.with_points(np.array([numbers]), label)
    inputs, targets, held_out = longer.inputs, longer.targets, longer.held_out
    inputs[row], held_out[row] = inputs[-1], test
    targets[row] = targets[-1] if data.classes else numbers[width:]
    edited = replace(longer, inputs=inputs[:rows], targets=targets[:rows], held_out=held_out[:rows])
    (x, y), (left, right, bottom, top) = edited.places[row], data.extent
    return edited if left <= x <= right and bottom <= y <= top else edited.fitted()
