import json
import random

import numpy as np
import pytest

from simulator.core.errors import InputError
from tests.coding.answers import RIGHT, slipped
from tests.coding.sandbox import with_sandbox
from tests.page import Page
from tests.random_use import random_commands

CHAPTER = {"activation": "backprop", "optimiser": "optimisers", "score": "pruning"}
KEY = {
    "activation": "model.activation",
    "optimiser": "training.optimiser",
    "score": "pruning.score",
}
SMALL = {"data": {"preset": "moons", "size": 24}}


def opened(exercise, **options):
    view = {"chapter": CHAPTER.get(exercise, exercise)}
    return with_sandbox(Page(SMALL | {"view": view}, **options))


def run(page, exercise, source=None):
    return page.do("run_code", exercise=exercise, source=source or RIGHT[exercise][0])


@pytest.mark.parametrize("batch", [1, 5])
@pytest.mark.parametrize("exercise", ["perceptron", "delta", "backprop"])
def test_a_right_rule_runs_level_with_ours_and_goes_back(exercise, batch):
    page = run(opened(exercise, lazy=True).set("training.batch", batch), exercise)
    page.do("race_code", exercise=exercise).press("pause").set("view.unit", "epoch").step(2)
    [ours] = page.session.run.racers
    earlier = page.state.weights
    assert not np.array_equal(earlier, page.session.timeline.origin.weights)
    assert earlier == pytest.approx(ours.timeline.state.weights, abs=1e-12)
    assert np.array_equal(page.step().press("back").state.weights, earlier)
    assert f"this run: Your {ours.label.lower()}" in page.all_html()


def test_a_wrong_rule_is_followed_and_the_working_says_only_what_it_did():
    page = opened("delta")
    before, rows = page.state.weights, page.state.problem.train
    run(page, "delta", slipped("delta", "sign"))
    x, [d] = rows.inputs[0], rows.targets[0]
    assert page.state.weights == pytest.approx(before - 0.05 * (d - before @ x) * x)
    assert "Your function was given" in page.text("working")
    assert "µ" not in page.text("working")
    assert "Your rule moved 3 weights" in page.text("sentence")
    assert "Predict" not in page.text("working-tools")
    assert "is safe up to" not in page.all_html()
    assert page.press("undo").state.problem.training.rule == "delta"
    assert "is safe up to" in page.all_html()


def test_an_optimiser_that_climbs_is_not_told_that_it_overshot():
    page = run(opened("optimiser", lazy=True), "optimiser", slipped("optimiser", "sign"))
    assert page.text("sentence").endswith("The step set off uphill.")
    assert "Check your code" in page.advance(100).text("sentence")


def test_a_perceptron_that_never_learns_never_converges():
    page = run(opened("perceptron", lazy=True), "perceptron", slipped("perceptron", "no-change"))
    assert page.advance(100).state.progress.status == "running"


def test_an_activation_and_an_optimiser_train_as_ours_of_the_same_formula_do():
    page = opened("activation", lazy=True).set("training.optimiser", "momentum")
    expected = page.set("training.rate", 0.01).advance(30).state.weights
    run(page, "activation", "f = np.tanh\nslope = lambda v: np.cosh(v) ** -2")
    run(page, "optimiser").press("reset").advance(30)
    assert page.state.weights == pytest.approx(expected, abs=1e-12)
    assert ">Your optimiser</option>" in page.set("training.optimiser", "adam").all_html()
    script = {"__name__": "script"}
    exec(page.download("save_script"), script)
    points, problem = page.session.data.inputs, page.state.problem
    assert script["predict"](points) == pytest.approx(problem.predict(page.state.weights, points))


def test_a_score_picks_the_cut():
    page = opened("score", lazy=True).press("regrow")
    outgoing = page.state.layers[1][0, 1:]
    run(page, "score", "def score(h, w, e, e_without):\n    return w[0]").press("prune")
    assert np.array_equal(page.state.layers[1][0, 1:], np.delete(outgoing, outgoing.argmin()))
    assert "Your score" in page.all_html()


def test_printing_and_errors_show_as_text_and_a_failure_loses_nothing():
    source = "def update(w, x, d, rate):\n    print('<b>d</b>')\n    return w + 1 // int(w[0] < 1)"
    page = opened("delta").do("look", sizes={}, theme="light", notation="mitchell")
    run(page.start_at(0.5, 0, 0), "delta", source)
    with pytest.raises(InputError, match="Line 3: ZeroDivisionError"):
        page.step()
    assert "&lt;b&gt;d&lt;/b&gt;" in page.html["code-result"]
    assert "Line 3: ZeroDivisionError" in page.text("code-result")
    assert 'data-line="3"' in page.html["code-source"]
    assert "def update(w, x, d, rate)" in page.text("code-source")
    assert list(page.state.weights) == [1.5, 1, 1]


def test_a_setting_that_the_rule_was_not_written_for_is_refused():
    page = run(opened("backprop"), "backprop")
    assert "Changed to suit your code" in page.text("notice")
    with pytest.raises(InputError, match="Your backpropagation is written for one hidden layer"):
        page.set("model.hidden", "4, 4")


