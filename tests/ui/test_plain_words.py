"""What the screen says is true of the run on show, and its words are explained."""

import json
import re
from dataclasses import replace

import numpy as np
import pytest

from simulator.core.data.dataset import Dataset
from simulator.scenario.chapters import CHAPTERS
from simulator.ui.app import App
from simulator.ui.chapters.descent.surface import _off_the_map
from simulator.ui.chapters.descent.window import SliceWindow
from simulator.ui.drawing.picture import Label, Line
from simulator.ui.screen import Screen
from tests.ui.test_surface_chapters import opened, shown

HOURS = np.array([[6.0, 95], [2, 50], [4, 40], [8, 85]])
MARKS = Dataset.labelled(HOURS, np.array([1, 0, 0, 1]))


def change(key, value):
    return {"do": "set", "key": key, "value": str(value)}


def words(screen, region, *commands):
    return shown(screen, *commands)[region].striptags()


@pytest.mark.parametrize("chapter", ["perceptron", "delta", "optimisers", "backprop"])
def test_the_rate_in_use_stands_over_the_rate_box(chapter):
    screen = opened(chapter, training_optimiser="descent", training_rate=0.1)
    assert "in use" not in words(screen, "controls")
    screen.session.set({"training.final_rate": 0.02, "training.anneal_epochs": 5})
    assert "in use 0.08" in words(screen, "controls", "step")


def test_the_regime_and_the_working_follow_an_annealed_rate():
    annealing = {"training_final_rate": 1e-5, "training_anneal_epochs": 2}
    screen = opened("delta", training_batch="all", training_rate=2.0, **annealing)
    assert "blows up" in words(screen, "controls")
    assert "creeps down" in words(screen, "controls", "step")
    assert "µ = 1.00×10⁻⁵" in words(opened("backprop", **annealing), "working", "step", "step")


@pytest.mark.parametrize("chapter", ["perceptron", "delta", "backprop", "filter"])
@pytest.mark.parametrize("batch", [1, 4])
def test_a_step_keeps_its_own_working_whatever_is_set_after_it(chapter, batch):
    changes = {"training.rate": 0.01}
    if chapter != "filter":
        changes |= {"training.batch": "all", "training.reduction": "sum"}
    if chapter in {"delta", "backprop"}:
        changes |= {"training.l2": 0.1, "training.optimiser": "adam"}
    screen = opened(chapter, **{} if chapter == "filter" else {"training_batch": batch})
    screen.session.timeline.advance(2)
    before = shown(screen, {"do": "tab", "value": "Derivation"}) if chapter == "delta" else None
    taken = shown(screen)
    for key, value in changes.items():
        screen.session.set({key: value})
        now = shown(screen)
        assert (now["working"], now["sentence"]) == (taken["working"], taken["sentence"])
        assert "Before the change" in now["working-head"]
        assert not before or now["side-overlay"] == before["side-overlay"]


def test_a_classic_surface_has_no_point_to_present():
    screen = opened("delta", training_surface="quadratic")
    assert "target" not in words(screen, "working", "step")
    assert words(screen, "sentence").startswith("E fell")


def test_the_last_steps_fall_is_measured_as_it_was_taken():
    screen = opened("optimisers")
    fall = words(screen, "sentence", "step")
    assert fall.startswith("E fell")
    assert words(screen, "sentence", change("training.reduction", "sum")) == fall


@pytest.mark.parametrize(("stop", "hidden"), [(100, [8, 8]), (500, [6])])
def test_advice_names_the_penalty_and_goes_with_it(stop, hidden):
    screen = opened("backprop", data_preset="noisy-circles")
    screen.session.set({"training.l2": 0.3, "training.stop_epochs": stop, "model.hidden": hidden})
    screen.session.timeline.advance(10**6)
    assert words(screen, "sentence").startswith(
        f"Stopped at epoch {stop}. The curve has been flat for {stop * 2 // 5} epochs under the "
        "L2 penalty of 0.3"
    )
    assert "close to zero" in words(screen, "sentence", change("training.l2", 0))
    for _ in range(100):
        assert "Try more neurons" not in screen.chapter.sentence(screen.frame())
        screen.session.timeline.advance(10)
    assert screen.session.state.train.accuracy > 0.8


