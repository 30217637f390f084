"""The perceptron and filter chapters and Compare, through commands but without a browser."""

from dataclasses import replace

import numpy as np
import pytest

from simulator.core.data.dataset import Dataset
from simulator.core.errors import InputError
from simulator.core.streams import Stream
from simulator.scenario.chapters import CHAPTERS
from simulator.scenario.document import read_scenario, write_scenario
from simulator.session.comparison.races import races
from simulator.session.session import Session
from simulator.ui.drawing.layers import layers
from simulator.ui.drawing.palette import COMPARED
from simulator.ui.drawing.picture import Arrow, Label, Segments
from simulator.ui.screen import Screen


class Page(Screen):
    def do(self, name, times=1, /, **arguments):
        for _ in range(times):
            self.obey({"do": name} | arguments)

    def set(self, **settings):
        for key, value in settings.items():
            self.do("set", key=key.replace("_", ".", 1), value=str(value))

    def text(self):
        frame = self.frame()
        for name, picture in self.draw(frame).items():
            layers(picture, self.looks[name])
        return " ".join(self.regions(frame).values())

    def marks(self, kind, plot="main"):
        return [mark for mark in self.draw(self.frame())[plot].marks if isinstance(mark, kind)]

    def point(self, action, x, y):
        left, right, bottom, top = self.session.data.extent
        u, v = (x - left) / (right - left), (y - bottom) / (top - bottom)
        self.do("point", plot="main", action=action, u=u, v=v)

    def drag(self, start, end):
        self.point("grab", *start)
        self.point("drag", *np.mean([start, end], axis=0))
        self.point("drop", *end)

    def type_weights(self, *weights):
        for index, weight in enumerate(weights):
            self.do("set_weight", index=index, value=str(weight))


@pytest.fixture
def page():
    return Page()


def test_the_opening_step_is_a_mistake_and_a_few_more_finish(page):
    bias, *normal = page.session.state.weights
    assert abs(bias) / np.hypot(*normal) < 0.5
    page.do("step")
    assert page.session.state.progress.updates == 1
    page.do("step", 39)
    progress = page.session.state.progress
    assert (progress.status, progress.updates) == ("converged", 4)


def test_the_correction_joins_old_to_new_and_lies_along_the_point(page):
    page.do("step")
    old, correction, new = page.marks(Arrow)
    assert (correction.start, correction.end) == (old.end, new.end)
    zoom = new.end[0] / page.session.state.weights[1]
    expected = -2 * 0.05 * zoom * page.session.data.inputs[0]
    assert np.subtract(correction.end, correction.start) == pytest.approx(expected)


def test_the_line_slides_and_turns_with_one_undo_each_and_a_click_on_it_adds(page):
    page.type_weights(-1, 0.5, 0)
    page.drag((2, -2), (-0.5, -2.5))
    assert page.session.state.weights.tolist() == [0.25, 0.5, 0]
    [arrow] = page.marks(Arrow)
    page.drag(arrow.end, (0, arrow.end[0]))
    assert page.session.state.weights.tolist() == [0.25, 0, 0.5]
    assert len(page.session.data) == 20
    page.do("undo")
    assert page.session.state.weights.tolist() == [0.25, 0.5, 0]
    page.do("undo")
    assert page.session.state.weights.tolist() == [-1, 0.5, 0]
    page.point("click", 2, -2)
    assert page.session.data.inputs[20:].tolist() == [[2, -2]]


def test_a_picked_point_comes_next_and_the_order_then_goes_on(page):
    page.do("pick_next")
    page.point("click", *page.session.data.inputs[8])
    assert "Point 9 comes next" in page.text()
    rows = [(page.do("step"), page.frame().row)[1] for _ in range(3)]
    assert (rows, len(page.session.data)) == ([8, 0, 1], 20)
    page.do("pick_next")
    with pytest.raises(InputError, match="No training point is there"):
        page.point("click", -2.9, 2.9)


