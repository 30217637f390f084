"""The network, with the ranking beside it."""

from dataclasses import replace
from functools import lru_cache

import numpy as np
from markupsafe import Markup

from simulator.core.model.network import Network
from simulator.core.model.state import State
from simulator.core.pruning.ranking import Ranking, neurons, obstacle
from simulator.core.pruning.settings import Pruning
from simulator.core.pruning.surgery import connections
from simulator.session.frame import Frame
from simulator.ui import controls
from simulator.ui.chapters.pruning.focus import Focus
from simulator.ui.chapters.pruning.words import item_name, item_owner, noun, score_text
from simulator.ui.drawing.palette import ACCENT
from simulator.ui.drawing.picture import Key, Label, Look, Mark, Picture, Segments
from simulator.ui.html import Content, command, join, tag
from simulator.ui.pointer import Pointer
from simulator.ui.views.names import neuron_name
from simulator.ui.views.network.diagram import diagram, tile_style
from simulator.ui.views.network.layout import Layout, layout_of

_RANKING_WIDTH = 168  # Pixels.
_MOST_ROWS = 48


def network_and_ranking(
    frame: Frame, look: Look, focus: Focus, closing: Content, *, scoring: bool
) -> Picture:
    frame = replace(frame, trace=None, part=0)
    layout = ranked_layout(frame.problem.network, look, focus.settings)
    drawn = diagram(frame, replace(look, size=layout.size), layout)
    edges, ring = _highlight(frame, layout, focus)
    marks = [*drawn.marks, *_names(frame.state, layout), edges]
    width = layout.size[0] / look.size[0]
    overlay = join(
        tag(
            "div.left-of-ranking",
            tag("div", drawn.overlay, ring),
            closing,
            inert=True,
            style=f"width:{width:.2%}",
        ),
        tag(
            "div.sheet.ranking" + ".stale" * frame.playing,
            [controls.switch(frame, "pruning.guess"), _rows(focus, focus.ranking)]
            if focus.ranking
            else _unranked(frame, focus, scoring),
            style=f"left:{width:.2%}",
        ),
    )
    lit = "picked" if focus.picked or focus.settings.guess else "next to go"
    legend = [*drawn.legend, Key(lit, ACCENT)] if focus.ranking else drawn.legend
    return Picture(
        (0, look.size[0], 0, look.size[1]),
        marks,
        legend,
        "Network",
        overlay=overlay,
        spots=drawn.spots,
    )


def item_under(pointer: Pointer, state: State, settings: Pruning) -> int | None:
    layout = ranked_layout(state.problem.network, pointer.look, settings)
    if settings.of_neurons:
        places = [(layout.xs[column], layout.ys[column][index]) for column, index in neurons(state)]
        reach = max(pointer.reach, 0.7 * max(layout.tiles[1:-1], default=0))
        return replace(pointer, reach=reach).nearest(np.array(places).reshape(-1, 2))
    segments, owners = layout.targets
    left = connections(state)[owners]
    row = pointer.nearest_segment(segments[left])
    return None if row is None else int(owners[left][row])


def ranked_layout(network: Network, look: Look, settings: Pruning) -> Layout:
    """While neurons are ranked, the weights' numbers would only crowd out their names."""
    width, height = look.size
    size = max(width - _RANKING_WIDTH * look.zoom, 0.6 * width), height
    return layout_of(network, size, look.zoom, numbered=not settings.of_neurons)


def _names(state: State, layout: Layout) -> list[Label]:
    """The ranking speaks of hidden neurons by name, so each has its own, clear of the weights."""
    labels, zoom = [], layout.zoom
    roomy = layout.xs[1] - layout.xs[0] >= 75 * zoom  # On a phone, names would hide the edges.
    tagged = [np.isfinite(x[:, 1:]).any() for x in layout.network.layers(layout.tags[:, 0])]
    for column, index in neurons(state):
        x, y, half = layout.xs[column], layout.ys[column][index], layout.tiles[column] / 2
        name = neuron_name(state.problem, column, index)
        if half >= 14 * zoom or (tagged[column - 1] and tagged[column]):
            labels.append(Label(x - half, y + half, name, "chip corner-name"))
        elif roomy and layout.pitches[column] >= 14 * zoom:
            way, side = (-1, "left") if tagged[column] else (1, "right")
            labels.append(Label(x + way * half, y, name, f"{side} chip muted"))
    return labels


def _highlight(frame: Frame, layout: Layout, focus: Focus) -> tuple[Mark, Content]:
    """The edges that would go, and a ring for their neuron."""
    if not focus.ranking or focus.item is None or frame.playing:
        return Segments(layout.edges[:0], ACCENT), None
    lost = np.flatnonzero(focus.ranking.lost(focus.item) & frame.state.kept)
    strokes, owners = layout.strokes
    edges = Segments(strokes[np.isin(owners, lost)], ACCENT, 3.5 if len(lost) < 4 else 1)
    if not focus.settings.of_neurons:
        return edges, None
    place = tile_style(layout, *neurons(frame.state)[focus.item])
    return edges, tag("i.neuron.lit", style=place)


@lru_cache(maxsize=2)
def _rows(focus: Focus, ranking: Ranking) -> Markup:
    settings, values = focus.settings, ranking.values[ranking.order]
    low, high = values.min(initial=0), values.max(initial=0)
    items = np.sort(ranking.order) if settings.guess else ranking.order
    listed = items[: None if settings.of_neurons else _MOST_ROWS].tolist()

    def row(item: int) -> Markup:
        value, name = ranking.values[item], item_name(ranking.state, settings, item)
        length = (value - low) / (high - low or 1)
        return tag(
            "button",
            tag("b", name),
            tag("i", style="width:0" if settings.guess else f"--length:{length:.1%}"),
            tag("span", "?" if settings.guess else score_text(value)),
            type="button",
            aria_pressed=str(item == focus.item and focus.picked).lower(),
            aria_current="true" if item == focus.item else None,
            data_of=item_owner(ranking.state, settings, item),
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
