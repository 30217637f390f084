"""Which settings are refused together, and which give way."""

import pytest

from simulator.core.data.presets import Recipe
from simulator.core.model.compatibility import Setup, conflict, following
from simulator.core.model.settings import Model, Training

pytestmark = pytest.mark.quick
DELTA = {"training.rule": "delta", "model.output": "linear"}
ENTROPY = DELTA | {"model.output": "logistic", "training.loss": "cross-entropy"}
NETWORK = {"training.rule": "backprop", "model.output": "tanh", "model.hidden": (32, 32)}


def setup_of(settings, preset="overlapping"):
    return Setup(Recipe.of(preset).make(), Model(), Training()).changed(settings)


@pytest.mark.parametrize(
    ("before", "chosen", "follows"),
    [
        (DELTA, {"training.rate": 0.5}, {}),
        (DELTA, {"training.loss": "cross-entropy"}, {"model.output": "logistic"}),
        (ENTROPY, {"model.output": "tanh"}, {"training.loss": "squared"}),
        (
            ENTROPY,
            {"training.optimiser": "gauss-newton"},
            {"training.loss": "squared", "training.batch": "all"},
        ),
        (DELTA, {"training.optimiser": "newton", "training.batch": 5}, {}),
        (
            ENTROPY,
            {"training.rule": "least-squares"},
            {"model.output": "linear", "training.loss": "squared"},
        ),
        (
            DELTA | {"training.optimiser": "adam", "training.l2": 0.1},
            {"training.rule": "perceptron"},
            {"model.output": "sign", "training.optimiser": "descent"}
            | {"training.l1": 0, "training.l2": 0},
        ),
        (
            {"training.order": "random-mistake"},
            {"training.rule": "delta"},
            {"model.output": "linear", "training.order": "shuffled"},
        ),
        ({"training.batch": 5}, {"training.order": "random-mistake"}, {"training.batch": 1}),
        ({"training.order": "random-mistake"}, {"training.batch": 5}, {"training.order": "listed"}),
        (DELTA, {"training.surface": "rosenbrock"}, {"training.rate": 0.001}),
    ],
)
def test_earlier_choices_give_way_to_a_new_one(before, chosen, follows):
    assert following(setup_of(before), chosen) == chosen | follows


@pytest.mark.parametrize(
    ("before", "preset", "follows"),
    [
        (ENTROPY, "three-clouds", {"model.output": "softmax"}),
        (ENTROPY, "hills", {"model.output": "linear", "training.loss": "squared"}),
        (NETWORK | {"training.optimiser": "newton"}, "xor", {"training.optimiser": "adam"}),
        ({}, "hills", {}),
    ],
)
def test_settings_give_way_to_new_data(before, preset, follows):
    assert following(setup_of(before, preset), {}, new_data=True) == follows


@pytest.mark.parametrize(
    ("chosen", "message"),
    [
        ({"model.hidden": (2,)}, 'training.rule "perceptron" trains one layer'),
        ({"model.output": "step"}, "gives 0 or 1, but data.targets holds -1 and 1."),
        (
            {"training.rule": "least-squares", "model.output": "tanh"},
            'needs model.output "linear".',
        ),
        (NETWORK | {"training.optimiser": "newton"}, "400 weights, and this network has 1185."),
        ({"training.surface": "saddle"}, 'training.surface needs training.rule "delta".'),
    ],
)
def test_what_was_chosen_is_refused_and_never_changed(chosen, message):
    setup = setup_of({})
    assert message in conflict(setup.changed(following(setup, chosen)))
