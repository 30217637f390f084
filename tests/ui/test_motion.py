"""A step in motion: what is painted on the way, and that nothing else knows of it."""

import re

import numpy as np
import pytest

from simulator.ui.drawing.picture import Arrow, Segments
from tests.page import Page

LINE = {"model": {"weights": [[[0.5, -1, 1.5]]]}, "training": {"rate": 0.5}}
NETWORK = {"view": {"chapter": "backprop"}, "model": {"hidden": [3, 2], "start": "random"}}


def moving(scenario):
    return Page(scenario).do("allow_motion", on=True)


def motion(page):
    return next((each for each in page.reply["effects"] if each["kind"] == "motion"), None)


def painted(page, begun, share):
    page.screen.obey({"do": "glide", "motion": begun["motion"], "on": share})
    return page.screen.draw(page.screen.frame())["main"]


def inked(page, picture, kind):
    ink = page.screen.looks["main"].theme.ink
    [mark] = (mark for mark in picture.marks if isinstance(mark, kind) and mark.colour == ink)
    return mark


def assert_shows(page, picture, weights):
    ends = inked(page, picture, Segments).ends.reshape(2, 2)
    assert weights[0] + ends @ weights[1:] == pytest.approx([0, 0], abs=1e-9)
    arrow = inked(page, picture, Arrow)
    way = np.subtract(arrow.end, arrow.start)
    assert way / np.hypot(*way) == pytest.approx(weights[1:] / np.hypot(*weights[1:]))


def legs(page):
    """For each leg of the pulses: how many there are, and whether they run left (−1) or right."""
    drawing = (motion(page) or {"pulses": {}})["pulses"].get("side", "")
    found = (re.findall(r'd="M(\d+)[^"]*L(\d+) ', leg) for leg in drawing.split("<g")[1:])
    return [(len(leg), *{np.sign(int(x1) - int(x0)) for x0, x1 in leg}) for leg in found]


@pytest.mark.parametrize("command", ["step", "back"])
def test_the_line_and_its_arrow_glide_together_and_the_rest_is_true_at_once(command):
    page = moving(LINE)
    if command == "back":
        painted(page, motion(page.step()), 1)
    old = page.state.weights
    begun, new = motion(page.do(command)), page.state.weights
    assert (old != new).all()
    for share in (0, 0.3, 1):
        assert_shows(page, painted(page, begun, share), old + share * (new - old))
        assert_shows(page, page.pictures["main"], new)


def test_a_second_step_takes_over_from_where_the_first_has_got_to():
    page = moving(LINE)
    old, first = page.state.weights, motion(page.step())
    halfway = (old + page.state.weights) / 2
    painted(page, first, 0.5)
    page.do("back")
    assert_shows(page, painted(page, first, 1), halfway)  # Too late: it is ignored.


def test_the_page_is_left_as_it_would_be_without_motion():
    page = moving(LINE).step()
    begun = motion(page)
    page.do("glide", motion=begun["motion"], on=0.5)
    assert set(page.reply["regions"]) == {"main-labels"}
    page.do("glide", motion=begun["motion"], on=1)
    assert page.html == Page(LINE).step().html
    assert page.reply["wait"] is None


def test_an_edit_ends_a_glide():
    page = moving(LINE).step()
    begun = motion(page)
    assert not motion(page.do("set_weight", index=1, value="2"))
    assert_shows(page, painted(page, begun, 0.5), page.state.weights)


@pytest.mark.parametrize(("speed", "moves"), [(1, True), (4, True), (30, False), ("max", False)])
def test_only_slow_play_moves(speed, moves):
    page = moving(LINE).set("view.speed", speed).do("play")
    assert page.state.progress.steps
    assert bool(motion(page)) == moves
    assert not moves or 0 < motion(page)["seconds"] < 1 / speed


def test_signals_go_forwards_and_deltas_back():
    journey = [(6, 1), (6, 1), (2, 1), (2, -1), (6, -1)]
    page = moving(NETWORK).set("view.unit", "sample")
    assert legs(page.step()) == journey
    assert legs(page.do("back")) == []
    page.set("view.unit", "phase")
    by_phase = [legs(page.step()) for _ in range(10)]
    assert [found for found in by_phase if found] == [[leg] for leg in journey]


def test_no_pulse_runs_through_a_step_that_is_being_predicted():
    page = moving(NETWORK).do("predict")
    assert page.screen.frame().veiled
    assert legs(page) == page.pictures["side"].journey() == []
