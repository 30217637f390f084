"""A step that solves over all the points is never explained as one point's."""

import re

import pytest

from simulator.ui.numbers import number
from tests.page import Page

SOLVERS = [
    {"view": {"chapter": "backprop"}, "data": {"preset": "spiral"}},
    {"view": {"chapter": "delta"}, "training": {"optimiser": "newton", "batch": "all"}},
    {"view": {"chapter": "delta"}, "training": {"rule": "least-squares", "batch": "all"}},
]


@pytest.mark.parametrize("unit", ["phase", "sample", "epoch"])
@pytest.mark.parametrize("scenario", SOLVERS, ids=["spiral", "newton", "least squares"])
def test_no_point_is_singled_out(scenario, unit):
    page = Page(scenario).set("view.unit", unit)
    points = len(page.state.problem.train)
    assert "one point" not in page.text("pace")
    while not page.state.progress.steps or page.screen.frame().part:
        page.step()
        assert "all points at once" in page.text("working-head")
        assert f"{points} points" in page.text("working")
        assert not re.search("ringed|of their changes|[Tt]his point", page.text("sentence"))
        assert page.screen.frame().row is None


def test_the_sentence_gives_the_loss_before_and_after():
    page = Page(SOLVERS[0])
    before = page.state.train.loss
    after, points = page.step().state.train.loss, len(page.state.problem.train)
    assert page.text("sentence") == (
        f"Levenberg-Marquardt solved for every weight at once, over {points} points. "
        f"The loss fell from {number(before, 4)} to {number(after, 4)}."
    )
