"""The learning curve, which is also the timeline."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from simulator.core.arrays import Matrix, Vector
from simulator.core.learning.timeline import Timeline
from simulator.core.model.state import Reading, Score, State
from simulator.session.comparison.labels import run_name
from simulator.session.frame import Frame
from simulator.ui.drawing.axes import place_of, round_up
from simulator.ui.drawing.palette import ACCENT, CLEAR, COMPARED, NEGATIVE, SHAPES, faded
from simulator.ui.drawing.picture import Dots, Key, Label, Line, Look, Picture, Segments
from simulator.ui.numbers import number
from simulator.ui.views.changes import mark_changes

_AXES: dict[str, tuple[str, Callable[[State | Reading], float]]] = {
    "epochs": ("epoch", lambda state: state.epoch),
    "updates": ("updates", lambda state: state.progress.updates),
    "cost": ("multiplications", lambda state: state.progress.cost),
}
_FINE_STEPS = (1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8, 10)
_SPIKE, _LOG_SPIKE = 2, 1e4  # Times the usual loss. Anything higher would flatten all the rest.
_TINY, _HUGE = 1e-3, 1e9  # Beyond these, ticks such as 1.5×10²¹ would run into the axis's name.
_DOT, _NAME = 6, 50  # Pixels kept clear: at the edges for a dot, at the right for the axis's name.
_ALMOST_A_DECADE = 0.99  # Room for the dot must not bring another tick.
_EDITS = 20  # The latest, of a run's edits, that count towards the usual loss.


@dataclass(frozen=True)
class Curve:
    """A run's samples from its start to the furthest it has been."""

    states: list[State | Reading]
    values: Matrix  # A row (x, training, test) each; NaN where there is no such score.

    def nearest(self, x: float) -> int:
        return int(abs(self.values[:, 0] - x).argmin())

    def tick_at(self, x: float) -> int:
        ticks = [state.progress.tick for state in self.states]
        return round(float(np.interp(x, self.values[:, 0], ticks)))


def _counts_mistakes(frame: Frame) -> bool:
    """A perceptron lowers no loss, so its curve, and any drawn beside it, counts mistakes."""
    runs = [frame.state, *(compared_run.timeline.state for compared_run in frame.compared)]
    return any(run.problem.rule.corrects_mistakes for run in runs)


def curve_of(frame: Frame, timeline: Timeline) -> Curve:
    states, shown = timeline.curve, _measures(frame)
    values = [_sample_values(tuple(states[:-1]), *shown), _values(states[-1:], *shown)]
    return Curve(states, np.concatenate(values))


def learning_curve(frame: Frame, look: Look, hover: float | None = None) -> Picture:
    theme, has_test = look.theme, len(frame.problem.test) > 0
    own = curve_of(frame, frame.timeline)
    others = [curve_of(frame, compared_run.timeline) for compared_run in frame.compared]
    picture = _chart(frame, look, np.concatenate([curve.values for curve in (own, *others)]))
    mark_changes(picture, frame, look, _AXES[frame.view.axis][1])
    training, testing = _set_names(frame)
    own_keys = [Key(run_name(frame.timeline, frame.compared) if others else training, theme.ink)]
    for other, compared_run, colour in zip(others, frame.compared, COMPARED, strict=False):
        x, train, test = other.values.T
        picture.marks.append(Line(x, train, colour, 1.8))
        if has_test:
            picture.marks.append(Line(x, test, colour, 1.4, dashed=True))
        picture.legend.append(Key(compared_run.label, colour))
    [(now, height, _)] = _values([frame.state], *_measures(frame))
    x, train, test = own.values.T
    past = np.array([state.progress.tick <= frame.timeline.tick for state in own.states])
    if not past.all():
        picture.marks.append(Line(x, train, int(faded(theme.muted, 0.5)), 1.5))
    picture.marks.append(Line([*x[past], now], [*train[past], height], theme.ink))
    if has_test:
        colour = theme.ink if others else NEGATIVE
        picture.marks.append(Line(x, test, colour, 1.6, dashed=True))
        own_keys.append(Key(testing, colour, "dashed"))
        if len(test) > 2 and np.isfinite(test).any():
            best = int(np.nanargmin(test))
            picture.marks.append(Dots(x[best], test[best], CLEAR, 9, 0, colour, 1.8, top=True))
            epoch = number(own.states[best].epoch, 1)
            if others:  # The legend has room for six keys, and the pins may take four.
                own_keys[-1] = Key(f"{testing}, ○ best at epoch {epoch}", colour, "dashed")
            else:
                own_keys.append(Key(f"best test: epoch {epoch}", colour, "ring"))
    picture.legend[:0] = own_keys
    picture.marks.append(now_mark(picture, now, height, look))
    if hover is not None:
        _read_out(picture, own.values[own.nearest(hover)], look)
    return picture


def now_mark(picture: Picture, x: float, y: float, look: Look) -> Dots:
    """A dot. It is also the scrubber, so off the chart it is an arrowhead that points the way."""
    inset, shape = _DOT * look.zoom / look.size[1], "circle"
    if y > picture.extent[3]:
        y, shape = place_of(picture, 0, 1 - inset)[1], "triangle"
    elif y < picture.extent[2]:
        y, shape = place_of(picture, 0, inset)[1], "inverted_triangle"
    size = 9 if shape == "circle" else 12
    return Dots(x, y, ACCENT, size, SHAPES.index(shape), look.theme.paper, top=True)


