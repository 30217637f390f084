"""Predict: what is asked, what is hidden until the answer, and the review."""

import re
from dataclasses import replace

import numpy as np
import pytest

from simulator.core.errors import InputError
from simulator.core.learning.optimisers import OPTIMISERS
from simulator.core.prediction.posing import pose
from simulator.ui.drawing.svg import svg
from simulator.ui.features.predict.feature import Predict
from simulator.ui.features.predict.questions import asking
from tests.page import Page

THREE = {"preset": "three-clouds", "size": 12}
WIDE = {
    "inputs": [[(i * j) % 7 - 3 for i in range(9)] for j in range(4)],
    "targets": [[1], [-1]] * 2,
}
EXPERIMENTS = [
    {},
    {"data": THREE},
    {"data": WIDE, "training": {"batch": "all"}},
    {"data": {"preset": "line"}, "training": {"rule": "delta"}, "view": {"unit": "phase"}},
    {"training": {"rule": "delta", "batch": "all"}},
    {"training": {"optimiser": "gauss-newton"}},
    {"training": {"surface": "quadratic", "optimiser": "momentum"}},
    {"training": {"surface": "basins", "optimiser": "newton"}},
    {"data": THREE, "model": {"hidden": [3], "output": "softmax"}},
    {"data": THREE, "model": {"hidden": [6, 2]}, "training": {"loss": "cross-entropy", "batch": 5}},
    {"view": {"chapter": "pruning"}},
    {"view": {"chapter": "filter"}, "filter": {"samples": 50}},
]


def predicting(document, steps=0):
    return Page(document, lazy=True).advance(steps).do("predict")


def shown(page, frame=None):
    frame = frame or page.frame()
    plots = {name: svg(picture, page.looks[name]) for name, picture in page.draw(frame).items()}
    return plots | page.screen.regions(frame)


def check(page, *answers):
    values = {f"answer-{index}": str(answer) for index, answer in enumerate(answers)}
    page.do("check_prediction", values=values)
    return shown(page)


@pytest.mark.parametrize("document", EXPERIMENTS)
def test_no_view_depends_on_the_result_until_it_is_checked(document):
    page = predicting(document, steps=1)
    frame, steps = page.frame(), page.state.progress.steps
    trace = frame.trace
    other = replace(
        trace,
        after=replace(trace.after, weights=trace.after.weights + 0.37),
        inputs=[trace.inputs[0], *(values + 0.37 for values in trace.inputs[1:])],
        **{name: getattr(trace, name) + 0.37 for name in ("outputs", "errors", "downhill")},
        **{name: [m + 0.37 for m in getattr(trace, name)] for name in ("sums", "deltas")},
    )
    for tab in page.chapter.tabs(frame):
        page.do("tab", value=tab)
        real, changed = shown(page), shown(page, replace(frame, trace=other))
        assert [name for name in real if real[name] != changed[name]] == [], tab
    asked = pose(trace, 3)
    answers = [round(question.answer.value, asked.digits) for question in asked.questions]
    assert check(page, *answers)["sentence"] == "All correct."
    assert page.state.progress.steps == steps + 1
    assert page.state.weights == pytest.approx(trace.after.weights)


def test_views_that_look_ahead_for_themselves_do_not():
    def plots(rate):
        page = predicting({"training": {"surface": "quadratic", "rate": rate}})
        page.do("tab", value="Profile")
        drawn = shown(page)
        return drawn["main"], drawn["side"]

    assert plots(0.05) == plots(0.1)


def test_the_curve_ahead_is_hidden_after_back():
    fresh, rewound = predicting({}), predicting({}, steps=5)
    rewound.session.scrub(0)
    assert shown(rewound)["curve"] == shown(fresh)["curve"]


def test_the_filter_asks_for_its_taps_by_their_own_names():
    working = shown(predicting({"view": {"chapter": "filter"}}))["working"]
    assert re.findall('aria-label="new (.*?)"', working) == ["w₀", "w₁", "w₂", "w₃"]
    assert "x(n−3)" in working


@pytest.mark.parametrize("name", OPTIMISERS)
def test_an_optimiser_is_asked_about_alike_under_any_name(name, monkeypatch):
    page = predicting({"training": {"surface": "quadratic", "optimiser": name}}, steps=1)
    trace = page.frame().trace
    expected = asking(pose(trace, 3), "")
    monkeypatch.setitem(OPTIMISERS, "another", OPTIMISERS[name])
    problem = trace.before.problem
    renamed = replace(problem, training=replace(problem.training, optimiser="another"))
    assert (
        asking(pose(replace(trace, before=replace(trace.before, problem=renamed)), 3), "")
        == expected
    )


