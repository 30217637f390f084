"""One number for how well a network does, whether it sorts into classes or fits numbers."""

from functools import lru_cache

import numpy as np

from simulator.core.model.state import State


def quality(state: State, *, test: bool = False) -> float | None:
    """Accuracy from 0 to 1; for numbers to fit, R²: the share of their variance explained.

    None without points, or where the targets are all alike and so have no variance to explain.
    """
    score = state.test if test else state.train
    if score is None:
        return None
    return _explained(state, test=test) if score.accuracy is None else score.accuracy


@lru_cache(maxsize=256)
def _explained(state: State, *, test: bool) -> float | None:
    rows = state.problem.test if test else state.problem.train
    spread = np.ptp(rows.targets, axis=0).max()
    if not spread:
        return None
    outputs = state.outputs(rows)
    with np.errstate(over="ignore"):  # In units of the spread, since tiny numbers square to zero.
        errors = (rows.targets - outputs) / spread
        missed = float((errors * errors).sum()) / len(rows)
    return 1 - missed / float((rows.targets / spread).var(axis=0).sum())
