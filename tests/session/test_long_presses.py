"""A press that would take long is a job: it shows progress, can be stopped, and ends the same."""

import numpy as np
import pytest

import simulator
from simulator.core.data.presets import Recipe
from simulator.core.learning.sweep import Sweep
from simulator.core.learning.training import Trainer, trained
from simulator.core.learning.update import Update
from simulator.session import session as sessions
from simulator.session import transport
from simulator.session.comparison.races import races
from simulator.session.jobs import Job
from simulator.ui import chrome
from simulator.ui.drawing.picture import Dots
from simulator.ui.views.plane import field_of
from tests.page import Page

MOONS = {"preset": "moons", "size": 1500, "test_share": 0}
BY_EPOCH = {"data": MOONS, "model": {"hidden": [3]}, "view": {"unit": "epoch"}}
NEWTON = {
    "data": MOONS | {"size": 2500},
    "model": {"hidden": [12]},
    "training": {"optimiser": "newton", "damping": 1.0, "batch": "all"},
    "view": {"unit": "epoch"},
}


@pytest.fixture(autouse=True)
def _no_time_to_spare(monkeypatch):
    monkeypatch.setattr(sessions, "AT_ONCE", 0)


@pytest.mark.parametrize("scenario", [BY_EPOCH, NEWTON], ids=["epoch", "newton"])
def test_presses_during_a_long_step_wait_their_turn(scenario):
    page = Page(scenario, lazy=True).do("step", wait=False)
    assert 0 < page.session.job.done < 1
    page.do("step", wait=False).do("step", wait=False).do("back")
    expected = simulator.load(scenario).train(2)
    assert page.state.progress.epochs == 2
    np.testing.assert_allclose(page.state.weights, np.concatenate(expected.weights, axis=None))


def test_a_large_network_is_drawn_coarsely_only_until_a_long_step_ends():
    page = Page(BY_EPOCH | {"model": {"hidden": [32, 32]}}, lazy=True).do("step", wait=False)
    assert field_of(page.frame()).cells == 40
    assert field_of(page.step(0).frame()).cells == 100


def test_a_setting_that_cuts_a_long_step_short_says_so():
    page = Page(BY_EPOCH, lazy=True).do("step", wait=False)
    page.set("training.rate", 0.02)
    assert page.state.epoch < 1
    assert "before it had finished" in page.text("notice")


@pytest.mark.parametrize("press", ["prune_one", "retrain", "auto_prune"])
def test_pruning_scores_a_large_table_a_little_at_a_time(monkeypatch, press):
    large = {"data": MOONS | {"size": 9000}, "model": {"hidden": [32, 32]}}
    settings = {"pruning": {"epochs": 1, "keep": 63}, "training": {"batch": 50}}
    page = Page(large | settings | {"view": {"chapter": "pruning"}}, lazy=True)
    page.do(press, wait=False)
    rows, losses = [], Sweep.losses
    monkeypatch.setattr(Sweep, "losses", lambda *it: rows.append(it[1].shape[-1]) or losses(*it))
    scored = []
    while page.session.work(0) is not None:
        scored.append(sum(rows))
        rows.clear()
    assert sum(scored) >= 9000 > max(scored)


@pytest.mark.parametrize("press", ["step", "play"])
def test_the_stop_rule_counts_a_large_table_s_mistakes_a_little_at_a_time(monkeypatch, press):
    large = {"data": MOONS | {"size": 9000}, "model": {"hidden": [32, 32]}}
    settings = {"training": {"batch": 50, "stop_wrong": 0.4}, "view": {"unit": "epoch"}}
    page = Page(large | settings, lazy=True).set("view.speed", "max").do(press, wait=False)
    expected = trained(page.session.timeline.origin, epochs=3)
    rows, losses = [], Sweep.losses
    monkeypatch.setattr(Sweep, "losses", lambda *it: rows.append(it[1].shape[-1]) or losses(*it))
    scored = []
    while page.state.progress.status == "running" and len(scored) < 1000:
        page.session.work(1e-5)
        scored.append(sum(rows))
        rows.clear()
    assert sum(scored) >= 9000 > max(scored)
    assert (page.state.progress.status, page.state.epoch) == ("stopped", 1)
    np.testing.assert_array_equal(page.state.weights, expected.weights)


def test_a_step_late_in_a_long_epoch_prepares_only_its_own_batch(monkeypatch):
    start = Page(BY_EPOCH, lazy=True).state
    late, expected = trained(start, steps=1400), trained(start, steps=1700)
    made, batch = [], Update.batch
    monkeypatch.setattr(Update, "batch", lambda *it: made.append(it) or batch(*it))
    trainer = Trainer(late)
    trainer.step()
    assert len(made) == 1
    trainer.advance(299)
    np.testing.assert_array_equal(trainer.state.weights, expected.weights)


def test_a_long_back_that_is_stopped_moves_nothing():
    page = Page(BY_EPOCH, lazy=True).do("step").do("step")
    reached = page.state
    page.session.timeline._recent.clear()  # As after a reload.
    page.do("back", wait=False)
    assert page.session.job
    assert page.do("pause").state is reached


