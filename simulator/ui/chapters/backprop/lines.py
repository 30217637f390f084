"""Single lines of backpropagation, each with the numbers that it takes to work it by hand."""

from markupsafe import Markup

from simulator.core.analysis.chain import Chain, DeltaForm, Link, activation_of, delta_form
from simulator.session.frame import Frame
from simulator.ui.chapters.backprop.headings import applied, is_plain
from simulator.ui.html import Content, tag
from simulator.ui.numbers import factor, number, vector, weighted_sum
from simulator.ui.views.blanks import worked_change
from simulator.ui.views.names import neuron_name, source_names
from simulator.ui.views.working import result

_MOST_LISTED = 16  # Points of a batch whose gradients are written out.


class Lines:
    """For the example in focus. A neuron is named by the layer of weights into it, and its row."""

    def __init__(self, frame: Frame, chain: Chain) -> None:
        self.chain, self.trace = chain, chain.trace
        self.problem, self.digits = chain.trace.before.problem, frame.view.digits
        self.frame = frame

    def number(self, value: float) -> str:
        return number(value, self.digits)

    def factor(self, value: float) -> str:
        return factor(value, self.digits)

    def result(self, value: float) -> Markup:
        return result(self.number(value))

    def name(self, layer: int, row: int) -> str:
        return neuron_name(self.problem, layer + 1, row)

    def received(self, layer: int) -> str:
        names, values = source_names(self.problem, layer)[1:], self.chain.inputs(layer)[1:]
        pairs = zip(names, values, strict=True)
        return ",  ".join(f"{name}\u00a0=\u00a0{self.number(value)}" for name, value in pairs)

    def sum(self, layer: int, row: int) -> str:
        """The bias, then each weight times its input."""
        terms = weighted_sum(
            self.trace.before.layers[layer][row], self.chain.inputs(layer), self.digits
        )
        return terms.replace("×1 ", " ", 1)

    def output(self, layer: int, row: int) -> Content:
        v = self.number(self.chain.sums(layer)[row])
        squashed = applied(self.problem, layer, v)
        through = f"{squashed} = " if squashed != v else None
        return [through, self.result(self.chain.outputs(layer)[row])]

    def function_note(self, layer: int) -> Content:
        words = activation_of(self.chain.network, layer).meaning
        return tag("p.note", words) if words else None

    def error(self, row: int) -> Content:
        chain = self.chain
        d, y = chain.targets[row], chain.outputs(chain.last)[row]
        return [f"{self.number(d)} − {self.factor(y)} = ", self.result(chain.errors[row])]

    def slope(self, layer: int, row: int) -> str:
        """f′(v), in terms of the neuron's output or sum."""
        worked = activation_of(self.chain.network, layer).worked_slope
        y = self.factor(self.chain.outputs(layer)[row])
        v = self.factor(self.chain.sums(layer)[row])
        return worked.format(y=y, v=v) or self.factor(self.chain.slopes(layer)[row])

    def blame(self, layer: int, row: int) -> str:
        """Σ δw, through the weights that leave a hidden neuron."""
        outgoing = self.trace.before.layers[layer + 1][:, row + 1]
        return weighted_sum(self.chain.deltas(layer + 1), outgoing, self.digits)

    def delta(self, layer: int, row: int, *, in_full: bool = True) -> Content:
        chain, form = self.chain, delta_form(self.problem, layer)
        blame = chain.blame(layer)[row]
        if form in {DeltaForm.ERROR, DeltaForm.OWN}:
            working = self.problem.rule.own_delta or "e"
        elif form is DeltaForm.COUPLED:
            y = self.number(chain.outputs(layer)[row])
            working = f"{y}×({self.number(blame)} − {self.factor(chain.shared_error)})"
        elif in_full and layer < chain.last:
            terms, after = self.blame(layer, row), chain.deltas(layer + 1)
            bare = len(after) == 1 and after[0] >= 0
            working = f"{self.slope(layer, row)}×" + (terms if bare else f"({terms})")
        else:
            working = f"{self.slope(layer, row)}×{self.factor(blame)}"
        return [f"{working} = ", self.result(chain.deltas(layer)[row])]

    def changes(self, layer: int, row: int) -> Content:
        """Of all a neuron's weights, the bias first."""
        chain, skip = self.chain, int(self.problem.model.bias != "learned")
        changes = result(vector(chain.changes(layer)[row, skip:], self.digits))
        if is_plain(self.problem):
            inputs = vector(chain.inputs(layer)[skip:], self.digits)
            rate, delta = number(self.trace.rate, 6), self.factor(chain.deltas(layer)[row])
            return [f"{rate}×{delta}×{inputs} = ", changes]
        gradient = chain.network.layers(self.trace.gradient)[layer][row, skip:]
        return [f"g = {vector(gradient, self.digits)},  Δw = ", changes]

    def gradient(self, link: Link) -> list[Content]:
        """From this point's ∂E/∂w to the g that the optimiser is given."""
        training, each = self.problem.training, self.chain.gradients(link)
        if len(each) == 1 and not (training.l1 or training.l2):
            return [tag("p", "gradient g = ∂E/∂w = ", self.result(each[0]))]
        lines: list[Content] = []
        if len(each) > 1:
            terms = " + ".join(map(self.factor, each)) + " = " if len(each) <= _MOST_LISTED else ""
            lines.append(
                tag("p", f"Σ ∂E/∂w over {len(each):,} points = {terms}", self.result(each.sum()))
            )
        working = self.number(each.sum()) + (f" / {len(each):,}" if self.trace.share < 1 else "")
        w = self.trace.before.weights[link.index(self.chain.network)]
        if link.source and training.l2:
            working += f" + {number(training.l2, 6)}×{self.factor(w)} (L2)"
        if link.source and training.l1:
            working += f" + {number(training.l1, 6)}×sgn({self.number(w)}) (L1)"
        g = self.trace.gradient[link.index(self.chain.network)]
        return [*lines, tag("p", f"g = {working} = ", self.result(g))]

    def change(self, link: Link) -> list[Content]:
        """From g to Δw, by the optimiser's own rule."""
        index = link.index(self.chain.network)
        return worked_change(self.trace, index, self.factor, self.result(self.trace.change[index]))
