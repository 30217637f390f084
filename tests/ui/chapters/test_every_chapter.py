"""What holds in each chapter, on the smallest and oddest networks and points too."""

import json
import re

import numpy as np
import pytest

from simulator.core.data.dataset import Dataset
from simulator.core.errors import InputError
from simulator.scenario.chapters import CHAPTERS
from simulator.ui.drawing.picture import Label
from tests.page import Page, assert_every_tab_reads, opened

LINE_FIT = {"preset": "line"}
ONE_POINT = {"inputs": [[1, 2]], "targets": [[1]]}
THREE_INPUTS = {"inputs": [[1, 2, 3], [3, 1, 0], [0, 0, 1]], "targets": [[1], [-1], [1]]}
pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


@pytest.mark.parametrize("data", [{"preset": "three-clouds"}, LINE_FIT, ONE_POINT, THREE_INPUTS])
@pytest.mark.parametrize(
    ("chapter", "hidden"),
    [("delta", []), ("optimisers", []), ("pruning", [1]), ("pruning", [2, 1])]
    + [("backprop", hidden) for hidden in ([], [1], [2], [3, 1], [1, 3])],
    ids=str,
)
def test_every_tab_is_drawn_with_a_title(chapter, hidden, data):
    document = {"format": 1, "data": data, "model": {"hidden": hidden}}
    page = Page(lazy=True)
    page.send({"do": "load", "text": json.dumps(document | {"view": {"chapter": chapter}})})
    page.send({"do": "step"})
    for tab in page.chapter.tabs(page.frame()):
        page.send({"do": "tab", "value": tab})
        assert page.draw()["side"].title, tab
        assert page.read()["sentence"]


@pytest.mark.parametrize("chapter", ["perceptron", "delta", "optimisers", "backprop"])
def test_the_rate_in_use_stands_over_the_rate_box(chapter):
    page = opened(chapter, training_optimiser="descent", training_rate=0.1)
    assert "in use" not in page.words("controls")
    page.session.set({"training.final_rate": 0.02, "training.anneal_epochs": 5})
    assert "in use 0.08" in page.words("controls", "step")


def labels(page):
    return [mark for mark in page.pictures["side"].marks if isinstance(mark, Label)]


@pytest.mark.parametrize("chapter", ["perceptron", "delta"])
@pytest.mark.parametrize(("index", "name"), [(0, "b ="), (1, "w₁ ="), (2, "w₂ =")])
def test_a_click_on_a_weights_label_goes_to_its_box(chapter, index, name):
    page = opened(chapter)
    page.read({"do": "tab", "value": "Network"})
    [label] = [label for label in labels(page) if label.text.startswith(name)]
    u, v = np.array([label.x + 30, label.y]) / page.looks["side"].size
    click = {"do": "point", "plot": "side", "action": "click", "u": u, "v": v}
    assert f'data-weight="{index}"' in page.read(click)["side-overlay"]
    assert page.effects[-1] == {"kind": "type-weight", "index": index}


@pytest.mark.quick
@pytest.mark.parametrize("chapter", CHAPTERS)
def test_every_total_and_mode_has_a_hint(chapter):
    page = opened(chapter)
    page.session.set({"view.unit": page.chapter.units[0]})
    regions = page.read()
    assert regions["totals"].count("<dt title=") == regions["totals"].count("<dt") > 0
    assert not re.search(r'<label><input[^>]*name="(mode|view.unit)"', "".join(regions.values()))


def test_the_first_screens_speak_plainly():
    delta = opened("delta")
    limit = 2 / (delta.state.problem.train.inputs**2).sum(axis=1).max()
    assert f"safe up to {limit:.4g}" in delta.words("controls")
    assert "residual, d − y" in delta.words("main-legend")
    for chapter in ("perceptron", "delta", "backprop"):
        assert "Try Lessons" in opened(chapter).words("sentence")


@pytest.mark.parametrize("chapter", ["delta", "optimisers", "perceptron"])
def test_tiny_inputs_are_drawn_and_trained_unscaled(chapter):
    inputs = np.random.default_rng(0).normal(size=(12, 2))
    page = opened(chapter, model_scaling=False)
    page.session.edit_points(Dataset.labelled(inputs * [1e-170, 1], (inputs[:, 0] > 0) * 1))
    page.read("step")
    assert_every_tab_reads(page)
    if chapter == "delta":
        with pytest.raises(InputError, match="Scale inputs"):
            page.read("least_squares")
    assert np.isfinite(page.state.weights).all()
