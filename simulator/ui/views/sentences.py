"""One plain sentence on what just happened, and the running totals beside it."""

import math

import numpy as np

from simulator.core.analysis.line import crossing, draws_lines, in_data_units
from simulator.core.analysis.optimum import CLOSE, height, least_height, least_loss
from simulator.core.analysis.verdicts import (
    flat_epochs,
    has_blown_up,
    has_converged,
    has_twin_neurons,
    moved_towards_target,
    was_just_edited,
)
from simulator.core.code import codes_of
from simulator.core.learning.optimisers import OPTIMISERS
from simulator.core.learning.rule_table import RULES
from simulator.core.learning.trace import Trace
from simulator.core.model.settings import Training
from simulator.core.model.state import LARGEST_WEIGHT, Score, State
from simulator.session.frame import Frame
from simulator.session.phases import Phase, adds_up
from simulator.ui.html import tag
from simulator.ui.notation import verbatim
from simulator.ui.numbers import counted, number, percent, power_of_ten, vector
from simulator.ui.views.images.subject import image_name
from simulator.ui.views.kinds import kind_of
from simulator.ui.views.solving import solved_sentence
from simulator.ui.views.threshold import offset_noun, uses_threshold
from simulator.ui.views.working import as_trained

_LIMIT = power_of_ten(round(math.log10(LARGEST_WEIGHT)))
_CARRIES_ON = "The next step carries on from these weights."
OUT_OF_RANGE = f"The best weights for these points are beyond {_LIMIT}. Turn on Scale inputs."
_FEW_ENOUGH_TO_MEND = 1000  # Among more points, two on one spot are only noise.


def sentence(frame: Frame) -> str:
    return trouble(frame) or ending(frame) or step_sentence(frame)


def opening(text: str) -> str:
    """The first sentence of a chapter. Its way to Lessons is hidden wherever that button is."""
    way = tag("span.to-lessons", " New to this? Try Lessons, at the top.", data_part="lessons")
    return tag("span", text, way)


def penalties(training: Training) -> str:
    """Those in force, such as `L2 penalty of 0.3`."""
    sizes = {"L1": training.l1, "L2": training.l2}
    return " and ".join(f"{name} penalty of {size:g}" for name, size in sizes.items() if size)


def trouble(frame: Frame) -> str | None:
    """What is wrong with the run or its points, and what to do about it."""
    problem, data = frame.problem, frame.data
    if problem.obstacle:
        return problem.obstacle
    if frame.state.progress.status == "diverged":
        return divergence(frame)
    if not problem.objective.has_points or not data.classes or frame.phase:
        return None
    # A lone point is a textbook's worked example, or the first of many.
    if len(problem.train) > 1 and np.ptp(problem.train.labels) == 0:
        only = verbatim(data.class_name(int(problem.train.labels[0])))
        return (
            f"Every {training_point(frame)} is in one class, {only}, so there is nothing to "
            "separate. Add another."
        )
    if data.image_side and data.clash is not None:
        return f"{image_name(data, data.clash)} is there in two classes. Undo, or remove one."
    if len(data) <= _FEW_ENOUGH_TO_MEND and data.clash is not None:
        return (
            f"Two classes share the same spot, {vector(data.inputs[data.clash], 2)}, so no "
            "boundary can get both right. Move or erase one."
        )
    if has_twin_neurons(frame.state):
        return (
            "These hidden neurons all start at zero, so they get the same changes and stay alike. "
            "Choose a random start."
        )
    return None


def divergence(frame: Frame) -> str:
    training = frame.problem.training
    if frame.problem.rule.solves:
        return OUT_OF_RANGE
    summed = training.reduction == "sum" and frame.problem.batch_size > 1
    cure = "Lower the rate" + ", or take the batch's mean" * summed
    if OPTIMISERS[training.optimiser].solves:
        cure = "Add damping"
    elif not frame.problem.has_rate:
        cure = "Choose another optimiser"
    elif codes_of(frame.problem.model, training):
        cure = "Check your code or lower the rate"
    if frame.problem.objective.is_typed:
        return (
            f"Diverged: the next step would pass {_LIMIT}, or land where E or its slope is "
            f"undefined or too large. If there is a bottom to find, {cure.lower()} and press Reset."
        )
    return f"Diverged: the weights were about to pass {_LIMIT}. {cure}, then press Reset."


def training_point(frame: Frame) -> str:
    """Its name in a claim that need not hold of the test points."""
    return "training point" if len(frame.problem.test) else "point"


