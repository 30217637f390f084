"""The Trials dialog and its charts."""

import csv
from types import SimpleNamespace

import numpy as np
import pytest

from simulator.scenario.document import write_scenario
from simulator.ui.drawing.picture import Area, Dots, Line
from simulator.ui.features.trials.charts import _dots
from tests.page import Page
from tests.situations import inseparable, planning

RANDOM_LINE = {
    "data": {"preset": "random-line"},
    "model": {"start": "zero"},
    "training": {"order": "random-mistake"},
}


def test_stop_keeps_the_runs_done_and_the_students_own_run():
    page = planning(RANDOM_LINE)
    page.do("step")
    before = write_scenario(page.session.scenario())
    page.do("plan_trials", key="runs", value="10000")
    page.do("run_trials", wait=False)
    while "Save the runs as CSV" not in page.dialog():
        page.session.work(0)
    page.do("pause")
    page.do("download_trials")
    runs = len(page.effects[-1]["text"].splitlines()) - 1
    assert f"Stopped: {runs:,} of 10,000 runs done." in page.dialog()
    assert write_scenario(page.session.scenario()) == before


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
    page = planning(document)
    for name, value in {"runs": "2", "epochs": "3", "setting": key}.items():
        page.do("plan_trials", key=name, value=value)
    page.do("run_trials")
    for shown in ("train_curve", "test_curve", "updates", "train_loss", "test_accuracy"):
        page.do("show_trials", value=shown)
        text = page.dialog().striptags()
        assert ("How they ended" in text, "nan" in text.lower().split()) == (True, False)
        assert np.isfinite(page.pictures["dialog"].extent).all()


def tried(runs):
    page = planning({})
    page.do("plan_trials", key="runs", value=str(runs))
    page.do("run_trials")
    page.dialog()
    return page


def test_a_bar_stands_over_the_count_that_it_shows_and_no_count_is_negative():
    page = tried(20)
    page.do("download_trials")
    rows = csv.DictReader(page.effects[-1]["text"].splitlines())
    values, counts = np.unique([int(row["updates"]) for row in rows], return_counts=True)
    picture = page.pictures["dialog"]
    bars = [mark for mark in picture.marks if isinstance(mark, Area)]
    assert [np.mean(bar.x) for bar in bars] == pytest.approx(values)
    assert [max(bar.y) for bar in bars] == counts.tolist()
    assert -1 < picture.extent[0] < bars[0].x[0]


@pytest.mark.quick
def test_the_chart_is_saved_as_a_picture_with_its_title():
    page = tried(3)
    assert "Save the chart as SVG" in page.dialog()
    page.do("save_picture", plot="dialog", kind="svg")
    saved = page.effects[-1]
    assert saved["name"] == "updates-in-3-runs.svg"
    assert "<title>Updates, in 3 runs</title>" in saved["text"]


def test_a_filters_trials_count_samples_and_end_near_the_wiener_minimum():
    page = planning({"view": {"chapter": "filter"}})
    plan = {"runs": "3", "setting": "filter.samples", "values": "500, 800"}
    for key, value in plan.items():
        page.do("plan_trials", key=key, value=value)
    page.do("run_trials")
    text, picture = page.dialog().striptags(), page.pictures["dialog"]
    assert ("epoch" in text.lower(), "loss" in text, "800 samples" in text) == (False, False, True)
    assert picture.axes == ("sample", "mean e² (median)")
    lines = [mark for mark in picture.marks if isinstance(mark, Line)]
    assert [line.x[-1] for line in lines] == [500, 800]
    assert [line.y[-1] for line in lines] == pytest.approx([0.1**2] * 2, rel=0.2)  # The noise.


def test_the_optimisers_trials_count_steps():
    page = planning({"view": {"chapter": "optimisers"}})
    page.do("run_trials")
    text = page.dialog().striptags()
    assert ("Steps at most" in text, "epoch" in text.lower()) == (True, False)


@pytest.mark.parametrize(("key", "value"), [("setting", "data.noise"), ("vary", "data")])
def test_the_page_says_when_fresh_points_leave_the_edits_out(key, value):
    edited, untouched = inseparable(model={"start": "zero"}), planning({})
    assert "without your changes" not in edited.dialog()
    for page in (edited, untouched):
        page.do("plan_trials", key=key, value=value)
        assert ("without your changes" in page.dialog()) == (page is edited)


@pytest.mark.parametrize(
    ("key", "values", "label"),
    [
        ("training.rate", "-1", "Rate µ"),
        ("data.size", "x", "Points"),
        ("model.output", "tanh", "Output"),
    ],
)
def test_a_refused_value_is_named_by_its_label(key, values, label):
    page = Page()
    for name, value in (("setting", key), ("values", values)):
        page.do("plan_trials", key=name, value=value)
    page.turn({"do": "run_trials"})
    notice = page.context.notice
    assert f"“{label}”" in notice
    assert not any(section in notice for section in ("training.", "model.", "data."))


@pytest.fixture
def page():
    return Page(lazy=True)


@pytest.mark.parametrize("settings", [{"view_chapter": "filter"}, {"model_start": "zero"}])
def test_trials_vary_the_points_at_first_where_the_weights_cannot(page, settings):
    page.choose(**settings)
    page.do("open", name="trials")
    assert 'value="data" checked' in page.all_html()


def test_trials_say_when_their_results_are_of_an_earlier_experiment(page):
    page.do("open", name="trials")
    page.do("run_trials")
    page.session.work(60)
    page.do("step")
    assert "20 of 20 runs done.<" in page.all_html()
    page.choose(training_rate=0.3)
    assert "20 of 20 runs done. The experiment has changed since." in page.all_html()


def test_trials_that_end_at_zero_are_counted_and_not_raised_onto_the_log_scale():
    trials = SimpleNamespace(plan=SimpleNamespace(key="training.rate"), values=[0.1, 1.0])
    picture = _dots(trials, [np.array([0, 0, 1e-4]), np.array([1.0])], "loss")
    assert picture.log_y
    assert picture.legend[-1].text == "log scale"
    assert "log scale" not in str(_dots(trials, [np.array([0.5]), np.array([1.0])], "loss").legend)
    assert next(mark for mark in picture.marks if isinstance(mark, Dots)).y.tolist() == [0, 0, 1e-4]
    assert "2 below" in [getattr(mark, "text", "") for mark in picture.marks]
