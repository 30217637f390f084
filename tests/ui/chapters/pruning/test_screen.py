"""The Pruning chapter: cuts, scores, retraining and their views."""

import json
import re

import numpy as np
import pytest

from simulator.core.errors import InputError
from simulator.scenario.document import write_scenario
from simulator.ui.chapters.pruning.evidence import Axis, drawable
from simulator.ui.drawing.axes import across
from simulator.ui.drawing.palette import SHAPES
from simulator.ui.drawing.picture import Dots, Image, Line
from tests.page import Page, loaded

TABS = ["Before/after", "All scores", "Histogram", "Weights", "Network"]
LARGE = {"data": {"preset": "moons"}, "model": {"hidden": [32, 32], "seed": 2}}
IN_PRUNING = {"view": {"chapter": "pruning", "speed": "max"}}
ROWS = np.random.default_rng(0).normal(size=(30, 4))


@pytest.fixture
def page():
    return Page(lazy=True).open("pruning").set("view.speed", "max")


def test_a_saved_network_opens_as_it_was_and_new_points_get_a_whole_one(page):
    page.do("prune")
    page.set("pruning.remove", "weights")
    saved = page.do("prune").state
    other = Page(lazy=True)
    opened = other.do("load", text=json.dumps(write_scenario(page.session.scenario()))).state
    assert opened.weights.tolist() == saved.weights.tolist()
    assert opened.kept.tolist() == saved.kept.tolist()
    assert page.set("data.preset", "circles").state.train.accuracy > 0.95
    assert page.state.problem.model.hidden == (16,)


@pytest.mark.quick
def test_every_cut_is_on_the_timeline(page):
    start = page.state.weights.tolist()
    first = page.do("prune").state.weights.tolist()
    said = page.words("sentence")
    second = page.do("prune").state.weights.tolist()
    assert page.do("back").state.weights.tolist() == first
    assert page.words("sentence") == said
    assert page.do("step").state.weights.tolist() == second
    assert page.do("undo").state.weights.tolist() == first
    assert page.do("reset").state.weights.tolist() == start


def test_a_series_is_one_undo_but_a_step_back_for_each_cut(page):
    page.do("auto_prune")
    [left] = page.state.problem.model.hidden
    assert "taken back" in page.words("sentence")
    page.do("back")
    assert page.state.problem.model.hidden == (left + 1,)
    page.do("undo")
    assert page.state.problem.model.hidden == (16,)


def test_clicking_the_size_curve_goes_back_to_that_size(page):
    page.set("pruning.share", 50)
    page.do("prune")
    page.read()
    u = float(across(page.pictures["curve"], 49))
    assert page.do("point", plot="curve", action="click", u=u, v=0.5).state.parameters == 49


def test_the_preview_and_the_ledger_show_the_true_errors(page):
    page.set("pruning.repair", "refit")
    before = page.do("select", item=4).state
    promised = re.search(r"Without it, training accuracy is ([\d.]+)%", page.words("working"))[1]
    after = page.do("cut_selected").state
    assert after.layers[0].tolist() == np.delete(before.layers[0], 4, axis=0).tolist()
    assert float(promised) == pytest.approx(100 * after.train.accuracy)
    bare = before.layers[1].copy()
    bare[0, 5] = 0
    bare = before.edited(weights=np.append(before.layers[0], bare))
    errors = "".join(f"{state.train.loss:.4f}" for state in (before, bare, after))
    assert f"beforecutrefittedloss{errors}" in page.words("working")


def test_the_last_cut_stays_in_view_through_training(page):
    page.do("select", item=3)
    cut = page.do("cut_selected").state
    losses = re.search(r"beforecutfoldedloss([\d.]+)", page.words("working"))[1]
    trained = page.do("step").state
    assert f"{trained.train.loss:.4f}" != f"{cut.train.loss:.4f}"
    assert f"foldednowloss{losses}{trained.train.loss:.4f}" in page.words("working")
    assert "test before retraining" in page.words("curve-legend")
    retrained = page.do("retrain").state
    assert f"foldedretrainedloss{losses}{retrained.train.loss:.4f}" in page.words("working")


def test_a_series_and_its_retraining_are_each_told_whole(page):
    page.set("pruning.remove", "weights")
    page.set("pruning.share", 75)
    cut = f"{page.do('prune').state.test.accuracy:.1%}"
    told = (
        f"From 48 to 12 weights: test accuracy was 99.0% and is {cut}. Retrain may win some back."
    )
    assert page.words("sentence") == told
    assert "weights12 / 48" in page.words("totals")
    mended = f"{page.do('retrain').state.test.accuracy:.1%}"
    told = f"Retrained for 20 epochs, with every cut kept: test accuracy was {cut} and is {mended}."
    assert page.words("sentence") == told


