"""How Play's time is shared, on a clock that the test moves."""

from collections import Counter
from types import SimpleNamespace

import pytest

from simulator.ui import pacer
from simulator.ui.screen import Detail

RUSHING = SimpleNamespace(playing=True, transport=SimpleNamespace(rushing=True))
MOVING = SimpleNamespace(playing=False, job=object(), is_moving=True)


def play(monkeypatch, drawing, *, painting=0.0, alone=True, session=RUSHING):
    """Training's share of ten seconds, frames a second, and the details drawn.

    The page asks for a frame no sooner than `painting` after it asked for the last.
    """
    now, details, training = 0.0, Counter(), 0.0
    monkeypatch.setattr(pacer, "perf_counter", lambda: now)
    pace = pacer.Pacer(alone=alone)
    while now < 20:
        asked = now
        pace.begin()
        detail, budget = pace.detail(session), pace.budget()
        now += budget
        pace.trained()
        now += drawing
        pace.drew(detail, goes_on=True)
        now = max(now, asked + painting)
        if asked > 10:
            details[detail] += 1
            training += budget
    return training / 10, details.total() / 10, details


@pytest.mark.parametrize(("drawing", "frames"), [(0.002, 60), (0.005, 28), (0.009, 20)])
def test_training_keeps_over_four_fifths_of_the_time(monkeypatch, drawing, frames):
    share, drawn, _ = play(monkeypatch, drawing)
    assert share > 0.8
    assert frames <= drawn < 1.1 * frames


def test_python_trains_while_a_slow_page_paints(monkeypatch):
    share, frames, _ = play(monkeypatch, 0.002, painting=0.04)
    assert share > 0.8
    assert frames == pytest.approx(25, abs=0.2)


def test_on_a_server_turns_stay_short_however_long_the_others_take(monkeypatch):
    share, frames, _ = play(monkeypatch, 0.006, painting=0.2, alone=False)
    assert share / frames == pytest.approx(0.01, rel=0.05)


def test_the_text_keeps_coming_when_frames_are_slow(monkeypatch):
    *_, details = play(monkeypatch, 0.03)
    assert details.total() - details[Detail.AXES] > 14
    assert details[Detail.CONTROLS] >= 2


def test_training_keeps_half_the_time_while_the_page_paints_slowly(monkeypatch):
    share, *_ = play(monkeypatch, 0.002, painting=0.11)
    assert share == pytest.approx(0.5, abs=0.02)


def test_a_long_step_scores_its_points_for_the_totals_only_now_and_then(monkeypatch):
    *_, details = play(monkeypatch, 0.002, session=MOVING)
    assert 45 < details.total() - details[Detail.AXES] < 60
