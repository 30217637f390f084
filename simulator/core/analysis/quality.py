"""One number for how well a network does, whether it sorts into classes or fits numbers."""

from functools import lru_cache

from simulator.core.state import State


def quality(state: State, *, test: bool = False) -> float | None:
    """Accuracy from 0 to 1; for numbers to fit, R²: the share of their variance explained."""
    score = state.test if test else state.train
    if score is None:
        return None
    return _explained(state, test=test) if score.accuracy is None else score.accuracy


@lru_cache(maxsize=256)
def _explained(state: State, *, test: bool) -> float:
    rows = state.problem.test if test else state.problem.train
    errors = rows.targets - state.problem.respond(state.weights, rows.inputs).outputs.T
    variance = float(rows.targets.var(axis=0).sum()) or 1.0
    return 1 - float((errors * errors).sum()) / len(rows) / variance
