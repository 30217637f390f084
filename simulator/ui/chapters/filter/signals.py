"""The filter at work: its tapped delay line, over the signals that pass through it."""

import numpy as np

from simulator.core.arrays import Array, Vector
from simulator.session.frame import Frame
from simulator.session.phases import Phase
from simulator.ui.chapters.filter.delay_line import DESIRED, OUTPUT, delay_line
from simulator.ui.chapters.filter.run import FilterRun
from simulator.ui.chapters.filter.shapes import rectangle
from simulator.ui.drawing.axes import round_up
from simulator.ui.drawing.palette import ACCENT, NEGATIVE, POSITIVE, faded
from simulator.ui.drawing.picture import Dots, Key, Label, Line, Look, Mark, Picture, Segments
from simulator.ui.numbers import number

_WINDOW, _AHEAD = 120, 20  # Samples on show, and how many of them are still to come.
_LEFT, _RIGHT = 0.02, 0.98
_DIAGRAM_SHARE, _DIAGRAM_PIXELS = 0.34, 160  # Its height is the larger of these.
_LINE_PIXELS, _LINE_SHARE = 22, 0.042  # The same, for a line of text between lanes.
_TITLES = {
    "identify": ("Input x", "The system's answer d, and the filter's y", "Error e = d − y"),
    "cancel": (
        "Reference noise x",
        "Tone plus noise d, and the noise estimate y",
        "Cleaned signal e",
    ),
}


def signals(frame: Frame, look: Look) -> Picture:
    run, height = FilterRun(frame.timeline), look.size[1]
    divide = 1 - min(max(_DIAGRAM_SHARE, _DIAGRAM_PIXELS / height), 0.5)
    line = min(max(_LINE_SHARE, _LINE_PIXELS / height), divide / 8)
    return Picture(
        title="Delay line and signals",
        marks=delay_line(frame, look, divide) + _lanes(frame, look, divide, line),
        legend=[
            Key("desired d", DESIRED),
            Key("output y", OUTPUT),
            *[Key("true tone", POSITIVE, "dashed")] * (run.settings.task == "cancel"),
            Key("now", ACCENT, "circle"),
            Key("to come", int(faded(look.theme.muted, 0.4))),
        ],
    )


def _lanes(frame: Frame, look: Look, ceiling: float, line: float) -> list[Mark]:
    """Three lanes, each under a `line` for its title, and one more line for the sample numbers."""
    run, theme = FilterRun(frame.timeline), look.theme
    settings, data, cancels = run.settings, run.signals, run.settings.task == "cancel"
    half = (ceiling - 4 * line) / 6
    middles = ceiling - line - half - (line + 2 * half) * np.arange(3)
    width = min(_WINDOW, settings.samples)
    first = min(max(run.done + _AHEAD - width, 0), settings.samples - width)
    window, xs = slice(first, first + width), np.linspace(_LEFT, _RIGHT, width)
    x, d, e = data.inputs[window, 0], data.targets[window, 0], run.ensemble.errors[window]

    def known(phase: str) -> int:
        return run.done - first + bool(frame.part and frame.shows(Phase(phase)))

    # A lane holds the whole of x or d, and widens for as long as y or e would leave it.
    usual = _limit(data.targets)
    limits = (
        _limit(data.inputs[:, 0]),
        max(usual, _limit((d - e)[: known("forward")])),
        max(usual / 2 if cancels else usual, _limit(e[: known("error")])),
    )

    def heights(lane: int, values: Vector) -> Vector:
        ys: Vector = middles[lane] + half * values / limits[lane]
        return ys

    def trail(lane: int, values: Vector, colour: int, known_from: str) -> list[Mark]:
        count = known(known_from)
        ys, marks = heights(lane, values), list[Mark]()
        if known_from == "input":
            rest = slice(max(count - 1, 0), None)
            marks.append(Line(xs[rest], ys[rest], int(faded(theme.muted, 0.3)), 1.2))
        if count:
            marks.append(Line(xs[:count], ys[:count], colour, 1.6))
            marks.append(Dots(xs[count - 1], ys[count - 1], ACCENT, 6, top=True))
        return marks

    marks: list[Mark] = []
    for middle, title, limit in zip(middles, _TITLES[settings.task], limits, strict=True):
        marks += [
            rectangle(0.5, middle, 0.5 - _LEFT, half, faded(theme.muted, 0.07)),
            Segments(np.array([[_LEFT, middle, _RIGHT, middle]]), int(faded(theme.muted, 0.3)), 1),
            Label(_LEFT - 0.01, middle + half, title, "strong above right"),
            Label(_RIGHT + 0.01, middle + half, f"±{number(limit)}", "tiny muted above left"),
        ]
    for n in range(first + 1, first + width - 4):
        if n % 20 == 0 and n > first + 5:
            marks.append(Label(xs[n - first - 1], line, f"n = {n}", "tiny muted below"))
        if n in settings.changes:
            at = xs[n - first]
            side = "left" if at > 0.5 else "right"
            marks.append(Segments(np.array([[at, line, at, ceiling - line]]), NEGATIVE))
            marks.append(Label(at, middles[0] - half, "new system", f"chip above {side}"))
    if cancels:
        marks.append(Line(xs, heights(2, settings.tones(1)[0, window]), POSITIVE, 1.6, dashed=True))
    return [
        *marks,
        *trail(0, x, theme.ink, "input"),
        *trail(1, d, DESIRED, "input"),
        *trail(1, d - e, OUTPUT, "forward"),
        *trail(2, e, theme.ink, "error"),
    ]


def _limit(values: Array) -> float:
    return round_up(abs(values[np.isfinite(values)]).max(initial=1), (1, 1.5, 2, 3, 4, 5, 10))
