"""The Backprop chapter without a browser: its arithmetic, its diagram and its commands."""

import html
import json
import math
import re
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from sklearn.metrics import r2_score

from simulator.core.analysis.chain import Link
from simulator.core.errors import InputError
from simulator.core.model.network import Network
from simulator.session.phases import phases
from simulator.ui.chapters.backprop.editor import editor_layout
from simulator.ui.drawing.layers import layers
from simulator.ui.drawing.picture import Label, Segments
from simulator.ui.screen import Screen
from simulator.ui.views.network.layout import Layout

FUNCTIONS = {
    "tanh": math.tanh,
    "σ": lambda v: 1 / (1 + math.exp(-v)),
    "ReLU": lambda v: max(v, 0),
    "ln": math.log,
    "sgn": np.sign,
    "row": lambda *values: np.array(values),
}


def chapter(**settings):
    screen = Screen()
    screen.session.set({"view.chapter": "backprop"})
    for key, value in settings.items():
        screen.session.set({key.replace("_", ".", 1): value})
    return screen


def do(screen, command, **arguments):
    screen.obey({"do": command} | arguments)
    frame = screen.frame()
    screen.draw(frame)
    return screen.regions(frame)


def text_of(markup):
    lines = re.sub(r"</(p|dd|dt|td|h3|h4)>", "\n", str(markup))
    return html.unescape(re.sub("<[^>]+>", "", lines)).replace("\u00a0", " ")


