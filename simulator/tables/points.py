"""From a table's chosen columns to the simulator's points, and edits to one row of those."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from simulator.core.data import Dataset
from simulator.scenario.points import LONGEST_NAME
from simulator.tables.selection import Selection


def dataset_of(chosen: Selection) -> Dataset:
    """On a plane in the table's own names and units."""
    if chosen.labels is None:
        data = Dataset.measured(chosen.inputs, chosen.targets[:, None])
    else:
        data = Dataset.labelled(chosen.inputs, chosen.labels, max(len(chosen.class_names), 2))
    return replace(
        data,
        held_out=chosen.held_out,
        input_names=tuple(name[:LONGEST_NAME] for name in chosen.input_names),
        class_names=tuple(name[:LONGEST_NAME] for name in chosen.class_names),
        target_name=chosen.target_name[:LONGEST_NAME],
    ).fitted()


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
