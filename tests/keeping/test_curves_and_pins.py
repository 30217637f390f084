"""Curves and pinned runs come back from a link, a file and a reload."""

import numpy as np
import pytest

from simulator.core.errors import InputError
from simulator.core.learning.timeline import Timeline
from simulator.scenario.chapters import CHAPTERS
from simulator.scenario.document import read_scenario, write_scenario
from simulator.session.record.documents import file_text, parse_work, write_link
from simulator.ui.views.curve import curve_of
from tests.page import Page
from tests.situations import with_a_pin

OVERFITTING = {"format": 1, "data": {"preset": "noisy-circles"}, "training": {"rule": "backprop"}}


def by_link(page):
    return {"do": "open_link", "text": write_link(page.session.workspace)[0]}


def by_file(page):
    return {"do": "load", "text": file_text(page.session.workspace)}


def curves(page):
    frame = page.frame()
    timelines = [frame.timeline, *(compared_run.timeline for compared_run in frame.compared)]
    return [curve_of(frame, timeline).values for timeline in timelines]


@pytest.mark.parametrize("way", [by_link, by_file])
def test_both_curves_come_back_with_their_best_test_loss(way):
    ours, theirs = with_a_pin(OVERFITTING), Page(lazy=True)
    theirs.send(way(ours))
    assert len(curves(theirs)) == 2
    for drawn, saved in zip(curves(ours), curves(theirs), strict=True):
        assert len(saved) > 20
        same_epochs = drawn[np.isin(drawn[:, 0], saved[:, 0])]
        np.testing.assert_allclose(saved, same_epochs, rtol=1e-4)
        assert saved[[0, -1], 0].tolist() == [0, 300]
        assert saved[:, 2].min() == pytest.approx(drawn[:, 2].min(), rel=1e-4)


@pytest.mark.parametrize("chapter", CHAPTERS)
def test_every_chapter_draws_the_same_legend_and_goes_on(chapter):
    ours, theirs = with_a_pin({"format": 1, "view": {"chapter": chapter}}, 30), Page(lazy=True)
    theirs.send(by_link(ours))
    legends = [page.draw()["curve"].legend for page in (ours, theirs)]
    assert legends[0] == legends[1]
    for page in (ours, theirs):
        page.do("step")
    assert theirs.state.weights.tolist() == ours.state.weights.tolist()


def test_a_pin_keeps_the_points_that_it_was_trained_on():
    ours = with_a_pin({"format": 1}, 5)
    ours.session.edit_points(ours.session.data.without([0]))
    opened = parse_work(file_text(ours.session.workspace))
    assert [len(opened.points), len(opened.run.compared[0].timeline.state.problem.data)] == [19, 20]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (
            {"curve": {"epoch": [0, 1], "train_loss": [1]}},
            "curve.train_loss must be a list as long",
        ),
        ({"curve": {"epoch": [0] * 81}}, "up to 80"),
        ({"curve": {"epoch": ["x"]}}, "Each of curve.epoch"),
        ({"pins": [{}]}, r"pins\[0\].label"),
        ({"pins": [{"label": "a"}] * 5}, "up to 4"),
        ({"pins": [{"label": "a", "pins": []}]}, "pins"),
        ({"pins": [{"label": "a", "training": {"rate": -1}}]}, "pin 'a': training.rate"),
    ],
)
def test_a_bad_curve_or_pin_is_refused_by_name(change, cause):
    with pytest.raises(InputError, match=cause):
        read_scenario(write_scenario(read_scenario({"format": 1})) | change)


def test_a_file_keeps_points_that_going_back_has_hidden():
    ours, theirs = Page(lazy=True), Page(lazy=True)
    ours.do("step")
    ours.do("point", plot="main", action="click", u=0.2, v=0.9)
    ours.do("back")
    theirs.send(by_file(ours))
    assert len(theirs.session.data) == 20
    theirs.do("step")
    assert len(theirs.session.data) == 21


@pytest.mark.parametrize("way", [by_link, by_file])
def test_reset_still_returns_to_a_typed_start(way):
    document = {"format": 1, "model": {"weights": [[[0, 1, 1]]]}, "training": {"rule": "delta"}}
    theirs = Page(lazy=True)
    theirs.send(way(with_a_pin(document, 30)))
    theirs.do("reset")
    assert theirs.state.weights.tolist() == [0, 1, 1]


def test_the_best_test_loss_outlasts_the_thinning_of_a_long_curve():
    document = OVERFITTING | {"model": {"hidden": [7, 7, 7, 7]}}
    timeline = Timeline(read_scenario(document).state)
    timeline.advance(100)
    best = min(timeline.samples, key=lambda sample: sample.test.loss)
    timeline.advance(3000)
    assert min(timeline.samples, key=lambda sample: sample.test.loss) is best
