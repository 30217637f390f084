"""By keyboard, by touch, with a screen reader, in the dark and on a projector."""

import pytest
from playwright.sync_api import expect

from simulator.scenario.chapters import CHAPTERS
from simulator.ui.features import FEATURES
from tests.browser.axe import violations
from tests.browser.student import Student

PHONE = {"width": 390, "height": 844}
DIALOGS = [feature.name for feature in FEATURES if feature.title]
TWO_POINTS = {"data": {"inputs": [[-1, -1], [1, 1]], "targets": [[-1], [1]]}}
SIDEWAYS = """() => [document.documentElement, ...document.querySelectorAll("dialog[open], aside")]
    .filter((box) => box.scrollWidth > box.clientWidth).map((box) => box.id || "page")"""


def keys(page, presses):
    for key in presses.split():
        page.keyboard.press(key)
    # The cursor waits for Python after a jump, so its last command may be two turns away.
    return [Student(page).state() for _ in range(3)][-1]


def tab_to(page, control):
    for _ in range(80):
        if control.evaluate("control => control === document.activeElement"):
            return
        page.keyboard.press("Tab")
    raise AssertionError(f"Tab never reaches {control}")


def command(page, do, **arguments):
    page.evaluate("command => perceptronLab.send(command)", {"do": do} | arguments)


def every_screen(page):
    """Shows each chapter after a step, its settings, and each dialog. Yields (name, selector)."""
    for chapter in CHAPTERS:
        command(page, "set", key="view.chapter", value=chapter)
        command(page, "step")
        yield chapter, "html"
        for tab in page.locator('#side-head [type="radio"]').all()[1:]:
            command(page, "tab", value=tab.get_attribute("value"))
            yield f"{chapter}, {tab.get_attribute('value')}", "#side-card"
        page.evaluate("drawer.showPopover()")
        yield f"{chapter}, More settings", "#drawer"
        page.evaluate("drawer.hidePopover()")
    command(page, "set", key="view.chapter", value="perceptron")
    page.get_by_role("button", name="Predict", exact=True).click()
    Student(page).state()
    yield "predict", "#working-card"
    for name in DIALOGS:
        command(page, "open", name=name)
        Student(page).state()
        yield f"{name} dialog", "#dialog"
    command(page, "open")
    page.evaluate("display.showPopover()")
    yield "display", "#display"
    page.evaluate("display.hidePopover()")
    command(page, "open_lesson", name="weights", step=1)
    yield "lesson", "#banner"


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_axe_finds_nothing_serious(page, theme):
    page.emulate_media(color_scheme=theme, reduced_motion="reduce")
    found = [f"{name}: {v}" for name, part in every_screen(page) for v in violations(page, part)]
    assert not found, "\n".join(found)


def test_axe_does_find_a_button_without_a_name(page):
    page.evaluate("sentence.after(Object.assign(document.createElement('button'), {id: 'bad'}))")
    found = violations(page, "#status")
    page.evaluate("bad.remove()")
    assert [line.partition(":")[0] for line in found] == ["button-name at #bad"]


def test_nothing_scrolls_sideways_on_a_phone(page):
    page.set_viewport_size(PHONE)
    found = []
    for name, _ in every_screen(page):
        found += [f"{name}: {box}" for box in page.evaluate(SIDEWAYS)]
        if name in {*CHAPTERS, "lesson"}:
            page.evaluate("scrollTo(0, 0)")
            if page.locator("#transport").evaluate("e => e.getBoundingClientRect().bottom") > 844:
                found.append(f"{name}: the transport is off the screen")
    assert not found, "\n".join(found)


def test_by_touch_a_tap_adds_a_swipe_scrolls_and_a_drag_erases(open_page, served_url):
    page = open_page(served_url, viewport=PHONE, has_touch=True, is_mobile=True)
    student, touch = Student(page), page.context.new_cdp_session(page)

    def swipe(start, end):
        (x0, y0), (x1, y1) = student.spot(*start), student.spot(*end)
        for step in range(9):
            finger = [{"x": x0 + (x1 - x0) * step / 8, "y": y0 + (y1 - y0) * step / 8}]
            kind = "touchMove" if step else "touchStart"
            touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": finger})
        page.wait_for_timeout(200)  # After a flick, the browser would swallow the next tap.
        touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        return student.state()

    student.load(TWO_POINTS)
    plane, step = page.get_by_label("Data plane", exact=True), page.locator('[data-part="step"]')
    expect(plane).to_be_in_viewport(ratio=1)
    expect(step).to_be_in_viewport(ratio=1)
    page.touchscreen.tap(*student.spot(0.2, 0.6))
    page.touchscreen.tap(*student.spot(0.8, 0.3))
    step.tap()
    assert (student.state()["points"], student.state()["steps"]) == (4, 1)

    page.get_by_role("radio", name="Erase").tap()
    student.state()
    assert swipe((0.2, 0.4), (0.2, 0.8))["points"] == 3
    assert page.evaluate("scrollY") == 0
    page.get_by_role("radio", name="Add", exact=True).tap()
    student.state()
    assert swipe((0.5, 0.1), (0.5, 0.9))["points"] == 3
    page.wait_for_function("scrollY > 0")


