import json
import re

import numpy as np
import pytest

from simulator.core.errors import InputError
from simulator.core.pruning.comparison import standing
from simulator.scenario.document import write_scenario
from simulator.scenario.links import write_link
from simulator.session.cuts import sizes_visited
from simulator.ui.drawing.picture import Image
from simulator.ui.screen import Screen

TABS = ["Before/after", "All scores", "Histogram", "Weights", "Network"]
LARGE = {"data": {"preset": "moons"}, "model": {"hidden": [32, 32], "seed": 2}}


class Page(Screen):
    def press(self, do, wait=True, **arguments):
        self.obey({"do": do} | arguments)
        while wait and self.session.job:
            self.session.work(1)
        return self.session.state

    def set(self, key, value):
        return self.press("set", key=key, value=str(value))

    def load(self, wait=True, **scenario):
        view = {"chapter": "pruning", "speed": "max"}
        return self.press("load", wait, text=json.dumps({"format": 1, "view": view} | scenario))

    def read(self):
        frame = self.frame()
        self.draw(frame)
        return {name: html.striptags() for name, html in self.regions(frame).items()}

    @property
    def hidden(self):
        return self.session.state.problem.model.hidden


@pytest.fixture
def page():
    page = Page()
    page.set("view.chapter", "pruning")
    page.set("view.speed", "max")
    return page


def test_opens_trained_on_moons_and_undo_brings_the_clouds_back(page):
    assert (page.session.recipe.preset, page.hidden) == ("moons", (16,))
    assert page.session.state.test.accuracy > 0.95
    assert page.press("undo").train.accuracy == 1
    page.set("model.seed", 5)
    assert page.session.recipe.preset == "separable"


def test_keeps_the_points_that_a_student_made_or_chose():
    page = Page()
    page.press("point", plot="main", action="click", u=0.2, v=0.3)
    assert len(page.set("view.chapter", "pruning").problem.data) == 21
    page.set("data.preset", "separable")
    assert page.session.recipe.preset == "separable"


def test_a_saved_network_opens_as_it_was_and_new_points_get_a_whole_one(page):
    page.press("prune")
    page.set("pruning.remove", "weights")
    saved = page.press("prune")
    other = Page()
    opened = other.press("load", text=json.dumps(write_scenario(page.session.scenario())))
    assert opened.weights.tolist() == saved.weights.tolist()
    assert opened.kept.tolist() == saved.kept.tolist()
    assert page.set("data.preset", "circles").train.accuracy > 0.95
    assert page.hidden == (16,)


def test_the_largest_network_opens_trained_too(page):
    page.set("pruning.score", "magnitude")
    page.set("model.hidden", "32, 32, 32, 32, 32, 32")
    assert page.session.state.test.accuracy > 0.95


def test_every_cut_is_on_the_timeline(page):
    start = page.session.state.weights.tolist()
    first = page.press("prune").weights.tolist()
    said = page.read()["sentence"]
    second = page.press("prune").weights.tolist()
    assert page.press("back").weights.tolist() == first
    assert page.read()["sentence"] == said
    assert page.press("step").weights.tolist() == second
    assert page.press("undo").weights.tolist() == first
    assert page.press("reset").weights.tolist() == start


def test_a_series_is_one_undo_but_a_step_back_for_each_cut(page):
    page.press("auto_prune")
    [left] = page.hidden
    assert "taken back" in page.read()["sentence"]
    page.press("back")
    assert page.hidden == (left + 1,)
    page.press("undo")
    assert page.hidden == (16,)


def test_clicking_the_size_curve_goes_back_to_that_size(page):
    page.set("pruning.share", 50)
    page.press("prune")
    page.read()
    u = 49 / page.pictures["curve"].extent[1]
    assert page.press("point", plot="curve", action="click", u=u, v=0.5).parameters == 49


