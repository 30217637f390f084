"""The Backprop chapter through the page: Mazur's example, the diagram, and three lab sheets."""

import json
import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser.student import Student

PUBLISHED = json.loads((Path(__file__).parents[1] / "published.json").read_text(encoding="utf-8"))


@pytest.fixture
def student(page):
    student = Student(page)
    yield student
    page.keyboard.press("Escape")


def results(student):
    """The numbers in bold in the formula panel."""
    student.state()
    text = " ".join(student.page.locator("#working .result").all_inner_texts())
    return [float(found) for found in re.findall(r"-?\d[\d.]*(?:e-\d+)?", plain(text))]


def plain(text):
    text = re.sub("×10⁻(.)", lambda power: f"e-{'⁰¹²³⁴⁵⁶⁷⁸⁹'.index(power[1])}", text)
    return text.replace("−", "-")


def run_to_the_stop(student):
    student.page.get_by_role("button", name="Play", exact=True).click()
    student.wait_until("['stopped', 'converged'].includes(state.status)")
    return student.state()


def wrong_of_2000(student):
    """The count of wrong test points, checked against the percentage beside it."""
    shown = re.search(r"test wrong\s+([\d,]+) of 2,000 \(([\d.]+)%\)", student.reads("totals"))
    count = int(shown[1].replace(",", ""))
    assert float(shown[2]) == pytest.approx(count / 20, abs=0.051)
    return count


def test_mazurs_numbers_are_read_phase_by_phase(student):
    [mazur] = [case for case in PUBLISHED if case["name"].startswith("Mazur")]
    student.load(mazur["scenario"] | {"view": {"unit": "phase", "digits": 9}})
    old, new = (
        [weight for layer in layers for row in layer for weight in row[1:]]
        for layers in (mazur["scenario"]["model"]["weights"], mazur["weights"])
    )
    # His deltas are ∂E/∂v, the negative of ours; a hidden one is his ∂E/∂out times his slope.
    for title, lit, published in [
        ("Present", 2, [0.05, 0.1, 0.01, 0.99]),
        ("Forward: hidden layer", 2, [0.593269992, 0.596884378]),
        ("Forward: output", 2, [0.75136507, 0.772928465]),
        ("Error", 2, [-0.74136507, 0.217071535, 0.298371109, 0.298371109]),
        ("Back: output", 2, [-0.138498562, 0.038098237]),
        ("Back: hidden layer", 2, [-0.036350306 * 0.241300709, (0.24975114 - 0.25) / 0.025]),
        ("Change", 0, [after - before for before, after in zip(old, new, strict=True)]),
        ("Update", 0, new),
    ]:
        student.press("Step")
        assert title in student.reads("working")
        tolerance = 2e-7 if title == "Back: hidden layer" else 1e-8
        assert results(student) == pytest.approx(published, abs=tolerance)
        expect(student.page.locator(".neuron.lit")).to_have_count(lit)

    student.press("Neuron y₁")
    student.press("h₁ → y₁")  # His w5, and the three links of its chain.
    chain = [0.74136507, 0.186815602, 0.593269992, 0.082167041]
    assert results(student)[1:5] == pytest.approx(chain, abs=1e-8)


def test_the_network_is_built_and_read_on_the_diagram(student):
    page = student.page
    student.press("Backprop")
    assert page.locator("#toolbar").bounding_box()["height"] < 70
    student.press("Add a layer")
    student.press("Remove a neuron from layer 2", 2)
    student.press("Add a neuron to layer 1")
    before = student.press("Use sin x₁")
    assert [(len(layer), len(layer[0])) for layer in before["weights"]] == [(5, 4), (2, 6), (1, 3)]

    page.get_by_role("button", name="Neuron h₂").hover()
    expect(page.locator("#main-labels")).to_have_text("What h₂ responds to")
    page.mouse.move(0, 0)
    expect(page.locator("#main-labels")).to_be_empty()
    page.get_by_role("button", name="Neuron h₁").focus()
    for key in ("ArrowRight", "ArrowDown", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("#main-labels")).to_have_text("What k₂ responds to")
    assert "Neuron k₂" in student.reads("working-head")

    after = student.type("bias of k₂", 2.5)
    assert after["weights"][1][1][0] == 2.5
    assert after["train"]["loss"] != before["train"]["loss"]
    assert f"{after['train']['loss']:.4f}" in student.reads("totals")


