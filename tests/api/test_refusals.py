"""A refusal, in Python or on the command line, leaves the experiment and the files as they were."""

import pytest

import simulator
from simulator.cli import main

pytestmark = pytest.mark.quick
PERCEPTRON = {"data": {"preset": "overlapping"}}
NETWORK = {"data": {"preset": "moons", "size": 40}, "model": {"hidden": [3]}}
REFUSED = {
    "data and layers": (PERCEPTRON, lambda e: e.set({"data.preset": "moons", "model.hidden": [4]})),
    "chapter and layers": (PERCEPTRON, lambda e: e.set({"view.chapter": "delta"}, hidden=[4])),
    "size and output": (NETWORK, lambda e: e.set({"data.size": 60}, output="sign")),
    "seed and output": (NETWORK, lambda e: e.set(seed=5, output="sign")),
    "rate and rule": (NETWORK, lambda e: e.set(rate=0.3, rule="delta")),
    "rate and a slip": (NETWORK, lambda e: e.set(rate=0.3, hiden=[2])),
    "rate and filter": (NETWORK, lambda e: e.set({"filter.samples": 50}, rate=0.3)),
    "weights": (NETWORK, lambda e: setattr(e, "weights", [e.weights[0] * 2, [[1]]])),
    "train": (NETWORK, lambda e: e.train(2, steps=-1)),
    "prune to nothing": (NETWORK, lambda e: e.prune(0)),
    "prune by no score": (NETWORK, lambda e: e.prune(2, "luck")),
    "prune a perceptron": (PERCEPTRON, lambda e: e.prune(1, remove="weights")),
    "trials": (NETWORK, lambda e: e.trials(2, setting="output", values=["linear", "sign"])),
}


def everything(experiment):
    return experiment.link(), experiment.report(), experiment.curve()["steps"].tolist()


@pytest.mark.parametrize(("scenario", "change"), REFUSED.values(), ids=REFUSED)
def test_a_refused_call_changes_nothing(scenario, change):
    experiment, untouched = (simulator.load(scenario).train(2) for _ in range(2))
    with pytest.raises(simulator.InputError):
        change(experiment)
    assert everything(experiment) == everything(untouched)
    assert everything(experiment.train(1)) == everything(untouched.train(1))


def test_a_refused_save_keeps_the_earlier_file(tmp_path, monkeypatch):
    experiment, path = simulator.load(NETWORK), tmp_path / "work.json"
    experiment.save(path)
    saved = path.read_bytes()
    monkeypatch.setattr("simulator.scenario.document.LARGEST_DOCUMENT", 100)
    with pytest.raises(simulator.InputError, match="larger than"):
        experiment.train(1).save(path)
    assert path.read_bytes() == saved


@pytest.mark.parametrize(
    "flags", ["--runs 0", "--setting model.output --values linear,sign", "--values 1,2"]
)
def test_refused_trials_keep_the_earlier_table(flags, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    simulator.load(NETWORK).save("s.json")
    (tmp_path / "runs.csv").write_text("earlier")
    assert main(["trials", "s.json", "--csv", "runs.csv", *flags.split()]) == 2
    assert ((tmp_path / "runs.csv").read_text(), capsys.readouterr().out) == ("earlier", "")
