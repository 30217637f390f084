"""Every chapter at every size: no text is cut off, and nothing moves while the numbers change."""

import pytest

from simulator.scenario.chapters import CHAPTERS
from tests.browser.student import Student

SIZES = [(1366, 768), (1920, 1080), (700, 500), (390, 844)]
# Text that pokes out of a box which hides it and cannot be scrolled, or out of its card.
CUT_OFF = """() => {
    const found = [], texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
    next: while (texts.nextNode()) {
        const text = texts.currentNode, range = new Range();
        range.selectNode(text);
        const own = range.getBoundingClientRect();
        if (!own.width || !text.parentElement.checkVisibility({visibilityProperty: true})) continue;
        for (let box = text.parentElement; box; box = box.parentElement) {
            const style = getComputedStyle(box), edge = box.getBoundingClientRect();
            const scrolls = /auto|scroll/.test(style.overflow);
            if (scrolls || style.clipPath === "inset(50%)" || style.textOverflow === "ellipsis")
                continue next;
            if (!/hidden|clip/.test(style.overflow) && !box.matches(".card, html")) continue;
            const sideways = Math.max(edge.left - own.left, own.right - edge.right);
            const upright = Math.max(edge.top - own.top, own.bottom - edge.bottom);
            if (Math.max(sideways, upright) > 2) found.push(text.data);
        }
    }
    return found;
}"""
PLACES = """() => [...document.querySelectorAll(".card, .card .frame, #toolbar button, #status")]
    .map((box) => {
        const {x, y, width, height} = box.getBoundingClientRect();
        return [box.id || box.dataset.plot, ...[x, y, width, height].map(Math.round)].join(" ");
    })"""


def send(page, do, **arguments):
    page.evaluate("command => perceptronLab.send(command)", {"do": do} | arguments)
    return Student(page).state()


@pytest.mark.parametrize("size", SIZES, ids=str)
def test_nothing_is_cut_off_or_jumps(page, size):
    page.set_viewport_size({"width": size[0], "height": size[1]})
    for chapter in CHAPTERS:
        send(page, "load", text=f'{{"format": 1, "view": {{"chapter": "{chapter}"}}}}')
        send(page, "set", key="view.speed", value="max")
        at_first = page.evaluate(PLACES)
        for action in ("step", "step", "play", "pause"):
            send(page, action)
            assert page.evaluate(CUT_OFF) == [], (chapter, action)
            assert page.evaluate(PLACES) == at_first, (chapter, action)


def test_cut_off_text_is_noticed(page):
    sentence = page.locator("#sentence")
    sentence.evaluate("box => { box.style.cssText = 'flex: 0 0 20px; overflow: hidden'; }")
    found = page.evaluate(CUT_OFF)
    sentence.evaluate("box => box.removeAttribute('style')")
    assert "".join(dict.fromkeys(found)) == sentence.text_content()


@pytest.mark.parametrize("width", [1200, 1281, 1341, 1366])
def test_the_toolbar_keeps_to_one_row(page, width):
    page.set_viewport_size({"width": width, "height": 768})
    for chapter in CHAPTERS:
        Student(page).load({"view": {"chapter": chapter}})
        assert page.locator("#toolbar").bounding_box()["height"] < 70, chapter


def test_a_click_on_a_plot_leaves_no_focus_ring(page):
    student = Student(page)
    student.click(0.5, 0.5, "curve")
    student.state()
    focus = "({dataset}) => [dataset.plot, document.querySelector(':focus-visible')]"
    assert page.locator("*:focus").first.evaluate(focus) == ["curve", None]