def test_every_phase_of_the_deepest_network_is_in_view(student):
    def is_in_card(selector):
        inner, card = (student.page.locator(s).last.bounding_box() for s in (selector, "#working"))
        return card["y"] <= inner["y"] <= card["y"] + card["height"] - inner["height"]

    student.load({"view": {"chapter": "backprop"}, "model": {"hidden": [6] * 6}})
    student.state()
    assert is_in_card("#working .stage")
    student.press("Step")
    assert is_in_card("#working .stage")
    student.press("Change, in full")
    student.page.locator("#working dd").last.scroll_into_view_if_needed()
    assert is_in_card("#working .phases")
    student.press("Update, in full")
    assert is_in_card("#working h3")


def test_lab_3_double_moon(student):
    def set_gap(gap):
        student.press("Data")
        student.type("Gap d", gap)
        student.press("Close")

    def fifty_epochs():
        """Presses that come at once are drawn once; Play would draw 1,000 points over and over."""
        student.choose("Epoch")
        step = student.page.get_by_role("button", name="Step", exact=True)
        step.evaluate("button => { for (let n = 0; n < 50; n++) button.click(); }")
        state = student.state()
        assert state["status"] in {"stopped", "converged"}
        return state

    student.preset("Double moon")
    student.press("More settings")
    student.press("Backprop")
    for name, value in (("Rate µ", 0.1), ("Anneal to", "1e-5"), ("Stop at epoch", 50)):
        student.type(name, value)
    expect(student.page.get_by_role("checkbox", name="Scale inputs")).to_be_checked()
    expect(student.page.get_by_role("textbox", name="Over epochs")).to_have_value("50")

    wrong = {}
    for gap in (1, 0, -4):
        set_gap(gap)
        state = fifty_epochs()
        assert (state["updates"], [len(layer) for layer in state["weights"]]) == (50_000, [20, 1])
        wrong["network", gap] = wrong_of_2000(student)
        student.press("Perceptron")
        student.type("Stop at epoch", 50)
        fifty_epochs()
        wrong["perceptron", gap] = wrong_of_2000(student)
        student.press("Delta rule")
        student.press("Least squares")
        wrong["least squares", gap] = wrong_of_2000(student)
        student.press("Backprop")
    assert max(wrong["network", gap] for gap in (1, 0, -4)) <= 4
    assert wrong["perceptron", 1] <= 4 < wrong["least squares", 1]
    assert 140 < wrong["least squares", -4] < 240  # Haykin reports 9.5%.
    assert wrong["perceptron", -4] > 120


def test_lab_5_the_smallest_network_for_xor(student):
    student.press("Backprop")
    student.preset("XOR")
    student.type("Speed", "max")
    student.press("More settings")
    student.type("Stop at epoch", 300)
    student.type("Layer sizes", 1)
    assert run_to_the_stop(student)["train"]["accuracy"] < 1

    student.press("Add a neuron to layer 1")
    starts, accuracies = [], []
    for _ in range(5):
        starts.append(str(student.press("New start")["weights"]))
        accuracies.append(run_to_the_stop(student)["train"]["accuracy"])
    assert len(set(starts)) == 5
    assert max(accuracies) == 1

    student.press("Reset")
    student.press("Remove a layer")
    student.press("Use x₁x₂")
    assert run_to_the_stop(student)["train"]["accuracy"] == 1


