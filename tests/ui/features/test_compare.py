"""A race compares one thing: every other setting, and the start, is the same for all."""

import pytest

from simulator.core.learning.training import trained
from simulator.scenario.chapters import CHAPTERS
from simulator.session.comparison.actions import start_race
from simulator.session.comparison.races import races
from simulator.session.record.documents import file_text
from tests.page import CLOUDS, Page
from tests.situations import with_a_pin


def racing(chapter, name, **settings):
    page = Page(CLOUDS, lazy=True)
    page.set("view.chapter", chapter)
    for key, value in settings.items():
        page.set(f"training.{key}", value)
    page.do("start_race", name=name)
    page.set("view.unit", "epoch")
    page.do("step")
    return page


def compared(page):
    return [compared_run.timeline.state for compared_run in page.session.run.compared]


def labels(page):
    return [compared_run.label for compared_run in page.frame().compared]


@pytest.mark.parametrize(
    ("chapter", "name"),
    [("perceptron", "rules"), ("delta", "rules"), ("delta", "modes"), ("backprop", "optimisers")],
)
def test_a_new_rate_reaches_every_racer_and_outlasts_reset(chapter, name):
    page = racing(chapter, name)
    page.set("training.rate", 0.01)
    start = page.do("reset").state.weights.tolist()
    starts = compared(page)
    page.do("step")
    for first, now in zip(starts, compared(page), strict=True):
        assert (first.problem.training.rate, first.weights.tolist()) == (0.01, start)
        steps = first.problem.steps_per_epoch
        assert now.weights.tolist() == trained(first, steps=steps).weights.tolist()


@pytest.mark.quick
def test_the_raced_setting_stays_apart():
    page = racing("delta", "rates", rate=0.04)
    page.set("training.rate", 0.02)
    page.set("training.l2", 0.1)
    trainings = [state.problem.training for state in compared(page)]
    assert [(each.rate, each.l2) for each in trainings] == [(0.01, 0.1), (0.16, 0.1)]
    assert labels(page) == ["rate µ 0.01", "rate µ 0.16"]


def test_a_safer_rate_is_named_while_it_lasts_and_undo_brings_it_back():
    page = racing("perceptron", "rules", rate=1)
    [safe] = (state.problem.training.rate for state in compared(page))
    page.do("reset")
    assert labels(page) == [f"Delta rule: rate µ {safe:g}"]
    page.set("training.rate", 0.01)
    assert labels(page) == ["Delta rule"]
    page.do("undo")
    assert labels(page) == [f"Delta rule: rate µ {safe:g}"]


def test_racers_keep_level_through_a_change_of_batch():
    page = racing("delta", "rates")
    page.set("training.batch", "all")
    for press, epoch in (("step", 2), ("step", 3), ("back", 2), ("back", 1), ("back", 0.95)):
        assert page.do(press).state.epoch == epoch
        assert [state.epoch for state in compared(page)] == [epoch, epoch]


def test_weights_typed_at_the_start_are_every_racers_start():
    page = racing("delta", "modes")
    page.do("reset")
    page.do("set_weight", index=1, value="2")
    assert [state.weights[1] for state in compared(page)] == [2]


@pytest.mark.parametrize("name", ["rules", "modes", "rates"])
def test_a_saved_race_keeps_its_labels(name):
    page, other = racing("delta", name), Page(lazy=True)
    other.do("load", text=file_text(page.session.workspace))
    assert labels(other) == labels(page) != []


def test_a_racer_that_cannot_take_a_setting_leaves_and_its_label_says_why():
    page = racing("perceptron", "rules")
    page.set("training.order", "random-mistake")
    assert "left the race" in page.words("notice")
    assert (len(page.session.run.racers), labels(page)) == (0, ["Delta rule: Listed"])


@pytest.fixture
def page():
    return Page(lazy=True)


@pytest.mark.parametrize("chapter", CHAPTERS)
def test_every_race_runs_from_one_start_on_the_same_plots(page, chapter):
    page.choose(view_chapter=chapter)
    session, start = page.session, page.state.weights
    for name in races(CHAPTERS[chapter], session.state):
        page.do("start_race", name=name)
        assert session.playing
        page.do("pause")
        page.choose(view_unit="sample" if chapter == "filter" else "epoch")
        page.step(2)
        page.do("back")
        legend = page.draw()["curve"].legend
        for compared_run in page.frame().compared:
            assert (compared_run.timeline.origin.weights == start).all()
            assert compared_run.timeline.state.epoch == session.state.epoch > 0
            assert compared_run.label in [key.text for key in legend]
    assert page.frame().compared


def test_a_race_or_other_data_says_which_runs_it_replaces():
    session = with_a_pin({"format": 1, "training": {"rule": "delta"}}, 5).session
    start_race(session, {}, {"batch": {"training.batch": "all"}})
    assert "pinned runs" in session.take_notice()
    session.set({"view.chapter": "backprop", "data.preset": "moons"})
    assert "Delta rule will start afresh" in session.take_notice()
