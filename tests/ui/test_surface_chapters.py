"""The Delta rule and Optimisers chapters, driven by commands."""

import numpy as np
import pytest

from simulator.core.data import Dataset
from simulator.core.presets import Recipe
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
    screen = opened("optimisers", training_surface=surface, view_speed="max")
    shown(screen, "race_optimisers")
    while screen.session.playing:
        screen.session.work(0.05)
    assert screen.session.state.progress.steps == 40
    assert_every_tab_reads(screen)
    shown(screen, {"do": "set_start", "index": 1, "value": "0.5"}, "step")
    runs = [screen.session.timeline, *(rival.timeline for rival in screen.frame().rivals)]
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
