from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from simulator.core.errors import InputError
from simulator.core.learning.training import trained
from simulator.scenario.document import read_scenario
from simulator.session.session import Session

CHANGES = {
    "view.chapter": ["perceptron", "delta", "backprop", "optimisers", "filter"],
    "view.unit": ["phase", "sample", "epoch"],
    "training.batch": [1, 3, "all"],
    "training.rate": [0.01, 0.5, 900],
    "training.order": ["listed", "shuffled", "random-mistake"],
    "training.optimiser": ["descent", "adam", "levenberg-marquardt"],
    "training.stop_epochs": [None, 2],
    "model.hidden": [[2], [3, 2]],
    "model.bias": ["learned", "frozen", "none"],
    "data.preset": ["xor", "and", "separable", "line"],
}
COMMANDS = st.one_of(
    st.sampled_from([("step",), ("back",), ("undo",), ("reset",), ("cut",)]),
    st.just(("step",)),
    st.tuples(st.just("leap"), st.integers(1, 90)),
    st.tuples(st.just("scrub"), st.floats(0, 1)),
    st.tuples(st.just("add"), st.floats(-2, 2), st.integers(0, 2)),
    st.tuples(st.just("erase"), st.integers(0, 30)),
    st.sampled_from([("set", key, value) for key, values in CHANGES.items() for value in values]),
)


def obey(session, name, *arguments):
    data, state = session.data, session.state
    if name in {"add", "erase"} and session.view.chapter == "filter":
        return
    if name == "leap":
        session.transport.settle()
        session.timeline.advance(arguments[0])
    elif name == "scrub":
        session.scrub(int(arguments[0] * session.timeline.furthest.progress.tick))
    elif name == "add" and data.inputs.shape[1] <= 2:
        place = np.array([[arguments[0], 1.0]])
        session.edit_points(data.with_points(place, min(arguments[1], data.classes or 1)), "add")
    elif name == "erase" and len(data):
        session.edit_points(data.without([arguments[0] % len(data)]), "erase")
    elif name == "cut":
        session.cut(state.edited(kept=np.arange(len(state.kept)) != 1), "cut")
    elif name == "set":
        with suppress(InputError):
            session.set({arguments[0]: arguments[1]})
    elif hasattr(session, name):
        getattr(session, name)()


def seen(session):
    frame = session.frame()
    state, progress = frame.state, frame.state.progress
    memory = {name: value.tolist() for name, value in state.memory.items()}
    place = progress.tick, progress.steps, progress.epochs, progress.status, frame.part
    points = frame.data.inputs.tolist()
    return state.weights.tolist(), memory, place, points, frame.problem.training


@settings(max_examples=400)
@given(st.lists(COMMANDS, min_size=4, max_size=25), st.integers(1, 4))
def test_back_then_step_is_the_identity(commands, depth):
    session = Session()
    for command in commands:
        obey(session, *command)
    before, gone_back = seen(session), 0
    while gone_back < depth and session.frame().can_go_back:
        session.back()
        gone_back += 1
    assert (seen(session) != before) == (gone_back > 0)
    for _ in range(gone_back):
        session.step()
    assert seen(session) == before


@pytest.mark.quick
@pytest.mark.parametrize("unit", ["phase", "sample", "epoch"])
@pytest.mark.parametrize("batch", [1, 6, "all"])
@pytest.mark.parametrize("speed", [300, "max"])
def test_play_follows_the_same_path_as_step(unit, batch, speed):
    session = Session()
    session.set({"view.chapter": "backprop", "training.batch": batch})
    session.set({"view.unit": unit, "view.speed": speed})
    start = session.state
    for _ in range(4):
        session.transport.play(unit, speed, elapsed=0.1, budget=0.003)
    expected = trained(start, steps=session.state.progress.steps)
    assert session.frame().can_go_back
    assert session.state.weights.tolist() == expected.weights.tolist()


@pytest.mark.quick
def test_in_batch_the_changes_add_up_while_the_weights_wait():
    session = Session()
    session.set({"view.chapter": "delta", "data.preset": "separable", "training.batch": "all"})
    start = session.state
    for shown in range(1, 20):
        session.step()
        assert (session.state, session.frame().part) == (start, shown)
    session.step()
    inputs, targets = start.problem.train.inputs, start.problem.train.targets[:, 0]
    change = start.problem.training.rate * (targets - inputs @ start.weights) @ inputs / 20
    np.testing.assert_allclose(session.state.weights, start.weights + change)


def test_undoing_a_point_leaves_the_learning_alone():
    session = Session()
    obey(session, "add", 0.5, 1)
    for _ in range(9):
        session.step()
    weights = session.state.weights.tolist()
    session.undo()
    assert (len(session.data), session.state.weights.tolist()) == (20, weights)


def test_an_edit_that_drops_the_future_can_be_undone():
    session = Session()
    obey(session, "leap", 5)
    obey(session, "add", 0.5, 1)
    session.back()
    session.set({"training.rate": 0.3})
    session.undo()
    session.step()
    assert len(session.data) == 21


def test_chapters_share_points_and_keep_their_own_runs():
    session = Session()
    session.set({"data.preset": "separable"})
    obey(session, "leap", 7)
    weights = session.state.weights.tolist()
    session.set({"view.chapter": "backprop", "model.output": "logistic"})
    obey(session, "add", 0.5, 0)
    session.set({"view.chapter": "perceptron"})
    assert (len(session.data), session.data.targets[-1, 0]) == (21, -1)
    assert session.state.weights.tolist() == weights


def test_reset_returns_to_given_weights_with_the_present_points():
    session = Session(read_scenario({"format": 1, "model": {"weights": [[[2, 1, 1]]]}}))
    obey(session, "leap", 15)
    obey(session, "add", 0.5, 1)
    session.reset()
    assert session.state.weights.tolist() == [2, 1, 1]
    assert (len(session.data), session.state.progress.steps) == (21, 0)


def test_a_refused_setting_changes_nothing():
    session = Session()
    before = session.state
    with pytest.raises(InputError, match=r"model\.hidden"):
        session.set({"training.rate": 0.7, "model.hidden": [3]})
    assert session.state is before


def test_a_new_neuron_joins_without_undoing_the_learning():
    session = Session()
    session.set({"view.chapter": "backprop", "model.hidden": [3]})
    obey(session, "leap", 400)
    before = session.state
    session.set({"model.hidden": [4]})
    assert session.state.layers[0][:3].tolist() == before.layers[0].tolist()
    assert session.state.train.loss == pytest.approx(before.train.loss, abs=0.01)


def test_a_click_on_a_line_fit_with_several_targets_gives_them_all_its_height():
    data = {"inputs": [[1.0]], "targets": [[2.5, 3.5]]}
    session = Session(read_scenario({"format": 1, "data": data, "training": {"rule": "delta"}}))
    obey(session, "add", 0.5, 0)
    assert session.data.targets.tolist() == [[2.5, 3.5], [1, 1]]


def test_the_filters_signals_cannot_be_replaced_or_edited_as_points():
    session = Session()
    session.set({"view.chapter": "filter"})
    signals = session.data
    with pytest.raises(InputError, match="learns from signals"):
        session.set({"data.noise": 0.1})
    with pytest.raises(InputError, match="learns from signals"):
        session.edit_points(signals.without([0]))
    assert session.data is signals
