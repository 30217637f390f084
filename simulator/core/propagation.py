"""The three learning rules, written once, over a matrix with a column for each example.

Every rule changes a weight by rate × delta × input. They differ only in the delta:

    perceptron        δ = d − y, with y the thresholded sum
    delta rule        δ = (d − y) f′(v)
    backpropagation   the same at the output, and δj = f′(vj) Σk δk Wkj in a hidden layer

Stochastic descent passes one column and batch descent passes them all.
"""

from functools import cached_property
from typing import Any

import numpy as np

from simulator.core.activations import HIDDEN, OUTPUT
from simulator.core.arrays import Array, Matrix
from simulator.core.kernels import product_for, quickest
from simulator.core.network import Network

TIE = 1e-12  # A sum this small beside its own terms is zero but for rounding.


class Sweep:
    """A pass forwards and back over a fixed number of examples, which keeps every value it finds.

    It reads `weights` live and allocates once. After `learn`, `pull` holds Σ δ × input for each
    weight: minus the gradient of the loss summed over the examples.
    """

    def __init__(self, network: Network, weights: Array, examples: int, loss: str) -> None:
        self.network, self.weights, self.loss = network, weights, loss
        self.layers = network.layers(weights)
        self._activation, self._output = HIDDEN[network.activation], OUTPUT[network.output]
        self._delta_is_error = loss == "cross-entropy" or self._output.apply is np.positive
        sizes = network.sizes[1:]
        self.sums = [np.empty((size, examples), weights.dtype) for size in sizes]
        self._values = np.empty((sum(sizes) + len(sizes), examples), weights.dtype)
        signals = self._by_layer(self._values)  # Each layer's outputs, under a row of ones.
        for signal in signals:
            signal[0] = 1
        self.signals, self.outputs = signals[:-1], signals[-1][1:]
        self._products = [product_for(examples)]
        self._products += [product_for(examples, weights=layer.size) for layer in self.layers[1:]]
        activations = [self._activation] * len(self.signals) + [self._output]
        self._forwards = [
            (times, layer, sums, quickest(activation.apply, sums), signal[1:], signal)
            for times, layer, sums, activation, signal in zip(
                self._products, self.layers, self.sums, activations, signals, strict=True
            )
        ]
        self.pull = np.zeros_like(weights)
        self.deltas = [np.empty_like(sums) for sums in self.sums]
        self._slopes = np.empty_like(self._values)
        self._output_slopes = self._slopes[-len(self.outputs) :]
        # One call finds the slopes of all the layers that have the hidden layers' activation.
        self._all_alike = bool(self.signals) and self._output is self._activation
        alike = slice(None if self._all_alike else -len(signals[-1]))
        self._alike = self._values[alike], self._slopes[alike]

    def forward(self, inputs: Array) -> Array:
        """v = W x and y = f(v), layer after layer."""
        for times, layer, sums, activate, outputs, signal in self._forwards:
            activate(times(layer, inputs, sums), outputs)
            inputs = signal
        return self.outputs

    def learn(self, inputs: Array, targets: Array, errors: Array) -> None:
        """Fill `errors` with d − y and `pull` with the way downhill."""
        np.subtract(targets, self.forward(inputs), errors)
        if self.signals:
            self._activation.slope(*self._alike)
        self.backward(inputs, errors if self._delta_is_error else self._through_output(errors))

    def backward(self, inputs: Array, delta: Array) -> None:
        """Carry the output deltas back, through the weights as they were before the update."""
        self.deltas[-1] = delta
        stages, first_pull = self._backwards
        for times, signal, pull, weights_back, slopes, hidden_delta in stages:
            times(delta, signal, pull)
            delta = times(weights_back, delta, hidden_delta)
            delta *= slopes
        delta.dot(inputs.T, first_pull)

    def total_loss(self, inputs: Array, targets: Array) -> float:
        """½Σ(d − y)², or the cross-entropy, summed over the examples."""
        outputs = self.forward(inputs)
        if self.loss == "squared":
            errors = (targets - outputs).ravel()
            return 0.5 * float(errors.dot(errors))
        # From the sums, not the outputs, whose logarithm is infinite once they round to 0.
        sums = self.sums[-1]
        if self.network.output == "softmax":
            return float((targets * (np.logaddexp.reduce(sums, axis=0) - sums)).sum())
        return float((np.logaddexp(0, sums) - targets * sums).sum())

    def jacobian(self, inputs: Array, output: int = 0) -> Matrix:
        """∂y/∂w for one output, a row per example. The errors' Jacobian is its negative."""
        unit = np.zeros_like(self.forward(inputs))
        unit[output] = 1
        self._activation.slope(*self._alike)
        self.backward(inputs, self._through_output(unit))
        blocks = [
            (delta[:, None] * signal).reshape(-1, inputs.shape[1])
            for delta, signal in zip(self.deltas, [inputs, *self.signals], strict=True)
        ]
        return np.concatenate(blocks).T

    def _through_output(self, errors: Array) -> Array:
        outputs, delta = self.outputs, self._output_slopes
        if self.network.output == "softmax":  # Every output depends on every sum.
            np.multiply(outputs, errors - (errors * outputs).sum(axis=0), delta)
            return delta
        if not self._all_alike:
            self._output.slope(outputs, delta)
        delta *= errors
        return delta

    @cached_property
    def _backwards(self) -> tuple[list[tuple[Any, ...]], Array]:
        first_pull, *pulls = self.network.layers(self.pull)
        slopes = self._by_layer(self._slopes)
        above = zip(self._products[1:], self.layers[1:], pulls, strict=True)
        stages = [
            (times, signal.T, pull, layer[:, 1:].T, slope[1:], delta)
            for (times, layer, pull), signal, slope, delta in zip(
                above, self.signals, slopes, self.deltas, strict=False
            )
        ]
        return stages[::-1], first_pull

    def _by_layer(self, block: Array) -> list[Array]:
        views, start = [], 0
        for size in self.network.sizes[1:]:
            views.append(block[start : start + size + 1])
            start += size + 1
        return views


class ThresholdSweep(Sweep):
    """The perceptron: y = sgn(v) for one unit; among several, the largest sum wins."""

    def __init__(
        self, network: Network, weights: Array, examples: int, *, one_wins: bool, tie: str
    ) -> None:
        super().__init__(network, weights, examples, "squared")
        self._low, self._high = np.array(self._output.low, float), np.array(1.0)
        self._one_wins, self._ties_go_high = one_wins, tie == "high"

    def forward(self, inputs: Array) -> Array:
        [times], [layer], [sums] = self._products, self.layers, self.sums
        times(layer, inputs, sums)
        rounding = times(TIE * abs(layer), abs(inputs), np.empty_like(sums))
        sums[abs(sums) <= rounding] = 0
        if self._one_wins:
            leaders = sums >= sums.max(axis=0) - rounding.max(axis=0)
            rank = np.arange(len(sums))[:, None]
            last = len(sums) - 1 - leaders[::-1].argmax(axis=0)
            fires = rank == (last if self._ties_go_high else leaders.argmax(axis=0))
        else:
            fires = sums >= 0 if self._ties_go_high else sums > 0
        self.outputs[:] = np.where(fires, self._high, self._low)
        return self.outputs

    def backward(self, inputs: Array, delta: Array) -> None:
        if self._one_wins:  # The right class gains µx and the winner loses it, in either coding.
            delta = delta / (1 - self._low)
        super().backward(inputs, delta)
