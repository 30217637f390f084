from dataclasses import replace

import numpy as np
import padasip
import pytest
from scipy.signal import lfilter

from simulator.core.filter.ensemble import RUNS, ensemble
from simulator.core.filter.signals import SYSTEMS, Filter
from simulator.core.learning.timeline import Timeline
from simulator.core.learning.training import trained
from simulator.core.model.changes import with_data, with_settings
from simulator.core.model.problem import Problem
from simulator.core.model.settings import Model, Training
from simulator.core.model.state import State

pytestmark = pytest.mark.quick


def start(settings, rate=0.02):
    model = Model(output="linear", bias="none", start="zero")
    return State.start(Problem.of(settings.make(), model, Training(rule="delta", rate=rate)))


@pytest.mark.parametrize(
    "settings", [Filter(), Filter(task="cancel", taps=7, colour=0.8, changes=(400,))]
)
def test_lms_agrees_with_padasip(settings):
    state, (lines, desired) = start(settings), settings.realise(RUNS)
    runs = [padasip.filters.FilterLMS(settings.taps, mu=0.02, w="zeros") for _ in range(RUNS)]
    errors = np.array([lms.run(d, x)[1] for lms, x, d in zip(runs, lines, desired, strict=True)])
    assert trained(state, epochs=1).weights[1:] == pytest.approx(runs[0].w, abs=1e-12)
    ours = ensemble(settings, [state])
    assert ours.errors == pytest.approx(errors[0], abs=1e-12)
    assert ours.mean_square == pytest.approx((errors**2).mean(axis=0))


def test_the_signals_are_a_padded_delay_line_through_the_system():
    data = Filter(noise=0, changes=(300,), taps=3).make()
    x, d = data.inputs[:, 0], data.targets[:, 0]
    assert data.inputs[:3].tolist() == [[x[0], 0, 0], [x[1], x[0], 0], [x[2], x[1], x[0]]]
    assert d[:300] == pytest.approx(lfilter(SYSTEMS[0], 1, x)[:300])
    assert d[300:] == pytest.approx(lfilter(SYSTEMS[1], 1, x)[300:])


@pytest.mark.parametrize(
    "settings", [Filter(colour=0.8, taps=2), Filter(task="cancel", taps=6, colour=0.5), Filter()]
)
def test_theory_agrees_with_least_squares_on_long_signals(settings):
    lines, desired = settings.realise(RUNS)
    x, d = lines.reshape(-1, settings.taps), desired.ravel()
    fitted = np.linalg.lstsq(x, d)[0]
    taps, least = settings.wiener
    assert taps[0] == pytest.approx(fitted, abs=0.015)
    assert least[0] == pytest.approx(((d - x @ fitted) ** 2).mean(), rel=0.03)
    measured = np.linalg.eigvalsh(x.T @ x / len(x))[::-1]
    assert settings.eigenvalues == pytest.approx(measured, rel=0.06)


def test_two_taps_have_the_textbook_spread():
    assert Filter(taps=2, colour=0.9).spread == pytest.approx((1 + 0.9) / (1 - 0.9))


def test_colour_slows_learning_and_the_filter_tracks_a_change():
    def mean_square(**changes):
        settings = Filter(**changes)
        return ensemble(settings, [start(settings)]).mean_square

    assert mean_square(colour=0.9)[200:300].mean() > 3 * mean_square()[200:300].mean()
    tracked = mean_square(changes=(500,))
    assert tracked[500:505].mean() > 100 * tracked[400:500].mean()
    misadjustment = 0.02 * 4 / 2  # µ trace(R) / 2
    assert tracked[850:].mean() == pytest.approx(0.01 * (1 + misadjustment), rel=0.04)


def test_the_errors_drawn_are_those_of_a_run_edited_on_the_way():
    settings = Filter(samples=60)
    changed = replace(settings, changes=(35,))
    timeline, errors = Timeline(start(settings)), []
    for n in range(60):
        if n == 20:
            timeline.edit(with_settings(timeline.state, {"training.rate": 0.1}))
        if n == 35:
            timeline.edit(with_data(timeline.state, changed.make()))
        timeline.advance(1)
        errors.append(timeline.trace.errors.item())
    assert ensemble(changed, timeline.edits).errors == pytest.approx(errors, abs=1e-12)
