"""What a student does first, on the static site and under `panel serve`."""

import re
import time

import numpy as np
import pytest

from simulator.core.learning.training import trained
from simulator.scenario.document import read_scenario
from tests.browser.conftest import shared_page
from tests.browser.student import Student

RULES = ["Perceptron", "Delta rule", "Backprop"]
# For what passes between the page and Python in its own way on each host.
on_both_hosts = pytest.mark.parametrize("host", ["static", "served"])


@pytest.fixture
def host():
    return "static"


@pytest.fixture
def student(request, host, problems):
    with shared_page(request, host) as page:
        yield Student(page)


def points(inputs, targets, **training):
    data = {"inputs": inputs, "targets": [[t] for t in targets], "extent": [-3, 3, -3, 3]}
    return {"data": data, "training": training}


def coloured_pixels(page, plot):
    """A checksum of what Bokeh has painted, and how many pixels it covers."""
    return page.evaluate(
        """async (plot) => {
            await new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));
            const view = Bokeh.index.roots.find((root) => root.model.name === `plot-${plot}`);
            const {canvas, ctx} = view.canvas_view.primary;
            const {data} = ctx.getImageData(0, 0, canvas.width, canvas.height);
            const all = new Uint32Array(data.buffer);
            return [all.reduce((sum, p) => (sum * 31 + p) % 1e9, 0), all.filter(Boolean).length];
        }""",
        plot,
    )


@on_both_hosts
def test_points_are_added_moved_erased_and_undone(student):
    student.load(points([[-1.5, 0]], [-1]) | {"model": {"weights": [[[0, 1, 0]]]}})
    student.click(0.25, 0.5)  # On top of the other point,
    student.click(0.5, 0.2)  # and on the line.
    assert student.state()["points"] == 3
    student.choose("Erase")
    student.click(0.25, 0.5)
    student.click(0.5, 0.2)
    student.choose("Move")
    moved = student.drag((0.25, 0.5), (0.75, 0.5))
    assert (moved["points"], moved["train"]["accuracy"]) == (1, 0)
    assert student.press("Undo")["train"]["accuracy"] == 1
    assert student.press("Undo", 2)["points"] == 3


@on_both_hosts
@pytest.mark.parametrize("playing", [False, True])
def test_twenty_quick_clicks_give_twenty_points_of_the_class_chosen(student, playing):
    # The weights never move and give class B the right half, so a wrong class shows as a mistake.
    scenario = points([[-2, 0]], [-1], rule="delta", rate=0)
    student.load(scenario | {"model": {"weights": [[[0, 1, 0]]]}, "view": {"speed": "max"}})
    page = student.page
    radios = [page.get_by_role("radio", name=f"Class {name}").bounding_box() for name in "AB"]
    spots = [student.spot(0.25 + 0.5 * (n % 2), 0.1 + 0.04 * n) for n in range(20)]
    if playing:
        student.press("Play")
    for n, spot in enumerate(spots):
        began = time.monotonic()
        page.mouse.click(radios[n % 2]["x"] + 8, radios[n % 2]["y"] + 8)
        page.mouse.click(*spot)
        time.sleep(max(0.1 - (time.monotonic() - began), 0))
    student.click(0.9, 0.9, delay=700)  # A slow press.
    state = student.state()
    assert (state["points"], state["train"]["accuracy"]) == (22, 1)
    assert state["status"] == ("playing" if playing else "paused")


def test_points_move_and_go_during_training(student):
    student.load(points([[-1.5, 0], [1.5, 0], [0, 1.5]], [-1, 1, 1], rule="backprop"))
    student.press("Play")
    student.drag((0.25, 0.5), (0.25, 0.25))
    student.choose("Erase")
    student.click(0.25, 0.25)
    state = student.state()
    assert (state["points"], state["status"]) == (2, "playing")


def test_presets_are_picked_by_thumbnail(student):
    presets = {"Overlapping clouds": 40, "AND": 4, "OR": 4, "XOR": 4, "Circles": 400, "Moons": 400}
    for label, count in (presets | {"Separable clouds": 20}).items():
        assert student.preset(label)["points"] == count


