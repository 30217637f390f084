"""Numbers that are out of date are marked, only then, and can still be read."""

import pytest

from tests.browser.axe import violations
from tests.browser.student import Student

# Sends a command every 20 ms to a Python that takes `delay` ms a turn. Gives whether the totals
# were ever marked, and whether they still are. Timers fire in order, however slow the machine.
MARKED = """async ({name, delay, whole, times}) => {
    const {begin, send} = await import("lab/turns.js");
    const after = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
    const exchange = async (request) => {
        const commands = JSON.parse(request);
        await after(delay);
        const isWhole = whole || !commands.length;
        const refusals = commands.map(() => null);
        const reply = {whole: isWhole, wait: isWhole ? null : 0, refusals};
        return {text: JSON.stringify(reply), patchPlots() {}};
    };
    begin(exchange, () => {}, []);
    let last, ever = false;
    const watcher = new MutationObserver(() => (ever ||= totals.ariaBusy === "true"));
    watcher.observe(totals, {attributes: true});
    for (let k = 0; k < times; k++) [last] = [send({do: name}), await after(20)];
    await last;
    watcher.disconnect();
    return [ever, totals.ariaBusy === "true"];
}"""
CASES = {
    "a quick press": ({"name": "step", "delay": 50}, False),
    "a slow press": ({"name": "step", "delay": 300}, True),
    "a frame in two turns": ({"name": "step", "delay": 150, "whole": False}, True),
    "a slow save in the background": ({"name": "keep", "delay": 300}, False),
    "a slow change of size": ({"name": "look", "delay": 300}, False),
    "a long drag that Python keeps up with": ({"name": "slide", "delay": 50, "times": 25}, False),
}


def test_the_totals_are_marked_only_while_they_lag_a_press(open_page, served_url):
    page = open_page(served_url)
    Student(page).state()
    found = {
        name: page.evaluate(MARKED, {"whole": True, "times": 1} | case)
        for name, (case, _) in CASES.items()
    }
    assert found == {name: [is_marked, False] for name, (_, is_marked) in CASES.items()}


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_numbers_marked_out_of_date_look_different_and_can_be_read(open_page, served_url, theme):
    page = open_page(served_url, color_scheme=theme)
    Student(page).press("Pruning")
    page.locator(".ranking .rows b").first.wait_for()
    Student(page).state()
    marks = {
        "#totals": "box => box.ariaBusy = true",
        ".ranking": "box => box.classList.add('stale')",
    }
    for part, mark in marks.items():
        fresh = page.locator(part).screenshot(animations="disabled")
        page.locator(part).evaluate(mark)
        assert page.locator(part).screenshot(animations="disabled") != fresh
        assert violations(page, part) == []
