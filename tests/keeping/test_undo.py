"""Undo takes back what its label says and no more, and Redo brings it back."""

import numpy as np
import pytest

from simulator.core.errors import InputError
from simulator.scenario.chapters import CHAPTERS
from tests.page import CLOUDS, Page

XOR = {"data": {"preset": "xor"}, "model": {"hidden": [2]}}


def label(page):
    return page.session.history.undo_label


def weights(page):
    return page.state.weights.tolist()


@pytest.mark.quick
def test_undo_stops_at_restored_work():
    page = Page().click(1, -2).step(3).reloaded()
    before = page.shown()
    assert not label(page)
    assert page.press("undo", "undo").shown() == before
    assert page.reloaded().shown() == before


@pytest.mark.parametrize("way", ["link", "load", "lesson"])
def test_undo_stops_at_what_was_opened(way):
    page = Page()
    if way == "lesson":
        page.do("open_lesson", name="xor", step=2)
    elif way == "link":
        page.do("open_link", text=Page(XOR).link())
    else:
        page.load(XOR)
    points, lesson = len(page.session.data), page.session.lesson
    page.click(0.5, 0.4)
    assert len(page.session.data) == points + 1
    page.press("undo", "undo")
    assert (len(page.session.data), page.session.lesson, label(page)) == (points, lesson, "")
    assert len(page.press("redo").session.data) == points + 1


def test_a_link_opens_over_restored_work_and_undo_brings_that_back():
    page = Page().click(1, -2).reloaded().do("open_link", text=Page(XOR).link())
    assert len(page.press("undo").session.data) == 21


def test_a_point_added_after_back_goes_and_the_learning_stays():
    page = Page(CLOUDS).open("delta").step(4)
    fourth = weights(page)
    page.press("back").click(2, -2).step(20)
    learned = weights(page)
    page.press("undo")
    assert (len(page.session.data), page.state.progress.steps, weights(page)) == (20, 23, learned)
    page.press("undo")  # The fourth step, which adding the point dropped, can still be had.
    assert (page.session.run.has_future, weights(page.step())) == (True, fourth)


@pytest.mark.parametrize("chapter", ["perceptron", "delta", "backprop"])
def test_a_third_class_goes_and_the_learning_stays(chapter):
    page = Page(CLOUDS).open(chapter).do("pick_class", value="2").click(2.5, -2.5).step(200)
    steps, assigned = page.state.progress.steps, page.state.guesses(page.state.problem.train)[:20]
    assert (assigned == page.session.data.labels[:20]).all()
    page.press("undo")
    assert (page.session.data.classes, page.state.progress.steps) == (2, steps)
    assert page.state.train.mistakes == 0


def test_two_undos_take_back_prune_and_leave_backprops_training():
    page = Page(CLOUDS).open("backprop").do("grow", by=1, layer=0).step(50)
    learned = weights(page)
    page.press("prune_backprop")
    assert page.state.problem.model.hidden == (6,)
    assert page.press("undo").state.problem.model.hidden == (7,)
    page.press("undo")
    assert (page.session.view.chapter, weights(page)) == ("backprop", learned)
    assert "pruning" not in page.session.workspace.runs
    page.press("undo")
    assert (page.state.problem.model.hidden, page.state.progress.steps) == ((6,), 50)


@pytest.mark.parametrize("chapter", CHAPTERS)
def test_every_chapter_has_the_buttons_and_undoes_a_race(chapter):
    page = Page().open(chapter).step(3).press("pin_run")
    assert 'data-part="undo"' in page.html["main-head"]
    page.do("start_race", name="rates").press("pause", "undo")
    assert [compared_run.label for compared_run in page.session.run.compared] == ["pinned"]
    assert len(page.press("redo").session.run.racers) == 2


def test_keep_one_system_can_be_undone():
    page = Page().open("filter").step(5).press("change_system").step(5)
    learned = weights(page)
    assert page.set("filter.changes", "").state.progress.steps == 0
    page.press("undo")
    assert (weights(page), page.session.options["filter"].changes) == (learned, (5,))


def test_a_race_in_pruning_keeps_the_cuts_and_draws_its_racers():
    page = Page().open("pruning").press("prune", "prune")
    page.do("start_race", name="rates").press("pause").step(2)
    runs = [page.state, *(racer.timeline.state for racer in page.session.run.racers)]
    assert [(run.problem.model.hidden, run.epoch) for run in runs] == [
        ((14,), page.state.epoch)
    ] * 3
    assert (page.pictures["curve"].title, sum("rate µ" in key for key in page.legend())) == (
        "Learning curve",
        3,
    )
    assert "14 / 16" in page.text("totals")
    assert page.press("undo").pictures["curve"].title == "Accuracy against size"


