"""Thousands of random uses of whatever is on screen, with no browser."""

import json
import logging
import random
import re
from html.parser import HTMLParser

import numpy as np
import pytest

from simulator.ui.app import App

TYPED = ["0", "1", "2", "3", "-1", "0.5", "7", "900", "1e-9", "1e99", "all", "", "x", "3, 2", "max"]


class Controls(HTMLParser):
    """Collects, for each control in some HTML, a function that makes up a use of it."""

    def __init__(self, html):
        super().__init__()
        self.uses, self._menu = [], None
        self.feed(html)

    def handle_starttag(self, name, attributes):
        given = dict(attributes)
        if "disabled" in given:
            return
        if "data-do" in given:
            self._offer(given["data-do"], [None])
        if name == "select":
            self._menu = given.get("data-send")
        elif name == "option" and self._menu:
            self._offer(self._menu, [given["value"]])
        elif "data-send" in given:
            stops = range(int(given.get("max", 0)) + 1)
            kinds = {"radio": [given.get("value")], "checkbox": ["true", "false"]}
            self._offer(
                given["data-send"], (kinds | {"range": stops}).get(given.get("type"), TYPED)
            )

    def _offer(self, command, values):
        def use(chance):
            value = chance.choice(values)
            return json.loads(command) | ({} if value is None else {"value": str(value)})

        self.uses.append(use)


def gesture(chance):
    plot = chance.choice(["main", "main", "side", "curve"])
    actions = chance.choice([["click"], ["grab", "drag", "drop"], ["hover"], ["hover", "leave"]])
    return [
        {"do": "point", "plot": plot, "action": action, "u": chance.random(), "v": chance.random()}
        for action in actions
    ]


def wander(seed, actions):
    chance, app, page, commands = random.Random(seed), App(), {}, []
    for _ in range(actions):
        reply = json.loads(app.turn(json.dumps(commands)), parse_constant=pytest.fail)
        for name, html in reply["regions"].items():
            text = re.sub(r"data:[^\"]*", "", html)
            assert not re.findall(r".{,60}(?:\bnan\b|\binf\b|[ (]None\b).{,60}", text), commands
            page[name] = Controls(html).uses
        assert np.isfinite(app.screen.session.state.weights).all(), commands
        in_dialog = reply["dialog"] and chance.random() < 0.8
        usable = [
            uses
            for name, uses in page.items()
            if uses and name.startswith("dialog") == bool(in_dialog)
        ]
        if chance.random() < 0.2 or not usable:
            commands = gesture(chance)
        else:
            # A second command comes from a screen that the first has made out of date.
            regions = chance.choices([*usable, page["transport"]], k=chance.choice([1, 1, 2]))
            commands = [chance.choice(uses)(chance) for uses in regions]


@pytest.mark.parametrize("seed", range(3))
def test_nothing_that_is_on_screen_can_break_the_app(seed, caplog):
    with caplog.at_level(logging.ERROR):
        wander(seed, 300)
    assert not caplog.text
