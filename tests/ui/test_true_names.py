"""A run is named for what took its steps, and a change on the way is marked where it was made."""

import csv
import io

import numpy as np
import pytest

from simulator.session.record.thinning import THINNINGS, thinned
from simulator.session.session import Session
from simulator.ui.drawing.picture import Label, Segments
from simulator.ui.screen import Screen
from tests.page import Page


def delta():
    return Page().open("delta").set("training.rate", 0.01).set("view.unit", "epoch")


def names(screen):
    return [compared_run.label for compared_run in screen.frame().compared]


def marks(page):
    labels = (mark for mark in page.pictures["curve"].marks if isinstance(mark, Label))
    return sorted((label.x, label.text) for label in labels if "muted" in label.style)


def exported(page):
    rows = csv.DictReader(io.StringIO(page.download("save_curves").lstrip("\ufeff")))
    return list(dict.fromkeys(row["run"] for row in rows))


def in_shortest_link(page):
    return Screen(Session(thinned(page.session.workspace, THINNINGS[-1])))


def test_a_racer_keeps_its_name_when_another_optimiser_is_chosen():
    page = Page().open("optimisers").do("pick_surface", value="rosenbrock")
    page.set("training.optimiser", "gauss-newton").do("race_optimisers").play()
    page.set("training.optimiser", "adam")
    assert "Adam" not in page.text("side-overlay") + " ".join(page.legend() + page.legend("main"))
    assert "Gauss-Newton" in page.text("side-overlay")
    assert "Gauss-Newton" in page.legend("main")
    assert page.legend()[0] == exported(page)[0] == "this run: Gauss-Newton"
    assert "Gauss-Newton then Adam" in page.step().legend("main")
    assert "Gauss-Newton" in page.press("back").legend("main")


def test_a_lone_curve_is_named_for_the_optimiser_that_drew_it():
    page = Page().open("optimisers").do("pick_surface", value="rosenbrock")
    page.set("training.optimiser", "newton").step(2).set("training.optimiser", "adam")
    assert page.legend() == ["Newton"]


def test_a_pin_is_not_named_for_a_setting_that_never_trained_it():
    page = delta().step(3).set("training.l2", 0.03).press("pin_run").step()
    assert page.legend()[:2] == exported(page) == ["this run: L2 0.03", "pinned: L2 0"]


def test_the_filter_names_its_curves_for_the_rates_that_drew_them():
    page = Page().open("filter").set("training.rate", 0.1).step(5).set("training.rate", 0.003)
    assert marks(page) == [(5, "rate µ 0.003")]
    page.press("pin_run").step(5).set("training.rate", 0.02)
    assert exported(page) == ["this run: rate µ 0.003", "pinned: rate µ 0.1"]
    assert set(exported(page)) < set(page.legend())


@pytest.mark.parametrize(
    ("rates", "name"),
    [([0.02], "0.01 then 0.02"), ([0.02, 0.03, 0.02, 0.005, 0.03, 0.02, 0.05, 0.1], "0.01 … 0.1")],
)
def test_a_pin_tells_of_brief_changes_even_in_the_shortest_link(rates, name):
    page = delta().step(20).set("view.unit", "sample")
    for rate in rates:
        page.set("training.rate", rate).step()
    page.set("training.rate", 0.2).press("pin_run")
    assert names(page.screen) == names(in_shortest_link(page)) == [f"pinned: rate µ {name}"]


def test_a_pin_says_that_it_learned_from_earlier_points():
    page = delta().step(2).click(0.3, 0.4).press("pin_run").set("training.rate", 0.02)
    assert names(page.screen) == ["pinned: earlier points, rate µ 0.01"]
    page = delta().step(2).click(0.3, 0.4).step().press("pin_run")
    assert names(page.screen) == names(in_shortest_link(page)) == ["pinned: partly earlier points"]


def test_a_pruned_pin_is_named_for_the_scores_that_cut_it():
    page = Page().open("pruning").set("pruning.score", "magnitude").press("prune", "prune")
    page.set("pruning.score", "nenecs").set("training.rate", 0.3).press("pin_run")
    page.set("training.rate", 0.1).press("prune")
    page.set("pruning.score", "random").press("prune", "pin_run", "prune", "prune")
    wanted = ["pin 1: Magnitude", "pin 2: NENECS then Random"]
    assert page.legend()[:2] == names(in_shortest_link(page)) == wanted
    assert marks(page.do("pick_curve", value="epochs")) == []


def test_each_kind_of_change_is_marked_where_it_was_made():
    page = delta().step(3).set("training.rate", 0.02).step(3).click(0.3, 0.4).step(3)
    page.do("set_weight", index=1, value="0.5").step(3)
    places, words = zip(*marks(page), strict=True)
    assert words == ("rate µ 0.02", "points changed", "weights set by hand")
    assert places == pytest.approx((3, 6, 9))
    assert marks(page.reloaded()) == marks(page.through_link()) == marks(page)
    picture = page.download("save_picture", plot="curve", kind="svg")
    assert all(word in picture for word in words)
    assert marks(page.press("reset")) == []


def test_a_change_that_is_taken_back_or_made_before_the_start_leaves_no_mark():
    page = delta().set("training.l2", 0.1).do("set_weight", index=1, value="0.5").step(2)
    page.set("training.rate", 0.02).press("undo").set("training.stop_epochs", 50).step()
    assert marks(page) == []


def test_a_slider_moved_in_mid_run_leaves_one_mark():
    page = delta().step(10).set("view.unit", "sample")
    for rate in np.linspace(0.02, 0.05, 31):
        page.session.set({"training.rate": float(rate)}, sliding=True)
        page.session.step()
    assert marks(page.step()) == [(10, "rate µ 0.02 … 0.05")]
    lines = (mark for mark in page.pictures["curve"].marks if isinstance(mark, Segments))
    assert {x for line in lines for x in line.ends[:, 0]} == {10}