def test_a_run_has_not_settled_until_it_has_done_so_since_its_last_edit():
    screen = opened("delta", training_batch="all", training_l2=1.0)
    screen.session.timeline.advance(500)
    assert "Converged: with its L2 penalty of 1," in words(screen, "sentence")
    assert "Converged" not in words(screen, "sentence", change("training.l2", 0))
    assert "Converged" not in words(screen, "sentence", *["step"] * 5)
    screen.session.timeline.advance(300)
    assert words(screen, "sentence").endswith("more epochs will change little.")


def test_a_penalty_added_later_is_named_in_place_of_overfitting():
    screen = opened("backprop", data_preset="noisy-circles")
    screen.session.set({"training.batch": "all", "training.optimiser": "adam"})
    screen.session.timeline.advance(3000)
    assert "Overfitting" in words(screen, "sentence")
    assert "Overfitting" not in words(screen, "sentence", change("training.l2", 0.3))
    screen.session.timeline.advance(1500)
    assert "L2 penalty of 0.3" in words(screen, "sentence")


def played(*commands, **training):
    """The last reply, once Play has stopped of itself. Every turn is owed one step."""
    app = App()
    settings = {"surface": "quadratic", "optimiser": "newton"} | training
    scenario = {"format": 1, "view": {"chapter": "optimisers", "speed": 1}, "training": settings}
    app.turn(json.dumps([{"do": "load", "text": json.dumps(scenario)}]))
    app.turn(json.dumps([{"do": name} for name in commands]))
    for _ in range(1000):
        if not app.screen.session.playing:
            return app.screen
        app.screen.session.play()
        app.turn("[]")
    raise AssertionError("Play did not stop.")


def test_play_stops_where_there_is_no_step_to_take():
    screen = played("play")
    assert screen.session.state.progress.steps == 1
    assert "no step to take" in words(screen, "notice", "play")
    assert not screen.session.playing


def test_play_still_reaches_a_stop_that_was_asked_for():
    assert played("play", stop_epochs=7).session.state.progress.steps == 7


def test_momentum_is_not_at_rest_as_it_crosses_the_bottom():
    screen = played("play", optimiser="momentum", conditioning=1, rate=1, momentum=0.5)
    assert screen.session.state.progress.steps > 20  # Its first step lands exactly there.
    assert screen.session.state.weights == pytest.approx(0, abs=1e-5)


def test_a_race_goes_on_until_its_last_racer_is_at_rest():
    screen = played("race_optimisers", conditioning=1, rate=0.5)
    assert 15 < screen.session.state.progress.steps < 40
    for compared_run in screen.frame().compared:
        assert compared_run.timeline.state.weights == pytest.approx(0, abs=1e-5)
    assert words(screen, "sentence").startswith("First to finish, in 1 step")
    screen.session.scrub(10)
    assert words(screen, "sentence").endswith("goes on for Steepest descent.")


@pytest.mark.parametrize(
    ("bias", "name", "lost"), [("learned", "radius √(R² − 1)", 1), ("none", "radius R", 0)]
)
def test_the_theorems_circle_has_the_radius_that_its_legend_gives(bias, name, lost):
    screen = opened("perceptron", model_bias=bias)
    text = words(screen, "side-overlay", {"do": "tab", "value": "Theorem"})
    radius = float(re.search(r"(\d\.\d+)Margin", text)[1])
    plane = screen.pictures["main"]
    [circle] = [mark for mark in plane.marks if isinstance(mark, Line) and mark.dashed]
    assert name in [key.text for key in plane.legend]
    assert np.hypot(circle.x, circle.y) == pytest.approx(np.sqrt(radius**2 - lost), abs=1e-3)


