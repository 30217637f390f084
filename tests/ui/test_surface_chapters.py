"""The Delta rule and Optimisers chapters, driven by commands."""

import numpy as np
import pytest

from simulator.core.analysis.next_step import next_step
from simulator.core.data.dataset import Dataset
from simulator.core.data.presets import Recipe
from simulator.ui.drawing.layers import layers
from simulator.ui.drawing.picture import Image, Segments
from simulator.ui.screen import Screen

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
RNG = np.random.default_rng(0)
TABLES = {
    "none": Dataset.labelled(np.empty((0, 2)), np.empty(0, int)),
    "one": Dataset.labelled(np.zeros((1, 2)), np.zeros(1, int)),
    "six classes": Dataset.labelled(RNG.normal(size=(30, 2)), np.arange(30) % 6, 6),
    "line": Recipe.of("line").make(),
    "thousands": Dataset.measured(RNG.normal(5e3, 1e3, (300, 5)), RNG.normal(0, 1e3, (300, 2))),
}


def opened(chapter, data=None, **settings):
    screen = Screen()
    screen.session.set({"view.chapter": chapter, "view.unit": "epoch"})
    if data is not None:
        screen.session.replace_points(data, None, "data")
    screen.session.set({key.replace("_", ".", 1): value for key, value in settings.items()})
    shown(screen)
    return screen


def shown(screen, *commands):
    for command in commands:
        screen.obey({"do": command} if isinstance(command, str) else command)
    frame = screen.frame()
    for name, picture in screen.draw(frame).items():
        layers(picture, screen.looks[name])
    return screen.regions(frame)


def drag(screen, plot, *places):
    actions = ["grab", *["drag"] * (len(places) - 2), "drop"]
    for action, (u, v) in zip(actions, places, strict=True):
        shown(screen, {"do": "point", "plot": plot, "action": action, "u": u, "v": v})


def assert_every_tab_reads(screen):
    for tab in screen.chapter.tabs(screen.frame()):
        regions = shown(screen, {"do": "tab", "value": tab})
        text = "".join(regions[name] for name in ("working", "sentence", "side-overlay"))
        assert regions["sentence"]
        assert "nan" not in text.lower().replace("determinant", "")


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
    screen = opened(chapter, TABLES[table], **settings)
    shown(screen, {"do": "unfold", "lines": 5}, *["step"] * 6)
    assert_every_tab_reads(screen)


@pytest.mark.parametrize("surface", ["data", "quadratic", "saddle", "basins", "rosenbrock"])
def test_a_race_runs_all_four_from_one_start(surface):
    screen = raced(surface)
    assert screen.session.state.progress.steps == 40
    assert_every_tab_reads(screen)
    shown(screen, {"do": "set_start", "index": 1, "value": "0.5"}, "step")
    runs = [
        screen.session.timeline,
        *(compared_run.timeline for compared_run in screen.frame().compared),
    ]
    assert len({run.state.problem.training.optimiser for run in runs}) == 4
    assert {(run.origin.weights[1], run.tick) for run in runs} == {(0.5, 1)}


def test_dragging_the_start_restarts_and_is_one_undo():
    screen = opened("delta")
    shown(screen, "step", "step")
    before, (left, right, _, _) = screen.session.state, screen.pictures["side"].extent
    drag(screen, "side", (0.5, 0.5), (0.6, 0.7), (0.9, 0.9))
    start = screen.session.state
    assert start.progress.steps == 0
    assert start.weights[1] == pytest.approx(left + 0.9 * (right - left), abs=0.01)
    shown(screen, "step", "reset")
    assert screen.session.state.weights.tolist() == start.weights.tolist()
    shown(screen, "undo", "undo")
    assert screen.session.state is before


def test_least_squares_is_one_press_and_the_delta_rule_carries_on():
    screen = opened("delta", TABLES["line"])
    start, data = screen.session.state.weights, screen.session.data
    assert "w = X⁺d" in shown(screen, "least_squares")["working"]
    best = screen.session.state.weights
    assert best[::-1] == pytest.approx(np.polyfit(data.inputs[:, 0], data.targets[:, 0], 1))
    sticks = [mark for mark in screen.pictures["main"].marks if isinstance(mark, Segments)][-1].ends
    assert sticks[:, :2] == pytest.approx(data.places)
    assert sticks[:, 3] == pytest.approx(best[0] + best[1] * data.inputs[:, 0])
    shown(screen, "step")
    assert screen.session.state.progress.steps == 20
    shown(screen, "back", "back")
    assert screen.session.state.weights.tolist() == start.tolist()


def test_the_rate_control_names_its_bound():
    assert "2/max‖x‖²" in shown(opened("delta"))["controls"]
    assert "2/λmax" in shown(opened("delta", training_batch="all"))["controls"]
    assert "2/s" in shown(opened("delta", training_batch=5))["controls"]
    assert "regime" not in shown(opened("delta", model_output="tanh"))["controls"]