@pytest.mark.parametrize(
    ("host", "rule"), [*(("static", r) for r in RULES), ("served", "Backprop")]
)
def test_the_transport_drives_each_rule(student, rule):
    start = student.press(rule)
    before = coloured_pixels(student.page, "main")
    first = student.press("Step")
    assert (first["steps"], first["status"]) == (1, "paused")
    assert first["weights"] != start["weights"]
    assert coloured_pixels(student.page, "main") != before
    assert all(coloured_pixels(student.page, plot)[1] > 20 for plot in ("main", "side", "curve"))
    assert re.search(r"\d\.\d\d", student.reads("working"))
    assert student.reads("sentence").endswith(".")
    assert student.press("Back")["weights"] == start["weights"]
    assert student.press("Step")["weights"] == first["weights"]
    student.type("Speed", 10)
    student.press("Play")
    student.wait_until("state.steps > 3")
    paused = student.press("Pause")
    assert student.state()["steps"] == paused["steps"]
    assert student.press("Reset")["weights"] == start["weights"]
    student.type("Rate µ", 0)
    assert student.press("Step")["weights"] == start["weights"]


def test_the_working_shows_this_steps_numbers(student):
    student.load(
        points([[1.2, 0.8], [2, 2]], [-1, 1], rate=0.1)
        | {"model": {"weights": [[[0.2, 0.5, -0.5]]]}}
    )
    student.press("Step")
    working = " ".join(student.reads("working").split())
    assert "0.2×1 + 0.5×1.2 − 0.5×0.8 = 0.4" in working
    assert "0.1×(−2)×(1, 1.2, 0.8) = (−0.2, −0.24, −0.16)" in working
    assert {"0.26", "−0.66"} <= set(student.reads("side-labels").split())


def test_switching_to_batch_keeps_the_weights_and_adds_up_the_changes(student):
    student.press("Delta rule")
    student.preset("AND")
    weights = student.press("Step", 2)["weights"]
    assert student.choose("Batch")["weights"] == weights
    assert student.press("Step", 3)["weights"] == weights
    assert "sum of 3 so far" in student.reads("working")
    assert "waits" in student.reads("sentence")
    moved = student.press("Step")["weights"]
    assert moved != weights
    assert student.choose("Stochastic")["weights"] == moved


@on_both_hosts
def test_prune_removes_a_neuron_from_a_trained_network(student):
    scenario = {"data": {"preset": "moons"}, "model": {"hidden": [8]}, "view": {"speed": "max"}}
    student.load(scenario)
    student.play_until("state.epochs > 60")
    student.press("Prune")
    student.wait_until("state.weights[0].length === 7")
    assert student.state()["train"]["accuracy"] > 0.8


@pytest.mark.parametrize(
    ("scenario", "words"),
    [
        (points([], []), "no training points"),
        (points([[1, 1], [2, 0]], [1, 1]), "one class"),
        (points([[1, 1], [1, 1]], [1, -1]), "same spot"),
        (points([[1, 1], [-1, -1]], [1, -1]), "Converged"),
        (points([[2, 2], [-2, -1]], [1, -1], rule="delta", rate=9), "Lower the rate"),
    ],
)
def test_awkward_runs_get_a_sentence(student, scenario, words):
    student.load(scenario | {"view": {"speed": "max"}})
    student.press("Play")
    student.page.locator("#sentence", has_text=words).wait_for()
    assert np.isfinite(student.state()["weights"]).all()
    assert not re.search(r"\b(nan|inf)\b", student.page.inner_text("body"), re.IGNORECASE)


def test_a_finger_adds_and_moves_points(open_page, served_url):
    student = Student(open_page(served_url, has_touch=True))
    student.load(points([[-1.5, 0]], [-1]) | {"model": {"weights": [[[0, 1, 0]]]}})
    student.page.touchscreen.tap(*student.spot(0.2, 0.9))
    student.choose("Move")
    screen = student.page.context.new_cdp_session(student.page)
    for kind, u in [("touchStart", 0.25), ("touchMove", 0.5), ("touchMove", 0.8), ("touchEnd", 0)]:
        fingers = [dict(zip("xy", student.spot(u, 0.5), strict=True))] if u else []
        screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})
    student.wait_until("state.points === 2 && state.train.accuracy === 0.5")


