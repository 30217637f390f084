"""Charts and their exports hold the run's own numbers, however those are drawn."""

import csv
import json
import re
from types import SimpleNamespace

import numpy as np
import pytest

from simulator.core.filter.signals import SYSTEMS
from simulator.ui.drawing.clipping import clipped
from simulator.ui.drawing.layers import layers
from simulator.ui.drawing.palette import ACCENT, POSITIVE, SHAPES
from simulator.ui.drawing.picture import Arrow, Dots, Line, Look, Picture, Segments
from simulator.ui.drawing.svg import svg
from simulator.ui.features.trials.charts import _dots
from simulator.ui.screen import Screen


def opened(chapter, steps=0, **document):
    screen = Screen()
    view = {"chapter": chapter} | document.pop("view", {})
    press(screen, "load", text=json.dumps({"format": 1, "view": view} | document))
    screen.session.timeline.advance(steps)
    return screen


def press(screen, do, **arguments):
    screen.obey({"do": do} | arguments)
    while screen.session.job:
        screen.session.work(1)


def drawn(screen, plot, kind=object):
    picture = screen.draw(screen.frame())[plot]
    return picture, [mark for mark in picture.marks if isinstance(mark, kind)]


def saved(screen, what, **arguments):
    press(screen, f"save_{what}", **arguments)
    return list(csv.DictReader(screen.context.effects.pop()["text"].splitlines()))


def test_all_scores_are_drawn_and_saved_at_their_true_accuracy():
    screen = opened("pruning")
    press(screen, "tab", value="All scores")
    rows = saved(screen, "lines", plot="side")
    picture, lines = drawn(screen, "side", Line)
    assert len(lines) == 6
    for line, key in zip(lines, picture.legend, strict=False):
        own = [list(row.values())[1:] for row in rows if row["line"] == key.text]
        sizes, accuracies = np.array(own, dtype=float)[::-1].T
        assert accuracies[-1] == 100 * screen.session.state.test.accuracy
        right = accuracies / 100 * screen.session.state.test.rows
        assert right == pytest.approx(right.round())
        x, y = line.x[np.isfinite(line.x)], line.y[np.isfinite(line.x)]
        assert y == pytest.approx(np.interp(x, sizes, accuracies))
    pieces = [
        tuple(ends)
        for line in lines
        for ends in np.column_stack([line.x[:-1], line.y[:-1], line.x[1:], line.y[1:]])
        if np.isfinite(ends).all()
    ]
    assert len(set(pieces)) == len(pieces)  # None hides another.


def test_a_fit_worse_than_the_mean_keeps_its_negative_r2():
    screen = opened("pruning", data={"preset": "line"}, model={"hidden": [2]})
    press(screen, "set_weight", index=4, value="50")
    data, state = screen.session.data, screen.session.state
    x, d = data.inputs[data.training_rows], data.targets[data.training_rows]
    r2 = 1 - ((d - state.problem.predict(state.weights, x)) ** 2).mean() / d.var()
    last = [row for row in saved(screen, "lines", plot="curve") if row["line"] == "training"][-1]
    assert float(list(last.values())[2]) == pytest.approx(100 * r2)
    assert r2 < -1
    assert SHAPES[drawn(screen, "curve", Dots)[1][-1].shape] == "inverted_triangle"


@pytest.mark.parametrize("plot", ["side", "main"])
def test_a_runaway_path_is_saved_to_its_end(plot):
    screen = opened("delta", 25, training={"rate": 2})
    if plot == "main":
        press(screen, "swap")
    _, *last, step = saved(screen, "lines", plot=plot)[-1].values()
    assert list(map(float, last)) == screen.session.state.weights[1:].tolist()
    assert abs(float(last[0])) > 1e9
    assert step == "25"


def test_each_place_of_a_long_path_is_saved_with_its_step():
    screen = opened("delta", 3000)
    rows = saved(screen, "lines", plot="side")
    _, *place, step = rows[-40].values()
    assert len(rows) < 3000
    assert list(map(float, place)) == opened("delta", int(step)).session.state.weights[1:].tolist()


def test_the_filters_curves_are_the_plotted_mean_square():
    screen = opened("filter", 30)
    rows, (_, lines) = saved(screen, "curves"), drawn(screen, "curve", Line)
    assert [float(row["mean_e2"]) for row in rows] == lines[1].y.tolist()
    assert [int(row["steps"]) for row in rows] == list(range(1, 31))
    assert float(rows[0]["wiener_minimum"]) == pytest.approx(0.1**2)


def test_a_wiener_minimum_of_zero_is_not_raised_onto_the_log_scale():
    screen = opened("filter", 30, filter={"noise": 0, "taps": len(SYSTEMS[0])})
    picture, lines = drawn(screen, "curve", Line)
    assert next(line for line in lines if line.colour == POSITIVE).y.max() < 1e-12
    assert "below the chart" in picture.legend[1].text


