"""The exported script is run, and must answer as the simulator does."""

import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from simulator.core.data.features import FEATURES
from simulator.core.errors import InputError
from simulator.core.learning.training import trained
from simulator.core.model.activations import HIDDEN, OUTPUT, THRESHOLDS
from simulator.exports.script import numpy_script
from simulator.scenario.document import read_scenario

HOSTILE = ['"""\nraise SystemExit(3)\n"""', "'); import os #\\", "<img src=x onerror=alert(1)>"]


def state_of(preset, model, **training):
    data = {"preset": preset, "size": 30}
    return read_scenario({"format": 1, "data": data, "model": model, "training": training}).state


def run(state):
    names = {"__name__": "network"}
    exec(numpy_script(state), names)
    return names


def assert_same_answers(state, points):
    script, problem = run(state), state.problem
    expected = problem.predict(state.weights, points)
    np.testing.assert_allclose(script["predict"](points), expected, rtol=1e-10, atol=1e-12)
    if problem.data.classes:
        labels = problem.data.classify(expected, problem.training.tie)
        assert script["classify"](points) == [problem.data.class_name(k) for k in labels]


@pytest.mark.quick
@pytest.mark.parametrize("scaling", [False, True])
@pytest.mark.parametrize("preset", ["moons", "three-clouds"])
@pytest.mark.parametrize("output", OUTPUT)
def test_every_output(output, preset, scaling):
    rule = "perceptron" if output in THRESHOLDS else "delta"
    state = trained(state_of(preset, {"output": output, "scaling": scaling}, rule=rule), steps=40)
    assert_same_answers(state, np.random.default_rng(0).uniform(-3, 3, (50, 2)))


@pytest.mark.parametrize("preset", ["circles", "hills"])
@pytest.mark.parametrize("activation", HIDDEN)
def test_every_activation_with_features_scaling_and_a_mask(activation, preset):
    model = {
        "hidden": [5, 3],
        "activation": activation,
        "features": list(FEATURES),
        "scaling": True,
    }
    model["output"] = "linear" if preset == "hills" else "tanh"
    state = state_of(preset, model, rule="backprop", rate=0.01)
    state = trained(state.edited(kept=np.arange(len(state.weights)) % 3 > 0), steps=30)
    assert_same_answers(state, np.random.default_rng(1).uniform(-3, 3, (50, 2)))
    weights = np.concatenate([layer.ravel() for layer in run(state)["LAYERS"]])
    assert not weights[::3].any()


@pytest.mark.parametrize("tie", ["low", "high"])
@pytest.mark.parametrize("weights", [[[-0.3, 0.1, 0.2]], [[0.3, 0, 0], [0, 0.1, 0.2], [0, 0, 0]]])
def test_a_point_on_the_boundary_falls_on_the_same_side(weights, tie):
    preset = "and" if len(weights) == 1 else "three-clouds"
    state = state_of(preset, {"weights": [weights]}, rule="perceptron", tie=tie)
    assert run(state)["classify"]([1, 1]) == ["A" if tie == "low" else "B"]


def test_one_input_and_several_numbers_to_fit():
    data = {"inputs": [[1000], [2000], [4000]], "targets": [[5, 1], [7, 2], [11, 4]]}
    document = {"data": data, "model": {"scaling": True}, "training": {"rule": "least-squares"}}
    state = trained(read_scenario({"format": 1} | document).state, steps=1)
    np.testing.assert_allclose(run(state)["predict"]([3000]), [[9, 3]])


def test_names_stay_text_in_a_script_run_by_itself(tmp_path):
    state = trained(state_of("three-clouds", {}, rule="perceptron"), epochs=50)
    data = replace(state.problem.data, class_names=tuple(HOSTILE), input_names=tuple(HOSTILE[:2]))
    state = state.edited(replace(state.problem, data=data))
    assert run(state)["CLASSES"] == HOSTILE
    path = tmp_path / "network.py"
    path.write_text(numpy_script(state), encoding="utf-8")
    printed = subprocess.run([sys.executable, path], capture_output=True, text=True, check=True)
    assert printed.stdout.count("->") == 5
    assert HOSTILE[0] in printed.stdout


def test_a_surface_has_no_script():
    with pytest.raises(InputError, match="no network"):
        numpy_script(state_of("and", {}, rule="delta", surface="rosenbrock"))
