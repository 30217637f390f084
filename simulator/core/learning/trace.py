"""The working of one step: the very values that the trainer used, kept to be shown."""

from dataclasses import dataclass

from simulator.core.arrays import Indices, Matrix, Vector
from simulator.core.model.state import State


@dataclass(frozen=True, eq=False)
class Trace:
    """Matrices have a column per example of the batch. Lists have an entry per layer.

    A classic surface has no neurons, so its sums, outputs and deltas are empty.
    """

    before: State
    after: State
    rows: Indices  # The batch, as positions among the training rows.
    rate: float
    inputs: list[Matrix]  # What each layer received, under a row of ones.
    sums: list[Matrix]
    outputs: Matrix
    targets: Matrix
    errors: Matrix
    deltas: list[Matrix]
    downhill: Vector  # −g, after the mean or sum and any penalty.

    @property
    def change(self) -> Vector:
        return self.after.weights - self.before.weights

    @property
    def share(self) -> float:
        """What one example counts for in the batch."""
        return self.before.problem.training.share(len(self.rows))

    def pull(self, start: int, stop: int) -> Vector:
        """Σ δ × input over some of the batch's examples, for the weights that learn."""
        pull = self.downhill.copy()
        views = self.before.problem.network.layers(pull)
        for view, delta, inputs in zip(views, self.deltas, self.inputs, strict=True):
            view[:] = delta[:, start:stop] @ inputs[:, start:stop].T
        return pull * self.before.free
