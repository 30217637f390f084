"""The Backprop chapter's arithmetic, worked again from the numbers on show."""

from dataclasses import replace

import pytest

from simulator.session.phases import phases
from tests.page import CLOUDS, Page, dotted, opened
from tests.ui.chapters.backprop.arithmetic import by_hand, text_of


def backprop(**settings):
    page = Page(CLOUDS, lazy=True)
    page.session.set({"view.chapter": "backprop"})
    for key, value in dotted(settings).items():
        page.session.set({key: value})
    return page


def checked_equations(markup):
    """Work every equation out from the numbers that it shows. Returns how many there were."""
    count = 0
    for line in text_of(markup).splitlines():
        values = [by_hand(side) for side in line.split(" = ") if ",  " not in side]
        values = [value for value in values if value is not None]
        for value in values[1:]:
            assert value == pytest.approx(values[0], abs=2e-7), line
            count += 1
    return count


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"model_activation": "logistic", "model_output": "logistic", "model_bias": "frozen"},
        {"model_activation": "relu", "training_loss": "cross-entropy"},
        {"model_activation": "linear", "model_output": "linear", "model_bias": "none"},
        {"data_preset": "three-clouds", "training_loss": "cross-entropy"},
        {"data_preset": "three-clouds", "model_output": "softmax"},
        {"training_batch": 4, "training_l1": 0.01, "training_l2": 0.1},
        {"training_batch": 5, "training_reduction": "sum", "training_optimiser": "momentum"},
        {"data_preset": "slope", "model_scaling": True, "training_optimiser": "adam"},
    ],
)
def test_the_numbers_on_screen_give_the_results_on_screen(settings):
    page = backprop(**settings, model_hidden=[3, 2], view_digits=9, view_unit="phase")
    page.advance(3)
    state = page.state
    checked = sum(checked_equations(page.do("step").read()["working"]) for _ in phases(state))
    assert checked >= 15
    for column, row in ((1, 2), (2, 0), (3, 0)):
        assert (
            checked_equations(page.do("pick_neuron", column=column, row=row).read()["working"]) >= 2
        )
    for layer, row, source in ((0, 2, 1), (1, 1, 3), (2, 0, 2)):
        working = page.do("pick_weight", layer=layer, row=row, source=source).read()["working"]
        assert checked_equations(working) >= 3


def test_a_selected_neuron_that_is_removed_gives_way_to_the_whole_step():
    page = backprop()
    assert "Neuron h₆" in page.do("pick_neuron", column=1, row=5).read()["working-head"]
    assert "Neuron" not in page.do("grow", by=-1, layer=0).read()["working-head"]


@pytest.mark.parametrize("leave", ["fast play", "other data"])
def test_an_opened_phase_follows_step_but_does_not_come_back_once_it_has_gone(leave):
    page = backprop()
    page.do("step").read()
    page.do("read_phase", name="delta", layer=0).read()
    assert "one-phase" in page.do("step").read()["working"]
    if leave == "fast play":
        page.draw(replace(page.frame(), playing=True, rushing=True))
    else:
        page.do("preset", name="xor").read()
    assert "whole-step" in page.do("step").read()["working"]


def test_the_whole_step_names_its_numbers_and_leaves_out_only_whole_ones():
    page = backprop(model_hidden=[12])
    lines = text_of(page.do("step").read()["working"]).splitlines()
    [shown] = [line for line in lines if line.startswith("h = (")]
    *numbers, rest = shown.removeprefix("h = (").split(", ")
    outputs = page.frame().trace.inputs[1][1:, 0]
    assert (rest, len(numbers) >= 5) == ("…)", True)
    assert list(map(by_hand, numbers)) == pytest.approx(outputs[: len(numbers)], abs=5e-4)


@pytest.mark.parametrize(
    ("optimiser", "meaning"),
    [("adam", "ε is 10⁻⁸"), ("adam", "running means"), ("levenberg-marquardt", "J is a table")],
)
def test_backprop_explains_an_optimisers_symbols(optimiser, meaning):
    page = opened("backprop", training_optimiser=optimiser)
    assert meaning in page.words("working", "step")
    assert meaning in page.words("working", {"do": "read_phase", "name": "change"})
