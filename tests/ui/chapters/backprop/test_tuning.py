"""Whatever optimiser a student picks in the Backprop chapter, the network goes on learning."""

import pytest

from simulator.core.learning.training import trained
from tests.page import Page


def after(*moves):
    """Each move is a preset's name, or a setting and what is typed into it."""
    page = Page(lazy=True)
    for move in (("view.chapter", "backprop"), *moves):
        if isinstance(move, str):
            page.do("preset", name=move)
        else:
            page.set(move[0], move[1])
    return page


def settings(page):
    training = page.state.problem.training
    return training.optimiser, training.batch, training.rate


@pytest.mark.parametrize("optimiser", ["descent", "momentum", "adam"])
@pytest.mark.parametrize(("preset", "epochs"), [("circles", 20), ("spiral", 600)])
def test_each_optimiser_learns_as_it_comes(preset, epochs, optimiser):
    page = after(preset, ("training.optimiser", optimiser))
    assert trained(page.state, epochs=epochs).test.accuracy >= 0.95


def test_the_rate_follows_the_optimiser_and_comes_back():
    page = after(("training.optimiser", "momentum"))
    assert page.context.notice == "Now using Momentum with a rate of 0.005."
    page.set("training.optimiser", "descent")
    assert settings(page) == ("descent", 1, 0.05)


@pytest.mark.parametrize(
    ("moves", "expected"),
    [
        ([("training.rate", "0.3"), ("training.optimiser", "adam")], ("adam", 1, 0.3)),
        ([("training.batch", "20")], ("descent", 20, 0.05)),
    ],
)
def test_a_chosen_rate_stays_and_so_does_one_under_a_larger_batch(moves, expected):
    page = after(*moves)
    assert (settings(page), page.context.notice) == (expected, "")


@pytest.mark.parametrize(
    ("move", "expected", "why"),
    [
        (("model.hidden", "20, 20"), ("adam", 10, 0.01), "up to 400 weights"),
        (("model.hidden", "32, 32, 32"), ("adam", 10, 0.003), "up to 400 weights"),
        (("training.loss", "cross-entropy"), ("adam", 10, 0.01), "needs squared error"),
        (("training.batch", "1"), ("descent", 1, 0.02), "all the points at once"),
    ],
)
def test_levenberg_marquardt_gives_way_and_says_why(move, expected, why):
    page = after("spiral", move)
    assert settings(page) == expected
    assert why in page.context.notice


def test_growing_on_the_diagram_switches_too_and_undo_switches_back():
    page = after("hills", ("model.hidden", "17, 17"))
    page.do("grow", by=1)
    assert settings(page) == ("adam", 10, 0.01)
    page.do("undo")
    assert settings(page)[:2] == ("levenberg-marquardt", "all")


@pytest.mark.parametrize(
    ("move", "expected"),
    [
        (("model.hidden", "20, 20"), ("adam", 10, 0.01)),
        (("training.loss", "cross-entropy"), ("adam", 10, 0.01)),
        (("training.optimiser", "momentum"), ("momentum", 10, 0.02)),
    ],
)
def test_the_spiral_opens_whatever_was_chosen_before(move, expected):
    assert settings(after(move, "spiral")) == expected


def test_the_step_on_show_keeps_the_optimiser_that_took_it():
    page = after("hills", ("view.unit", "epoch"))
    page.do("step")
    page.set("training.optimiser", "adam")
    regions = page.read()
    assert regions["sentence"].startswith("Levenberg-Marquardt solved")
    assert "JᵀJ" in regions["working"]
