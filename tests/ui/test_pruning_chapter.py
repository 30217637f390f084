import json
import re

import numpy as np
import pytest

from simulator.core.errors import InputError
from simulator.scenario.document import write_scenario
from simulator.ui.chapters.pruning.evidence import Axis
from simulator.ui.drawing.axes import across
from simulator.ui.drawing.picture import Image
from tests.ui.pruning_page import Page, opened

TABS = ["Before/after", "All scores", "Histogram", "Weights", "Network"]
LARGE = {"data": {"preset": "moons"}, "model": {"hidden": [32, 32], "seed": 2}}


@pytest.fixture
def page():
    return opened()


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
    u = float(across(page.pictures["curve"], 49))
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


def test_the_last_cut_stays_in_view_through_training(page):
    page.press("select", item=3)
    cut = page.press("cut_selected")
    losses = re.search(r"beforecutfoldedloss([\d.]+)", page.read()["working"])[1]
    trained = page.press("step")
    assert f"{trained.train.loss:.4f}" != f"{cut.train.loss:.4f}"
    assert f"foldednowloss{losses}{trained.train.loss:.4f}" in page.read()["working"]
    assert "test before retraining" in page.read()["curve-legend"]
    retrained = page.press("retrain")
    assert f"foldedretrainedloss{losses}{retrained.train.loss:.4f}" in page.read()["working"]


def test_a_series_and_its_retraining_are_each_told_whole(page):
    page.set("pruning.remove", "weights")
    page.set("pruning.share", 75)
    cut = f"{page.press('prune').test.accuracy:.1%}"
    told = (
        f"From 48 to 12 weights: test accuracy was 99.0% and is {cut}. Retrain may win some back."
    )
    assert page.read()["sentence"] == told
    assert "weights12 / 48" in page.read()["totals"]
    mended = f"{page.press('retrain').test.accuracy:.1%}"
    told = f"Retrained for 20 epochs, with every cut kept: test accuracy was {cut} and is {mended}."
    assert page.read()["sentence"] == told


@pytest.mark.parametrize(("cuts", "widest"), [(1, 18), (5, 36), (15, 68)])
def test_the_size_curve_widens_as_the_cuts_spread(page, cuts, widest):
    for _ in range(cuts):
        state = page.press("prune")
    page.read()
    left, right, *_ = page.pictures["curve"].extent
    assert left < state.parameters < 65 < right < left + widest


@pytest.mark.parametrize(
    ("values", "labels"),
    [
        ([-0.17, 0.24], ["−0.2", "e", "0.3"]),
        ([-7.7e-5, 4.2e-5], ["−8", "e (×10−5)", "5"]),
        ([0, 0.0053], ["0", "e (×10−3)", "6"]),
        ([-31000, 250], ["−4", "e (×104)", "1"]),
        ([0, 0], ["−1", "e", "1"]),
    ],
)
def test_the_ends_of_the_scatter_are_short_round_numbers(values, labels):
    assert [label.striptags() for label in Axis.around("e", np.array(values)).labels()] == labels


@pytest.mark.parametrize(
    ("score", "name"),
    [
        ("nenecs", "Neuron Error Network Error Correlation Saliency"),
        ("neneps", "Neuron Error Network Error Polynomial Saliency"),
        ("nonecs", "A relative of NENECS"),
    ],
)
def test_a_reconstructed_score_says_so_and_what_it_stands_for(page, score, name):
    page.set("pruning.score", score)
    assert name in page.read()["working"]
    assert "our reconstruction" in page.read()["working"]


@pytest.mark.parametrize(("width", "height"), [(460, 370), (660, 360), (640, 560)])
def test_the_diagram_names_its_neurons_with_or_without_weights_beside_them(page, width, height):
    page.press("look", sizes={"side": [width, height]}, theme="light")
    assert len(set(re.findall("h[₀-₉]+", page.read()["side-labels"]))) == 16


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
    order = page.chapter.scorer.ranking().order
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
    descents = page.chapter.scorer.comparison(retrained=False).descents
    assert len(descents) == 6
    for descent in descents:
        assert descent.values[:, 0].tolist() == list(range(65, 4, -4))
        assert descent.settings.method.label in page.read()["side-legend"]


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
    shown = " ".join(page.read().values())
    assert not re.search("Guess first|next to go|Click a dot", shown)
    assert "Retrain" not in page.read()["working"]
    with pytest.raises(InputError, match="no training points"):
        page.press("prune")


def test_a_pinned_run_is_named_by_its_score(page):
    page.set("pruning.score", "random")
    page.press("prune")
    page.press("pin_run")
    page.set("pruning.score", "nenecs")
    page.press("prune")
    assert "pinned: Random" in page.read()["curve-legend"]


@pytest.mark.parametrize(("removing", "numbered"), [("neurons", False), ("weights", True)])
def test_weights_have_their_numbers_only_while_weights_are_removed(removing, numbered):
    page = opened()
    page.press("look", sizes={"side": [700, 600]}, theme="light")
    page.set("pruning.remove", removing)
    assert ("w " in page.read()["side-labels"]) == numbered


def test_the_chosen_repair_is_explained_before_the_first_cut(page):
    assert "Fold mean adds the lost signal’s average" in page.read()["working"]
    page.set("pruning.remove", "weights")
    page.set("pruning.weight_score", "surgeon")
    assert "Correct moves the other weights" in page.read()["working"]
