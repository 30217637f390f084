"""What is given and what is asked about one update. Every answer is read from its trace."""

from dataclasses import dataclass, field
from itertools import count

import numpy as np

from simulator.core.activations import HIDDEN, OUTPUT, THRESHOLDS, Activation
from simulator.core.arrays import Matrix
from simulator.core.landscape import Landscape, penalty_gradient
from simulator.core.prediction.figures import Figure, Paper, total
from simulator.core.trace import Trace

LARGEST_BY_HAND = 1e6
_MOST_TERMS, _MOST_DIGITS = 5, 9
_BY_HAND = {"descent", "momentum"}  # Of other optimisers, the gradient is asked for.


@dataclass(frozen=True)
class Neuron:
    """One whose sum the student works out. A long sum shows a few terms and the rest added up."""

    layer: int
    index: int
    sources: list[int]  # The terms on show; 0 is the bias.
    rest: float | None


@dataclass(frozen=True)
class Question:
    kind: str  # sum, output, error, delta, gradient or weight
    neuron: Neuron
    answer: Figure
    slips: dict[str, float]  # What each of the usual slips would give.
    source: int = 0  # Which of the neuron's weights.
    givens: dict[str, float] = field(default_factory=dict)  # Of "others", "penalty" and "last".


class Exercise:
    """About the batch's last example, its output with the largest error, and one hidden neuron."""

    def __init__(self, trace: Trace, digits: int) -> None:
        self.trace, self.digits, self._paper = trace, digits, Paper(digits)
        self._problem = problem = trace.before.problem
        self.neurons: list[Neuron] = []
        self.questions: list[Question] = []
        self.sent_back: float | None = None  # Σδw from the other outputs to the hidden neuron.
        self.output_delta: float | None = None  # Given where it is too long to find by hand.
        self.matrix: Matrix | None = None  # What a Newton-like method solves with, on a surface.
        self.in_doubt = False  # Whether rounding could put a sum on the wrong side of a threshold.
        training = problem.training
        self.asks_weights = training.optimiser in _BY_HAND and training.rule != "least-squares"
        if problem.on_surface:
            self._on_surface()
        else:
            self._on_data()

    def _on_data(self) -> None:
        trace, last = self.trace, len(self.trace.sums) - 1
        top = int(abs(trace.errors[:, -1]).argmax())
        if not last:
            output = self._neuron(0, top)
            delta = self._output_delta(output, {})
            for source in output.sources:
                self._weight(output, source, delta)
            return
        sizes = abs(trace.deltas[last - 1][:, -1])
        hidden = self._neuron(last - 1, int((sizes >= 0.3 * sizes.max()).argmax()))
        link = hidden.index + 1
        signal = self._output(hidden, {})
        output = self._neuron(last, top, link)
        delta = self._output_delta(output, {link: signal})
        hidden_delta = self._hidden_delta(hidden, output, signal, delta)
        self._weight(output, link, delta, signal)
        for source in hidden.sources[:3]:
            self._weight(hidden, source, hidden_delta)

    def _neuron(self, layer: int, index: int, needed: int | None = None) -> Neuron:
        weights, inputs = self.trace.before.layers[layer][index], self.trace.inputs[layer][:, -1]
        sources, rest = list(range(self._problem.model.bias == "none", len(weights))), None
        if len(sources) > _MOST_TERMS:
            sources = sorted({*sources[:3], sources[0] if needed is None else needed})
            rest = float(np.delete(weights * inputs, sources).sum())
        self.neurons.append(Neuron(layer, index, sources, rest))
        return self.neurons[-1]

    def _ask(self, kind: str, neuron: Neuron, answer: Figure, slips: dict[str, float]) -> Figure:
        self.questions.append(Question(kind, neuron, answer, slips))
        return answer

    def _output(self, neuron: Neuron, worked_out: dict[int, Figure]) -> Figure:
        """Asks for y, and of a lone layer for v first."""
        trace, paper, model = self.trace, self._paper, self._problem.model
        layer, index = neuron.layer, neuron.index
        weights, inputs = trace.before.layers[layer][index], trace.inputs[layer][:, -1]
        terms = (
            paper.times(paper.write(weights[s]), worked_out.get(s) or paper.write(inputs[s]))
            for s in neuron.sources
        )
        slack, sums = total(*terms, paper.write(neuron.rest or 0)).slack, trace.sums[layer][:, -1]
        is_last = layer == len(trace.sums) - 1
        name = model.output if is_last else model.activation
        y = float(trace.outputs[index, -1] if is_last else trace.inputs[layer + 1][index + 1, -1])
        v, bias = float(sums[index]), float(weights[0])
        slips = {"no-bias": v - bias, "bias-sign": v - 2 * bias}
        if not model.hidden and name != "linear":
            self._ask("sum", neuron, Figure(v, slack), slips | {"sign": -v})
            slips = {}
        rivals = np.delete(sums, index)
        if name in THRESHOLDS:
            edge = paper.write(rivals.max() if len(rivals) and self._problem.data.classes else 0)
            self.in_doubt |= abs(v - edge.value) <= slack + edge.slack > 0
            slips = {"threshold": 1 + self._problem.data.low - y, "no-activation": v}
            coding = {"coding": -1 - y} if y < 1 else {}
            return self._ask("output", neuron, Figure(y), slips | coding)
        self.in_doubt |= name == "relu" and abs(v) <= slack > 0
        if name == "softmax":  # The other sums are rounded, and so are the exponentials.
            slack += 4 * paper.half_unit
        activation = (OUTPUT if is_last else HIDDEN)[name]
        slips = {slip: _applied(activation, sums, index, wrong) for slip, wrong in slips.items()}
        slips |= {"no-activation": v, "sign": -y}
        return self._ask("output", neuron, paper.write(y, slack), slips)

    def _output_delta(self, neuron: Neuron, known: dict[int, Figure]) -> Figure:
        """Asks for the output and the error, and for the delta where it is not the error."""
        trace, paper, problem = self.trace, self._paper, self._problem
        y, output = self._output(neuron, known), problem.model.output
        e, delta = (float(m[neuron.index, -1]) for m in (trace.errors, trace.deltas[-1]))
        slack = y.slack + paper.write(trace.targets[neuron.index, -1]).slack
        slips = {"error-sign": -e, "squared": e * e / 2}
        slips = {"half": e / 2, "half-and-sign": -e / 2} | slips if output == "sign" else slips
        error = self._ask("error", neuron, Figure(e, slack), slips)
        if output in {*THRESHOLDS, "linear"} or problem.training.loss != "squared":
            return Figure(delta, slack)
        if output == "softmax":
            self.output_delta = delta
            return paper.write(delta)
        answer = Figure(delta, paper.times(error, self._slope(output, y)).slack)
        slips = {"delta-sign": -delta, "no-slope": e, "double": 2 * delta}
        return self._ask("delta", neuron, answer, slips)

    def _hidden_delta(
        self, hidden: Neuron, output: Neuron, signal: Figure, delta: Figure
    ) -> Figure:
        trace, paper = self.trace, self._paper
        deltas, errors = trace.deltas[-1][:, -1], trace.errors[:, -1]
        old, new = (s.layers[-1][:, hidden.index + 1] for s in (trace.before, trace.after))
        k, slope = output.index, self._slope(self._problem.model.activation, signal)
        rest = float(np.delete(deltas * old, k).sum())
        self.sent_back = rest if len(deltas) > 1 else None
        back = total(paper.times(delta, paper.write(old[k])), paper.write(rest))
        right = float(trace.deltas[hidden.layer][hidden.index, -1])
        slips = {
            "updated-weight": slope.value * (rest + deltas[k] * new[k]),
            "updated-weights": slope.value * (deltas @ new),
            "delta-sign": -right,
            "no-slope": back.value,
            "bare-error": slope.value * (rest + errors[k] * old[k]),
            "one-output": slope.value * deltas[k] * old[k],
            "no-weight": slope.value * (rest + deltas[k]),
            "double": 2 * right,
        }
        return self._ask("delta", hidden, Figure(right, paper.times(back, slope).slack), slips)

    def _slope(self, name: str, y: Figure) -> Figure:
        slope = np.empty(1)
        HIDDEN[name].slope(np.array([y.value]), slope)
        steepness = {"tanh": 2.0, "logistic": 1.0}.get(name, 0.0)  # The most that f′ moves with y.
        return self._paper.write(slope[0], steepness * y.slack + steepness * y.slack**2)

    def _weight(self, neuron: Neuron, source: int, delta: Figure, x: Figure | None = None) -> None:
        trace, paper, place = self.trace, self._paper, self._place(neuron, source)
        x = x or paper.write(trace.inputs[neuron.layer][source, -1])
        givens, size = {}, len(trace.rows)
        if trace.before.free[place]:
            if size > 1:
                givens["others"] = float(trace.pull(0, size - 1)[place])
            if penalty := penalty_gradient(self._problem, trace.before.weights)[place]:
                givens["penalty"] = float(penalty)
        pull = total(paper.times(delta, x), paper.write(givens.get("others", 0)))
        downhill = paper.times(Figure(trace.share), pull)
        downhill = total(downhill, paper.write(-givens.get("penalty", 0)))
        # Wrong ways downhill, each of which the rate then multiplies.
        slips = {"no-input": downhill.value + trace.share * delta.value * (1 - x.value)}
        if size > 1:
            slips["one-point"] = delta.value * x.value
            slips["reduction"] = downhill.value * (size if trace.share < 1 else 1 / size)
        if not trace.before.free[place]:
            slips, downhill = {"fixed": downhill.value}, Figure(0.0)
        if self.asks_weights:
            self._new_weight(neuron, source, downhill, slips, givens)
        else:
            g = Figure(-float(trace.downhill[place]), downhill.slack)
            slips = {"gradient-sign": -g.value, "double": 2 * g.value} | {
                slip: -wrong for slip, wrong in slips.items()
            }
            self.questions.append(Question("gradient", neuron, g, slips, source, givens))

    def _new_weight(
        self,
        neuron: Neuron,
        source: int,
        downhill: Figure,
        ways: dict[str, float],
        givens: dict[str, float],
    ) -> None:
        trace, paper, place = self.trace, self._paper, self._place(neuron, source)
        training, memory = self._problem.training, trace.before.memory
        old, new = float(trace.before.weights[place]), float(trace.after.weights[place])
        step = paper.times(Paper(_MOST_DIGITS).write(trace.rate), downhill)
        carried = Figure(0.0)
        if training.optimiser == "momentum":
            last = float(memory["velocity"][place]) if memory else 0.0
            givens = givens | {"last": last}
            carried = paper.times(Figure(training.momentum), paper.write(last))
        base = new - step.value
        slips = {"no-change" if source else "bias-still": old, "change-sign": base - step.value}
        slips |= {"half": base + step.value / 2, "double": base + 2 * step.value}
        slips |= {slip: base + trace.rate * way for slip, way in ways.items()}
        slips |= {"no-rate": base + downhill.value, "no-momentum": new - carried.value}
        slips["change-only"] = new - old
        if training.rule == "perceptron" and not trace.errors.any():
            pull = trace.rate * trace.targets[neuron.index, -1] * trace.inputs[0][source, -1]
            slips |= {"no-mistake": old + pull, "no-mistake-twice": old + 2 * pull}
        answer = Figure(new, total(paper.write(old), step, carried).slack)
        self.questions.append(Question("weight", neuron, answer, slips, source, givens))

    def _place(self, neuron: Neuron, source: int) -> int:
        network = self._problem.network
        return int(network.layers(np.arange(network.size))[neuron.layer][neuron.index, source])

    def _on_surface(self) -> None:
        trace, paper, training = self.trace, self._paper, self._problem.training
        neuron, before = Neuron(0, 0, [1, 2], None), trace.before
        landscape = Landscape.of(self._problem, before.free)
        hessian = landscape.hessian(before.weights)[1:, 1:]
        lost = np.array([paper.write(weight).slack for weight in before.weights[1:]])
        # Twice the first-order drift, since the curvature itself changes with the weights.
        slacks = 2 * abs(hessian) @ lost
        gradient = [paper.write(-trace.downhill[s], slacks[s - 1]) for s in neuron.sources]
        for source, g in zip(neuron.sources, gradient, strict=True):
            slips = {"gradient-sign": -g.value, "double": 2 * g.value}
            self.questions.append(Question("gradient", neuron, g, slips, source))
        if self.asks_weights:
            for source, g in zip(neuron.sources, gradient, strict=True):
                self._new_weight(neuron, source, Figure(-g.value, g.slack), {}, {})
        elif training.optimiser in {"newton", "gauss-newton"}:
            squares = landscape.gauss_newton_matrix(before.weights)[1:, 1:]
            matrix = hessian if training.optimiser == "newton" else squares
            self._solved(neuron, matrix + training.damping * np.eye(2), gradient)

    def _solved(self, neuron: Neuron, matrix: Matrix, gradient: list[Figure]) -> None:
        trace, paper = self.trace, self._paper
        if np.linalg.cond(matrix) > LARGEST_BY_HAND:
            return
        self.matrix, self.asks_weights, change = matrix, True, trace.change[1:]
        lost = abs(matrix - matrix.round(self.digits))
        adrift = np.array([g.slack for g in gradient]) + lost @ abs(change)
        slacks = 2 * abs(np.linalg.inv(matrix)) @ adrift
        for source, moved, slack in zip(neuron.sources, change, slacks, strict=True):
            old = paper.write(trace.before.weights[source])
            slips = {"change-sign": old.value - moved, "change-only": moved}
            slips["rated"] = old.value + trace.rate * moved
            answer = total(old, paper.write(moved, slack))
            self.questions.append(Question("weight", neuron, answer, slips, source))


def exercise(trace: Trace, digits: int) -> Exercise | None:
    """With more decimals where these could not settle a threshold. None if the numbers are huge."""
    shown = trace.before.weights, trace.after.weights, trace.downhill, trace.targets, trace.errors
    if not all((abs(values) < LARGEST_BY_HAND).all() for values in (*shown, *trace.inputs)):
        return None
    tries = (Exercise(trace, more) for more in count(digits))
    return next(one for one in tries if not one.in_doubt or one.digits >= _MOST_DIGITS)


def _applied(activation: Activation, sums: Matrix, index: int, v: float) -> float:
    """A neuron's output, had its sum been v."""
    sums, outputs = sums.copy(), np.empty_like(sums)
    sums[index] = v
    with np.errstate(all="ignore"):
        activation.apply(sums, outputs)
    return float(outputs[index])
