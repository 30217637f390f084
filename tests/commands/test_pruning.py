import json

import numpy as np
import pytest

from simulator.cli import main

MOONS = {"format": 1, "data": {"preset": "moons"}, "model": {"hidden": [8]}}


@pytest.fixture
def prune(tmp_path, capsys):
    def prune(flags, scenario=MOONS):
        (tmp_path / "s.json").write_text(json.dumps(scenario))
        status = main(["run", str(tmp_path / "s.json"), "--json", *flags.split()])
        out, error = capsys.readouterr()
        return json.loads(out) if status == 0 else (status, error)

    return prune


def test_cuts_the_lowest_and_folds_its_mean_without_retraining(prune):
    weights = [[[0, 1], [1, 2], [0, -1]], [[0.5, 3, 0.1, -2]]]
    model = {"weights": weights, "activation": "linear", "output": "linear"}
    scenario = {"format": 1, "data": {"inputs": [[1], [3]], "targets": [[2], [7]]}, "model": model}
    result = prune("--epochs 0 --prune magnitude --keep 2", scenario)
    assert result["weights"][0] == [[0, 1], [0, -1]]
    np.testing.assert_allclose(result["weights"][1], [[0.5 + 0.1 * (1 + 2 * 2), 3, -2]])


def test_retrains_after_each_cut_only_when_asked(prune):
    plain = prune("--epochs 20 --prune nenecs --keep 3")
    retrained = prune("--epochs 20 --prune nenecs --keep 3 --retrain 4")
    assert (len(plain["weights"][0]), plain["epochs"], retrained["epochs"]) == (3, 20, 20 + 5 * 4)
    assert retrained["train"]["loss"] < plain["train"]["loss"]


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--prune nenecs", "needs --keep"),
        ("--keep 3", "need --prune"),
        ("--prune best --keep 3", "nonecs"),
        ("--prune nenecs --keep 0", "--keep must be from 1"),
        ("--prune nenecs --keep 9", "to 8, not 9"),
        ("--prune nenecs --keep 2 --retrain -1", "--retrain must be"),
    ],
)
def test_bad_flags_get_one_line(prune, flags, cause):
    status, error = prune(flags)
    assert (status, error.count("\n")) == (2, 1)
    assert cause in error


def test_a_single_layer_has_nothing_to_prune(prune):
    assert "no hidden neurons" in prune("--prune random --keep 1", {"format": 1})[1]
