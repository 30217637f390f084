"""The Outcome map and Crowd tabs of Trials."""

import numpy as np
import pytest

import simulator
from simulator.core.analysis import outcome_map
from simulator.core.errors import InputError
from simulator.scenario.chapters import CHAPTERS
from simulator.ui.drawing.picture import Area, Image, Line, Segments
from tests.coding.answers import DELTA
from tests.coding.sandbox import with_sandbox
from tests.page import Page

BASINS = {"view": {"chapter": "optimisers"}, "training": {"surface": "basins"}}
MOONS = {"data": {"preset": "moons", "size": 24}, "model": {"hidden": [3]}}


def tab(document, name):
    page = Page(document)
    page.do("open", name="trials")
    page.do("trials_tab", value=name)
    return page


def mapped(page, runs=17**2):
    """Stopped after its first grids."""
    page.screen.obey({"do": "run_map"})  # With no turn, which would do some of the work.
    drawn = page.session.workspace.outcome_map
    work = drawn.work()
    while drawn.done < runs:
        next(work)
    page.do("pause")
    return page


def crowded(document, epochs=4, vary="weights"):
    page = tab(document, "crowd")
    page.do("plan_crowd", key="epochs", value=str(epochs))
    page.do("plan_crowd", key="vary", value=vary)
    page.do("run_crowd", wait=False)
    page.session.work(60)
    return page


def test_a_click_opens_that_run_and_undo_takes_it_back():
    page = tab(BASINS, "outcome_map").step(3)
    before = page.state.weights.tolist()
    mapped(page)
    assert "minimum at (1, 0), loss 0" in page.legend("dialog")
    page.point("hover", 0.5, -1.5, "dialog")
    said = page.dialog().striptags()
    page.click(0.5, -1.5, "dialog")
    assert (page.state.weights[1:].tolist(), page.context.dialog) == ([0.5, -1.5], "")
    steps = int(said.partition("w₁ = 0.5, w₂ = −1.5: finished in ")[2].split()[0])
    assert page.advance(steps).state.weights[1:] == pytest.approx([1, 0], abs=1e-3)
    page.do("open", name="outcome_map")
    assert "has changed" not in page.dialog()
    page.do("undo")
    assert (page.state.weights.tolist(), page.state.progress.steps) == (before, 3)


def test_the_map_names_the_limit_that_left_runs_unfinished():
    page = tab(BASINS, "outcome_map")
    page.do("plan_map", key="epochs", value="5")
    endings = [row["ending"] for row in mapped(page).download_rows("download_map")]
    assert f"“Steps at most” cut {endings.count('unfinished')} short." in page.dialog()


def test_a_slow_map_says_why():
    page = tab(BASINS, "outcome_map")
    assert "one at a time" not in page.dialog()
    assert "one at a time" in page.set("training.optimiser", "newton").dialog()


def test_a_run_over_momentum_opens_with_its_optimiser_and_leaves_the_map_as_it_is():
    page = mapped(tab({"training": {"surface": "quadratic"}}, "outcome_map"))
    [edge] = page.marks(Line, "dialog")
    np.testing.assert_allclose(edge.x, 2 * (1 + edge.y) / 10)
    fields = page.dialog().partition("trials-progress")[0]
    page.do("cursor", plot="dialog", u=0.999, v=0.001)
    assert "diverged after" in page.heard("cursor")[-1]["text"]
    page.click(0.125, 0.48, "dialog")
    training = page.state.problem.training
    assert (training.optimiser, training.rate, training.momentum) == ("momentum", 0.125, 0.48)
    page.do("open", name="outcome_map")
    assert page.dialog().partition("trials-progress")[0] == fields


def test_a_stopped_map_survives_a_reload_and_goes_on(monkeypatch):
    page = mapped(tab(BASINS, "outcome_map"))
    [image], rows = page.marks(Image, "dialog"), page.download_rows("download_map")
    assert (len(rows), rows[0]["w₁"], rows[0]["ending"]) == (289, "-2", "finished")
    page = page.reloaded()
    page.do("open", name="outcome_map")
    assert "Stopped: 289 of 16,641 runs done." in page.dialog()
    assert np.array_equal(page.marks(Image, "dialog")[0].colours, image.colours)
    first = page.session.workspace.outcome_map.patches[0]
    assert "Go on" in page.dialog()
    drawn = mapped(page, 1000).session.workspace.outcome_map
    assert (drawn.patches[0], drawn.done, len(drawn.places)) == (first, 33**2, 2)
    page.do("save_picture", plot="dialog", kind="svg")
    assert "Outcome map: minimum reached" in page.heard("download")[-1]["text"]


def test_a_link_draws_the_same_map_again():
    page = tab(BASINS, "outcome_map").step(3)
    assert "not the results" not in page.do("share").dialog()
    page.do("plan_map", key="low", value="0.5").do("plan_map", key="epochs", value="40")
    rows = mapped(page).download_rows("download_map")
    assert "settings of Trials, but not the results" in page.do("share").dialog()
    again = page.through_link().do("open", name="outcome_map")
    assert again.session.workspace.outcome_map is None
    assert (mapped(again).download_rows("download_map"), rows[0]["w₁"]) == (rows, "0.5")


