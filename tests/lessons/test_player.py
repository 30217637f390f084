import json
import re

import pytest

from simulator.core.errors import InputError
from simulator.lessons import catalogue
from simulator.scenario.document import write_scenario
from tests.lessons.learner import Learner


@pytest.fixture
def learner():
    learner = Learner()
    learner.do("add_point", x=2.0, y=-2.0, label=1)
    learner.do("step")
    learner.own = work(learner)
    return learner


def work(learner):
    return write_scenario(learner.session.scenario()) | {"view": None}


def test_own_work_comes_back(learner):
    learner.do("open_lesson", name="weights")
    assert work(learner) != learner.own
    learner.do("exit_lesson")
    assert (learner.visit, work(learner), learner.regions()["banner"]) == (None, learner.own, "")


def test_own_work_outlasts_other_lessons_and_the_undo_stack(learner):
    learner.do("open_lesson", name="weights")
    learner.do("open_lesson", name="xor")
    for _ in range(120):
        learner.do("add_point", x=-2.0, y=-2.0, label=0)
    learner.do("exit_lesson")
    assert work(learner) == learner.own


def test_keeping_an_experiment_can_be_undone(learner):
    learner.do("open_lesson", name="xor", step=2)
    experiment = work(learner)
    learner.do("exit_lesson", keep=True)
    assert (learner.visit, work(learner)) == (None, experiment)
    learner.do("undo")
    learner.do("exit_lesson")
    assert (learner.visit, work(learner)) == (None, learner.own)


def test_loading_something_else_leaves_the_lesson(learner):
    learner.do("open_lesson", name="xor")
    learner.do("load", text='{"format": 1, "data": {"preset": "xor"}}')
    assert learner.visit is None
    assert not any(report["met"] for report in learner.reports)


def test_a_goal_stays_met_and_is_reported_once(learner):
    learner.do("open_lesson", name="xor")
    learner.do("add_point", x=1.3, y=0.7, label=0)
    learner.do("undo")
    assert learner.visit.met
    place = {"kind": "lesson", "lesson": "xor", "step": 1, "steps": 3, "done": False}
    place |= {"unaided": False, "watched": False}
    assert learner.reports == [place | {"met": False}, place | {"met": True}]


@pytest.mark.parametrize("first", [["back"], ["step"] * 6])
def test_carrying_on_starts_where_the_text_expects(learner, first):
    """Whether the step before was skipped, or its goal was met and then left behind."""
    learner.do("open_lesson", name="backprop")
    for name in first:
        learner.do(name)
    learner.do("next_step")
    assert (learner.session.frame().phase.name, learner.visit.met) == ("error", False)


def test_a_lesson_that_was_watched_is_ticked_only_once_it_is_done_unaided(learner):
    learner.do("open_lesson", name="least-squares")
    learner.do("show_me")
    assert "Shown" in learner.regions()["banner"]
    assert "Let me try" in learner.regions()["banner"]
    for step in learner.visit.lesson.steps[1:]:
        learner.do("next_step")
        for command in step.solution:
            learner.send(command)
    learner.do("next_step")
    assert "met 2 of 3 goals, and been shown 1." in learner.regions()["dialog-body"]
    assert "Do part 1 myself" in learner.regions()["dialog-body"]
    assert (learner.reports[-1]["done"], learner.reports[-1]["unaided"]) == (True, False)
    learner.do("list_lessons")
    assert " 0 of " in learner.regions()["dialog-body"]

    learner.do("open_lesson", name="least-squares")
    learner.do("least_squares")
    learner.do("list_lessons")
    assert learner.reports[-1]["unaided"]
    assert " 1 of " in learner.regions()["dialog-body"]


@pytest.mark.parametrize(
    ("names", "resume", "tally"),
    [(["xor/1", "xor/3", "xor/9"], True, 2), (["xor"], True, 3), (["xor"], False, 0)],
)
def test_goals_from_an_earlier_visit_count_and_keep_their_results(learner, names, resume, tally):
    learner.do("lessons_done", names=names, resume=resume)
    learner.do("open_lesson", name="xor")
    assert ('class="lesson explained"' in learner.regions()["banner"]) is resume
    learner.do("offer_exit")
    assert f"met {tally} of 3 goals" in learner.regions()["dialog-body"]


