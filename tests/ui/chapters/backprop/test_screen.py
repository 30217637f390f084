"""The Backprop chapter: its diagram, its tabs and its commands."""

import json
import re
from itertools import combinations

import numpy as np
import pytest
from sklearn.metrics import r2_score

from simulator.core.analysis.chain import Link
from simulator.core.data.dataset import Dataset
from simulator.core.errors import InputError
from simulator.core.model.network import Network
from simulator.ui.chapters.backprop.editor import editor_layout
from simulator.ui.drawing.layers import layers
from simulator.ui.drawing.picture import Label, Segments
from simulator.ui.views.network.layout import Layout
from tests.page import Page, opened
from tests.situations import backprop
from tests.ui.chapters.backprop.arithmetic import by_hand, text_of

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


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


@pytest.mark.quick
def test_the_default_network_shows_every_weight_and_bias_and_each_can_be_clicked():
    page = backprop()
    page.do("look", sizes={"side": [430, 350]}, theme="light").read()
    state, picture = page.state, page.pictures["side"]
    tags = [mark for mark in picture.marks if isinstance(mark, Label) and "tag" in mark.style]
    assert [by_hand(tag.text.split()[-1]) for tag in tags] == list(state.weights)
    for index, tag in enumerate(tags):
        regions = page.do("point", plot="side", action="click", u=tag.x / 430, v=tag.y / 350).read()
        assert f"&quot;index&quot;: {index}}}" in regions["working"]


def test_an_edge_with_no_number_is_read_by_pointing_at_it():
    page = backprop(model_hidden=[8, 8])
    state, look = page.state, page.looks["side"]
    index = Link(1, 0, 1).index(state.problem.network)
    x0, y0, x1, y1 = editor_layout(state.problem, look).lines[index]
    place = {"u": (x0 + x1) / 2 / look.size[0], "v": (y0 + y1) / 2 / look.size[1]}
    labels = text_of(page.do("point", plot="side", action="hover", **place).read()["side-labels"])
    assert f"h₁ → k₁: {state.weights[index]:g}".replace("-", "−") in labels


def test_the_largest_network_draws_only_its_largest_weights_and_says_so():
    page = backprop(model_hidden=[32] * 6)
    regions = page.do("step").read()
    marks = page.pictures["side"].marks
    assert sum(len(mark.ends) for mark in marks if isinstance(mark, Segments)) == 6 * 64 + 32
    assert "largest 64" in regions["side-legend"]


def test_the_buttons_stop_at_the_limits_and_say_why():
    page = backprop(model_hidden=[32, 1, 1, 1, 1, 1], model_features=["x2"])
    before = page.state
    for command, message in [
        ({"do": "grow", "by": 1}, "at most 6 hidden layers"),
        ({"do": "grow", "by": 1, "layer": 0}, "1 to 32 neurons"),
        ({"do": "grow", "by": -1, "layer": 1}, "1 to 32 neurons"),
        ({"do": "toggle_input", "name": "x2"}, "at least one input"),
    ]:
        with pytest.raises(InputError, match=message):
            page.send(command)
    assert page.state is before


def _load(page, inputs, targets):
    sections = {"data": {"inputs": inputs, "targets": targets}, "model": {"hidden": [3]}}
    page.do("load", text=str({"format": 1} | sections).replace("'", '"'))


AWKWARD = {
    "no points": lambda page: page.do("clear_points"),
    "one point": lambda page: _load(page, [[1, 2]], [[1]]),
    "five inputs, two outputs": lambda page: _load(page, [[1, 2, 3, 4, 5]], [[0.3, 7]]),
    "six classes": lambda page: _load(page, np.eye(6, 2).tolist(), np.eye(6).tolist()),
    "one input": lambda page: page.session.set({"data.preset": "line"}),
    "no hidden layer": lambda page: page.session.set({"model.hidden": []}),
    "all zero": lambda page: page.session.set({"model.start": "zero"}),
    "diverged": lambda page: page.session.set(
        {"model.activation": "linear", "model.output": "linear", "training.rate": 1000}
    ),
}


