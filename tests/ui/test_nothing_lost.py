"""Work survives going back, Reset and other chapters, and the page says what a press did."""

import numpy as np
import pytest

from simulator.ui.features.commands import in_labels
from tests.ui.pruning_page import Page, opened

DROPS_THE_FUTURE = [
    {"do": "set", "key": "training.rate", "value": "0.3"},
    {"do": "set", "key": "model.seed", "value": "9"},
    {"do": "set_weight", "index": 1, "value": "2"},
    {"do": "point", "plot": "main", "action": "click", "u": 0.9, "v": 0.1},
    {"do": "reset"},
]


def notice(page):
    """As the app does, it lets the message go before the next command."""
    said, page.context.notice = page.read()["notice"].removesuffix("Dismiss"), ""
    return said


def point(page, action, u, v):
    page.press("point", plot="main", action=action, u=u, v=v)


@pytest.fixture
def gone_back():
    page = Page()
    page.press("step")
    for u in (0.1, 0.3, 0.5):
        point(page, "click", u, 0.9)
    assert not notice(page)
    page.press("back")
    assert len(page.session.data) == 20
    return page


def test_going_back_past_new_points_says_how_to_get_them_back(gone_back):
    assert "before a change to the points. Go forwards" in notice(gone_back)
    assert len(gone_back.press("step").problem.data) == 23
    assert not notice(gone_back)


def test_the_warning_can_be_dismissed(gone_back):
    gone_back.press("dismiss")
    assert not notice(gone_back)


@pytest.mark.parametrize("edit", DROPS_THE_FUTURE)
def test_one_undo_brings_back_points_that_an_edit_dropped(gone_back, edit):
    gone_back.obey(edit)
    assert "dropped your later change to the points" in notice(gone_back)
    presses = ("undo", "step", "undo", "undo", "undo")
    assert [len(gone_back.press(name).problem.data) for name in presses] == [20, 23, 22, 21, 20]


def test_another_chapter_gets_the_latest_points(gone_back):
    assert len(gone_back.set("view.chapter", "delta").problem.data) == 23


def test_reset_says_that_undo_has_the_typed_weights():
    page = Page()
    page.press("set_weight", index=0, value="3")
    page.press("step")
    assert (page.press("reset").weights[0], notice(page)) == (3, "")
    page.press("step")
    page.press("set_weight", index=1, value="7")
    page.press("reset")
    assert "Undo brings back those you set" in notice(page)
    assert page.press("undo").weights[1] == 7


def test_undo_in_another_chapter_says_so_and_keeps_this_ones_run():
    page = Page()
    page.press("set_weight", index=1, value="7")
    page.set("view.chapter", "delta")
    learned = page.press("step").weights.tolist()
    page.press("undo")
    assert notice(page) == "Undone: typed weight. You are now in the Perceptron chapter."
    assert page.set("view.chapter", "delta").weights.tolist() == learned


@pytest.mark.parametrize("work", [{"do": "step"}, *DROPS_THE_FUTURE[:3]])
def test_opening_pruning_keeps_the_points_that_were_worked_on(work):
    page = Page()
    page.obey(work)
    before = page.session.state
    page.set("view.chapter", "pruning")
    assert page.read()["main-overlay"] == "Use Moons instead"
    assert page.set("view.chapter", "perceptron") is before
    page.set("view.chapter", "pruning")
    assert page.press("preset", name="moons").test.accuracy > 0.95
    assert not page.read()["main-overlay"]


def test_looking_through_the_chapters_is_not_work():
    page = Page()
    for chapter in ("delta", "optimisers", "backprop", "filter", "pruning"):
        page.set("view.chapter", chapter)
    assert page.session.recipe.preset == "moons"


@pytest.mark.parametrize("press", ["play", "step", "back"])
def test_a_press_that_stops_pruning_says_so(press):
    page = opened()
    page.set("view.speed", 30)
    page.set("pruning.share", 75)
    page.press("prune", wait=False)
    page.press(press, wait=False)
    assert notice(page).startswith("Pruning was stopped")


def test_a_data_set_names_the_settings_that_it_brings_and_the_pins_that_it_clears():
    page = Page()
    page.set("view.chapter", "backprop")
    page.press("preset", name="circles")
    assert not notice(page)
    page.press("step")
    page.press("pin_run")
    page.press("preset", name="noisy-circles")
    said = notice(page)
    assert "using: Adam, batch, rate µ 0.02, layer sizes 8-8. The pinned" in said


def test_a_drag_on_empty_plane_moves_the_nearest_class_as_one_undo():
    page = Page()
    page.set("data.test_share", 0.5)
    before = page.session.data
    page.press("pick_tool", value="move")
    for action, u in (("grab", 0.95), ("drag", 0.9), ("drop", 0.85)):
        point(page, action, u, 0.95)
    moves = page.session.data.inputs - before.inputs
    np.testing.assert_allclose(moves, np.outer(before.labels, [-0.6, 0]), atol=1e-12)
    assert page.session.data.inputs.tolist() == page.session.data.inputs.round(2).tolist()
    assert page.press("undo").problem.data.same_points(before)


def test_a_dragged_class_stops_at_the_edge_of_the_plane():
    page = Page()
    page.press("pick_tool", value="move")
    point(page, "grab", 0.95, 0.95)
    point(page, "drop", 0, 0.95)
    data = page.session.data
    assert data.inputs[data.labels == 1, 0].min() == -3


def test_every_tool_and_class_has_a_hint():
    page = Page()
    page.read()
    head = page.regions(page.frame())["main-head"]
    assert head.count("<label title=") == head.count("<label") == 7
    assert "move all of the nearest class" in head


def test_a_refusal_can_name_the_control():
    said = in_labels("Each of model.hidden must be whole, not 'data.csv'.")
    assert said == "Each of “Layer sizes” must be whole, not 'data.csv'."