@pytest.mark.parametrize("chapter", ["delta", "optimisers"])
def test_moving_one_of_3000_points_moves_the_surface(chapter):
    screen = opened(chapter, Recipe("gaussians", 3000).make())

    def ground():
        return next(mark for mark in screen.pictures["side"].marks if isinstance(mark, Image))

    before = ground()
    screen.session.edit_points(screen.session.data.moved(0, 2.9, -2.9))
    labels = shown(screen)["side-labels"]
    assert ground().extent == before.extent
    assert (ground().colours != before.colours).any()
    assert ("Approximate" in labels) == (chapter == "optimisers")


def test_newtons_failures_are_explained():
    screen = opened("optimisers", training_surface="rosenbrock", training_optimiser="newton")
    assert "beyond where the quadratic model holds" in shown(screen, "step", "step")["sentence"]
    shown(screen, {"do": "pick_surface", "value": "basins"})
    assert "negative eigenvalue" in shown(screen, "step")["sentence"]
    shown(screen, {"do": "pick_surface", "value": "saddle"})
    assert "A saddle point, not a minimum" in shown(screen, "step")["sentence"]


def raced(surface, **settings):
    screen = opened("optimisers", training_surface=surface, view_speed="max", **settings)
    shown(screen, "race_optimisers")
    while screen.session.playing:
        screen.session.work(0.05)
    shown(screen)
    return screen


@pytest.mark.parametrize(
    ("surface", "words"),
    [
        ("rosenbrock", "First to finish, in 2 steps and at the least cost: Gauss-Newton."),
        # Levenberg-Marquardt's first step is damped, and stops short of the bottom.
        ("quadratic", "First to finish, in 1 step and at the least cost: Newton, Gauss-Newton."),
        ("saddle", "This surface has no bottom, so there is no finish to reach."),
    ],
)
def test_a_race_ends_by_saying_who_won(surface, words):
    assert shown(raced(surface))["sentence"].startswith(words)


def test_no_spike_or_runaway_flattens_a_races_curve():
    rosenbrock, saddle = raced("rosenbrock"), raced("saddle")
    assert rosenbrock.pictures["curve"].extent[3] == 60  # From 24.2, past a spike of 2,343.
    assert saddle.pictures["curve"].extent[2] == -5  # From 1.4, with runs that fall to −10²².


def test_momentum_races_all_four_others():
    screen = raced("quadratic", training_optimiser="momentum")
    assert len(screen.frame().compared) == 4
    assert "Momentum β" in shown(screen)["more"]


def test_gauss_newtons_first_step_on_rosenbrock_stays_on_the_map():
    screen = opened("optimisers", training_surface="rosenbrock", training_optimiser="gauss-newton")
    assert "Off the map" not in shown(screen, "step")["main-labels"]
    assert screen.session.state.weights[1:] == pytest.approx((1, -3.84))


@pytest.mark.parametrize("chapter", ["delta", "optimisers"])
@pytest.mark.parametrize(
    ("reduction", "name", "n"), [("mean", "loss E", 1), ("sum", "loss E/N", 20)]
)
def test_the_loss_is_named_by_how_it_stands_to_e(chapter, reduction, name, n):
    screen = opened(chapter, training_batch="all", training_reduction=reduction)
    assert screen.pictures["curve"].axes[1] == name
    total = float(dict(screen.chapter.totals(screen.frame()))[name])
    assert total == pytest.approx(next_step(screen.session.state).error / n, abs=1e-4)


def test_a_runaway_path_keeps_its_direction():
    screen = opened("delta", model_bias="none", training_batch="all", training_rate=3)
    screen.session.timeline.advance(200)
    shown(screen)
    picture, inputs = screen.pictures["side"], screen.session.data.inputs
    drawn = layers(picture, screen.looks["side"])["lines"]
    u, v = (drawn[name][0][np.isfinite(drawn[name][0])][-2:] for name in ("xs", "ys"))
    left, right, bottom, top = picture.extent
    slope = np.ptp(v) * (top - bottom) / (np.ptp(u) * (right - left))
    x, y = np.linalg.eigh(inputs.T @ inputs)[1][:, -1]  # It runs off along the sharpest bend.
    assert slope == pytest.approx(y / x, rel=1e-3)


def test_controls_with_nothing_to_act_on_are_left_out():
    assert "Other weights" in shown(opened("delta"))["more"]
    assert "Other weights" not in shown(opened("delta", model_bias="none"))["more"]
    assert "Weights" not in shown(opened("optimisers", training_surface="saddle"))["side-head"]


def test_pins_name_the_settings_that_are_on():
    screen = opened("delta")
    for changes in ({"training.l2": 0.03}, {"training.l2": 0.0, "training.l1": 0.01}):
        shown(screen, "step", "pin_run")
        screen.session.set(changes)
    labels = [compared_run.label for compared_run in screen.frame().compared]
    assert labels == ["pin 1: no penalty", "pin 2: L2 0.03"]


def test_least_squares_without_a_bias_says_why_points_are_wrong():
    in_line = Dataset.labelled(np.array([[1.0, 1.0], [2.0, 2.0]]), np.arange(2))
    sentence = shown(opened("delta", in_line, model_bias="none"), "least_squares")["sentence"]
    assert sentence.endswith("With no bias the line goes through the origin: 1 point wrong.")
