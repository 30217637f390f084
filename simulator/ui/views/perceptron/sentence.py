"""The perceptron's sentence, where it has more to say than the usual one."""

from simulator.session.frame import Frame
from simulator.ui.views import sentences
from simulator.ui.views.perceptron.theorem import why_inseparable


def sentence(frame: Frame) -> str:
    state, progress = frame.state, frame.state.progress
    if progress.chosen is not None and not frame.part:
        return f"Point {progress.chosen + 1:,} comes next, out of turn. Press Step."
    usual = sentences.sentence(frame)
    if sentences.trouble(frame) or frame.phase:
        return usual
    running = progress.status == "running"
    if why := why_inseparable(frame):
        if not running or (frame.trace and not frame.playing):
            return f"Not separable: {why}. {usual}"
        return f"Not separable: {why}. The rule will never settle; Theorem says why."
    if not running or frame.part:
        return usual
    if not state.weights.any():
        return "Every weight is zero, so there is no line yet. The first mistake makes one."
    if not frame.trace and state.train and state.train.mistakes == 0:
        return "These weights get every point right, so the rule has nothing to change."
    return usual
