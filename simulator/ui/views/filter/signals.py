"""The filter at work: its tapped delay line, over the signals that pass through it."""

import numpy as np

from simulator.core.arrays import Vector
from simulator.session.frame import Frame
from simulator.session.parts import Phase
from simulator.ui.drawing.axes import round_up
from simulator.ui.drawing.palette import ACCENT, CLASSES, NEGATIVE, POSITIVE, Theme, faded
from simulator.ui.drawing.picture import (
    Area,
    Arrow,
    Dots,
    Key,
    Label,
    Line,
    Look,
    Mark,
    Picture,
    Segments,
)
from simulator.ui.numbers import number, subscript
from simulator.ui.views.filter.run import FilterRun

_WINDOW, _AHEAD = 120, 20  # Samples on show, and how many of them are still to come.
_LEFT, _RIGHT = 0.02, 0.98
_CELLS, _TAPS, _BUS, _RETURN = 0.92, 0.81, 0.71, 0.765  # Heights in the diagram.
_LANES, _LANE_HEIGHT = (0.53, 0.33, 0.13), 0.075  # Their middles, and half of each.
_DESIRED, _OUTPUT = CLASSES[1], CLASSES[0]


def signals(frame: Frame, look: Look) -> Picture:
    run, theme = FilterRun(frame.timeline), look.theme
    picture = Picture(title="Delay line and signals")
    picture.marks += _delay_line(frame, run, theme) + _lanes(frame, run, theme)
    picture.legend = [
        Key("desired d", _DESIRED),
        Key("output y", _OUTPUT),
        *[Key("true tone", POSITIVE, "dashed")] * (run.settings.task == "cancel"),
        Key("now", ACCENT, "circle"),
        Key("to come", int(faded(theme.muted, 0.4))),
    ]
    return picture


def _delay_line(frame: Frame, run: FilterRun, theme: Theme) -> list[Mark]:
    trace, count, phase = frame.trace, run.settings.taps, frame.phase and frame.phase.name
    held = run.signals.inputs[run.done - 1] if run.done else np.zeros(count)
    held = trace.inputs[0][1:, 0] if trace else held
    taps, step = frame.state.weights[1:], 0.8 / count
    xs = step * (np.arange(count) + 0.5)
    half, adapting = min(0.4 * step, 0.055), phase in {"change", "update"}

    def lit(name: str) -> int:
        return ACCENT if phase == name else theme.muted

    def value(name: str, values: Vector | None, reached: str) -> str:
        known = values is not None and frame.shows(Phase(reached))
        return f"{name} = {_hundredths(values[0])}" if known and values is not None else name

    marks: list[Mark] = [Segments(np.array([[xs[0], _BUS, 0.74, _BUS]]), lit("forward"))]
    for k, (x, sample, tap) in enumerate(zip(xs, held, taps, strict=True)):
        name = f"x(n−{k})" if k else "x(n)"
        hue = POSITIVE if tap >= 0 else NEGATIVE
        marks += [
            _box(x, _CELLS, half, int(faded(lit("input"), 0.18))),
            Label(x, _CELLS + 0.026, name if count < 6 or not k else f"−{k}", "tiny muted above"),
            Label(x, _CELLS, _hundredths(sample), "tiny"),
            Segments(np.array([[x, _CELLS - 0.024, x, _TAPS + 0.024]]), lit("forward")),
            Segments(np.array([[x, _TAPS - 0.024, x, _BUS]]), lit("forward")),
            _box(x, _TAPS, half, int(faded(ACCENT if phase == "update" else hue, 0.2))),
            Label(x, _TAPS, _short(tap), "tiny strong"),
            Label(x, _TAPS + 0.026, "w" + subscript(k), "tiny muted above right"),
        ]
        if k:
            marks.append(Arrow((x - step + half, _CELLS), (x - half, _CELLS), lit("input"), 1.2))
    y, d, e = (trace.outputs[0], trace.targets[0], trace.errors[0]) if trace else (None,) * 3
    back = ACCENT if adapting else theme.muted
    return [
        *marks,
        Arrow((0.74, _BUS), (0.865, _BUS), lit("forward"), 1.5),
        Label(0.72, _BUS, value("sum y", y, "forward"), "below"),
        Dots(0.89, _BUS, theme.paper, 20, edge=lit("error"), edge_width=1.5),
        Label(0.89, _BUS, "−", "strong"),
        Arrow((0.89, _BUS - 0.065), (0.89, _BUS - 0.022), _DESIRED, 1.5),
        Label(0.89, _BUS - 0.065, value("d", d, "input"), "below"),
        Line([0.89, 0.89, 0.82], [_BUS + 0.02, _TAPS, _TAPS], back, 1.5, dashed=True),
        Arrow((0.83, _TAPS), (xs[-1] + half + 0.005, _TAPS), back, 1.5),
        Label(0.89, _TAPS, value("e", e, "error"), "above" + " accent" * (phase == "error")),
        Label(0.89, _RETURN, "adapt", "tiny right " + ("accent" if adapting else "muted")),
    ]