@pytest.mark.parametrize(
    ("point", "weights", "settings", "words"),
    [
        ([1, 2], [1, 1, 1], {}, "the line turns"),
        ([0, 0], [1, 1, 1], {}, "only the bias changes"),
        ([1, 2], [1, 0, 0], {}, "now there is a line"),
        ([1, 2], [1, 1, 1], {"training_rate": 0}, "the rate is 0, so nothing changes"),
        ([1, 2], [-9, 1, 1], {}, "Already on the right side"),
    ],
)
def test_the_sentence_says_what_the_step_really_did(point, weights, settings, words):
    data = {"inputs": [point, [9, 9]], "targets": [[-1], [1]]}
    page = Page(Session(read_scenario({"format": 1, "data": data})))
    page.type_weights(*weights)
    page.set(**settings)
    page.do("step")
    assert words in page.text()


def test_a_gate_built_by_hand_is_recognised(page):
    page.set(data_preset="and")
    page.type_weights(-1.5, 1, 1)
    assert "get every point right" in page.text()


def test_a_stop_is_announced_on_inseparable_points_too(page):
    page.set(data_preset="xor", training_stop_epochs=2)
    page.do("step", 8)
    assert "hulls overlap. Stopped at epoch 2" in page.text()


def test_the_filters_diagram_adds_up_and_shows_the_new_taps_apart(page):
    page.set(view_chapter="filter", training_rate=0.3)
    page.do("step", 4)

    def read(style):
        texts = (mark.text for mark in page.marks(Label) if mark.style == style)
        return [float(text.split()[-1].replace("−", "-")) for text in texts]

    assert np.dot(read("tiny"), read("tiny strong")) == pytest.approx(read("below")[0], abs=0.02)
    assert read("chip accent") == page.session.state.weights[1:].round(2).tolist()


def test_the_end_of_the_signal_is_announced_and_leaves_nothing_to_predict(page):
    page.set(view_chapter="filter", filter_samples=50, view_unit="phase")
    page.do("step", 250)
    assert "The signal has ended. Pin" in page.text()
    page.do("predict")
    assert "no update to predict" in page.text()


@pytest.mark.parametrize("settings", [{"view_chapter": "filter"}, {"model_start": "zero"}])
def test_trials_vary_the_points_at_first_where_the_weights_cannot(page, settings):
    page.set(**settings)
    page.do("open", name="trials")
    assert 'value="data" checked' in page.text()


def test_trials_say_when_their_results_are_of_an_earlier_experiment(page):
    page.do("open", name="trials")
    page.do("run_trials")
    page.session.work(60)
    page.do("step")
    assert "20 of 20 runs done.<" in page.text()
    page.set(training_rate=0.3)
    assert "20 of 20 runs done. The experiment has changed since." in page.text()


def test_the_verdict_blames_the_bias_when_the_hulls_are_apart(page):
    page.set(data_preset="not", model_bias="none")
    assert "Not separable: with no bias" in page.text()
    assert "in both hulls" not in page.text()


def test_the_best_line_is_kept_while_the_rule_cycles(page):
    page.set(data_preset="overlapping")
    fewest = min((page.do("step"), page.session.state.train.mistakes)[1] for _ in range(100))
    assert page.session.state.train.mistakes > fewest
    assert f"<dd>{fewest} wrong</dd>" in page.text()
    page.do("use_best")
    assert page.session.state.train.mistakes == fewest


def table(rows, columns, classes, size=1.0):
    inputs = size * (2 + Stream(1).normal(rows * columns).reshape(rows, columns))
    if not classes:
        return Dataset.measured(inputs, inputs[:, :1] ** 2)
    return Dataset.labelled(inputs, np.arange(rows) % classes, classes)


