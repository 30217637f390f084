"""The Delta rule and Optimisers chapters: their controls and their working."""

import numpy as np
import pytest

from simulator.core.analysis.next_step import next_step
from simulator.core.data.dataset import Dataset
from simulator.core.data.presets import Recipe
from simulator.ui.chapters.descent.pieces import brief
from simulator.ui.drawing.picture import Segments
from simulator.ui.views.sentences import step_sentence
from tests.page import assert_every_tab_reads, change, opened

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
RNG = np.random.default_rng(0)
TABLES = {
    "none": Dataset.labelled(np.empty((0, 2)), np.empty(0, int)),
    "one": Dataset.labelled(np.zeros((1, 2)), np.zeros(1, int)),
    "six classes": Dataset.labelled(RNG.normal(size=(30, 2)), np.arange(30) % 6, 6),
    "line": Recipe.of("line").make(),
    "thousands": Dataset.measured(RNG.normal(5e3, 1e3, (300, 5)), RNG.normal(0, 1e3, (300, 2))),
}


@pytest.mark.parametrize("table", TABLES)
@pytest.mark.parametrize(
    ("chapter", "settings"),
    [
        ("delta", {"model_bias": "none", "training_batch": 4}),
        ("delta", {"training_rate": 1000}),
        ("optimisers", {"training_optimiser": "newton"}),
        ("optimisers", {"training_optimiser": "levenberg-marquardt", "model_output": "logistic"}),
    ],
)
def test_any_points_can_be_shown(chapter, settings, table):
    page = opened(chapter, TABLES[table], **settings)
    page.read({"do": "unfold", "lines": 5}, *["step"] * 6)
    assert_every_tab_reads(page)


@pytest.mark.quick
def test_least_squares_is_one_press_and_the_delta_rule_carries_on():
    page = opened("delta", TABLES["line"])
    start, data = page.state.weights, page.session.data
    assert "w = X⁺d" in page.read("least_squares")["working"]
    best = page.state.weights
    assert best[::-1] == pytest.approx(np.polyfit(data.inputs[:, 0], data.targets[:, 0], 1))
    sticks = [mark for mark in page.pictures["main"].marks if isinstance(mark, Segments)][-1].ends
    assert sticks[:, :2] == pytest.approx(data.places)
    assert sticks[:, 3] == pytest.approx(best[0] + best[1] * data.inputs[:, 0])
    page.read("step")
    assert page.state.progress.steps == 20
    page.read("back", "back")
    assert page.state.weights.tolist() == start.tolist()


def test_the_rate_control_names_its_bound():
    assert "2/max‖x‖²" in opened("delta").read()["controls"]
    assert "2/λmax" in opened("delta", training_batch="all").read()["controls"]
    assert "2/s" in opened("delta", training_batch=5).read()["controls"]
    assert "regime" not in opened("delta", model_output="tanh").read()["controls"]


def test_newtons_failures_are_explained():
    page = opened("optimisers", training_surface="rosenbrock", training_optimiser="newton")
    assert "beyond where the quadratic model holds" in page.read("step", "step")["sentence"]
    page.read({"do": "pick_surface", "value": "basins"})
    assert "negative eigenvalue" in page.read("step")["sentence"]
    page.read({"do": "pick_surface", "value": "saddle"})
    assert "A saddle point, not a minimum" in page.read("step")["sentence"]


@pytest.mark.parametrize("chapter", ["delta", "optimisers"])
@pytest.mark.parametrize(
    ("reduction", "name", "n"), [("mean", "loss E", 1), ("sum", "loss E/N", 20)]
)
def test_the_loss_is_named_by_how_it_stands_to_e(chapter, reduction, name, n):
    page = opened(chapter, training_batch="all", training_reduction=reduction)
    assert page.pictures["curve"].axes[1] == name
    total = float(dict(page.chapter.totals(page.frame()))[name])
    assert total == pytest.approx(next_step(page.state).error / n, abs=1e-4)


def test_controls_with_nothing_to_act_on_are_left_out():
    assert "Other weights" in opened("delta").read()["more"]
    assert "Other weights" not in opened("delta", model_bias="none").read()["more"]
    assert "Weights" not in opened("optimisers", training_surface="saddle").read()["side-head"]


def test_least_squares_without_a_bias_says_why_points_are_wrong():
    in_line = Dataset.labelled(np.array([[1.0, 1.0], [2.0, 2.0]]), np.arange(2))
    sentence = opened("delta", in_line, model_bias="none").read("least_squares")["sentence"]
    assert sentence.endswith("With no bias the line goes through the origin: 1 point wrong.")


def test_a_classic_surface_has_no_point_to_present():
    page = opened("delta", training_surface="quadratic")
    assert "target" not in page.words("working", "step")
    assert page.words("sentence").startswith("E fell")


def test_the_last_steps_fall_is_measured_as_it_was_taken():
    page = opened("optimisers")
    fall = page.words("sentence", "step")
    assert fall.startswith("E fell")
    assert page.words("sentence", change("training.reduction", "sum")) == fall


def test_a_mini_batch_is_not_called_all_the_points():
    page = opened("delta", training_batch=4)
    page.read("step")
    assert step_sentence(page.frame()).startswith("All 4 points of this batch are in")


def test_the_optimisers_stop_at_a_step():
    page = opened("optimisers", training_stop_epochs=2)
    regions = page.read("step", "step")
    assert 'aria-label="Stop at step"' in regions["more"]
    assert regions["sentence"].startswith("Stopped at step 2,")


def test_the_optimisers_keep_their_own_rule_with_no_points():
    working = opened("optimisers", training_optimiser="newton").read("clear_points")["working"]
    assert "Δw = −(H + δI)⁻¹g" in working


def test_a_long_count_keeps_to_seven_characters():
    counts = 999_999, 999_999.6, 20_281_101, 999_960_000, 3.2e11
    assert list(map(brief, counts)) == ["999,999", "1.0M", "20.3M", "1.0G", "320.0G"]


def test_least_squares_fits_dates():
    dates = Dataset.measured(np.arange(20240101.0, 20240105)[:, None], np.c_[[2.0, 4, 6, 8]])
    page = opened("delta", dates, model_scaling=False)
    assert "no other weights" in page.words("sentence", "least_squares")
    assert page.state.weights[1] == pytest.approx(2)
    assert page.state.train.loss == pytest.approx(0, abs=1e-12)


def test_a_textbooks_one_example_is_explained():
    one = Dataset.labelled(np.array([[1.0, 2]]), np.array([1]))
    assert (
        opened("delta", one, model_start="zero")
        .advance(1)
        .sentence()
        .startswith("The output was 1 too low")
    )
