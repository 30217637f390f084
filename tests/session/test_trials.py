import csv

import numpy as np
import pytest
from scipy import stats

import simulator
from simulator.core.errors import InputError
from simulator.scenario.document import read_scenario, write_scenario
from simulator.session.session import Session
from simulator.session.trials.plan import read_values
from simulator.ui.drawing.picture import Area, Line
from simulator.ui.screen import Screen

RANDOM_LINE = {
    "data": {"preset": "random-line"},
    "model": {"start": "zero"},
    "training": {"order": "random-mistake"},
}


def test_the_mean_updates_are_those_of_learning_from_data():
    """Its first homework finds about 10 updates for 10 points and about 100 for 100."""
    experiment = simulator.load(RANDOM_LINE)
    trials = experiment.trials(200, vary="both", setting="data.size", values=[10, 100])
    ten, hundred = trials.summary()
    assert 7 < ten["updates"]["mean"] < 14
    assert 70 < hundred["updates"]["mean"] < 140
    assert (ten["within_bound"], hundred["within_bound"]) == (200, 200)
    assert ten["updates"]["standard_error"] == pytest.approx(stats.sem(trials.column("updates")))


def test_the_bound_is_given_only_where_the_theorem_holds():
    # The rows d·x are (−1, 1) and (1, 1): R² = 2 and γ = 1, along (0, 1).
    def bound(inputs=(-1, 1), labels=(0, 1), **settings):
        experiment = simulator.from_arrays(inputs, labels, **{"start": "zero"} | settings)
        return experiment.trials(1, epochs=3).column("bound")[0]

    assert bound() == pytest.approx(2)
    assert bound(bias="none") == pytest.approx(1)
    others = (
        bound(start="random"),
        bound(batch="all"),
        bound(final_rate=0),
        bound((-1, 0, 1), (0, 1, 0)),
    )
    assert np.isnan(others).all()


@pytest.mark.parametrize("vary", ["weights", "data", "both"])
def test_any_run_can_be_played_again_from_its_row(vary):
    def moons(weights, data, rate=0.05):
        points = {"preset": "moons", "size": 30, "seed": data}
        model = {"hidden": [3], "seed": weights}
        return simulator.load({"data": points, "model": model, "training": {"rate": rate}})

    trials = moons(4, 9).train(1).trials(3, vary=vary, epochs=2, setting="rate", values=[0.1, 0.3])
    rows = list(csv.DictReader(trials.csv().splitlines()))
    assert len({row["test_loss"] for row in rows}) == 6
    for row in rows:
        again = moons(int(row["weight_seed"]), int(row["data_seed"]), float(row["training.rate"]))
        assert again.train(2).report()["test"]["loss"] == float(row["test_loss"])
    assert trials.band(1)[1, -1].tolist() == [
        2,
        *(np.median(trials.column(m, 1)) for m in ("train_loss", "test_loss")),
    ]


def test_typed_starting_weights_are_kept_unless_weights_vary():
    experiment = simulator.load(
        {"model": {"weights": [[[0.1, 0.2, 0.3]]]}, "training": {"rule": "delta"}}
    )
    trials = experiment.trials(vary="none", epochs=1, setting="rate", values=[0, 1000])
    assert trials.column("train_loss", 0).tolist() == [experiment.report()["train"]["loss"]]
    assert trials.summary()[1] == {"value": 1000, "runs": 1, "endings": {"diverged": 1}}


def test_own_points_cannot_be_drawn_afresh():
    with pytest.raises(InputError, match="drawn at random"):
        simulator.from_arrays([0, 1], [0, 1]).trials(vary="data")


@pytest.mark.parametrize(
    ("key", "text", "values"),
    [
        ("data.size", "10, 100, 1,000", (10, 100, 1000)),
        ("data.size", "10,100", (10, 100)),
        ("training.rate", "0,1; 0,3", (0.1, 0.3)),
        ("training.batch", "1 10 all", (1, 10, "all")),
        ("model.hidden", "off; 4; 8, 8", ((), (4,), (8, 8))),
    ],
)
def test_values_as_people_type_them(key, text, values):
    assert read_values(key, text) == values


def opened(document):
    screen = Screen(Session(read_scenario({"format": 1} | document)))
    screen.obey({"do": "open", "name": "trials"})
    return screen


def dialog(screen):
    screen.draw(screen.frame())
    return screen.regions(screen.frame())["dialog-body"]