@pytest.mark.parametrize("way", [(0, -1), (0, 1), (1, 0), (-1, 0)])
def test_off_the_map_is_said_at_the_edge_that_was_crossed(way):
    window = SliceWindow((1, 2), (-2, 2, -2, 2), through_best=False)
    label = _off_the_map(4.5 * np.array(way), window, Screen().looks["main"])
    assert (label.x, label.y) == pytest.approx(2 * np.array(way), abs=0.25)


@pytest.mark.parametrize("chapter", ["perceptron", "delta", "backprop"])
@pytest.mark.parametrize(
    ("scaling", "note"),
    [(True, "Scaled from hours = 6, attendance = 95"), (False, "x₁ is hours, x₂ is attendance")],
)
def test_inputs_are_tied_to_the_tables_columns(chapter, scaling, note):
    table = replace(MARKS, input_names=("hours", "attendance"))
    screen = opened(chapter, table, model_scaling=scaling, training_order="listed")
    screen.session.set({"view.unit": "phase", "training.batch": 1})
    assert note in words(screen, "working", "step", {"do": "tab", "value": "Network"})
    assert {"hours", "attendance"} <= {label.text for label in labels(screen)}


def labels(screen):
    return [mark for mark in screen.pictures["side"].marks if isinstance(mark, Label)]


@pytest.mark.parametrize("chapter", ["perceptron", "delta"])
@pytest.mark.parametrize(("index", "name"), [(0, "b ="), (1, "w₁ ="), (2, "w₂ =")])
def test_a_click_on_a_weights_label_goes_to_its_box(chapter, index, name):
    screen = opened(chapter)
    shown(screen, {"do": "tab", "value": "Network"})
    [label] = [label for label in labels(screen) if label.text.startswith(name)]
    u, v = np.array([label.x + 30, label.y]) / screen.looks["side"].size
    click = {"do": "point", "plot": "side", "action": "click", "u": u, "v": v}
    assert f'data-weight="{index}"' in shown(screen, click)["side-overlay"]
    assert screen.context.effects[-1] == {"kind": "type-weight", "index": index}


def test_a_shuffled_point_is_told_apart_from_its_turn():
    screen = opened("delta", training_order="shuffled", view_unit="sample")
    for turn in (1, 2):
        head = words(screen, "working-head", "step")
        assert head.endswith(f"point {screen.frame().trace.rows[0] + 1}, turn {turn} of 20")


@pytest.mark.parametrize("chapter", CHAPTERS)
def test_every_total_and_mode_has_a_hint(chapter):
    screen = opened(chapter)
    screen.session.set({"view.unit": screen.chapter.units[0]})
    regions = shown(screen)
    assert regions["totals"].count("<dt title=") == regions["totals"].count("<dt") > 0
    assert not re.search(r'<label><input[^>]*name="(mode|view.unit)"', "".join(regions.values()))


@pytest.mark.parametrize(
    ("optimiser", "meaning"),
    [("adam", "ε is 10⁻⁸"), ("adam", "running means"), ("levenberg-marquardt", "J is a table")],
)
def test_backprop_explains_an_optimisers_symbols(optimiser, meaning):
    screen = opened("backprop", training_optimiser=optimiser)
    assert meaning in words(screen, "working", "step")
    assert meaning in words(screen, "working", {"do": "read_phase", "name": "change"})


def test_the_first_screens_speak_plainly():
    delta = opened("delta")
    limit = 2 / (delta.session.state.problem.train.inputs**2).sum(axis=1).max()
    assert f"safe up to {limit:.4g}" in words(delta, "controls")
    assert "length d − y" in words(delta, "main-legend")
    for chapter in ("perceptron", "delta", "backprop"):
        assert "Try Lessons" in words(opened(chapter), "sentence")


def test_a_slight_penalty_is_not_blamed_for_too_small_a_network():
    screen = opened("backprop", data_preset="spiral")
    screen.session.set({"model.hidden": [2], "training.stop_epochs": 150})
    screen.session.timeline.advance(150)
    assert "Try more neurons" in words(screen, "sentence")
