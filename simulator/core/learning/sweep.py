"""Running a rule of rules.py over some examples, and reading the loss and Jacobian from that."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from functools import cached_property
from types import MethodType
from typing import Any, NamedTuple

import numpy as np

from simulator.core.arrays import Array, Matrix
from simulator.core.learning.layers import TIE, Net, Stack, ThresholdLayer
from simulator.core.learning.rules import backpropagation, backward, forward, output_delta
from simulator.core.model.network import Network

__all__ = ["TIE", "Evaluation", "FindPull", "Learn", "Sweep", "Values"]

FindPull = Callable[[Net, Array, Array, Array], None]  # A rule of rules.py.
Learn = Callable[[Array, Array, Array], None]  # Of inputs and targets, and fills in the errors.


class Values(NamedTuple):
    """What a sweep found in each layer. The last one's y is the only entry of `outputs`."""

    signals: list[Array]
    sums: list[Array]
    outputs: list[Array]
    deltas: list[Array]


class Evaluation(ABC):
    """An objective at some weights, which it reads live. Matrices have a column per example."""

    outputs: Array
    sums: list[Array]  # These lists have an entry for each layer, if there are neurons.
    signals: list[Array]  # Each hidden layer's outputs, under a row of ones.
    factors: Sequence[Array] = ()  # Dropout's, to be set before `learn` or `pull` is first used.

    @property
    def deltas(self) -> list[Array]:
        return []

    def values(self) -> Values:
        """After `learn`. The next one leaves them as they are."""
        kinds = self.signals, self.sums, [self.outputs], self.deltas
        return Values(*([each.copy() for each in kind] for kind in kinds))

    @property
    @abstractmethod
    def pull(self) -> Array:
        """After `learn`, minus the gradient of the loss summed over the examples."""

    @property
    @abstractmethod
    def learn(self) -> Learn:
        """`learn(inputs, targets, errors)` fills `errors` with d − y, and finds the pull."""

    @abstractmethod
    def losses(self, inputs: Array, targets: Array) -> Array:
        """Summed over the examples, for each run if there are many."""

    def total_loss(self, inputs: Array, targets: Array) -> float:
        return float(self.losses(inputs, targets))

    @abstractmethod
    def jacobian(self, inputs: Array, output: int = 0) -> Matrix:
        """∂y/∂w for one output, a row per example. The errors' Jacobian is its negative."""


class Sweep(Evaluation):
    """A pass forwards and back over a fixed number of examples, which keeps every value it finds.

    With a row of `weights` for each of many runs, all but `jacobian` work on them all at once.
    """

    def __init__(
        self,
        network: Network,
        weights: Array,
        examples: int,
        loss: str,
        rule: FindPull = backpropagation,
    ) -> None:
        self._stack, self._loss, self._rule = Stack(network, weights, examples), loss, rule
        layers = self._layers = self._stack.layers
        self.sums, self.outputs = [layer.v for layer in layers], layers[-1].y
        self.signals = [layer.x for layer in layers[1:]]

    def settle_ties(self, *, one_wins: bool, tie: str) -> None:
        """For a threshold output: say who wins when a sum is 0, or two are equal."""
        self._layers[-1] = ThresholdLayer(self._layers[-1], one_wins=one_wins, tie=tie)

    @property
    def deltas(self) -> list[Array]:
        return [layer.delta for layer in self._net.layers]

    @cached_property
    def pull(self) -> Array:
        return self._net.pull

    @cached_property
    def learn(self) -> Learn:
        return MethodType(self._rule, self._net)  # As `partial` would, but quicker to call.

    def forward(self, inputs: Array) -> Array:
        return forward(self._layers, inputs)

    def losses(self, inputs: Array, targets: Array) -> Any:
        """½Σ(d − y)², or the cross-entropy."""
        outputs = forward(self._layers, inputs)
        if self._loss == "squared":
            errors = (targets - outputs).reshape(*outputs.shape[:-2], -1)
            return 0.5 * np.vecdot(errors, errors)
        # From the sums, not the outputs, whose logarithm is infinite once they round to 0.
        sums = self.sums[-1]
        if self._layers[-1].activation.couples:
            return (targets * (np.logaddexp.reduce(sums, -2, keepdims=True) - sums)).sum((-2, -1))
        return (np.logaddexp(0, sums) - targets * sums).sum((-2, -1))

    def jacobian(self, inputs: Array, output: int = 0) -> Matrix:
        net, unit = self._net, np.zeros_like(self.forward(inputs))
        unit[output] = 1
        for neurons in net.sloped:
            neurons.f_prime(neurons.at, neurons.slope)
        last = net.output
        if net.delta_is_error:  # Then learning has no use for this slope, and has not found it.
            last.activation.slope(last.activation.slope_argument(last.v, last.y), last.slope)
        last.delta = output_delta(last, unit)
        backward(net)
        blocks = [
            (layer.delta[:, None] * layer.x).reshape(-1, inputs.shape[1]) for layer in net.layers
        ]
        return np.concatenate(blocks).T

    @cached_property
    def _net(self) -> Net:
        """Made when first needed: most sweeps only go forwards."""
        linear = self._layers[-1].activation.apply is np.positive
        delta_is_error = linear or self._loss == "cross-entropy"
        return Net(self._stack, delta_is_error=delta_is_error, factors=list(self.factors))