def test_stop_keeps_the_runs_done_and_the_students_own_run():
    screen = opened(RANDOM_LINE)
    screen.obey({"do": "step"})
    before = write_scenario(screen.session.scenario())
    screen.obey({"do": "plan_trials", "key": "runs", "value": "10000"})
    screen.obey({"do": "run_trials"})
    while "Save the runs as CSV" not in dialog(screen):
        screen.session.work(0)
    screen.obey({"do": "pause"})
    screen.obey({"do": "download_trials"})
    runs = len(screen.context.effects[-1]["text"].splitlines()) - 1
    assert f"Stopped: {runs:,} of 10,000 runs done." in dialog(screen)
    assert write_scenario(screen.session.scenario()) == before


@pytest.mark.parametrize(
    ("document", "key"),
    [
        ({"data": {"preset": "xor"}}, ""),
        ({"data": {"inputs": [[1, 1]], "targets": [[1]]}}, "model.scaling"),
        ({"data": {"preset": "three-clouds"}}, "training.batch"),
        ({"data": {"preset": "line"}, "training": {"rule": "least-squares"}}, "data.noise"),
        ({"training": {"rule": "delta", "rate": 500}}, ""),
        ({"training": {"rule": "delta", "rate": 0.3}}, "training.rate"),
        ({"training": {"rule": "delta"}}, "model.output"),
        ({"training": {"surface": "saddle"}}, "training.optimiser"),
        ({"data": {"preset": "moons", "size": 20}, "model": {"hidden": [2]}}, "model.hidden"),
        ({"view": {"chapter": "filter"}, "filter": {"samples": 50}}, "filter.colour"),
    ],
)
def test_every_result_can_be_shown(document, key):
    screen = opened(document)
    for name, value in {"runs": "2", "epochs": "3", "setting": key}.items():
        screen.obey({"do": "plan_trials", "key": name, "value": value})
    screen.obey({"do": "run_trials"})
    screen.session.work(60)
    for shown in ("train_curve", "test_curve", "updates", "train_loss", "test_accuracy"):
        screen.obey({"do": "show_trials", "value": shown})
        text = dialog(screen).striptags()
        assert ("How they ended" in text, "nan" in text.lower().split()) == (True, False)
        assert np.isfinite(screen.pictures["dialog"].extent).all()


def tried(runs):
    screen = opened({})
    screen.obey({"do": "plan_trials", "key": "runs", "value": str(runs)})
    screen.obey({"do": "run_trials"})
    screen.session.work(60)
    dialog(screen)
    return screen


def test_a_bar_stands_over_the_count_that_it_shows_and_no_count_is_negative():
    screen = tried(20)
    screen.obey({"do": "download_trials"})
    rows = csv.DictReader(screen.context.effects[-1]["text"].splitlines())
    values, counts = np.unique([int(row["updates"]) for row in rows], return_counts=True)
    picture = screen.pictures["dialog"]
    bars = [mark for mark in picture.marks if isinstance(mark, Area)]
    assert [np.mean(bar.x) for bar in bars] == pytest.approx(values)
    assert [max(bar.y) for bar in bars] == counts.tolist()
    assert -1 < picture.extent[0] < bars[0].x[0]


def test_the_chart_is_saved_as_a_picture_with_its_title():
    screen = tried(3)
    assert "Save the chart as SVG" in dialog(screen)
    screen.obey({"do": "save_picture", "plot": "dialog", "kind": "svg"})
    saved = screen.context.effects[-1]
    assert saved["name"] == "updates-in-3-runs.svg"
    assert "<title>Updates, in 3 runs</title>" in saved["text"]


def test_a_filters_trials_count_samples_and_end_near_the_wiener_minimum():
    screen = opened({"view": {"chapter": "filter"}})
    plan = {"runs": "3", "setting": "filter.samples", "values": "500, 800"}
    for key, value in plan.items():
        screen.obey({"do": "plan_trials", "key": key, "value": value})
    screen.obey({"do": "run_trials"})
    screen.session.work(60)
    text, picture = dialog(screen).striptags(), screen.pictures["dialog"]
    assert ("epoch" in text.lower(), "loss" in text, "800 samples" in text) == (False, False, True)
    assert picture.axes == ("sample", "mean e² (median)")
    lines = [mark for mark in picture.marks if isinstance(mark, Line)]
    assert [line.x[-1] for line in lines] == [500, 800]
    assert [line.y[-1] for line in lines] == pytest.approx([0.1**2] * 2, rel=0.2)  # The noise.


def test_the_optimisers_trials_count_steps():
    screen = opened({"view": {"chapter": "optimisers"}})
    screen.obey({"do": "run_trials"})
    screen.session.work(60)
    text = dialog(screen).striptags()
    assert ("Steps at most" in text, "epoch" in text.lower()) == (True, False)
