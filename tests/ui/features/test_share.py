"""Links and pictures, through the page's commands."""

import csv
from xml.etree import ElementTree

import numpy as np
import pytest

from simulator.scenario.chapters import CHAPTERS
from tests.page import Page, change


@pytest.mark.parametrize(
    ("rows", "words", "has_link"),
    [(2, "same next step", True), (50, "Save a file to be safe", True), (5000, "too many", False)],
)
def test_a_long_link_comes_with_the_advice_to_save_a_file(rows, words, has_link):
    inputs = np.random.default_rng(0).normal(size=(rows, 20)).tolist()
    page = Page(
        {"data": {"inputs": inputs, "targets": [[1]] * rows}, "training": {"rule": "delta"}}
    )
    body = page.do("share").html["dialog-body"]
    assert (words in body, "data-fragment" in body) == (True, has_link)


@pytest.mark.parametrize("chapter", CHAPTERS)
def test_every_plot_is_the_same_well_formed_svg_in_either_theme(chapter):
    names = {"input_names": ['<b fill="#11223344">', "a\x01&b"], "class_names": ["</text>", "=1+1"]}
    page = Page({"data": {"inputs": [[0, 1], [1, 0]], "targets": [[1], [-1]]} | names})
    page.send(change("view.chapter", chapter), "step")
    saves = [{"do": "save_picture", "plot": p, "kind": "svg"} for p in ("main", "side", "curve")]
    themes = [{"do": "look", "sizes": {}, "theme": theme} for theme in ("light", "dark")]
    for tab in page.chapter.tabs(page.frame()):
        page.effects.clear()
        page.send({"do": "tab", "value": tab}, themes[0], *saves, themes[1], *saves)
        light, dark = page.heard("download")[:3], page.heard("download")[3:]
        assert light == dark
        main, _, _ = (set(ElementTree.fromstring(file["text"]).itertext()) for file in light)
    assert chapter == "filter" or {'<b fill="#11223344">', "a &b"} <= main


@pytest.mark.quick
def test_a_chapters_own_chart_is_saved_as_numbers():
    page = Page({"training": {"rule": "delta"}})
    start = page.reply["state"]["weights"][0][0]
    end = page.step(2).reply["state"]["weights"][0][0]
    assert "Save the lines of Error surface" in page.do("share").html["dialog-body"]
    rows = csv.reader(page.download("save_lines", plot="side").splitlines())
    path = [row[1:3] for row in rows if row[0] == "path"]
    assert np.array([path[0], path[-1]], float).tolist() == [start[1:], end[1:]]
