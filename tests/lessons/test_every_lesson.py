"""Plays every lesson in simulator/lessons, and the example in docs/lessons.md."""

import re
from pathlib import Path

import pytest

from simulator.lessons import read_lesson
from simulator.lessons.catalogue import lesson_named, lesson_names
from simulator.ui.features.lessons import player
from tests.lessons.learner import Learner

GUIDE = (Path(__file__).parents[2] / "docs" / "lessons.md").read_text(encoding="utf-8")
EXAMPLE = "the-example"
PART_FOR = {
    **{name: name for name in ("step", "back", "play", "reset", "prune", "retrain")},
    "least_squares": "least-squares",
    "auto_prune": "auto-prune",
    "add_point": "tools",
    "start_race": "compare",
    "pin_run": "compare",
    "race_optimisers": "race",
}


@pytest.fixture(params=[*lesson_names(), EXAMPLE])
def name(request, monkeypatch):
    if request.param == EXAMPLE:
        example = read_lesson(re.search(r"```json\n(.*?)```", GUIDE, re.DOTALL)[1].encode())
        monkeypatch.setattr(player, "lesson_named", lambda _: example)
    return request.param


def test_each_goal_is_met_by_its_solution_with_the_controls_on_show(name):
    learner = Learner()
    learner.do("open_lesson", name=name)
    for step in learner.visit.lesson.steps:
        assert learner.visit.step is step
        assert "lesson-hint" not in learner.regions()["banner"], step.goal
        for command in step.solution:
            assert not learner.visit.met, f"Met too early: {step.goal}"
            part = command.get("key") or PART_FOR.get(command["do"])
            if part:
                assert part not in step.hidden | step.locked, step.goal
                assert f'data-part="{part}"' in "".join(learner.regions().values()), step.goal
            learner.send(command)
        assert learner.visit.met, f"Not met: {step.goal}"
        if not learner.visit.is_last:
            learner.do("next_step")
    assert [report["done"] for report in learner.reports[-2:]] == [False, True]


def frame_after(learner, name, step, commands):
    learner.do("open_lesson", name=name, step=step)
    if commands is None:
        learner.do("show_me")
        assert learner.visit.met
    for command in commands or ():
        learner.send(command)
    return learner.session.frame()


def test_each_claim_is_true(name):
    learner, false = Learner(), []
    for number, step in enumerate(player.lesson_named(name).steps, 1):
        assert step.claims or not re.search(r"\d", step.result), f"Unchecked: {step.result}"
        frames = {}
        for claim in step.claims:
            if (route := repr(claim.after)) not in frames:
                frames[route] = frame_after(learner, name, number, claim.after)
            frame = frames[route]
            if not claim.when.hold(frame):
                found = {key: fact.measure(frame) for key, (fact, _) in claim.when.tests.items()}
                false.append(f"Step {number} says {claim.says!r}, but {found}")
    assert not false, "\n".join(false)


@pytest.mark.parametrize("name", lesson_names())
def test_the_tabs_that_a_lesson_opens_exist(name):
    learner = Learner()
    for number in range(1, len(lesson_named(name).steps) + 1):
        learner.do("open_lesson", name=name, step=number)
        chapter = learner.screen.chapter
        assert chapter.tab in {"", *chapter.tabs(learner.session.frame())}


def test_the_controls_that_a_step_names_are_on_show():
    parts = {
        "Start boxes": "start",
        "Layer sizes": "model.hidden",
        "Reset": "reset",
        "Play": "play",
        "Step": "step",
        "Compare": "compare",
        "totals": "totals",
        "learning curve": "curve",
    }
    missing = [
        (name, words)
        for name in lesson_names()
        for step in lesson_named(name).steps
        for words, part in parts.items()
        if re.search(rf"\b{words}\b", f"{step.text} {step.goal} {step.result}")
        and part in step.hidden
    ]
    assert missing == []
