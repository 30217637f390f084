"""The settings that each chapter starts from, which are also a scenario's defaults."""

from typing import Any

from simulator.core.data import Dataset
from simulator.core.declaration import within_section
from simulator.core.presets import PRESETS

_NETWORK = {
    "training.rule": "backprop",
    "model.output": "tanh",
    "training.rate": 0.05,
    "training.order": "shuffled",
    "view.speed": 3000.0,
}
DEFAULTS: dict[str, dict[str, Any]] = {
    "perceptron": {
        "training.rule": "perceptron",
        "model.output": "sign",
        "model.seed": 1217,  # Starts half wrong, with a mistake on the first point.
        "training.rate": 0.05,
    },
    "delta": {
        "training.rule": "delta",
        "model.output": "linear",
        "model.seed": 3,
        "training.rate": 0.05,
        "view.speed": 10.0,
    },
    "optimisers": {
        "training.rule": "delta",
        "model.output": "tanh",
        "model.seed": 3,
        "training.batch": "all",
        "training.rate": 0.3,
        "view.unit": "epoch",
    },
    "backprop": _NETWORK | {"model.hidden": (6,)},
    "pruning": _NETWORK
    | {
        "model.hidden": (16,),
        "training.optimiser": "adam",
        "training.batch": 20,
        "training.rate": 0.03,
        "view.unit": "epoch",
        "view.speed": 30.0,
    },
    "filter": {
        "training.rule": "delta",
        "model.output": "linear",
        "model.bias": "none",
        "model.start": "zero",
        "training.rate": 0.02,
        "training.stop_epochs": 1,
        "view.speed": 100.0,
    },
}


def defaults(chapter: str, section: str, preset: str | None = None) -> dict[str, Any]:
    """One section's starting values, with those that a preset asks of a network."""
    values = DEFAULTS[chapter]
    if preset and chapter == "backprop":
        values = values | dict(PRESETS[preset].backprop)
    return within_section(section, values)


def scales_preset(chapter: str, data: Dataset) -> bool:
    """A perceptron learns at any scale, and courses run it on presets as they stand."""
    if chapter == "perceptron" or not len(data):
        return False
    values = [data.inputs] if data.classes else [data.inputs, data.targets]
    return any(not 0.2 <= abs(block).max() <= 5 for block in values)
