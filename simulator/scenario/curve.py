"""The `curve` section: the learning curve that led to a saved state, a list for each column."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from simulator.core.declaration import Setting
from simulator.core.errors import InputError
from simulator.core.state import Progress, Reading, Score, State
from simulator.scenario.arrays import shortened
from simulator.scenario.sections import AMOUNT, COUNT, checked_keys

MOST_READINGS = 80
_PLACE = {"epoch": AMOUNT, "steps": COUNT, "updates": COUNT, "cost": AMOUNT}
_SCORE = {
    "rows": Setting(None, "", "", bounds=(1, 10**9), whole=True),
    "loss": Setting(None, "", "", bounds=(-1e300, 1e300)),
    "mistakes": Setting(None, "", "", bounds=(0, 10**9), whole=True),
}
_SETS = ("train", "test")
_COLUMNS = _PLACE | {f"{part}_{name}": kind for part in _SETS for name, kind in _SCORE.items()}


def read_curve(section: Any) -> tuple[Reading, ...]:
    given = checked_keys("curve", section, list(_COLUMNS))
    epochs = given.get("epoch", [])
    count = len(epochs) if isinstance(epochs, list) else 0
    columns = {}
    for name, kind in _COLUMNS.items():
        values = given.get(name, [kind.default] * count)
        if not isinstance(values, list) or len(values) != count or count > MOST_READINGS:
            raise InputError(
                f"curve.{name} must be a list as long as curve.epoch, of up to {MOST_READINGS}."
            )
        columns[name] = [kind.check(f"Each of curve.{name}", value) for value in values]
    rows = zip(*columns.values(), strict=True)
    return tuple(_reading(dict(zip(columns, row, strict=True))) for row in rows)


def write_curve(curve: Sequence[State | Reading]) -> dict[str, list[Any]]:
    """Evenly spread samples, and the one with the best test loss."""
    count = len(curve) if len(curve) <= MOST_READINGS else MOST_READINGS - 1
    chosen = set(np.linspace(0, len(curve) - 1, count).round().astype(int).tolist())
    tests = {index: sample.test.loss for index, sample in enumerate(curve) if sample.test}
    chosen.add(min(tests, key=tests.__getitem__, default=0))
    rows = [_row(curve[index]) for index in sorted(chosen)]
    columns = {name: [row.get(name) for row in rows] for name in _COLUMNS}
    return {name: values for name, values in columns.items() if set(values) != {None}}


def _reading(row: dict[str, Any]) -> Reading:
    scores = [[row[f"{part}_{name}"] for name in _SCORE] for part in _SETS]
    train, test = (None if None in score[:2] else Score(*score) for score in scores)
    progress = Progress(steps=row["steps"], updates=row["updates"], cost=row["cost"])
    return Reading(row["epoch"], progress, train, test)


def _row(sample: State | Reading) -> dict[str, Any]:
    progress = sample.progress
    row: dict[str, Any] = {"epoch": round(sample.epoch, 5), "cost": shortened(progress.cost)}
    row |= {"steps": progress.steps, "updates": progress.updates}
    for part, score in zip(_SETS, (sample.train, sample.test), strict=True):
        if score and abs(score.loss) < 1e299:
            values = score.rows, shortened(score.loss), score.mistakes
            row |= {f"{part}_{name}": value for name, value in zip(_SCORE, values, strict=True)}
    return row
