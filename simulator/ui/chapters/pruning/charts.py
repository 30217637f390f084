"""Accuracy against size, for this run and for every score, and the histogram of the weights."""

import math

import numpy as np

from simulator.core.arrays import Array, Matrix, Vector
from simulator.core.learning.timeline import Timeline
from simulator.core.model.state import State
from simulator.core.pruning.comparison import Comparison, contenders, histograms, standing
from simulator.core.pruning.ranking import obstacle
from simulator.core.pruning.surgery import connections
from simulator.session.frame import Frame
from simulator.session.pruning.cuts import (
    CutReport,
    on_points,
    reports_along,
    sizes_visited,
    unpruned,
)
from simulator.ui.chapters.pruning import ties, words
from simulator.ui.controls import button, segments
from simulator.ui.drawing.axes import round_up
from simulator.ui.drawing.palette import (
    ACCENT,
    CLASSES,
    CLEAR,
    COMPARED,
    NEGATIVE,
    POSITIVE,
    SHAPES,
    faded,
)
from simulator.ui.drawing.picture import Area, Dots, Key, Label, Line, Look, Picture, Series
from simulator.ui.html import Content, command, tag
from simulator.ui.views.curve import now_mark

_MOST_MARKERS = 60
_STRIPE = 9  # Pixels that each line has in turn, where several are equal.
_HINTS = {1: "Each cut leaves fewer weights and biases.", 2: "Click a dot to go back to it."}


def size_curve(frame: Frame, look: Look, hover: float | None) -> Picture:
    """This run's way down, which is also its timeline."""
    if not frame.state.train:
        return _note("Accuracy against size", "There are no training points to measure it on.")
    theme, states = look.theme, _sizes(frame, frame.timeline)
    own, now = _rows(states), _rows([frame.state])
    column = 2 if frame.state.test else 1
    mended = _before_retraining(states, reports_along(frame.timeline), test=column == 2)
    compared = [_rows(_sizes(frame, compared_run.timeline)) for compared_run in frame.compared]
    everything = np.concatenate([own, now, *compared])
    picture = _chart(frame.state, everything[:, 0], np.append(everything[:, 1:], mended[:, 1]))
    picture.gestures = "hover"
    for rows, compared_run, colour in zip(compared, frame.compared, COMPARED, strict=False):
        picture.marks.append(Line(rows[:, 0], rows[:, column], colour, 1.6, dashed=column == 2))
        name = compared_run.label
        picture.legend.append(Key(name, colour, "dashed" if column == 2 else "line"))
        picture.series.append(Series(name, rows[:, 0], rows[:, column]))
    lines = [(1, "training", theme.ink), (2, "test", NEGATIVE)][:column]
    for index, name, colour in lines:
        picture.marks.append(Line(own[:, 0], own[:, index], colour, 1.8, dashed=index == 2))
        if len(own) <= _MOST_MARKERS:
            picture.marks.append(Dots(own[:, 0], own[:, index], colour, 4.5))
        picture.legend.append(Key(name, colour, "dashed" if index == 2 else "line"))
        picture.series.append(Series(name, own[:, 0], own[:, index]))
    if len(mended):
        _, name, colour = lines[-1]
        picture.marks.append(Dots(mended[:, 0], mended[:, 1], CLEAR, 6, 0, colour, 1.3))
        picture.legend.append(Key(f"{name} before retraining", colour, "ring"))
        picture.series.append(Series(picture.legend[-1].text, mended[:, 0], mended[:, 1]))
    picture.marks.append(now_mark(picture, now[0, 0], now[0, 1], look))
    picture.legend.append(Key("now", ACCENT, "circle"))
    left, right, bottom, top = picture.extent
    middle = (left + right) / 2
    if hover is not None and len(states) > 1:
        state = nearest_size(states, hover)
        style = f"chip above {'left' if state.parameters > middle else 'right'}"
        picture.marks.append(Label(state.parameters, bottom, words.summary(state, " · "), style))
    elif len(states) in _HINTS and not compared:
        room = own[:, 0].min() - left  # The hint stands in the part that no cut has reached.
        if room > (right - left) / 2:
            picture.marks.append(
                Label(left + room / 2, (bottom + top) / 2, _HINTS[len(states)], "muted")
            )
    return picture


def _sizes(frame: Frame, timeline: Timeline) -> list[State]:
    """All are measured on the present points, whichever they were cut on."""
    return [on_points(state, frame.data) for state in sizes_visited(timeline)]


def _before_retraining(states: list[State], cuts: dict[int, CutReport], *, test: bool) -> Matrix:
    """A row (parameters, percentage) for each cut that training followed."""
    rows = []
    for state in states:
        record = cuts.get(state.progress.cuts)
        if record and state.progress.steps > record.before.progress.steps:
            mended = record.untrained[-1]
            if (share := mended.test if test else mended.train) is not None:
                rows.append((state.parameters, 100 * share))
    return np.array(rows).reshape(-1, 2)


def nearest_size(states: list[State], parameters: float) -> State:
    return min(states, key=lambda state: abs(state.parameters - parameters))


