"""What the Backprop chapter says of a run, and its advice."""

import pytest

from tests.page import change, opened
from tests.situations import backprop

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


@pytest.mark.parametrize(
    ("settings", "advice"),
    [
        ({"data_preset": "xor", "model_hidden": [1]}, "25.0% of the points still wrong. Try more"),
        ({"data_preset": "noisy-circles", "training_l2": 0.3}, "Try a smaller penalty"),
        ({"data_preset": "noisy-circles"}, "Overfitting since about epoch"),
    ],
)
def test_a_poor_fit_is_named_even_in_the_middle_of_a_batch(settings, advice):
    page = backprop(**settings, training_batch="all", training_optimiser="adam")
    page.advance(3000)
    assert advice in page.do("step").read()["sentence"]
    assert page.frame().part == 1


@pytest.mark.parametrize(("stop", "hidden"), [(100, [8, 8]), (500, [6])])
def test_advice_names_the_penalty_and_goes_with_it(stop, hidden):
    page = opened("backprop", data_preset="noisy-circles")
    page.session.set({"training.l2": 0.3, "training.stop_epochs": stop, "model.hidden": hidden})
    page.advance(10**6)
    assert page.words("sentence").startswith(
        f"Stopped at epoch {stop}. The curve has been flat for {stop * 2 // 5} epochs under the "
        "L2 penalty of 0.3"
    )
    assert "close to zero" in page.words("sentence", change("training.l2", 0))
    for _ in range(100):
        assert "Try more neurons" not in page.sentence()
        page.advance(10)
    assert page.state.train.accuracy > 0.8


def test_a_penalty_added_later_is_named_in_place_of_overfitting():
    page = opened("backprop", data_preset="noisy-circles")
    page.session.set({"training.batch": "all", "training.optimiser": "adam"})
    page.advance(3000)
    assert "Overfitting" in page.words("sentence")
    assert "Overfitting" not in page.words("sentence", change("training.l2", 0.3))
    page.advance(1500)
    assert "L2 penalty of 0.3" in page.words("sentence")


def test_a_slight_penalty_is_not_blamed_for_too_small_a_network():
    page = opened("backprop", data_preset="spiral")
    page.session.set({"model.hidden": [2], "training.stop_epochs": 150})
    page.advance(150)
    assert "Try more neurons" in page.words("sentence")


def test_a_network_three_epochs_into_the_penguins_has_not_converged():
    page = opened("backprop")
    page.do("read_sample", name="penguins").do("use_table")
    assert len(page.session.data) > 300
    for _ in range(8):
        sentence = page.advance(page.state.problem.steps_per_epoch).sentence()
        assert "Converged" not in sentence
        assert "flat" not in sentence


def test_a_stop_at_emax_names_it_beside_any_advice():
    page = opened("backprop", data_preset="noisy-circles")
    page.session.set({"training.batch": "all", "training.optimiser": "adam"})
    page.advance(3000)
    emax = page.state.progress.last_cycle_error
    page.session.reset()
    page.session.set({"training.stop_error": emax})
    sentence = page.advance(4000).sentence()
    assert "is below Emax" in sentence
    assert "Overfitting" in sentence


def test_zero_weights_with_different_ways_out_do_not_stay_alike():
    page = opened("backprop", model_hidden=[2])
    page.start_at(*[0] * 7, 1, 1)
    assert "stay alike" in page.sentence()
    page.start_at(*[0] * 7, 1, -1)
    assert "stay alike" not in page.sentence()