def test_a_link_runs_the_same_crowd_and_trials_again():
    page = crowded(MOONS, epochs=2, vary="both")
    page.do("plan_trials", key="runs", value="3").do("plan_trials", key="epochs", value="2")
    again = page.through_link().finish({"do": "run_crowd"})
    crowds = [each.download("download_crowd", kind="csv") for each in (page, again)]
    assert crowds[0] == crowds[1]
    trials = [
        each.finish({"do": "run_trials"}).download_rows("download_trials") for each in (page, again)
    ]
    assert (trials[0], len(trials[0])) == (trials[1], 3)


def test_a_new_map_can_be_undone_and_an_old_one_opens_no_run_on_other_points():
    page = mapped(tab({}, "outcome_map"))
    first = page.session.workspace.outcome_map
    page.do("plan_map", key="of", value="rate", side=1)
    assert mapped(page).session.workspace.outcome_map.axes[1].of == "rate"
    page.do("undo")
    assert page.session.workspace.outcome_map is first
    page.choose(data_seed=5)
    assert "has changed" in page.dialog()
    with pytest.raises(InputError, match="of other points"):
        page.click(1, 1, "dialog")


@pytest.mark.parametrize(
    ("key", "value", "refusal"),
    [
        ("low", "x", "w₁ must be a number"),
        ("", "", "from a lower number"),
        ("of", "l2", "apply"),
    ],
)
def test_a_bad_range_is_refused_by_name(key, value, refusal):
    page = tab({}, "outcome_map")
    page.do("plan_map", key="low", value="9")
    with pytest.raises(InputError, match=refusal):
        page.send({"do": "plan_map", "key": key, "value": value} if key else {"do": "run_map"})
    assert "Draw map" in page.dialog()


@pytest.mark.parametrize("chapter", sorted(CHAPTERS.keys() - {"pruning"}))
def test_every_chapter_has_a_map_in_every_colouring(chapter):
    page = tab({"view": {"chapter": chapter}, "filter": {"samples": 50}}, "outcome_map")
    page.do("plan_map", key="epochs", value="2")
    mapped(page)
    for colouring in ("steps", "minimum", "loss", "divergence"):
        page.do("colour_map", value=colouring)
        [image] = page.marks(Image, "dialog")
        assert image.colours.shape == (outcome_map.SIDE,) * 2
        assert (image.colours & 0xFF).all()
        assert "nan" not in " ".join(page.legend("dialog")).lower()


def test_a_map_follows_a_students_rule_over_only_what_that_can_take():
    page = with_sandbox(tab({"data": {"preset": "and"}, "training": {"rule": "delta"}}, "trials"))
    page.do("run_code", exercise="delta", source=DELTA.replace("w + rate", "w - rate"))
    page.do("open", name="outcome_map").do("plan_map", key="epochs", value="2")
    assert "Momentum" not in page.dialog()
    mapped(page, 16).do("colour_map", value="divergence")
    assert "ended higher than it began" in page.legend("dialog")
    assert not page.marks(Line, "dialog")  # Theory speaks only of our rule.

    again = with_sandbox(page.reloaded()).do("open", name="outcome_map")
    assert (again.legend("dialog"), again.asked) == (page.legend("dialog"), [])


def test_the_crowd_is_the_first_hundred_trials():
    page = crowded(MOONS, vary="both")
    rows = [row for row in page.download_rows("download_crowd", kind="csv") if row["epoch"] == "4"]
    losses = simulator.load(MOONS).trials(100, vary="both", epochs=4).column("test_loss")
    np.testing.assert_allclose([float(row["test_loss"]) for row in rows], losses, rtol=1e-6)
    page.do("download_crowd", kind="svg")
    assert "test median" in page.heard("download")[-1]["text"]

    again = page.reloaded()
    again.do("open", name="crowd")
    assert again.dialog() == page.dialog()
    assert np.array_equal(*(each.marks(Segments, "dialog")[0].ends for each in (page, again)))


def test_each_line_of_the_crowd_is_a_runs_own_boundary_at_the_moment_on_show():
    page = crowded({"training": {"rule": "delta"}}, epochs=1)
    page.do("scrub_crowd", value="0")
    assert "At epoch 0<" in page.dialog()
    lines = page.session.workspace.crowd.boundaries(0)
    assert len(page.marks(Segments, "dialog")[0].ends) == sum(map(len, lines)) > 80
    for run in (0, 41, 99):
        alone = simulator.load({"training": {"rule": "delta"}, "model": {"seed": 3 + run}})
        assert abs(alone.outputs(lines[run].reshape(-1, 2))).max() < 1e-6


def test_a_crowd_that_diverges_or_has_no_plane_still_says_what_is_so():
    page = crowded({"training": {"rule": "delta", "rate": 500}})
    assert "All 100 runs diverged." in page.dialog()
    page = crowded({"data": {"preset": "slope", "size": 20}, "training": {"rule": "delta"}})
    assert len(page.marks(Area, "dialog")) == 2
    assert ">Crowd<" not in tab(BASINS, "trials").dialog()
