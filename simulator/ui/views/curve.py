"""The learning curve, which is also the timeline."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from simulator.core.arrays import Matrix
from simulator.core.state import Score, State
from simulator.core.timeline import Timeline
from simulator.session.frame import Frame
from simulator.session.rivals import own_label
from simulator.ui.drawing.axes import round_up
from simulator.ui.drawing.palette import ACCENT, CLEAR, NEGATIVE, RIVALS, faded
from simulator.ui.drawing.picture import Dots, Key, Label, Line, Look, Picture, Segments
from simulator.ui.numbers import number

AXES: dict[str, tuple[str, Callable[[State], float]]] = {
    "epochs": ("epoch", lambda state: state.epoch),
    "updates": ("updates", lambda state: state.progress.updates),
    "cost": ("multiplications", lambda state: state.progress.cost),
}
_FINE_STEPS = (1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8, 10)


@dataclass(frozen=True)
class Curve:
    """A run's samples from its start to the furthest it has been."""

    states: list[State]
    values: Matrix  # A row (x, training, test) each; NaN where there is no such score.

    def nearest(self, x: float) -> int:
        return int(abs(self.values[:, 0] - x).argmin())

    def tick_at(self, x: float) -> int:
        ticks = [state.progress.tick for state in self.states]
        return round(float(np.interp(x, self.values[:, 0], ticks)))


def counts_mistakes(frame: Frame) -> bool:
    """A perceptron lowers no loss, so its curve, and any drawn beside it, counts mistakes."""
    runs = [frame.state, *(rival.timeline.state for rival in frame.rivals)]
    return any(run.problem.training.rule == "perceptron" for run in runs)


def curve_of(frame: Frame, timeline: Timeline) -> Curve:
    last = timeline.furthest
    latest, reading = [last] * (last is not timeline.samples[-1]), _reading(frame)
    values = [_sample_values(tuple(timeline.samples), *reading), _values(latest, *reading)]
    return Curve(timeline.samples + latest, np.concatenate(values))


def learning_curve(frame: Frame, look: Look, hover: float | None = None) -> Picture:
    theme, mistakes = look.theme, counts_mistakes(frame)
    own = curve_of(frame, frame.timeline)
    others = [curve_of(frame, rival.timeline) for rival in frame.rivals]
    everything = np.concatenate([curve.values for curve in (own, *others)])
    log = frame.view.log_scale and not mistakes
    picture = Picture(
        _extent(frame, everything, log=log),
        title="Learning curve",
        axes=(AXES[frame.view.axis][0], "mistakes" if mistakes else "loss"),
        log_y=log,
        whole=(frame.view.axis != "epochs", mistakes),
        gestures="hover",
    )
    [(now, height, _)] = _values([frame.state], *_reading(frame))
    x, train, test = own.values.T
    past = np.array([state.progress.tick <= frame.timeline.tick for state in own.states])
    has_test = len(frame.problem.test) > 0
    for other, rival, colour in zip(others, frame.rivals, RIVALS, strict=False):
        picture.marks.append(Line(other.values[:, 0], other.values[:, 1], colour, 1.8))
        if has_test:
            picture.marks.append(Line(other.values[:, 0], other.values[:, 2], colour, 1.4, True))
        picture.legend.append(Key(rival.label, colour))
    if not past.all():
        picture.marks.append(Line(x, train, int(faded(theme.muted, 0.5)), 1.5))
    picture.marks.append(Line([*x[past], now], [*train[past], height], theme.ink))
    picture.legend.insert(
        0, Key(own_label(frame.state, frame.rivals) if others else "training", theme.ink)
    )
    if has_test:
        test_colour = theme.ink if others else NEGATIVE
        picture.marks.append(Line(x, test, test_colour, 1.6, dashed=True))
        picture.legend.insert(1, Key("test", test_colour, "dashed"))
        if len(test) > 2 and np.isfinite(test).any():
            best = int(np.nanargmin(test))
            picture.marks.append(Dots(x[best], test[best], CLEAR, 9, 0, test_colour, 1.8, top=True))
            where = f"best test: epoch {number(own.states[best].epoch, 1)}"
            picture.legend.insert(2, Key(where, test_colour, "ring"))
    picture.marks.append(Dots(now, height, ACCENT, 9, edge=theme.paper, top=True))
    if hover is not None:
        _read_out(picture, own.values[own.nearest(hover)], look)
    return picture


def _reading(frame: Frame) -> tuple[str, bool]:
    return frame.view.axis, counts_mistakes(frame)


def _values(states: Sequence[State], axis: str, mistakes: bool) -> Matrix:
    along = AXES[axis][1]

    def height(score: Score | None) -> float:
        value = (score.mistakes if mistakes else score.loss) if score else None
        return math.nan if value is None else value

    rows = [(along(state), height(state.train), height(state.test)) for state in states]
    return np.array(rows, dtype=float).reshape(-1, 3)


_sample_values = lru_cache(maxsize=5)(_values)  # Most frames add no sample.


def _extent(frame: Frame, values: Matrix, *, log: bool) -> tuple[float, float, float, float]:
    least = {"epochs": 1 if frame.problem.steps_per_epoch > 4 else 5, "updates": 10, "cost": 100}
    right = round_up(max(1.02 * values[:, 0].max(), least[frame.view.axis]), _FINE_STEPS)
    heights = values[:, 1:][np.isfinite(values[:, 1:])]
    if log:
        heights = np.log10(np.clip(heights[heights > 0], 1e-16, 1e100))
        low, high = (heights.min(), heights.max()) if len(heights) else (-1, 0)
        return 0, right, 10.0 ** min(math.floor(low), math.ceil(high) - 1), 10.0 ** math.ceil(high)
    top = round_up(1.03 * heights.max(initial=0), _FINE_STEPS)
    bottom = -round_up(-heights.min()) if heights.min(initial=0) < 0 else -0.04 * top
    return -0.008 * right, right, bottom, top


def _read_out(picture: Picture, values: Matrix, look: Look) -> None:
    (left, right, bottom, top), (x, train, test) = picture.extent, values
    text = f"{picture.axes and picture.axes[0]} {number(x, 2)}"
    for name, value in (("training", train), ("test", test)):
        text += f" · {name} {number(value, 4)}" if math.isfinite(value) else ""
    picture.marks += [
        Segments(np.array([[x, bottom, x, top]]), look.theme.muted, 1),
        Label(x, top, text, "chip below " + ("left" if x > (left + right) / 2 else "right")),
    ]
