"""Backpropagation with this step's numbers in it."""

from markupsafe import Markup

from simulator.session.frame import Frame
from simulator.session.parts import Phase, phases
from simulator.ui.html import Content, join, tag
from simulator.ui.numbers import vector
from simulator.ui.views.working import result, stage


def network_working(frame: Frame) -> Markup:
    return join(stage(frame, phase, *_stage(frame, phase)) for phase in phases(frame.state))


def _stage(frame: Frame, phase: Phase) -> tuple[str, str, Content]:
    last = phase.layer == len(frame.problem.network.shapes) - 1
    layer = "output" if last else f"layer {phase.layer + 1}"
    title, rule = {
        "input": ("Present", "x, target d"),
        "forward": (f"Forward, {layer}", "y = f(w·x)"),
        "error": ("Compare", "e = d − y"),
        "delta": (f"Back, {layer}", "δ = e f′(v)" if last else "δ = f′(v) Σ δ w"),
        "change": ("Change", "Δw = µ δ x"),
        "update": ("Update", "w ← w + Δw"),
    }[phase.name]
    trace, k = frame.trace, frame.sample
    if not trace:
        return title, rule, None
    values = {
        "input": trace.inputs[0][1:, k],
        "forward": trace.outputs[:, k] if last else trace.inputs[phase.layer + 1][1:, k],
        "error": trace.errors[:, k],
        "delta": trace.deltas[phase.layer][:, k],
        "change": trace.change[:8],
        "update": trace.after.weights[:8],
    }[phase.name]
    return title, rule, tag("p", result(vector(values, frame.view.digits)))