def ending(frame: Frame, unit: str = "epoch") -> str | None:
    progress, training = frame.state.progress, frame.problem.training
    if frame.part or progress.status == "running":
        return None
    if RULES[training.rule].solves:
        return "Converged in one step: no other weights have a smaller squared error."
    if progress.status == "converged":
        updates = counted(progress.updates, "update")
        return f"Converged: no {training_point(frame)} is wrong, after {updates}."
    return stop_met(frame) or (
        f"Stopped at {unit} {progress.epochs:,}, as asked. Play goes on from here."
    )


def stop_met(frame: Frame) -> str | None:
    """Which stop has ended the run, if it was not the count of epochs."""
    return below_emax(frame) or _few_enough_wrong(frame)


def _few_enough_wrong(frame: Frame) -> str | None:
    state, training = frame.state, frame.problem.training
    if state.progress.status != "stopped" or training.stop_wrong is None or not state.train:
        return None
    wrong, rows = state.train.mistakes, state.train.rows
    if not training.few_enough_wrong(wrong, rows):
        return None
    return (
        f"Stopped: {wrong:,} of {counted(rows, training_point(frame))} wrong, "
        f"within the {100 * training.stop_wrong:g}% that you allowed."
    )


def below_emax(frame: Frame) -> str | None:
    """If Emax has stopped the run. The two numbers get as many decimals as tell them apart."""
    progress, emax = frame.state.progress, frame.problem.training.stop_error
    error = progress.last_cycle_error
    if progress.status != "stopped" or error is None or emax is None or error >= emax:
        return None
    digits = next((n for n in range(4, 17) if number(error, n) != number(emax, n)), 17)
    return (
        f"Stopped: the cycle error, {number(error, digits)}, is below "
        f"Emax = {number(emax, digits + 4)}."
    )


def settled(frame: Frame) -> str | None:
    """That the run has converged; or else that its curve is flat, which promises nothing."""
    state, held = frame.state, penalties(frame.problem.training)
    if has_converged(state):
        return _converged(state, held)
    if not (epochs := flat_epochs(frame.timeline)):
        return None
    least = None if held else least_loss(state)
    best = "" if least is None else f" The least possible loss is {number(least, 4, fixed=True)}."
    return f"{flat_curve(epochs, held)}.{best}"


def flat_curve(epochs: int, held: str) -> str:
    return f"The curve has been flat for {epochs:,} epochs" + f" under the {held}" * bool(held)


def _converged(state: State, held: str) -> str:
    is_close = height(state) <= (1 + CLOSE) * (least_height(state) or 0)
    where = f"within {100 * CLOSE:g}% of" if is_close else "all but at"
    if held:
        return f"Converged: with its {held}, the error is {where} the least possible."
    return f"Converged: the loss is {where} the least possible, so more epochs will change little."


def step_sentence(frame: Frame) -> str:
    trace = frame.trace
    if frame.rushing:
        return settled(frame) or "Training. Pause to read a single step."
    if not trace:
        if has_blown_up(frame.state):
            return "The weights are huge. Press Reset to try these settings from the start."
        if was_just_edited(frame.timeline):
            return f"Changed. {_CARRIES_ON}"
        if frame.state.progress.tick:  # As after a link, or a jump along the curve.
            return settled(frame) or _CARRIES_ON
        return opening(frame.invitation or "Press Step or Play.")
    if not adds_up(trace.before):
        return (None if frame.part else settled(frame)) or solved_sentence(frame, trace)
    if frame.phase and frame.part:
        return _phase_sentence(frame, frame.phase)
    if frame.part:
        return (
            f"Point {frame.part:,} of {len(trace.rows):,} adds its change to the total. "
            f"The {'boundary waits' if kind_of(frame).is_plane else 'weights wait'} for the rest "
            "of the batch."
        )
    if verdict := settled(frame):
        return verdict
    frame = as_trained(frame)
    if len(trace.rows) > 1:
        whose = "" if len(trace.rows) == len(frame.problem.train) else " of this batch"
        everyone = f"All {len(trace.rows):,} points{whose} are in"
        if not trace.change.any():
            why = "Their changes add up to nothing" if trace.rate else "The rate is 0"
            return f"{everyone}. {why}, so the weights stay."
        if not (optimiser := frame.problem.optimiser).is_plain:
            return f"{everyone}, and {optimiser.label} turns their gradient into one move."
        how = "mean" if frame.problem.training.reduction == "mean" else "sum"
        return f"{everyone}, so the weights move once, by the {how} of their changes."
    return _sample_sentence(frame, trace)


