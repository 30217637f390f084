"""Gradients and curvature against finite differences."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from simulator.core.activations import HIDDEN
from simulator.core.data import Dataset
from simulator.core.landscape import Landscape
from simulator.core.problem import Problem
from simulator.core.settings import Model, Training
from simulator.core.state import State
from simulator.core.training import Trainer

OUTPUTS = [(output, "squared") for output in ("linear", "logistic", "tanh", "softmax")]
OUTPUTS += [("logistic", "cross-entropy"), ("softmax", "cross-entropy")]


def differences(function, weights, step=1e-6):
    nudges = step * np.eye(len(weights))
    return np.array([function(weights + h) - function(weights - h) for h in nudges]) / (2 * step)


def random_state(seed, model, training):
    random = np.random.default_rng(seed)
    targets = random.dirichlet(np.ones(3), 7)
    problem = Problem(Dataset.measured(random.normal(size=(7, 2)), targets), model, training)
    return State.start(problem, random.normal(size=problem.network.size))


@pytest.mark.parametrize("activation", HIDDEN)
@pytest.mark.parametrize(("output", "loss"), OUTPUTS)
@pytest.mark.parametrize("penalty", [{}, {"l1": 0.3}, {"l2": 0.2, "reduction": "sum"}])
def test_a_step_follows_the_finite_difference_gradient(activation, output, loss, penalty):
    training = Training("backprop", loss=loss, batch="all", rate=0.5, **penalty)
    state = random_state(1, Model((3, 2), activation, output), training)
    error = Landscape.of(state.problem, state.free).error
    expected = -0.5 * differences(error, state.weights)
    np.testing.assert_allclose(Trainer(state).step().change, expected, atol=1e-6)


@given(
    st.integers(0, 10**6),
    st.lists(st.integers(1, 3), max_size=3),
    st.sampled_from(["tanh", "logistic", "linear"]),
    st.sampled_from(OUTPUTS),
)
def test_any_shape_has_the_right_gradient_and_hessian(seed, hidden, activation, ending):
    training = Training("backprop", loss=ending[1], batch="all", l2=0.1)
    state = random_state(seed, Model(tuple(hidden), activation, ending[0]), training)
    landscape, weights = Landscape.of(state.problem, state.free), state.weights
    close = {"atol": 1e-5, "rtol": 1e-5}
    gradient, hessian = landscape.gradient(weights), landscape.hessian(weights)
    np.testing.assert_allclose(gradient, differences(landscape.error, weights), **close)
    np.testing.assert_allclose(hessian, differences(landscape.gradient, weights), **close)


def test_cross_entropy_is_the_mean_negative_log_likelihood():
    from sklearn.metrics import log_loss

    inputs = np.random.default_rng(0).normal(size=(30, 2))
    data = Dataset.labelled(inputs, np.arange(30) % 3, 3).recoded(0, column_each=True)
    training = Training("backprop", loss="cross-entropy")
    state = State.start(Problem(data, Model((4,), output="softmax"), training))
    expected = log_loss(data.labels, state.problem.predict(state.weights, inputs))
    assert state.train.loss == pytest.approx(expected)