@pytest.mark.quick
def test_a_setting_is_taken_back_from_under_the_learning():
    page = Page().open("delta").step(2).set("training.rate", 0.01).step(2)
    learned = weights(page)
    assert label(page) == "the change of “Rate µ”"
    page.press("undo")
    assert (page.state.problem.training.rate, weights(page)) == (0.05, learned)


def test_a_slide_is_one_step():
    page = Page()
    for stop in (3, 4, 5):
        page.do("slide", key="training.rate", value=str(stop))
    assert (page.press("undo").state.problem.training.rate, label(page)) == (0.05, "")


def test_the_label_says_when_steps_would_go_too():
    page = Page().open("delta").step(3).press("reset")
    assert label(page) == "reset"
    learned = weights(page.step(5))
    assert label(page) == "reset and the steps since"
    assert page.press("undo").state.progress.steps == 3
    assert weights(page.press("redo")) == learned


def test_undo_leaves_the_view_and_the_other_chapters():
    page = Page().step(3).press("reset").open("delta").step(4).set("view.digits", 6)
    page.press("undo")
    assert (page.state.progress.steps, page.session.view.digits) == (3, 6)
    assert page.open("delta").state.progress.steps == 4


def test_undoing_new_points_brings_back_every_chapters_run():
    page = Page().open("delta").step(4).open("perceptron").do("preset", name="xor")
    page.open("delta").step().press("undo")
    assert (len(page.session.data), page.open("delta").state.progress.steps) == (20, 4)


def test_points_from_another_chapter_drop_no_steps():
    page = Page().open("delta").step(6).press("back", "back").open("perceptron").click(2, -2)
    assert (page.open("delta").state.progress.steps, len(page.session.data)) == (6, 21)


def test_a_pin_is_removed_alone():
    page = Page().open("delta")
    for rate in (0.01, 0.02, 0.03):
        page.set("training.rate", rate).step(2).press("pin_run")
    page.do("open", name="compare")
    assert page.html["dialog-body"].count("remove_compared_run") == 3

    def rates():
        return [pin.timeline.state.problem.training.rate for pin in page.session.run.compared]

    page.do("remove_compared_run", index=1)
    assert rates() == [0.01, 0.03]
    page.press("undo")
    assert rates() == [0.01, 0.02, 0.03]


def test_new_trials_can_be_taken_back():
    page = Page().do("plan_trials", key="runs", value="3").press("run_trials")
    first = page.session.workspace.trials
    page.do("plan_trials", key="runs", value="2").press("run_trials", "undo")
    assert (page.session.workspace.trials, len(first.runs)) == (first, 3)


def test_start_afresh_and_show_me_can_be_taken_back():
    page = Page().do("open_lesson", name="xor").click(0.5, 0.4)
    points = len(page.session.data)
    page.press("start_afresh", "undo")
    assert (page.session.lesson.name, len(page.session.data)) == ("xor", points)
    page.do("show_me", wait=False).press("undo")
    assert len(page.session.data) == points


def test_a_refused_command_changes_nothing():
    page = Page().step(3).click(1, -2).press("undo")
    before = page.shown()
    with pytest.raises(InputError, match=r"model\.hidden"):
        page.session.set({"data.preset": "moons", "model.hidden": [4]})
    assert (page.shown(), page.session.history.redo_label) == (before, "add")


def test_a_change_of_rate_keeps_the_picked_point():
    page = Page().press("pick_next")
    page.click(*page.session.data.inputs[7]).set("training.rate", 0.2).step()
    assert page.session.frame().row == 7


def test_racers_take_a_new_point_too():
    page = (
        Page(CLOUDS)
        .open("delta")
        .do("start_race", name="rates")
        .press("pause")
        .step(3)
        .click(2, -2)
    )
    states = [racer.timeline.state for racer in page.step(2).session.run.racers]
    assert [(len(s.problem.data), s.epoch) for s in states] == [(21, page.state.epoch)] * 2


def test_the_others_race_on_when_this_run_diverges():
    scenario = {"training": {"surface": "quadratic", "optimiser": "descent", "rate": 30}}
    page = Page(scenario).press("race_optimisers").play()
    epochs = [racer.timeline.state.epoch for racer in page.session.run.racers]
    assert (page.state.progress.status, page.state.epoch < 10) == ("diverged", True)
    assert epochs == [40] * 3
    page.press("back")
    assert np.allclose([racer.timeline.state.epoch for racer in page.session.run.racers], 39)
