"""Moving points on the plane."""

import numpy as np

from tests.page import Page


def point(page, action, u, v):
    page.do("point", plot="main", action=action, u=u, v=v)


def test_a_drag_on_empty_plane_moves_the_nearest_class_as_one_undo():
    page = Page(lazy=True)
    page.set("data.test_share", 0.5)
    before = page.session.data
    page.do("pick_tool", value="move")
    for action, u in (("grab", 0.95), ("drag", 0.9), ("drop", 0.85)):
        point(page, action, u, 0.95)
    moves = page.session.data.inputs - before.inputs
    np.testing.assert_allclose(moves, np.outer(before.labels, [-0.6, 0]), atol=1e-12)
    assert page.session.data.inputs.tolist() == page.session.data.inputs.round(2).tolist()
    assert page.do("undo").state.problem.data.same_points(before)


def test_a_dragged_class_stops_at_the_edge_of_the_plane():
    page = Page(lazy=True)
    page.do("pick_tool", value="move")
    point(page, "grab", 0.95, 0.95)
    point(page, "drop", 0, 0.95)
    data = page.session.data
    assert data.inputs[data.labels == 1, 0].min() == -3


def test_every_tool_and_class_has_a_hint():
    page = Page(lazy=True)
    page.read()
    head = page.read()["main-head"]
    assert head.count("<label title=") == head.count("<label") == 7
    assert "move all of the nearest class" in head