def all_scores(
    frame: Frame, look: Look, comparison: Comparison, *, test: bool, working: bool
) -> Picture:
    original, settings = comparison.original, comparison.settings
    each = contenders(original, settings)
    if not each or frame.playing:
        return _note("All scores", obstacle(original, settings) or "Pause to compare the scores.")
    column = 2 if test and original.test else 1
    curves = [_percent(descent.values) for descent in comparison.descents]
    if not curves:
        return _note(
            "All scores",
            f"Each of {len(each)} scores will prune this network to the end, scoring it again "
            "after every cut. At this size that can take minutes; you can stop at any time.",
            None if working else button("Compare the scores", command("compare_scores")),
        )
    everything = np.concatenate(curves)
    picture = _chart(original, everything[:, 0], np.append(everything[:, column], 55))
    lines = [rows[:, [0, column]] for rows in curves]
    stripes = ties.stripes(lines, _STRIPE * (picture.extent[1] - picture.extent[0]) / look.size[0])
    markers = ties.markers([rows[:: len(rows) // _MOST_MARKERS + 1] for rows in lines])
    for index, descent in enumerate(comparison.descents):
        chance, shape = descent.settings.by_chance, index % len(SHAPES)
        colour, name = look.theme.muted if chance else CLASSES[shape], descent.settings.method.label
        line, dots = stripes[index], markers[index]
        picture.marks.append(Line(line[:, 0], line[:, 1], colour, 2, dashed=chance))
        picture.marks.append(Dots(dots[:, 0], dots[:, 1], colour, 5, shape))
        picture.legend.append(Key(name, colour, SHAPES[shape]))
        picture.series.append(Series(name, lines[index][:, 0], lines[index][:, 1]))
    picture.legend.append(Key("striped where equal", CLEAR))
    rows_shown = {"training": "Training", "test": "Test"}
    stage = {"repaired": "Not retrained", "retrained": "Retrained"}
    retrained = "retrained" if settings.repair == "retrain" else "repaired"
    unfinished = not (working or comparison.complete)
    picture.overlay = tag(
        "div.score-options",
        button("Compare again", command("compare_scores"), style="small") if unfinished else None,
        segments("rows", "Points", rows_shown, [*rows_shown][column - 1], command("compare_on"))
        if original.test
        else None,
        segments("stage", "Retraining", stage, retrained, command("compare_after")),
    )
    return picture


def histogram(frame: Frame, look: Look) -> Picture:
    original, state = unpruned(frame.timeline), frame.state
    edges, (was, now) = histograms([original, state])
    x, top = (
        np.repeat(edges, 2),
        round_up(1.1 * max(was.max(), now.max(), 1), (1, 1.5, 2, 3, 5, 10)),
    )
    picture = Picture((edges[0], edges[-1], 0, top), title="Histogram of the weights")
    picture.axes, picture.whole = ("weight", "connections"), (False, True)
    grey, gap = int(faded(look.theme.muted, 0.25)), 0.06 * (edges[1] - edges[0])
    picture.marks.append(Area(x, _steps(was), grey))
    picture.marks += [
        Area(
            [a + gap, a + gap, b - gap, b - gap], [0, n, n, 0], POSITIVE if a + b > 0 else NEGATIVE
        )
        for a, b, n in zip(edges, edges[1:], now, strict=False)
        if n
    ]
    left, first = (int(connections(each).sum()) for each in (state, original))
    picture.marks.append(Label(edges[-1], top, f"{left:,} of {first:,} left", "chip below left"))
    picture.legend += [
        Key("negative", NEGATIVE, "area"),
        Key("positive", POSITIVE, "area"),
        Key("before pruning", grey, "area"),
    ]
    return picture


def _steps(counts: Vector) -> Array:
    return np.concatenate([[0], np.repeat(counts, 2), [0]])


def _rows(states: list[State]) -> Matrix:
    return _percent(np.array([standing(state) for state in states]))


def _percent(rows: Matrix) -> Matrix:
    return rows * (1, 100, 100)


def _chart(state: State, sizes: Array, heights: Array) -> Picture:
    """Each axis widens in a few large steps as the marks spread, so that it seldom moves."""
    least, largest = heights[np.isfinite(heights)].min(initial=100), sizes.max()
    # An R² can fall without limit. Below zero, worse than the mean, it leaves the chart.
    bottom = 95 if least > 95 else max(10 * math.floor(least / 10), 0)
    smallest = largest * max(s for s in (0, 0.5, 0.75) if sizes.min() >= s * largest)
    across, up, measure = 0.04 * (largest - smallest), 0.08 * (100 - bottom), words.measure(state)
    return Picture(
        (max(smallest - across, 0), largest + across, bottom - up / 2, 100 + min(up, 4)),
        title=f"{measure[0].upper()}{measure[1:]} against size",
        axes=("parameters left", f"{measure}, %"),
        whole=(True, True),
    )


def _note(title: str, text: str, action: Content = None) -> Picture:
    return Picture(title=title, overlay=tag("div.sheet", tag("p.note", text), action))
