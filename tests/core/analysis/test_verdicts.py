"""What can be said of a run whose past is not known."""

import pytest

from simulator.core.analysis.verdicts import Overfitting, flat_epochs, overfitting
from simulator.core.learning.timeline import Timeline
from tests.page import opened

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def test_a_run_without_its_past_says_less_and_nothing_different():
    page = opened("backprop", data_preset="noisy-circles")
    page.session.set({"training.batch": "all", "training.optimiser": "adam"})
    whole = page.session.timeline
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
