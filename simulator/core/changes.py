"""Changing the data or a setting in mid-run, keeping all the learning that can be kept."""

from dataclasses import replace
from typing import Any

import numpy as np

from simulator.core.activations import HIDDEN, OUTPUT, PROBABILITIES
from simulator.core.arrays import Mask, Matrix, Vector
from simulator.core.data import Dataset
from simulator.core.declaration import within_section
from simulator.core.features import RAW
from simulator.core.optimisers import LARGEST_SOLVE, OPTIMISERS
from simulator.core.problem import Problem
from simulator.core.rule_table import RULES
from simulator.core.settings import Model, Training
from simulator.core.state import State
from simulator.core.surfaces import SURFACES


def coded_for(model: Model, data: Dataset, low: float | None = None) -> Dataset:
    """The data with the targets that this output can reach. A linear one takes `low` as it is."""
    reach = OUTPUT[model.output].low
    wanted = reach if reach is not None else data.low if low is None else low
    return data.recoded(wanted, column_each=model.output == "softmax")


def with_data(state: State, data: Dataset) -> State:
    """The same moment of a run, on edited points."""
    old = state.problem
    model = old.model
    if data.classes > 2 and model.output == "logistic" and old.training.loss == "cross-entropy":
        model = replace(model, output="softmax")
    problem = replace(old, model=model, data=coded_for(model, data, old.data.low))
    return with_problem(state, problem)


def suited(data: Dataset, model: Model, training: Training) -> Problem:
    """These settings on other data, changed only where they could not work."""
    if data.inputs.shape[1] != len(RAW):
        model = replace(model, features=RAW)
    if not RULES[training.rule].corrects_mistakes and not data.classes:
        model, training = replace(model, output="linear"), replace(training, loss="squared")
    elif training.loss == "cross-entropy":
        model = replace(model, output="softmax" if data.classes > 2 else "logistic")
    data, optimiser = coded_for(model, data, -1.0), OPTIMISERS[training.optimiser]
    plain = Problem.of(data, model, replace(training, optimiser="descent"))
    too_large = optimiser.solves and plain.network.size > LARGEST_SOLVE
    if too_large or (optimiser.needs_squares and training.loss != "squared"):
        training = replace(training, optimiser="adam" if model.hidden else "descent")
    return replace(plain, training=training)


def with_settings(state: State, changes: dict[str, Any]) -> State:
    """With settings such as `training.rate` changed, and any that must follow them."""
    old = state.problem
    changes = _consequences(old, changes) | changes
    model, training = (
        replace(old.model, **within_section("model", changes)),
        replace(old.training, **within_section("training", changes)),
    )
    data = coded_for(model, old.data) if model.output != old.model.output else old.data
    if model.scaling != old.model.scaling or (model.scaling and model.output != old.model.output):
        rescaled = Problem.of(data, model, training)
        return with_problem(state, replace(rescaled, numbers=old.numbers))
    return with_problem(state, replace(old, data=data, model=model, training=training))


def too_large_to_solve(problem: Problem, model: Model) -> bool:
    """Whether the problem's optimiser would refuse this other model for its size."""
    if not OPTIMISERS[problem.training.optimiser].solves:
        return False
    plain = replace(problem.training, optimiser="descent")
    return replace(problem, model=model, training=plain).network.size > LARGEST_SOLVE


def _consequences(problem: Problem, changes: dict[str, Any]) -> dict[str, Any]:
    """What else must change so that a choice is not refused for the sake of an earlier one."""
    also: dict[str, Any] = {}
    if changes.get("training.loss") == "cross-entropy":
        also["model.output"] = "softmax" if problem.data.classes > 2 else "logistic"
    if changes.get("model.output", "logistic") not in PROBABILITIES:
        also["training.loss"] = "squared"
    optimiser = OPTIMISERS.get(changes.get("training.optimiser", ""))
    if optimiser and optimiser.solves:
        also["training.batch"] = "all"
    if optimiser and optimiser.needs_squares:
        also["training.loss"] = "squared"
    if changes.get("training.order") == "random-mistake":
        also["training.batch"] = 1
    if changes.get("training.batch", 1) != 1 and problem.training.order == "random-mistake":
        also["training.order"] = "listed"
    if changes.get("training.rule") == "least-squares":
        also |= {"training.optimiser": "descent", "training.l1": 0.0, "training.l2": 0.0}
        also |= {"model.output": "linear", "training.loss": "squared"}
    if surface := SURFACES.get(changes.get("training.surface", "")):
        also["training.rate"] = surface.rate
    return also


def with_problem(state: State, problem: Problem) -> State:
    """The same moment of a run, with as many of its weights as the other network has room for."""
    old = state.problem
    if old.network.sizes == problem.network.sizes and old.model.features == problem.model.features:
        return state.edited(problem)
    if _is_as_drawn(state) or old.on_surface or problem.on_surface:
        return state.edited(
            problem, problem.starting_weights(), np.ones(problem.network.size, bool)
        )
    return state.edited(problem, *_resized(state, problem))


def _is_as_drawn(state: State) -> bool:
    """Untrained, with the seed's weights, though the activation or bias may have changed since."""
    problem, weights = state.problem, state.weights
    models = (replace(problem.model, activation=name) for name in HIDDEN)
    drawn = (replace(problem, model=model).starting_weights() for model in models)
    no_bias = problem.network.is_bias & (weights == 0)
    return not state.progress.tick and any(((weights == each) | no_bias).all() for each in drawn)


def _resized(state: State, problem: Problem) -> tuple[Vector, Mask]:
    """Neurons and inputs that remain keep their weights; new ones join with little say."""
    old, network = state.problem, problem.network
    weights, kept = problem.starting_weights(), np.ones(network.size, dtype=bool)
    pairs = list(
        zip(
            [*state.layers[:-1], _outputs_for(state, problem)],
            old.network.layers(state.kept),
            network.layers(weights),
            network.layers(kept),
            strict=False,
        )
    )
    if len(network.sizes) != len(old.network.sizes):
        pairs.pop()
    for depth, (was, was_kept, layer, layer_kept) in enumerate(pairs):
        source = target = list(range(min(was.shape[1], layer.shape[1])))
        if depth == 0 and old.model.features != problem.model.features:
            shared = [name for name in problem.model.features if name in old.model.features]
            source = [0] + [1 + old.model.features.index(name) for name in shared]
            target = [0] + [1 + problem.model.features.index(name) for name in shared]
        rows = min(len(was), len(layer))
        layer[:rows] *= 0.1
        layer[:rows, target] = was[:rows, source]
        layer_kept[:rows, target] = np.resize(was_kept, was.shape)[:rows, source]
    return weights, kept


def _outputs_for(state: State, problem: Problem) -> Matrix:
    """The last layer, going between one unit for two classes and a unit for each class."""
    last, wanted = state.layers[-1], problem.network.sizes[-1]
    if not problem.data.classes or (len(last) == 1) == (wanted == 1):
        return last
    return (last[1:2] - last[:1]) / 2 if wanted == 1 else np.vstack([-last, last])
