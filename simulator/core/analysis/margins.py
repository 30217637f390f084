"""The mistake bound (R/γ)² for many sets of points at once.

The shortest w with w·dx ≥ 1 for every row rests on at most as many rows as it has weights. So keep
those rows, bring in the row that is worst off, and try each choice of them that includes it.
"""

from collections.abc import Iterator

import numpy as np

from simulator.core.analysis.separability import max_margin
from simulator.core.arrays import Array, Matrix, Vector
from simulator.core.work import Work

_MOST_WEIGHTS = 5  # The choices double with each.
_MOST_ROUNDS, _SLACK = 30, 1e-8


def bounds(signed_rows: Array) -> Work[Vector]:
    """From rows dx, as [set, row, weight]. NaN for a set that no weights separate."""
    found = np.full(len(signed_rows), np.nan)
    if len(signed_rows) > 1 and signed_rows.shape[2] <= _MOST_WEIGHTS:
        found = yield from _by_exchange(signed_rows)
    for place in np.flatnonzero(np.isnan(found)):  # The sure search decides all else.
        margin = max_margin(signed_rows[place])
        found[place] = margin.bound if margin else np.nan
        yield 0.0
    return found


def _by_exchange(rows: Array) -> Work[Vector]:
    """NaN wherever it does not arrive."""
    found, sets = np.full(len(rows), np.nan), np.arange(len(rows))
    longest = np.einsum("snw,snw->sn", rows, rows).max(axis=1)
    newest = rows[:, 0].T  # From here on, sets are the last axis.
    support = np.array([newest] * len(newest))
    for _ in range(_MOST_ROUNDS):
        with np.errstate(all="ignore"):
            weights, support = _widest_with(newest, support)
            products = np.matmul(rows, weights.T[:, :, None])[:, :, 0]
            least, squares = products.min(axis=1), (weights * weights).sum(axis=0)
            done = least >= 1 - _SLACK
            found[sets[done]] = (longest[sets] * squares / least**2)[done]
        going = np.flatnonzero(least < 1 - _SLACK)
        if not len(going):
            break
        newest = rows[going, products.argmin(axis=1)[going]].T
        if len(going) < len(sets):
            rows, sets, support = rows[going], sets[going], support[..., going]
        yield 0.0
    return found


def _widest_with(newest: Matrix, support: Array) -> tuple[Matrix, Array]:
    """The shortest weights for these few rows, or NaN, and the rows that they rest on."""
    rows = np.concatenate([newest[None], support])
    first = newest / (newest * newest).sum(axis=0)
    choices, weights = zip(*_resting_on(rows, [0], first, [newest]), strict=True)
    tried = np.array(weights)
    least = np.einsum("cws,rws->crs", tried, rows).min(axis=1)
    squares = np.where(least >= 1 - _SLACK, (tried * tried).sum(axis=1), np.inf)
    best, sets = squares.argmin(axis=0), np.arange(newest.shape[1])
    padded = np.array([choice + [0] * (len(support) - len(choice)) for choice in choices])
    shortest = np.where(np.isfinite(squares[best, sets]), tried[best, :, sets].T, np.nan)
    return shortest, rows[padded[best].T, :, sets].transpose(0, 2, 1)


def _resting_on(
    rows: Array, chosen: list[int], weights: Matrix, axes: list[Matrix]
) -> Iterator[tuple[list[int], Matrix]]:
    """The shortest weights whose product with each chosen row is 1, then with later rows too."""
    yield chosen, weights
    for place in range(chosen[-1] + 1, len(rows) if len(chosen) < len(weights) else 0):
        rest = row = rows[place]
        for axis in axes:  # Gram and Schmidt.
            rest = rest - axis * ((rest * axis).sum(axis=0) / (axis * axis).sum(axis=0))
        step = (1 - (row * weights).sum(axis=0)) / (rest * rest).sum(axis=0)
        yield from _resting_on(rows, [*chosen, place], weights + step * rest, [*axes, rest])
