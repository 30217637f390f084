import json
import shlex
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from sklearn.datasets import load_iris
from sklearn.linear_model import LinearRegression

import simulator
from simulator.cli import main
from simulator.core.learning.training import trained
from simulator.scenario.document import read_scenario

ROOT = Path(__file__).parents[2]
SQUARE = [[0, 0], [0, 1], [1, 0], [1, 1]]


def test_nothing_is_imported_early_and_panel_never():
    script = """
import sys, simulator
assert "numpy" not in sys.modules
experiment = simulator.load({"model": {"hidden": [3]}}).train(1).prune(2)
experiment.trials(1, epochs=1), experiment.curve(), simulator.show(experiment, site="/lab/")
print(*sorted({name.partition(".")[0] for name in sys.modules}))
"""
    done = subprocess.run([sys.executable, "-c", script], cwd=ROOT, capture_output=True, check=True)
    assert {b"numpy", b"panel", b"bokeh"} & set(done.stdout.split()) == {b"numpy"}


@pytest.mark.parametrize(
    ("low", "high"), [(0, 1), (-1, 1), (3, 7), (False, True), ("a", "é"), (1.0, 2.0)]
)
@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"output": "step"},
        {"rule": "least-squares"},
        {"loss": "cross-entropy", "rule": "delta", "rate": 1},
    ],
)
def test_any_two_labels_come_back_as_given(low, high, settings):
    labels = [low, high, high, high]
    predicted = simulator.from_arrays(SQUARE, labels, **settings).train(50).predict(SQUARE).tolist()
    assert (predicted, type(predicted[0])) == (labels, type(low))


def test_iris_learns_and_goes_on_the_same_from_a_file_or_a_link(tmp_path):
    iris = load_iris()
    x, names = iris.data, iris.target_names[iris.target]
    run = simulator.from_arrays(x[::2], names[::2], x[1::2], names[1::2], hidden=np.array([4]))
    run.set(optimiser="adam", rate=np.float32(0.02)).train(15, steps=7)
    assert (run.predict(x[1::2]) == names[1::2]).mean() == pytest.approx(
        run.report()["test"]["accuracy"]
    )
    assert run.report()["test"]["accuracy"] > 0.9
    run.save(tmp_path / "iris.json")
    copies = (
        simulator.load(tmp_path / "iris.json"),
        simulator.load(run.link("https://example.org/")),
    )
    change = run.step().change
    for copy in copies:
        assert copy.step().change == pytest.approx(change)
        assert (copy.predict(x) == run.predict(x)).all()


@pytest.mark.parametrize("scaling", [True, False])
def test_least_squares_in_thousands_agrees_with_scikit_learn(scaling):
    random = np.random.default_rng(0)
    x, y = 1000 * random.normal(size=(30, 3)), 500 * random.normal(size=30)
    fit = simulator.from_arrays(x, y, rule="least-squares", scaling=scaling).train(1)
    assert fit.get("scaling") is scaling
    assert fit.predict(x) == pytest.approx(LinearRegression().fit(x, y).predict(x))


def test_pruning_matches_the_command_line(tmp_path, capsys):
    experiment = simulator.load({"data": {"preset": "moons", "size": 60}, "model": {"hidden": [6]}})
    experiment.save(tmp_path / "a.json")
    main(
        [
            "run",
            str(tmp_path / "a.json"),
            *shlex.split("--epochs 3 --prune neneps --keep 3 --retrain 1 --json"),
        ]
    )
    printed = json.loads(capsys.readouterr().out)
    assert experiment.train(3).prune(3, "neneps", retrain=1).report() == printed
    experiment.prune(5, remove="weights")
    assert sum(np.count_nonzero(layer[:, 1:]) for layer in experiment.weights) in {4, 5}


