"""The page says of a run only what is so."""

from dataclasses import replace

import numpy as np
import pytest

from simulator.core.analysis.trials import mistake_bound
from simulator.core.analysis.verdicts import Overfitting, flat_epochs, overfitting
from simulator.core.data.dataset import PLANE, Dataset
from simulator.core.errors import InputError
from simulator.core.learning.timeline import Timeline
from simulator.core.model.state import State
from simulator.ui.chapters.descent.surface_shading import WATER
from simulator.ui.views.terms import meaning_of
from tests.lessons.learner import Learner
from tests.page import Page
from tests.ui.test_plain_words import change, words
from tests.ui.test_surface_chapters import assert_every_tab_reads, opened, shown

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
OR = Dataset.labelled(np.array([[0.0, 0], [0, 1], [1, 0], [1, 1]]), np.array([0, 1, 1, 1]))


def said(screen, steps=0):
    screen.session.timeline.advance(steps)
    return screen.chapter.sentence(screen.frame())


def start_at(screen, *weights):
    screen.session.edit(screen.session.state.edited(weights=np.array(weights, dtype=float)))


def tab(screen, name):
    return words(screen, "side-overlay", {"do": "tab", "value": name})


def losses_called_converged(screen, steps):
    return [screen.session.state.train.loss for _ in range(steps) if "Converged" in said(screen, 1)]


def test_a_fall_from_a_great_height_is_not_convergence():
    blown, far = (opened("delta", training_batch="all", training_rate=r) for r in (1, 0.1))
    blown.session.timeline.advance(1000)
    assert blown.session.state.progress.status == "diverged"
    blown.session.set({"training.rate": 0.3})
    start_at(far, 0, 50, 50)
    for screen in (blown, far):
        assert max(losses_called_converged(screen, 500)) == pytest.approx(0.0382, abs=1e-4)


def test_a_network_three_epochs_into_the_penguins_has_not_converged():
    screen = opened("backprop")
    shown(screen, {"do": "read_sample", "name": "penguins"}, "use_table")
    assert len(screen.session.data) > 300
    for _ in range(8):
        sentence = said(screen, screen.session.state.problem.steps_per_epoch)
        assert "Converged" not in sentence
        assert "flat" not in sentence


def test_stochastic_descent_is_described_beside_the_least_loss():
    sentence = said(opened("delta", training_rate=0.001), 20 * 2000)
    assert sentence == "The curve has been flat for 800 epochs. The least possible loss is 0.0382."


def test_a_rate_that_will_anneal_past_the_limit_has_not_converged():
    screen = opened("delta", training_batch="all", training_rate=0.3)
    assert "Converged" in said(screen, 300)
    screen.session.set({"training.final_rate": 5, "training.anneal_epochs": 10**5})
    assert "Converged" not in said(screen, 1)


def test_a_run_without_its_past_says_less_and_nothing_different():
    screen = opened("backprop", data_preset="noisy-circles")
    screen.session.set({"training.batch": "all", "training.optimiser": "adam"})
    whole = screen.session.timeline
    whole.advance(300)
    rest = Timeline(whole.state)
    for timeline in (whole, rest):
        timeline.advance(3000)
    assert overfitting(whole).since < 300
    assert overfitting(rest) == Overfitting(since=None)

    whole = opened("delta", training_rate=0.001).session.timeline
    whole.advance(20 * 2000)
    rest = Timeline(whole.state)
    rest.advance(20 * 100)
    assert (flat_epochs(whole), flat_epochs(rest)) == (800, 0)


def test_a_link_to_a_long_run_does_not_say_that_it_was_changed():
    page = Page({"format": 1, "view": {"chapter": "delta"}, "training": {"rate": 0.001}})
    page.session.timeline.advance(20 * 2000)
    assert "Changed" not in page.through_link().text("sentence")
    page.do("add_point", x=1.0, y=1.0, label=0)
    assert page.text("sentence").startswith("Changed.")


def finish(screen, *commands):
    screen.session.set({"view.speed": "max"})
    shown(screen, *commands)
    while screen.session.work(0.05) is not None:
        pass
    return words(screen, "sentence")


def test_the_race_is_to_the_bottom_however_high_the_start():
    screen = opened("optimisers", training_surface="rosenbrock", training_optimiser="newton")
    start_at(screen, 0, 1.5, -3)
    won = "First to finish, in 2 steps and at the least cost: Gauss-Newton."
    assert finish(screen, "race_optimisers") == won


