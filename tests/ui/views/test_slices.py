"""The plane of a table with more than two inputs."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.datasets import load_iris

from simulator.exports.script import numpy_script
from simulator.ui.drawing.picture import Dots
from tests.page import loaded

INPUTS, LABELS = load_iris(return_X_y=True)
TARGETS = 2 * np.eye(3)[LABELS] - 1


def iris(chapter, inputs=INPUTS, targets=TARGETS):
    data = {"inputs": inputs.tolist(), "targets": targets.tolist()}
    return loaded(chapter, 20, data=data, model={"scaling": True})


def crossed(picture):
    dots = [mark for mark in picture.marks if isinstance(mark, Dots) and mark.angle]
    return [np.column_stack([mark.x, mark.y]).tolist() for mark in dots]


def saved(page, plot):
    return page.download("save_picture", plot=plot, kind="svg")


@pytest.mark.parametrize("chapter", ["perceptron", "delta", "optimisers", "backprop", "pruning"])
def test_each_wrong_point_is_crossed_and_the_slice_is_named(chapter):
    page, script = iris(chapter), {}
    exec(numpy_script(page.state), script)
    wrong = script["predict"](INPUTS).argmax(axis=1) != LABELS
    picture = page.draw()["main"]
    assert wrong.any()
    assert crossed(picture) == [INPUTS[wrong, :2].tolist()]
    on_top = next(mark for mark in picture.marks if isinstance(mark, Dots) and mark.top)
    assert on_top.shape.tolist() == LABELS[wrong].tolist()  # Some share a spot with another class.
    assert [key.text for key in picture.legend].count("wrong") == 1
    assert "the other 2 inputs at their means" in page.read()["main-labels"]
    assert "the other 2 inputs at their means" in saved(page, "main")
    assert ">wrong<" in saved(page, "main")


@pytest.mark.parametrize(
    ("chapter", "command", "plot", "planes"),
    [
        ("pruning", {"do": "tab", "value": "Before/after"}, "side", 2),
        ("backprop", {"do": "hover_neuron", "column": 1, "row": 0, "on": True}, "main", 1),
    ],
)
def test_the_other_planes_say_the_same(chapter, command, plot, planes):
    page = iris(chapter)
    page.send(command)
    marked = crossed(page.draw()[plot])
    assert (len(marked), len(marked[-1])) == (planes, page.state.train.mistakes)
    assert "at their means" in saved(page, plot)


def test_numbers_to_fit_have_a_slice_but_no_wrong_points():
    picture = saved(iris("delta", INPUTS[:, :3], INPUTS[:, 3:]), "main")
    assert "the third input at its mean" in picture
    assert ">wrong<" not in picture


def test_two_inputs_are_no_slice():
    assert "Slice" not in saved(iris("backprop", INPUTS[:, :2]), "main")


def test_test_points_are_crossed_only_while_they_are_shown():
    page = iris("backprop")
    data = replace(page.session.data, held_out=np.arange(150) % 3 == 0)
    page.session.replace_points(data, None, "data")
    train, test = page.state.train.mistakes, page.state.test.mistakes
    assert test > 0
    for shown, count in ((False, train), (True, train + test)):
        page.session.set({"view.show_test": shown})
        assert len(crossed(page.draw()["main"])[0]) == count
