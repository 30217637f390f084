"""Enlarge, and room going to what needs it."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.student import Student
from tests.browser.test_layout import CUT_OFF, PLACES, send

PHONE = {"width": 390, "height": 844}
CARDS = ("main", "side", "working", "curve")
# What the reader sees of it: the height of a line on screen, whatever has scaled it.
TYPE_SIZE = """selector => {
    const range = new Range(), holder = document.querySelector(selector);
    range.selectNode(document.createTreeWalker(holder, NodeFilter.SHOW_TEXT).nextNode());
    return range.getClientRects()[0].height;
}"""


def enlarge_button(page, card):
    return page.locator(f"#{card}-card").get_by_role("button", name=re.compile("^Enlarge the"))


def box(page, selector):
    Student(page).state()
    return page.locator(selector).bounding_box()


@pytest.fixture
def projector(page):
    switch = page.locator('[name="projector"]')
    switch.dispatch_event("click")
    yield page
    switch.dispatch_event("click")


@pytest.mark.parametrize("card", CARDS)
def test_a_panel_fills_the_screen_and_the_clicker_still_steps(page, card):
    student = Student(page)
    student.press("Step")
    text = "#working" if card == "working" else f"#{card}-legend"
    usual, places = page.evaluate(TYPE_SIZE, text), page.evaluate(PLACES)
    enlarge_button(page, card).press("Enter")
    large = box(page, f"#{card}-card")
    assert large["width"] * large["height"] > 0.65 * 1366 * 768
    assert page.locator(".card:visible").count() == 1
    assert page.evaluate(TYPE_SIZE, text) > 1.25 * usual
    for live in (page.get_by_role("button", name="Play"), page.locator("#sentence")):
        expect(live).to_be_in_viewport(ratio=1)
    enlarged = page.evaluate(PLACES)
    for key in ("PageDown", "PageDown", "PageUp"):
        page.keyboard.press(key)
    assert student.state()["steps"] == 2
    assert page.evaluate(CUT_OFF) == []
    assert page.evaluate(PLACES) == enlarged
    page.keyboard.press("Escape")
    student.state()
    assert page.evaluate(PLACES) == places
    expect(enlarge_button(page, card)).to_be_focused()


def test_escape_closes_more_settings_before_it_leaves_enlarge(page):
    enlarge_button(page, "curve").click()
    Student(page).press("More settings")
    page.keyboard.press("Escape")
    Student(page).state()
    expect(page.locator("#drawer")).to_be_hidden()
    expect(page.locator("#main-card")).to_be_hidden()


def test_a_locked_panel_can_be_enlarged_and_a_hidden_one_gives_way(page):
    root = page.locator("html")
    root.evaluate("root => { root.dataset.lock = 'curve'; }")
    enlarge_button(page, "curve").click()
    expect(page.locator("#main-card")).to_be_hidden()
    root.evaluate("root => { root.dataset.hide = 'curve'; }")
    Student(page).state()
    shown = page.locator(".card:visible").count()
    root.evaluate("root => { delete root.dataset.hide; delete root.dataset.lock; }")
    assert shown == 3


def test_a_finger_enlarges_a_panel_and_a_reload_keeps_it(open_page, served_url, wait_until_ready):
    page = open_page(served_url, viewport=PHONE, has_touch=True)
    enlarge_button(page, "side").tap()
    assert box(page, "#side-card")["height"] > 600
    page.reload()
    wait_until_ready(page)
    assert box(page, "#side-card")["height"] > 600
    expect(page.get_by_role("button", name="Step", exact=True)).to_be_in_viewport(ratio=1)
    enlarge_button(page, "side").tap()
    expect(page.locator(".card:visible")).to_have_count(4)


def test_a_lesson_on_a_projector_draws_a_small_network_large(projector):
    send(projector, "open_lesson", name="hidden-layers")
    Student(projector).state()
    tiles = [tile.bounding_box() for tile in projector.locator("#side-card .neuron").all()]
    assert min(tile["height"] for tile in tiles) > 60
    assert max(t["y"] + t["height"] for t in tiles) - min(t["y"] for t in tiles) > 180
    expect(projector.locator("#side-labels .tag")).to_have_count(9)
    enlarge_button(projector, "side").click()
    assert box(projector, "#side-card")["width"] > 1300
    expect(projector.locator("#lesson-goal")).to_be_in_viewport(ratio=1)


def test_the_curve_has_room_and_more_of_it_for_a_comparison(page):
    page.set_viewport_size({"width": 1280, "height": 800})
    Student(page).load({"view": {"chapter": "backprop"}})
    alone = box(page, '[data-plot="curve"]')["height"]
    send(page, "step")
    send(page, "pin_run")
    assert alone > 140
    assert box(page, '[data-plot="curve"]')["height"] > alone + 60


@pytest.mark.parametrize("width", [1366, 1280, 390])
def test_the_planes_tools_stay_clear_of_enlarge_with_any_number_of_classes(page, width):
    page.set_viewport_size({"width": width, "height": 768})
    Student(page).load({"view": {"chapter": "backprop"}})
    for label in range(1, 6):
        send(page, "add_point", x=0.1 * label, y=0.5, label=label)
        data, corner = box(page, '#main-head [data-part="data"]'), box(page, "#main-enlarge")
        assert data["x"] + data["width"] <= corner["x"], label
        if label <= 2:
            assert box(page, "#main-head")["height"] < 40, label
