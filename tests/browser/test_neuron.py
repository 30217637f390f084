"""Lab 1, the adaptive filter and Compare, done through the page."""

import re
from unicodedata import normalize

import pytest
from playwright.sync_api import expect

from tests.browser.student import Student

DONE = "state.status === 'converged'"


@pytest.fixture
def student(page):
    return Student(page)


def figure(student, name):
    [value] = re.findall(re.escape(name) + r".*\n(.+)", student.reads("side-overlay"))
    return float(normalize("NFKC", value).replace(",", "").replace("×10", "e").replace("−", "-"))


def test_lab_1_weights_and_gates(student):
    student.choose("Weights")
    for name, weight in {"bias of y": 2, "x₁ to y": 1, "x₂ to y": 1}.items():
        typed = student.type(name, weight)
    doubled = student.press("Double")
    assert (doubled["weights"], doubled["train"]) == ([[[4, 2, 2]]], typed["train"])
    negated = student.press("Negate")
    assert negated["weights"] == [[[-4, -2, -2]]]
    assert negated["train"]["accuracy"] == pytest.approx(1 - typed["train"]["accuracy"])
    slid = student.drag((0.5, 1 / 6), (0.5, 1 / 3))  # From (0, −2), on the line, to (0, −1).
    assert slid["weights"][0][0] == pytest.approx([-2, -2, -2], abs=0.06)

    student.type("Speed", "max")
    for gate in ("AND", "OR", "NOT x₁"):
        student.preset(gate)
        assert student.play_until(DONE)["train"]["accuracy"] == 1
    student.preset("XOR")
    assert "Not separable: the two classes' hulls overlap" in student.reads("sentence")
    assert "in both hulls" in student.reads("main-labels")
    assert student.play_until("state.epochs > 20")["status"] == "paused"


def test_lab_1_random_lines_keep_within_the_bound(student):
    student.type("Speed", "max")
    student.preset("Random line")
    student.choose("Theorem")
    assert "Not promised" in student.reads("side-overlay")
    student.press("Start from zero")
    with student.more_settings():
        student.select("Order", "Random mistake")
    for size in (10, 100, 1000):
        student.press("Data")
        student.type("Points", size)
        assert student.press("Close")["weights"] == [[[0, 0, 0]]]
        end = student.play_until(DONE)
        assert (end["points"], end["train"]["accuracy"]) == (size, 1)
        assert "It holds for this run" in student.reads("side-overlay")
        assert 0 < end["updates"] == figure(student, "Updates used")
        assert end["updates"] <= figure(student, "Bound (R/γ)²")


def test_the_next_point_can_be_picked_by_keyboard(student):
    student.press("More settings")
    student.press("Pick next")
    plane = student.page.get_by_label("Data plane", exact=True)
    plane.press("n")
    plane.press("Enter")
    expect(student.page.locator("#sentence")).to_contain_text("comes next, out of turn")
    assert student.state()["points"] == 20


def test_margin_and_verdict_follow_a_drag_among_3000_points(student):
    pairs = [[side * (1 + k % 50 / 50), k // 50 / 15 - 1] for k in range(1500) for side in (-1, 1)]
    pairs[1] = [0.6, 0]
    student.load({"data": {"inputs": pairs, "targets": [[-1], [1]] * 1500}})
    student.choose("Theorem")
    student.choose("Move")
    wide, mouse = figure(student, "Margin γ"), student.page.mouse
    mouse.move(*student.spot(0.5 + 0.6 / 4.752, 0.5 + 0.033 / 4.752))
    mouse.down()
    mouse.move(*student.spot(0.4, 0.5), steps=10)
    assert figure(student, "Margin γ") < wide / 2
    mouse.move(*student.spot(0.2, 0.5), steps=10)
    assert "Not separable" in student.reads("side-overlay")
    mouse.up()


def test_the_filter_steps_by_halves_identifies_and_tracks(student):
    student.press("Filter")
    student.choose("Phase")
    assert student.press("Step", 3)["weights"] == [[[0] * 5]]
    assert student.reads("sentence").startswith("Filtering")
    assert student.press("Step", 2)["weights"][0][0][1] != 0
    assert student.reads("sentence").startswith("Adapting")
    student.choose("Sample")
    student.type("Speed", "max")
    end = student.play_until("state.status === 'stopped'")
    assert end["weights"][0][0][1:] == pytest.approx([0.8, -0.5, 0.3, 0.1], abs=0.04)
    student.click(0.4, 0.5, "curve")
    assert student.press("Change the system")["steps"] == pytest.approx(400, abs=3)
    end = student.play_until("state.status === 'stopped'")
    assert end["weights"][0][0][1:] == pytest.approx([-0.3, 0.7, 0.5, -0.4], abs=0.04)

    student.press("Compare")
    student.press("Pin this run")
    student.type("Input colour", 0.9)
    assert "pinned: input colour 0" in student.reads("curve-legend")
    student.type("Input colour", 0)
    student.choose("Cancel noise")
    end = student.play_until("state.status === 'stopped'")
    assert end["weights"][0][0][1:] == pytest.approx([-0.3, 0.7, 0.5, -0.4], abs=0.15)
    assert "Cleaned signal" in student.reads("main-labels")


def test_compare_races_in_one_press_and_changes_its_axis(student):
    student.type("Speed", "max")
    student.press("Compare")
    student.press("Perceptron against delta rule")
    student.wait_until(DONE)
    assert "Delta rule" in student.reads("curve-legend")
    student.press("Compare")
    student.choose("Cost")
    assert "multiplications" in student.reads("curve-axes")
    student.press("Clear the other runs")
    assert "Delta rule" not in student.reads("curve-legend")


def test_a_click_on_a_weights_label_is_ready_for_typing(page):
    student = Student(page)
    page.locator("#side-labels").get_by_text("w₂ =").click()
    student.state()
    page.keyboard.type("0.75\n")
    assert student.state()["weights"][0][0][2] == 0.75