def test_a_step_offers_its_own_toolbar(learner):
    learner.do("open_lesson", name="overfitting", step=3)
    assert re.findall(r'data-part="([^"]+)"', learner.regions()["controls"]) == ["training.l2"]


def test_play_stops_at_the_goal_before_it_shows_as_done(learner):
    learner.do("open_lesson", name="learning-rate", step=3)
    learner.do("set", key="training.rate", value="0.25")
    for _ in range(5):  # The loss is 4.05 · 2.25ⁿ and a little more: above 100 from n = 4.
        learner.screen.obey({"do": "step"})
    learner.screen.obey({"do": "play"})
    assert (learner.screen.frame().playing, learner.visit.met) == (True, False)
    assert (learner.screen.frame().playing, learner.visit.met) == (False, True)


def test_a_goal_waits_for_long_work_to_end(learner):
    learner.do("open_lesson", name="pruning", step=4)
    learner.screen.obey({"do": "auto_prune"})
    held_early = False
    while learner.session.work(0) is not None:
        held_early |= learner.visit.step.when.hold(learner.screen.frame())
        assert not learner.visit.met
    learner.screen.frame()
    assert (held_early, learner.visit.met) == (True, True)


def test_a_run_that_ends_short_of_the_goal_says_so(learner):
    learner.do("open_lesson", name="learning-rate", step=2)
    learner.do("play")
    assert "ended short of the goal. Press Reset, type a rate" in learner.regions()["banner"]
    learner.do("reset")
    assert "lesson-hint" not in learner.regions()["banner"]


def test_a_right_answer_that_is_half_of_the_goal_asks_for_the_rest(learner):
    learner.do("open_lesson", name="delta-rule", step=2)
    learner.do("answer", values={"answer": "0.6"})
    banner = learner.regions()["banner"]
    assert ("do the rest" in banner, "<form" in banner, learner.visit.met) == (True, False, False)


def test_answers(learner):
    learner.do("open_lesson", name="weights")
    with pytest.raises(InputError, match="must be a number, not 'two'"):
        learner.do("answer", values={"answer": "two"})
    with pytest.raises(InputError, match=r"comma in '1,000' is ambiguous"):
        learner.do("answer", values={"answer": "1,000"})
    learner.do("answer", values={"answer": "-2.5"})
    assert "Put 1 in place of both" in learner.regions()["banner"]
    assert "Not −2.5." in learner.regions()["banner"]
    assert not learner.visit.met
    learner.do("answer", values={"answer": "2,5"})
    assert learner.visit.met


@pytest.mark.parametrize(
    ("place", "message"),
    [({"name": "../xor"}, "no lesson called"), ({"name": "xor", "step": 4}, "steps 1 to 3")],
)
def test_a_bad_link_changes_nothing(learner, place, message):
    with pytest.raises(InputError, match=message):
        learner.do("open_lesson", **place)
    assert work(learner) == learner.own


def test_an_added_file_appears_as_text_and_a_broken_one_is_named(learner, tmp_path, monkeypatch):
    markup = '<img src=x onerror="alert(1)">'
    step = dict.fromkeys(("text", "goal", "result"), markup)
    step |= {"scenario": {}, "when": {"steps": 1}, "solution": [{"do": "step"}]}
    lesson = {"format": 1, "title": markup, "summary": markup, "steps": [step]}
    (tmp_path / "added.json").write_text(json.dumps(lesson))
    (tmp_path / "broken.json").write_text("{}")
    monkeypatch.setattr(catalogue, "files", lambda _: tmp_path)
    learner.do("open_lesson", name="added")
    learner.do("list_lessons")
    regions = learner.regions()
    assert "broken.json cannot be used" in regions["dialog-body"]
    for html in (regions["banner"], regions["dialog-body"]):
        assert "&lt;img" in html
        assert "<img" not in html


@pytest.mark.parametrize("chapter", ["perceptron", "delta", "optimisers", "backprop", "filter"])
def test_a_step_can_hide_every_control_of_the_toolbar(learner, chapter):
    learner.do("set", key="view.chapter", value=chapter)
    regions = learner.regions()
    toolbar = regions["transport"] + regions["pace"] + regions["controls"]
    hidden = catalogue.lesson_named("weights").steps[0].hidden
    assert set(re.findall(r'data-part="([^"]+)"', toolbar)) - hidden == set()
