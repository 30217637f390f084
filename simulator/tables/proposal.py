"""A first guess at which columns are the inputs and which is the target."""

import re

import numpy as np

from simulator.core.data.dataset import MOST_CLASSES, MOST_COLUMNS, MOST_GUESSED_CLASSES, size_fault
from simulator.core.data.images import SIDES, image_side
from simulator.core.data.truth_tables import are_bits
from simulator.core.errors import InputError
from simulator.tables.selection import Choice, Task, class_cells
from simulator.tables.table import CLASS_NAME, Column, Table, quoted

_TARGET_NAME = re.compile(r"target|outcome|output|desired|response|diagnosis", re.IGNORECASE)
_REMARK_NAME = re.compile(r"(remark|comment|note)s?", re.IGNORECASE)
_MOST_WORDS = 30  # A column with more is an input only if it is asked for.


def propose(
    table: Table, inputs: tuple[int, ...] | None = None, target: int | None = None
) -> Choice:
    """Complete a choice: the likeliest target, and the first two other measured columns.

    A truth table, or a table of words alone, means nothing in part, so it gives all its columns.
    """
    if images := _images_and_labels(table, inputs, target):
        return images
    if target is None:
        target = _likeliest_target(table, inputs or ())
    if inputs is None:
        others = {at: column for at, column in enumerate(table.columns) if at != target}
        numbers = [at for at, column in others.items() if column.kind == "number"]
        counts = [at for at, column in others.items() if column.kind == "row number"]
        measured = [at for at in numbers if _is_measurement(others[at])]
        inputs = tuple(measured or numbers or counts)[:2]
        if not numbers:
            inputs = every_input(table, target) or inputs
        elif all(_holds_bits(others[at]) for at in numbers):
            inputs = tuple(numbers[:MOST_COLUMNS])
    if not inputs:
        name = quoted(table.names[target])
        raise InputError(f"Besides the target, {name}, no column has numbers to use as inputs.")
    return Choice(inputs, target, _task(table.columns[target]))


def every_input(table: Table, target: int) -> tuple[int, ...]:
    """The columns of measurements, and of words that recur: not names, dates or row numbers."""
    return tuple(
        at
        for at, column in enumerate(table.columns)
        if at != target
        and (_is_measurement(column) if column.kind == "number" else _holds_categories(column))
    )


def _holds_categories(column: Column) -> bool:
    cells = list(filter(None, column.cells))
    recur = len(set(cells)) <= min(len(cells) - 1, _MOST_WORDS)
    return column.kind == "text" and recur and not _REMARK_NAME.fullmatch(column.name)


def _holds_bits(column: Column) -> bool:
    return are_bits(column.numbers[~np.isnan(column.numbers)])


def _images_and_labels(
    table: Table, inputs: tuple[int, ...] | None, target: int | None
) -> Choice | None:
    """If the table is a column of labels, first or last, and the pixels of an image."""
    used = [at for at, each in enumerate(table.columns) if each.kind not in ("set", "row number")]
    if len(used) - 1 not in SIDES:
        return None
    for label in (used[-1], used[0]) if target is None else (target,):
        pixels = tuple(at for at in used if at != label)
        rows = np.column_stack([table.columns[at].numbers for at in pixels])
        whole = rows[np.isfinite(rows).all(axis=1)]
        if (
            inputs in (None, pixels)
            and _holds_classes(table.columns[label], MOST_CLASSES)
            and image_side(whole, [table.names[at] for at in pixels])
        ):
            return Choice(pixels, label, "classes")
    return None


def _likeliest_target(table: Table, inputs: tuple[int, ...]) -> int:
    free = {
        at: column
        for at, column in enumerate(table.columns)
        if at not in inputs and column.kind not in ("set", "row number")
    }
    usable = [
        at
        for at, column in free.items()
        if column.kind != "empty" and not _REMARK_NAME.fullmatch(column.name)
    ]
    if not usable:
        raise InputError("No column is left to be the target.")
    last = usable[-1]
    numbers = [at for at in usable if free[at].kind == "number"]
    named = [at for at in free if CLASS_NAME.fullmatch(free[at].name)]
    named += [at for at in free if _TARGET_NAME.fullmatch(free[at].name)]
    classes = [at for at in usable if _holds_classes(free[at])]
    # A few whole numbers in mid-table are likelier a count or a year than a label.
    labels = [at for at in classes if at == last]
    labels += [at for at in classes if free[at].kind == "text"]
    labels += [at for at in classes if at == usable[0] and len(usable) > 2]
    if named or labels:
        return (named or labels)[0]
    # Repeated words in the last column are labels even if there are too many, or only one.
    words = free[last].kind == "text" and len(set(free[last].cells)) < len(table.lines)
    one_number = len(numbers) + len(inputs) < 2
    measured = [at for at in numbers if _is_measurement(free[at])]
    return last if words or one_number or not numbers else (measured or numbers)[-1]


def _is_measurement(column: Column) -> bool:
    """Not dates written as 20010601, nor too large or small to use, as Unix times are."""
    known = column.numbers[~np.isnan(column.numbers)]
    if (known < 18_000_000).any():  # Spares a long column the slow divisions.
        return not size_fault(known)
    year, month, day = known // 10_000, known // 100 % 100, known % 100
    in_calendar = (year >= 1800) & (year < 2200) & (month >= 1) & (month <= 12)
    are_dates = (in_calendar & (day >= 1) & (day <= 31) & (day % 1 == 0)).all()
    return not (are_dates or size_fault(known))


def _holds_classes(column: Column, most: int = MOST_GUESSED_CLASSES) -> bool:
    known = column.numbers[~np.isnan(column.numbers)]
    if column.kind != "text" and (known != known.round()).any():
        return False
    cells = [cell for cell in class_cells(column) if cell]
    count = len(set(cells))
    if not 2 <= count <= most:
        return False
    if column.kind == "text":
        return True
    is_binary = count == 2 and set(known.tolist()) <= {-1, 0, 1}
    return is_binary or 2 * count <= len(cells) + 1


def _task(column: Column) -> Task:
    if column.kind != "number" or _holds_classes(column):
        return "classes"
    few = len(set(class_cells(column)) - {""}) <= MOST_CLASSES
    return "classes" if few and CLASS_NAME.fullmatch(column.name) else "fit"
