"""LMS over many independent signals at once, for the learning curve that theory speaks of."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from simulator.core.arrays import Vector
from simulator.core.filters import Filter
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
    weights = np.zeros((RUNS, settings.taps))
    errors = np.empty((settings.samples, RUNS))
    rate = first.problem.training.rate
    with np.errstate(all="ignore"):
        for n, (x, d) in enumerate(zip(lines.swapaxes(0, 1), desired.T, strict=True)):
            if edit := edited_at.get(n):
                rate = edit.problem.training.rate
                weights[: 1 if n else RUNS] = edit.weights[1:]
            e = errors[n] = d - (weights * x).sum(axis=1)
            weights += (rate * e)[:, None] * x
        errors[~(abs(errors) < LARGEST_WEIGHT)] = np.nan
    own = errors[:, 0].copy()
    own[: first.progress.steps] = np.nan
    return Ensemble(own, (errors**2).mean(axis=1))
