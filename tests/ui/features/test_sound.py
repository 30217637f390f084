"""A student's own sound in the page: opening it, hearing it, and keeping it."""

import io
import random
from base64 import b64decode

import numpy as np
import pytest
from scipy.io import wavfile

from simulator.core.errors import InputError
from simulator.core.filter.signals import Sound
from tests.page import Page
from tests.random_use import random_commands
from tests.sounds import drop, two_microphones, wav

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
PAIR, TONE = two_microphones(3000)


@pytest.fixture
def page():
    return drop(Page(), wav(PAIR)).set("filter.reference", "second").do("open")


def samples_of(effect):
    rate, samples = wavfile.read(io.BytesIO(b64decode(effect["base64"])))
    return rate, samples / 2**15


def heard(page, to):
    return samples_of(page.do("listen", to=to).heard("listen")[-1])[1]


def test_the_saved_wav_is_the_tone_at_its_own_level_and_nothing_played_unasked(page):
    [saved] = page.step(3).do("save_sound").heard("download")
    rate, samples = samples_of(saved)
    assert (saved["name"], rate, len(samples)) == ("take-cleaned.wav", 8000, 3000)
    assert np.var((samples - TONE)[1500:]) < np.var(PAIR[:, 0] - TONE) / 15
    assert not page.heard("listen")


@pytest.mark.parametrize(("level", "rate"), [(1e-3, 0.1), (3e4, 0.1), (1, 2.25)])
def test_what_is_heard_is_never_loud_even_from_a_filter_that_runs_away(level, rate):
    page = drop(Page(lazy=True), wav(level * TONE, "f32")).set("training.rate", rate)
    for to in ("before", "after"):
        samples = heard(page, to)
        stretches = np.sqrt(np.square(samples[:2816]).reshape(-1, 256).mean(axis=1))
        assert abs(samples).max() <= 0.5001
        assert 0.02 < stretches.max() <= 0.1001


def test_a_filter_that_diverged_has_nothing_to_hear(page):
    page.set("training.rate", 100).do("listen", to="after")
    assert "diverged" in page.text("notice")
    assert not page.heard("listen")


def test_filtering_can_be_stopped_and_goes_on_to_the_same_sound(page):
    whole = heard(page, "after")
    page.do("reset").screen.obey({"do": "listen", "to": "after"})
    assert 0 <= max(next(page.session.job.work) for _ in range(9)) < 1
    assert 0 < page.do("pause").state.progress.steps < 3000
    np.testing.assert_allclose(heard(page, "after"), whole, atol=1e-4)


def test_a_change_of_rate_in_mid_run_is_heard_from_there_on(page):
    first = heard(page, "after")
    page.session.scrub(1500)
    second = heard(page.set("training.rate", 0.01), "after")
    np.testing.assert_allclose(second[:1500], first[:1500], atol=1e-4)
    assert abs(second - first).max() > 0.003


def test_the_signal_survives_a_reload_a_file_a_link_and_undo(page):
    page.advance(700).step().set("filter.sound_taps", 32).set("training.rate", 0.05).step(5)
    copies = [page.reloaded(), page.through_file(), page.through_link()]
    assert page.download("save_file").count('"channels"') == 1
    assert all(copy.shown() == page.shown() for copy in copies[:2])
    page.set("filter.signal", "tune").do("undo")
    assert page.state.progress.steps == 706
    expected = heard(page, "after")
    for copy in copies:
        np.testing.assert_allclose(heard(copy, "after"), expected, atol=1e-4)


def test_undo_brings_back_the_signal_and_the_runs_that_another_replaced(page):
    recording = page.step(5).do("pin_run").session.data.recording
    assert not drop(page, wav(TONE)).frame().compared
    assert page.do("undo").session.data.recording is recording
    assert len(page.frame().compared) == 1


