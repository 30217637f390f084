"""One more entry in PRESETS, in a copy of the package, is all that a data set needs."""

import shutil
import subprocess
import sys
from pathlib import Path

TOY = """PRESETS = {
    "toy": Preset(
        "Toy stripes",
        lambda _, recipe: (
            np.array([[row / 4, recipe.gap * (row % 2)] for row in range(recipe.size)]),
            np.arange(recipe.size) % 2,
        ),
        8,
        settings=("size", "gap"),
        backprop={"model.hidden": (3,)},
    ),
"""
USE = """
import re
import simulator
from simulator.session.record.documents import read_link, write_link
from simulator.scenario.chapters import CHAPTERS
from simulator.session.trials.plan import comparable
from simulator.ui.screen import Screen

screen = Screen()
session = screen.session

def do(do, **arguments):
    screen.obey({"do": do, **arguments})
    screen.draw(screen.frame())
    return screen.regions(screen.frame())["dialog-body"]

assert "Toy stripes" in do("open", name="data")
do("preset", name="toy")
assert re.findall(r'data-part="(.*?)"', do("open", name="data")) == ["data.size", "data.gap"]
assert "data.gap" in comparable(session)
do("set", key="data.gap", value="2")
assert session.data.inputs[:2].tolist() == [[0, 0], [0.25, 2]]
assert read_link(write_link(session.workspace)[0]).recipe.preset == "toy"
for chapter in CHAPTERS:
    do("set", key="view.chapter", value=chapter)
    do("step")
assert session.run_of("backprop").problem.model.hidden == (3,)
print(simulator.load({"data": {"preset": "toy"}}).train(1000).report()["status"])
"""


def test_it_reaches_the_dialog_every_chapter_links_trials_and_python(tmp_path):
    shutil.copytree(Path(__file__).parents[1] / "simulator", tmp_path / "simulator")
    presets = tmp_path / "simulator" / "core" / "data" / "presets.py"
    presets.write_text(presets.read_text("utf-8").replace("PRESETS = {\n", TOY), "utf-8")
    command = [sys.executable, "-c", USE]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert (done.stderr, done.stdout) == ("", "converged\n")
