import gc
import sys
from types import FunctionType, ModuleType

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from simulator.core.learning.timeline import Timeline
from simulator.core.learning.training import Trainer, trained
from simulator.core.streams import Stream
from simulator.scenario.document import read_scenario

TRAININGS = [
    {"rule": "perceptron"},
    {"rule": "perceptron", "order": "random-mistake"},
    {"rule": "perceptron", "batch": 7, "order": "shuffled"},
    {"rule": "delta", "order": "shuffled", "final_rate": 0.001, "anneal_epochs": 3},
    {"rule": "delta", "rate": 5},
    {"rule": "backprop", "batch": 6, "optimiser": "adam", "l2": 0.01},
    {"rule": "backprop", "optimiser": "momentum", "rate": 0.01},
    {"rule": "backprop", "optimiser": "levenberg-marquardt"},
]


def start(training, model=None, **data):
    data = {"preset": "overlapping"} | data
    return read_scenario(
        {"format": 1, "data": data, "training": training, "model": model or {}}
    ).state


@pytest.mark.quick
@given(st.sampled_from(TRAININGS), st.lists(st.integers(1, 30), min_size=1, max_size=5))
def test_stepping_and_playing_end_in_the_same_weights(training, leaps):
    stepped, played = Trainer(start(training)), Timeline(start(training))
    for leap in leaps:
        played.advance(leap)
        for _ in range(leap):
            stepped.step()
    assert played.state.weights.tolist() == stepped.state.weights.tolist()
    assert played.state.progress.steps == stepped.progress.steps
    assert played.state.progress.status == stepped.progress.status


@pytest.mark.parametrize("training", TRAININGS[:-1])
def test_any_earlier_moment_of_a_long_run_can_be_returned_to(training):
    timeline = Timeline(start(training))
    timeline.advance(1500)
    for tick in (timeline.tick - 1, timeline.tick // 3, 1):
        timeline.go_to(tick)
        expected = trained(start(training), steps=tick)
        assert timeline.state.weights.tolist() == expected.weights.tolist()
        assert timeline.trace.after.progress.tick == tick


@pytest.mark.quick
def test_divergence_keeps_the_last_good_step():
    state = trained(start({"rule": "delta", "rate": 5}), epochs=100)
    last_good = trained(start({"rule": "delta", "rate": 5}), steps=state.progress.steps)
    assert (state.progress.status, last_good.progress.status) == ("diverged", "running")
    assert state.weights.tolist() == last_good.weights.tolist()
    assert 1e9 < np.linalg.norm(state.weights) < 1e12


def test_play_sees_weights_that_diverge_and_are_back_within_the_epoch():
    """At a rate of 1, LMS multiplies w by 1 − x² on each point: by −999,999 thrice, then by 0."""
    points = {"inputs": [[1000]] * 3 + [[1]] * 9, "targets": [[0]] * 12, "classes": 0}
    model = {"weights": [[[0, 0.5]]], "bias": "none", "output": "linear"}
    training = {"rule": "delta", "rate": 1, "order": "listed"}
    first = read_scenario({"format": 1, "data": points, "model": model, "training": training}).state
    played = trained(first, epochs=1)
    assert (played.progress.status, played.progress.steps) == ("diverged", 2)
    assert played.weights.tolist() == [0, 0.5 * 999_999**2]


@pytest.mark.quick
def test_the_cycle_error_adds_errors_from_before_each_update_and_stops_the_run():
    trainer = Trainer(start({"rule": "backprop", "stop_error": 0.05, "rate": 0.2}, preset="or"))
    errors = [trainer.step().errors.item() for _ in range(4)]
    assert trainer.progress.last_cycle_error == pytest.approx(sum(e * e / 2 for e in errors))
    trainer.advance(10**5)
    assert trainer.progress.status == "stopped"
    assert 0.04 < trainer.progress.last_cycle_error < 0.05


@pytest.mark.quick
def test_annealing_runs_from_the_first_rate_to_the_last():
    training = {"rule": "delta", "batch": "all", "rate": 0.3, "final_rate": 0.1, "anneal_epochs": 3}
    trainer = Trainer(start(training))
    assert [trainer.step().rate for _ in range(4)] == pytest.approx([0.3, 0.2, 0.1, 0.1])


@pytest.mark.quick
def test_a_shuffled_epoch_shows_each_row_once_in_a_new_order():
    trainer = Trainer(start({"rule": "delta", "order": "shuffled"}))
    first, second = ([trainer.step().rows.item() for _ in range(40)] for _ in range(2))
    assert sorted(first) == sorted(second) == list(range(40)) != first != second


@pytest.mark.quick
def test_the_stream_is_splitmix64():
    # The reference implementation's first outputs from a state of 0.
    assert Stream(0).bits(2).tolist() == [0xE220A8397B1DCDAF, 0x6E789E6AA1B965F4]


def bytes_held(root):
    seen, waiting = {}, [root]
    while waiting:
        item = waiting.pop()
        if id(item) not in seen and not isinstance(item, type | ModuleType | FunctionType):
            seen[id(item)] = item
            waiting += gc.get_referents(item)
    return sum(map(sys.getsizeof, seen.values()))


def test_memory_stays_flat_over_a_million_updates():
    timeline = Timeline(start({"rule": "delta", "rate": 0.001}, size=500))

    def held_after(updates):
        while timeline.tick < updates:
            timeline.advance(2000)
        return bytes_held(timeline)

    early = held_after(125_000)
    assert held_after(1_000_000) < 1.3 * early < 5e6


def test_going_back_in_a_long_run_replays_little_of_it():
    timeline = Timeline(start({"rule": "backprop", "batch": "all"}))
    for _ in range(20_000):  # More frames than get a checkpoint of their own.
        timeline.advance(2)
    replays = []
    for sample in timeline.samples[1:]:
        timeline.jump_to(sample.progress.tick - 1)
        replays.append(sample.progress.tick - timeline.tick)
    between_samples = timeline.samples[1].progress.tick
    assert max(replays) < between_samples / 2


def test_a_long_run_keeps_the_start_of_its_path():
    timeline = Timeline(start({"rule": "delta"}))
    timeline.advance(30_000)
    ticks = [sample.progress.tick for sample in timeline.samples]
    assert ticks[:12] == list(range(12))
    assert len(ticks) < 700
