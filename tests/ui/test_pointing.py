"""Each number in the working says what it is of, and the plots have something of that name."""

import re

import pytest

from simulator.scenario.chapters import CHAPTERS
from simulator.ui.numbers import number
from tests.page import Page


def named(page, *regions):
    html = "".join(page.html[region] for region in regions)
    return {name for names in re.findall('data-of="([^"]*)"', html) for name in names.split()}


def numbers_of(page, name, region="working"):
    return re.findall(f'data-of="{name}">([^<]*)<', page.html[region])


@pytest.mark.parametrize("chapter", CHAPTERS)
def test_whatever_the_working_names_can_be_lit_on_a_plot(chapter):
    page = Page({"view": {"chapter": chapter}})
    if chapter != "pruning":
        page.step(6)
    drawn = set()
    for tab in page.screen.chapter.tabs(page.screen.frame()):
        drawn |= named(page.do("tab", value=tab), "main-labels", "side-labels")
    assert named(page, "working")
    assert named(page, "working") <= drawn


def test_a_weights_numbers_are_its_own():
    page = Page(
        {
            "data": {"inputs": [[3, 5]], "targets": [[1]]},
            "model": {"weights": [[[0.5, -2, 0.25]]]},
            "training": {"rate": 0.1},
            "view": {"unit": "sample"},
        }
    ).step()
    assert numbers_of(page, "w1") == ["2", "0.6", "−2.000", "+0.600", "−1.400"]
    assert numbers_of(page, "n0-1 point") == ["5"] * 3
    assert "w₁ = −1.40" in numbers_of(page, "w1", "side-labels")


def test_a_hidden_delta_names_the_weight_that_it_came_back_through():
    page = Page({"view": {"chapter": "backprop"}, "model": {"hidden": [2]}}).step()
    page.do("pick_neuron", column=1, row=1)
    outgoing = page.screen.frame().trace.before.layers[1][0, 2]
    [shown] = numbers_of(page, "w8")  # Six weights lead into the hidden layer; then b, h₁, h₂.
    assert shown.strip("()") == number(outgoing)


def test_nothing_that_can_be_lit_is_a_new_stop_for_tab():
    page = Page({"view": {"chapter": "backprop"}}).step()
    assert "tabindex" not in page.html["side-labels"] + page.html["main-labels"]
    assert not re.search("<(span|b) [^>]*tabindex", page.html["working"])
