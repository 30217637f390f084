"""Each chapter opens calmly, on a problem that needs it, and the student's own points stay."""

import json
import re

import numpy as np
import pytest
from scipy.optimize import linprog

from simulator.scenario.chapters import CHAPTERS, SHARING
from tests.page import Page


def is_separable(data):
    rows = np.where(data.labels[:, None], 1, -1) * np.c_[np.ones(len(data)), data.inputs]
    return linprog([0, 0, 0], A_ub=-rows, b_ub=-np.ones(len(data)), bounds=(None, None)).success


def test_the_chapters_stand_in_teaching_order():
    order = "Perceptron Delta rule Backprop Optimisers Pruning Filter"
    assert Page().text("chapters") == order


@pytest.mark.parametrize("chapter", ["perceptron", "delta", "backprop", "pruning"])
def test_only_the_perceptron_opens_on_points_that_a_line_separates(chapter):
    page = Page().step(3).open(chapter)
    assert is_separable(page.session.data) == (chapter == "perceptron")


@pytest.mark.parametrize("seed", range(1, 6))
def test_backprop_opens_small_and_learns_its_problem(seed):
    page = Page().open("backprop").set("model.seed", seed).set("training.stop_epochs", 100)
    assert page.state.parameters <= 17
    assert page.state.train.mistakes > 0 == page.play().state.train.mistakes


def test_steepest_descent_zigzags_and_shows_no_hessian():
    page = Page().open("optimisers")
    assert "zigzags" in page.text("sentence")
    heights = [page.step().state.weights[2] for _ in range(4)]
    assert np.sign(heights).tolist() == [-1, 1, -1, 1]
    assert "Hessian" not in page.text("working")
    assert "Hessian" in page.set("training.optimiser", "newton").text("working")


def test_each_chapter_keeps_its_own_problem_and_run_until_points_are_chosen():
    page = Page()
    states = {chapter: page.open(chapter).step(2).state for chapter in CHAPTERS}
    for each in (page, page.reloaded()):
        for chapter, state in states.items():
            now = each.open(chapter).state
            assert (len(now.problem.data), now.progress) == (
                len(state.problem.data),
                state.progress,
            )


@pytest.mark.parametrize("visited", [False, True])
@pytest.mark.parametrize("how", ["placed", "chosen", "loaded"])
def test_points_that_the_student_placed_or_chose_are_in_every_chapter(how, visited):
    page = Page()
    for chapter in [*sorted(SHARING), "perceptron"] * visited:
        page.open(chapter)
    if how == "placed":
        page.click(1, -2)
    elif how == "chosen":
        page.do("preset", name="separable")
    else:
        page.load({"data": {"preset": "separable"}})
    own = page.session.data
    for chapter in sorted(SHARING):
        assert page.open(chapter).session.data.same_points(own)
        assert page.state.problem.objective.has_points
    assert page.open("pruning").state.train.mistakes == 0


def test_a_trained_run_goes_on_with_the_students_points_and_back_has_its_own():
    page = Page().open("backprop").step(5).open("perceptron").click(1, -2).open("backprop")
    assert (len(page.session.data), page.state.progress.steps) == (21, 5)
    assert "share the points" in page.text("notice")
    assert len(page.press("back").session.data) == 32


def test_prune_takes_backprops_points_along_and_leaves_the_other_chapters_theirs():
    page = Page().open("backprop").step(200).press("prune_backprop")
    assert (page.session.recipe.preset, page.state.problem.model.hidden) == ("ring", (3,))
    assert page.open("perceptron").session.recipe.preset == "separable"
    assert len(page.open("pruning").session.data) == 32


@pytest.mark.parametrize("chapter", CHAPTERS)
def test_more_settings_has_the_same_groups_in_the_same_order(chapter):
    groups = re.findall("<h3>(.*?)</h3>", Page().open(chapter).html["more"])
    assert groups == [g for g in ("This chapter", "Model", "Training", "Display") if g in groups]
    assert groups[-1] == "Display"


@pytest.mark.parametrize(
    ("chapter", "part"),
    [
        ("perceptron", "pick"),
        ("backprop", "model.activation"),
        *(("pruning", f"pruning.{name}") for name in ("remove", "share", "repair")),
    ],
)
def test_an_embed_has_in_its_toolbar_what_otherwise_waits_in_more_settings(chapter, part):
    page, mark = Page().open(chapter), f"data-part={json.dumps(part)}"
    assert (mark in page.html["controls"], mark in page.html["more"]) == (False, True)
    assert 'data-part="trials"' not in page.html["curve-tools"]
    page.do("embedded")
    assert (mark in page.html["controls"], mark in page.html["more"]) == (True, False)
    assert 'data-part="trials"' in page.html["curve-tools"]
