"""Double clicks, dialogs closed any way, and a Python that dies."""

import pytest
from playwright.sync_api import expect

from tests.browser.student import Student

PATIENCE = 90_000


def centre(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def burst(page, spot, clicks=2):
    """Clicks at one spot, each after the page has answered the one before."""
    page.mouse.move(*spot)
    for count in range(1, clicks + 1):
        page.mouse.down(click_count=count)
        page.mouse.up(click_count=count)
        state = Student(page).state()
    return state


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def test_a_double_click_on_stop_keeps_the_trials(page):
    student = Student(page)
    student.load({"data": {"preset": "overlapping", "size": 400}})  # So that there is time to.
    student.open_trials()
    student.type("Runs", 1000)
    student.press("Run trials")
    page.locator("table.trials tbody td").first.wait_for()
    burst(page, centre(page.locator("#dialog-body").get_by_role("button", name="Stop")), 3)
    assert "Stopped:" in student.reads("dialog-body")


def test_a_double_click_removes_one_row_of_the_points(page):
    student = Student(page)
    student.press("Data")
    student.choose("Points")
    assert burst(page, centre(button(page, "Remove point 2")))["points"] == 19
    button(page, "Remove point 2").dblclick()
    assert student.state()["points"] == 18
    button(page, "Remove point 2").press("Enter")
    assert student.state()["points"] == 17


def test_a_dialog_does_not_close_onto_the_plane(page):
    student = Student(page)
    student.press("Share")
    assert burst(page, student.spot(0.1, 0.5))["points"] == 20  # The backdrop.
    expect(page.locator("#dialog")).to_be_hidden()

    points = student.preset("XOR")["points"]
    student.press("Data")
    choice = page.locator(".thumbnail").first
    x, y = centre(choice)
    assert student.spot(0, 1) < (x, y) < student.spot(1, 0)
    choice.click()
    single = student.state()["points"]
    student.preset("XOR")
    student.press("Data")
    assert burst(page, (x, y))["points"] == single != points


def test_a_double_click_leaves_a_dialog_open(page):
    burst(page, centre(button(page, "Share")))
    expect(page.locator("#dialog")).to_be_visible()


def test_quick_clicks_that_are_meant_to_repeat_all_count(page):
    student = Student(page)
    assert burst(page, student.spot(0.1, 0.9), 4)["points"] == 24
    assert burst(page, centre(button(page, "Undo")), 3)["points"] == 21
    assert burst(page, centre(button(page, "Step")), 4)["steps"] == 4
    assert burst(page, centre(button(page, "Back")), 3)["steps"] == 1
    student.load({"model": {"hidden": [2]}})
    assert len(burst(page, centre(button(page, "Add a neuron to layer 1")), 3)["weights"][0]) == 5
    assert burst(page, centre(button(page, "Play")))["status"] == "paused"


def test_a_double_tap_is_treated_like_a_double_click(open_page, served_url):
    page = open_page(served_url, has_touch=True)
    student, touches = Student(page), page.context.new_cdp_session(page)

    def double_tap(x, y):
        start = page.evaluate("Date.now() / 1000")  # Stamped, as a busy machine taps slowly.
        for delay in (0, 0.15):
            for kind, at, held in [("touchStart", [{"x": x, "y": y}], 0), ("touchEnd", [], 0.04)]:
                event = {"type": kind, "touchPoints": at, "timestamp": start + delay + held}
                touches.send("Input.dispatchTouchEvent", event)
            state = student.state()
        return state

    assert double_tap(*student.spot(0.1, 0.9))["points"] == 22
    student.press("Share")
    assert double_tap(*student.spot(0.1, 0.5))["points"] == 22
    student.press("Data")
    student.choose("Points")
    assert double_tap(*centre(button(page, "Remove point 2")))["points"] == 21


@pytest.mark.parametrize("way", ["Escape", "Close", "backdrop"])
def test_messages_are_seen_however_a_dialog_was_closed(page, way):
    student = Student(page)
    student.press("Share")
    {
        "Escape": lambda: page.keyboard.press("Escape"),
        "Close": lambda: student.press("Close"),
        "backdrop": lambda: page.mouse.click(5, 300),
    }[way]()
    student.state()
    page.get_by_role("textbox", name="Rate").fill("abc")
    page.keyboard.press("Enter")
    expect(page.locator("#notice").get_by_text("abc")).to_be_visible()
    student.press("Dismiss")


def test_a_worker_that_ends_in_silence_is_noticed_and_a_busy_one_is_not(open_page, site_url):
    page = open_page("about:blank", ready=False)
    page.add_init_script("""self.Worker = class extends Worker {
        constructor(...parts) { super(...parts); self.python = this; } }""")
    page.goto(site_url)
    student, loader = Student(page), page.locator("#loader")
    page.evaluate("perceptronLab.ready")
    page.wait_for_selector("body.live", timeout=PATIENCE)
    page.workers[-1].evaluate("""() => { setTimeout(() => {
        for (const end = Date.now() + 3000; Date.now() < end; ); }); }""")
    button(page, "Step").click()
    expect(page.get_by_role("progressbar", name="Working")).to_be_visible()
    assert student.state()["steps"] == 1
    expect(page.locator("#waiting")).to_be_hidden()
    expect(loader).to_be_hidden()

    student.press("Share")
    page.keyboard.press("Escape")
    student.state()
    for end in (
        lambda: page.evaluate("python.terminate()"),
        lambda: page.workers[-1].evaluate("setTimeout(() => close())"),
    ):
        end()
        expect(loader.get_by_text("Python stopped")).to_be_visible(timeout=PATIENCE)
        button(page, "Try again").click()
        expect(loader).to_be_hidden(timeout=PATIENCE)
        assert student.state()["steps"] == 1


def test_a_script_hears_of_a_long_step_only_once_it_has_ended(page):
    data, model = {"preset": "moons", "size": 20_000}, {"hidden": [32] * 6}
    training = {"rule": "backprop", "optimiser": "descent", "batch": 1}
    Student(page).load(
        {"data": data, "model": model, "training": training, "view": {"unit": "epoch"}}
    )
    state = page.evaluate("perceptronLab.send({do: 'step'}).then(perceptronLab.state)")
    assert (state["epochs"], state["steps"]) == (1, 10_000)
