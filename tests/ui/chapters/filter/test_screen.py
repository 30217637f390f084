"""The Filter chapter: its signals, its curves and what it says of a run."""

import numpy as np
import pytest

from simulator.core.filter.signals import SYSTEMS
from simulator.scenario.document import write_scenario
from simulator.ui.chapters.filter.signals import signals
from simulator.ui.drawing.palette import POSITIVE
from simulator.ui.drawing.picture import Label, Line
from simulator.ui.views.terms import meaning_of
from tests.page import Page, loaded, opened

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


@pytest.fixture
def page():
    return Page(lazy=True)


@pytest.mark.quick
def test_the_filters_diagram_adds_up_and_shows_the_new_taps_apart(page):
    page.choose(view_chapter="filter", training_rate=0.3)
    page.step(4)

    def read(style):
        texts = (mark.text for mark in page.marks(Label) if mark.style == style)
        return [float(text.split()[-1].replace("−", "-")) for text in texts]

    assert np.dot(read("tiny"), read("tiny strong")) == pytest.approx(read("below")[0], abs=0.02)
    assert read("chip accent") == page.state.weights[1:].round(2).tolist()


def test_the_end_of_the_signal_is_announced_and_leaves_nothing_to_predict(page):
    page.choose(view_chapter="filter", filter_samples=50, view_unit="phase")
    page.step(250)
    assert "The signal has ended. Pin" in page.all_html()
    page.do("predict")
    assert "no update to predict" in page.all_html()


def test_a_change_of_system_keeps_the_run_and_survives_back_and_saving(page):
    page.choose(view_chapter="filter")
    page.step(30)
    page.do("change_system")
    page.step(10)
    weights = page.state.weights
    copy = Page(write_scenario(page.session.scenario()), lazy=True)
    page.press(*["back"] * 15)
    page.step(15)
    assert (page.state.weights == weights).all()
    for each in (page, copy):
        each.step(5)
        assert "new system" in each.all_html()
    assert (page.state.weights == copy.state.weights).all()
    page.choose(filter_colour=0.5)
    assert page.state.progress.steps == 0


@pytest.mark.parametrize(
    "settings",
    [
        {"filter_taps": 1, "filter_noise": 0},
        {"filter_taps": 8, "filter_colour": 0.99, "filter_task": "cancel"},
        {"training_rate": 1000},
        {"training_rate": 0},
        {"training_batch": "all"},
    ],
)
def test_the_filter_survives_its_extremes(page, settings):
    page.choose(view_chapter="filter", filter_samples=50, view_speed="max", **settings)
    for tab in ("Taps", "Eigenvalues"):
        page.do("tab", value=tab)
        page.finish("play")
        assert 0 < page.state.progress.steps <= 50
        assert "nan" not in page.all_html().lower()
        page.do("pin_run")


def test_racing_filters_share_every_change_to_the_signals(page):
    page.choose(view_chapter="filter")
    page.do("start_race", name="rates")
    for change in (lambda: page.do("change_system"), lambda: page.choose(filter_taps=6)):
        page.step(10)
        change()
        page.step(10)
        own, (slow, fast) = page.state, page.frame().compared
        for compared_run, rate in ((slow.timeline.state, 0.005), (fast.timeline.state, 0.08)):
            assert compared_run.problem.data is own.problem.data
            assert (compared_run.epoch, compared_run.problem.training.rate) == (own.epoch, rate)


def test_small_taps_fit_their_boxes():
    page = opened("filter", view_unit="sample")
    page.read(*["step"] * 3)
    texts = [getattr(mark, "text", "") for mark in signals(page.frame(), page.looks["main"]).marks]
    assert "sum y = 0.00" in texts
    assert not any("×" in text for text in texts)


def test_the_wiener_minimum_is_not_called_a_floor_to_a_curve_that_dips_under_it():
    page = opened("filter", view_unit="sample")
    lowest = np.inf
    page.advance(800)
    for _ in range(50):
        page.advance(1)
        lowest = min(lowest, float(dict(page.chapter.totals(page.frame()))["mean e²"]))
    assert lowest < 0.01
    assert "least" not in page.words("curve-legend") + meaning_of("Wiener minimum")


def test_a_filter_that_runs_away_is_not_said_to_follow():
    page = opened("filter", view_unit="sample", training_rate=1)
    assert "far from the system's own" in page.advance(30).sentence()


def test_the_filters_curves_are_the_plotted_mean_square():
    page = loaded("filter", 30)
    rows, lines = page.download_rows("save_curves"), page.marks(Line, "curve")
    assert [float(row["mean_e2"]) for row in rows] == lines[1].y.tolist()
    assert [int(row["steps"]) for row in rows] == list(range(1, 31))
    assert float(rows[0]["wiener_minimum"]) == pytest.approx(0.1**2)


def test_a_wiener_minimum_of_zero_is_not_raised_onto_the_log_scale():
    page = loaded("filter", 30, filter={"noise": 0, "taps": len(SYSTEMS[0])})
    picture, lines = page.draw()["curve"], page.marks(Line, "curve")
    assert next(line for line in lines if line.colour == POSITIVE).y.max() < 1e-12
    assert "below the chart" in picture.legend[1].text


def test_a_signals_lane_widens_and_does_not_flatten_its_peaks():
    page = loaded("filter", 40, training={"rate": 1})
    errors = page.chapter._run.ensemble.errors[:40]
    assert abs(errors).max() > 20
    assert np.corrcoef(page.marks(Line, "main")[-1].y, errors)[0, 1] == pytest.approx(1)
