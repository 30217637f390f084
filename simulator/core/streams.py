"""Seeded random numbers that are the same on every machine and NumPy version.

NumPy's own generators may change between releases, and the browser's differs from the host's.
This is SplitMix64 (Steele, Lea and Flood, 2014), whose n-th number needs no earlier one.
"""

import zlib
from typing import Any

import numpy as np
from numpy.typing import NDArray

from simulator.core.arrays import Indices, Vector

_GOLDEN, _FIRST, _SECOND = 0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9, 0x94D049BB133111EB
_THIRD = 0xD1342543DE82EF95
_WORD = 2**64 - 1  # As a mask.


def _mixed(z: Any) -> Any:
    """Scrambles one 64-bit word, or an array of them."""
    z = (z ^ z >> 30) * _FIRST & _WORD
    z = (z ^ z >> 27) * _SECOND & _WORD
    return z ^ z >> 31


def _times(number: int | Indices, factor: int) -> Any:
    """As a 64-bit word. An array gains a last axis, along which its numbers will be drawn."""
    if isinstance(number, np.ndarray):
        return number.astype(np.uint64)[..., None] * factor
    return number * factor & _WORD


class Stream:
    """Numbers for one purpose, such as `Stream(seed, "order", epoch)`.

    An array of seeds, or of indices, is a stream for each: its axes come in front of the numbers'.
    """

    def __init__(self, seed: int | Indices, purpose: str = "", index: int | Indices = 0) -> None:
        key = _times(seed, _FIRST) + _times(zlib.crc32(purpose.encode()), _SECOND) & _WORD
        self._state = key + _times(index, _THIRD) & _WORD

    def bits(self, count: int) -> NDArray[np.uint64]:
        states = np.arange(1, count + 1, dtype=np.uint64) * _GOLDEN + self._state
        self.skip(count)
        bits: NDArray[np.uint64] = _mixed(states)
        return bits

    def skip(self, count: int) -> None:
        self._state = self._state + _times(count, _GOLDEN) & _WORD

    def uniform(self, count: int, low: float = 0.0, high: float = 1.0) -> Vector:
        return low + (high - low) * 2.0**-53 * (self.bits(count) >> 11).astype(np.float64)

    def one(self) -> float:
        """`uniform(1)` in Python's own integers, which is several times quicker for one number."""
        self._state = self._state + _GOLDEN & _WORD
        return float(2.0**-53 * (_mixed(self._state) >> 11))

    def normal(self, count: int, spread: float = 1.0) -> Vector:
        """About 0, by the Box-Muller transform."""
        if not spread:
            self.skip(2 * count)
            return np.zeros((*np.shape(self._state)[:-1], count))
        radius: Vector = np.sqrt(-2 * np.log1p(-self.uniform(count)))
        return spread * (radius * np.cos(self.uniform(count, 0, 2 * np.pi)))

    def permutation(self, count: int) -> Indices:
        return self.bits(count).argsort()
