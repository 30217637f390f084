"""What an optimiser sees from where it stands: slope, curvature, and the step it will take."""

from functools import cached_property, lru_cache

import numpy as np

from simulator.core.analysis.bowl import rate_limits
from simulator.core.analysis.contours import conics
from simulator.core.analysis.error_grid import Axes
from simulator.core.arrays import Matrix, Vector
from simulator.core.learning.landscape import Landscape
from simulator.core.learning.next_trace import next_trace
from simulator.core.learning.optimisers import OPTIMISERS
from simulator.core.learning.timeline import Timeline
from simulator.core.learning.trace import Trace
from simulator.core.model.state import State
from simulator.core.time_limit import outcome
from simulator.core.work import Work

_MOST_WORK = 1_000_000  # Points × weights², beyond which curvature is not worked out for show.
_LEVEL, _PLATEAU, _FLAT = 1e-6, 1e-4, 1e-10


class NextStep:
    """Vectors and matrices cover all the weights, with zeros for those that do not learn."""

    def __init__(self, state: State) -> None:
        self.state, self._training = state, state.problem.training
        self.landscape = Landscape.of(state.problem, state.free)

    @property
    def is_quick(self) -> bool:
        """Whether the matrices can be found for every frame."""
        size = len(self.state.weights)
        return max(len(self.state.problem.train), 1000) * size**2 <= _MOST_WORK

    @cached_property
    def step(self) -> Trace | None:
        """The next step, as the trainer will take it. None if it would diverge."""
        return next_trace(self.state)

    @cached_property
    def error(self) -> float:
        return self.error_at(self.state.weights)

    @cached_property
    def gradient(self) -> Vector:
        with np.errstate(all="ignore"):
            return outcome(self._finding_gradient)

    def _finding_gradient(self) -> Work[Vector]:
        return self.landscape.finding_gradient(self.state.weights)

    @cached_property
    def hessian(self) -> Matrix:
        with np.errstate(all="ignore"):  # A saturated neuron overflows where its slope is 0.
            return np.nan_to_num(self.landscape.hessian(self.state.weights))

    @cached_property
    def gauss_newton_matrix(self) -> Matrix:
        with np.errstate(all="ignore"):
            return self.landscape.gauss_newton_matrix(self.state.weights)

    def jacobian(self, rows: int, output: int = 0) -> Matrix:
        """J = ∂e/∂w for the first few errors of one output."""
        problem = self.state.problem
        inputs = problem.train.inputs[:rows].T
        with np.errstate(all="ignore"):
            return -problem.sweep(self.state.weights, inputs.shape[1]).jacobian(inputs, output)

    @cached_property
    def eigenvalues(self) -> Vector:
        """Of H over the weights that learn, least first."""
        free = self.state.free
        values = np.linalg.eigvalsh(self.hessian[np.ix_(free, free)])
        return np.where(abs(values) > _FLAT * abs(values).max(initial=0), values, 0.0)

    @property
    def is_level(self) -> bool:
        return bool(abs(self.gradient).max() < _LEVEL)

    @property
    def is_at_rest(self) -> bool:
        """Level ground is not enough: momentum crosses it, and too high a rate leaves it."""
        if not (self.is_level and self.step):
            return self.is_level
        limits = rate_limits(self.state)
        grows = limits and limits.regime(self.step.rate) == 2 and self.step.change.any()
        return not (grows or _moves(self.step))

    @property
    def distance_to_flat_point(self) -> float:
        """The length of Newton's step, H⁺g. On a fading slope it is long, however small g is."""
        free = self.state.free
        step = np.linalg.lstsq(self.hessian[np.ix_(free, free)], self.gradient[free], _FLAT)[0]
        return float(abs(step).max(initial=0))

    @property
    def shape(self) -> str:
        """bowl, saddle or hill; trough if flat some way, and plateau if flat every way."""
        values = self.eigenvalues
        if abs(values).max(initial=0) < _PLATEAU and abs(self.gradient).max() < _PLATEAU:
            return "plateau"
        if values[0] < 0:
            return "saddle" if values[-1] > 0 else "hill"
        return "bowl" if values[0] > 0 else "trough"

    @property
    def damping(self) -> float:
        """The δ of the next step, which Levenberg-Marquardt finds for itself."""
        found = self.step.after.memory if self.step else {}
        return float(found.get("used", self._training.damping))

    @cached_property
    def model(self) -> Matrix | None:
        """The curvature of the quadratic whose flat point the optimiser steps to, if it has one."""
        optimiser = OPTIMISERS[self._training.optimiser]
        if not optimiser.solves:
            return None
        matrix = self.gauss_newton_matrix if optimiser.needs_squares else self.hessian
        return matrix + self.damping * np.diag(self.state.free)

    def model_contours(self, axes: Axes) -> Matrix:
        """Segments along level lines of the model over two weights, one of them through here.

        The other weights are at their flat point in the model (a Schur complement), so that the
        lines are centred where the step lands. There are none if the model is flat some way.
        """
        model, shown = self.model, list(axes)
        if model is None or not self.step:
            return np.empty((0, 4))
        rest = [k for k in np.flatnonzero(self.state.free).tolist() if k not in axes]
        curve, link = model[np.ix_(shown, shown)], model[np.ix_(shown, rest)]
        if rest:
            curve = curve - link @ np.linalg.pinv(model[np.ix_(rest, rest)]) @ link.T
        centre, change = self.step.after.weights[shown], self.step.change[shown]
        return conics(curve, centre, change @ curve @ change * np.array([1, 0.3, -0.3, -1]))

    def along(self, change: Vector, shares: Vector) -> tuple[Vector, Vector]:
        """E at each share of a change, and what the model (or else the slope) expects there."""
        curve = 0.0 if self.model is None else change @ self.model @ change
        expected = self.error + shares * (self.gradient @ change + shares * curve / 2)
        true = [self.error_at(self.state.weights + share * change) for share in shares]
        return np.array(true), expected

    def error_at(self, weights: Vector) -> float:
        with np.errstate(all="ignore"):
            return self.landscape.error(weights)


@lru_cache(maxsize=4)
def next_step(state: State) -> NextStep:
    """For a state with training points."""
    return NextStep(state)


def has_come_to_rest(timeline: Timeline, *, at_a_glance: bool) -> bool:
    """`at_a_glance` works nothing out while the last step still moved, and so is a step late."""
    if not timeline.can_step:
        return True
    if timeline.edits[-1].progress.tick > timeline.tick:  # An edit is still to be redone.
        return False
    if at_a_glance and (trace := timeline.trace) and _moves(trace):
        return False
    return next_step(timeline.state).is_at_rest


def _moves(step: Trace) -> bool:
    return bool(abs(step.change).max() >= _LEVEL)
