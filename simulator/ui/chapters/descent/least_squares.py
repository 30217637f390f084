"""The working of a jump to the bottom of the bowl."""

from markupsafe import Markup

from simulator.core.analysis.bowl import bowl_of, in_own_units
from simulator.core.analysis.next_step import next_step
from simulator.core.arrays import Matrix
from simulator.core.data.features import RAW
from simulator.core.model.network import Network
from simulator.session.frame import Frame
from simulator.ui.chapters.descent.pieces import line
from simulator.ui.html import Content, join, tag
from simulator.ui.numbers import counted, number
from simulator.ui.views.pointing import vector_of, weights_into
from simulator.ui.views.working import result

_LEVEL = "At the bottom of the bowl, the slope g is zero every way."
_SOLVE = "X⁺ is the pseudo-inverse of X. Of weights that fit equally well, it picks the shortest."


def least_squares_working(frame: Frame) -> Markup:
    state, problem, digits = frame.state, frame.problem, frame.view.digits
    points, columns = len(problem.train), len(bowl_of(state).columns)
    size = f"X has a row for each of {counted(points, 'point')}, and {counted(columns, 'column')}."
    least = result(number(next_step(state).error, digits + 1))
    lines = [
        line("Stack the points", "y = Xw", tag("p.note", size)),
        line("Level ground", "g = 0, so XᵀXw = Xᵀd", tag("p.note", _LEVEL)),
        line(
            "Solve",
            "w = X⁺d",
            _rows(problem.network, state.layers[0], digits),
            tag("p.note", _SOLVE),
        ),
        line("What is left", "e = d − Xw", "E = ", least),
    ]
    if problem.input_scale and problem.model.features == RAW:
        unscaled = _rows(problem.network, in_own_units(problem, state.weights), digits)
        lines.append(line("In the data's own units", "", unscaled))
    return join(lines)


def _rows(network: Network, layer: Matrix, digits: int) -> Content:
    names = (weights_into(network, 0, unit) for unit in range(len(layer)))
    rows = (vector_of(own, row, digits) for own, row in zip(names, layer, strict=True))
    return [tag("p", "w = ", result(row)) for row in rows]