def by_hand(side):
    """The value of one side of an equation, or None if it has symbols in it."""
    side = re.sub("×10([⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+)", r"e\1", side).replace("²", "^").replace("e^", "e²")
    side = re.sub(r"(e⁻[⁰¹]?)\^", r"\1²", side)
    side = side.translate(str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹−×", "-0123456789-*")).replace("^", "**2")
    side = re.sub(r"\(L[12]\)", "", side).replace("½", "0.5")
    side = re.sub(r"\(([^()]*,[^()]*)\)", r"row(\1)", side)
    try:
        return eval(side, {"__builtins__": {}} | FUNCTIONS)
    except (NameError, SyntaxError):
        return None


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
    screen = chapter(**settings, model_hidden=[3, 2], view_digits=9, view_unit="phase")
    screen.session.timeline.advance(3)
    state = screen.session.state
    checked = sum(checked_equations(do(screen, "step")["working"]) for _ in phases(state))
    assert checked >= 15
    for column, row in ((1, 2), (2, 0), (3, 0)):
        assert checked_equations(do(screen, "pick_neuron", column=column, row=row)["working"]) >= 2
    for layer, row, source in ((0, 2, 1), (1, 1, 3), (2, 0, 2)):
        working = do(screen, "pick_weight", layer=layer, row=row, source=source)["working"]
        assert checked_equations(working) >= 3


@pytest.mark.parametrize(
    "hidden", [(), (1,), (2,), (4,), (6,), (8,), (4, 2), (2, 2, 2), (3, 5), (16,), (32,) * 6]
)
@pytest.mark.parametrize("size", [(430, 360), (340, 400), (360, 240), (640, 520)])
def test_no_number_on_the_diagram_covers_another(hidden, size):
    for inputs, outputs in ((2, 1), (3, 3), (7, 1), (1, 6)):
        layout = Layout(Network((inputs, *hidden, outputs), "tanh", "tanh"), size, 1, (30, 30))
        tags = layout.tags[np.isfinite(layout.tags[:, 0])]
        for one, other in combinations(tags, 2):
            assert abs(one[0] - other[0]) >= 36 or abs(one[1] - other[1]) >= 13.9


def test_the_default_network_shows_every_weight_and_bias_and_each_can_be_clicked():
    screen = chapter()
    do(screen, "look", sizes={"side": [430, 350]}, theme="light")
    state, picture = screen.session.state, screen.pictures["side"]
    tags = [mark for mark in picture.marks if isinstance(mark, Label) and "tag" in mark.style]
    assert [by_hand(tag.text.split()[-1]) for tag in tags] == list(state.weights)
    for index, tag in enumerate(tags):
        regions = do(screen, "point", plot="side", action="click", u=tag.x / 430, v=tag.y / 350)
        assert f"&quot;index&quot;: {index}}}" in regions["working"]


def test_an_edge_with_no_number_is_read_by_pointing_at_it():
    screen = chapter(model_hidden=[8, 8])
    state, look = screen.session.state, screen.looks["side"]
    index = Link(1, 0, 1).index(state.problem.network)
    x0, y0, x1, y1 = editor_layout(state.problem, look).lines[index]
    place = {"u": (x0 + x1) / 2 / look.size[0], "v": (y0 + y1) / 2 / look.size[1]}
    labels = text_of(do(screen, "point", plot="side", action="hover", **place)["side-labels"])
    assert f"h₁ → k₁: {state.weights[index]:g}".replace("-", "−") in labels


def test_the_largest_network_draws_only_its_largest_weights_and_says_so():
    screen = chapter(model_hidden=[32] * 6)
    regions = do(screen, "step")
    marks = screen.pictures["side"].marks
    assert sum(len(mark.ends) for mark in marks if isinstance(mark, Segments)) == 6 * 64 + 32
    assert "largest 64" in regions["side-legend"]


def test_the_buttons_stop_at_the_limits_and_say_why():
    screen = chapter(model_hidden=[32, 1, 1, 1, 1, 1], model_features=["x2"])
    before = screen.session.state
    for command, message in [
        ({"do": "grow", "by": 1}, "at most 6 hidden layers"),
        ({"do": "grow", "by": 1, "layer": 0}, "1 to 32 neurons"),
        ({"do": "grow", "by": -1, "layer": 1}, "1 to 32 neurons"),
        ({"do": "toggle_input", "name": "x2"}, "at least one input"),
    ]:
        with pytest.raises(InputError, match=message):
            screen.obey(command)
    assert screen.session.state is before


def test_a_selected_neuron_that_is_removed_gives_way_to_the_whole_step():
    screen = chapter()
    assert "Neuron h₆" in do(screen, "pick_neuron", column=1, row=5)["working-head"]
    assert "Neuron" not in do(screen, "grow", by=-1, layer=0)["working-head"]


def _load(screen, inputs, targets):
    sections = {"data": {"inputs": inputs, "targets": targets}, "model": {"hidden": [3]}}
    screen.obey({"do": "load", "text": str({"format": 1} | sections).replace("'", '"')})


AWKWARD = {
    "no points": lambda screen: screen.obey({"do": "clear_points"}),
    "one point": lambda screen: _load(screen, [[1, 2]], [[1]]),
    "five inputs, two outputs": lambda screen: _load(screen, [[1, 2, 3, 4, 5]], [[0.3, 7]]),
    "six classes": lambda screen: _load(screen, np.eye(6, 2).tolist(), np.eye(6).tolist()),
    "one input": lambda screen: screen.session.set({"data.preset": "line"}),
    "no hidden layer": lambda screen: screen.session.set({"model.hidden": []}),
    "all zero": lambda screen: screen.session.set({"model.start": "zero"}),
    "diverged": lambda screen: screen.session.set(
        {"model.activation": "linear", "model.output": "linear", "training.rate": 1000}
    ),
}


@pytest.mark.parametrize("name", AWKWARD)
def test_every_view_copes(name):
    screen = chapter(view_unit="phase")
    AWKWARD[name](screen)
    screen.session.timeline.advance(30)
    commands = [
        *(("tab", {"value": tab}) for tab in reversed(screen.chapter.tabs(screen.frame()))),
        *[("step", {})] * 8,
        ("pick_neuron", {"column": 0, "row": 0}),
        ("pick_neuron", {"column": 1, "row": 0}),
        ("hover_neuron", {"column": 1, "row": 0, "on": True}),
        ("pick_weight", {"layer": 0, "row": 0, "source": 0}),
    ]
    for command, arguments in commands:
        regions = do(screen, command, **arguments)
        assert not re.search(r"\b(nan|inf)\b", " ".join(regions.values()))
        side = screen.pictures["side"]
        assert layers(side, screen.looks["side"]) or text_of(side.overlay).strip()


@pytest.mark.parametrize(
    ("hidden", "verdict"), [(0.1, "smaller"), (1, "about as hard"), (10, "larger")]
)
def test_gradients_ten_times_apart_are_not_called_alike(hidden, verdict):
    """In y = vwx with a large x, the first layer's gradient is about v/w times the last's."""
    screen = Screen()
    scenario = {
        "format": 1,
        "data": {"inputs": [[100]], "targets": [[5]]},
        "model": {"activation": "linear", "weights": [[[0, 1]], [[0, hidden]]]},
    }
    do(screen, "load", text=json.dumps(scenario))
    do(screen, "tab", value="Gradients")
    assert verdict in screen.draw(screen.frame())["side"].overlay


def test_the_diagram_shows_the_changes_that_the_working_gives():
    screen = chapter(data_preset="xor", view_unit="phase")
    for _ in range(7):
        do(screen, "step")
    frame = screen.frame()
    marks = screen.draw(frame)["side"].marks
    tags = [mark.text for mark in marks if isinstance(mark, Label) and "tag" in mark.style]
    shown = [
        float(text.split()[-1].replace("−", "-")) for text in tags if not text.startswith("Δb")
    ]
    changes = frame.trace.change[~frame.problem.network.is_bias]
    assert shown == pytest.approx(changes, abs=0.0005)


def test_numbers_to_fit_are_scored_by_r_squared():
    screen = chapter(data_preset="slope", view_unit="epoch")
    do(screen, "step")
    do(screen, "tab", value="Accuracy")
    state, data = screen.session.state, screen.session.data
    answers = state.problem.predict(state.weights, data.inputs[data.held_out])
    expected = r2_score(data.targets[data.held_out], answers)
    assert f"Test R²{expected:.1%}" in screen.draw(screen.frame())["side"].overlay.striptags()


@pytest.mark.parametrize("leave", ["fast play", "other data"])
def test_an_opened_phase_follows_step_but_does_not_come_back_once_it_has_gone(leave):
    screen = chapter()
    do(screen, "step")
    do(screen, "read_phase", name="delta", layer=0)
    assert "one-phase" in do(screen, "step")["working"]
    if leave == "fast play":
        screen.draw(replace(screen.frame(), playing=True, rushing=True))
    else:
        do(screen, "preset", name="xor")
    assert "whole-step" in do(screen, "step")["working"]


def test_the_whole_step_names_its_numbers_and_leaves_out_only_whole_ones():
    screen = chapter(model_hidden=[12])
    lines = text_of(do(screen, "step")["working"]).splitlines()
    [shown] = [line for line in lines if line.startswith("h = (")]
    *numbers, rest = shown.removeprefix("h = (").split(", ")
    outputs = screen.frame().trace.inputs[1][1:, 0]
    assert (rest, len(numbers) >= 5) == ("…)", True)
    assert list(map(by_hand, numbers)) == pytest.approx(outputs[: len(numbers)], abs=5e-4)


@pytest.mark.parametrize(
    ("settings", "advice"),
    [
        ({"data_preset": "xor", "model_hidden": [1]}, "25.0% of the points still wrong. Try more"),
        ({"data_preset": "noisy-circles", "training_l2": 0.3}, "Try a smaller penalty"),
        ({"data_preset": "noisy-circles"}, "Overfitting since about epoch"),
    ],
)
def test_a_poor_fit_is_named_even_in_the_middle_of_a_batch(settings, advice):
    screen = chapter(**settings, training_batch="all", training_optimiser="adam")
    screen.session.timeline.advance(3000)
    assert advice in do(screen, "step")["sentence"]
    assert screen.frame().part == 1


def test_huge_weights_keep_to_the_width_of_their_labels():
    screen = Screen()
    weights = [[[0, -102_309, 3.7e7]], [[0, 9999]]]
    do(screen, "load", text=json.dumps({"format": 1, "model": {"weights": weights}}))
    texts = {mark.text for mark in screen.pictures["side"].marks if isinstance(mark, Label)}
    assert {"w −102k", "w 4×10⁷", "w 9999"} <= texts


def test_a_number_that_stands_alone_beside_a_neuron_is_called_a_weight():
    screen = chapter(model_hidden=[20])
    do(screen, "look", sizes={"side": [430, 380]}, theme="light")
    tags = [m.text for m in screen.pictures["side"].marks if "tag" in getattr(m, "style", "")]
    assert [text.split()[0] for text in tags] == ["b"] + ["w"] * 20


def test_new_start_is_in_the_toolbar_and_nowhere_else():
    regions = do(chapter(), "step")
    assert [name for name, html in regions.items() if ">New start<" in html] == ["controls"]
