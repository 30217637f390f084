"""Trials use the points as the student has left them, or say that they do not."""

import numpy as np
import pytest

import simulator
from simulator.cli import main
from simulator.session.record.documents import file_text
from simulator.session.trials.plan import Plan
from simulator.session.trials.running import Trials
from simulator.ui.app import App
from tests.session.test_trials import dialog, opened

SHARES = Plan(runs=3, epochs=20, key="data.test_share", values=(0, 0.1))


def inseparable(**document):
    """Points of each class in the midst of the other, too many for a test share to take."""
    screen = opened(document)
    data = screen.session.data
    for label in (0, 1):
        data = data.with_points(data.inputs[data.labels != label][:4], label)
    screen.session.edit_points(data)
    return screen


def test_another_test_share_divides_the_edited_points():
    screen = inseparable()
    trials = Trials.of(screen.session, SHARES).run()
    assert [group["endings"] for group in trials.summary()] == [{"limit": 3}] * 2
    assert [problem.data.held_out.sum() for problem in trials.problems] == [0, 3]
    assert np.array_equal(trials.problems[1].data.inputs, screen.session.data.inputs)


def test_on_untouched_points_a_share_gives_the_data_sets_own_split():
    trials = simulator.load({}).trials(1, setting="data.test_share", values=[0.3])
    own = simulator.load({"data": {"test_share": 0.3}}).train(100).report()
    assert trials.column("updates").tolist() == [own["updates"]]


@pytest.mark.parametrize(("key", "value"), [("setting", "data.noise"), ("vary", "data")])
def test_the_page_says_when_fresh_points_leave_the_edits_out(key, value):
    edited, untouched = inseparable(model={"start": "zero"}), opened({})
    assert "without your changes" not in dialog(edited)
    for screen in (edited, untouched):
        screen.obey({"do": "plan_trials", "key": key, "value": value})
        assert ("without your changes" in dialog(screen)) == (screen is edited)


def test_so_does_the_command_line(tmp_path, capsys):
    (path := tmp_path / "s.json").write_text(file_text(inseparable().session.workspace))
    assert main(["trials", str(path), "--vary", "data", "--runs", "1"]) == 0
    assert "without your changes" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("key", "values", "label"),
    [
        ("training.rate", "-1", "Rate µ"),
        ("data.size", "x", "Points"),
        ("model.output", "tanh", "Output"),
    ],
)
def test_a_refused_value_is_named_by_its_label(key, values, label):
    app = App()
    for name, value in (("setting", key), ("values", values)):
        app.screen.obey({"do": "plan_trials", "key": name, "value": value})
    app._obey({"do": "run_trials"})
    notice = app.screen.context.notice
    assert f"“{label}”" in notice
    assert not any(section in notice for section in ("training.", "model.", "data."))
