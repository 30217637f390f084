"""From a picture's own units to its frame, which runs from 0 to 1 each way, and back."""

import math
import re
from typing import Any

import numpy as np

from simulator.core.arrays import Array
from simulator.ui.drawing.picture import Picture, Size
from simulator.ui.numbers import number, power_of_ten

Tick = tuple[float, str]  # A place on the frame, and its text.
FAR = 1e3  # Frames away. Canvases draw badly past this.


def across(picture: Picture, x: Any) -> Array:
    return _near(_across(picture, x))


def up(picture: Picture, y: Any) -> Array:
    return _near(_up(picture, y))


def on_frame(picture: Picture, x: Any, y: Any) -> Array:
    """Places (u, v) along a last axis, however far off the frame they are."""
    with np.errstate(over="ignore"):
        return np.stack([_across(picture, x), _up(picture, y)], axis=-1)


def place_of(picture: Picture, u: float, v: float) -> tuple[float, float]:
    """The point in the picture's units under a place on its frame."""
    left, right, bottom, top = picture.extent
    y = bottom * (top / bottom) ** v if picture.log_y else bottom + v * (top - bottom)
    return left + u * (right - left), y


def round_up(value: float, steps: tuple[float, ...] = (1, 2, 5, 10)) -> float:
    """The next round number, so that an axis changes seldom as its data grows."""
    if not 0 < value < 1e300:
        return 1.0
    power = 10.0 ** math.floor(math.log10(value))
    return next(step * power for step in steps if step * power >= value * (1 - 1e-9))


def ticks(picture: Picture, size: Size) -> tuple[list[Tick], list[Tick]]:
    left, right, bottom, top = picture.extent
    x = _linear(left, right, size[0] / (48 if size[0] < 300 else 62), whole=picture.whole[0])
    if not picture.log_y:
        return x, _linear(
            bottom, top, size[1] / (26 if size[1] < 200 else 48), whole=picture.whole[1]
        )
    low, high = math.log10(bottom), math.log10(top)
    every = math.ceil((high - low) * 24 / size[1])
    powers = range(math.floor(high + 1e-9), math.ceil(low - 1e-9) - 1, -max(every, 1))
    plain = max(abs(low), abs(high)) < 3.5
    texts = (_short(10.0**power, 3) if plain else power_of_ten(power) for power in powers)
    return x, [((power - low) / (high - low), t) for power, t in zip(powers, texts, strict=True)]


def _across(picture: Picture, x: Any) -> Array:
    return _unit(np.asarray(x, dtype=float), *picture.extent[:2])


def _up(picture: Picture, y: Any) -> Array:
    bottom, top = picture.extent[2:]
    if picture.log_y:
        return _unit(np.log(np.maximum(y, 1e-300)), math.log(bottom), math.log(top))
    return _unit(np.asarray(y, dtype=float), bottom, top)


def _unit(values: Array, low: float, high: float) -> Array:
    return (values - low) / (high - low)


def _near(unit: Array) -> Array:
    return np.asarray(np.maximum(np.minimum(unit, FAR), -FAR), dtype=np.float32)


def _linear(low: float, high: float, most: float, *, whole: bool) -> list[Tick]:
    step = max(round_up((high - low) / max(most, 2)), whole)
    digits = max(-math.floor(math.log10(step)), 0)
    counts = range(math.ceil(low / step - 1e-6), math.floor(high / step + 1e-6) + 1)
    is_long = max(abs(low), abs(high)) >= 1e4
    return [((n * step - low) / (high - low), _short(n * step, digits, is_long)) for n in counts]


def _short(value: float, digits: int, in_thousands: bool = False) -> str:
    for size, suffix in ((1e9, "G"), (1e6, "M"), (1e3, "k")):
        if in_thousands and 1e12 > abs(value) >= size and value % (size / 10) == 0:
            return number(value / size, 1) + suffix
    text = re.sub(r"\.?0*×", "×", number(value, digits))
    return re.sub(r"^(−?)1×", r"\1", text)
