"""The rate and batch with which each optimiser trains a network, as measured on the presets.

The page moves to them when the optimiser changes, unless the student has chosen a rate.
"""

from dataclasses import replace
from typing import Any

from simulator.core.changes import too_large_to_solve, with_settings
from simulator.core.optimisers import OPTIMISERS
from simulator.core.problem import Problem
from simulator.core.state import State

_SMALL_BATCH = 10
# With a batch of 1 and a squashed output, a batch of 1 and a linear output, and a larger batch.
_RATES = {
    "descent": (0.05, 0.02, 0.1),
    "momentum": (0.005, 0.002, 0.02),
    "adam": (0.01, 0.003, 0.01),
}
_WIDE_RATE, _WIDE = 0.003, 64  # Adam's, past this many hidden neurons, which more would saturate.


def usual_rate(problem: Problem) -> float | None:
    """None for an optimiser that takes no rate."""
    name, model = problem.training.optimiser, problem.model
    if name not in _RATES:
        return None
    if name == "adam" and sum(model.hidden) > _WIDE:
        return _WIDE_RATE
    return _RATES[name][2 if problem.training.batch != 1 else model.output == "linear"]


def following(state: State, changes: dict[str, Any], preset_rate: float) -> dict[str, Any]:
    """What else to change so that the network still learns after `changes`."""
    old, also = state.problem, dict[str, Any]()
    solved = OPTIMISERS[old.training.optimiser].solves
    shape = {key[6:]: changes[key] for key in ("model.hidden", "model.features") if key in changes}
    no_squares = solved and changes.get("training.loss", "squared") != "squared"
    if no_squares or too_large_to_solve(old, replace(old.model, **shape)):
        also["training.optimiser"] = "adam"
    elif solved and changes.get("training.batch", "all") != "all":
        also["training.optimiser"] = "descent"
    name = (also | changes).get("training.optimiser", old.training.optimiser)
    if OPTIMISERS[name].solves:
        return also
    if solved and "training.batch" not in changes:
        also["training.batch"] = _SMALL_BATCH
    new = with_settings(state, changes | also).problem
    rate, was, wanted = old.training.rate, usual_rate(old), usual_rate(new)
    if name != old.training.optimiser:
        follows = solved or rate in {was, preset_rate}
    else:  # A rate that stays put makes for a fair comparison, so it only ever falls.
        follows = rate == was and (wanted or rate) < rate and bool(shape or new.batch_size == 1)
    return also | ({"training.rate": wanted} if follows and wanted != rate else {})


def in_small_batches(state: State) -> dict[str, Any]:
    """For a preset that expects a solver, when another optimiser has come along to it."""
    batch = {"training.batch": _SMALL_BATCH}
    return batch | {"training.rate": usual_rate(with_settings(state, batch).problem)}