def test_a_signals_lane_widens_and_does_not_flatten_its_peaks():
    screen = opened("filter", 40, training={"rate": 1})
    errors = screen.chapter._run.ensemble.errors[:40]
    assert abs(errors).max() > 20
    assert np.corrcoef(drawn(screen, "main", Line)[1][-1].y, errors)[0, 1] == pytest.approx(1)


def test_long_residuals_stay_in_proportion():
    screen = opened("delta", model={"weights": [[[1, 9, -4]]]})
    data, ends = screen.session.data, drawn(screen, "main", Segments)[1][-1].ends
    errors = data.targets[:, 0] - 1 - data.inputs @ (9, -4)
    assert np.ptp((ends[:, 3] - ends[:, 1]) / errors) < 1e-12


def test_the_downhill_arrow_is_square_to_the_contours_of_its_slice():
    screen = opened("delta", model={"weights": [[[40, 1, -1]]]})
    x, d = screen.session.state.problem.train.inputs, screen.session.data.targets[:, 0]
    for through, bias in (("best", np.linalg.lstsq(x, d)[0][0]), ("now", 40)):
        press(screen, "slice_through", value=through)
        picture, arrows = drawn(screen, "side", Arrow)
        [way] = (np.subtract(arrow.end, arrow.start) for arrow in arrows if arrow.colour == ACCENT)
        downhill = (d - x @ (bias, 1, -1)) @ x[:, 1:]
        assert way / np.hypot(*way) == pytest.approx(downhill / np.hypot(*downhill))
        assert any("−g" in key.text for key in picture.legend) == (through == "now")


@pytest.mark.parametrize(
    ("chapter", "document"),
    [
        ("delta", {}),
        ("delta", {"training": {"rate": 0.4}}),
        ("delta", {"training": {"rate": 2}}),
        ("optimisers", {}),
        ("optimisers", {"training": {"optimiser": "momentum", "rate": 1}}),
    ],
)
def test_the_surfaces_window_depends_only_on_the_run_and_seldom_moves(chapter, document):
    watched, windows = opened(chapter, **document), []
    for _ in range(60):
        watched.session.timeline.advance(5)
        windows.append(drawn(watched, "side")[0].extent)
    assert np.diff(windows, axis=0).any(axis=1).sum() <= 3
    assert drawn(opened(chapter, 300, **document), "side")[0].extent == windows[-1]


def test_a_click_for_a_new_start_leaves_the_window_still():
    screen = opened("delta")
    window = drawn(screen, "side")[0].extent
    for u, v in ((0.1, 0.9), (0.6, 0.5), (0.9, 0.2)):
        press(screen, "point", plot="side", action="click", u=u, v=v)
        assert drawn(screen, "side")[0].extent == window


def test_clipping_keeps_exactly_the_part_of_a_segment_in_the_box():
    ends = np.random.default_rng(0).uniform(-3, 3, (300, 4))
    shares = np.linspace(0, 1, 4001)[:, None]
    for given, kept in zip(ends, clipped(ends, (-1, 1, 0, 2)), strict=True):
        points = given[:2] + shares * (given[2:] - given[:2])
        inside = points[(abs(points - (0, 1)) <= 1).all(axis=1)]
        expected = inside[[0, -1]].ravel() if len(inside) else [np.nan] * 4
        assert kept == pytest.approx(expected, abs=0.002, nan_ok=True)


def test_an_arrow_to_a_far_place_keeps_its_direction():
    picture = Picture(marks=[Arrow((0, 0), (1e9, 2e8), ACCENT)])
    shaft = layers(picture, Look((100, 100)))["segments"]
    assert shaft["y1"] / shaft["x1"] == pytest.approx([0.2])


def test_a_saved_picture_does_not_join_the_strokes_of_a_broken_line():
    line = Line([0, 1, np.nan, 0, 1], [0, 0, np.nan, 1, 1], ACCENT)
    [path] = re.findall(' d="(.*?)"', svg(Picture(marks=[line]), Look((10, 10))))
    assert path == "M0.0 10.0L10.0 10.0M0.0 0.0L10.0 0.0"


def test_trials_that_end_at_zero_are_counted_and_not_raised_onto_the_log_scale():
    trials = SimpleNamespace(plan=SimpleNamespace(key="training.rate"), values=[0.1, 1.0])
    picture = _dots(trials, [np.array([0, 0, 1e-4]), np.array([1.0])], "loss")
    assert picture.log_y
    assert next(mark for mark in picture.marks if isinstance(mark, Dots)).y.tolist() == [0, 0, 1e-4]
    assert "2 below" in [getattr(mark, "text", "") for mark in picture.marks]
