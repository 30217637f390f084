"""Backpropagation with this step's numbers in it: the whole step in brief, or one phase in full."""

from collections.abc import Callable
from functools import partial

from markupsafe import Markup

from simulator.core.analysis.chain import Chain
from simulator.core.arrays import Vector
from simulator.core.optimisers import OPTIMISERS
from simulator.core.problem import Problem
from simulator.session.frame import Frame
from simulator.session.parts import Phase, phases
from simulator.ui.html import Content, command, join, tag
from simulator.ui.numbers import number, subscript, vector
from simulator.ui.views.backprop.lines import (
    Lines,
    delta_rule,
    function_name,
    function_note,
    is_plain,
    slope_rule,
)
from simulator.ui.views.names import layer_name, neuron_name
from simulator.ui.views.working import result, stage

_MOST_TERMS = 120  # In one phase. Past this, each neuron's own working has them.
_IN_BRIEF = 6  # Numbers on a line of the whole step.


def network_working(frame: Frame, opened: Phase | None = None, *, links: bool = False) -> Markup:
    """With `links`, each phase's name is a button that sends `read_phase`."""
    phase = opened or frame.phase
    lines = Lines(frame, Chain(frame.trace, frame.sample)) if frame.trace else None
    if not (phase and lines):
        return tag(
            "div.whole-step", (_brief(frame, each, lines, links) for each in phases(frame.state))
        )
    body = _DETAILS[phase.name](lines, phase.layer)
    return join(
        _strip(frame, phase, links),
        tag("div.one-phase", stage(frame, phase, *heading(frame.problem, phase), body)),
    )


def heading(problem: Problem, phase: Phase) -> tuple[str, str]:
    """A phase's title and its formula."""
    layer = layer_name(problem, phase.layer)
    if phase.name == "forward":
        letter = neuron_name(problem, phase.layer + 1, 0)[0]
        squash = function_name(problem, phase.layer)
        source = neuron_name(problem, phase.layer, 0)[0] if phase.layer else "x"
        total = f"b + Σ w{source}"
        return f"Forward: {layer}", f"{letter} = " + (f"{squash}({total})" if squash else total)
    if phase.name == "delta":
        return f"Back: {layer}", delta_rule(problem, phase.layer)
    optimiser = OPTIMISERS[problem.training.optimiser]
    return {
        "input": ("Present", "inputs x, target d"),
        "error": ("Error", "e = d − y"),
        "change": ("Change", "Δw = µ δ x" if is_plain(problem) else optimiser.formula),
        "update": ("Update", "w ← w + Δw"),
    }[phase.name]


def _opens(phase: Phase, title: str) -> dict[str, str]:
    do = command("read_phase", name=phase.name, layer=phase.layer)
    return {"type": "button", "data_do": do, "aria_label": f"{title}, in full"}


def _brief(frame: Frame, phase: Phase, lines: Lines | None, links: bool) -> Markup:
    title, rule = heading(frame.problem, phase)
    if links and lines and frame.shows(phase):
        title = tag("button.link", title, **_opens(phase, title))
    summary = tag("p", _summary(lines, phase)) if lines else None
    return stage(frame, phase, title, rule, summary, meaning=_meaning(frame.problem, phase))


def _meaning(problem: Problem, phase: Phase) -> str:
    """What a layer's phase does, in words that explain its formula's symbols."""
    last = phase.layer == len(problem.model.hidden)
    if phase.name == "forward":
        if not phase.layer:
            return "Inputs times weights w, plus a bias b, make a sum v."
        return "The same again gives the answer y." if last else "The same, on the layer before."
    if phase.name == "delta":
        if last:
            return "δ (delta) is its share of the blame; f′ is its slope."
        return "The blame flows back through the weights."
    return ""


def _summary(lines: Lines, phase: Phase) -> Content:
    chain, layer = lines.chain, phase.layer

    def shown(values: Vector) -> Markup:
        text = ", ".join(map(lines.number, values[:_IN_BRIEF])) + ", …" * (len(values) > _IN_BRIEF)
        return result(text if len(values) == 1 else f"({text})")

    if phase.name == "input":
        return ["x = ", shown(chain.inputs(0)[1:]), ",  d = ", shown(chain.targets)]
    if phase.name in {"forward", "delta"}:
        return shown((chain.outputs if phase.name == "forward" else chain.deltas)(layer))
    if phase.name == "error":
        return [shown(chain.errors), ",  loss E = ", lines.result(chain.loss)]
    change = lines.trace.change
    if phase.name == "change":
        return ["the largest is ", lines.result(change[abs(change).argmax()])]
    return f"{(change != 0).sum():,} of {lines.trace.before.parameters:,} weights and biases moved"


def _strip(frame: Frame, now: Phase, links: bool) -> Markup:
    """The phases in a row, as far as they have got."""
    problem = frame.problem

    def chip(phase: Phase) -> Markup:
        letter = neuron_name(problem, phase.layer + 1, 0)[0]
        short = {"input": "x", "forward": letter, "error": "e", "change": "Δw", "update": "w"}
        text = short.get(phase.name) or ["δ", tag("sub", letter)]
        title, reached = heading(problem, phase)[0], frame.shows(phase)
        if not (links and reached):
            return tag(
                "span" + ".now" * (phase == now) + ".waiting" * (not reached), text, title=title
            )
        kind = "button" + ".now" * (phase == now)
        return tag(kind, text, title=title, **_opens(phase, title))

    whole = tag("button.all", "Whole step", type="button", data_do=command("read_phase"))
    chips = map(chip, phases(frame.state))
    return tag("div.phases", chips, whole if links and not frame.phase else None)


