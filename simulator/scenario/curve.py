"""Format 1's `curve` section: the learning curve that led to a saved state."""

from typing import Any

from simulator.core.declaration import Setting
from simulator.core.errors import InputError
from simulator.core.model.state import Progress, Reading, Score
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


def _reading(row: dict[str, Any]) -> Reading:
    scores = [[row[f"{part}_{name}"] for name in _SCORE] for part in _SETS]
    train, test = (None if None in score[:2] else Score(*score) for score in scores)
    progress = Progress(steps=row["steps"], updates=row["updates"], cost=row["cost"])
    return Reading(row["epoch"], progress, train, test)
