"""The `state` section: what a run in progress holds beyond its settings and weights."""

from dataclasses import asdict, replace
from typing import Any

import numpy as np

from simulator.core.arrays import Vector
from simulator.core.data.features import Scale
from simulator.core.declaration import Setting
from simulator.core.errors import InputError
from simulator.core.learning.optimisers import OPTIMISERS
from simulator.core.model.problem import Problem
from simulator.core.model.state import STATUSES, Progress, State
from simulator.scenario.arrays import read_layers, read_matrix, write_layers
from simulator.scenario.neuron_numbers import read_numbers, write_numbers
from simulator.scenario.sections import AMOUNT, COUNT, checked_keys

PROGRESS = dict.fromkeys(("tick", "steps", "epochs", "cursor", "updates", "cuts"), COUNT) | {
    "cost": AMOUNT,
    "cycle_error": AMOUNT,
    "last_cycle_error": replace(AMOUNT, default=None),
    "flawless": Setting(True, "", ""),
    "chosen": replace(COUNT, default=None),
    "status": Setting("running", "", "", choices=dict.fromkeys(STATUSES, "")),
}
_SCALES = ("input_scale", "target_scale")
STATE_KEYS = (*PROGRESS, *_SCALES, "kept", "numbers", "memory", "best", "part")


def read_state(section: Any, start: State) -> tuple[State, int]:
    """The state, and how many parts of its next step are on show."""
    given = checked_keys("state", section, list(STATE_KEYS))
    problem, network = read_numbers("state", given, start.problem), start.problem.network
    for name in _SCALES:
        if name in given:
            scale = _read_scale(name, given[name], getattr(problem, name))
            problem = replace(problem, **dict[str, Any]({name: scale}))
    progress = read_progress({k: v for k, v in given.items() if k in PROGRESS}, problem)
    kept = read_layers("state.kept", given["kept"], network) != 0 if "kept" in given else start.kept
    best = read_layers("state.best", given["best"], network) if "best" in given else None
    memory = _read_memory(given.get("memory", {}), start)
    state = State(problem, np.where(kept, start.weights, 0.0), kept, memory, progress, best)
    return state, COUNT.check("state.part", given.get("part", 0))


def read_progress(given: dict[str, Any], problem: Problem | None = None) -> Progress:
    progress = Progress(**{k: PROGRESS[k].check(f"state.{k}", v) for k, v in given.items()})
    if problem and progress.cursor >= problem.steps_per_epoch:
        raise InputError("state.cursor is past the end of an epoch.")
    if problem and progress.chosen is not None and progress.chosen >= len(problem.train):
        raise InputError("state.chosen is not one of the training rows.")
    return progress


def write_state(state: State, part: int) -> dict[str, Any]:
    problem, network = state.problem, state.problem.network
    section = asdict(state.progress) | {"part": part} | write_numbers(problem)
    section["memory"] = {name: value.tolist() for name, value in state.memory.items()}
    if not state.kept.all():
        section["kept"] = write_layers(state.kept.astype(int), network)
    if state.best is not None:
        section["best"] = write_layers(state.best, network)
    for name in _SCALES:
        if scale := getattr(problem, name):
            section[name] = [scale.centre.tolist(), scale.spread.tolist()]
    return section


def _read_scale(name: str, rows: Any, measured: Scale | None) -> Scale:
    matrix = read_matrix(f"state.{name}", rows, largest=1e10)
    if not measured or matrix.shape != (2, len(measured.centre)) or (matrix[1] <= 0).any():
        raise InputError(
            f"state.{name} needs model.scaling, then a centre and a spread above 0 for each column."
        )
    return Scale(matrix[0], matrix[1])


def _read_memory(section: Any, start: State) -> dict[str, Vector]:
    optimiser = OPTIMISERS[start.problem.training.optimiser]
    given = checked_keys("state.memory", section, [*optimiser.remembers, *optimiser.counts])
    memory = {}
    for name, value in given.items():
        key = f"state.memory.{name}"
        if name in optimiser.counts:
            memory[name] = np.array(AMOUNT.check(key, value))
            continue
        [memory[name]] = read_matrix(key, [value])
        if len(value) != len(start.weights):
            raise InputError(f"{key} needs a number for each of the {len(start.weights)} weights.")
    return memory
