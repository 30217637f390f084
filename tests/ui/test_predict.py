import re
from dataclasses import replace

import pytest

from simulator.core.errors import InputError
from simulator.core.learning.optimisers import OPTIMISERS
from simulator.core.prediction.posing import pose
from simulator.scenario.document import read_scenario
from simulator.session.session import Session
from simulator.ui.drawing.svg import svg
from simulator.ui.features.predict.questions import asking
from simulator.ui.screen import Screen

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
    screen = Screen(Session(read_scenario({"format": 1} | document)))
    screen.session.timeline.advance(steps)
    screen.obey({"do": "predict"})
    screen.session.work(60)  # The pruning chapter first trains a network.
    return screen


def shown(screen, frame=None):
    frame = frame or screen.frame()
    plots = {name: svg(picture, screen.looks[name]) for name, picture in screen.draw(frame).items()}
    return plots | screen.regions(frame)


def check(screen, *answers):
    values = {f"answer-{index}": str(answer) for index, answer in enumerate(answers)}
    screen.obey({"do": "check_prediction", "values": values})
    return shown(screen)


@pytest.mark.parametrize("document", EXPERIMENTS)
def test_no_view_depends_on_the_result_until_it_is_checked(document):
    screen = predicting(document, steps=1)
    frame, steps = screen.frame(), screen.session.state.progress.steps
    trace = frame.trace
    other = replace(
        trace,
        after=replace(trace.after, weights=trace.after.weights + 0.37),
        inputs=[trace.inputs[0], *(values + 0.37 for values in trace.inputs[1:])],
        **{name: getattr(trace, name) + 0.37 for name in ("outputs", "errors", "downhill")},
        **{name: [m + 0.37 for m in getattr(trace, name)] for name in ("sums", "deltas")},
    )
    for tab in screen.chapter.tabs(frame):
        screen.obey({"do": "tab", "value": tab})
        real, changed = shown(screen), shown(screen, replace(frame, trace=other))
        assert [name for name in real if real[name] != changed[name]] == [], tab
    asked = pose(trace, 3)
    answers = [round(question.answer.value, asked.digits) for question in asked.questions]
    assert check(screen, *answers)["sentence"] == "All correct."
    assert screen.session.state.progress.steps == steps + 1
    assert screen.session.state.weights == pytest.approx(trace.after.weights)


def test_views_that_look_ahead_for_themselves_do_not():
    def plots(rate):
        screen = predicting({"training": {"surface": "quadratic", "rate": rate}})
        screen.obey({"do": "tab", "value": "Profile"})
        page = shown(screen)
        return page["main"], page["side"]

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
    screen = predicting({"training": {"surface": "quadratic", "optimiser": name}}, steps=1)
    trace = screen.frame().trace
    expected = asking(pose(trace, 3), "")
    monkeypatch.setitem(OPTIMISERS, "another", OPTIMISERS[name])
    problem = trace.before.problem
    renamed = replace(problem, training=replace(problem.training, optimiser="another"))
    assert (
        asking(pose(replace(trace, before=replace(trace.before, problem=renamed)), 3), "")
        == expected
    )


def test_predicting_stays_in_its_own_chapter():
    screen = predicting({})
    for chapter, asked in (("filter", False), ("perceptron", True)):
        screen.obey({"do": "set", "key": "view.chapter", "value": chapter})
        assert ("Your turn" in shown(screen)["working-head"]) == asked


def test_the_first_slip_is_named_and_then_the_next_update_is_set():
    screen = predicting(
        {"data": {"inputs": [[2, 3]], "targets": [[-1]]}, "model": {"weights": [[[5, 0, 0]]]}}
    )
    page = check(screen, "", "+1", "−1,0", 7)
    assert "go wrong is the error e" in page["sentence"]
    assert "makes e = ±2" in page["working"]
    screen.obey({"do": "prediction_working"})
    assert "v = w·x" in shown(screen)["working"]
    screen.obey({"do": "next_prediction"})
    assert "Check" in shown(screen)["working"]


@pytest.mark.parametrize(
    ("text", "message"),
    [("<b>", "sum v must be a number"), (" ", "one box"), ("1,000", "ambiguous")],
)
def test_an_answer_that_is_no_number_takes_no_step(text, message):
    screen = predicting({})
    with pytest.raises(InputError, match=message):
        check(screen, text)
    assert screen.session.timeline.tick == 0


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
