"""A chapter needs only its entry in CHAPTERS, and a screen if it draws anything of its own.

Settings read CHAPTERS as they are imported, so this file runs itself in a Python of its own.
"""

import subprocess
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np

from simulator.scenario import chapters as table
from simulator.scenario.chapters import CHAPTERS, Chapter

LOGISTIC = Chapter(
    "Logistic",
    {
        "training.rule": "delta",
        "training.loss": "cross-entropy",
        "model.output": "logistic",
        "training.rate": 0.2,
    },
)
SCREEN = """
from simulator.ui import controls
from simulator.ui.chapters.screen import ChapterScreen
from simulator.ui.choice import ViewChoice
from simulator.ui.commands import obeys
from simulator.ui.html import command


class OddsChapter(ChapterScreen):
    _asked = ViewChoice("asked", 0, bounds=(0, 9), whole=True)

    def controls(self, frame):
        return [super().controls(frame), controls.button("Ask", command("ask"))]

    def sentence(self, frame):
        return f"Asked {self._asked} times."

    @obeys("ask")
    def do_ask(self):
        self._asked += 1
"""


def test_one_entry_reaches_the_whole_product():
    subprocess.run([sys.executable, "-m", "tests.test_new_chapter"], check=True)


def by_hand(start, steps):
    weights, rows = start.weights.copy(), start.problem.train
    for x, [d] in zip(rows.inputs[:steps], rows.targets, strict=False):
        weights += 0.2 * (d - 1 / (1 + np.exp(-weights @ x))) * x
    return weights


def is_in_the_header_and_shares_the_points():
    from tests.page import Page

    page = Page().click(0.1, 0.2)
    assert "Logistic" in page.text("chapters")
    points = page.state.problem.data.inputs
    weights = page.open("logistic").step(2).state.weights
    np.testing.assert_array_equal(page.state.problem.data.inputs, points)
    assert "y = logistic(v)" in page.text("working")
    for other in CHAPTERS.keys() - {"logistic", "pruning"}:  # Pruning trains a network first.
        page.open(other).step()
    np.testing.assert_array_equal(page.open("logistic").state.weights, weights)


def has_a_screen_of_its_own():
    from tests.page import Page

    page = Page().open("odds")
    assert "Ask" in page.text("controls")
    assert page.press("ask", "ask").reloaded().text("sentence") == "Asked 2 times."


if __name__ == "__main__":
    CHAPTERS["logistic"] = LOGISTIC
    CHAPTERS["odds"] = replace(LOGISTIC, label="Odds", screen="odds:OddsChapter")
    table.SHARING |= {"logistic", "odds"}  # It was worked out before these late entries came.
    from simulator.ui import chapters
    from tests.whole_product import use_everywhere

    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "odds.py").write_text(SCREEN, encoding="utf-8")
        chapters.__path__.append(folder)  # As if the file were in simulator/ui/chapters.
        is_in_the_header_and_shares_the_points()
        has_a_screen_of_its_own()
        use_everywhere({"view": {"chapter": "logistic"}}, by_hand)
