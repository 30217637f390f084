"""Who won a race: how soon each run came as low as the best of them."""

import math
from collections.abc import Sequence

from simulator.core.state import State

FINISH = 0.9999  # The share of the deepest fall that counts as having arrived.


def arrivals(runs: Sequence[Sequence[State]]) -> list[State | None]:
    """For each run, its first state past the finishing line, if it has one."""
    losses = [[state.train.loss if state.train else math.inf for state in run] for run in runs]
    start, lowest = max(run[0] for run in losses), min(min(run) for run in losses)
    line = start - FINISH * (start - lowest) if lowest < start else -math.inf
    return [
        next((state for state, loss in zip(run, heights, strict=True) if loss <= line), None)
        for run, heights in zip(runs, losses, strict=True)
    ]
