"""A frame that must go through many points takes several turns, and ends as it would have."""

import math
import re

import pytest

from simulator.ui.pacer import Pacer
from tests.page import Page

LARGE = {
    "data": {"preset": "moons", "size": 4000, "test_share": 0.3},
    "model": {"hidden": [32, 32, 32]},
    "training": {"batch": 1},
    "view": {"chapter": "backprop", "unit": "sample"},
}
STEP = {"do": "step"}


@pytest.fixture(autouse=True)
def _no_time_to_spare(monkeypatch):
    monkeypatch.setattr(Pacer, "deadline", 0)


@pytest.mark.parametrize("tab", ["Network", "Accuracy", "Error surface"])
def test_it_shows_the_same_as_a_frame_drawn_at_once(monkeypatch, tab):
    def shown():
        page = Page(LARGE).do("tab", value=tab)
        page.one_turn(STEP)
        turns = 1
        while not page.reply["whole"]:
            page.one_turn()
            turns += 1
        return turns, (page.html, page.reply["state"])

    turns, divided = shown()
    monkeypatch.setattr(Pacer, "deadline", math.inf)
    assert turns > 3
    assert shown() == (1, divided)


def test_the_plane_comes_first_and_the_totals_and_effects_with_the_whole_frame():
    page = Page(LARGE)
    plane, totals = page.pictures["main"], page.html["totals"]
    page.one_turn(STEP)
    assert page.pictures["main"] is not plane
    assert (page.reply["state"], page.reply["effects"], page.reply["wait"]) == (None, [], 0)
    assert page.html["totals"] == totals
    page.turn()
    assert page.html["totals"] != totals
    assert (page.reply["state"]["steps"], page.reply["wait"]) == (1, None)
    assert "keep" in [effect["kind"] for effect in page.reply["effects"]]


def test_a_press_is_obeyed_while_a_frame_waits():
    page = Page(LARGE)
    page.one_turn(STEP)
    page.turn(STEP)
    expected = Page(LARGE).send(STEP).send(STEP).reply["state"]
    assert page.reply["state"] == expected
    assert expected["steps"] == 2


def test_a_moving_pointer_does_not_keep_play_from_showing_its_totals():
    page = Page(LARGE).set("view.speed", "max").send("play")
    hover = {"do": "point", "plot": "main", "action": "hover", "u": 0.5, "v": 0.5}
    shown = set()
    for _ in range(200):
        page.one_turn(hover)
        shown |= {page.reply["state"]["steps"]} if page.reply["whole"] else set()
    assert len(shown) > 3


def test_a_large_networks_menu_reaches_any_weight_in_two_choices():
    page = Page(LARGE).do("tab", value="Error surface")

    def menu():
        first = page.html["side-overlay"].partition("</select>")[0]
        return {text: value for value, text in re.findall(r'value="(\d+)"[^>]*>([^<]+)', first)}

    assert len(menu()) == 3 + 96  # The first neuron's weights, and the other neurons.
    page.do("slice", name="across", value=menu()["List the weights into k₂"])
    assert int(menu()["h₅ → k₂"]) == 32 * 3 + 33 + 5
