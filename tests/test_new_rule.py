"""A rule needs only its function and its entry in RULES.

Settings read RULES as they are imported, so this file runs itself in a Python of its own.
"""

import subprocess
import sys

import numpy as np
import pytest

from simulator.core.learning.rule_table import RULES, Rule
from simulator.core.learning.rules import forward


def sign_error_rule(net, x, d, e):
    """w += µ sgn(d − y) x."""
    layer = net.output
    np.subtract(d, forward(net.layers, x), e)
    layer.delta = np.sign(e)
    layer.outer(layer.delta, layer.xT, layer.pull)


def test_one_entry_is_offered_checked_trained_and_traced():
    subprocess.run([sys.executable, "-m", "tests.test_new_rule"], check=True)


def use_the_rule():
    from simulator.core.declaration import declared
    from simulator.core.errors import InputError
    from simulator.core.learning.training import Trainer, trained
    from simulator.core.model.changes import with_settings
    from simulator.core.model.settings import Training
    from simulator.scenario.document import read_scenario

    assert declared(Training)["rule"].choices["sign-error"] == "Sign-error LMS"
    document = {"format": 1, "data": {"preset": "line"}, "view": {"chapter": "delta"}}
    chosen = {"training.rule": "sign-error", "training.order": "listed", "training.batch": 1}
    state = with_settings(read_scenario(document).state, chosen | {"training.rate": 0.01})
    with pytest.raises(InputError, match=r'"sign-error" needs model\.output "linear"'):
        with_settings(state, {"model.output": "tanh"})

    weights, rows = state.weights.copy(), state.problem.train
    for x, [d] in zip(rows.inputs, rows.targets, strict=True):
        weights += 0.01 * np.sign(d - weights @ x) * x
    np.testing.assert_allclose(trained(state, epochs=1).weights, weights)
    assert abs(Trainer(state).step().deltas[0].item()) == 1


if __name__ == "__main__":
    RULES["sign-error"] = Rule("Sign-error LMS", sign_error_rule, "delta", outputs=("linear",))
    use_the_rule()
