"""Many points are scored a few at a time, and give what plain formulas give for them all."""

import tracemalloc

import numpy as np
import pytest

from simulator.core.learning.landscape import Landscape
from simulator.scenario.document import read_scenario


def start(size, hidden):
    data = {"preset": "moons", "size": size, "test_share": 0}
    model = {"hidden": hidden, "activation": "tanh", "output": "tanh"}
    training = {"rule": "backprop", "loss": "squared", "l2": 0.01}
    return read_scenario({"format": 1, "data": data, "model": model, "training": training}).state


def test_the_loss_mistakes_and_gradient_of_several_blocks():
    state = start(3001, [32, 32])
    problem, weights, train = state.problem, state.weights, state.problem.train
    assert len(list(problem.sweeps(weights, len(train)))) == 3
    y = train.inputs[:, 1:]
    for layer in state.layers:
        y = np.tanh(layer[:, 0] + y @ layer[:, 1:].T)
    assert state.train.loss == pytest.approx(np.mean((train.targets - y) ** 2) / 2)
    assert state.train.mistakes == np.sum(y * train.targets < 0)
    landscape, way = Landscape.of(problem, state.free), np.cos(np.arange(len(weights)))
    rise = landscape.error(weights + 1e-6 * way) - landscape.error(weights - 1e-6 * way)
    assert landscape.gradient(weights) @ way == pytest.approx(rise / 2e-6, rel=1e-5)


def test_scoring_the_largest_network_on_the_most_points_takes_little_memory():
    state = start(50_000, [32] * 6)
    assert len(state.problem.train) == 50_000
    tracemalloc.start()
    try:
        assert state.train.rows == 50_000
        assert tracemalloc.get_traced_memory()[1] < 5e6
    finally:
        tracemalloc.stop()
