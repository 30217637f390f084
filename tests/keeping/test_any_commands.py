"""After any commands: saving loses nothing, and nor do Undo all and Redo all."""

import logging
import random

import pytest

from simulator.scenario.chapters import CHAPTERS
from tests.page import Page
from tests.random_use import random_commands
from tests.situations import FAR_STARTS

# These open other work, which is tested by itself, or take seconds.
LEFT_OUT = {
    "list_lessons",
    "start_afresh",
    "save_steps",
    "run_trials",
    "run_map",
    "run_crowd",
    "auto_prune",
}


def wander(page, chance, turns):
    for _ in range(turns):
        commands = [c for c in random_commands(page, chance) if c["do"] not in LEFT_OUT]
        page.turn(*commands, *[{"do": "step"}] * chance.choice([0, 0, 1, 7]))
    page.do("dismiss")  # Waits for any job: a reload would begin Pruning's first training again.
    page.turn({"do": "pause"}, {"do": "open"})


def differences(one, other):
    return {name: (one[name], other.get(name)) for name in one if one[name] != other.get(name)}


def check(page, seed, rounds=3, turns=14):
    chance = random.Random(seed)
    for _ in range(rounds):
        wander(page, chance, turns)
        shown = page.shown()
        copies = page.reloaded(), page.through_file()
        for copy in copies:
            assert not differences(shown, copy.shown())
        undone = 0
        while page.session.history.undo_label:
            page.turn({"do": "undo"})
            undone += 1
        page.turn(*[{"do": "redo"}] * undone)
        assert not differences(shown, page.shown())
    # What is not on show is there too: the other chapters, the past and the future.
    for command in (
        *({"do": move} for move in ("back", "back", "step", "step", "step")),
        *(
            {"do": "set", "key": "view.chapter", "value": name}
            for name in page.session.workspace.runs
        ),
    ):
        for each in (page, copies[0]):
            each.turn(command)
        assert not differences(page.shown(), copies[0].shown()), command


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("chapter", CHAPTERS)
def test_a_reload_a_file_and_undo_then_redo_all_show_the_same(chapter, seed, caplog):
    with caplog.at_level(logging.ERROR):
        check(Page().open(chapter), f"{chapter} {seed}")
    assert not caplog.text


@pytest.mark.parametrize("name", FAR_STARTS)
def test_and_with_any_kind_of_data_or_method(name, caplog):
    with caplog.at_level(logging.ERROR):
        check(Page(FAR_STARTS[name]), name, rounds=1)
    assert not caplog.text
