"""Setting one update as an exercise."""

from simulator.core.prediction.exercise import LARGEST_BY_HAND, MOST_DIGITS, Exercise
from simulator.core.prediction.neurons import ask_about_neurons
from simulator.core.prediction.weights import ask_on_surface
from simulator.core.trace import Trace


def pose(trace: Trace, digits: int) -> Exercise | None:
    """With more decimals where these could not settle a threshold. None if the numbers are huge."""
    shown = trace.before.weights, trace.after.weights, trace.downhill, trace.targets, trace.errors
    if not all((abs(values) < LARGEST_BY_HAND).all() for values in (*shown, *trace.inputs)):
        return None
    exercise = Exercise(trace, digits)
    (ask_on_surface if exercise.problem.on_surface else ask_about_neurons)(exercise)
    return pose(trace, digits + 1) if exercise.in_doubt and digits < MOST_DIGITS else exercise
