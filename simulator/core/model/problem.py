"""Data, model and training settings together: everything that a step depends on but the state."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from simulator.core.arrays import Array, Mask, Matrix, Vector
from simulator.core.data.dataset import Dataset
from simulator.core.data.features import Scale, design
from simulator.core.errors import InputError
from simulator.core.learning.optimisers import OPTIMISERS, Optimiser
from simulator.core.learning.rule_table import RULES, Rule
from simulator.core.learning.sweep import Evaluation, Sweep
from simulator.core.model.activations import THRESHOLDS
from simulator.core.model.compatibility import Setup, conflict
from simulator.core.model.examples import Examples
from simulator.core.model.network import Network
from simulator.core.model.objectives import Objective, objective_of, sweep_for
from simulator.core.model.settings import Model, Training
from simulator.core.work import Work

__all__ = ["Examples", "Problem"]
_SIGNALS_AT_ONCE = 80_000  # Neurons' outputs, which stay in the processor's cache.


@dataclass(frozen=True, eq=False)
class Problem:
    data: Dataset
    model: Model
    training: Training
    input_scale: Scale | None = None
    target_scale: Scale | None = None
    numbers: tuple[tuple[int, ...], ...] = ()  # Of each hidden neuron, which cuts leave alone.

    def __post_init__(self) -> None:
        if message := conflict(Setup(self.data, self.model, self.training)):
            raise InputError(message)
        if tuple(map(len, self.numbers)) != self.model.hidden:  # A new shape is numbered afresh.
            in_order = tuple(tuple(range(1, count + 1)) for count in self.model.hidden)
            object.__setattr__(self, "numbers", in_order)

    @classmethod
    def of(cls, data: Dataset, model: Model, training: Training) -> "Problem":
        """With any scaling measured on the training rows."""
        if not model.scaling:
            return cls(data, model, training)
        rows = data.training_rows
        scales_targets = not data.classes and model.output == "linear"
        target_scale = Scale.of(data.targets[rows]) if scales_targets else None
        measure = Scale.of_images if data.image_side else Scale.of
        return cls(data, model, training, measure(data.inputs[rows]), target_scale)

    @property
    def rule(self) -> Rule:
        return RULES[self.training.rule]

    @property
    def optimiser(self) -> Optimiser:
        return OPTIMISERS[self.training.optimiser]

    @cached_property
    def objective(self) -> Objective:
        return objective_of(self.training)

    @property
    def solves(self) -> bool:
        """Whether a step comes from solving with a matrix, and not from a rate."""
        return self.rule.solves or self.optimiser.solves

    @property
    def has_rate(self) -> bool:
        return self.optimiser.has_rate and not self.rule.solves

    @property
    def dropout(self) -> float:
        """The chance that a hidden neuron sits out a step; 0 if there are none."""
        return self.training.dropout if len(self.network.shapes) > 1 else 0.0

    @cached_property
    def network(self) -> Network:
        sizes = self.objective.sizes(self.data, self.model)
        return Network(sizes, self.model.hidden_activations, self.model.output)

    @cached_property
    def train(self) -> Examples:
        return self.objective.examples(self, held_out=False)

    @cached_property
    def test(self) -> Examples:
        return self.objective.examples(self, held_out=True)

    @cached_property
    def batch_size(self) -> int:
        batch, rows = self.training.batch, max(len(self.train), 1)
        return rows if isinstance(batch, str) or self.rule.solves else min(batch, rows)

    @cached_property
    def steps_per_epoch(self) -> int:
        return max(-(-len(self.train) // self.batch_size), 1)

    @cached_property
    def step_work(self) -> int:
        """About how many multiplications a step takes, counting any search for a mistake."""
        seeks = self.training.order == "random-mistake"
        rows, size = max(len(self.train), 1) if seeks else self.batch_size, self.network.size
        return rows * size * self.optimiser.effort(size)

    @cached_property
    def learns(self) -> Mask:
        """Which weights training may change, before any are cut."""
        return self.objective.learns(self)

    @property
    def obstacle(self) -> str | None:
        """Why no step can be taken, if none can."""
        if not len(self.train):
            return "There are no training points. Choose Add and click on the plane, or pick Data."
        if self.rule.corrects_mistakes and not self.data.classes:
            return "These points have numbers to fit, not classes. Use the delta rule for them."
        return None

    @property
    def output_has_slope(self) -> bool:
        """Whether an output's delta is e f′(v), and not the bare error."""
        return self.model.output not in {*THRESHOLDS, "linear"} and self.training.loss == "squared"

    def design(self, points: Matrix) -> Matrix:
        scaled = self.input_scale.apply(points) if self.input_scale else points
        return design(scaled, self.model.features)

    def sweep(self, weights: Array, examples: int) -> Evaluation:
        """The objective at `weights`, which it reads live, for so many examples at a time."""
        return self.objective.evaluation(self, weights, examples)

    def sweeps(self, weights: Array, examples: int) -> Iterator[tuple[slice, Evaluation]]:
        """For a sum over many examples: a few at a time, which is quicker and bounds memory."""
        at_once = min(self._rows_at_once, max(examples, 1))
        sweep = self.sweep(weights, at_once)
        for first in range(0, examples, at_once):
            left = examples - first
            rows = slice(first, first + at_once)
            yield rows, self.sweep(weights, left) if left < at_once else sweep

    @property
    def _rows_at_once(self) -> int:
        return _SIGNALS_AT_ONCE // sum(self.network.sizes[1:])

    def responding(self, weights: Vector, inputs: Matrix) -> Work[Matrix]:
        """A row of outputs for each row of `design`, a few at a time."""
        outputs = np.empty((len(inputs), self.network.sizes[-1]))
        for first in range(0, len(inputs), self._rows_at_once):
            if first:
                yield first / len(inputs)
            rows = slice(first, first + self._rows_at_once)
            outputs[rows] = self.respond(weights, inputs[rows]).outputs.T
        return outputs

    def respond(self, weights: Vector, inputs: Matrix) -> Sweep:
        """A forward pass over rows of `design`, with every layer's values kept."""
        sweep = sweep_for(self, weights, len(inputs))
        with np.errstate(all="ignore"):
            sweep.forward(inputs.T)
        return sweep

    def predict(self, weights: Vector, points: Matrix) -> Matrix:
        """A row of outputs per point, in the targets' own units."""
        outputs: Matrix = self.respond(weights, self.design(points)).outputs.T
        return self.target_scale.undo(outputs) if self.target_scale else outputs

    def starting_weights(self) -> Vector:
        return self.objective.starting_weights(self)
