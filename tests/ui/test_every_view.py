"""Each tab of each chapter, on the smallest and oddest networks and points."""

import json

import pytest

from simulator.ui.screen import Screen

LINE_FIT = {"preset": "line"}
ONE_POINT = {"inputs": [[1, 2]], "targets": [[1]]}
THREE_INPUTS = {"inputs": [[1, 2, 3], [3, 1, 0], [0, 0, 1]], "targets": [[1], [-1], [1]]}


@pytest.mark.parametrize("data", [{"preset": "three-clouds"}, LINE_FIT, ONE_POINT, THREE_INPUTS])
@pytest.mark.parametrize(
    ("chapter", "hidden"),
    [("delta", []), ("optimisers", []), ("pruning", [1]), ("pruning", [2, 1])]
    + [("backprop", hidden) for hidden in ([], [1], [2], [3, 1], [1, 3])],
    ids=str,
)
def test_every_tab_is_drawn_with_a_title(chapter, hidden, data):
    document = {"format": 1, "data": data, "model": {"hidden": hidden}}
    screen = Screen()
    screen.obey({"do": "load", "text": json.dumps(document | {"view": {"chapter": chapter}})})
    screen.obey({"do": "step"})
    for tab in screen.chapter.tabs(screen.frame()):
        screen.obey({"do": "tab", "value": tab})
        assert screen.draw(screen.frame())["side"].title, tab
        assert screen.regions(screen.frame())["sentence"]