def test_predicting_stays_in_its_own_chapter():
    page = predicting({})
    for chapter, asked in (("filter", False), ("perceptron", True)):
        page.set("view.chapter", chapter)
        assert ("Your turn" in shown(page)["working-head"]) == asked


@pytest.mark.quick
def test_the_first_slip_is_named_and_then_the_next_update_is_set():
    page = predicting(
        {"data": {"inputs": [[2, 3]], "targets": [[-1]]}, "model": {"weights": [[[5, 0, 0]]]}}
    )
    marked = check(page, "", "+1", "−1,0", 7)
    assert "go wrong is the error e" in marked["sentence"]
    assert "makes e = ±2" in marked["working"]
    page.do("prediction_working")
    assert "v = w·x" in shown(page)["working"]
    page.do("next_prediction")
    assert "Check" in shown(page)["working"]


@pytest.mark.parametrize(
    ("text", "message"),
    [("<b>", "sum v must be a number"), (" ", "one box"), ("1,000", "ambiguous")],
)
def test_an_answer_that_is_no_number_takes_no_step(text, message):
    page = predicting({})
    with pytest.raises(InputError, match=message):
        check(page, text)
    assert page.session.timeline.tick == 0


@pytest.mark.parametrize(
    ("document", "words"),
    [
        ({"data": {"inputs": [], "targets": []}}, "no training points"),
        ({}, "Training is done"),
        ({"training": {"rule": "least-squares"}}, "Training is done"),
        ({"training": {"rule": "delta", "rate": 100}}, "too large"),
    ],
)
def test_it_says_why_there_is_nothing_to_predict(document, words):
    assert words in shown(predicting(document, steps=2000))["working"]


def checking(*answers):
    values = {f"answer-{index}": str(answer) for index, answer in enumerate(answers)}
    return {"do": "check_prediction", "values": values}


def test_newtons_second_step_on_rosenbrock_is_not_passed_by_a_guess():
    page = predicting({"training": {"surface": "rosenbrock", "optimiser": "newton"}}, steps=1)
    assert page.send(checking(-4, 0.2, 0, 0)).text("working").count("✗") == 4
    page.send("back", checking(-4.638, -0.122, 0.763, -3.175))
    assert page.text("sentence") == "All correct."


def test_an_update_too_small_for_paper_is_not_set():
    document = {"training": {"surface": "quadratic"}, "model": {"weights": [[[0, 1e-9, 1e-10]]]}}
    assert "too small" in predicting(document).text("working")


@pytest.mark.parametrize(
    "document",
    [{"view": {"chapter": name}} for name in ("delta", "backprop", "pruning", "filter")]
    + [{"view": {"chapter": "optimisers"}, "training": {"optimiser": name}} for name in OPTIMISERS]
    + [{"training": {"surface": "rosenbrock", "optimiser": "newton"}}, {}],
    ids=str,
)
def test_the_working_on_show_is_of_the_step_just_marked(document):
    page = predicting(document, steps=1)
    asked = pose(page.frame().trace, 3)
    working = page.send(checking(7), "prediction_working").text("working")
    texts = re.findall(r"−?\d+\.?\d*(?:×10\S+)?", working)
    numbers = np.array([float(text.replace("−", "-")) for text in texts if "×" not in text])
    for question in asked.questions:
        answer = question.answer.value
        assert abs(answer) < 1e-3 or abs(numbers - answer).min() <= 10.0**-asked.digits, question


@pytest.mark.parametrize("shows_working", [False, True])
def test_the_review_is_rebuilt_from_plain_values(shows_working):
    def feature(page):
        return next(each for each in page.screen._features if isinstance(each, Predict))

    document = {"view": {"chapter": "backprop"}}
    first, second = predicting(document, steps=1), Page(document, lazy=True)
    before = first.read(checking("1/3", "", 2), *["prediction_working"] * shows_working)
    second.advance(2)
    for name in ("on_in", "answers", "answered_to", "shows_working"):
        setattr(feature(second), name, getattr(feature(first), name))
    assert second.read()["working"] == before["working"]
    assert "Your turn" in second.read("step")["working-head"]
    assert not feature(second).answers
