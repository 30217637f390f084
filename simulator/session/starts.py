"""Where a run begins: on new data, in a newly opened chapter, or after Reset."""

from dataclasses import replace
from typing import Any, TypeVar

import numpy as np

from simulator.core.arrays import Vector
from simulator.core.changes import suited
from simulator.core.data import Dataset
from simulator.core.problem import Problem
from simulator.core.settings import Model, Training
from simulator.core.state import Progress, State
from simulator.core.timeline import Timeline
from simulator.scenario.defaults import defaults, needs_scaling

Section = TypeVar("Section")


def rebased(own: Section, chapter: str, old: str | None, new: str | None) -> Section:
    """From one preset's defaults to another's. Settings that the student has moved stay moved."""
    section: Any = type(own)
    name = section.__name__.lower()
    usual = vars(section(**defaults(chapter, name, old)))
    moved = {key: value for key, value in vars(own).items() if value != usual[key]}
    result: Section = section(**defaults(chapter, name, new) | moved)
    return result


def opening(chapter: str, data: Dataset, preset: str | None) -> State:
    """A chapter's own defaults on these points."""
    model = Model(**defaults(chapter, "model", preset))
    return _fresh(chapter, data, preset, model, Training(**defaults(chapter, "training", preset)))


def on_other_data(
    chapter: str, old: Problem, was: str | None, data: Dataset, preset: str | None
) -> State:
    """`was` and `preset` name the presets that the old and the new data come from, if any."""
    if preset and preset == was:
        return State.start(suited(data, old.model, old.training))
    model = rebased(old.model, chapter, was, preset)
    if data.classes and not old.data.classes:
        model = replace(model, output=defaults(chapter, "model", preset)["output"])
    return _fresh(chapter, data, preset, model, rebased(old.training, chapter, was, preset))


def again(timeline: Timeline) -> State:
    """The run's starting weights, with the present points and settings."""
    origin, now = timeline.origin, timeline.state
    problem, was = now.problem, origin.problem
    if now.progress.cuts > origin.progress.cuts:
        model = replace(problem.model, hidden=was.model.hidden)
        problem = replace(problem, model=model, numbers=was.numbers)
    same_shape = problem.network.sizes == was.network.sizes
    if origin.progress.steps or not same_shape or problem.model.features != was.model.features:
        return State.start(problem)
    return replace(origin.edited(problem), progress=Progress(), memory={}, best=None)


def own_start(timeline: Timeline) -> Vector | None:
    """The weights that Reset returns to, if the run has left them and no seed gives them."""
    now, start = timeline.state, again(timeline)
    same_shape = start.problem.network.sizes == now.problem.network.sizes
    usual = np.array_equal(start.weights, State.start(start.problem).weights)
    return timeline.origin.weights if now.progress.steps and same_shape and not usual else None


def _fresh(
    chapter: str, data: Dataset, preset: str | None, model: Model, training: Training
) -> State:
    # A perceptron learns at any scale, and courses run it on presets as they stand.
    scaling = needs_scaling(data) and not (preset and chapter == "perceptron")
    model, training = replace(model, scaling=scaling), replace(training, surface=Training.surface)
    return State.start(suited(data, model, training))
