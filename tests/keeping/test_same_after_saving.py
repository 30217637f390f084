"""A reload, a file and a link show what was on show."""

import csv

import pytest

from simulator.scenario.links import PRACTICAL_LINK
from simulator.session.record.documents import file_text
from simulator.session.record.thinning import THINNINGS, thinned
from tests.page import CLOUDS, Page

WAYS = ["reloaded", "through_file", "through_link"]


def rosenbrock_race():
    page = Page({"training": {"surface": "rosenbrock", "optimiser": "newton"}})
    return page.press("race_optimisers").play()


def theorem():
    return Page().do("tab", value="Theorem").press("meet_theorem").play()


def filter_with_two_rates():
    page = Page().open("filter").set("training.rate", 0.1).step(200)
    return page.set("training.rate", 0.003).play()


def pruning():
    return Page().open("pruning").set("view.speed", "max")


def scores_compared():
    page = pruning().set("pruning.keep", 13).press("auto_prune").set("pruning.epochs", 1)
    page.do("compare_after", value="retrained").do("compare_on", value="train")
    return page.do("tab", value="All scores")


def pins_in_pruning():
    page = pruning().press("prune", "pin_run").set("pruning.score", "random")
    return page.press("prune", "pin_run")


def back_at_the_largest_size():
    page = pruning().set("pruning.share", 25).press("prune")
    return page.click(65, 99, "curve")


def pinned_after_going_back():
    page = Page().open("backprop").set("training.stop_epochs", 100).play()
    return page.click(16, 0.01, "curve").press("pin_run")


def three_rates_stopped():
    page = Page(CLOUDS).open("delta").set("training.stop_epochs", 3)
    return page.do("start_race", name="rates").play()


def five_steps():
    return Page().step(5)


@pytest.mark.parametrize(
    "make",
    [
        rosenbrock_race,
        theorem,
        filter_with_two_rates,
        scores_compared,
        pins_in_pruning,
        back_at_the_largest_size,
        pinned_after_going_back,
        three_rates_stopped,
        five_steps,
    ],
)
def test_all_is_as_it_was_and_goes_on_the_same(make):
    page = make()
    copies = {way: getattr(page, way)() for way in WAYS}
    for presses in ([], ["step"] * 3, ["back"] * 5):
        page.turn(*({"do": press} for press in presses))
        shown = page.shown()
        for way, copy in copies.items():
            copy.turn(*({"do": press} for press in presses))
            assert copy.shown() == shown, (way, presses)


@pytest.mark.parametrize("way", WAYS)
def test_a_races_own_stop_goes_with_the_race(way):
    copy = getattr(rosenbrock_race(), way)()
    assert copy.state.problem.training.stop_epochs == 40
    assert copy.press("clear_compared").state.problem.training.stop_epochs is None


@pytest.mark.parametrize("way", WAYS)
def test_racers_go_on_past_the_stop(way):
    copy = getattr(three_rates_stopped(), way)().step(20)
    assert [racer.timeline.state.epoch for racer in copy.session.run.racers] == [4, 4]


@pytest.mark.quick
@pytest.mark.parametrize("way", WAYS)
def test_the_steps_and_curves_are_exported_as_before(way):
    page = five_steps()
    copy = getattr(page, way)()
    for table in ("save_steps", "save_curves"):
        assert copy.download(table) == page.download(table)
    assert len(copy.download("save_steps").splitlines()) == 1 + 1 + 5


def test_trials_come_back():
    page = Page().open("delta").do("plan_trials", key="runs", value="3")
    page.do("plan_trials", key="setting", value="training.rate").press("run_trials")
    for each in (page, copy := page.reloaded()):
        each.do("open", name="trials")
    assert "9 of 9 runs done" in page.text("dialog-body")
    assert copy.shown() == page.shown()
    assert copy.download("download_trials") == page.download("download_trials")


@pytest.fixture(scope="module")
def lab_6():
    page = Page().open("backprop").do("preset", name="noisy-circles")
    page.set("training.stop_epochs", 1000).play()
    for key, value in (("l2", 0.03), ("l2", 0.3), ("l1", 0.01)):
        page.press("pin_run").set("training.l2", 0).set(f"training.{key}", value).play()
    return page


def test_lab_6_with_its_pins_fits_a_link(lab_6):
    assert len("https://courses.example.edu/neural-networks/lab/#" + lab_6.link()) < PRACTICAL_LINK
    assert "To stay short" in lab_6.do("share").text("dialog-body")


def test_a_thinned_link_shows_less_and_nothing_else(lab_6):
    copy = lab_6.through_link()
    assert (copy.legend(), copy.text("totals")) == (lab_6.legend(), lab_6.text("totals"))
    whole, thinned = (
        list(csv.DictReader(p.download("save_curves").splitlines())) for p in (lab_6, copy)
    )
    rows = {(row["run"], row["epoch"]): row for row in whole}
    assert 80 < len(thinned) < len(whole)
    for row in thinned:
        was = rows[row["run"], row["epoch"]]
        for name in ("train_loss", "test_loss"):
            assert float(row.pop(name)) == pytest.approx(float(was[name]), rel=1e-4)
        assert row.items() <= was.items()
    assert copy.state.weights.tolist() == lab_6.state.weights.tolist()
    assert copy.step().state.weights == pytest.approx(
        lab_6.reloaded().step().state.weights, abs=1e-8
    )


def test_standings_in_a_thinned_link_claim_no_more_than_it_holds():
    page = rosenbrock_race()
    thinnest = thinned(page.session.workspace, THINNINGS[-1])
    copy = Page().do("load", text=file_text(thinnest))
    assert copy.session.timeline.before
    assert "Newton 0 5 63" in page.text("side-overlay")
    assert f"Newton 0 ≤ {page.state.progress.steps} " in copy.text("side-overlay")