@pytest.mark.parametrize(
    ("surface", "rate", "verdict"),
    [
        ("rosenbrock", 0.0004, "No run has reached the bottom. Lowest now: rate µ 0.0016."),
        # w₁ is 1.7 × 0.85ⁿ, and ½w₁² is under 10⁻⁶ from n = 44.
        ("quadratic", 0.15, "First to finish, in 44 steps and at the least cost: rate µ 0.15."),
    ],
)
def test_three_rates_have_a_winner_only_at_the_bottom(surface, rate, verdict):
    screen = opened("optimisers", training_surface=surface, training_optimiser="descent")
    screen.session.set({"training.rate": rate, "training.stop_epochs": 100})
    assert finish(screen, {"do": "start_race", "name": "rates"}).startswith(verdict)


def test_a_finish_between_two_samples_is_given_as_a_limit():
    screen = opened("optimisers", training_surface="quadratic", training_optimiser="descent")
    screen.session.set({"training.rate": 0.002, "training.stop_epochs": 3000})
    sentence = finish(screen, {"do": "start_race", "name": "rates"})
    assert sentence.startswith("First to finish, within ")
    assert 883 <= int(sentence.split()[4]) < 900  # From 1.7 × 0.992ⁿ.
    assert "≤" in tab(screen, "Standings")


def test_a_finish_on_earlier_points_no_longer_counts():
    screen = opened("optimisers", model_output="linear")
    assert finish(screen, "race_optimisers").startswith("First to finish, in 1 step")
    session = screen.session
    session.edit_points(session.data.with_points(np.array([[2.5, 2.5]]), 0), "point")
    rows = tab(screen, "Standings").partition("cost")[2].partition("A run finishes")[0]
    assert rows.count("––") == 1 + len(screen.frame().compared)


def test_a_winner_is_named_among_those_that_remain():
    screen = opened("optimisers", training_surface="quadratic", training_optimiser="descent")
    screen.session.set({"training.rate": 3})
    assert finish(screen, "race_optimisers") == (
        "Steepest descent diverged. "
        "First to finish, in 1 step and at the least cost: Newton, Gauss-Newton."
    )


def test_a_finisher_keeps_the_name_of_what_trained_it():
    screen = opened("optimisers", training_surface="rosenbrock", training_optimiser="gauss-newton")
    finish(screen, "race_optimisers")
    shown(screen, change("training.optimiser", "adam"))
    assert "Adam" not in tab(screen, "Standings")


def test_level_ground_on_tiny_inputs_is_not_called_the_bottom():
    data = Dataset.measured(np.array([[-1e-7], [1e-7]]), np.array([[-1.0], [1]]))
    screen = opened("optimisers", data, model_scaling=False, model_start="zero")
    assert "this is not the bottom" in said(screen, 1)


def test_play_leaves_the_bottom_at_an_unstable_rate():
    screen = opened("optimisers", training_surface="quadratic", training_optimiser="descent")
    screen.session.timeline.advance(120)
    assert screen.chapter.is_at_rest()
    screen.session.set({"training.rate": 3})
    assert not screen.chapter.is_at_rest()


def test_least_squares_fits_dates():
    dates = Dataset.measured(np.arange(20240101.0, 20240105)[:, None], np.c_[[2.0, 4, 6, 8]])
    screen = opened("delta", dates, model_scaling=False)
    assert "no other weights" in words(screen, "sentence", "least_squares")
    assert screen.session.state.weights[1] == pytest.approx(2)
    assert screen.session.state.train.loss == pytest.approx(0, abs=1e-12)


@pytest.mark.parametrize("chapter", ["delta", "optimisers", "perceptron"])
def test_tiny_inputs_are_drawn_and_trained_unscaled(chapter):
    inputs = np.random.default_rng(0).normal(size=(12, 2))
    screen = opened(chapter, model_scaling=False)
    screen.session.edit_points(Dataset.labelled(inputs * [1e-170, 1], (inputs[:, 0] > 0) * 1))
    shown(screen, "step")
    assert_every_tab_reads(screen)
    if chapter == "delta":
        with pytest.raises(InputError, match="Scale inputs"):
            shown(screen, "least_squares")
    assert np.isfinite(screen.session.state.weights).all()


