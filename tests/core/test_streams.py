"""Streams for many seeds at once."""

import numpy as np
import pytest

from simulator.core.streams import Stream

pytestmark = pytest.mark.quick


def draws(stream):
    return [stream.uniform(3, -1, 2), stream.normal(4), stream.permutation(9)]


def test_an_array_of_seeds_gives_each_its_own_numbers():
    seeds = [0, 1, 77, 2**31 - 1]
    together = draws(Stream(np.array(seeds), "order", 10**9))
    for run, seed in enumerate(seeds):
        for found, alone in zip(together, draws(Stream(seed, "order", 10**9)), strict=True):
            np.testing.assert_allclose(found[run], alone, rtol=1e-15)


def test_seeds_and_indices_broadcast():
    found = Stream(np.array([5, 6]), "mistake", np.arange(3)[:, None]).uniform(1)[..., 0]
    assert found.tolist() == [[Stream(s, "mistake", n).one() for s in (5, 6)] for n in range(3)]


def test_noise_of_no_spread_uses_up_the_same_numbers_as_any_other():
    silent, noisy = Stream(np.array([3, 4])), Stream(np.array([3, 4]))
    np.testing.assert_array_equal(silent.normal(5, 0), 0 * noisy.normal(5, 2), strict=True)
    np.testing.assert_array_equal(silent.bits(3), noisy.bits(3))
