"""The controls that a chapter's opening screen shows, as a browser lays them out."""

import pytest
from playwright.sync_api import expect

from simulator.scenario.chapters import CHAPTERS
from tests.browser.student import Student

# Outside the header and the plots. A group of choices, or a slider with its box, is one.
CONTROLS = """() => {
    const all = [...document.querySelectorAll("main :is(button, input, select, a[href])")];
    const seen = all.filter((control) => !control.closest("[data-plot]"))
        .filter((control) => control.checkVisibility({visibilityProperty: true}));
    const counted = new Set(seen.map((each) => each.closest(".segments, .slider") ?? each));
    return [...counted].map((each) => each.ariaLabel || each.textContent || "a slider")
        .filter((name) => !name.startsWith("Enlarge"));
}"""


@pytest.mark.parametrize("own_points", [False, True])
def test_no_chapter_opens_with_more_than_16_controls(page, own_points):
    student = Student(page)
    if own_points:
        student.load({"data": {"preset": "moons"}})
    for chapter in CHAPTERS.values():
        student.press(chapter.label)
        student.wait_until("!document.querySelector('#job progress')")
        names = page.evaluate(CONTROLS)
        assert {"Play", "Step", "More settings"} <= set(names)
        assert len(names) <= 16, (chapter.label, names)


def test_escape_gives_the_focus_back_to_the_button_that_opened_a_panel(page):
    for button, inside in (("More settings", "#drawer"), ("Display and keyboard", "#display")):
        opener = page.get_by_role("button", name=button, exact=True)
        opener.press("Enter")
        page.locator(f"{inside} input").first.focus()
        page.keyboard.press("Escape")
        expect(opener).to_be_focused()
        expect(page.locator(inside)).to_be_hidden()