def test_a_stop_at_emax_shows_two_numbers_that_differ():
    one = Dataset.measured(np.array([[1.0]]), np.array([[0.14141]]))  # ½d² is 0.0099984.
    screen = opened("delta", one, model_scaling=False, model_start="zero", training_stop_error=0.01)
    assert said(screen, 1) == "Stopped: the cycle error, 0.009998, is below Emax = 0.01."


def test_a_stop_at_emax_names_it_beside_any_advice():
    screen = opened("backprop", data_preset="noisy-circles")
    screen.session.set({"training.batch": "all", "training.optimiser": "adam"})
    screen.session.timeline.advance(3000)
    emax = screen.session.state.progress.last_cycle_error
    screen.session.reset()
    screen.session.set({"training.stop_error": emax})
    sentence = said(screen, 4000)
    assert "is below Emax" in sentence
    assert "Overfitting" in sentence


def test_one_point_has_no_r_squared():
    screen = opened("backprop", Dataset.measured(np.array([[1.0]]), np.array([[2.0]])))
    assert tab(screen, "Accuracy").endswith("R² needs two or more points whose targets differ.")


def test_the_wiener_minimum_is_not_called_a_floor_to_a_curve_that_dips_under_it():
    screen = opened("filter", view_unit="sample")
    lowest = np.inf
    screen.session.timeline.advance(800)
    for _ in range(50):
        screen.session.timeline.advance(1)
        lowest = min(lowest, float(dict(screen.chapter.totals(screen.frame()))["mean e²"]))
    assert lowest < 0.01
    assert "least" not in words(screen, "curve-legend") + meaning_of("Wiener minimum")


def test_a_filter_that_runs_away_is_not_said_to_follow():
    screen = opened("filter", view_unit="sample", training_rate=1)
    assert "far from the system's own" in said(screen, 30)


@pytest.mark.parametrize(
    ("x", "ending"), [(2, "now there is a line."), (0.1, "outside this view.")]
)
def test_a_first_line_is_announced_only_in_view(x, ending):
    data = replace(Dataset.labelled(np.array([[x, 0], [-x, 0.0]]), np.array([1, 0])), extent=PLANE)
    screen = opened("perceptron", data, model_scaling=False, model_start="zero")
    assert said(screen, 1).endswith(ending)


def test_a_textbooks_one_example_is_explained():
    one = Dataset.labelled(np.array([[1.0, 2]]), np.array([1]))
    assert said(opened("delta", one, model_start="zero"), 1).startswith("The output was 1 too low")


def test_a_perceptron_that_a_tie_can_save_is_not_called_endless():
    screen = opened("perceptron", OR, model_bias="none", model_start="zero")
    assert "never" not in said(screen)
    assert "for ever" not in tab(screen, "Theorem")
    assert "only thanks to a tie" in said(screen, 100)
    assert screen.session.state.progress.status == "converged"


def test_no_bound_is_promised_at_a_rate_of_zero():
    problem = opened("perceptron", OR, model_start="zero", training_rate=0).session.state.problem
    assert mistake_bound(State.start(problem)) is None


def test_zero_weights_with_different_ways_out_do_not_stay_alike():
    screen = opened("backprop", model_hidden=[2])
    start_at(screen, *[0] * 7, 1, 1)
    assert "stay alike" in said(screen)
    start_at(screen, *[0] * 7, 1, -1)
    assert "stay alike" not in said(screen)


@pytest.mark.parametrize(
    ("commands", "met"),
    [
        ([{"do": "step"}, {"do": "pin_run"}, {"do": "play"}], False),
        ([{"do": "start_race", "name": "rates"}], False),
        ([{"do": "start_race", "name": "rules"}], True),
    ],
)
def test_the_lessons_race_is_ticked_only_by_that_race(commands, met):
    learner = Learner()
    learner.do("open_lesson", name="delta-rule", step=4)
    for command in commands:
        learner.send(command)
    assert learner.session.state.progress.epochs == 30
    assert any(report["met"] for report in learner.reports) == met


def test_low_ground_is_named_by_its_hue_which_both_themes_share():
    learner = Learner()
    learner.do("open_lesson", name="newton", step=3)
    assert "Bluer ground is lower" in learner.regions()["banner"]
    red, green, blue, _ = int(WATER).to_bytes(4, "big")
    assert blue > max(red, green)
