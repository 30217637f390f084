import json

import numpy as np
import pytest

from simulator.cli import main


@pytest.fixture
def run(tmp_path, capsys):
    def run(scenario, *flags):
        path = tmp_path / "scenario.json"
        path.write_text(scenario if isinstance(scenario, str) else json.dumps(scenario))
        status = main(["run", str(path), *map(str, flags)])
        return status, *capsys.readouterr()

    return run


@pytest.mark.quick
def test_reproduces_published_examples(run, published):
    status, out, _ = run(published["scenario"], "--steps", published["steps"], "--json")
    result = json.loads(out)
    assert (status, result["steps"]) == (0, published["steps"])
    for found, expected in zip(result["weights"], published["weights"], strict=True):
        np.testing.assert_allclose(found, expected, rtol=0, atol=published["tolerance"])


@pytest.mark.quick
def test_a_perceptron_stops_after_a_clean_pass(run):
    scenario = {"format": 1, "data": {"preset": "and"}, "model": {"start": "zero"}}
    result = json.loads(run(scenario, "--epochs", 500, "--json")[1])
    assert (result["status"], result["train"]) == ("converged", {"loss": 0, "accuracy": 1})
    assert result["steps"] == 4 * result["epochs"] < 100


def test_a_short_last_batch_is_applied_in_its_own_epoch(run):
    data = {"inputs": [[1], [1], [1]], "targets": [[2], [4], [10]]}
    model = {"weights": [[[0, 0]]], "bias": "none"}
    training = {"rule": "delta", "batch": 2, "rate": 0.5}
    scenario = {"format": 1, "data": data, "model": model, "training": training}
    result = json.loads(run(scenario, "--epochs", 1, "--json")[1])
    assert (result["steps"], result["weights"]) == (2, [[[0, 1.5 + 0.5 * (10 - 1.5)]]])


def test_divergence_ends_on_finite_weights(run):
    _, out, _ = run({"format": 1, "training": {"rule": "delta", "rate": 50}}, "--json")
    result = json.loads(out, parse_constant=pytest.fail)
    assert result["status"] == "diverged"


@pytest.mark.parametrize(
    ("scenario", "cause"),
    [
        ("{", "not valid JSON"),
        ({}, '"format"'),
        ({"format": 1, "training": {"rat": 1}}, "training.rat"),
        ({"format": 1, "training": {"rate": "fast"}}, "training.rate"),
        ({"format": 1, "model": {"hidden": [33]}}, "model.hidden"),
        ({"format": 1, "data": {"inputs": [[1, 2]], "targets": []}}, "data.targets"),
        ({"format": 1, "model": {"weights": [[[1, 2]]]}}, "model.weights"),
    ],
)
def test_bad_input_is_one_line_naming_the_cause(run, scenario, cause):
    status, out, error = run(scenario)
    assert (status, out, error.count("\n")) == (2, "", 1)
    assert cause in error
