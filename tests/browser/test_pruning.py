"""The pruning chapter, through the page."""

import numpy as np
import pytest
from playwright.sync_api import expect

from simulator.ui.numbers import subscript
from tests.browser.student import Student


@pytest.fixture
def student(page):
    return Student(page)


def finished(student):
    student.state()
    expect(student.page.locator("#job")).to_be_empty(timeout=60_000)
    return student.state()


def prune(student, button="Prune"):
    student.press(button)
    return finished(student)


def neurons(state):
    return sum(len(layer) for layer in state["weights"][:-1])


def names(student):
    """The numbers of the neurons in the ranking."""
    listed = student.page.locator(".ranking .rows b").all_inner_texts()
    return [number for number in range(1, 17) if "h" + subscript(number) in listed]


def live(state):
    return np.concatenate([np.array(layer)[:, 1:].ravel() != 0 for layer in state["weights"]])


def test_prune_shows_the_neuron_going_and_loses_no_press(student):
    page = student.page
    student.press("Pruning")
    start = finished(student)
    assert (neurons(start), start["test"]["accuracy"] > 0.95) == (16, True)
    assert "reconstruction" in student.reads("working")
    page.evaluate(
        "addEventListener('animationstart', (e) => (window.moved ??= []).push(e.animationName))"
    )
    assert neurons(student.press("Prune", 3)) == 13
    page.wait_for_function(
        "['cut-shrink', 'cut-close'].every((name) => window.moved?.includes(name))"
    )
    expect(page.locator(".cutting")).to_be_hidden()
    assert neurons(student.press("Back")) == 14
    box = page.locator("#side-overlay .neuron").nth(2 + 4).bounding_box()
    page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    student.state()
    gone = set(range(1, 17)) - set(numbers := names(student))
    assert len(gone) == 2
    assert min(gone) < 5  # So the fifth neuron is no longer the one that was named h₅.
    fifth = "h" + subscript(numbers[4])
    assert f"without {fifth}" in student.reads("main-legend")
    before = student.state()["weights"][0]
    assert student.press(f"Cut {fifth}")["weights"][0] == before[:4] + before[5:]
    assert names(student) == numbers[:4] + numbers[5:]
    student.type("Speed", "max")
    end = prune(student, "Auto-prune")
    assert neurons(end) <= 4
    assert end["test"]["accuracy"] >= start["test"]["accuracy"] - 0.015


def test_lab_7(student):
    page = student.page
    student.press("Pruning")
    start = finished(student)
    student.type("Speed", "max")

    # Prune weights by magnitude to a quarter, and retrain under the mask.
    with student.more_settings():
        student.choose("Weights")
        student.select("How many", "75%")
    student.select("Score", "Magnitude")
    quarter = prune(student)
    assert not live(quarter).all()  # Cutting whole neurons would leave no zero behind.
    assert 10 <= live(quarter).sum() <= 12
    retrained = prune(student, "Retrain")
    assert live(retrained).tolist() == live(quarter).tolist()
    assert retrained["train"]["loss"] < quarter["train"]["loss"]
    played = student.play_until(f"state.epochs > {retrained['epochs'] + 20}")
    assert live(played).tolist() == live(quarter).tolist()

    # Remove 30% of the neurons, at random and then ranked.
    with student.more_settings():
        student.choose("Neurons")
        student.select("How many", "30%")
    ends = {}
    for score in ("Random", "NENECS"):
        assert student.press("Reset")["weights"] == start["weights"]
        student.select("Score", score)
        ends[score] = prune(student)
        assert neurons(ends[score]) == 11
    assert ends["NENECS"]["test"]["accuracy"] > ends["Random"]["test"]["accuracy"]

    # Plot accuracy against size before and after retraining.
    prune(student, "Retrain")
    assert "test before retraining" in student.reads("curve-legend")
    student.choose("All scores")
    finished(student)
    assert page.locator("#side-legend > span", has_not_text="striped").count() == 6
    lowest_tick = page.locator("#side-axes .y-tick b").first
    before_retraining = int(lowest_tick.inner_text())
    student.choose("Retrained")
    finished(student)
    assert int(lowest_tick.inner_text()) > before_retraining

    # Prune again.
    assert neurons(prune(student)) == 8
    student.choose("Before/after")
    assert "Pruned: 2-8-1" in student.reads("side-labels")


def test_the_page_answers_while_the_largest_network_is_scored(student):
    page, random = student.page, np.random.default_rng(1)
    shapes = [(32, 3), *[(32, 33)] * 5, (1, 33)]
    model = {"weights": [random.uniform(-0.3, 0.3, shape).round(2).tolist() for shape in shapes]}
    data = {"preset": "moons", "size": 2000, "test_share": 0}
    student.load({"view": {"chapter": "pruning"}, "data": data, "model": model})
    page.wait_for_function("document.querySelector('#job progress')?.value > 0")
    student.page.evaluate("document.querySelector('#job button').click()")
    assert "takes a while to score" in student.reads("side-overlay")
    expect(page.get_by_role("button", name="Score it")).to_be_visible()
    assert neurons(student.state()) == 192
    with student.more_settings():
        student.choose("Weights")
    student.select("Score", "Brain Surgeon")
    assert "up to 400 weights" in student.reads("sentence")