def test_a_link_says_that_a_signal_is_too_long_and_other_chapters_leave_it_out():
    page = drop(Page(), wav(two_microphones(300_000)[0])).do("share")
    assert "Your signal is too long for a link" in page.text("dialog-body")
    assert len(page.open("delta").link()) < 8000
    assert not isinstance(page.through_link().open("filter").session.data, Sound)
    assert len(page.reloaded().open("filter").session.data) == 300_000


def test_a_file_that_is_refused_changes_nothing(page):
    before = page.step(3).shown()
    with pytest.raises(InputError, match="cut short"):
        drop(page, wav(PAIR)[:5000])
    with pytest.raises(InputError, match="not a plain WAV"):
        drop(page, b"ID3" + bytes(900), "song.mp3")
    with pytest.raises(InputError, match="larger than 50 MB"):
        page.do("offer_file", name="long.WAV", size=50_000_001)
    assert page.shown() == before


def test_a_table_is_a_signal_whose_samples_come_back_in_its_own_units():
    rows = [f"{n / 100};{d:.5f};{x:.5f}".replace(".", ",") for n, (d, x) in enumerate(PAIR[:200])]
    page = Page().open("filter").upload("\n".join(["time;mic;hum", *rows]))
    assert page.text("dialog-body").count("mic hum time") == 2
    page.do("use_signal", values={"signal": "1", "reference": "2", "rate": "100"})
    saved = page.download_rows("save_samples")
    assert [float(row["d"]) for row in saved] == pytest.approx(PAIR[:200, 0], abs=1e-5)
    assert float(saved[-1]["e"]) == pytest.approx(
        page.frame().trace.errors[0, 0] * page.session.data.mixture.unit, abs=1e-6
    )
    page.upload("\n".join(["time;mic;hum", *rows, "3;;1", *rows]))
    with pytest.raises(InputError, match='Line 202 has no number under "mic"'):
        page.do("use_signal", values={"signal": "1", "reference": "", "rate": "100"})


@pytest.mark.parametrize(
    ("name", "gap", "offered"),
    [
        ("time", 1 / 360, 360),
        ("Time (s)", 0.001, 1000),
        ("time (ms)", 0.125, 8000),
        ("t", 1, 8000),
        ("depth", 0.01, 8000),
    ],
)
def test_a_column_of_seconds_proposes_the_sample_rate(name, gap, offered):
    rows = [f"{n * gap:.4f},{d:.5f}" for n, (d, _) in enumerate(PAIR[:200])]
    page = Page().open("filter").upload("\n".join([f"{name},mic", *rows]))
    assert f'value="{offered}"' in page.html["dialog-body"]


def test_normalised_lms_shows_its_working_and_marks_a_prediction():
    page = Page().open("filter").step(3).do("filter_rule", value="normalised-lms")
    assert (page.state.progress.steps, page.state.problem.training.rate) == (0, 0.09)
    w, data = page.step(6).state.weights[1:], page.session.data
    assert f"/ (0.4 + {data.inputs[5] @ data.inputs[5]:.3f})" in page.text("working")
    x, [d] = data.inputs[6], data.targets[6]
    y, e, divisor = w @ x, d - w @ x, 0.4 + x @ x

    def marked(delta):
        answers = y, e, delta, *(w + 0.09 * delta * x)
        typed = {f"answer-{k}": f"{value:.5f}" for k, value in enumerate(answers)}
        return page.do("check_prediction", values=typed).text("sentence") + page.text("working")

    assert "ε + ‖x‖² is" in page.do("predict").text("working")
    assert "All correct" in marked(e / divisor)
    page.do("back")
    assert "That is plain LMS" in marked(e)


@pytest.mark.parametrize("seed", range(2))
def test_any_use_of_the_page_on_a_sound_is_answered(page, seed):
    chance = random.Random(seed)
    for _ in range(60):
        page.turn(*random_commands(page, chance))
        if not isinstance(page.session.data, Sound):
            drop(page, wav(PAIR))
    assert page.do("pause").reloaded().state.weights.tolist() == page.state.weights.tolist()
