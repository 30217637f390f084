"""Pruning sets figures side by side only for the same points and the same kind of network."""

import re

import numpy as np
import pytest

from simulator.ui.drawing.picture import Label
from tests.page import Page


@pytest.fixture
def page():
    return Page().open("pruning").press("prune")


def accuracy(state, data, *, test=False):
    """In per cent, from the network's own outputs."""
    rows = data.held_out == test
    guesses = data.classify(state.problem.predict(state.weights, data.inputs[rows]))
    return 100 * np.mean(guesses == data.labels[rows])


def add_wrong_points(page):
    data = page.session.data
    for row in np.flatnonzero(~data.held_out)[:12]:
        wrong = page.session.data.with_points(data.inputs[[row]] + 0.01, 1 - data.labels[row])
        page.session.edit_points(wrong, "add")
    page.do("dismiss")


def side_labels(page):
    page.do("tab", value="Before/after")
    return [mark.text for mark in page.pictures["side"].marks if isinstance(mark, Label)]


def test_before_and_after_are_both_measured_on_the_present_points(page):
    original = page.session.timeline.edits[0]
    add_wrong_points(page)
    wanted = [accuracy(state, page.session.data) for state in (original, page.state)]
    assert wanted[0] < accuracy(original, original.problem.data) - 3
    for each in (page, page.through_link()):
        shown = re.findall(r"training ([\d.]+)%", " ".join(side_labels(each)))
        assert list(map(float, shown)) == pytest.approx(wanted, abs=0.06)


def test_the_size_chart_and_its_pins_are_measured_on_the_present_points(page):
    pinned = page.session.timeline.edits[0], page.state
    page.press("pin_run", "prune")
    own = page.session.timeline.edits[0], page.state
    add_wrong_points(page)
    pin, training, *_ = page.pictures["curve"].series
    assert training.y == pytest.approx([accuracy(each, page.session.data) for each in own])
    assert pin.y == pytest.approx([accuracy(each, page.session.data, test=True) for each in pinned])


def test_the_sentence_does_not_blame_a_cut_for_new_test_points(page):
    original, data = page.session.timeline.edits[0], page.session.data
    page.session.edit_points(data.without(np.flatnonzero(data.held_out).tolist()), "remove")
    add_wrong_points(page)
    [was] = re.findall(r"training accuracy was ([\d.]+)%", page.text("sentence"))
    assert float(was) == pytest.approx(accuracy(original, page.session.data), abs=0.06)


@pytest.mark.parametrize(
    ("key", "value", "neurons"),
    [("activation", "relu", 15), ("hidden", 20, 20), ("hidden", 16, 16), ("hidden", 9, 9)],
)
def test_a_changed_network_is_not_given_the_old_ones_figures(page, key, value, neurons):
    page.set(f"model.{key}", value)
    assert re.search(rf"neurons {neurons} / {neurons}\b", page.text("totals"))
    assert "changed after its last cut" in page.text("sentence")
    assert "The last cut:" not in page.text("working")
    now = accuracy(page.state, page.session.data)
    assert page.pictures["curve"].series[0].y == pytest.approx([now])
    assert f"neurons {neurons - 1} / {neurons}" in page.press("prune").text("totals")
    assert "neurons 15 / 16" in page.press("undo", "undo").text("totals")


@pytest.mark.parametrize(
    ("key", "value", "neurons"), [("activation", "relu", 16), ("hidden", 9, 9)]
)
def test_train_afresh_takes_the_shape_that_was_last_chosen(page, key, value, neurons):
    page.set(f"model.{key}", value).press("prune", "regrow")
    assert page.state.problem.model.hidden == (neurons,)


def test_backprops_prune_makes_one_cut_whatever_the_share(page):
    page.set("pruning.share", 75).open("backprop").set("model.hidden", 16).step(2)
    assert page.press("prune_backprop").state.problem.model.hidden == (15,)


def test_a_network_taken_from_backprop_plays_past_its_stops():
    page = Page().open("backprop").set("training.stop_error", 1000).set("training.stop_epochs", 2)
    page.play().press("prune_backprop").step(3)
    assert (page.state.progress.epochs, page.state.progress.status) == (3, "running")
    assert page.session.run_of("backprop").problem.training.stop_error == 1000


def test_retraining_offers_the_optimisers_that_backprop_does(page):
    def offered():
        menu = re.search(r"(?s)<select[^>]*training\.optimiser.*?</select>", page.html["more"])
        return re.findall(r'value="([^"]*)"', menu[0])

    here = offered()
    page.open("backprop")
    assert here == offered()
    assert "newton" not in here
