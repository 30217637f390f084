"""Who won a race: how soon each run came as low as the best of them."""

import math
from collections.abc import Sequence

from simulator.core.problem import Problem
from simulator.core.state import State
from simulator.core.surfaces import SURFACES

FINISH = 0.9999  # The share of the deepest fall that counts as having arrived.


def has_bottom(problem: Problem) -> bool:
    return not problem.on_surface or SURFACES[problem.training.surface].lowest is not None


def arrivals(runs: Sequence[Sequence[State]]) -> list[State | None]:
    """For each run, its first state past the finishing line, if it has one."""
    losses = [[state.train.loss if state.train else math.inf for state in run] for run in runs]
    start, lowest = max(run[0] for run in losses), min(min(run) for run in losses)
    has_finish = lowest < start and has_bottom(runs[0][-1].problem)
    line = start - FINISH * (start - lowest) if has_finish else -math.inf
    return [
        next((state for state, loss in zip(run, heights, strict=True) if loss <= line), None)
        for run, heights in zip(runs, losses, strict=True)
    ]
