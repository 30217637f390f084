"""A long step pauses often, and gives what the same step gives all at once."""

import numpy as np
import pytest

from simulator.core.learning import update
from simulator.core.learning.long_step import LongStep
from simulator.core.learning.timeline import Timeline
from simulator.core.learning.training import Trainer, trained
from simulator.core.work import finish
from simulator.scenario.document import read_scenario

LARGE, SMALL = [32, 32, 32], [24]
CASES = {
    "descent": (LARGE, {"optimiser": "descent"}),
    "shuffled": (LARGE, {"optimiser": "momentum", "batch": 2100, "order": "shuffled"}),
    "penalty on a sum": (LARGE, {"optimiser": "adam", "l2": 0.1, "reduction": "sum"}),
    "dropout": (LARGE, {"optimiser": "descent", "dropout": 0.3}),
    "search": (LARGE, {"optimiser": "conjugate-gradient"}),
    "solve": (SMALL, {"optimiser": "levenberg-marquardt"}),
}


def start(hidden, training):
    data = {"preset": "moons", "size": 4200, "test_share": 0}
    training = {"rule": "backprop", "batch": "all"} | training
    document = {"format": 1, "data": data, "model": {"hidden": hidden}, "training": training}
    return read_scenario(document).state


@pytest.mark.parametrize("case", CASES)
def test_pausing_changes_no_number(case):
    timeline = Timeline(start(*CASES[case]))
    assert len(list(timeline.advancing(3))) >= 5  # Two between the steps, and one within each.
    expected = trained(timeline.origin, steps=3)
    np.testing.assert_array_equal(timeline.state.weights, expected.weights)
    assert timeline.state.progress.cost == pytest.approx(expected.progress.cost)


@pytest.mark.parametrize("case", CASES)
def test_blocks_give_the_working_of_one_whole_sweep(case, monkeypatch):
    state = start(*CASES[case])
    step = LongStep(state)
    progress = [0, *step.taking(), 1]
    assert progress == sorted(progress)
    monkeypatch.setattr(update, "LONG", np.inf)
    found, whole = step.outcome[0], Trainer(state).step()
    for name in ("inputs", "sums", "deltas", "outputs", "errors", "downhill", "change"):
        ours, theirs = (np.concatenate(getattr(t, name), axis=None) for t in (found, whole))
        np.testing.assert_allclose(ours, theirs, rtol=1e-7, atol=1e-11, err_msg=name)


def test_stopping_loses_nothing_and_the_step_is_not_worked_out_twice(monkeypatch):
    state = start(*CASES["descent"])
    finish(state.scoring())
    pauses, timeline = len(list(Timeline(state).preparing())), Timeline(state)
    next(timeline.preparing())
    assert len(list(timeline.preparing())) == pauses - 1
    monkeypatch.delattr(Trainer, "step")
    shown = timeline.peek()
    timeline.advance(1)
    assert timeline.trace is shown


def test_an_edit_drops_a_step_that_was_begun():
    timeline, other = Timeline(start(*CASES["descent"])), start(*CASES["dropout"])
    next(timeline.preparing())
    timeline.edit(other)
    finish(timeline.advancing(1))
    np.testing.assert_array_equal(timeline.state.weights, trained(other, steps=1).weights)
