"""An entry in OPTIMISERS is all that a new optimiser needs.

Menus and checks are built from that table on import, so this file runs itself in a new Python,
and imports the rest of the program only once the entry is in.
"""

import subprocess
import sys
from pathlib import Path

import numpy as np

from simulator.core.learning.optimisers import OPTIMISERS, Optimiser, Rates


def test_one_entry_reaches_scenarios_every_chapter_and_saving():
    command = [sys.executable, "-W", "error::RuntimeWarning", "-m", "tests.test_new_optimiser"]
    root = Path(__file__).parents[1]
    done = subprocess.run(command, cwd=root, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    assert done.stdout == "done\n"


def adagrad(downhill, at):
    total = at.memory["total"] = at.memory.get("total", 0.0) + downhill**2
    at.memory["calls"] = np.array(at.memory.get("calls", 0.0) + 1)
    return at.rate * downhill / np.sqrt(total + 1e-12)


TOY = Optimiser(
    "Toy",
    adagrad,
    "Δw = −µg / √G",
    work=4,
    rates=Rates(0.07, 0.06, 0.08),
    remembers=("total",),
    counts=("calls",),
    working=("G = {was[total]} + {g}² = {now[total]}", "Δw = −{rate}·{g} / √G"),
    note="G adds up the squares of g.",
)


def half_newton(downhill, at):
    matrix = at.hessian() + at.damping * np.eye(len(downhill))
    return 0.5 * np.linalg.pinv(matrix) @ downhill


SOLVER = Optimiser("Half Newton", half_newton, "Δw = −½(H + δI)⁻¹g", solves=True)


def trains_from_a_scenario():
    training = {"optimiser": "toy", "surface": "quadratic", "conditioning": 4, "rate": 0.5}
    screen = opened({"training": training})
    screen.session.timeline.advance(2)
    # From (−1.7, 0.9) the first step is the rate each way, to (−1.2, 0.4).
    wanted = [-1.2 + 0.5 * 1.2 / np.hypot(1.7, 1.2), 0.4 - 0.5 * 1.6 / np.hypot(3.6, 1.6)]
    np.testing.assert_allclose(screen.session.state.weights[1:], wanted)


def is_shown_and_saved(chapter):
    from simulator.scenario.chapters import CHAPTERS
    from simulator.session.record.documents import file_text, parse_work, read_link, write_link
    from simulator.session.session import Session
    from tests.ui.test_surface_chapters import assert_every_tab_reads, shown

    screen = opened({"view": {"chapter": chapter}, "training": {"optimiser": "toy"}})
    shown(screen, "step", "step", "back", "step")
    assert_every_tab_reads(screen)
    for dialog in ("compare", "trials", "share", ""):
        shown(screen, {"do": "open", "name": dialog})
    screen.session.timeline.advance(3)
    saved = screen.session.workspace
    copies = parse_work(file_text(saved)), read_link(write_link(saved)[0])
    screen.session.timeline.advance(5)
    for copy in map(Session, copies):
        copy.timeline.advance(5)
        assert copy.state.memory["calls"] == copy.state.progress.steps >= 8
        assert copy.state.weights.tolist() == screen.session.state.weights.tolist()
    for other in CHAPTERS:
        assert shown(screen, {"do": "set", "key": "view.chapter", "value": other}, "step")[
            "sentence"
        ]


def is_offered_tuned_explained_and_raced():
    from tests.ui.test_surface_chapters import shown

    choose = {"do": "set", "key": "training.optimiser", "value": "toy"}
    screen = opened({"view": {"chapter": "optimisers"}})
    assert ">Toy</option>" in shown(screen)["controls"]
    working = shown(screen, choose)["working"]
    assert TOY.formula in working
    assert TOY.note in working
    assert (
        "Toy"
        in shown(screen, "race_optimisers", {"do": "tab", "value": "Standings"})["side-overlay"]
    )

    screen = opened({"view": {"chapter": "backprop"}})
    assert ">Toy</option>" in shown(screen)["more"]
    shown(screen, choose)
    assert screen.context.notice == "Now using Toy with a rate of 0.07."
    working = shown(screen, "step", {"do": "pick_weight", "layer": 0, "row": 0, "source": 1})[
        "working"
    ]
    assert "G = 0 + " in working
    assert "Δw = −0.07·" in working
    assert "as far as the gradient" in shown(screen, "predict")["working"]
    shown(screen, {"do": "start_race", "name": "optimisers"})
    assert "Toy" in [compared_run.label for compared_run in screen.frame().compared]


def solver_is_offered_saved_and_raced():
    from simulator.session.record.documents import read_link, write_link
    from simulator.session.session import Session
    from tests.ui.test_surface_chapters import assert_every_tab_reads, shown

    screen = opened({"training": {"optimiser": "half", "surface": "quadratic"}})
    regions = shown(screen, "step", "step")
    # Newton would go from (−1.7, 0.9) to the bottom at 0, so each step halves both weights.
    np.testing.assert_allclose(screen.session.state.weights[1:], [-0.425, 0.225])
    assert ">Half Newton</option>" in regions["controls"]
    assert 'data-part="training.damping"' in regions["controls"]
    assert 'data-part="training.rate"' not in regions["controls"]
    assert SOLVER.formula in regions["working"]
    assert "bottom" not in regions["sentence"]
    assert_every_tab_reads(screen)
    copy = Session(read_link(write_link(screen.session.workspace)[0]))
    copy.timeline.advance(1)
    np.testing.assert_allclose(copy.state.weights[1:], [-0.2125, 0.1125])
    assert "as far as the gradient" in shown(screen, "predict")["working"]

    screen = opened({"view": {"chapter": "optimisers"}})
    shown(screen, "race_optimisers")
    assert "Half Newton" in [compared_run.label for compared_run in screen.frame().compared]

    for chapter in ("delta", "optimisers", "backprop", "pruning"):
        screen = opened({"view": {"chapter": chapter}, "training": {"optimiser": "half"}})
        shown(screen, "step", "step", "back")
        assert screen.session.state.problem.training.batch == "all"
        assert_every_tab_reads(screen)


def opened(document):
    from simulator.scenario.document import read_scenario
    from simulator.session.session import Session
    from simulator.ui.screen import Screen

    return Screen(Session(read_scenario({"format": 1} | document)))


if __name__ == "__main__":
    OPTIMISERS.update(toy=TOY, half=SOLVER)
    trains_from_a_scenario()
    is_offered_tuned_explained_and_raced()
    solver_is_offered_saved_and_raced()
    for name in ("delta", "optimisers", "backprop", "pruning"):  # The others have one fixed rule.
        is_shown_and_saved(name)
    print("done")
