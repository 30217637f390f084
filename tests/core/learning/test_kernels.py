"""The calls that the browser prefers, against the usual ones."""

import numpy as np
import pytest

from simulator.core.learning import kernels
from simulator.core.learning.sweep import Sweep
from simulator.core.model.network import Network

pytestmark = pytest.mark.quick


@pytest.fixture
def in_browser(monkeypatch):
    return lambda: monkeypatch.setattr(kernels, "IN_BROWSER", True)


def test_tanh_by_the_exponential_is_tanh_at_every_size(in_browser):
    in_browser()
    sizes = np.append(np.logspace(-300, 300, 1000), np.linspace(0, 20, 5000))
    sums = np.concatenate([sizes, -sizes, [np.inf, -np.inf]])
    tanh, outputs = kernels.quickest(np.tanh, sums), np.empty_like(sums)
    assert tanh is not np.tanh
    with np.errstate(over="ignore"):
        tanh(sums, outputs)
    np.testing.assert_allclose(outputs, np.tanh(sums), atol=1e-15, rtol=0)
    assert not outputs[sums == 0].any()


@pytest.mark.parametrize(
    ("hidden", "examples", "calls"),
    [
        ((8, 8), 128, {"einsum"}),
        ((32,), 50, {"exp2"}),
        ((8, 8), 300, {"einsum", "exp2"}),
    ],
)
def test_the_browsers_calls_find_the_same_pull(in_browser, monkeypatch, hidden, examples, calls):
    network, random = Network((2, *hidden, 3), "tanh", "tanh"), np.random.default_rng(examples)
    weights = random.normal(size=network.size)
    inputs, targets = random.normal(size=(2, 3, examples))
    called = set()

    def watch(module, name):
        function = getattr(module, name)
        monkeypatch.setattr(module, name, lambda *a, **k: called.add(name) or function(*a, **k))

    def pull():
        sweep = Sweep(network, weights, examples, "squared")
        sweep.learn(inputs, targets, np.empty_like(targets))
        return sweep.pull

    # Fails if NumPy moves this private name.
    monkeypatch.setattr(kernels, "einsum", np._core.multiarray.c_einsum)
    watch(kernels, "einsum")
    watch(np, "exp2")
    usual = pull()
    assert not called
    in_browser()
    np.testing.assert_allclose(pull(), usual, atol=1e-11, rtol=0)
    assert called == calls