def test_the_preview_and_the_ledger_show_the_true_errors(page):
    page.set("pruning.repair", "refit")
    before = page.press("select", item=4)
    promised = re.search(r"Without it, training accuracy is ([\d.]+)%", page.read()["working"])[1]
    after = page.press("cut_selected")
    assert after.layers[0].tolist() == np.delete(before.layers[0], 4, axis=0).tolist()
    assert float(promised) == pytest.approx(100 * after.train.accuracy)
    bare = before.layers[1].copy()
    bare[0, 5] = 0
    bare = before.edited(weights=np.append(before.layers[0], bare))
    errors = "".join(f"{state.train.loss:.4f}" for state in (before, bare, after))
    assert f"beforecutrefittedloss{errors}" in page.read()["working"]


def test_with_numbers_to_fit_the_preview_is_the_shading(page):
    def shading():
        page.read()
        [image] = [mark for mark in page.pictures["main"].marks if isinstance(mark, Image)]
        return image.colours.tolist()

    page.load(data={"preset": "slope"}, model={"hidden": [3]})
    before = shading()
    page.press("select", item=1)
    promised = shading()
    page.press("cut_selected")
    assert before != promised == shading()


def test_guessing_hides_the_scores_until_the_cut(page):
    order = page.chapter.pruner.ranking().order
    page.set("pruning.guess", "true")
    page.press("select", item=int(order[2]))
    shown = page.read()
    assert not re.search(r"\d\.\d|lowest", shown["side-overlay"] + shown["working-head"])
    assert "Without it" not in shown["working"]
    assert "without" not in shown["main-legend"]
    page.press("cut_selected")
    assert "3rd lowest of 16" in page.read()["sentence"]


def test_presses_during_long_work_wait_their_turn(page):
    page.set("view.speed", 30)
    page.set("pruning.share", 10)
    page.press("prune", wait=False)
    page.press("set", wait=False, key="pruning.share", value="0")
    assert page.session.job
    page.press("prune", wait=False)
    page.press("prune")
    assert page.hidden == (12,)


def test_stopped_scoring_waits_to_be_asked_for(page):
    page.load(**LARGE)
    page.press("set", wait=False, key="pruning.score", value="neneps")
    assert page.session.job.label == "Scoring"
    page.press("pause", wait=False)
    assert not page.session.job
    assert "Score it" in page.read()["side-overlay"]
    page.press("score")
    assert "lowest of 64" in page.read()["working-head"]
    page.press("tab", value="All scores")
    assert "can take minutes" in page.read()["side-overlay"]
    page.press("tab", value="Network")
    page.set("pruning.weight_score", "surgeon")
    page.set("pruning.remove", "weights")
    assert "up to 400 weights" in page.read()["sentence"]
    with pytest.raises(InputError, match="up to 400 weights"):
        page.press("prune")


def test_one_press_prunes_the_network_of_the_backprop_chapter():
    page = Page()
    page.set("view.chapter", "backprop")
    page.set("view.unit", "epoch")
    trained = page.press("step")
    cut = page.press("prune_backprop")
    assert (page.session.view.chapter, page.hidden) == ("pruning", (len(trained.layers[0]) - 1,))
    assert cut.problem.data.same_points(trained.problem.data)
    assert page.press("back").weights.tolist() == trained.weights.tolist()
    assert page.set("view.chapter", "backprop").weights.tolist() == trained.weights.tolist()


def test_all_scores_start_from_the_unpruned_network(page):
    page.press("prune")
    page.press("tab", value="All scores")
    descents = page.chapter.pruner.comparison(retrained=False).descents
    assert len(descents) == 6
    for descent in descents:
        assert descent.values[:, 0].tolist() == list(range(65, 4, -4))
        assert descent.label in page.read()["side-legend"]