def _lanes(frame: Frame, run: FilterRun, theme: Theme) -> list[Mark]:
    settings, data = run.settings, run.signals
    width = min(_WINDOW, settings.samples)
    first = min(max(run.done + _AHEAD - width, 0), settings.samples - width)
    window, xs = slice(first, first + width), np.linspace(_LEFT, _RIGHT, width)
    x, d, e = data.inputs[window, 0], data.targets[window, 0], run.ensemble.errors[window]
    top = round_up(2.2 * max(float(data.targets.std()), 1), (1, 1.5, 2, 3, 4, 5, 10))
    cancels = settings.task == "cancel"
    error_top = top / 2 if cancels else top

    def trail(lane: int, values: Vector, limit: float, colour: int, reached: str) -> list[Mark]:
        count = run.done - first + bool(frame.part and frame.shows(Phase(reached)))
        ys = _LANES[lane] + _LANE_HEIGHT * np.clip(values / limit, -1, 1)
        marks: list[Mark] = []
        if reached == "input":
            rest = slice(max(count - 1, 0), None)
            marks.append(Line(xs[rest], ys[rest], int(faded(theme.muted, 0.3)), 1.2))
        if count:
            marks.append(Line(xs[:count], ys[:count], colour, 1.6))
            marks.append(Dots(xs[count - 1], ys[count - 1], ACCENT, 6, top=True))
        return marks

    titles = (
        ("Reference noise x", "Tone plus noise d, and the noise estimate y", "Cleaned signal e")
        if cancels
        else ("Input x", "The system's answer d, and the filter's y", "Error e = d − y")
    )
    marks: list[Mark] = []
    for middle, title, limit in zip(_LANES, titles, (top, top, error_top), strict=True):
        marks += [
            _box(0.5, middle, 0.5 - _LEFT, int(faded(theme.muted, 0.07)), _LANE_HEIGHT),
            Segments(np.array([[_LEFT, middle, _RIGHT, middle]]), int(faded(theme.muted, 0.3)), 1),
            Label(_LEFT - 0.01, middle + _LANE_HEIGHT, title, "strong above right"),
            Label(
                _RIGHT, middle + _LANE_HEIGHT - 0.03, f"±{number(limit)}", "tiny muted above left"
            ),
        ]
    floor = _LANES[-1] - _LANE_HEIGHT
    for n in range(first + 1, first + width - 4):
        if n % 20 == 0 and n > first + 5:
            marks.append(Label(xs[n - first - 1], floor, f"n = {n}", "tiny muted below"))
        if n in settings.changes:
            at = xs[n - first]
            marks.append(Segments(np.array([[at, floor, at, _LANES[0] + _LANE_HEIGHT]]), NEGATIVE))
            marks.append(Label(at, _LANES[0] - _LANE_HEIGHT, "new system", "chip above right"))
    if cancels:
        tone = _LANES[2] + _LANE_HEIGHT * settings.tones(1)[0, window] / error_top
        marks.append(Line(xs, tone, POSITIVE, 1.6, dashed=True))
    return [
        *marks,
        *trail(0, x, top, theme.ink, "input"),
        *trail(1, d, top, _DESIRED, "input"),
        *trail(1, d - e, top, _OUTPUT, "forward"),
        *trail(2, e, error_top, theme.ink, "error"),
    ]


def _box(x: float, y: float, half: float, colour: int, height: float = 0.024) -> Area:
    return Area(x + half * np.array([-1, 1, 1, -1]), y + height * np.array([-1, -1, 1, 1]), colour)


def _hundredths(value: float) -> str:
    """Rounded first, as the diagram has no room for a small number's power of ten."""
    return number(round(float(value), 2), 2, fixed=True)


def _short(value: float) -> str:
    return _hundredths(value) if abs(value) < 100 else "huge"
