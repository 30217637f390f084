"""Marks on a curve where its run was changed on the way."""

from collections.abc import Callable, Sequence

import numpy as np

from simulator.core.learning.timeline import Timeline
from simulator.session.comparison.labels import Change, Moment, changes_along, changes_in_words
from simulator.session.frame import Frame
from simulator.ui.drawing.axes import place_of
from simulator.ui.drawing.palette import COMPARED, faded
from simulator.ui.drawing.picture import Label, Look, Picture, Segments

_NEAR, _LETTER, _MARGIN, _TICK, _LINE = 16, 6.2, 14, 6, 17  # Pixels.
_NAME = 45  # Pixels at the right, for the axis's name.
_MOST_NAMED = 4

Along = Callable[[Moment], float]


def mark_changes(
    picture: Picture,
    frame: Frame,
    look: Look,
    along: Along,
    also: Sequence[tuple[float, str]] = (),
) -> None:
    """A tick on the axis for each. The latest that have room get a faint line, and their words."""
    left, right, bottom, top = picture.extent
    pixel = (right - left) * look.zoom / look.size[0]
    tip = place_of(picture, 0, _TICK * look.zoom / look.size[1])[1]

    def ticks(xs: Sequence[float], colour: int) -> None:
        if xs:
            picture.marks.append(Segments(np.array([(x, bottom, x, tip) for x in xs]), colour, 1.5))

    for compared_run, colour in zip(frame.compared, COMPARED, strict=False):
        if not compared_run.racing:  # A racer's changes are the student's own.
            ticks([x for x, _ in _bursts(compared_run.timeline, along, _NEAR * pixel)], colour)
    bursts = _bursts(frame.timeline, along, _NEAR * pixel)
    latest = [(x, changes_in_words(tuple(changes))) for x, changes in bursts[-_MOST_NAMED:]]
    ticks([x for x, _ in (*bursts, *also)], look.theme.muted)
    taken = any(isinstance(mark, Label) for mark in picture.marks)  # By a note of a spike.
    height = place_of(picture, 0, 1 - _LINE * look.zoom / look.size[1])[1] if taken else top
    labels, free = [], right - _NAME * pixel
    for x, text in sorted([*latest, *also], reverse=True)[:_MOST_NAMED]:
        width = (_LETTER * len(text) + _MARGIN) * pixel
        if x + width <= free:
            side, free = "right", x
        elif left + width <= x <= free:
            side, free = "left", x - width
        else:
            continue
        labels.append(Label(x, height, text, f"chip muted below {side}"))
    if labels:
        lines = np.array([(label.x, bottom, label.x, top) for label in labels])
        picture.marks += [Segments(lines, faded(look.theme.muted, 0.6), 1, dashed=True), *labels]


def _bursts(timeline: Timeline, along: Along, near: float) -> list[tuple[float, list[Change]]]:
    """Changes that follow closely, as in a drag, are one, placed where they began."""
    found: list[tuple[float, list[Change]]] = []
    last = -np.inf
    for change in changes_along(timeline):
        x = along(change.at)
        if x - last > near:
            found.append((x, []))
        found[-1][1].append(change)
        last = x
    return found
