"""Numbers as they stand on paper, each with how far honest rounding may have moved it."""

import math
from dataclasses import dataclass

NOISE = 1e-12  # Rounding this small is the computer's, not the student's.


@dataclass(frozen=True)
class Rounded:
    value: float
    slack: float = 0.0


@dataclass(frozen=True)
class Paper:
    """Working in which every number may be rounded to `digits` decimals as it is written down."""

    digits: int

    @property
    def half_unit(self) -> float:
        return 0.5 * 10.0**-self.digits

    def write(self, value: float, slack: float = 0.0) -> Rounded:
        """A number worked out from others that were already `slack` adrift."""
        value = float(value)
        lost = self.half_unit if slack else abs(value - round(value, self.digits))
        return Rounded(value, slack + lost if slack or lost > NOISE else 0.0)

    def times(self, *factors: Rounded) -> Rounded:
        value = math.prod(factor.value for factor in factors)
        most = math.prod(abs(factor.value) + factor.slack for factor in factors)
        return self.write(value, max(most - abs(value), 0.0))


def total(*terms: Rounded) -> Rounded:
    """Adding needs no more decimals than the terms have, so it loses nothing more."""
    return Rounded(sum(term.value for term in terms), sum(term.slack for term in terms))
