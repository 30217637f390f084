"""When descent is said to have converged, diverged or come to rest."""

import numpy as np
import pytest

from simulator.core.data.dataset import Dataset
from tests.page import Page, change, opened
from tests.ui.chapters.descent.playing import played

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def test_a_run_has_not_settled_until_it_has_done_so_since_its_last_edit():
    page = opened("delta", training_batch="all", training_l2=1.0)
    page.advance(500)
    assert "Converged: with its L2 penalty of 1," in page.words("sentence")
    assert "Converged" not in page.words("sentence", change("training.l2", 0))
    assert "Converged" not in page.words("sentence", *["step"] * 5)
    page.advance(300)
    assert page.words("sentence").endswith("more epochs will change little.")


def test_play_stops_where_there_is_no_step_to_take():
    page = played("play")
    assert page.state.progress.steps == 1
    assert "no step to take" in page.words("notice", "play")
    assert not page.session.playing


def test_play_still_reaches_a_stop_that_was_asked_for():
    assert played("play", stop_epochs=7).state.progress.steps == 7


def test_momentum_is_not_at_rest_as_it_crosses_the_bottom():
    page = played("play", optimiser="momentum", conditioning=1, rate=1, momentum=0.5)
    assert page.state.progress.steps > 20  # Its first step lands exactly there.
    assert page.state.weights == pytest.approx(0, abs=1e-5)


def test_lowering_the_rate_after_divergence_still_asks_for_a_reset():
    page = opened("delta", training_batch="all", training_rate=50)
    page.advance(200)
    assert page.state.progress.status == "diverged"
    page.session.set({"training.rate": 0.01})
    assert "Press Reset" in page.sentence()


def losses_called_converged(page, steps):
    return [
        page.state.train.loss for _ in range(steps) if "Converged" in page.advance(1).sentence()
    ]


def test_a_fall_from_a_great_height_is_not_convergence():
    blown, far = (opened("delta", training_batch="all", training_rate=r) for r in (1, 0.1))
    blown.advance(1000)
    assert blown.state.progress.status == "diverged"
    blown.session.set({"training.rate": 0.3})
    far.start_at(0, 50, 50)
    for page in (blown, far):
        assert max(losses_called_converged(page, 500)) == pytest.approx(0.0382, abs=1e-4)


def test_stochastic_descent_is_described_beside_the_least_loss():
    sentence = opened("delta", training_rate=0.001).advance(20 * 2000).sentence()
    assert sentence == "The curve has been flat for 800 epochs. The least possible loss is 0.0382."


def test_a_rate_that_will_anneal_past_the_limit_has_not_converged():
    page = opened("delta", training_batch="all", training_rate=0.3)
    assert "Converged" in page.advance(300).sentence()
    page.session.set({"training.final_rate": 5, "training.anneal_epochs": 10**5})
    assert "Converged" not in page.advance(1).sentence()


def test_a_link_to_a_long_run_does_not_say_that_it_was_changed():
    page = Page({"format": 1, "view": {"chapter": "delta"}, "training": {"rate": 0.001}})
    page.advance(20 * 2000)
    assert "Changed" not in page.through_link().text("sentence")
    page.do("add_point", x=1.0, y=1.0, label=0)
    assert page.text("sentence").startswith("Changed.")


def test_level_ground_on_tiny_inputs_is_not_called_the_bottom():
    data = Dataset.measured(np.array([[-1e-7], [1e-7]]), np.array([[-1.0], [1]]))
    page = opened("optimisers", data, model_scaling=False, model_start="zero")
    assert "this is not the bottom" in page.advance(1).sentence()


def test_play_leaves_the_bottom_at_an_unstable_rate():
    page = opened("optimisers", training_surface="quadratic", training_optimiser="descent")
    page.advance(120)
    assert page.chapter.is_at_rest()
    page.session.set({"training.rate": 3})
    assert not page.chapter.is_at_rest()


def test_a_stop_at_emax_shows_two_numbers_that_differ():
    one = Dataset.measured(np.array([[1.0]]), np.array([[0.14141]]))  # ½d² is 0.0099984.
    page = opened("delta", one, model_scaling=False, model_start="zero", training_stop_error=0.01)
    assert page.advance(1).sentence() == "Stopped: the cycle error, 0.009998, is below Emax = 0.01."
