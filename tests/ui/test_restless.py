"""Thousands of random uses of whatever is on screen, with no browser."""

import logging
import random
import re

import numpy as np
import pytest

from tests.page import Page
from tests.random_use import random_commands
from tests.situations import FAR_STARTS


def wander(seed, actions, start=None):
    chance, page = random.Random(seed), Page(start)
    for _ in range(actions):
        page.turn(*(commands := random_commands(page, chance)))
        for html in page.reply["regions"].values():
            text = re.sub(r"data:[^\"]*", "", html)
            found = re.search(r"\b(?:nan|inf)\b|[ (]None\b", text)
            assert not found, (text[max(found.start() - 60, 0) : found.end() + 60], commands)
        assert np.isfinite(page.state.weights).all(), commands


@pytest.mark.parametrize("seed", range(3))
def test_nothing_that_is_on_screen_can_break_the_app(seed, caplog):
    with caplog.at_level(logging.ERROR):
        wander(seed, 300)
    assert not caplog.text


@pytest.mark.parametrize("name", FAR_STARTS)
def test_nor_with_any_kind_of_data_or_method(name, caplog):
    with caplog.at_level(logging.ERROR):
        wander(name, 40, FAR_STARTS[name])
    assert not caplog.text
