"""An update as an exercise: what is given, the boxes to fill in, and the marked answers."""

from collections.abc import Iterator, Sequence

from markupsafe import Markup

from simulator.core.activations import HIDDEN, THRESHOLDS
from simulator.core.prediction.exercise import Exercise, Neuron, Question
from simulator.core.prediction.marking import Mark
from simulator.core.surfaces import SURFACES
from simulator.ui.html import Content, command, table, tag
from simulator.ui.numbers import number, vector
from simulator.ui.views.names import neuron_name, source_names, weight_names

_EXTRAS = {"others": "others’ Σδx", "penalty": "penalty p", "last": "last Δw"}


def label(exercise: Exercise, question: Question) -> str:
    problem, neuron = exercise.trace.before.problem, question.neuron
    name = _name(exercise, neuron)
    if question.kind in {"weight", "gradient"}:
        weight = weight_names(problem)[question.source] if not problem.model.hidden else ""
        weight = weight or f"{source_names(problem, neuron.layer)[question.source]}→{name}"
        return f"new {weight}" if question.kind == "weight" else f"g of {weight}"
    delta = f"δ of {name}" if problem.model.hidden else "delta δ"
    names = {"sum": "sum v", "output": f"output {name}", "error": "error e", "delta": delta}
    return names[question.kind]


def asking(exercise: Exercise, key: str) -> Markup:
    """`key` changes with the exercise, so that the last one's answers leave the boxes."""
    boxes = (
        tag(
            "label.field",
            tag("span.caption", label(exercise, question)),
            tag("input", type="text", name=f"answer-{index}", autocomplete="off"),
        )
        for index, question in enumerate(exercise.questions)
    )
    on_surface = exercise.trace.before.problem.on_surface
    return tag(
        "form.prediction",
        _surface_givens(exercise) if on_surface else _givens(exercise),
        _extra_givens(exercise),
        tag("div.answers", boxes, tag("button.primary", "Check", type="submit")),
        tag("details", tag("summary", "Formulas"), tag("p.rule", "\n".join(_formulas(exercise)))),
        data_submit=command("check_prediction"),
        data_key=key,
    )


def marked(exercise: Exercise, marks: Sequence[Mark]) -> Markup:
    first = next((mark for mark in marks if mark.wrong), None)

    subtle = bool(exercise.trace.before.problem.model.hidden)  # Its changes are often tiny.

    def row(mark: Mark) -> list[Content]:
        verdict = "first slip" if mark is first else "wrong" if mark.wrong else "right"
        sign = tag("span.wrong", "✗ ", verdict) if mark.wrong else tag("span.right", "✓ ", verdict)
        return [
            label(exercise, mark.question),
            "–" if mark.typed is None else f"{mark.typed:.10g}".replace("-", "−"),
            number(mark.question.answer.value, exercise.digits + 2 * (subtle or mark is first)),
            None if mark.typed is None else sign,
        ]

    return table("marks", ["", "yours", "answer", ""], map(row, marks))


def _name(exercise: Exercise, neuron: Neuron) -> str:
    return neuron_name(exercise.trace.before.problem, neuron.layer + 1, neuron.index)


def _givens(exercise: Exercise) -> Iterator[Content]:
    trace, digits, output = exercise.trace, exercise.digits, exercise.neurons[-1]
    problem = trace.before.problem
    facts = [f"target d = {number(trace.targets[output.index, -1], digits)}", *_settings(exercise)]
    if len(trace.rows) > 1:
        facts.append(f"{problem.training.reduction} of N\u00a0=\u00a0{len(trace.rows):,}")
    if problem.model.bias == "frozen":
        facts.append("biases frozen")
    yield tag("p.facts", ", ".join(facts))
    yield from (_neuron_table(exercise, neuron) for neuron in exercise.neurons)
    sums, notes = trace.sums[-1][:, -1].tolist(), []
    del sums[output.index]
    if sums and problem.model.output in {*THRESHOLDS, "softmax"}:
        notes.append(f"The other outputs have v = {vector(sums, digits)}.")
    if exercise.output_delta is not None:
        notes.append(f"δ of {_name(exercise, output)} is {number(exercise.output_delta, digits)}.")
    if exercise.sent_back is not None:
        notes.append(f"Σδw from the other outputs is {number(exercise.sent_back, digits)}.")
    yield tag("p.note", " ".join(notes)) if notes else None


