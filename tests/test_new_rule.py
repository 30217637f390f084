"""A rule needs only its function and its entry in RULES.

Settings read RULES as they are imported, so this file runs itself in a Python of its own.
"""

import subprocess
import sys

import numpy as np
import pytest

from simulator.core.learning.rule_table import RULES, Rule
from simulator.core.learning.rules import forward

SCENARIO = {"data": {"preset": "line"}, "training": {"rule": "sign-error", "rate": 0.01}}


def sign_error_rule(net, x, d, e):
    """w += µ sgn(d − y) x."""
    layer = net.output
    np.subtract(d, forward(net.layers, x), e)
    layer.delta = np.sign(e)
    layer.outer(layer.delta, layer.xT, layer.pull)


SIGN_ERROR = Rule("Sign-error LMS", sign_error_rule, "delta", ("linear",), own_delta="sgn(e)")


def test_one_function_and_one_entry_reach_the_whole_product():
    subprocess.run([sys.executable, "-m", "tests.test_new_rule"], check=True)


def by_hand(start, steps):
    weights, rows = start.weights.copy(), start.problem.train
    for x, [d] in zip(rows.inputs[:steps], rows.targets, strict=False):
        weights += 0.01 * np.sign(d - weights @ x) * x
    return weights


def is_offered_checked_and_explained():
    from simulator.core.errors import InputError
    from tests.page import Page

    page = Page()
    assert "Sign-error LMS" not in page.html["more"]
    assert ">Sign-error LMS</option>" in page.open("delta").html["more"]
    page.set("model.output", "tanh").set("training.rule", "sign-error")
    assert page.state.problem.model.output == "linear"
    with pytest.raises(InputError, match=r'"sign-error" needs model\.output "linear"'):
        page.set("model.output", "tanh")
    assert page.press("undo").state.problem.training.rule == "delta"

    page = Page(SCENARIO).step()
    assert page.session.view.chapter == "delta"
    working = page.text("working")
    assert "Δw = µ sgn(e) x" in working
    assert "Δw = 0.01×1×(1, 0.56) = (0.01, 0.0056)" in working
    assert "f′" not in working
    assert "δ = sgn(e)" in page.press("predict").text("working")


if __name__ == "__main__":
    RULES["sign-error"] = SIGN_ERROR
    from tests.whole_product import use_everywhere

    is_offered_checked_and_explained()
    use_everywhere(SCENARIO, by_hand)