@pytest.mark.parametrize(
    ("exercise", "key", "value", "words"),
    [
        ("perceptron", "training.tie", "high", "ties that go to the low class"),
        ("delta", "model.output", "tanh", "a linear output"),
        ("delta", "training.l1", 0.1, "no L1 penalty"),
        ("delta", "training.l2", 0.1, "no L2 penalty"),
        ("backprop", "model.activation", "relu", "logistic hidden neurons"),
        ("backprop", "training.loss", "cross-entropy", "squared error"),
        ("backprop", "training.optimiser", "adam", "steepest descent"),
        ("backprop", "training.dropout", 0.2, "no dropout"),
    ],
)
def test_the_refusal_is_in_a_students_words(exercise, key, value, words):
    with pytest.raises(InputError, match=words):
        run(opened(exercise, lazy=True), exercise).set(key, value)


@pytest.mark.parametrize("exercise", ["activation", "optimiser"])
def test_your_backpropagation_gives_way_to_your_next_function(exercise):
    page = run(opened("backprop"), "backprop").set("code.editing", exercise)
    run(page, exercise)
    assert "so our rule is back" in page.text("notice")
    assert "in use" in page.text("code-result")
    assert (page.state.problem.training.rule, page.state.progress.steps) == ("backprop", 1)
    assert page.session.options["code"].backprop == RIGHT["backprop"][0]
    assert page.press("undo").state.problem.rule.label == "Your backpropagation"


@pytest.mark.parametrize("is_right", [True, False])
def test_a_race_says_when_one_line_hides_the_other(is_right):
    page = run(opened("delta"), "delta", None if is_right else slipped("delta", "sign"))
    assert "same weights" not in page.text("sentence")
    page.do("race_code", exercise="delta").press("pause").step(3)
    assert ("Ours has the same weights" in page.text("sentence")) == is_right


def test_a_product_in_place_of_a_sum_is_not_told_to_use_any():
    source = "def update(w, x, d, rate):\n    return w if w * x > 0 else -w"
    said = run(opened("perceptron"), "perceptron", source).text("code-result")
    assert "Line 2: ValueError" in said
    assert "write a @ b" in said
    assert "any()" not in said


@pytest.mark.parametrize(
    ("exercise", "way"),
    [
        ("delta", Page.through_link),
        ("backprop", Page.reloaded),
        ("activation", Page.through_link),
        ("optimiser", Page.through_file),
        ("score", Page.reloaded),
    ],
)
def test_saved_code_is_shown_with_its_run_and_waits_for_run(exercise, way):
    first = run(opened(exercise), exercise).step(2)
    page = with_sandbox(way(first))
    assert np.array_equal(page.state.weights, first.state.weights)
    assert page.state.train == first.state.train
    assert RIGHT[exercise][0].splitlines()[0] in page.text("code-source")
    unasked = with_sandbox(way(first))
    for name in ("step", "play", "back", "reset", "undo", "redo", "prune", "keep"):
        unasked.turn({"do": name})
    assert unasked.asked == []
    run(page, exercise).step()
    assert page.state.weights == pytest.approx(first.step().state.weights, abs=1e-12)


def test_run_frees_only_the_text_in_the_editor():
    hidden = {"training": {"rule": "delta:" + slipped("delta", "sign")}}
    page = with_sandbox(Page(hidden | {"code": {"delta": RIGHT["delta"][0]}}))
    assert "Show the code in use" in page.text("code-result")
    run(page, "delta").press("undo")
    with pytest.raises(InputError, match="not running"):
        page.step()


def test_code_that_ran_in_one_piece_of_work_waits_in_the_next_and_has_another_sandbox():
    page = run(opened("delta"), "delta")
    page.do("load", text=page.download("save_file"))
    with pytest.raises(InputError, match="not running"):
        page.step()
    assert len(set(run(page, "delta").asked)) == 2


def test_a_server_shows_code_and_runs_none(tmp_path):
    source = f"open({str(tmp_path / 'ran')!r}, 'w')"
    page = Page({"training": {"rule": f"delta:{source}"}})
    for name in ("run_code", "check_code"):
        with pytest.raises(InputError, match="never runs"):
            page.do(name, exercise="delta", source=source)
    assert "static site" in page.text("code-result")
    assert "data-editable" not in page.html["code-source"]
    assert "Run" not in page.text("code-head")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("is_running", [True, False])
@pytest.mark.parametrize("exercise", ["delta", "activation", "optimiser"])
def test_any_use_of_the_page_is_safe_with_code(exercise, is_running):
    page = run(opened(exercise), exercise)
    page = page if is_running else with_sandbox(page.through_file())
    for seed in range(6):
        page.turn(*random_commands(page, random.Random(f"{exercise}{seed}")))
    assert is_running or not page.asked


def test_code_past_the_limit_is_refused():
    with pytest.raises(InputError, match="the limit is 10,000"):
        Page().do("load", text=json.dumps({"format": 1, "code": {"delta": "#" * 10_001}}))