def totals(frame: Frame) -> list[tuple[str, str]]:
    """Names and values for the line of running totals."""
    state = frame.state
    shown = [("epoch", f"{state.progress.epochs:,}"), ("updates", f"{state.progress.updates:,}")]
    if state.train and not frame.problem.rule.corrects_mistakes:
        shown.append(("loss", number(state.train.loss, 4, fixed=True)))
    for name, score in (("training", state.train), ("test", state.test)):
        if score and score.mistakes is not None:
            shown.append((f"{name} wrong" if state.test else "wrong", _wrong(score)))
        elif score and name == "test":
            shown.append(("test loss", number(score.loss, 4, fixed=True)))
    return shown


def _wrong(score: Score) -> str:
    return f"{score.mistakes:,} of {score.rows:,} ({percent((score.mistakes or 0) / score.rows)})"


def _sample_sentence(frame: Frame, trace: Trace) -> str:
    error, digits = trace.errors[:, 0], frame.view.digits
    if error.any() and not trace.change.any():
        why = "this point moves no weight that may learn" if trace.rate else "the rate is 0"
        return f"There is an error, but {why}, so nothing changes."
    if frame.problem.rule.corrects_mistakes:
        return _perceptron_sentence(frame, trace)
    if len(error) > 1:
        return (
            f"The outputs missed by up to {number(abs(error).max(), digits)}, and each weight "
            "moves by its share of the blame."
        )
    if not error[0]:
        return "The output hit its target exactly, so there is no error to learn from."
    miss = f"The output was {number(abs(error[0]), digits)} too {'low' if error[0] > 0 else 'high'}"
    if frame.problem.model.hidden:
        return f"{miss}. The error flows back, and each weight moves by its share of the blame."
    if not moved_towards_target(trace):
        return f"{miss}, but earlier changes or the penalty outweigh this point's pull."
    return (
        f"{miss}, so the weights move to {'raise' if error[0] > 0 else 'lower'} it at this point."
    )


def _perceptron_sentence(frame: Frame, trace: Trace) -> str:
    if trace.before.problem.data.image_side:
        return _image_sentence(trace)
    if not trace.errors.any():
        return "Already on the right side, so nothing changes."
    if len(trace.errors) > 1:
        return "The wrong unit won, so it turns away and the right one turns to the point."
    if not trace.change[1:].any():
        return f"Wrong answer. This point's inputs are 0, so only the {offset_noun(frame)} changes."
    if not kind_of(frame).is_plane:
        way = "added to" if trace.errors[0, 0] > 0 else "taken from"
        return f"Wrong answer, so a share of this row's inputs is {way} the weights."
    if not trace.before.weights[1:].any():
        return f"Wrong answer, so the point itself sets the weights{_first_line(trace.after)}."
    return "Wrong side, so the line turns towards the point."


def _image_sentence(trace: Trace) -> str:
    data, errors = trace.before.problem.data, trace.errors[:, 0]
    if not errors.any():
        return "The answer was right, so nothing changes."
    if len(errors) == 1:
        how = "added to" if errors[0] > 0 else "taken from"
        return f"Wrong answer, so a multiple of the image is {how} the weights."
    right, wrong = (verbatim(data.class_name(int(k))) for k in (errors.argmax(), errors.argmin()))
    return (
        f"It answered {wrong}, not {right}. So µ times the image is added to the weights for "
        f"{right}, and taken from those for {wrong}."
    )


def _first_line(state: State) -> str:
    problem = state.problem
    if not draws_lines(problem):
        return ""
    in_view = len(crossing(in_data_units(problem, state.weights), problem.data.extent))
    return ", and now there is a line" if in_view else ". Their line lies outside this view"


def _phase_sentence(frame: Frame, phase: Phase) -> str:
    layers = len(frame.problem.network.shapes)
    last = phase.layer == layers - 1
    who = "The output" if last else f"Each neuron in hidden layer {phase.layer + 1}"
    then = "holds the sum against θ" if uses_threshold(frame) else "passes on the result"
    shown = "outlined image" if frame.data.image_side else "ringed point"
    return {
        "input": f"The {shown} is presented, with the target that it should produce.",
        "forward": f"{who} weighs its inputs, adds them up and {then}.",
        "error": "The error is the target minus the output.",
        "delta": "The output's delta is its error, scaled by how much its sum can change it."
        if last
        else f"{who} takes its share of the next layer's deltas, through its outgoing weights.",
        "change": "Each change comes from an error and an input. Nothing moves yet.",
    }[phase.name]