def _neuron_table(exercise: Exercise, neuron: Neuron) -> Markup:
    trace, digits = exercise.trace, exercise.digits
    problem, layer = trace.before.problem, neuron.layer
    inputs, weights = trace.inputs[layer][:, -1], trace.before.layers[layer][neuron.index]
    is_output = neuron is exercise.neurons[-1]
    unknown = exercise.neurons[0].index + 1 if is_output and problem.model.hidden else None
    names = source_names(problem, layer)
    activation = problem.model.output if is_output else problem.model.activation
    header: list[Content] = [tag("b", f"{_name(exercise, neuron)}: {activation}")]
    rows: list[list[Content]] = [
        ["input", *("?" if s == unknown else number(inputs[s], digits) for s in neuron.sources)],
        ["weight", *(number(weights[s], digits) for s in neuron.sources)],
    ]
    header += [names[s] for s in neuron.sources]
    if neuron.rest is not None:
        header.append("the rest")
        rows[0].append(tag("span.note", "add up to"))
        rows[1].append(number(neuron.rest, digits))
    return table("givens", header, rows)


def _surface_givens(exercise: Exercise) -> Iterator[Content]:
    before, digits = exercise.trace.before, exercise.digits
    training = before.problem.training
    formula = SURFACES[training.surface].formula
    facts = [f"w = {vector(before.weights[1:], digits)}", *_settings(exercise)]
    facts += [f"κ = {number(training.conditioning, 9)}"] * ("κ" in formula)
    facts += [f"penalty λ₁ = {training.l1:g}, λ₂ = {training.l2:g}"] * (
        training.l1 + training.l2 > 0
    )
    yield tag("p.rule", f"E = {formula}")
    yield tag("p.facts", ", ".join(facts))
    if exercise.matrix is not None:
        name = "H + δI" if training.optimiser == "newton" else "JᵀJ + δI"
        names = weight_names(before.problem)[1:]
        rows = (
            [weight, *(number(value, digits) for value in row)]
            for weight, row in zip(names, exercise.matrix, strict=True)
        )
        yield table("givens", [tag("b", f"M = {name}"), *names], rows)


def _settings(exercise: Exercise) -> list[str]:
    training = exercise.trace.before.problem.training
    if not exercise.asks_weights or exercise.matrix is not None:
        return []
    momentum = [f"β = {number(training.momentum, 9)}"] * (training.optimiser == "momentum")
    return [f"rate µ = {number(exercise.trace.rate, 9)}", *momentum]


def _extra_givens(exercise: Exercise) -> Iterator[Content]:
    """What a batch, a penalty or momentum adds to each weight that is asked about."""
    asked = [question for question in exercise.questions if question.givens]
    rows = [
        [title, *(number(question.givens.get(name, 0), exercise.digits) for question in asked)]
        for name, title in _EXTRAS.items()
        if any(name in question.givens for question in asked)
    ]
    if rows:
        names = (label(exercise, q).removeprefix("new ").removeprefix("g of ") for q in asked)
        yield table("givens.extras", ["", *names], rows)
    if not exercise.asks_weights:
        yield tag("p.note", "Go as far as the gradient g = ∂E/∂w. The rest is a machine's work.")


def _formulas(exercise: Exercise) -> Iterator[str]:
    trace = exercise.trace
    model, training = trace.before.problem.model, trace.before.problem.training
    downhill = "(−g)"
    if trace.before.problem.on_surface:
        yield "g = ∂E/∂w"
    else:
        yield f"v = Σ weight × input,  {_response(exercise)}"
        yield f"e = d − y,  {_output_delta(exercise)}"
        if model.hidden:
            slope = HIDDEN[model.activation].slope_formula.replace("y", "h")
            yield f"hidden δ = f′ Σ δ w,  f′ = {slope}"
        downhill = (
            "δ x" if len(trace.rows) == 1 else "(δ x + others’ Σδx)" + " / N" * (trace.share < 1)
        )
        downhill = f"({downhill} − p)" if training.l1 or training.l2 else downhill
    if exercise.matrix is not None:
        yield "new w = w − M⁻¹g"
    elif exercise.asks_weights:
        yield f"new w = w + µ {downhill}" + " + β × last Δw" * (training.optimiser == "momentum")
    elif not trace.before.problem.on_surface:
        yield f"g = −{downhill}"


def _response(exercise: Exercise) -> str:
    problem = exercise.trace.before.problem
    output, low = problem.model.output, number(problem.data.low)
    if output not in THRESHOLDS:
        return "y = v" if output == "linear" else f"y = {output}(v)"
    if problem.network.sizes[-1] > 1:
        return f"y = 1 for the largest v, else {low}"
    return f"y = 1 if v {'≥' if problem.training.tie == 'high' else '>'} 0, else {low}"


def _output_delta(exercise: Exercise) -> str:
    problem = exercise.trace.before.problem
    output = problem.model.output
    if exercise.output_delta is not None:
        return "δ as given"
    if output in {"tanh", "logistic"} and problem.training.loss == "squared":
        return f"δ = e f′,  f′ = {HIDDEN[output].slope_formula}"
    return "δ = e / 2" if output == "sign" and problem.network.sizes[-1] > 1 else "δ = e"
