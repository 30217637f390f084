"""Takes a newly entered rule or chapter through all that a user can do with one.

The tables are read as the program is imported, so import this only once the entry is in.
"""

import contextlib
import io
import json
import re
import tempfile
from pathlib import Path

import numpy as np

import simulator
from simulator import cli
from simulator.core.prediction.posing import pose
from tests.page import Page


def use_everywhere(scenario, by_hand):
    """`by_hand(state, steps)` gives the weights after so many steps from the start."""
    page = Page(scenario)
    start = page.state

    def assert_after(steps, weights):
        np.testing.assert_allclose(np.ravel(weights), by_hand(start, steps), atol=1e-12)

    assert_after(3, page.step(3).state.weights)
    assert_after(2, page.press("back").state.weights)
    show_every_tab(page)
    assert_after(0, page.set("view.unit", "phase").press("reset").state.weights)
    assert_after(1, page.step(5).set("view.unit", "sample").state.weights)
    assert_after(1, page.set("training.rate", 0.5).press("undo").state.weights)
    assert page.state.problem.training == start.problem.training

    assert "All correct." in predict(page)
    assert_after(2, page.press("stop_predicting").state.weights)

    page.do("start_race", name="rates").press("pause", "reset").step(4)
    racers = [each.timeline.state.problem for each in page.session.frame().compared]
    assert [each.rule for each in racers] == [start.problem.rule] * 2
    page.press("clear_compared", "pin_run").step(2)
    assert any(text.startswith("pinned") for text in page.legend())

    for copy in (page.reloaded(), page.through_link(), page.through_file()):
        assert copy.shown() == page.shown()
        assert_after(6, copy.step(4).state.weights)

    page.do("open", name="trials").do("plan_trials", key="runs", value="3")
    page.do("plan_trials", key="epochs", value="2").do("run_trials")
    assert len(page.download("download_trials").splitlines()) == 1 + 3

    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "work.json")
        file.write_text(page.download("save_file"), encoding="utf-8")
        assert_after(7, printed("run", file, "--steps", "5", "--json")["weights"])
        assert_after(7, simulator.load(file).train(steps=5).weights)
    assert_after(5, simulator.load(scenario).train(steps=5).weights)


def show_every_tab(page):
    for tab in page.screen.chapter.tabs(page.session.frame()):
        page.do("tab", value=tab)
        assert page.text("sentence")
        assert not re.search(r"\bnan\b", " ".join(map(page.text, page.html)), re.IGNORECASE)


def predict(page):
    """Answers every question rightly, and gives what the page then says."""
    frame = page.press("predict").screen.frame()
    asked = pose(frame.trace, frame.view.digits)
    typed = {f"answer-{n}": f"{q.answer.value:.6f}" for n, q in enumerate(asked.questions)}
    page.do("check_prediction", values=typed)
    return " ".join(map(page.text, page.html))


def printed(*words):
    with contextlib.redirect_stdout(io.StringIO()) as output:
        assert cli.main([str(word) for word in words]) == 0
    return json.loads(output.getvalue())
