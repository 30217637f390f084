"""One update: present a batch, find the way downhill, move the weights."""

from dataclasses import dataclass
from functools import cached_property
from math import sqrt

import numpy as np

from simulator.core.arrays import Array, Indices, Matrix, Vector
from simulator.core.code import Code
from simulator.core.learning.blocks import SweepInBlocks
from simulator.core.learning.dropout import Dropout
from simulator.core.learning.landscape import Landscape, least_squares, penalty_gradient
from simulator.core.learning.layers import TIE
from simulator.core.learning.optimisers import Change, Memory
from simulator.core.learning.passes import LONG, Passes
from simulator.core.learning.rules import descend
from simulator.core.learning.sweep import Evaluation, Learn
from simulator.core.model.objectives import sweep_for
from simulator.core.model.state import LARGEST_WEIGHT, State, score

_POCKET_ROWS = 3000  # With more rows, the best line is looked for once an epoch, not each update.
_FEWEST_UNWATCHED, _MOST_UNWATCHED = 6, 8000  # Steps, and the numbers in all their changes.


@dataclass(slots=True)
class Batch:
    """Examples, a column each, and all that a step on them needs."""

    sweep: Evaluation | SweepInBlocks
    learn: Learn  # These two are the sweep's, and are quicker to reach here.
    pull: Array
    inputs: Array
    targets: Array
    errors: Array
    scale: Array | None  # The mean's 1/N, and 0 for a weight that is held. None if all are 1.


class Update:
    """Steepest descent along the rule's pull. Changes `weights` in place.

    They may have a row for each of many runs, and a setting such as the rate may then be a column.
    """

    def __init__(self, state: State) -> None:
        self.problem, self.free = state.problem, state.free
        training = self.problem.training
        self.weights = state.weights.copy("K")
        self._downhill = np.zeros_like(self.weights)
        self.memory: Memory = {}
        self.best: Vector | None = None
        self.idle_steps = 0
        self.trial_cost = 0.0  # Of errors tried out in search of a step, beyond `cost`.
        self.set_rate(training.rate)
        self._penalised = _is_penalised(state)
        self.passes = Passes()
        self._sweeps: dict[int, tuple[Evaluation | SweepInBlocks, Array | None]] = {}
        model, share = self.problem.model, self.problem.dropout
        self._dropout = Dropout(share, model.hidden, model.seed) if share else None

    @property
    def downhill(self) -> Vector:
        """−g, as the last step found it."""
        return self._downhill

    def set_rate(self, rate: Array | float) -> None:
        self.rate = np.array(rate)

    def load(self, state: State) -> None:
        self.weights[:] = state.weights
        self.memory, self.best = dict(state.memory), state.best
        self.idle_steps, self.trial_cost = state.progress.steps - state.progress.updates, 0.0
        if self._dropout:
            self._dropout.step = state.progress.steps

    def batch(self, inputs: Matrix, targets: Matrix, errors: Matrix) -> Batch:
        """Prepare rows for `apply`, which may be called on them again and again."""
        count = inputs.shape[-2]
        if count not in self._sweeps:
            scale = self.free * self.problem.training.share(count)
            needed = None if (scale == 1).all() else scale
            self._sweeps[count] = self._sweep_for(count), needed
        sweep, scaling = self._sweeps[count]
        if self._dropout:
            sweep.factors = self._dropout.factors
        learn = self._dropout.before(sweep.learn) if self._dropout else sweep.learn
        return Batch(sweep, learn, sweep.pull, inputs.mT, targets.mT, errors.mT, scaling)

    def apply(self, batch: Batch) -> None:
        self._batch = batch
        batch.learn(batch.inputs, batch.targets, batch.errors)
        downhill = self._downhill = batch.pull if batch.scale is None else batch.pull * batch.scale
        if self._penalised:
            downhill -= penalty_gradient(self.problem, self.weights) * self.free
        self.move(downhill)

    def apply_all(self, batches: list[Batch]) -> int:
        """For one run. Gives how many there were before any that made it diverge."""
        apply, weights, limit = self.apply, self.weights, LARGEST_WEIGHT**2
        for done, batch in enumerate(batches):
            apply(batch)
            if not weights.dot(weights) < limit:
                return done
        return len(batches)

    def move(self, downhill: Vector) -> None:
        descend(self.weights, self.rate, downhill)

    def end_epoch(self) -> None:
        """A chance for work too costly to do at every step."""

    def cost(self, examples: int, steps: int) -> float:
        """Multiplications, roughly: one per weight forwards and one or two back, and any solve."""
        network, free = self.problem.network, float(np.count_nonzero(self.free))
        passes = self._there_and_back(examples)
        if self.problem.solves:
            return passes + examples * network.sizes[-1] * free**2 + steps * free**3 / 3
        return passes + steps * self.problem.optimiser.work * free

    def _sweep_for(self, examples: int) -> Evaluation | SweepInBlocks:
        if examples * self.problem.network.size > LONG:
            return SweepInBlocks(self.problem, self.weights, self.passes)
        return self.problem.sweep(self.weights, examples)

    def _there_and_back(self, examples: int) -> int:
        network = self.problem.network
        return examples * (3 * network.size - network.shapes[0][0] * network.shapes[0][1])


