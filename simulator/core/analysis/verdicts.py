"""What may be said of a run that descends. docs/reference/mathematics.md lists every claim.

Only `has_converged` speaks of the future, and only where that can be proved. The rest describe.
A claim that needs a part of the run which is no longer on record is not made.
"""

from bisect import bisect_right
from dataclasses import dataclass

import numpy as np

from simulator.core.analysis.bowl import is_linear, rate_limits
from simulator.core.analysis.next_step import next_step
from simulator.core.analysis.optimum import baseline, is_optimal, least_height
from simulator.core.filter.signals import Filter
from simulator.core.learning.timeline import Timeline
from simulator.core.learning.trace import Trace
from simulator.core.model.state import State

FLAT = 0.01  # A flat curve keeps within this share of its present height,
_LATELY, _FEWEST_EPOCHS = 0.4, 5  # over this last share of the run, and so many epochs at least.
_FEWEST_SAMPLES = 5  # Samples of the curve that must agree, since any one may be a blip.
_NEAR = 1e-3  # The longest Newton step from a place that counts as the flat point itself.
_ON_TARGET = 0.02
_WITHERED = 0.1
_HUGE_WEIGHT, _HUGE_LOSS = 1e4, 1e6  # The second is in baselines.
_ASTRAY = 3  # Times the length of the best taps.


@dataclass(frozen=True)
class Overfitting:
    since: float | None  # The epoch of the lowest test loss, if the record goes back far enough.


def has_converged(state: State) -> bool:
    """At the least possible error, under a rule whose steps cannot raise the error again."""
    problem, training = state.problem, state.problem.training
    if problem.steps_per_epoch > 1 or not is_optimal(state):
        return False
    if not problem.optimiser.has_rate:
        return is_linear(problem)
    limits = rate_limits(state)
    rates = training.rate_in(state.progress.epochs), training.final_rate or 0
    return limits is not None and limits.regime(max(rates)) < 2


def flat_epochs(timeline: Timeline) -> int:
    """For how many epochs the learning curve has been flat; 0 if it is not. It may fall again."""
    now, edit = timeline.state, last_edit(timeline)
    if not now.problem.rule.descends or not now.train:
        return 0
    # The start of a record that has lost its past is no edit: the span stays that of the whole run.
    begun = edit.epoch if _is_on_record(timeline) else 0
    epochs = int(_LATELY * (now.epoch - begun))
    run = _since_last_edit(timeline)
    first = bisect_right(run, now.epoch - epochs, key=lambda state: state.epoch) - 1
    if epochs < _FEWEST_EPOCHS or first < 0 or len(run) - first < _FEWEST_SAMPLES:
        return 0
    loss = now.train.loss
    flat = all(each.train and abs(each.train.loss - loss) <= FLAT * loss for each in run[first:])
    return epochs * flat


def overfitting(timeline: Timeline) -> Overfitting | None:
    now, best = timeline.state, overfitted_since(_since_last_edit(timeline))
    if not (best and best.test and best.train and now.test and now.train):
        return None
    if now.test.loss <= best.test.loss or now.train.loss >= best.train.loss:
        return None
    return Overfitting(best.epoch if _is_on_record(timeline) else None)


def overfitted_since(run: list[State]) -> State | None:
    """The state with the lowest test loss, if since then training alone has clearly improved."""
    scored = [
        (state.test.loss, state.train.loss, state) for state in run if state.test and state.train
    ]
    if len(scored) < 2 * _FEWEST_SAMPLES:
        return None
    test, train, best = min(scored, key=lambda scores: scores[0])
    worse = max(1.15 * test, test + 0.05 * baseline(best.problem))
    apart = all(later > worse and fit < 0.9 * train for later, fit, _ in scored[-_FEWEST_SAMPLES:])
    return best if apart else None


