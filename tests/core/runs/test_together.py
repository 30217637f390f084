"""Runs in one array give the numbers of the same runs alone."""

import random
from dataclasses import replace

import numpy as np
import pytest

from simulator.core.data.presets import Recipe
from simulator.core.learning import kernels
from simulator.core.learning.optimisers import OPTIMISERS
from simulator.core.learning.rule_table import RULES
from simulator.core.learning.training import trained
from simulator.core.model.activations import HIDDEN
from simulator.core.model.changes import suited, with_settings
from simulator.core.model.objectives import OBJECTIVES
from simulator.core.model.settings import Model, Training
from simulator.core.model.state import STATUSES, State
from simulator.core.runs.grouping import MOST_HELD, group_size, held_by_a_run, many
from simulator.core.runs.many import InTurn
from simulator.core.runs.starts import Starts
from simulator.core.runs.together import Together
from simulator.core.work import finish

RUNS = 8
STACKED = [name for name, optimiser in OPTIMISERS.items() if optimiser.stacks]
CLASSES = ["xor", "separable", "overlapping", "three-clouds", "random-line"]


def start(preset, changes, data_seed=1, size=14):
    data = replace(Recipe.of(preset), size=size, test_share=0.25, seed=data_seed).make()
    problem = suited(data, Model(output="tanh"), Training(rule="delta"))
    return State.start(with_settings(State.start(problem), changes).problem)


def drawn(chance):
    """A preset, settings for all the runs, and settings with a value for each."""
    pick, rule = (
        chance.choice,
        chance.choice(["perceptron", "delta", "backprop"] * 2 + ["normalised-lms"]),
    )
    shared = {
        "training.rule": rule,
        "training.batch": pick([1, 1, 3, "all"]),
        "training.order": pick(["listed", "shuffled"]),
        "training.reduction": pick(["mean", "sum"]),
        "training.final_rate": pick([None, None, 0.01]),
        "training.anneal_epochs": 4,
        "training.stop_error": pick([None, 0.5, 3.0]),
        "training.stop_wrong": pick([None, None, 0.2]),
        "training.stop_epochs": pick([None, None, 5]),
        "model.bias": pick(["learned", "learned", "frozen", "none"]),
        "model.scaling": pick([False, True]),
    }
    own = {"rate": (0.01, 0.2)}
    if rule == "perceptron":
        shared |= {"model.output": pick(["sign", "step"]), "training.tie": pick(["low", "high"])}
        shared["model.start"] = pick(["zero", "random"])
        if pick([False, True]):
            shared |= {"training.order": "random-mistake", "training.batch": 1}
        return pick(CLASSES), shared, own
    preset = pick([*CLASSES, "line"])
    shared["training.optimiser"] = pick(STACKED)
    if rule == "normalised-lms":
        return preset, shared | {"model.output": "linear"}, own
    shared["model.output"] = "linear" if preset == "line" else pick(["linear", "tanh", "softmax"])
    if preset != "line" and pick([False, False, True]):
        shared |= {"training.loss": "cross-entropy", "model.output": pick(["logistic", "softmax"])}
    if rule == "backprop":
        shared |= {
            "model.hidden": pick([(2,), (3, 2), (12, 12)]),
            "training.dropout": pick([0, 0.3]),
        }
        shared["model.activation"] = pick(list(HIDDEN))
    own = {"rate": (0.001, 0.03), "momentum": (0, 0.9)} | pick(
        [{}, {"l2": (0, 0.1), "l1": (0, 0.01)}]
    )
    return preset, shared, own


