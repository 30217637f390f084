"""The learning curve's axes, when a loss soars."""

import json

import pytest

from simulator.ui.drawing.axes import across, ticks, up
from simulator.ui.drawing.picture import Dots, Label
from simulator.ui.screen import Screen

ROSENBROCK = {"surface": "rosenbrock", "optimiser": "newton"}


def run(steps, **sections):
    screen = Screen()
    screen.obey({"do": "load", "text": json.dumps({"format": 1} | sections)})
    screen.session.timeline.advance(steps)
    return screen


def curve(screen):
    return screen.draw(screen.frame())["curve"]


def notes(picture):
    return [mark.text for mark in picture.marks if isinstance(mark, Label)]


def test_newtons_spike_on_rosenbrock_is_cut_off_and_named():
    """From (−1.2, 1) the published values are 24.2, 4.73, 1411.8, 0.056."""
    picture = curve(run(8, training=ROSENBROCK))
    assert (picture.extent[3], notes(picture)) == (60, ["off the chart: 1412"])


def test_a_log_scale_has_room_for_that_spike():
    picture = curve(run(8, training=ROSENBROCK, view={"log_scale": True}))
    (_, highest), *_ = ticks(picture, (730, 110))[1]
    assert (highest, notes(picture)) == ("10⁴", [])


def test_a_loss_that_an_edit_raised_is_no_spike():
    screen = run(200, view={"chapter": "delta"})
    screen.obey({"do": "set_weight", "index": 1, "value": "30"})
    picture = curve(screen)
    assert picture.extent[3] > screen.session.state.train.loss > 100
    assert notes(picture) == ["weights set by hand"]


def test_a_lone_diverged_run_is_drawn_whole_on_a_log_scale():
    screen = run(5000, training={"rule": "delta", "rate": 3})
    picture = curve(screen)
    assert (picture.log_y, notes(picture)) == (True, [])
    assert picture.extent[3] >= screen.session.state.train.loss > 1e9


def test_counts_of_mistakes_say_how_many_points_they_are_of():
    picture = curve(run(1, data={"preset": "double-moon"}))
    assert [key.text for key in picture.legend[:2]] == ["training, of 1,000", "test, of 2,000"]


@pytest.mark.parametrize("then_edited", [False, True])
@pytest.mark.parametrize("training", [{"rule": "delta", "rate": 3}, {"surface": "saddle"}])
def test_a_diverged_runs_ticks_stay_short(training, then_edited):
    screen = run(5000, training=training)
    assert screen.session.state.progress.status == "diverged"
    if then_edited:
        screen.obey({"do": "set", "key": "training.rate", "value": "0.01"})
    _, heights = ticks(curve(screen), (730, 110))
    assert 1 <= max(len(text) for _, text in heights) <= 5


@pytest.mark.parametrize("log", [False, True])
@pytest.mark.parametrize("chapter", ["perceptron", "delta", "optimisers", "backprop", "filter"])
def test_the_first_dot_is_inside_the_frame(chapter, log):
    screen = run(0, view={"chapter": chapter, "log_scale": log})
    picture, (width, height) = curve(screen), screen.looks["curve"].size
    [dot] = [mark for mark in picture.marks if isinstance(mark, Dots)]
    assert across(picture, dot.x) * width >= dot.size / 2
    assert (1 - up(picture, dot.y)) * height >= dot.size / 2
