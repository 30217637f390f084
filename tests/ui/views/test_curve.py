"""The learning curve: its axes, and its marks where a run was changed."""

import numpy as np
import pytest

from simulator.ui.drawing.axes import across, ticks, up
from simulator.ui.drawing.picture import Dots, Label, Segments
from simulator.ui.views.axis_choice import axis_choice
from tests.page import Page, opened

ROSENBROCK = {"surface": "rosenbrock", "optimiser": "newton"}


def run(steps, **sections):
    return Page(sections, lazy=True).advance(steps)


def curve(page):
    return page.draw()["curve"]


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
    page = run(200, view={"chapter": "delta"})
    page.do("set_weight", index=1, value="30")
    picture = curve(page)
    assert picture.extent[3] > page.state.train.loss > 100
    assert notes(picture) == ["weights set by hand"]


def test_a_lone_diverged_run_is_drawn_whole_on_a_log_scale():
    page = run(5000, training={"rule": "delta", "rate": 3})
    picture = curve(page)
    assert (picture.log_y, notes(picture)) == (True, [])
    assert picture.extent[3] >= page.state.train.loss > 1e9


def test_counts_of_mistakes_say_how_many_points_they_are_of():
    picture = curve(run(1, data={"preset": "double-moon"}))
    assert [key.text for key in picture.legend[:2]] == ["training, of 1,000", "test, of 2,000"]


@pytest.mark.parametrize("then_edited", [False, True])
@pytest.mark.parametrize("training", [{"rule": "delta", "rate": 3}, {"surface": "saddle"}])
def test_a_diverged_runs_ticks_stay_short(training, then_edited):
    page = run(5000, training=training)
    assert page.state.progress.status == "diverged"
    if then_edited:
        page.set("training.rate", "0.01")
    _, heights = ticks(curve(page), (730, 110))
    assert 1 <= max(len(text) for _, text in heights) <= 5


@pytest.mark.quick
@pytest.mark.parametrize("log", [False, True])
@pytest.mark.parametrize("chapter", ["perceptron", "delta", "optimisers", "backprop", "filter"])
def test_the_first_dot_is_inside_the_frame(chapter, log):
    page = run(0, view={"chapter": chapter, "log_scale": log})
    picture, (width, height) = curve(page), page.looks["curve"].size
    [dot] = [mark for mark in picture.marks if isinstance(mark, Dots)]
    assert across(picture, dot.x) * width >= dot.size / 2
    assert (1 - up(picture, dot.y)) * height >= dot.size / 2


@pytest.mark.parametrize(("chapter", "name"), [("filter", "Samples"), ("optimisers", "Steps")])
def test_one_axis_is_not_offered_under_two_names(chapter, name):
    assert axis_choice(opened(chapter).frame()).striptags() == f"Horizontal axis{name}Cost"


def delta():
    return Page().open("delta").set("training.rate", 0.01).set("view.unit", "epoch")


def marks(page):
    labels = (mark for mark in page.pictures["curve"].marks if isinstance(mark, Label))
    return sorted((label.x, label.text) for label in labels if "muted" in label.style)


def test_each_kind_of_change_is_marked_where_it_was_made():
    page = delta().step(3).set("training.rate", 0.02).step(3).click(0.3, 0.4).step(3)
    page.do("set_weight", index=1, value="0.5").step(3)
    places, words = zip(*marks(page), strict=True)
    assert words == ("rate µ 0.02", "points changed", "weights set by hand")
    assert places == pytest.approx((3, 6, 9))
    assert marks(page.reloaded()) == marks(page.through_link()) == marks(page)
    picture = page.download("save_picture", plot="curve", kind="svg")
    assert all(word in picture for word in words)
    assert marks(page.press("reset")) == []


def test_a_change_that_is_taken_back_or_made_before_the_start_leaves_no_mark():
    page = delta().set("training.l2", 0.1).do("set_weight", index=1, value="0.5").step(2)
    page.set("training.rate", 0.02).press("undo").set("training.stop_epochs", 50).step()
    assert marks(page) == []


def test_a_slider_moved_in_mid_run_leaves_one_mark():
    page = delta().step(10).set("view.unit", "sample")
    for rate in np.linspace(0.02, 0.05, 31):
        page.session.set({"training.rate": float(rate)}, sliding=True)
        page.session.step()
    assert marks(page.step()) == [(10, "rate µ 0.02 … 0.05")]
    lines = (mark for mark in page.pictures["curve"].marks if isinstance(mark, Segments))
    assert {x for line in lines for x in line.ends[:, 0]} == {10}
