"""Back, Reset and Undo say what they did to the work."""

import pytest

from simulator.ui.features.commands import in_labels
from tests.page import Page
from tests.situations import DROPS_THE_FUTURE


def notice(page):
    """As the app does, it lets the message go before the next command."""
    said, page.context.notice = page.words("notice").removesuffix("Dismiss"), ""
    return said


def point(page, action, u, v):
    page.do("point", plot="main", action=action, u=u, v=v)


@pytest.fixture
def gone_back():
    page = Page(lazy=True)
    page.do("step")
    for u in (0.1, 0.3, 0.5):
        point(page, "click", u, 0.9)
    assert not notice(page)
    page.do("back")
    assert len(page.session.data) == 20
    return page


def test_going_back_past_new_points_says_how_to_get_them_back(gone_back):
    assert "before a change to the points. Go forwards" in notice(gone_back)
    assert len(gone_back.do("step").state.problem.data) == 23
    assert not notice(gone_back)


def test_the_warning_can_be_dismissed(gone_back):
    gone_back.do("dismiss")
    assert not notice(gone_back)


@pytest.mark.parametrize("edit", DROPS_THE_FUTURE)
def test_one_undo_brings_back_points_that_an_edit_dropped(gone_back, edit):
    gone_back.send(edit)
    assert "dropped your later change to the points" in notice(gone_back)
    presses = ("undo", "step", "undo", "undo", "undo")
    assert [len(gone_back.do(name).state.problem.data) for name in presses] == [20, 23, 22, 21, 20]


def test_another_chapter_gets_the_latest_points(gone_back):
    assert len(gone_back.set("view.chapter", "delta").state.problem.data) == 23


def test_reset_says_that_undo_has_the_typed_weights():
    page = Page(lazy=True)
    page.do("set_weight", index=0, value="3")
    page.do("step")
    assert (page.do("reset").state.weights[0], notice(page)) == (3, "")
    page.do("step")
    page.do("set_weight", index=1, value="7")
    page.do("reset")
    assert "Undo brings back those you set" in notice(page)
    assert page.do("undo").state.weights[1] == 7


def test_undo_in_another_chapter_says_so_and_keeps_this_ones_run():
    page = Page(lazy=True)
    page.do("set_weight", index=1, value="7")
    page.set("view.chapter", "delta")
    learned = page.do("step").state.weights.tolist()
    page.do("undo")
    assert notice(page) == "Undone: typed weight. You are now in the Perceptron chapter."
    assert page.set("view.chapter", "delta").state.weights.tolist() == learned


def test_a_data_set_names_the_settings_that_it_brings_and_the_pins_that_it_clears():
    page = Page(lazy=True)
    page.set("view.chapter", "backprop")
    page.do("preset", name="circles")
    assert notice(page) == "To suit these points, now using: layer sizes 6."
    page.do("step")
    page.do("pin_run")
    page.do("preset", name="noisy-circles")
    said = notice(page)
    assert "using: Adam, batch, rate µ 0.02, layer sizes 8-8. The pinned" in said


def test_a_refusal_can_name_the_control():
    said = in_labels("Each of model.hidden must be whole, not 'data.csv'.")
    assert said == "Each of “Layer sizes” must be whole, not 'data.csv'."
