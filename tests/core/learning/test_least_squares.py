"""Least squares, for any offset and any units."""

import numpy as np
import pytest
from sklearn.linear_model import LinearRegression, Ridge

from simulator.core.learning.regression import shortest_fit

pytestmark = [pytest.mark.quick, pytest.mark.filterwarnings("error::RuntimeWarning")]
DATES, RISE = np.arange(20240101.0, 20240105)[:, None], np.array([2.0, 4, 6, 8])


def test_dates_are_fitted_exactly():
    assert shortest_fit(DATES, RISE, bias=True) == pytest.approx([-40480200, 2], rel=1e-14)


def test_a_repeated_column_of_dates_shares_its_weight():
    assert shortest_fit(DATES.repeat(2, axis=1), RISE, bias=True)[1:] == pytest.approx([1, 1])


def test_a_column_in_other_units_is_a_repeat_despite_its_rounding():
    random = np.random.default_rng(0)
    celsius = random.normal(1e6, 1, (20, 1))
    targets = random.normal(size=20)
    _, first, second = shortest_fit(np.hstack([celsius, 1.8 * celsius]), targets, bias=True)
    [slope] = LinearRegression().fit(celsius, targets).coef_
    assert first + 1.8 * second == pytest.approx(slope)
    assert max(abs(first), abs(second)) < 1e3 * abs(slope)


@pytest.mark.parametrize("bias", [True, False])
def test_slopes_match_scikit_learn_at_any_offset_and_scale(bias):
    for seed in range(200):
        random = np.random.default_rng(seed)
        rows, columns = random.integers(8, 40), random.integers(1, 6)
        units = 2.0 ** random.choice([-565, -100, -20, 0, 0, 10, 26], columns)  # From 1e-170.
        offsets = np.minimum(10 ** random.uniform(0, 9, columns), 5e8 / units) * bias
        plain = random.normal(size=(rows, columns)) + offsets
        targets = random.normal(random.choice([0, 1e6]), 1, rows)
        theirs = LinearRegression(fit_intercept=bias).fit(plain - offsets, targets)
        ours = shortest_fit(plain * units, targets, bias=bias)
        assert ours[bias:] * units == pytest.approx(theirs.coef_, rel=1e-6, abs=1e-8)
        if bias:
            assert ours[0] == pytest.approx(theirs.intercept_ - offsets @ theirs.coef_, rel=1e-6)


@pytest.mark.parametrize("bias", [True, False])
def test_of_equally_good_weights_it_gives_the_shortest(bias):
    for seed in range(200):
        random = np.random.default_rng(seed)
        inputs = random.integers(-2, 3, random.integers(1, 6, 2)).astype(float)
        targets = random.normal(size=len(inputs))
        whole = np.column_stack([np.ones(len(inputs)), inputs]) if bias else inputs
        shortest = np.linalg.pinv(whole, 1e-10) @ targets
        assert shortest_fit(inputs, targets, bias=bias) == pytest.approx(shortest, abs=1e-9)


def test_a_ridge_spares_the_bias_as_scikit_learns_does():
    random = np.random.default_rng(0)
    inputs, targets = random.normal([0, 1e7, 5], [1, 3, 1e-3], (30, 3)), random.normal(4, 1, 30)
    theirs = Ridge(2.5, solver="svd").fit(inputs, targets)
    ours = shortest_fit(inputs, targets, bias=True, ridge=2.5)
    assert ours == pytest.approx([theirs.intercept_, *theirs.coef_], rel=1e-6)