@pytest.mark.parametrize(("cuts", "widest"), [(1, 18), (5, 36), (15, 68)])
def test_the_size_curve_widens_as_the_cuts_spread(page, cuts, widest):
    for _ in range(cuts):
        state = page.do("prune").state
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
        ([-np.inf, np.nan, np.inf], ["−1", "e (×10300)", "1"]),
    ],
)
def test_the_ends_of_the_scatter_are_short_round_numbers(values, labels):
    axis = Axis.around("e", drawable(np.array(values)))
    assert [label.striptags() for label in axis.labels()] == labels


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
    assert name in page.words("working")
    assert "our reconstruction" in page.words("working")


@pytest.mark.parametrize(("width", "height"), [(460, 370), (660, 360), (640, 560)])
def test_the_diagram_names_its_neurons_with_or_without_weights_beside_them(page, width, height):
    page.do("look", sizes={"side": [width, height]}, theme="light")
    assert len(set(re.findall("h[₀-₉]+", page.words("side-labels")))) == 16


def test_with_numbers_to_fit_the_preview_is_the_shading(page):
    def shading():
        page.read()
        [image] = [mark for mark in page.pictures["main"].marks if isinstance(mark, Image)]
        return image.colours.tolist()

    page.load(IN_PRUNING | {"data": {"preset": "slope"}, "model": {"hidden": [3]}})
    before = shading()
    page.do("select", item=1)
    promised = shading()
    page.do("cut_selected")
    assert before != promised == shading()


def test_guessing_hides_the_scores_until_the_cut(page):
    order = page.chapter.scorer.ranking().order
    page.set("pruning.guess", "true")
    page.do("select", item=int(order[2]))
    shown = page.all_words()
    assert not re.search(r"\d\.\d|lowest", shown["side-overlay"] + shown["working-head"])
    assert "Without it" not in shown["working"]
    assert "without" not in shown["main-legend"]
    page.do("cut_selected")
    assert "3rd lowest of 16" in page.words("sentence")


def test_presses_during_long_work_wait_their_turn(page):
    page.set("view.speed", 30)
    page.set("pruning.share", 10)
    page.do("prune", wait=False)
    page.do("set", wait=False, key="pruning.share", value="0")
    assert page.session.job
    page.do("prune", wait=False)
    page.do("prune")
    assert page.state.problem.model.hidden == (12,)


def test_stopped_scoring_waits_to_be_asked_for(page):
    page.load(IN_PRUNING | LARGE)
    page.do("set", wait=False, key="pruning.score", value="neneps")
    assert page.session.job.label == "Scoring"
    page.do("pause", wait=False)
    assert not page.session.job
    assert "Score it" in page.words("side-overlay")
    page.do("score")
    assert "lowest of 64" in page.words("working-head")
    page.do("tab", value="All scores")
    assert "can take minutes" in page.words("side-overlay")
    page.do("tab", value="Network")
    page.set("pruning.weight_score", "surgeon")
    page.set("pruning.remove", "weights")
    assert "up to 400 weights" in page.words("sentence")
    with pytest.raises(InputError, match="up to 400 weights"):
        page.do("prune")


def test_one_press_prunes_the_network_of_the_backprop_chapter():
    page = Page(lazy=True)
    page.set("view.chapter", "backprop")
    page.set("view.unit", "epoch")
    trained = page.do("step").state
    cut = page.do("prune_backprop").state
    assert (page.session.view.chapter, page.state.problem.model.hidden) == (
        "pruning",
        (len(trained.layers[0]) - 1,),
    )
    assert cut.problem.data.same_points(trained.problem.data)
    assert page.do("back").state.weights.tolist() == trained.weights.tolist()
    assert page.set("view.chapter", "backprop").state.weights.tolist() == trained.weights.tolist()