class PlainUpdate(Update):
    """The commonest, with no penalty or dropout, in the fewest NumPy calls."""

    def __init__(self, state: State) -> None:
        super().__init__(state)
        self._change = np.empty_like(self.weights)

    @property
    def downhill(self) -> Vector:
        batch = self._batch
        return batch.pull if batch.scale is None else batch.pull * batch.scale

    def set_rate(self, rate: Array | float) -> None:
        super().set_rate(rate)
        self._scale_rate(None)

    def apply(self, batch: Batch, change: Array | None = None) -> None:
        self._batch = batch
        batch.learn(batch.inputs, batch.targets, batch.errors)
        if batch.scale is not self._scale:
            self._scale_rate(batch.scale)
        descend(self.weights, self._rates, batch.pull, self._change if change is None else change)

    def apply_all(self, batches: list[Batch]) -> int:
        done, most = 0, _MOST_UNWATCHED // len(self.weights)
        while len(some := batches[done : done + most]) >= _FEWEST_UNWATCHED:
            if not self._apply_unwatched(some):
                break
            done += len(some)
        return done + super().apply_all(batches[done:])

    def _apply_unwatched(self, batches: list[Batch]) -> bool:
        """With one look for divergence. If any of these steps might have, all are taken back."""
        apply, weights, before = self.apply, self.weights, self.weights.copy()
        changes, rows = self._changes
        for batch, change in zip(batches, rows, strict=False):
            apply(batch, change)
        made = changes[: len(batches) * len(weights)]
        # No step ended further from here than Σ|Δw|, and for n steps that is at most √(nΣ|Δw|²).
        if sqrt(weights.dot(weights)) + sqrt(len(batches) * made.dot(made)) < LARGEST_WEIGHT / 2:
            return True
        weights[:] = before
        return False

    @cached_property
    def _changes(self) -> tuple[Vector, list[Vector]]:
        """Room for those of the unwatched steps, and each one's part of it."""
        size = len(self.weights)
        changes = np.empty((min(_MOST_UNWATCHED // size, self.problem.steps_per_epoch), size))
        return changes.ravel(), list(changes)

    def _scale_rate(self, scale: Array | None) -> None:
        """The rate takes in the batch's scale, so that no step need multiply by both."""
        self._scale, self._rates = scale, self.rate
        if scale is not None:
            self._rates = np.multiply(self.rate, scale, np.empty_like(self.weights))


class OptimiserUpdate(Update):
    """Moves as another optimiser says, for which it is the `Situation`."""

    def __init__(self, state: State, change: Change) -> None:
        super().__init__(state)
        training = self.problem.training
        self.momentum, self.damping = training.momentum, training.damping
        self._change, self._solves = change, self.problem.solves

    def move(self, downhill: Vector) -> None:
        change = self._change(downhill, self)
        self.weights += change * self.free if self._solves else change

    def error_after(self, change: Vector | float) -> float:
        self.trial_cost += self._batch.inputs.shape[1] * len(self.weights)
        weights = self.weights + change * self.free
        return self.passes.result(self._landscape().finding_error(weights))

    def error_and_gradient_after(self, change: Vector) -> tuple[float, Vector]:
        self.trial_cost += self._there_and_back(self._batch.inputs.shape[1])
        landscape, weights = self._landscape(), self.weights + change
        error = self.passes.result(landscape.finding_error(weights))
        return error, self.passes.result(landscape.finding_gradient(weights))

    def curvature(self) -> Matrix:
        land, squares = Landscape.of(self.problem, self.free), self.problem.optimiser.needs_squares
        finding = land.finding_gauss_newton_matrix if squares else land.finding_hessian
        return self.passes.result(finding(self.weights), share=0.95)

    def _landscape(self) -> Landscape:
        return Landscape(self.problem, self.free, self._batch.inputs, self._batch.targets)


class TypedSurfaceUpdate(OptimiserUpdate):
    """A step to where the formula is undefined counts as diverging, so the run ends before it."""

    def move(self, downhill: Vector) -> None:
        super().move(downhill)
        self.weights[np.logical_not(self.problem.objective.is_defined(self.weights))] = np.inf


class LeastSquaresUpdate(Update):
    """Straight to the bottom of the bowl."""

    def move(self, downhill: Vector) -> None:
        self.weights[:] = least_squares(self.problem, self.weights, self.free)


class ThresholdUpdate(Update):
    """For weights whose sums go to a threshold."""

    def set_rate(self, rate: Array | float) -> None:
        super().set_rate(rate)
        self._tie = np.array(TIE * self.rate)

    def move(self, downhill: Vector) -> None:
        descend(self.weights, self.rate, downhill)
        self._moved(downhill)

    def _moved(self, downhill: Vector) -> None:
        # Changes that cancel must leave exactly zero, or the next tie would go unseen.
        self.weights[abs(self.weights) < abs(self._tie * downhill)] = 0


class PerceptronUpdate(ThresholdUpdate):
    """Moves only on a mistake, and keeps the best line so far (Gallant's pocket)."""

    def __init__(self, state: State) -> None:
        super().__init__(state)
        train = self.problem.train
        self._all_rows = train.inputs.T.copy(), train.targets.T.copy()
        self._over_all = sweep_for(self.problem, self.weights, len(train))

    def load(self, state: State) -> None:
        super().load(state)
        self.best = state.weights if state.best is None else state.best
        result = score(self.problem, self.best, self.problem.train)
        self._fewest = (result and result.mistakes) or 0
        self._wrong: Indices | None = None

    def move(self, downhill: Vector) -> None:
        if np.count_nonzero(self._batch.errors):
            ThresholdUpdate.move(self, downhill)
        else:
            self.idle_steps += 1

    def _moved(self, downhill: Vector) -> None:
        ThresholdUpdate._moved(self, downhill)
        self._wrong = None
        if len(self.problem.train) <= _POCKET_ROWS:
            self._keep_if_best()

    def end_epoch(self) -> None:
        if len(self.problem.train) > _POCKET_ROWS:
            self._keep_if_best()

    def mistakes(self) -> Indices:
        """The training rows that are on the wrong side."""
        if self._wrong is None:
            inputs, targets = self._all_rows
            wrong = self._over_all.forward(inputs) != targets
            [self._wrong] = (wrong[0] if len(wrong) == 1 else wrong.any(axis=0)).nonzero()
        return self._wrong

    def _keep_if_best(self) -> None:
        if len(self.mistakes()) < self._fewest:
            self.best, self._fewest = self.weights.copy(), len(self.mistakes())


class OwnRuleUpdate(Update):
    """Moves as a student's function says. A batch takes the mean or sum of the changes."""

    def move(self, downhill: Vector) -> None:
        problem, batch, rate = self.problem, self._batch, float(self.rate)
        code, update, old = problem.training.rule, problem.rule.update, self.weights
        assert isinstance(code, Code)
        assert update
        asked = update(code, problem.network, old, batch.inputs, batch.targets, rate)
        change = (asked - old).sum(axis=0) * problem.training.share(len(asked))
        new = np.where(self.free, asked[0] if len(asked) == 1 else old + change, old)
        self._downhill = (new - old) / (rate or 1)
        self.weights[:] = new


class OwnPerceptronUpdate(PerceptronUpdate, OwnRuleUpdate):
    """It is asked about every point, and has converged only if it leaves the right ones alone."""

    def move(self, downhill: Vector) -> None:
        OwnRuleUpdate.move(self, downhill)
        if self._downhill.any() or np.count_nonzero(self._batch.errors):
            self._moved(self._downhill)
        else:
            self.idle_steps += 1


def update_for(state: State) -> Update:
    rule, optimiser = state.problem.rule, state.problem.optimiser
    if rule.update:
        return OwnPerceptronUpdate(state) if rule.corrects_mistakes else OwnRuleUpdate(state)
    if rule.corrects_mistakes:  # Many runs at once keep no pocket.
        return PerceptronUpdate(state) if state.weights.ndim == 1 else ThresholdUpdate(state)
    if rule.solves:
        return LeastSquaresUpdate(state)
    if state.problem.objective.is_typed:
        return TypedSurfaceUpdate(state, optimiser.change or (lambda way, at: at.rate * way))
    if optimiser.change:
        return OptimiserUpdate(state, optimiser.change)
    return Update(state) if _is_penalised(state) or state.problem.dropout else PlainUpdate(state)


def _is_penalised(state: State) -> bool:
    return bool(np.any(state.problem.training.l1 + state.problem.training.l2))