def left_of(right: float, look: Look) -> float:
    """Where a curve's frame begins, so that a dot at 0 is whole."""
    return -right * _DOT * look.zoom / look.size[0]


def _set_names(frame: Frame) -> tuple[str, str]:
    """Counts of mistakes in sets of different sizes must not be read against each other."""
    train, test = len(frame.problem.train), len(frame.problem.test)
    if _counts_mistakes(frame) and test not in {0, train}:
        return f"training, of {train:,}", f"test, of {test:,}"
    return "training", "test"


def _measures(frame: Frame) -> tuple[str, bool]:
    return frame.view.axis, _counts_mistakes(frame)


def _values(states: Sequence[State | Reading], axis: str, mistakes: bool) -> Matrix:
    along = _AXES[axis][1]

    def height(score: Score | None) -> float:
        value = (score.mistakes if mistakes else score.loss) if score else None
        return math.nan if value is None else value

    rows = [(along(state), height(state.train), height(state.test)) for state in states]
    return np.array(rows, dtype=float).reshape(-1, 3)


_sample_values = lru_cache(maxsize=5)(_values)  # Most frames add no sample.


def _chart(frame: Frame, look: Look, values: Matrix) -> Picture:
    """Axes for these rows of values, and a note of any spike that they cut off."""
    axis, mistakes = _measures(frame)
    least = {"epochs": 1 if frame.problem.steps_per_epoch > 4 else 5, "updates": 10, "cost": 100}
    clear = 1 + _NAME * look.zoom / look.size[0]
    right = round_up(max(clear * values[:, 0].max(), least[axis]), _FINE_STEPS)
    log = frame.view.log_scale and not mistakes
    heights = values[:, 1:][np.isfinite(values[:, 1:])]
    limit = largest = abs(heights).max(initial=0)
    # With nothing else to show, a diverged run is drawn whole, and its growth is the lesson.
    whole = frame.timeline.furthest.progress.status == "diverged" and not frame.compared
    has_risen = largest > max(1, _SPIKE * abs(values[0, 1]))
    if has_risen and not mistakes and not (whole and heights.min() >= 0):
        limit = min(largest, max(_usual_loss(frame) * (_LOG_SPIKE if log else _SPIKE), 1))
    log = log or (limit > 0 and not _TINY < limit < _HUGE and heights.min() >= 0)
    heights = heights.clip(-limit, limit)
    bottom, top = (_decades if log else _span)(heights, _DOT * look.zoom / look.size[1])
    picture = Picture(
        (left_of(right, look), right, bottom, top),
        title="Learning curve",
        axes=(_AXES[axis][0], "mistakes" if mistakes else "loss"),
        log_y=log,
        whole=(axis != "epochs", mistakes),
        gestures="hover",
    )
    if limit < largest:
        row, column = np.argwhere(abs(values[:, 1:]) == largest)[0]
        x, spike = values[row, 0], values[row, column + 1]
        if not bottom <= spike <= top:
            edge, style = (top, "chip below ") if spike > top else (bottom, "chip above ")
            text = f"off the chart: {number(spike, 0 if largest > 100 else 1)}"
            picture.marks.append(Label(x, edge, text, style + _inwards(picture, x)))
    return picture


def _usual_loss(frame: Frame) -> float:
    """The largest that a run began with or was given by an edit, which training should lower."""
    timelines = [frame.timeline, *(compared_run.timeline for compared_run in frame.compared)]
    firsts = _values([run.curve[0] for run in timelines], "epochs", mistakes=False)
    edits = [state for run in timelines for state in run.edits[-_EDITS:]]
    edited = abs(_values(edits, "epochs", mistakes=False)[:, 1:])
    # An edit to a run that has already blown up says nothing of what is usual.
    return float(np.nanmax([0, *abs(firsts[:, 1:]).flat, *edited[edited < _HUGE]]))


def _span(heights: Vector, margin: float) -> tuple[float, float]:
    top = round_up(heights.max(initial=0) / (1 - margin), _FINE_STEPS)
    return -round_up(-heights.min()) if heights.min(initial=0) < 0 else -margin * top, top


def _decades(heights: Vector, margin: float) -> tuple[float, float]:
    powers = np.log10(heights[heights > 0].clip(1e-16, 1e100))
    low, high = (math.floor(powers.min()), math.ceil(powers.max())) if len(powers) else (-1, 0)
    low = min(low, high - 1)
    return 10.0**low, 10.0 ** (high + min(margin * (high - low), _ALMOST_A_DECADE))


def _inwards(picture: Picture, x: float) -> str:
    """The side of x on which a label stays within the plot."""
    return "left" if x > picture.extent[1] / 2 else "right"


def _read_out(picture: Picture, values: Matrix, look: Look) -> None:
    (bottom, top), (x, train, test) = picture.extent[2:], values
    text = f"{picture.axes and picture.axes[0]} {number(x, 2)}"
    for name, value in (("training", train), ("test", test)):
        text += f" · {name} {number(value, 4)}" if math.isfinite(value) else ""
    picture.marks += [
        Segments(np.array([[x, bottom, x, top]]), look.theme.muted, 1),
        Label(x, top, text, "chip below " + _inwards(picture, x)),
    ]
