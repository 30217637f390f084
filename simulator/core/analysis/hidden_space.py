"""The points as the last hidden layer passes them on, laid flat so that they can be drawn."""

from dataclasses import dataclass

import numpy as np

from simulator.core.analysis.diagnosis import examined
from simulator.core.arrays import Array, Matrix, Vector
from simulator.core.state import State


@dataclass(frozen=True, eq=False)
class HiddenSpace:
    """Two directions through the last hidden layer's outputs, along which the output is linear.

    `kind` says which: the layer's two "neurons" themselves; the output's "sum" and the widest
    spread that it leaves out; or, for several outputs, a "compass" with a bearing for each.
    """

    kind: str
    directions: Matrix  # Two rows, each an offset and then a weight for each neuron.
    places: Matrix  # Of the examined training points.
    divider: Vector | None  # (c, a, b), where c + ax + by = 0 separates two classes.

    @classmethod
    def of(cls, state: State) -> "HiddenSpace":
        """There must be a hidden layer and training points."""
        problem, weights = state.problem, state.layers[-1]
        inputs = problem.train.inputs[examined(problem.train)]
        signals = problem.respond(state.weights, inputs).signals[-1]
        lead = weights[-1] - weights[0] if len(weights) > 1 else weights[0]
        if len(signals) == 3:
            kind, directions, divider = "neurons", np.eye(3)[1:], lead.copy()
        elif len(weights) > 2:
            angles = 2 * np.pi * np.arange(len(weights)) / len(weights)
            bearings = np.array([np.sin(angles), np.cos(angles)])
            kind, directions, divider = "compass", bearings @ weights, np.zeros(3)
        else:
            kind, divider = "sum", np.array([0.0, 1, 0])
            directions = np.array([lead, _widest_rest(signals, lead)])
        if problem.model.output == "linear" and len(weights) == 1:
            divider[0] -= (problem.data.low + 1) / 2
        places = (directions @ signals).T
        return cls(kind, directions, places, divider if problem.data.classes == 2 else None)

    def flatten(self, hidden: Array) -> Array:
        """From [neuron, ...] to [x or y, ...]."""
        flat = self.directions[:, 1:] @ hidden.reshape(len(hidden), -1) + self.directions[:, :1]
        return flat.reshape(2, *hidden.shape[1:])


def _widest_rest(signals: Matrix, lead: Vector) -> Vector:
    """Close to the first principal direction of what the sum along `lead` does not explain.

    A few turns of the power method from a fixed start: unlike an exact eigenvector, the result
    does not flip from one frame to the next.
    """
    mean = signals[1:].mean(axis=1)
    centred = signals[1:] - mean[:, None]
    covariance = centred @ centred.T
    covariance /= abs(covariance).max() or 1
    along = covariance @ lead[1:]
    explained = np.outer(lead[1:], along) / (lead[1:] @ along or 1)
    rest, direction = covariance - covariance @ explained, np.ones(len(mean))
    for _ in range(4):
        direction = rest @ direction
        direction /= np.linalg.norm(direction) or 1
    direction -= explained @ direction
    return np.concatenate([[-direction @ mean], direction])
