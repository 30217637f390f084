"""Which weights a network keeps when its shape changes before any training."""

import numpy as np
import pytest

import simulator

pytestmark = pytest.mark.quick
TYPED = [[[0.35, 0.15, 0.2], [0.35, 0.25, 0.3]], [[0.6, 0.4, 0.45]]]


def test_typed_weights_keep_their_values_when_a_neuron_is_added():
    network = simulator.load({"model": {"hidden": [2]}})
    network.weights = TYPED
    for grown in (network.set(hidden=[3]).weights, network.train(1).reset().weights):
        assert [grown[0][:2].tolist(), grown[1][:, :3].tolist()] == TYPED


def test_the_seeds_weights_are_drawn_afresh():
    grown = simulator.load({"model": {"hidden": [2], "activation": "relu"}})
    grown.set(activation="tanh").set(hidden=[3])
    assert all(
        map(np.array_equal, grown.weights, simulator.load({"model": {"hidden": [3]}}).weights)
    )