def test_the_keyboard_places_moves_and_erases_points(page):
    Student(page).load(TWO_POINTS)
    tab_to(page, page.get_by_label("Data plane", exact=True))
    cursor = page.locator("#main-card .cursor span")
    assert keys(page, "2 ArrowUp ArrowUp ArrowUp Enter")["points"] == 3
    expect(cursor).to_contain_text("on a point of class")
    expect(page.locator("#announcer")).to_contain_text("3 points.")
    keys(page, "n")
    expect(cursor).to_contain_text("(1, 1) on a point")

    keys(page, "m")
    keys(page, "Enter" + " ArrowDown" * 4 + " Enter")
    moved = cursor.inner_text()
    assert moved.startswith("(1, 0.")
    keys(page, "Shift+N n")
    expect(cursor).to_have_text(moved)
    keys(page, "Shift+ArrowDown Shift+ArrowDown Shift+ArrowDown")
    expect(cursor).to_contain_text("on a point")
    expect(cursor).not_to_have_text(moved)

    keys(page, "e")
    assert keys(page, "Enter")["points"] == 2
    assert keys(page, "u")["points"] == 3


def test_the_keyboard_drives_the_transport_and_the_curve(page):
    assert keys(page, "s s s b")["steps"] == 2
    tab_to(page, page.locator('[data-plot="curve"]'))
    assert keys(page, "Home")["steps"] == 0
    assert keys(page, "End")["steps"] == 3
    assert keys(page, "ArrowLeft ArrowLeft")["steps"] == 2
    assert keys(page, "r")["steps"] == 0

    tab_to(page, page.get_by_role("button", name="Play", exact=True))
    keys(page, "Enter")
    expect(page.get_by_role("button", name="Pause")).to_be_focused()
    paused = keys(page, "p")
    expect(page.get_by_role("button", name="Play", exact=True)).to_be_focused()
    tab_to(page, page.get_by_role("textbox", name="Speed", exact=True))
    assert keys(page, "s Backspace")["steps"] == paused["steps"]  # Typing is not a shortcut.
    page.evaluate("document.activeElement.blur()")


def test_the_keyboard_drags_the_start_over_the_error_surface(page):
    before = Student(page).press("Delta rule")["weights"]
    tab_to(page, page.locator('[data-plot="side"]'))
    [[[_, across, up]]] = keys(page, "Enter")["weights"]
    [[[_, dragged, still]]] = keys(page, "Shift+ArrowRight Shift+ArrowRight")["weights"]
    assert [across, up] != before[0][0][1:]
    assert dragged > across
    assert still == pytest.approx(up, abs=0.01)
    page.evaluate("document.activeElement.blur()")


def test_the_live_region_reads_a_step_and_is_quiet_during_play(page):
    student, announcer = Student(page), page.locator("#announcer")
    student.load({"data": {"preset": "xor"}, "view": {"speed": 30}})
    student.press("Step")
    expect(announcer).to_contain_text(student.reads("sentence"))
    student.press("Play")
    page.evaluate("""() => {
        window.heard = 0;
        new MutationObserver(() => heard++).observe(announcer, {childList: true});
    }""")
    student.wait_until("state.steps > 20")
    assert (page.evaluate("heard"), announcer.text_content()) == (0, "")
    student.press("Pause")
    expect(announcer).to_contain_text(student.reads("sentence"))


def test_hidden_and_locked_parts_take_no_input_and_come_back(page):
    student, rate = Student(page), page.locator('#toolbar [data-part="training.rate"] input').last
    before, narrow = student.state(), page.locator("#working-card").bounding_box()
    page.evaluate("Object.assign(cards.dataset, {hide: 'step side', lock: 'tools training.rate'})")
    expect(page.locator("#side-card")).to_be_hidden()
    assert page.locator("#working-card").bounding_box()["width"] > 2 * narrow["width"]
    student.click(0.5, 0.5)
    after = keys(page, "s Enter")
    assert (after["steps"], after["points"]) == (0, before["points"])
    command(page, "set", key="training.rate", value="0.3")  # Drawn again, it stays locked.
    expect(rate).to_be_disabled()

    page.evaluate("delete cards.dataset.hide; delete cards.dataset.lock")
    expect(rate).to_be_enabled()
    student.click(0.5, 0.5)
    after = keys(page, "s")
    assert (after["steps"], after["points"]) == (1, before["points"] + 1)


def test_theme_and_projector_mode_fit_the_screen_and_are_remembered(open_page, served_url):
    page = open_page(served_url)
    keys(page, "?")
    page.get_by_role("radio", name="Dark").check()
    page.get_by_label("Projector mode").check()
    page.get_by_label("Keyboard shortcuts").uncheck()
    assert keys(page, "Escape s PageDown PageDown PageUp")["steps"] == 1
    for width, height in [(1366, 768), (1920, 1080)]:
        page.set_viewport_size({"width": width, "height": height})
        for chapter in CHAPTERS:
            command(page, "set", key="view.chapter", value=chapter)
            size = page.locator("html").evaluate("e => [e.scrollWidth, e.scrollHeight]")
            assert size == [width, height], chapter
    page.reload()
    expect(page.locator("body")).to_have_css("background-color", "rgb(15, 19, 27)")
    expect(page.locator("html")).to_have_css("font-size", "25.6px")


@pytest.mark.parametrize("size", [(390, 844), (700, 500), (1100, 700), (1366, 768)])
def test_no_control_lies_over_another(page, size):
    overlapping = """() => {
        const inside = "#toolbar, .card > .head, #masthead";
        const controls = [...document.querySelectorAll(`:is(${inside}) :is(button, input, select)`)]
            .map((control) => [control, control.getBoundingClientRect()])
            .filter(([, box]) => box.width > 1);
        const cross = (a, b) => Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1
            && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 1;
        return controls.flatMap(([one, a], n) => controls.slice(0, n)
            .filter(([, b]) => cross(a, b)).map(([other]) => [one.outerHTML, other.outerHTML]));
    }"""
    page.set_viewport_size(dict(zip(("width", "height"), size, strict=True)))
    for chapter in CHAPTERS:
        command(page, "set", key="view.chapter", value=chapter)
        assert page.evaluate(overlapping) == [], chapter
