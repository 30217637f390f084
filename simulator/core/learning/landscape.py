"""The error E of a set of examples as a function of the weights: its height, slope and curve.

E is the mean or the sum of the examples' losses, as the batch change is, plus any penalty.
"""

from collections.abc import Iterator

import numpy as np

from simulator.core.arrays import Array, Mask, Matrix, Vector
from simulator.core.learning.regression import shortest_fit
from simulator.core.learning.sweep import Evaluation
from simulator.core.model.problem import Problem
from simulator.core.work import Work, finish

_CHUNK = 2000  # Examples whose Jacobian is held at once,
_PRODUCTS = (
    40_000_000  # or fewer, so that JᵀJ takes no more multiplications than this between pauses.
)


class Landscape:
    """Matrices cover all the weights, with zero rows and columns for those that are not `free`."""

    def __init__(self, problem: Problem, free: Mask, inputs: Array, targets: Array) -> None:
        """`inputs` and `targets` have a column per example."""
        self._problem, self._free, self._inputs, self._targets = problem, free, inputs, targets
        self._examples = inputs.shape[1]
        self._share = problem.training.share(self._examples)

    @classmethod
    def of(cls, problem: Problem, free: Mask) -> "Landscape":
        """Over all the training rows."""
        return cls(problem, free, problem.train.inputs.T, problem.train.targets.T)

    def error(self, weights: Vector) -> float:
        return finish(self.finding_error(weights))

    def gradient(self, weights: Array) -> Array:
        return finish(self.finding_gradient(weights))

    def hessian(self, weights: Vector) -> Matrix:
        return finish(self.finding_hessian(weights))

    def gauss_newton_matrix(self, weights: Vector) -> Matrix:
        return finish(self.finding_gauss_newton_matrix(weights))

    def finding_error(self, weights: Vector) -> Work[float]:
        loss = 0.0
        for done, sweep, x, d in self._parts(weights):
            if done:
                yield done
            with np.errstate(all="ignore"):
                loss += sweep.total_loss(x, d)
        return self._share * loss + penalty(self._problem, weights)

    def finding_gradient(self, weights: Array) -> Work[Array]:
        gradient = penalty_gradient(self._problem, weights)
        for done, sweep, x, d in self._parts(weights):
            if done:
                yield done
            with np.errstate(all="ignore"):
                sweep.learn(x, d, np.empty_like(sweep.outputs))
                gradient -= self._share * sweep.pull
        return gradient * self._free

    def finding_hessian(self, weights: Vector) -> Work[Matrix]:
        """Exact, by the complex step: Im g(w + ihe)/h is a derivative with nothing subtracted."""
        if (known := self._problem.objective.known_hessian(weights)) is not None:
            return self._with_penalty(known)
        step, nudged, free = 1e-30, weights.astype(complex), np.flatnonzero(self._free)
        hessian = np.zeros((len(weights), len(weights)))
        for start in range(0, self._examples, _CHUNK):
            x, d = (rows[:, start : start + _CHUNK] for rows in (self._inputs, self._targets))
            sweep = self._problem.sweep(nudged, x.shape[1])
            errors = np.empty_like(sweep.outputs)
            for count, index in enumerate(free, 1):
                nudged[index] += step * 1j
                with np.errstate(all="ignore"):
                    sweep.learn(x, d, errors)
                    hessian[index] -= sweep.pull.imag / step
                nudged[index] = weights[index]
                yield (start + x.shape[1] * count / len(free)) / self._examples
        return self._with_penalty(self._share * (hessian + hessian.T) / 2)

    def finding_gauss_newton_matrix(self, weights: Vector) -> Work[Matrix]:
        """JᵀJ: the Hessian of the squared error without its terms in the residuals."""
        matrix = np.zeros((len(weights), len(weights)))
        at_once = min(max(_PRODUCTS // matrix.size, 100), _CHUNK)
        for done, jacobian in jacobians(self._problem, weights, self._inputs, at_once):
            with np.errstate(all="ignore"):
                matrix += jacobian.T.dot(jacobian)
            yield done
        return self._with_penalty(self._share * matrix)

    def _parts(self, weights: Array) -> Iterator[tuple[float, Evaluation, Array, Array]]:
        """Each with the fraction of the examples that came before it."""
        for some, sweep in self._problem.sweeps(weights, self._examples):
            yield some.start / self._examples, sweep, self._inputs[:, some], self._targets[:, some]

    def _with_penalty(self, matrix: Matrix) -> Matrix:
        matrix = matrix + np.diag(self._problem.training.l2 * ~self._problem.network.is_bias)
        return np.where(np.outer(self._free, self._free), matrix, 0.0)


def jacobians(
    problem: Problem, weights: Vector, inputs: Array, at_once: int
) -> Iterator[tuple[float, Matrix]]:
    """∂y/∂w for one output and a few columns of `inputs` at a time, with the fraction done."""
    for start in range(0, inputs.shape[1], at_once):
        some = inputs[:, start : start + at_once]
        sweep = problem.sweep(weights, some.shape[1])
        for output in range(problem.network.sizes[-1]):
            with np.errstate(all="ignore"):
                jacobian = sweep.jacobian(some, output)
            yield start / inputs.shape[1], jacobian


def penalty(problem: Problem, weights: Vector) -> float:
    training, penalised = problem.training, weights[~problem.network.is_bias]
    if not (training.l1 or training.l2):
        return 0.0
    return float(training.l1 * abs(penalised).sum() + training.l2 / 2 * penalised.dot(penalised))


def penalty_gradient(problem: Problem, weights: Array) -> Array:
    """λw for L2 and λ sgn(w) for L1, sparing the biases."""
    gradient = problem.training.l2 * weights
    if isinstance(problem.training.l1, np.ndarray) or problem.training.l1:  # Or one for each run.
        gradient += problem.training.l1 * np.sign(weights.real)
    gradient.T[problem.network.is_bias] = 0
    return gradient


def least_squares(problem: Problem, weights: Vector, free: Mask, ridge: float = 0.0) -> Vector:
    """w = X⁺d for a linear layer, the shortest if several fit; fixed weights stay."""
    inputs, best = problem.train.inputs, weights.copy()
    [neurons], [frees] = problem.network.layers(best), problem.network.layers(free)
    for neuron, moves, targets in zip(neurons, frees, problem.train.targets.T, strict=True):
        rest = targets - inputs[:, ~moves] @ neuron[~moves]
        columns = inputs[:, 1:][:, moves[1:]]
        neuron[moves] = shortest_fit(columns, rest, bias=bool(moves[0]), ridge=ridge)
    return best
