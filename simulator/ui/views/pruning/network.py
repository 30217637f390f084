"""The network, with the ranking beside it."""

from dataclasses import replace

import numpy as np
from markupsafe import Markup

from simulator.core.pruning.ranking import Ranking, neurons, obstacle
from simulator.core.pruning.settings import Pruning
from simulator.core.state import State
from simulator.session.frame import Frame
from simulator.ui import controls
from simulator.ui.drawing.palette import ACCENT, CLEAR, NEGATIVE, POSITIVE
from simulator.ui.drawing.picture import Dots, Key, Label, Look, Picture, Segments
from simulator.ui.html import Content, command, join, tag
from simulator.ui.pointer import Pointer
from simulator.ui.views.diagram import Layout, diagram, layout_of
from simulator.ui.views.names import neuron_name
from simulator.ui.views.pruning.focus import Focus
from simulator.ui.views.pruning.words import item_name, noun, score_text

_RANKING_WIDTH = 168  # Pixels.
_MOST_ROWS = 48


def network_and_ranking(
    frame: Frame, look: Look, focus: Focus, closing: Content, *, scoring: bool
) -> Picture:
    narrow = beside_ranking(look)
    frame = replace(frame, trace=None, part=0)
    drawn, layout = diagram(frame, narrow), layout_of(frame.problem.network, narrow.size)
    marks = [*drawn.marks, *_names(frame.state, layout, drawn), *_highlight(frame, layout, focus)]
    width = narrow.size[0] / look.size[0]
    overlay = join(
        tag(
            "div.beside", closing, tag("div", drawn.overlay), inert=True, style=f"width:{width:.2%}"
        ),
        tag(
            "div.sheet.ranking" + ".stale" * frame.playing,
            controls.switch(frame, "pruning.guess"),
            _rows(focus, focus.ranking) if focus.ranking else _unranked(frame, focus, scoring),
            style=f"left:{width:.2%}",
        ),
    )
    legend = [Key("positive weight", POSITIVE), Key("negative", NEGATIVE, "dashed")]
    legend.append(Key("picked" if focus.picked or focus.settings.guess else "next to go", ACCENT))
    return Picture((0, look.size[0], 0, look.size[1]), marks, legend, "Network", overlay=overlay)


def item_under(pointer: Pointer, state: State, settings: Pruning) -> int | None:
    network = state.problem.network
    layout = layout_of(network, beside_ranking(pointer.look).size)
    if settings.of_neurons:
        places = [(layout.xs[column], layout.ys[column][index]) for column, index in neurons(state)]
        reach = max(pointer.reach, 0.7 * layout.tile)
        return replace(pointer, reach=reach).nearest(np.array(places).reshape(-1, 2))
    items, kept = np.flatnonzero(~network.is_bias), state.kept[~network.is_bias]
    row = pointer.nearest_segment(layout.edges[kept])
    return None if row is None else int(items[kept][row])


def beside_ranking(look: Look) -> Look:
    width, height = look.size
    return replace(look, size=(max(width - _RANKING_WIDTH * look.zoom, 0.55 * width), height))


def _names(state: State, layout: Layout, drawn: Picture) -> list[Label]:
    """The ranking speaks of hidden neurons by name, so they need theirs where there is room."""
    named = {mark.text for mark in drawn.marks if isinstance(mark, Label)}
    labels = (
        Label(
            layout.xs[column] + layout.tile / 2,
            layout.ys[column][index],
            neuron_name(state.problem, column, index),
            "right chip muted",
        )
        for column, index in (neurons(state) if layout.pitch >= 14 else ())
    )
    return [label for label in labels if label.text not in named]


def _highlight(frame: Frame, layout: Layout, focus: Focus) -> list[Segments | Dots]:
    if not focus.ranking or focus.item is None or frame.playing:
        return []
    lost = (focus.ranking.lost(focus.item) & frame.state.kept)[~layout.network.is_bias]
    marks: list[Segments | Dots] = [Segments(layout.edges[lost], ACCENT, 2.5)]
    if focus.settings.of_neurons:
        column, index = neurons(frame.state)[focus.item]
        x, y = layout.xs[column], layout.ys[column][index]
        marks.append(Dots(x, y, CLEAR, layout.tile + 7, 2, ACCENT, 2.5, top=True))
    return marks


def _rows(focus: Focus, ranking: Ranking) -> Markup:
    settings, values = focus.settings, ranking.values[ranking.order]
    low, high = values.min(initial=0), values.max(initial=0)
    items = np.sort(ranking.order) if settings.guess else ranking.order
    listed = items[: None if settings.of_neurons else _MOST_ROWS].tolist()

    def row(item: int) -> Markup:
        value, name = ranking.values[item], item_name(ranking.state, settings, item)
        length = 0 if settings.guess else (value - low) / (high - low or 1)
        return tag(
            "button",
            tag("b", name),
            tag("i", style=f"--length:{length:.1%}"),
            tag("span", "?" if settings.guess else score_text(value)),
            type="button",
            aria_pressed=str(item == focus.item and focus.picked).lower(),
            aria_current="true" if item == focus.item else None,
            data_do=command("select", item=item),
            data_focus=command("glance", item=item),
        )

    rest = len(items) - len(listed)
    title = f"Pick a {noun(settings)}" if settings.guess else "Scores, lowest first"
    return join(
        tag("h3", title),
        tag(
            "div.rows",
            map(row, listed),
            tag("p.note", f"and {rest:,} more") if rest else None,
            role="group",
            aria_label="Ranking",
        ),
    )


def _unranked(frame: Frame, focus: Focus, scoring: bool) -> Content:
    if reason := obstacle(frame.state, focus.settings):
        return tag("p.note", reason)
    if frame.playing:
        return tag("p.note", "Pause to score the network.")
    note = "A network this large takes a while to score, and is scored again after every cut."
    again = controls.button("Score it", command("score"), style="small")
    return [tag("p.note", note), None if scoring else again]
