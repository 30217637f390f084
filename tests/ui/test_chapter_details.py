"""What a newcomer meets in the single-neuron chapters: the modes, the races and their words."""

import numpy as np
import pytest

from simulator.scenario.chapters import CHAPTERS
from simulator.session.comparison.labels import run_name
from simulator.session.comparison.races import races
from simulator.ui.chapters.descent.pieces import brief
from simulator.ui.chapters.descent.start_label import start_label
from simulator.ui.chapters.filter.signals import signals
from simulator.ui.drawing.palette import CLEAR
from simulator.ui.drawing.picture import Dots
from simulator.ui.views.axis_choice import axis_choice
from simulator.ui.views.sentences import step_sentence
from tests.ui.test_surface_chapters import opened, shown

ENDS_OF_A_RACE = [
    ["clear_compared"],
    [{"do": "pick_surface", "value": "saddle"}],
    ["step", "pin_run"],
]


def stop_of(screen):
    return screen.session.state.problem.training.stop_epochs


@pytest.mark.parametrize("end", ENDS_OF_A_RACE)
@pytest.mark.parametrize("asked", [None, 40, 7])
def test_a_race_takes_away_its_own_finish_and_leaves_the_students(end, asked):
    screen = opened("optimisers", training_stop_epochs=asked)
    shown(screen, "race_optimisers", "race_optimisers")
    assert stop_of(screen) == (asked or 40)
    assert "stop" not in run_name(screen.session.timeline, screen.frame().compared)
    shown(screen, *end)
    assert stop_of(screen) == asked


def test_no_race_leaves_the_optimisers_in_a_mode_they_cannot_switch_back():
    assert list(races(CHAPTERS["optimisers"], opened("optimisers").session.state)) == ["rates"]


@pytest.mark.parametrize(("chapter", "name"), [("filter", "Samples"), ("optimisers", "Steps")])
def test_one_axis_is_not_offered_under_two_names(chapter, name):
    assert axis_choice(opened(chapter).frame()).striptags() == f"Horizontal axis{name}Cost"


def test_a_mini_batch_is_not_called_all_the_points():
    screen = opened("delta", training_batch=4)
    shown(screen, "step")
    assert step_sentence(screen.frame()).startswith("All 4 points of this batch are in")


def test_small_taps_fit_their_boxes():
    screen = opened("filter", view_unit="sample")
    shown(screen, *["step"] * 3)
    texts = [
        getattr(mark, "text", "") for mark in signals(screen.frame(), screen.looks["main"]).marks
    ]
    assert "sum y = 0.00" in texts
    assert not any("×" in text for text in texts)


def test_lowering_the_rate_after_divergence_still_asks_for_a_reset():
    screen = opened("delta", training_batch="all", training_rate=50)
    screen.session.timeline.advance(200)
    assert screen.session.state.progress.status == "diverged"
    screen.session.set({"training.rate": 0.01})
    assert "Press Reset" in screen.chapter.sentence(screen.frame())


def test_the_optimisers_stop_at_a_step():
    screen = opened("optimisers", training_stop_epochs=2)
    regions = shown(screen, "step", "step")
    assert 'aria-label="Stop at step"' in regions["more"]
    assert regions["sentence"].startswith("Stopped at step 2,")


def test_the_optimisers_keep_their_own_rule_with_no_points():
    working = shown(opened("optimisers", training_optimiser="newton"), "clear_points")["working"]
    assert "Δw = −(H + δI)⁻¹g" in working


def test_a_long_count_keeps_to_seven_characters():
    counts = 999_999, 999_999.6, 20_281_101, 999_960_000, 3.2e11
    assert list(map(brief, counts)) == ["999,999", "1.0M", "20.3M", "1.0G", "320.0G"]


@pytest.mark.parametrize(
    ("start", "towards", "side"),
    [
        ((5, 5), ((5, 9),), "below"),
        ((5, 5), ((6, 1),), "above"),
        ((5, 5), ((6, 9), (6, 1)), "left"),
        ((0.2, 5), ((9, 6),), "below"),  # At the left it would leave the frame.
    ],
)
def test_the_word_start_keeps_clear_of_the_paths(start, towards, side):
    assert start_label(start, towards, (0, 10, 0, 10), (400, 400)).style == f"start {side}"


def test_among_many_points_a_wrong_one_is_marked_within_its_own_outline():
    screen = opened("perceptron", data_preset="double-moon", view_unit="sample")
    shown(screen, *["step"] * 5)
    dots = [mark for mark in screen.pictures["main"].marks if isinstance(mark, Dots)]
    wrong = screen.session.state.train.mistakes
    [points], [marks] = ([d for d in dots if np.size(d.x) == n] for n in (1000, wrong))
    assert (marks.size < points.size.min(), marks.edge) == (True, CLEAR)