def test_play_can_be_paused_within_one_newton_step():
    page = Page(NEWTON, lazy=True).do("play")
    assert page.session.work(1e-4) == 0
    assert (page.session.playing, page.state.progress.steps) == (True, 0)


def test_play_shows_the_progress_of_a_slow_step_until_it_is_paused(monkeypatch):
    session = Page(NEWTON, lazy=True).do("play").session
    session.work(1e-4)
    monkeypatch.setattr(transport, "_SLOW_STEP", 600)
    assert session.under_way is None
    monkeypatch.setattr(transport, "_SLOW_STEP", 0)
    assert 0 < session.under_way.done < 1
    session.pause()
    assert session.under_way is None


def test_a_large_table_is_scored_only_a_few_times_between_frames():
    page = Page({"data": {"preset": "three-clouds", "size": 50_000}}, lazy=True)
    timeline = page.session.timeline
    next(filter(None, timeline.advancing(1000)))
    assert 1 < len(timeline.samples) < 12


def test_a_large_table_is_saved_a_little_at_a_time():
    page = Page(BY_EPOCH, lazy=True).do("save_points", wait=False)
    assert page.session.job
    assert len(page.download_rows("save_points")) == MOONS["size"]


@pytest.mark.parametrize(
    ("then", "arguments"),
    [
        *[(name, {}) for name in ["step", "back", "play", "reset", "undo", "pin_run"]],
        *[(name, {}) for name in ["save_steps", "run_trials"]],
        ("set", {"key": "model.seed", "value": "7"}),
        ("set", {"key": "data.size", "value": "40"}),
        ("set", {"key": "view.chapter", "value": "filter"}),
        ("open_lesson", {"name": "weights"}),
        ("load", {"text": '{"format": 1}'}),
    ],
)
def test_an_export_that_is_cut_short_says_so(then, arguments):
    page = Page(BY_EPOCH, lazy=True).do("step").do("save_points", wait=False)
    assert "was not saved" in page.do(then, wait=False, **arguments).text("notice")


def test_stop_ends_an_export_without_a_notice():
    page = Page(BY_EPOCH, lazy=True).do("save_points", wait=False).do("pause")
    assert (page.session.job, page.text("notice"), page.effects) == (None, "", [])


def test_a_press_that_cuts_an_export_short_still_gives_its_own_notice():
    page = Page(BY_EPOCH, lazy=True).do("step").do("pin_run").do("save_points", wait=False)
    name = next(iter(races(page.session.chapter, page.state)))
    told = page.do("start_race", name=name, wait=False).text("notice")
    assert "was not saved" in told
    assert "your pinned runs" in told


def test_a_picture_of_few_points_is_saved_at_once_however_slow_the_machine():
    page = Page(lazy=True).do("save_picture", plot="main", kind="svg", wait=False)
    assert [effect["name"] for effect in page.effects] == ["data-plane.svg"]


def test_a_picture_of_many_points_is_drawn_a_little_at_a_time():
    page = Page({"data": MOONS | {"size": 4500}}, lazy=True)
    page.do("save_picture", plot="main", kind="svg", wait=False)
    assert 0 < page.session.job.done < 1
    drawing = page.download("save_picture", plot="main", kind="svg")
    assert 4500 <= drawing.count(")rotate(") < 4510  # A few more mark the step's point and weights.


@pytest.mark.parametrize(
    "export", [{"do": "save_points"}, {"do": "save_picture", "plot": "main", "kind": "svg"}]
)
def test_a_brief_export_lets_play_go_on(monkeypatch, export):
    monkeypatch.setattr(sessions, "AT_ONCE", 60)
    page = Page(BY_EPOCH, lazy=True).do("play")
    page.screen.obey(export)
    assert [effect["kind"] for effect in page.screen.context.effects] == ["download"]
    assert page.session.playing


def test_undo_lets_go_of_large_tables():
    session = Page(BY_EPOCH, lazy=True).session
    for seed in range(24):
        recipe = Recipe("moons", size=50_000, seed=seed)
        session.replace_points(recipe.make(), recipe, "new data")
    assert len(session.workspace.undos) == 20


def test_a_job_that_has_hardly_begun_shows_a_moving_bar():
    assert "value" not in chrome.job(Job("Cutting", iter(()), 0.004))
    assert 'value="0.25"' in chrome.job(Job("Cutting", iter(()), 0.25))


def test_no_point_is_ringed_while_a_long_step_runs_ahead_of_the_working():
    def rings(page):
        page.draw()
        return [dots for dots in page.marks(Dots) if dots.top]

    page = Page(BY_EPOCH, lazy=True).do("step", wait=False)
    page.session.work(0)
    assert page.frame().row is not None
    assert not rings(page)
    assert rings(page.do("pause"))


def test_one_shared_spot_among_thousands_does_not_hold_the_sentence():
    page = Page({"data": MOONS | {"size": 20_000}, "view": {"chapter": "backprop"}}, lazy=True)
    assert page.session.data.clash is not None
    assert "same spot" not in page.sentence()