@pytest.mark.parametrize("name", AWKWARD)
def test_every_view_copes(name):
    page = backprop(view_unit="phase")
    AWKWARD[name](page)
    page.advance(30)
    commands = [
        *(("tab", {"value": tab}) for tab in reversed(page.chapter.tabs(page.frame()))),
        *[("step", {})] * 8,
        ("pick_neuron", {"column": 0, "row": 0}),
        ("pick_neuron", {"column": 1, "row": 0}),
        ("hover_neuron", {"column": 1, "row": 0, "on": True}),
        ("pick_weight", {"layer": 0, "row": 0, "source": 0}),
    ]
    for command, arguments in commands:
        regions = page.do(command, **arguments).read()
        assert not re.search(r"\b(nan|inf)\b", " ".join(regions.values()))
        side = page.pictures["side"]
        assert layers(side, page.looks["side"]) or text_of(side.overlay).strip()


@pytest.mark.parametrize(
    ("hidden", "verdict"), [(0.1, "smaller"), (1, "about as hard"), (10, "larger")]
)
def test_gradients_ten_times_apart_are_not_called_alike(hidden, verdict):
    """In y = vwx with a large x, the first layer's gradient is about v/w times the last's."""
    page = Page(lazy=True)
    scenario = {
        "format": 1,
        "data": {"inputs": [[100]], "targets": [[5]]},
        "model": {"activation": "linear", "weights": [[[0, 1]], [[0, hidden]]]},
    }
    page.do("load", text=json.dumps(scenario)).read()
    page.do("tab", value="Gradients").read()
    assert verdict in page.draw()["side"].overlay


def test_the_diagram_shows_the_changes_that_the_working_gives():
    page = backprop(data_preset="xor", view_unit="phase")
    for _ in range(7):
        page.do("step").read()
    frame = page.frame()
    marks = page.draw(frame)["side"].marks
    tags = [mark.text for mark in marks if isinstance(mark, Label) and "tag" in mark.style]
    shown = [
        float(text.split()[-1].replace("−", "-")) for text in tags if not text.startswith("Δb")
    ]
    changes = frame.trace.change[~frame.problem.network.is_bias]
    assert shown == pytest.approx(changes, abs=0.0005)


def test_numbers_to_fit_are_scored_by_r_squared():
    page = backprop(data_preset="slope", view_unit="epoch")
    page.do("step").read()
    page.do("tab", value="Accuracy").read()
    state, data = page.state, page.session.data
    answers = state.problem.predict(state.weights, data.inputs[data.held_out])
    expected = r2_score(data.targets[data.held_out], answers)
    assert f"Test R²{expected:.1%}" in page.draw()["side"].overlay.striptags()


def test_huge_weights_keep_to_the_width_of_their_labels():
    page = Page(lazy=True)
    weights = [[[0, -102_309, 3.7e7]], [[0, 9999]]]
    page.do("load", text=json.dumps({"format": 1, "model": {"weights": weights}})).read()
    texts = {mark.text for mark in page.pictures["side"].marks if isinstance(mark, Label)}
    assert {"w −102k", "w 4×10⁷", "w 9999"} <= texts


def test_a_number_that_stands_alone_beside_a_neuron_is_called_a_weight():
    page = backprop(model_hidden=[20])
    page.do("look", sizes={"side": [430, 380]}, theme="light").read()
    tags = [m.text for m in page.pictures["side"].marks if "tag" in getattr(m, "style", "")]
    assert [text.split()[0] for text in tags] == ["b"] + ["w"] * 20


def test_new_start_is_in_the_toolbar_and_nowhere_else():
    regions = backprop().do("step").read()
    assert [name for name, html in regions.items() if ">New start<" in html] == ["controls"]


def test_one_point_has_no_r_squared():
    page = opened("backprop", Dataset.measured(np.array([[1.0]]), np.array([[2.0]])))
    assert (
        page.do("tab", value="Accuracy")
        .words("side-overlay")
        .endswith("R² needs two or more points whose targets differ.")
    )
