"""The points as the last hidden layer passes them on, laid flat so that they can be drawn."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from simulator.core.analysis.diagnosis import examined
from simulator.core.arrays import Array, Matrix, Vector
from simulator.core.model.state import State

_NO_SCORES = np.empty((0, 3))


@dataclass(frozen=True, eq=False)
class HiddenSpace:
    """Two directions through the last hidden layer's outputs, along which the output is linear.

    `kind` says which: the layer's two "neurons" themselves; the output's "sum" and the widest
    spread that it leaves out; or, for several outputs, a "compass" with a bearing for each.
    """

    kind: str
    directions: Matrix  # Two rows, each an offset and then a weight for each neuron.
    places: Matrix  # Of the examined training points.
    # A row (c, a, b) for each class: the largest c + ax + by wins. No rows if the place alone does
    # not settle the answer, as when four classes or more are seen along only two directions.
    scores: Matrix

    @classmethod
    def of(cls, state: State) -> "HiddenSpace":
        """There must be a hidden layer and training points."""
        problem, weights = state.problem, state.layers[-1]
        inputs = problem.train.inputs[examined(problem.train)]
        signals = problem.respond(state.weights, inputs).signals[-1]
        if len(weights) == 1:  # As two classes' sums: the low one's is where the answer turns.
            turn = np.zeros_like(weights)
            turn[0, 0] = (problem.data.low + 1) / 2 if problem.model.output == "linear" else 0
            weights = np.vstack([turn, weights])
        if len(signals) == 3:
            kind, directions, scores = "neurons", np.eye(3)[1:], weights
        elif len(weights) > 2:
            angles = 2 * np.pi * np.arange(len(weights)) / len(weights)
            bearings = np.array([np.sin(angles), np.cos(angles)])
            kind, directions = "compass", bearings @ weights
            scores = np.column_stack([np.zeros(3), bearings.T]) if len(weights) == 3 else _NO_SCORES
        else:
            lead = weights[1] - weights[0]
            kind, directions = "sum", np.array([lead, _widest_rest(signals, lead)])
            scores = np.array([[0.0, 0, 0], [0, 1, 0]])
        places = (directions @ signals).T
        return cls(kind, directions, places, scores if problem.data.classes else _NO_SCORES)

    def boundary(self, reach: float) -> Matrix:
        """Segments (x0, y0, x1, y1) where two classes tie for the lead, out to `reach`."""
        segments = []
        for pair in combinations(range(len(self.scores)), 2):
            gap = self.scores[pair[0]] - self.scores[pair[1]]
            if not (size := np.hypot(*gap[1:])):
                continue
            foot, along = -gap[0] / size * gap[1:] / size, np.array([-gap[2], gap[1]]) / size
            # Along the tie, the pair's lead over each other class is ahead + t × gain.
            leads = self.scores[pair[0]] - np.delete(self.scores, pair, axis=0)
            ahead, gain = leads[:, 0] + leads[:, 1:] @ foot, leads[:, 1:] @ along
            start = (-ahead[gain > 0] / gain[gain > 0]).max(initial=-reach)
            end = (-ahead[gain < 0] / gain[gain < 0]).min(initial=reach)
            if start < end and (ahead[gain == 0] >= 0).all():
                segments.append([*foot + start * along, *foot + end * along])
        return np.array(segments).reshape(-1, 4)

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
