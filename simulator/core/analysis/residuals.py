"""How far a network's output is from each point's target."""

import numpy as np

from simulator.core.arrays import Indices, Vector
from simulator.core.model.state import State


def residuals(state: State, rows: Indices, output: int) -> tuple[Vector, Vector]:
    """e = d − y at some rows of the data, and e as a share of a usual target's size."""
    problem, data = state.problem, state.problem.data
    targets = data.targets[rows, output]
    errors = targets - problem.predict(state.weights, data.inputs[rows])[:, output]
    usual = 1.0 if data.classes else np.ptp(targets) / 2 or 1.0
    with np.errstate(over="ignore"):  # Tiny targets make any miss a huge share.
        return errors, np.nan_to_num(errors / usual)