@pytest.mark.parametrize(
    "data",
    [
        table(0, 2, 2),
        table(1, 2, 2),
        table(30, 1, 2),
        table(30, 2, 6),
        table(30, 5, 3),
        table(80, 60, 2),
        table(30, 1, 0),
        table(30, 2, 0),
        replace(table(30, 2, 2, 5000), input_names=("mass", "length")),
    ],
)
def test_every_view_survives_any_points(page, data):
    page.session.replace_points(data, None, "table")
    for bias, tab in [("learned", "Theorem"), ("frozen", "Weights"), ("none", "Theorem")]:
        page.set(model_bias=bias, model_scaling=str(bias == "none").lower())
        page.do("tab", value=tab)
        page.do("open", name="compare")
        page.do("step", 2)
        assert "nan" not in page.text().lower()


@pytest.mark.parametrize("chapter", CHAPTERS)
def test_every_race_runs_from_one_start_on_the_same_plots(page, chapter):
    page.set(view_chapter=chapter)
    session, start = page.session, page.session.state.weights
    for name in races(CHAPTERS[chapter], session.state):
        page.do("start_race", name=name)
        assert session.playing
        page.do("pause")
        page.set(view_unit="sample" if chapter == "filter" else "epoch")
        page.do("step", 2)
        page.do("back")
        legend = page.draw(page.frame())["curve"].legend
        for compared_run in page.frame().compared:
            assert (compared_run.timeline.origin.weights == start).all()
            assert compared_run.timeline.state.epoch == session.state.epoch > 0
            assert compared_run.label in [key.text for key in legend]
    assert page.frame().compared


def test_a_pin_is_named_by_what_differs_and_keeps_its_line(page):
    with pytest.raises(InputError, match="no run to pin"):
        page.do("pin_run")
    page.do("step", 5)
    [line] = (mark.ends for mark in page.marks(Segments) if mark.width == 2.2)
    page.do("pin_run")
    assert [compared_run.label for compared_run in page.frame().compared] == ["pinned"]
    page.set(training_rate=0.3, training_batch="all")
    assert [compared_run.label for compared_run in page.frame().compared] == [
        "pinned: stochastic, rate µ 0.05"
    ]
    [kept] = (mark.ends for mark in page.marks(Segments) if mark.colour == COMPARED[0])
    assert kept == pytest.approx(line)


def test_a_change_of_system_keeps_the_run_and_survives_back_and_saving(page):
    page.set(view_chapter="filter")
    page.do("step", 30)
    page.do("change_system")
    page.do("step", 10)
    weights = page.session.state.weights
    copy = Page(Session(read_scenario(write_scenario(page.session.scenario()))))
    page.do("back", 15)
    page.do("step", 15)
    assert (page.session.state.weights == weights).all()
    for each in (page, copy):
        each.do("step", 5)
        assert "new system" in each.text()
    assert (page.session.state.weights == copy.session.state.weights).all()
    page.set(filter_colour=0.5)
    assert page.session.state.progress.steps == 0


@pytest.mark.parametrize(
    "settings",
    [
        {"filter_taps": 1, "filter_noise": 0},
        {"filter_taps": 8, "filter_colour": 0.99, "filter_task": "cancel"},
        {"training_rate": 1000},
        {"training_rate": 0},
        {"training_batch": "all"},
    ],
)
def test_the_filter_survives_its_extremes(page, settings):
    page.set(view_chapter="filter", filter_samples=50, view_speed="max", **settings)
    for tab in ("Taps", "Eigenvalues"):
        page.do("tab", value=tab)
        page.do("play")
        while page.session.work(1) is not None:
            pass
        assert 0 < page.session.state.progress.steps <= 50
        assert "nan" not in page.text().lower()
        page.do("pin_run")


def test_racing_filters_share_every_change_to_the_signals(page):
    page.set(view_chapter="filter")
    page.do("start_race", name="rates")
    for change in (lambda: page.do("change_system"), lambda: page.set(filter_taps=6)):
        page.do("step", 10)
        change()
        page.do("step", 10)
        own, (slow, fast) = page.session.state, page.frame().compared
        for compared_run, rate in ((slow.timeline.state, 0.005), (fast.timeline.state, 0.08)):
            assert compared_run.problem.data is own.problem.data
            assert (compared_run.epoch, compared_run.problem.training.rate) == (own.epoch, rate)