def test_weights_are_copies_that_can_be_assigned():
    gate = simulator.from_arrays(SQUARE, [0, 0, 0, 1])
    gate.weights = [np.array([[-1.5, 1, 1]])]
    gate.weights[0][:] = 0
    assert gate.predict(SQUARE).tolist() == [0, 0, 0, 1]
    assert gate.train(1).step() is None


@pytest.mark.parametrize(
    ("arguments", "settings", "message"),
    [
        ((SQUARE, [0, 1]), {}, "4 rows, but targets has 2"),
        (([[0, 1], [2]], [0, 1]), {}, "equal length"),
        (([[np.nan], [1]], [0, 1]), {}, "missing or infinite"),
        (([], []), {}, "a row for each example"),
        ((SQUARE, ["a", None, "b", "b"]), {}, "missing label"),
        ((SQUARE, [0, np.nan, 1, 1]), {}, "missing or infinite"),
        ((SQUARE, [1, 1, 1, 1]), {}, "not 1"),
        ((range(11), range(11)), {"classify": True}, "classify=False"),
        ((SQUARE, [0, 1, 0, 1], SQUARE), {}, "or neither"),
        ((SQUARE, [0, 1, 0, 1], [[1]], [0]), {}, "columns"),
        ((SQUARE, [0, 1, 0, 1]), {"rat": 1}, 'Did you mean "rate"'),
        ((SQUARE, [0, 1, 0, 1]), {"rate": -1}, "training.rate must be"),
        ((SQUARE, [0, 1, 0, 1]), {"data.size": 9}, "Only the settings of"),
    ],
)
def test_bad_arrays_are_refused_by_name(arguments, settings, message):
    with pytest.raises(simulator.InputError, match=message):
        simulator.from_arrays(*arguments, **settings)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda e: e.predict([1, 2]), "rows of 2 numbers"),
        (lambda e: e.train(-1), "epochs must be"),
        (lambda e: e.set(rate=0.3, rule="backprop"), "new experiment"),
        (lambda e: e.prune(1), "no hidden neurons"),
        (lambda e: setattr(e, "weights", [[[1, 2]]]), "bias first"),
    ],
)
def test_a_refused_call_changes_nothing(call, message):
    experiment = simulator.load({}).train(steps=3)
    before = experiment.link()
    with pytest.raises(simulator.InputError, match=message):
        call(experiment)
    assert experiment.link() == before


def test_a_notebooks_frame_keeps_its_address_as_text():
    html = simulator.show(site='/lab/"><b>')._repr_html_()
    assert 'src="/lab/&quot;&gt;&lt;b&gt;"' in html


def test_work_too_large_to_open_again_is_not_saved_over_a_file(tmp_path, monkeypatch):
    path = tmp_path / "work.json"
    experiment = simulator.load({})
    experiment.save(path)
    saved = path.read_bytes()
    monkeypatch.setattr("simulator.scenario.document.LARGEST_DOCUMENT", len(saved))
    assert simulator.load(path).report() == experiment.report()
    with pytest.raises(simulator.InputError, match="larger than the limit"):
        experiment.set({"data.size": 100}).save(path)
    assert path.read_bytes() == saved


@pytest.mark.parametrize(("batch", "epochs"), [("all", 3), (64, 3), (64, 12), (1, 2), ("all", 90)])
def test_each_point_of_a_trials_curve_is_a_step_of_that_run(batch, epochs):
    training = {"rule": "backprop", "batch": batch}
    scenario = {"data": {"preset": "moons"}, "model": {"hidden": [3]}, "training": training}
    _, curve, _ = simulator.load(scenario).trials(4, vary="none", epochs=epochs).band(0)
    assert (curve[0, 0], curve[-1, 0]) == (0, epochs)
    start = read_scenario({"format": 1} | scenario).state
    for epoch, loss, _ in curve:
        alone = trained(start, steps=round(epoch * start.problem.steps_per_epoch))
        assert (epoch, loss) == pytest.approx((alone.epoch, alone.train.loss))
