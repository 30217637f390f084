"""The perceptron rule, the delta rule and backpropagation. This is the code that trains.

All three change a weight by rate × delta × input, w += µδx, and differ only in the delta. A rule
finds δx, which we call the pull on the weight, and `descend` makes the change.

W has a row for each neuron, bias first. x, v, y, d, e and δ have a column for each example, so the
product δxᵀ adds up a batch. A call writes its result into its last argument: `product(W, x, v)` is
v = Wx. layers.py sets those arrays aside. Dropout changes only a hidden layer's f: see dropout.py.
"""

from numpy import multiply, subtract, vecdot

from simulator.core.arrays import Array
from simulator.core.learning.layers import Layer, Net


def forward(layers: list[Layer], x: Array) -> Array:
    """Each layer's x is a 1, for the bias, and then the y of the layer before."""
    first = layers[0]
    first.x, first.xT = x, x.mT
    for layer in layers:
        layer.product(layer.W, layer.x, layer.v)  # v = Wx
        layer.f(layer.v, layer.y)  # y = f(v)
    return layer.y


def perceptron_rule(net: Net, x: Array, d: Array, e: Array) -> None:
    """w += µ(d − y)x, with y = sgn(v): only a mistake moves the weights."""
    layer = net.output
    y = forward(net.layers, x)  # y = sgn(Wx)
    subtract(d, y, e)  # e = d − y
    # With a unit for each class, the right one gains µx and the wrong winner loses it.
    layer.delta = e / net.target_gap if net.one_wins else e  # δ = d − y
    layer.outer(layer.delta, layer.xT, layer.pull)  # pull = (d − y)x


def delta_rule(net: Net, x: Array, d: Array, e: Array) -> None:
    """w += µ(d − y)f′(v)x. For a linear neuron (LMS), or under cross-entropy, w += µ(d − y)x."""
    layer = net.output
    y = forward(net.layers, x)  # y = f(Wx)
    subtract(d, y, e)  # e = d − y
    for neurons in net.sloped:
        neurons.f_prime(neurons.at, neurons.slope)  # slope = f′(v), in every layer
    layer.delta = e if net.delta_is_error else output_delta(layer, e)  # δ = e f′(v)
    layer.outer(layer.delta, layer.xT, layer.pull)  # pull = δx


def normalised_lms(net: Net, x: Array, d: Array, e: Array) -> None:
    """w += µ(d − y)x / (ε + ‖x‖²): LMS, with steps that suit a loud input and a quiet one alike."""
    layer = net.output
    y = forward(net.layers, x)  # y = Wx
    subtract(d, y, e)  # e = d − y
    layer.delta = e / eased_energy(x)  # δ = e / (ε + ‖x‖²)
    layer.outer(layer.delta, layer.xT, layer.pull)  # pull = δx


def eased_energy(x: Array) -> Array:
    """ε + ‖x‖², without the 1 that leads x. ε is M/10 for M taps: it keeps silence harmless."""
    x = x[..., 1:, :]
    energy: Array = x.shape[-2] / 10 + vecdot(x.mT, x.mT)[..., None, :]
    return energy


def backpropagation(net: Net, x: Array, d: Array, e: Array) -> None:
    """The delta rule at the output, whose deltas then go back through the hidden layers."""
    delta_rule(net, x, d, e)
    backward(net)


def backward(net: Net) -> None:
    """δj = f′(vj) Σk δk Wkj, with the weights as they are before the update."""
    after = net.output
    for layer in net.hidden_from_last:
        delta = after.product(after.WT, after.delta, layer.delta)  # δj = Σk δk Wkj
        delta *= layer.slope  # δj ×= f′(vj)
        layer.outer(delta, layer.xT, layer.pull)  # pull = δx
        after = layer


def output_delta(layer: Layer, e: Array) -> Array:
    y, delta = layer.y, layer.slope
    if layer.activation.couples:  # In a softmax, every y depends on every v.
        multiply(y, e - (e * y).sum(-2, keepdims=True), delta)  # δ = y(e − Σ ey)
    else:
        delta *= e  # δ = f′(v) e
    return delta


def descend(w: Array, rate: Array | float, pull: Array, change: Array | None = None) -> None:
    """The pull is −∂E/∂w, so this is steepest descent. optimisers.py has other ways to move."""
    w += multiply(rate, pull, change)  # w += µδx, which for a perceptron or LMS is w += µ(d − y)x