def test_pyodide_reproduces_published_examples(page, published):
    student = Student(page)
    student.load(published["scenario"])
    found = student.press("Step", published["steps"])["weights"]
    for layer, expected in zip(found, published["weights"], strict=True):
        np.testing.assert_allclose(layer, expected, rtol=0, atol=published["tolerance"])


def test_pyodide_and_cpython_take_the_same_shuffled_steps(page):
    training = {"rule": "backprop", "batch": 10, "optimiser": "adam", "stop_epochs": 5}
    scenario = {"format": 1, "data": {"preset": "moons"}, "training": training}
    student = Student(page)
    student.load(scenario)
    found = student.play_until("state.status === 'stopped'")["weights"]
    expected = trained(read_scenario(scenario).state, epochs=5).layers
    for ours, theirs in zip(found, expected, strict=True):
        np.testing.assert_allclose(ours, theirs, atol=1e-9)


def test_pyodide_and_cpython_agree_on_large_batches(page):
    scenario = {
        "format": 1,
        "data": {"preset": "circles", "size": 500},
        "model": {"hidden": [8, 8]},
        "training": {"rule": "backprop", "optimiser": "descent", "batch": "all", "stop_epochs": 20},
    }
    student = Student(page)
    student.load(scenario | {"view": {"unit": "epoch", "speed": "max"}})
    weights = student.play_until("state.status === 'stopped'")["weights"]
    for layer, expected in zip(
        weights, trained(read_scenario(scenario).state, epochs=20).layers, strict=True
    ):
        np.testing.assert_allclose(layer, expected, atol=1e-12, rtol=0)


def test_play_rests_while_nothing_is_painted(student):
    page, worker = student.page, student.page.workers[-1]
    student.load({"training": {"rule": "backprop"}, "view": {"speed": "max"}})
    student.state()
    worker.evaluate("self.asked = []; addEventListener('message', ({data}) => asked.push(data))")
    # In a hidden tab the browser stops calling back for frames.
    page.evaluate("""() => {
        const real = requestAnimationFrame, held = [];
        requestAnimationFrame = (callback) => held.push(callback);
        Object.defineProperty(document, "hidden", {value: true, configurable: true});
        self.showTab = () => {
            delete document.hidden;
            requestAnimationFrame = real;
            for (const callback of held) real(callback);
        };
        perceptronLab.send({do: "play"});
    }""")
    page.wait_for_timeout(2500)  # Past the time at which a picture would be asked for.
    turns = [each["request"] for each in worker.evaluate("asked") if each["kind"] == "turn"]
    since_play = turns[turns.index('[{"do":"play"}]') + 1 :]
    assert set(since_play) == {"[]"}
    assert len(since_play) <= 5
    page.evaluate("showTab()")
    student.wait_until("state.steps > 0")


def test_the_worker_skips_a_frame_that_pause_is_waiting_behind(student):
    student.load({"training": {"rule": "backprop"}, "view": {"speed": "max"}})
    kinds = student.page.workers[-1].evaluate("""async () => {
        const post = postMessage, kinds = [], done = Promise.withResolvers();
        self.postMessage = ({kind}) => kinds.push(kind) === 2 && done.resolve();
        for (const request of ["[]", '[{"do": "pause"}]'])
            onmessage({data: {kind: "turn", request}});
        await done.promise;
        self.postMessage = post;
        return kinds;
    }""")
    assert kinds == ["skipped", "answer"]


@on_both_hosts
def test_the_state_in_a_rush_is_that_of_the_totals_on_screen(student):
    data, model = {"preset": "circles"}, {"hidden": [4]}
    student.load({"data": data, "model": model, "view": {"speed": "max"}})
    student.press("Play")
    seen = student.page.evaluate("""async () => {
        const seen = [];
        while (new Set(seen.map(([epochs]) => epochs)).size < 4) {
            await new Promise(requestAnimationFrame);
            const {textContent} = document.querySelector("#totals dd");
            seen.push([perceptronLab.state().epochs, textContent]);
        }
        return seen;
    }""")
    assert all(f"{epochs:,}" == shown for epochs, shown in seen)


@on_both_hosts
def test_a_refused_value_is_explained_and_leaves_its_box(student):
    student.type("Rate µ", "fast")
    assert "must be a number from 0 to 1,000" in student.reads("notice")
    assert student.page.get_by_role("textbox", name="Rate µ").input_value() == "0.05"
