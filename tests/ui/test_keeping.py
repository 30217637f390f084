"""Links and pictures, through the page's commands."""

import csv
import json
from xml.etree import ElementTree

import numpy as np
import pytest

from simulator.scenario.chapters import CHAPTERS
from simulator.ui.app import App


def turn(app, *commands):
    return json.loads(
        app.turn(json.dumps([{"do": c} if isinstance(c, str) else c for c in commands]))
    )


def effects(reply, kind):
    return [effect for effect in reply["effects"] if effect["kind"] == kind]


def setting(key, value):
    return {"do": "set", "key": key, "value": value}


def load(**document):
    return {"do": "load", "text": json.dumps({"format": 1} | document)}


@pytest.fixture
def app():
    return App()


@pytest.mark.parametrize(
    ("rows", "words", "has_link"),
    [(2, "same next step", True), (50, "Save a file to be safe", True), (5000, "too many", False)],
)
def test_a_long_link_comes_with_the_advice_to_save_a_file(app, rows, words, has_link):
    inputs = np.random.default_rng(0).normal(size=(rows, 20)).tolist()
    turn(app, load(data={"inputs": inputs, "targets": [[1]] * rows}, training={"rule": "delta"}))
    body = turn(app, "share")["regions"]["dialog-body"]
    assert (words in body, "data-fragment" in body) == (True, has_link)


@pytest.mark.parametrize("chapter", CHAPTERS)
def test_every_plot_is_the_same_well_formed_svg_in_either_theme(app, chapter):
    names = {"input_names": ['<b fill="#11223344">', "a\x01&b"], "class_names": ["</text>", "=1+1"]}
    turn(app, load(data={"inputs": [[0, 1], [1, 0]], "targets": [[1], [-1]]} | names))
    turn(app, setting("view.chapter", chapter), "step")
    screen = app.screen
    for tab in screen.chapter.tabs(screen.frame()):
        saves = [
            {"do": "save_picture", "plot": p, "kind": "svg"} for p in ("main", "side", "curve")
        ]
        themes = [{"do": "look", "sizes": {}, "theme": theme} for theme in ("light", "dark")]
        reply = turn(app, {"do": "tab", "value": tab}, themes[0], *saves, themes[1], *saves)
        light, dark = effects(reply, "download")[:3], effects(reply, "download")[3:]
        assert light == dark
        main, _, _ = (set(ElementTree.fromstring(file["text"]).itertext()) for file in light)
    assert chapter == "filter" or {'<b fill="#11223344">', "a &b"} <= main


def test_a_chapters_own_chart_is_saved_as_numbers(app):
    start = turn(app, load(training={"rule": "delta"}))["state"]["weights"][0][0]
    end = turn(app, "step", "step")["state"]["weights"][0][0]
    assert "Save the lines of Error surface" in turn(app, "share")["regions"]["dialog-body"]
    [file] = effects(turn(app, {"do": "save_lines", "plot": "side"}), "download")
    path = [row[1:3] for row in csv.reader(file["text"].splitlines()) if row[0] == "path"]
    assert np.array([path[0], path[-1]], float).tolist() == [start[1:], end[1:]]
