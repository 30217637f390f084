"""The points as rows of numbers, to be typed into."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from simulator.core.data.dataset import Dataset


def numbers_of(data: Dataset, row: int) -> list[float]:
    """A row's inputs, then its targets unless they stand for a class."""
    return [*data.inputs[row].tolist(), *([] if data.classes else data.targets[row].tolist())]


def with_row(data: Dataset, row: int, numbers: Sequence[float], label: int, test: bool) -> Dataset:
    """With one row written, which is a new one if `row` is the next. The plane grows to hold it."""
    width, others = data.inputs.shape[1], data.without([row] * (row < len(data)))
    longer = others.with_points(np.array([numbers]), label)
    longer.held_out[-1] = test
    if not data.classes:
        longer.targets[-1] = numbers[width:]
    order = np.insert(np.arange(len(others)), row, len(others))
    inputs, targets, held_out = longer.inputs[order], longer.targets[order], longer.held_out[order]
    edited = replace(longer, inputs=inputs, targets=targets, held_out=held_out)
    (x, y), (left, right, bottom, top) = edited.places[row], data.extent
    return edited if left <= x <= right and bottom <= y <= top else edited.fitted()
