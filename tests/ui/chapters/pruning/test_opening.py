"""The points and the network with which the Pruning chapter opens."""

import pytest

from tests.page import CLOUDS, Page
from tests.situations import DROPS_THE_FUTURE


@pytest.fixture
def page():
    return Page(lazy=True).open("pruning").set("view.speed", "max")


def test_opens_trained_on_moons(page):
    assert (page.session.recipe.preset, page.state.problem.model.hidden) == ("moons", (16,))
    assert page.state.test.accuracy > 0.95


def test_keeps_the_points_that_a_student_made_or_chose():
    page = Page(lazy=True)
    page.do("point", plot="main", action="click", u=0.2, v=0.3)
    assert len(page.set("view.chapter", "pruning").state.problem.data) == 21
    page.set("data.preset", "separable")
    assert page.session.recipe.preset == "separable"


def test_the_largest_network_opens_trained_too(page):
    page.set("pruning.score", "magnitude")
    page.set("model.hidden", "32, 32, 32, 32, 32, 32")
    assert page.state.test.accuracy > 0.95


@pytest.mark.parametrize("work", [{"do": "step"}, *DROPS_THE_FUTURE[:3]])
def test_it_opens_on_moons_after_work_elsewhere_and_leaves_that_work(work):
    page = Page(lazy=True)
    page.send(work)
    before = page.state
    assert page.open("pruning").session.recipe.preset == "moons"
    assert page.open("perceptron").state is before


def test_a_network_whose_training_was_stopped_is_not_called_trained(page):
    page.do("set", key="model.hidden", value="32, 32, 32, 32", wait=False).do("pause")
    assert "has not been trained" in page.words("sentence")
    assert page.open("delta").open("pruning").state.test.accuracy > 0.95


def test_figures_measured_again_on_new_points_say_so(page):
    page.press("prune").do("add_point", x=2.0, y=2.0, label=0)
    assert "on the points as they are now" in page.words("sentence")
    assert "measured on other points" in page.words("working")


def test_on_clouds_that_were_chosen_it_offers_moons():
    page = Page(CLOUDS, lazy=True).open("pruning")
    assert page.words("main-overlay") == "Use Moons instead"
    assert page.do("preset", name="moons").state.test.accuracy > 0.95
    assert not page.words("main-overlay")


def test_looking_through_the_chapters_is_not_work():
    page = Page(lazy=True)
    for chapter in ("delta", "optimisers", "backprop", "filter", "pruning"):
        page.set("view.chapter", chapter)
    assert page.session.recipe.preset == "moons"
