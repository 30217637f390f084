"""LMS over many independent signals at once, for the learning curve that theory speaks of."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from simulator.core.arrays import Vector
from simulator.core.filters import Filter
from simulator.core.network import Network
from simulator.core.propagation import Sweep
from simulator.core.state import LARGEST_WEIGHT, State

RUNS = 50
_realise = lru_cache(maxsize=2)(Filter.realise)


@dataclass(frozen=True, eq=False)
class Ensemble:
    """A value per sample. Each error is taken before that sample's update."""

    errors: Vector  # Of the student's own run; NaN before its record begins.
    mean_square: Vector  # Over all the runs; NaN once they have diverged.


def ensemble(settings: Filter, edits: Sequence[State]) -> Ensemble:
    """Every run follows the rates of a timeline's `edits`; the first is that timeline's own."""
    lines, desired = _realise(settings, RUNS)
    first, edited_at = edits[0], {edit.progress.steps: edit for edit in edits}
    # One layer holds all the runs: neuron r is run r's filter, and learns from column r alone.
    network = Network((settings.taps, RUNS), "linear", "linear")
    sweep = Sweep(network, np.zeros(network.size), RUNS, "squared")
    [filters], inputs = sweep.layers, np.zeros((1 + settings.taps, RUNS))  # With no bias input.
    deltas = np.zeros((RUNS, RUNS))
    errors = np.empty((settings.samples, RUNS))
    rate = first.problem.training.rate
    with np.errstate(all="ignore"):
        for n, (x, d) in enumerate(zip(lines.swapaxes(0, 1), desired.T, strict=True)):
            if edit := edited_at.get(n):
                rate = edit.problem.training.rate
                filters[: 1 if n else RUNS] = edit.weights
            inputs[1:] = x.T
            errors[n] = d - sweep.forward(inputs).diagonal()
            np.fill_diagonal(deltas, errors[n])
            sweep.backward(inputs, deltas)
            sweep.weights += rate * sweep.pull
        errors[~(abs(errors) < LARGEST_WEIGHT)] = np.nan
    own = errors[:, 0].copy()
    own[: first.progress.steps] = np.nan
    return Ensemble(own, (errors**2).mean(axis=1))
