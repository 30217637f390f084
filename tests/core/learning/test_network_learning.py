"""Whole training runs: against scikit-learn, and with the defaults that the page gives."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from sklearn.metrics import confusion_matrix
from sklearn.neural_network import MLPClassifier, MLPRegressor

from benchmarks.defaults import outcome
from simulator.core.analysis.diagnosis import confusion, health
from simulator.core.analysis.hidden_space import HiddenSpace
from simulator.core.analysis.verdicts import overfitted_since
from simulator.core.learning.timeline import Timeline
from simulator.core.learning.training import trained
from simulator.scenario.document import read_scenario


def start(preset, model=None, training=None, **data):
    sections = {"data": {"preset": preset} | data, "model": model or {}, "training": training or {}}
    return read_scenario({"format": 1, "view": {"chapter": "backprop"}} | sections).state


@pytest.mark.quick
@pytest.mark.parametrize(
    ("preset", "activation", "optimiser", "l2"),
    [
        ("slope", "tanh", "descent", 0),
        ("slope", "logistic", "momentum", 0.01),
        ("moons", "relu", "descent", 0.01),
        ("moons", "tanh", "adam", 0),
        ("three-clouds", "tanh", "momentum", 0.003),
    ],
)
def test_a_run_matches_scikit_learn_from_the_same_weights(preset, activation, optimiser, l2):
    fits_numbers, batch, epochs = preset == "slope", 10, 20
    training = {"optimiser": optimiser, "l2": l2, "batch": batch, "rate": 0.02, "order": "listed"}
    training["loss"] = "squared" if fits_numbers else "cross-entropy"
    state = start(preset, {"hidden": [5, 3], "activation": activation}, training)
    train = state.problem.train
    peer = (MLPRegressor if fits_numbers else MLPClassifier)(
        hidden_layer_sizes=(5, 3),
        activation=activation,
        solver="adam" if optimiser == "adam" else "sgd",
        momentum=0.9 * (optimiser == "momentum"),
        nesterovs_momentum=False,
        learning_rate_init=0.02,
        alpha=l2 * batch,  # It divides its penalty by the batch size.
        batch_size=batch,
        shuffle=False,
    )
    examples = train.inputs[:, 1:], train.targets[:, 0] if fits_numbers else train.labels
    peer.partial_fit(*examples, **{} if fits_numbers else {"classes": np.unique(train.labels)})
    peer.intercepts_ = [layer[:, 0].copy() for layer in state.layers]
    peer.coefs_ = [layer[:, 1:].T.copy() for layer in state.layers]
    del peer._optimizer  # The call that built the network left momentum behind.
    for _ in range(epochs):
        peer.partial_fit(*examples)

    end = trained(state, epochs=epochs)
    assert abs(end.weights - state.weights).max() > 0.1
    tolerance = 1e-3 if optimiser == "adam" else 1e-10  # Its Adam adds ε before the correction.
    for ours, biases, weights in zip(end.layers, peer.intercepts_, peer.coefs_, strict=True):
        assert ours == pytest.approx(np.column_stack([biases, weights.T]), abs=tolerance)


@pytest.mark.parametrize(
    "name", ["circles", "hills", "overlapping", "clicked corner XOR", "clicked side ring"]
)
def test_the_defaults_learn(name):
    assert all(outcome(name, seed, samples=15_000).holds for seed in (1, 2))


@pytest.mark.parametrize("seed", range(1, 6))
def test_the_spiral_is_learned_in_sixty_steps_and_stays_learned(seed):
    learned = trained(start("spiral", {"seed": seed}, seed=seed), epochs=60)
    assert learned.problem.network.sizes == (2, 8, 8, 1)
    assert learned.test.loss < 0.05
    assert trained(learned, epochs=100).test.accuracy >= 0.95


@pytest.mark.parametrize(("l2", "overfits"), [(0, True), (0.03, False)])
def test_overfitting_is_noticed_only_where_it_happens(l2, overfits):
    run = Timeline(start("noisy-circles", training={"l2": l2}))
    run.advance(1000 * run.state.problem.steps_per_epoch)
    assert bool(overfitted_since(run.samples)) == overfits


def test_the_confusion_matrix_matches_scikit_learn():
    state = start("three-clouds")
    train = state.problem.train
    answers = state.problem.predict(state.weights, state.problem.data.inputs).argmax(axis=1)
    expected = confusion_matrix(train.labels, answers)
    assert (expected != expected.T).any()
    assert (confusion(state, train) == expected).all()


@pytest.mark.parametrize(("activation", "word"), [("relu", "dead"), ("tanh", "saturated")])
def test_a_neuron_that_cannot_learn_is_found(activation, word):
    weights = [[[0.1, 0.5, 0.2], [-9, 0.5, 0.2], [0, -0.3, 0.4]], [[0, 1, 1, 1]]]
    [hidden, _] = health(start("circles", {"activation": activation, "weights": weights}))
    assert getattr(hidden, word) == hidden.dead + hidden.saturated == (1,)


def test_a_layers_gradient_size_is_that_of_its_points_own_changes():
    state = start("xor", {"hidden": [3, 2]}, {"rate": 1})
    steps = [replace(state, progress=replace(state.progress, chosen=row)) for row in range(4)]
    squares = np.mean([(trained(s, steps=1).weights - state.weights) ** 2 for s in steps], axis=0)
    expected = [layer.mean() ** 0.5 for layer in state.problem.network.layers(squares)]
    assert [layer.gradient for layer in health(state)] == pytest.approx(expected)


@pytest.mark.parametrize("hidden", [[2], [1], [5], [4, 3]])
@pytest.mark.parametrize("output", ["tanh", "logistic", "linear", "softmax"])
def test_the_hidden_views_straight_line_is_the_networks_boundary(hidden, output):
    state = trained(start("moons", {"hidden": hidden, "output": output}), epochs=2)
    space = HiddenSpace.of(state)
    sides = (space.scores[:, :1] + space.scores[:, 1:] @ space.places.T).argmax(axis=0)
    assert 0 < sides.sum() < len(sides)
    assert (sides == state.guesses(state.problem.train)).all()


@pytest.mark.parametrize(("classes", "hidden"), [(2, 4), (3, 2), (3, 5), (5, 2)])
def test_the_hidden_views_boundary_runs_between_points_with_different_answers(classes, hidden):
    angles = np.linspace(0, 2 * np.pi, 60, endpoint=False)
    data = {
        "inputs": np.column_stack([np.cos(angles), np.sin(angles)]).tolist(),
        "targets": np.eye(classes).repeat(60 // classes, axis=0).tolist(),
    }
    scenario = {"format": 1, "data": data, "model": {"hidden": [hidden], "output": "softmax"}}
    state = trained(read_scenario(scenario).state, epochs=60)
    space, answers = HiddenSpace.of(state), state.guesses(state.problem.train)
    walls = space.boundary(100) @ np.array([[1, 0], [1j, 0], [0, 1], [0, 1j]])
    places = space.places @ [1, 1j]

    def straddle(a, b, c, d):
        return ((c - a) / (b - a)).imag * ((d - a) / (b - a)).imag < 0

    assert len(set(answers)) == classes
    for one, other in combinations(range(60), 2):
        path = places[one], places[other]
        crosses = any(straddle(*wall, *path) and straddle(*path, *wall) for wall in walls)
        assert crosses == (answers[one] != answers[other])