def test_lab_5_a_textbooks_network_is_typed_in_and_every_delta_checked(student):
    """Negnevitsky, Artificial Intelligence, section 6.4."""
    student.press("Backprop")
    student.preset("XOR")
    student.choose("Erase")
    for corner in ((0.25, 0.25), (0.25, 0.75), (0.75, 0.25)):
        student.click(*corner)
    student.type("Rate µ", 0.1)
    student.press("More settings")
    student.select("Activation", "logistic")
    student.type("Layer sizes", 2)
    student.select("Output", "logistic")
    student.type("Decimals", 4)
    student.press("Close settings")
    student.choose("Weights")
    book = {"h₁": (-0.8, 0.5, 0.4), "h₂": (0.1, 0.9, 1.0), "y": (-0.3, -1.2, 1.1)}
    for neuron, weights in book.items():
        source = "h" if neuron == "y" else "x"
        boxes = f"bias of {neuron}", f"{source}₁ to {neuron}", f"{source}₂ to {neuron}"
        for box, weight in zip(boxes, weights, strict=True):
            student.type(box, weight)

    student.press("Step")
    student.press("Back: output, in full")
    assert results(student) == [-0.1274]
    student.press("Back: hidden layer, in full")
    assert results(student) == [0.0381, -0.0147]
    student.press("Update, in full")
    assert results(student) == [
        *(-0.7962, 0.5038, 0.4038, 0.0985, 0.8985, 0.9985),
        *(-0.3127, -1.2067, 1.0888),
    ]


def test_lab_6_overfitting_and_penalties(student):
    page = student.page
    student.press("Backprop")
    student.preset("Noisy circles")
    student.type("Speed", "max")
    student.press("More settings")
    student.type("Stop at epoch", 1000)

    runs, frames = {}, []
    for l2, l1 in ((0, 0), (0.03, 0), (0.3, 0), (0, 0.01)):
        if runs:
            page.keyboard.press("Escape")
            page.get_by_role("button", name="Compare", exact=True).click()
            student.press("Pin this run")
            student.press("More settings")
            student.type("L2 penalty", l2)
            student.type("L1 penalty", l1)
        runs[l2, l1] = run_to_the_stop(student)
        frames.append(page.locator('[data-plot="curve"]').bounding_box())
        began = re.search(r"Overfitting since about epoch (\d+)", student.reads("sentence"))
        assert bool(began) == (l2 == l1 == 0)
        if began:
            assert int(began[1]) < 200
            assert f"best test: epoch {began[1]}" in student.reads("curve-legend")
    # The first pin gives the curve room. After that the legend grows and the plot stays.
    assert frames[1]["height"] > frames[0]["height"]
    assert frames[1:] == frames[1:2] * 3
    free, held, crushed, sparse = runs.values()
    assert free["train"]["loss"] < held["train"]["loss"]
    assert max(held["test"]["loss"], sparse["test"]["loss"]) < 0.85 * free["test"]["loss"]
    assert held["test"]["accuracy"] > free["test"]["accuracy"] + 0.03
    assert crushed["train"]["accuracy"] < 0.65
    legend = student.reads("curve-legend")
    assert all(penalty in legend for penalty in ("0.03", "0.3"))

    student.press("Close settings")
    student.press("Share")
    with page.expect_download() as saved:
        page.get_by_role("button", name="Save Learning curve as SVG").click()
    assert "0.03" in Path(saved.value.path()).read_text(encoding="utf-8")
    assert "#" in page.get_by_role("textbox", name="Link").input_value()
    student.press("Close")


@pytest.mark.parametrize(("preset", "epochs"), [("Noisy circles", 300), ("Spiral", 40)])
def test_lab_6_shapes_from_two_neurons_to_four_layers(student, preset, epochs):
    student.press("Backprop")
    student.preset(preset)
    student.type("Speed", "max")
    student.press("More settings")
    student.type("Stop at epoch", epochs)
    losses = []
    for shape in ("2", "7, 7, 7, 7"):
        student.press("Reset")
        student.type("Layer sizes", shape)
        losses.append(run_to_the_stop(student)["train"]["loss"])
    assert losses[1] < 0.6 * losses[0]


def test_new_start_leaves_the_toolbar_one_row_on_a_laptop(page):
    page.set_viewport_size({"width": 1366, "height": 768})
    Student(page).press("Backprop")
    step = page.locator('[data-part="step"]').bounding_box()
    assert page.locator("#more-button").bounding_box()["y"] < step["y"] + step["height"]
