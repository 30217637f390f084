"""Whether one neuron can separate two classes, by what margin, and if not, why not."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from simulator.core.arrays import Array, Matrix, Vector

_ROUNDING = 16 * float(np.finfo(np.float64).eps)
_SLACK = 1e-10  # how far under 1 a product may be and still count as 1


@dataclass(frozen=True)
class Margin:
    """The unit `direction` whose smallest product with a row, `gamma`, is greatest."""

    gamma: float
    direction: Vector
    radius: float

    @property
    def bound(self) -> float:
        """The convergence theorem's limit on updates, (R/gamma)^2."""
        ratio = self.radius / self.gamma
        return ratio * ratio


@dataclass(frozen=True)
class Verdict:
    """What `judge` found.

    `margin` is set for separable points, unless there are none or the bias is frozen away from 0,
    where the convergence theorem does not apply. `spot` lies inside both classes' hulls, if they
    overlap; inseparable points with no such spot are the fault of the bias.
    """

    separable: bool
    margin: Margin | None = None
    spot: Vector | None = None


def max_margin(signed_rows: ArrayLike) -> Margin | None:
    """The margin of one or more rows d*x; None if no weights give each a positive product."""
    rows = np.asarray(signed_rows, dtype=np.float64)
    weights, _ = _decide(rows)
    return None if weights is None else _widest(rows, weights)


def judge(inputs: Matrix, labels: Array, fixed_bias: float | None = None) -> Verdict:
    """For inputs without the leading 1, in two classes: those with a label above 0, and the rest.

    The bias learns unless it is fixed; having none is the same as fixing it at 0.
    """
    if not len(inputs):
        return Verdict(separable=True)
    signs = np.where(labels > 0, 1.0, -1.0)[:, None]
    rows = np.hstack([signs, signs * inputs])
    weights, mixture = _decide(rows)
    if weights is None:
        # Each class holds half the weight, so this is the weighted mean of either.
        return Verdict(separable=False, spot=mixture @ inputs)
    if fixed_bias is None:
        return Verdict(separable=True, margin=_widest(rows, weights))
    if not fixed_bias:
        margin = max_margin(rows[:, 1:])
        return Verdict(margin is not None, margin)
    # Weights can be scaled, so only the sign of a frozen bias matters: one more row fixes it.
    weights, _ = _decide(np.vstack([rows, np.sign(fixed_bias) * np.eye(1, rows.shape[1])]))
    return Verdict(weights is not None)


def _decide(rows: Matrix) -> tuple[Vector | None, Vector]:
    """Separating weights or None, and the convex weights that prove a None.

    Neither a change of basis nor the length of a row alters the answer, so the search runs on
    whitened unit rows, where the data's units and distance from the origin do no harm.
    """
    scales = np.abs(rows).max(axis=0)
    scales[scales == 0] = 1.0
    scaled = rows / scales
    _, spreads, axes = np.linalg.svd(np.linalg.qr(scaled, mode="r"), full_matrices=False)
    kept = spreads > _ROUNDING * spreads[0]
    basis = axes[kept].T / spreads[kept]
    whitened = scaled @ basis
    lengths = np.sqrt(np.einsum("ij,ij->i", whitened, whitened))
    if lengths.min() == 0:
        return None, np.eye(1, len(rows), int(lengths.argmin()))[0]

    found, multipliers = _shortest_weights(whitened / lengths[:, None])
    mixture = multipliers / lengths
    mixture /= mixture.sum()
    weights = basis @ found
    # A product within rounding error of zero is a tie, and a tie separates nothing.
    if (scaled @ weights > _ROUNDING * (np.abs(scaled) @ np.abs(weights))).all():
        return weights * (scales.min() / scales), mixture  # Any length will do.
    return None, mixture


def _widest(rows: Matrix, separating: Vector) -> Margin:
    """The best margin in the data's own units, where rounding can defeat the search.

    Gamma is measured on the direction returned, so even then the bound on updates holds.
    """
    size = float(np.abs(rows).max())
    scaled = rows / size
    candidates = (_shortest_weights(scaled)[0], separating / np.abs(separating).max())
    units = [weights / np.linalg.norm(weights) for weights in candidates if weights.any()]
    direction = max(units, key=lambda unit: float((scaled @ unit).min()))
    radius = size * float(np.sqrt(np.einsum("ij,ij->i", scaled, scaled).max()))
    return Margin(float((rows @ direction).min()), direction, radius)


def _shortest_weights(rows: Matrix) -> tuple[Vector, Vector]:
    """Minimise |w| subject to rows @ w >= 1, by Goldfarb and Idnani's dual method (1983).

    Returns w and the rows' multipliers. If no w exists, the rows sum to zero under the multipliers.
    Unlike a search for the hull's nearest point, it keeps its precision when the margin is thin.
    """
    weights = np.zeros(rows.shape[1])
    multipliers = np.zeros(len(rows))
    active: list[int] = []
    seen: set[frozenset[int]] = set()
    while frozenset(active) not in seen:  # only rounding can bring an active set back
        seen.add(frozenset(active))
        products = rows @ weights
        products[active] = np.inf
        worst = int(products.argmin())
        if products[worst] >= 1 - _SLACK:
            break
        row = rows[worst]
        while worst not in active:
            shares, rest = _project(row, rows[active])
            room = float(rest @ rest)
            dependent = room <= (_ROUNDING * (1 + np.abs(shares).sum())) ** 2
            full_step = np.inf if dependent else (1 - float(row @ weights)) / room
            limits = [
                (multipliers[index] / share, index)
                for index, share in zip(active, shares, strict=True)
                if share > _ROUNDING
            ]
            step, leaving = min([(full_step, -1), *limits])
            if step == np.inf:
                multipliers[active] = -shares
                multipliers[worst] = 1.0
                return weights, np.maximum(multipliers, 0)
            if not dependent:
                weights = weights + step * rest
            multipliers[active] -= step * shares
            multipliers[worst] += step
            if leaving < 0:
                active.append(worst)
            else:
                active.remove(leaving)
                multipliers[leaving] = 0.0
    return weights, np.maximum(multipliers, 0)


def _project(row: Vector, others: Matrix) -> tuple[Vector, Vector]:
    """Write `row` as shares @ others + rest, with the rest orthogonal to the others."""
    count = len(others)
    if count == 0:
        return np.zeros(0), row
    axes, triangle = np.linalg.qr(others.T, mode="complete")
    along = row @ axes
    shares: Vector = np.linalg.solve(triangle[:count], along[:count]).astype(np.float64)
    return shares, axes[:, count:] @ along[count:]
