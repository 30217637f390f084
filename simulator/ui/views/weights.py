"""Every weight and bias, in boxes that can be typed in."""

from markupsafe import Markup

from simulator.session.frame import Frame
from simulator.ui.controls import button
from simulator.ui.drawing.picture import Look, Picture
from simulator.ui.html import Content, command, table, tag
from simulator.ui.numbers import number
from simulator.ui.views.names import neuron_name, source_names

_BOXES = 200  # A larger network shows one layer at a time.


def weights_sheet(frame: Frame, _look: Look, layer: int = 0, extra: Content = None) -> Picture:
    network = frame.problem.network
    layers = range(len(network.shapes))
    if network.size <= _BOXES:
        body: Content = [_layer(frame, each) for each in layers]
    elif frame.playing:
        body = tag("p.note", f"Pause to read this network's {network.size:,} weights.")
    else:
        picks = (
            button(f"Layer {n + 1}", command("show_layer", layer=n), style="small") for n in layers
        )
        body = [tag("div.row", picks), _layer(frame, min(layer, layers[-1]))]
    note = tag("p.note", "A row for each neuron. Type a number and press Enter.")
    return Picture(title="Weights", overlay=tag("div.sheet", note, body, extra, tabindex=0))


def _layer(frame: Frame, layer: int) -> Markup:
    problem, state = frame.problem, frame.state
    sources = source_names(problem, layer)
    first = sum(rows * columns for rows, columns in problem.network.shapes[:layer])

    def cell(neuron: str, column: int, index: int) -> Content:
        if not state.kept[index] or (column == 0 and problem.model.bias == "none"):
            return "cut" if column else "none"
        return tag(
            "input",
            type="text",
            value=number(state.weights[index], max(frame.view.digits, 4))
            if 1e-4 <= abs(state.weights[index]) < 1e6
            else f"{state.weights[index]:.4g}",
            data_send=command("set_weight", index=index),
            aria_label=f"{sources[column]} to {neuron}" if column else f"bias of {neuron}",
        )

    rows = []
    for row in range(problem.network.sizes[layer + 1]):
        name, start = neuron_name(problem, layer + 1, row), first + row * len(sources)
        rows.append([name, *(cell(name, column, start + column) for column in range(len(sources)))])
    return table("grid", ["", *sources], rows)