ROWS = np.random.default_rng(0).normal(size=(30, 4))
AWKWARD = {
    "one point": {"data": {"inputs": [[1, 2]], "targets": [[1]]}},
    "one class": {"data": {"inputs": [[1, 2], [0, 1]], "targets": [[1], [1]]}},
    "softmax": {"data": {"preset": "three-clouds"}, "training": {"loss": "cross-entropy"}},
    "line": {"data": {"preset": "line"}},
    "several outputs in thousands": {
        "data": {"inputs": (1000 * ROWS).tolist(), "targets": (900 * ROWS[:, :2] ** 2).tolist()},
        "model": {"scaling": True, "hidden": [3, 2], "activation": "relu"},
    },
    "zero weights": {"data": {"preset": "xor"}, "model": {"start": "zero", "hidden": [3]}},
}


@pytest.mark.parametrize("name", AWKWARD)
def test_every_view_survives_awkward_data(page, name):
    page.load(**{"model": {"hidden": [3]}, "pruning": {"epochs": 1}} | AWKWARD[name])
    page.set("pruning.weight_score", "surgeon")
    for remove in ("weights", "neurons"):
        page.set("pruning.remove", remove)
        before = page.session.state.parameters
        assert page.press("prune").parameters < before
        for tab in TABS:
            page.press("tab", value=tab)
            assert not re.search(r"\b(nan|inf)\b", " ".join(page.read().values()), re.IGNORECASE)
        page.press("auto_prune")
        page.press("reset")


def test_with_no_points_it_says_so(page):
    page.press("prune")
    page.press("clear_points")
    for tab in TABS:
        page.press("tab", value=tab)
        assert "no training points" in page.read()["sentence"]
    with pytest.raises(InputError, match="no training points"):
        page.press("prune")


def sent_on(page):
    """The page of someone who opens this one's link."""
    other = Page()
    other.press("open_link", text=write_link(page.session.scenario()))
    return other


def way_down(page):
    return np.array([standing(state) for state in sizes_visited(page.session.timeline)])


@pytest.mark.parametrize(("remove", "share"), [("neurons", 75), ("weights", 25)])
def test_a_link_brings_the_original_and_the_sizes_between(page, remove, share):
    original = page.session.state
    page.set("pruning.remove", remove)
    page.set("pruning.share", share)
    page.press("prune")
    page.press("retrain")
    other = sent_on(sent_on(page))
    assert len(way_down(page)) > 10
    assert way_down(other) == pytest.approx(way_down(page))
    assert other.read()["totals"] == page.read()["totals"]
    left = page.session.state.parameters
    assert f"from 65 to {left} parameters: test accuracy was 99.0%" in other.read()["sentence"]
    other.press("tab", value="Before/after")
    assert "Original: 2-16-1" in other.read()["side-labels"]
    assert other.press("back").parameters == way_down(page)[-2, 0]
    assert other.press("reset").weights == pytest.approx(original.weights, rel=1e-4)


def test_a_long_way_down_is_thinned_but_keeps_its_original(page):
    page.set("pruning.remove", "weights")
    page.set("pruning.share", 90)
    page.press("prune")
    own, sent = way_down(page), way_down(sent_on(page))
    assert 20 < len(sent) <= 25 < len(own)
    assert sent[[0, -1]] == pytest.approx(own[[0, -1]])


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda first: first.pop("hidden"), r"earlier\[0\].hidden"),
        (lambda first: first.update(hidden=[3]), r"earlier\[0\].weights needs 3 row"),
        (lambda first: first.update(epochs=-1), r"earlier\[0\].epochs"),
        (lambda first: first.update(kept=None), r"earlier\[0\].kept"),
        (lambda first: first.update(rate=1), "Unknown key"),
    ],
)
def test_a_damaged_original_is_refused_by_name(page, spoil, message):
    page.press("prune")
    document = write_scenario(page.session.scenario())
    spoil(document["earlier"][0])
    with pytest.raises(InputError, match=message):
        page.press("load", text=json.dumps(document))


def test_a_pinned_run_is_named_by_its_score(page):
    page.set("pruning.score", "random")
    page.press("prune")
    page.press("pin_run")
    page.set("pruning.score", "nenecs")
    page.press("prune")
    assert "pinned (Random)" in page.read()["curve-legend"]
