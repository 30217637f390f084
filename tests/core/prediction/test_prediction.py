"""Answers come from students written here, who round every number as they write it down."""

import math

import numpy as np
import pytest

from simulator.core.learning.training import Trainer, trained
from simulator.core.prediction.marking import mark
from simulator.core.prediction.posing import pose
from simulator.scenario.document import read_scenario
from simulator.ui.features.predict.usual_errors import REASONS

pytestmark = pytest.mark.quick
MAZUR = {
    "data": {"inputs": [[0.05, 0.1]], "targets": [[0.01, 0.99]]},
    "model": {
        "activation": "logistic",
        "output": "logistic",
        "bias": "frozen",
        "weights": [[[0.35, 0.15, 0.2], [0.35, 0.25, 0.3]], [[0.6, 0.4, 0.45], [0.6, 0.5, 0.55]]],
    },
    "training": {"rule": "backprop", "rate": 0.5},
}
# v = 0.5 + 1 − 0.6 = 0.9, y = 1, e = −2, and the weights become (0.3, 0.1, −0.8).
MISTAKE = {
    "data": {"inputs": [[2, 3]], "targets": [[-1]]},
    "model": {"weights": [[[0.5, 0.5, -0.2]]]},
    "training": {"rate": 0.1},
}
CURVES = {
    "tanh": (math.tanh, lambda y: 1 - y * y),
    "logistic": (lambda v: 1 / (1 + math.exp(-v)), lambda y: y * (1 - y)),
    "relu": (lambda v: max(v, 0), lambda y: y > 0),
    "linear": (lambda v: v, lambda _: 1),
    "sign": (lambda v: 1 if round(v, 12) > 0 else -1, lambda _: 1),
}


def posed(document, digits=3, steps=0):
    state = trained(read_scenario({"format": 1} | document).state, steps=steps)
    return pose(Trainer(state).step(), digits)


def by_hand(asked):
    """The answers in order, from nothing but the givens as they are shown."""
    trace, (model, training) = (
        asked.trace,
        (asked.trace.before.problem.model, asked.trace.before.problem.training),
    )

    def r(value):
        return round(float(value), asked.digits)

    found, known = {}, {}
    for neuron in asked.neurons:
        weights = trace.before.layers[neuron.layer][neuron.index]
        x = {s: r(trace.inputs[neuron.layer][s, -1]) for s in neuron.sources} | known
        v = sum(r(r(weights[s]) * x[s]) for s in neuron.sources) + r(neuron.rest or 0)
        curve, slope = CURVES[model.output if neuron is asked.neurons[-1] else model.activation]
        y = r(curve(v))
        found[neuron.layer] = {"sum": v, "output": y, "x": x, "w": weights, "slope": r(slope(y))}
        known = {neuron.index + 1: y}
    top, *below = reversed(found.values())
    top["error"] = r(trace.targets[asked.neurons[-1].index, -1]) - top["output"]
    top["delta"] = r(top["error"] * top["slope"])
    for hidden in below:
        back = r(top["delta"] * r(top["w"][asked.neurons[0].index + 1])) + r(asked.sent_back or 0)
        hidden["delta"] = r(back * hidden["slope"])
    for question in asked.questions:
        at, s, given = found[question.neuron.layer], question.source, question.givens
        pull = r(at["delta"] * at["x"].get(s, 0)) + r(given.get("others", 0))
        g = r(given.get("penalty", 0)) - r(pull / len(trace.rows))
        change = r(-trace.rate * g) + r(training.momentum * r(given.get("last", 0)))
        yield (at | {"gradient": g, "weight": r(at["w"][s]) + change})[question.kind]


@pytest.mark.parametrize("digits", [2, 3, 5])
@pytest.mark.parametrize(
    ("preset", "model", "training"),
    [
        ("random-line", {}, {}),
        ("overlapping", {"bias": "none"}, {"batch": 3}),
        ("line", {}, {"rule": "delta", "l2": 0.1}),
        ("overlapping", {"output": "tanh"}, {"optimiser": "momentum", "batch": "all"}),
        ("overlapping", {"output": "tanh"}, {"optimiser": "newton", "damping": 1}),
        ("moons", {"hidden": [2], "output": "tanh"}, {"rate": 0.5}),
        ("moons", {"hidden": [7, 6], "activation": "relu"}, {"optimiser": "adam", "batch": 4}),
        ("three-clouds", {"hidden": [3], "activation": "logistic", "output": "logistic"}, {}),
    ],
)
def test_rounded_working_is_accepted_and_a_wrong_number_is_not(preset, model, training, digits):
    for seed in range(12):
        data = {"preset": preset, "size": 30, "noise": 0.5, "seed": seed}
        document = {"data": data, "model": model | {"seed": seed}, "training": training}
        asked = posed(document, digits, steps=seed)
        for question, answer in zip(asked.questions, by_hand(asked), strict=True):
            assert mark(question, round(answer, asked.digits), digits).right, (seed, question)
            assert mark(question, question.answer.value, digits).right
            assert not mark(question, answer + 100 * 10**-digits, digits).right
            assert set(question.usual_errors) <= set(REASONS)


@pytest.mark.parametrize(
    ("question", "typed", "usual_error"),
    [
        (0, 0.4, "no-bias"),
        (0, -0.1, "bias-sign"),
        (1, 0.9, "no-activation"),
        (1, -1, "threshold"),
        (2, 2, "error-sign"),
        (2, -1, "half"),
        (3, 0.5, "bias-still"),
        (4, 0.9, "change-sign"),
        (4, 0.3, "half"),
        (4, -0.3, "double"),
        (5, -0.6, "change-only"),
        (5, -6.2, "no-rate"),
        (5, 17, ""),
    ],
)
def test_a_perceptrons_usual_slips(question, typed, usual_error):
    asked = posed(MISTAKE)
    assert [q.answer.value for q in asked.questions] == pytest.approx([0.9, 1, -2, 0.3, 0.1, -0.8])
    marked = mark(asked.questions[question], typed, 3)
    assert (marked.right, marked.usual_error) == (False, usual_error)


def test_mazurs_published_update_is_right():
    published = [0.593269992, 0.75136507, -0.74136507, -0.138498562, -0.008771355, 0.35891648]
    published += [0.35, 0.149780716, 0.19956143]
    for question, value in zip(posed(MAZUR, 8).questions, published, strict=True):
        assert mark(question, value, 8).right


@pytest.mark.parametrize(("digits", "decimals"), [(3, 5), (5, 5), (6, 6)])
def test_updated_weights_in_a_hidden_delta(digits, decimals):
    wrong = (-0.138498562 * 0.35891648 + 0.038098236 * 0.51130127) * 0.241300709
    marked = mark(posed(MAZUR, digits).questions[4], round(wrong, decimals), digits)
    assert (marked.right, marked.usual_error) == (False, "updated-weights")


def test_more_decimals_are_shown_where_rounding_would_cross_the_threshold():
    asked = posed(MISTAKE | {"model": {"weights": [[[-0.39996, 0.5, -0.2]]]}})
    assert (asked.digits, asked.questions[1].answer.value) == (5, 1)


def test_newtons_first_step_on_rosenbrock():
    asked = posed({"training": {"surface": "rosenbrock", "optimiser": "newton"}})
    assert asked.matrix == pytest.approx(np.array([[1330, 480], [480, 200]]))
    answers = zip(asked.questions, [-215.6, -88, -1.175, 1.381], strict=True)
    assert all(mark(question, value, 3).right for question, value in answers)
    assert mark(asked.questions[2], -1.225, 3).usual_error == "change-sign"