def _each(lines: Lines, layer: int, label: str, line: Callable[[int], Content]) -> Markup:
    """A line for each neuron of a layer. `label` has a {} for its name."""
    rows = range(lines.chain.network.sizes[layer + 1])
    return tag(
        "dl.lines",
        ([tag("dt", label.format(lines.name(layer, row))), tag("dd", line(row))] for row in rows),
    )


def _is_small(lines: Lines, layer: int) -> bool:
    rows, columns = lines.chain.network.shapes[layer]
    return rows * columns <= _MOST_TERMS


def _input(lines: Lines, _: int) -> Content:
    problem, targets = lines.problem, lines.chain.targets
    wanted = lines.number(targets[0]) if len(targets) == 1 else vector(targets, lines.digits)
    notes = [
        "The inputs go in, and the target d is what should come out.",
        "They are scaled to mean 0 and spread 1, so they differ from the plane's own units."
        if problem.input_scale
        else "",
    ]
    return [
        tag("p", result(lines.received(0))),
        tag("p", "d = ", result(wanted)),
        tag("p.note", " ".join(notes)),
    ]


def _forward(lines: Lines, layer: int) -> Content:
    small, squashes = _is_small(lines, layer), function_name(lines.problem, layer)

    def line(row: int) -> Content:
        total = f"{squashes}({lines.sum(layer, row)})" if squashes else lines.sum(layer, row)
        return [
            f"{total} " if small else None,
            tag("span.then", "= " * small, lines.output(layer, row)),
        ]

    return [
        tag("p.given", "from ", lines.received(layer)) if small else None,
        _each(lines, layer, "{} =", line),
        function_note(lines.problem, layer),
        tag(
            "p.note",
            "Each sum v starts with the bias b." if small else "Click a neuron to see its sum.",
        ),
    ]


def _error(lines: Lines, _: int) -> Content:
    chain, training = lines.chain, lines.problem.training
    several = len(chain.errors) > 1
    errors = (
        tag("p", f"e{subscript(row + 1) * several} = ", lines.error(row))
        for row in range(len(chain.errors))
    )
    y, d = chain.outputs(chain.last), chain.targets
    if training.loss == "squared":
        rule, terms = (
            "½ Σ e²",
            "½·(" + " + ".join(f"{lines.factor(e)}²" for e in chain.errors) + ")",
        )
    else:
        parts = [(dk, lines.number(yk)) for dk, yk in zip(d, y, strict=True)]
        rule = "−Σ d ln y"
        if lines.problem.model.output != "softmax":
            rule = "−Σ (d ln y + (1 − d) ln(1 − y))"
            parts += [(1 - dk, f"1 − {yk}") for dk, yk in parts]
        terms = " ".join(f"−\u00a0{lines.number(dk)}·ln({yk})" for dk, yk in parts if dk)
    before, added = chain.cycle_error
    emax = training.stop_error
    return [
        errors,
        tag("h4", "This point's loss", tag("span.rule", f"E = {rule}")),
        tag("p", f"E = {terms} = ", lines.result(chain.loss)),
        tag("h4", "Cycle error so far"),
        tag(
            "p", f"{lines.number(before)} + {lines.number(added)} = ", lines.result(before + added)
        ),
        tag(
            "p.note",
            "It starts each epoch at 0, and adds every point's ½Σe² before the update.",
            None
            if emax is None
            else f" Training stops when it ends under Emax = {number(emax, 6)}.",
        ),
    ]


def _delta(lines: Lines, layer: int) -> Content:
    chain, problem, name = lines.chain, lines.problem, lines.name(layer, 0)[0]
    rule, small = delta_rule(problem, layer), layer == chain.last or _is_small(lines, layer + 1)
    if rule == "δ = e":
        why = "With this output and loss, a delta is just the error."
    elif "f′" not in rule:
        why = (
            f"Each softmax output depends on every sum. Σ ey = {lines.number(chain.shared_error)}."
        )
    else:
        why = f"The slope f′(v) is {slope_rule(problem, layer, name)}."
    if layer < chain.last:
        why += " Σ δw takes each delta of the next layer times the weight to it, before any change."
    return [
        _each(lines, layer, "δ({}) =", lambda row: lines.delta(layer, row, in_full=small)),
        tag("p.note", f"A delta is −∂E/∂v: how fast the loss falls as the sum v rises. {why}"),
    ]


def _by_layer(lines: Lines, line: Callable[[int, int], Content]) -> Content:
    if lines.chain.network.size > 2 * _MOST_TERMS:
        return tag(
            "p", f"There are {lines.chain.network.size:,} weights. Click a neuron to see its own."
        )
    order = {"learned": "The bias comes first.", "frozen": "The biases are frozen, and left out."}
    blocks = (
        _each(lines, layer, "to {}:", partial(line, layer)) for layer in range(lines.chain.last + 1)
    )
    return [blocks, tag("p.note", order.get(lines.problem.model.bias))]


def _change(lines: Lines, _: int) -> Content:
    note = (
        "The rate, times the neuron's delta, times each input."
        if is_plain(lines.problem)
        else "g is −δx taken over the batch, plus any penalty. Click a weight to follow it through."
    )
    return [tag("p.given", note), _by_layer(lines, lines.changes)]


def _update(lines: Lines, _: int) -> Content:
    skip = int(lines.problem.model.bias != "learned")

    def line(layer: int, row: int) -> Content:
        old, new = (
            state.layers[layer][row, skip:] for state in (lines.trace.before, lines.trace.after)
        )
        return [
            f"{vector(old, lines.digits)} ",
            tag("span.then", "→ ", result(vector(new, lines.digits))),
        ]

    return _by_layer(lines, line)


_DETAILS: dict[str, Callable[[Lines, int], Content]] = {
    "input": _input,
    "forward": _forward,
    "error": _error,
    "delta": _delta,
    "change": _change,
    "update": _update,
}