def level_ground(state: State) -> str | None:
    """What kind of place this is, if the gradient is zero here and H is quick to find.

    minimum, local minimum, trough (of equally good minima), saddle or maximum; fitted, if every
    output is all but on target; plateau; shallow, if the bottom is known to be elsewhere; and
    undecided, where the curvature cannot tell.
    """
    ahead = next_step(state)
    if not (ahead.is_quick and ahead.is_level):
        return None
    if is_linear(state.problem) and least_height(state) is not None:
        if not is_optimal(state):
            return "shallow"
        return "minimum" if ahead.eigenvalues[0] > 0 else "trough"
    known = state.problem.objective.known_hessian(state.weights)
    if known is not None and not np.isfinite(known).all():  # A corner of a typed surface.
        return "undecided"
    if ahead.shape == "plateau":
        fits = state.problem.objective.has_points and _is_on_target(state)
        return "fitted" if fits else "plateau"
    if ahead.shape == "trough" or ahead.distance_to_flat_point > _NEAR:
        return "undecided"
    if ahead.shape == "bowl":
        is_lowest = least_height(state) is None or is_optimal(state)
        return "minimum" if is_lowest else "local minimum"
    return "maximum" if ahead.eigenvalues[-1] < 0 else "saddle"


def has_learned_nothing(state: State) -> bool:
    """Whether the loss is as good as that of always answering the mean, or worse."""
    return bool(state.train and state.train.loss > (1 - 2 * FLAT) * baseline(state.problem))


def has_withered(state: State) -> bool:
    """Whether one layer of several has only weights too small to pass much gradient back."""
    layers = state.layers
    return len(layers) > 1 and any(abs(layer[:, 1:]).max() < _WITHERED for layer in layers)


def has_blown_up(state: State) -> bool:
    if not (state.train and state.progress.steps and abs(state.weights).max() > _HUGE_WEIGHT):
        return False
    return not state.train.loss < _HUGE_LOSS * baseline(state.problem)


def has_twin_neurons(state: State) -> bool:
    """Whether the first hidden neurons have zero weights, and nothing else to tell them apart."""
    if not state.problem.model.hidden or state.problem.dropout:
        return False
    into, out_of, *_ = state.layers
    alike = (into == into[0]).all() and (out_of[:, 1:] == out_of[:, 1:2]).all()
    return bool(len(into) > 1 and alike and not into[:, 1:].any() and state.kept.all())


def moved_towards_target(trace: Trace) -> bool:
    """For one neuron and one point. Momentum or a penalty can outweigh that point's pull."""
    return bool(trace.change @ trace.inputs[0][:, 0] * trace.errors[0, 0] > 0)


def taps_are_astray(state: State, signals: Filter, system: int) -> bool:
    """Whether a filter's taps are much further from the best ones than any start or change is."""
    best = signals.wiener[0]
    longest = np.linalg.norm(best, axis=1).max()
    return bool(np.linalg.norm(state.weights[1:] - best[system]) > _ASTRAY * longest)


def last_edit(timeline: Timeline) -> State:
    """Or the start. What the run did before it says nothing about the present settings."""
    edits = timeline.edits
    return edits[bisect_right(edits, timeline.tick, key=lambda edit: edit.progress.tick) - 1]


def was_just_edited(timeline: Timeline) -> bool:
    edit = last_edit(timeline)
    return edit is not timeline.edits[0] and edit.progress.tick == timeline.tick


def _is_on_record(timeline: Timeline) -> bool:
    """Whether the record goes back as far as the last edit, or the start."""
    edit = last_edit(timeline)
    return edit is not timeline.edits[0] or not edit.progress.steps


def _since_last_edit(timeline: Timeline) -> list[State]:
    first, last = last_edit(timeline).progress.tick, timeline.tick
    return [sample for sample in timeline.samples if first <= sample.progress.tick <= last]


def _is_on_target(state: State) -> bool:
    train = state.problem.train
    return bool(abs(train.targets - state.outputs(train)).max() < _ON_TARGET)
