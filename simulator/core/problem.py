"""Data, model and training settings together: everything that a step depends on but the state."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from simulator.core.activations import OUTPUT, PROBABILITIES, THRESHOLDS
from simulator.core.arrays import Array, Indices, Mask, Matrix, Vector
from simulator.core.data import Dataset
from simulator.core.errors import InputError
from simulator.core.features import RAW, Scale, design
from simulator.core.network import Network
from simulator.core.optimisers import LARGEST_SOLVE, OPTIMISERS
from simulator.core.propagation import Sweep, ThresholdSweep
from simulator.core.settings import Model, Training
from simulator.core.surfaces import SURFACES, SurfaceSweep


@dataclass(frozen=True, eq=False)
class Examples:
    """Rows as the network sees them: inputs with a leading 1, after scaling and features."""

    inputs: Matrix
    targets: Matrix
    labels: Indices

    def __len__(self) -> int:
        return len(self.inputs)


@dataclass(frozen=True, eq=False)
class Problem:
    data: Dataset
    model: Model
    training: Training
    input_scale: Scale | None = None
    target_scale: Scale | None = None
    numbers: tuple[tuple[int, ...], ...] = ()  # Of each hidden neuron, which cuts leave alone.

    def __post_init__(self) -> None:
        if conflict := self._conflict():
            raise InputError(conflict)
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
        return cls(data, model, training, Scale.of(data.inputs[rows]), target_scale)

    @property
    def on_surface(self) -> bool:
        return self.training.surface in SURFACES

    @cached_property
    def network(self) -> Network:
        model, columns = self.model, self.data.inputs.shape[1]
        inputs = len(model.features) if columns == len(RAW) else columns
        sizes = (inputs, *model.hidden, self.data.targets.shape[1])
        return Network((2, 1) if self.on_surface else sizes, model.activation, model.output)

    @cached_property
    def train(self) -> Examples:
        if self.on_surface:  # One stand-in example makes each step an epoch.
            return Examples(np.ones((1, 3)), np.zeros((1, 1)), np.zeros(1, dtype=np.intp))
        return self._examples(~self.data.held_out)

    @cached_property
    def test(self) -> Examples:
        return self._examples(self.data.held_out & (not self.on_surface))

    @cached_property
    def batch_size(self) -> int:
        batch, rows = self.training.batch, max(len(self.train), 1)
        whole = isinstance(batch, str) or self.training.rule == "least-squares"
        return rows if whole else min(int(batch), rows)

    @cached_property
    def steps_per_epoch(self) -> int:
        return max(-(-len(self.train) // self.batch_size), 1)

    @cached_property
    def learns(self) -> Mask:
        """Which weights training may change, before any are cut."""
        return ~self.network.is_bias | (self.model.bias == "learned" and not self.on_surface)

    @property
    def obstacle(self) -> str | None:
        """Why no step can be taken, if none can."""
        if not len(self.train):
            return "There are no training points. Choose Add and click on the plane, or pick Data."
        if self.training.rule == "perceptron" and not self.data.classes:
            return "These points have numbers to fit, not classes. Use the delta rule for them."
        return None

    @property
    def output_has_slope(self) -> bool:
        """Whether an output's delta is e f′(v), and not the bare error."""
        return self.model.output not in {*THRESHOLDS, "linear"} and self.training.loss == "squared"

    def design(self, points: Matrix) -> Matrix:
        scaled = self.input_scale.apply(points) if self.input_scale else points
        return design(scaled, self.model.features)

    def sweep(self, weights: Array, examples: int) -> Sweep:
        training = self.training
        if self.on_surface:
            return SurfaceSweep(self.network, weights, training.surface, training.conditioning)
        if self.model.output in THRESHOLDS:
            one_wins = bool(self.data.classes) and self.network.sizes[-1] > 1
            return ThresholdSweep(
                self.network, weights, examples, one_wins=one_wins, tie=training.tie
            )
        return Sweep(self.network, weights, examples, training.loss)

    def respond(self, weights: Vector, inputs: Matrix) -> Sweep:
        """A forward pass over rows of `design`, with every layer's values kept."""
        sweep = self.sweep(weights, len(inputs))
        with np.errstate(all="ignore"):
            sweep.forward(inputs.T)
        return sweep

    def predict(self, weights: Vector, points: Matrix) -> Matrix:
        """A row of outputs per point, in the targets' own units."""
        outputs: Matrix = self.respond(weights, self.design(points)).outputs.T
        return self.target_scale.undo(outputs) if self.target_scale else outputs

    def starting_weights(self) -> Vector:
        if self.on_surface:
            return np.array([0.0, *SURFACES[self.training.surface].start])
        if self.model.start == "zero":
            return np.zeros(self.network.size)
        return self.network.random_weights(self.model.seed)

    def _examples(self, rows: Mask) -> Examples:
        targets = self.data.targets[rows]
        targets = self.target_scale.apply(targets) if self.target_scale else targets
        return Examples(self.design(self.data.inputs[rows]), targets, self.data.labels[rows])

    def _conflict(self) -> str | None:
        """The first pair of settings that cannot work together."""
        model, training, data = self.model, self.training, self.data
        rule, optimiser = training.rule, OPTIMISERS[training.optimiser]
        perceptron, squared = rule == "perceptron", training.loss == "squared"
        low, size = OUTPUT[model.output].low, self.network.size
        plain = training.optimiser == "descent" and not (training.l1 or training.l2)
        conflicts = {
            "model.features needs at least one input, and none twice.": (
                not model.features or len(set(model.features)) < len(model.features)
            ),
            f"model.features needs data with two inputs, not {data.inputs.shape[1]}.": (
                model.features != RAW and data.inputs.shape[1] != len(RAW)
            ),
            f'training.rule "{rule}" trains one layer: model.hidden must be empty.': (
                model.hidden and rule != "backprop"
            ),
            f'model.output "{model.output}" does not suit training.rule "{rule}": the perceptron '
            'rule, and no other, uses "sign" or "step".': (
                perceptron != (model.output in THRESHOLDS)
            ),
            f'model.output "{model.output}" gives {low} or 1, but data.targets holds {data.low:g} '
            "and 1.": perceptron and data.classes and data.low != low,
            'training.rule "least-squares" needs model.output "linear".': (
                rule == "least-squares" and model.output != "linear"
            ),
            f'training.rule "{rule}" takes no other training.optimiser and no penalty.': (
                rule in {"perceptron", "least-squares"} and not plain
            ),
            'training.loss "cross-entropy" needs model.output "logistic" or "softmax".': (
                not squared and model.output not in PROBABILITIES
            ),
            'training.loss "cross-entropy" needs data.targets from 0 to 1.': (
                not squared and (abs(data.targets - 0.5) > 0.5).any()
            ),
            'model.output "softmax" needs a column of data.targets for each class.': (
                model.output == "softmax" and data.targets.shape[1] == 1
            ),
            f"{optimiser.label} works on a sum of squares, so the loss must be squared error.": (
                optimiser.needs_squares and not squared
            ),
            f"{optimiser.label} is offered for up to {LARGEST_SOLVE} weights, and this network "
            f"has {size}. Use Adam, or fewer neurons.": optimiser.solves and size > LARGEST_SOLVE,
            'training.order "random-mistake" needs the perceptron rule and a batch of 1.': (
                training.order == "random-mistake" and not (perceptron and training.batch == 1)
            ),
            'training.surface needs training.rule "delta".': self.on_surface and rule != "delta",
        }
        return next((message for message, found in conflicts.items() if found), None)
