"""A run is named for what took its steps."""

import csv
import io

import pytest

from simulator.core.errors import InputError
from simulator.session.record.thinning import THINNINGS, thinned
from simulator.session.session import Session
from simulator.ui.drawing.palette import COMPARED
from simulator.ui.drawing.picture import Label, Segments
from simulator.ui.screen import Screen
from tests.page import Page, opened

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def delta():
    return Page().open("delta").set("training.rate", 0.01).set("view.unit", "epoch")


def names(page):
    return [compared_run.label for compared_run in page.frame().compared]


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


@pytest.mark.quick
def test_a_lone_curve_is_named_for_the_optimiser_that_drew_it():
    page = Page().open("optimisers").do("pick_surface", value="rosenbrock")
    page.set("training.optimiser", "newton").step(2).set("training.optimiser", "adam")
    assert page.legend() == ["Newton"]


@pytest.mark.quick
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
    assert names(page) == names(in_shortest_link(page)) == [f"pinned: rate µ {name}"]


def test_a_pin_says_that_it_learned_from_earlier_points():
    page = delta().step(2).click(0.3, 0.4).press("pin_run").set("training.rate", 0.02)
    assert names(page) == ["pinned: earlier points, rate µ 0.01"]
    page = delta().step(2).click(0.3, 0.4).step().press("pin_run")
    assert names(page) == names(in_shortest_link(page)) == ["pinned: partly earlier points"]


def test_a_pruned_pin_is_named_for_the_scores_that_cut_it():
    page = Page().open("pruning").set("pruning.score", "magnitude").press("prune", "prune")
    page.set("pruning.score", "nenecs").set("training.rate", 0.3).press("pin_run")
    page.set("training.rate", 0.1).press("prune")
    page.set("pruning.score", "random").press("prune", "pin_run", "prune", "prune")
    wanted = ["pin 1: Magnitude", "pin 2: NENECS then Random"]
    assert page.legend()[:2] == names(in_shortest_link(page)) == wanted
    assert marks(page.do("pick_curve", value="epochs")) == []


@pytest.fixture
def page():
    return Page(lazy=True)


def test_a_pin_is_named_by_what_differs_and_keeps_its_line(page):
    with pytest.raises(InputError, match="no run to pin"):
        page.do("pin_run")
    page.step(5)
    [line] = (mark.ends for mark in page.marks(Segments) if mark.width == 2.2)
    page.do("pin_run")
    assert [compared_run.label for compared_run in page.frame().compared] == ["pinned"]
    page.choose(training_rate=0.3, training_batch="all")
    assert [compared_run.label for compared_run in page.frame().compared] == [
        "pinned: stochastic, rate µ 0.05"
    ]
    [kept] = (mark.ends for mark in page.marks(Segments) if mark.colour == COMPARED[0])
    assert kept == pytest.approx(line)


def test_pins_name_the_settings_that_are_on():
    page = opened("delta")
    for changes in ({"training.l2": 0.03}, {"training.l2": 0.0, "training.l1": 0.01}):
        page.read("step", "pin_run")
        page.session.set(changes)
    labels = [compared_run.label for compared_run in page.frame().compared]
    assert labels == ["pin 1: no penalty", "pin 2: L2 0.03"]