def test_all_scores_start_from_the_unpruned_network(page):
    page.do("prune")
    page.do("tab", value="All scores")
    descents = page.chapter.scorer.comparison(retrained=False).descents
    assert len(descents) == 6
    for descent in descents:
        assert descent.values[:, 0].tolist() == list(range(65, 4, -4))
        assert descent.settings.method.label in page.words("side-legend")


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
    page.load(IN_PRUNING | {"model": {"hidden": [3]}, "pruning": {"epochs": 1}} | AWKWARD[name])
    page.set("pruning.weight_score", "surgeon")
    for remove in ("weights", "neurons"):
        page.set("pruning.remove", remove)
        before = page.state.parameters
        assert page.do("prune").state.parameters < before
        for tab in TABS:
            page.do("tab", value=tab)
            assert not re.search(
                r"\b(nan|inf)\b", " ".join(page.all_words().values()), re.IGNORECASE
            )
        page.do("auto_prune")
        page.do("reset")


def test_with_no_points_it_says_so(page):
    page.do("prune")
    page.do("clear_points")
    for tab in TABS:
        page.do("tab", value=tab)
        assert "no training points" in page.words("sentence")
    shown = " ".join(page.all_words().values())
    assert not re.search("Guess first|next to go|Click a dot", shown)
    assert "Retrain" not in page.words("working")
    with pytest.raises(InputError, match="no training points"):
        page.do("prune")


def test_a_pinned_run_is_named_by_its_score(page):
    page.set("pruning.score", "random")
    page.do("prune")
    page.do("pin_run")
    page.set("pruning.score", "nenecs")
    page.do("prune")
    assert "pinned: Random" in page.words("curve-legend")


@pytest.mark.parametrize(("removing", "numbered"), [("neurons", False), ("weights", True)])
def test_weights_have_their_numbers_only_while_weights_are_removed(removing, numbered):
    page = Page(lazy=True).open("pruning").set("view.speed", "max")
    page.do("look", sizes={"side": [700, 600]}, theme="light")
    page.set("pruning.remove", removing)
    assert ("w " in page.words("side-labels")) == numbered


def test_the_chosen_repair_is_explained_before_the_first_cut(page):
    assert "Fold mean adds the lost signal’s average" in page.words("working")
    page.set("pruning.remove", "weights")
    page.set("pruning.weight_score", "surgeon")
    assert "Correct moves the other weights" in page.words("working")


def notice(page):
    """As the app does, it lets the message go before the next command."""
    said, page.context.notice = page.words("notice").removesuffix("Dismiss"), ""
    return said


@pytest.mark.parametrize("press", ["play", "step", "back"])
def test_a_press_that_stops_pruning_says_so(press):
    page = Page(lazy=True).open("pruning").set("view.speed", "max")
    page.set("view.speed", 30)
    page.set("pruning.share", 75)
    page.do("prune", wait=False)
    page.do(press, wait=False)
    assert notice(page).startswith("Pruning was stopped")


def test_all_scores_are_drawn_and_saved_at_their_true_accuracy():
    page = loaded("pruning", data={"preset": "moons"})
    page.do("tab", value="All scores")
    rows = page.download_rows("save_lines", plot="side")
    picture, lines = page.draw()["side"], page.marks(Line, "side")
    assert len(lines) == 6
    for line, key in zip(lines, picture.legend, strict=False):
        own = [list(row.values())[1:] for row in rows if row["line"] == key.text]
        sizes, accuracies = np.array(own, dtype=float)[::-1].T
        assert accuracies[-1] == 100 * page.state.test.accuracy
        right = accuracies / 100 * page.state.test.rows
        assert right == pytest.approx(right.round())
        x, y = line.x[np.isfinite(line.x)], line.y[np.isfinite(line.x)]
        assert y == pytest.approx(np.interp(x, sizes, accuracies))
    pieces = [
        tuple(ends)
        for line in lines
        for ends in np.column_stack([line.x[:-1], line.y[:-1], line.x[1:], line.y[1:]])
        if np.isfinite(ends).all()
    ]
    assert len(set(pieces)) == len(pieces)  # None hides another.


def test_a_fit_worse_than_the_mean_keeps_its_negative_r2():
    page = loaded("pruning", data={"preset": "line"}, model={"hidden": [2]})
    page.do("set_weight", index=4, value="50")
    data, state = page.session.data, page.state
    x, d = data.inputs[data.training_rows], data.targets[data.training_rows]
    r2 = 1 - ((d - state.problem.predict(state.weights, x)) ** 2).mean() / d.var()
    last = [
        row for row in page.download_rows("save_lines", plot="curve") if row["line"] == "training"
    ][-1]
    assert float(list(last.values())[2]) == pytest.approx(100 * r2)
    assert r2 < -1
    assert SHAPES[page.marks(Dots, "curve")[-1].shape] == "inverted_triangle"