def assert_as_alone(together, alone, epochs):
    """`together` is taken there in uneven stretches."""
    steps = epochs * together.problem.steps_per_epoch
    for goal in (1, steps // 3 + 1, steps):
        list(together.advance(goal))
    everyone = np.arange(len(alone))
    scores = [finish(together.scores(everyone, held_out=held)) for held in (False, True)]
    for run, state in enumerate(trained(each, steps=steps) for each in alone):
        progress = state.progress
        assert (STATUSES[together.status[run]], together.steps[run]) == (
            progress.status,
            progress.steps,
        )
        if progress.status == "diverged":
            continue
        assert together.updates[run] == progress.updates
        np.testing.assert_allclose(together.weights[run], state.weights, rtol=1e-7, atol=1e-9)
        for found, score in zip(scores, (state.train, state.test), strict=True):
            wanted = np.array((score.loss, score.accuracy) if score else (None, None), float)
            np.testing.assert_allclose((found.loss[run], found.accuracy[run]), wanted, 1e-7, 1e-9)


def with_own(state, values, run):
    changes = {f"training.{name}": float(each[run]) for name, each in values.items()}
    return with_settings(state, changes)


@pytest.mark.parametrize("seed", range(60))
def test_each_run_gives_the_numbers_of_the_same_run_alone(seed, monkeypatch):
    chance = random.Random(seed)
    monkeypatch.setattr(kernels, "_FEW", 1 + 99 * (seed % 3 == 0))  # Both layouts in memory.
    preset, shared, ranges = drawn(chance)
    own_seed, own_points = chance.choice([(1, 0), (0, 1), (1, 1), (0, 0)])
    states = [
        start(preset, shared | {"model.seed": 5 + run * own_seed}, 1 + run * own_points)
        for run in range(RUNS)
    ]
    values = {name: np.linspace(*ends, RUNS) for name, ends in ranges.items()}
    starts = Starts.of(states) if own_points else Starts.like(states[0], RUNS)
    if own_seed and not own_points:
        starts = starts.seeded(5 + np.arange(RUNS))
    together = many(replace(starts, settings=values))
    assert isinstance(together, Together)
    assert_as_alone(together, [with_own(s, values, run) for run, s in enumerate(states)], 6)


@pytest.mark.parametrize("optimiser", STACKED)
@pytest.mark.parametrize("surface", [name for name in OBJECTIVES if name != "data"])
def test_so_it_does_on_a_classic_surface(surface, optimiser):
    first = start("xor", {"training.surface": surface, "training.optimiser": optimiser})
    values = {"rate": np.geomspace(1e-4, 3, 5), "conditioning": np.linspace(1, 9, 5)}
    together = many(replace(Starts.like(first, 5), settings=values))
    assert_as_alone(together, [with_own(first, values, run) for run in range(5)], 12)


def test_a_run_on_a_typed_formula_ends_before_the_step_to_where_it_is_undefined():
    first = start("xor", {"training.surface": "formula", "training.formula": "w1*log(w1) + w2^2"})
    values = {"rate": np.linspace(0.05, 1.5, 30)}
    together = many(replace(Starts.like(first, 30), settings=values))
    assert isinstance(together, Together)
    assert_as_alone(together, [with_own(first, values, run) for run in range(30)], 10)
    assert 3 < len(together.running) < 27


def test_runs_diverge_at_their_own_steps_and_leave_the_rest_alone():
    first = start("overlapping", {"model.output": "linear", "training.optimiser": "momentum"})
    values = {"rate": np.geomspace(0.001, 30, 20)}
    together = many(replace(Starts.like(first, 20), settings=values))
    assert_as_alone(together, [with_own(first, values, run) for run in range(20)], 30)
    assert len(set(together.steps.tolist())) > 5
    assert 3 < len(together.running) < 15


@pytest.mark.parametrize("preset", ["and", "xor", "random-line"])  # The gates are full of ties.
@pytest.mark.parametrize("bias", ["learned", "frozen", "none"])
@pytest.mark.parametrize(("output", "tie"), [("sign", "low"), ("step", "high")])
def test_one_unit_corrects_the_same_random_mistakes_as_alone(preset, bias, output, tie):
    model = {"model.output": output, "model.bias": bias, "model.start": "zero"}
    training = {"training.rule": "perceptron", "training.order": "random-mistake"}
    first = start(preset, model | training | {"training.tie": tie}, size=40)
    starts = Starts.like(first, 30).seeded(np.arange(30))
    starts = replace(starts, settings={"rate": np.linspace(0.1, 3, 30)})
    assert_as_alone(many(starts), [starts.alone(run) for run in range(30)], 4)


def test_the_browsers_calls_give_the_same_numbers(monkeypatch):
    first = start("ring", {"training.rule": "backprop", "model.hidden": (16,)})
    starts = Starts.like(first, 100).seeded(np.arange(100))
    monkeypatch.setattr(kernels, "IN_BROWSER", True)
    assert_as_alone(many(starts), [starts.alone(run) for run in range(100)], 1)


def test_every_rule_and_optimiser_with_a_rate_shares_an_array_and_the_rest_take_turns():
    assert [name for name, optimiser in OPTIMISERS.items() if optimiser.has_rate] == STACKED
    assert all(rule.stacks != rule.solves for rule in RULES.values())
    first = start("overlapping", {"training.optimiser": "levenberg-marquardt"})
    starts = Starts.like(first, 5).seeded(np.arange(5))
    in_turn = many(starts)
    assert isinstance(in_turn, InTurn)
    assert_as_alone(in_turn, [starts.alone(run) for run in range(5)], 3)


@pytest.mark.parametrize("size", [10, 1000, 50_000])
def test_a_group_holds_a_bounded_number_of_points(size):
    problem = start("circles", {}, size=size).problem
    assert 4 <= group_size(problem) <= MOST_HELD / (4 * size) == MOST_HELD / held_by_a_run(problem)
