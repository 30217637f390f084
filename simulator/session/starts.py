"""Where a run begins: on new data, in a newly opened chapter, or after Reset."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any, TypeVar

import numpy as np

from simulator.core.arrays import Vector
from simulator.core.data.dataset import Dataset
from simulator.core.declaration import within_section
from simulator.core.learning.table_settings import KEYS, ORDER, RATE, SCALING, for_table
from simulator.core.learning.timeline import Timeline
from simulator.core.model.changes import suited, with_settings
from simulator.core.model.problem import Problem
from simulator.core.model.settings import Model, Training
from simulator.core.model.state import Progress, State
from simulator.scenario.chapters import CHAPTERS

Section = TypeVar("Section")


def rebased(own: Section, chapter: str, old: str | None, new: str | None) -> Section:
    """From one preset's defaults to another's. Settings that the student has moved stay moved."""
    section: Any = type(own)
    name = section.__name__.lower()
    usual = vars(section(**CHAPTERS[chapter].section(name, old)))
    moved = {key: value for key, value in vars(own).items() if value != usual[key]}
    result: Section = section(**CHAPTERS[chapter].section(name, new) | moved)
    return result


def opening(
    chapter: str, data: Dataset, preset: str | None, changes: Mapping[str, Any] | None = None
) -> State:
    """A chapter's own defaults on these points, with any `changes`."""
    start = State.start(_suiting(chapter, data, preset, *_usual(chapter, preset)))
    return State.start(with_settings(start, dict(changes)).problem) if changes else start


def on_other_data(
    chapter: str, old: Problem, was: str | None, data: Dataset, preset: str | None
) -> State:
    """`was` and `preset` name the presets that the old and the new data come from, if any."""
    if preset and preset == was:
        return State.start(suited(data, old.model, old.training))
    if old.objective.rate:  # That rate came with a classic surface, which is being left.
        old = replace(old, training=replace(old.training, rate=_usual(chapter, was)[1].rate))
    given = _given(chapter, old, was)
    usual = {k: v for k, v in _following(*_usual(chapter, was)).items() if k not in given}
    model, training = _with(old.model, old.training, usual)
    model, training = rebased(model, chapter, was, preset), rebased(training, chapter, was, preset)
    if data.classes and not old.data.classes:
        model = replace(model, output=CHAPTERS[chapter].section("model", preset)["output"])
    return State.start(_suiting(chapter, data, preset, model, training, given))


def usual_rate(chapter: str, problem: Problem, is_preset: bool) -> float:
    """The chapter's own, unless that would be unstable on a table."""
    usual = replace(problem, training=replace(problem.training, rate=_usual(chapter, None)[1].rate))
    return (usual if is_preset else for_table(usual, [SCALING, ORDER])).training.rate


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


def _usual(chapter: str, preset: str | None) -> tuple[Model, Training]:
    model, training = (
        CHAPTERS[chapter].section(section, preset) for section in ("model", "training")
    )
    return Model(**model), Training(**training)


def _given(chapter: str, old: Problem, was: str | None) -> list[str]:
    """Of the settings that follow the points, those that the student has moved."""
    now, usual = _following(old.model, old.training), _following(*_usual(chapter, was))
    chosen = _suiting(chapter, old.data, was, *_with(old.model, old.training, usual))
    for_points = _following(chosen.model, chosen.training)
    return [key for key in KEYS if now[key] not in (usual[key], for_points[key])]


def _following(model: Model, training: Training) -> dict[str, Any]:
    return {SCALING: model.scaling, ORDER: training.order, RATE: training.rate}


def _with(model: Model, training: Training, values: dict[str, Any]) -> tuple[Model, Training]:
    return (
        replace(model, **within_section("model", values)),
        replace(training, **within_section("training", values)),
    )


def _suiting(
    chapter: str,
    data: Dataset,
    preset: str | None,
    model: Model,
    training: Training,
    given: Collection[str] = (),
) -> Problem:
    """A preset's settings were measured beforehand. A table's are worked out from its rows."""
    training = replace(training, surface=Training.surface)
    if preset:
        return suited(data, replace(model, scaling=CHAPTERS[chapter].scales_preset(data)), training)
    if _usual(chapter, None)[1].batch == "all":  # Such a chapter has no order to choose.
        given = [*given, ORDER]
    return for_table(suited(data, model, training), given)
