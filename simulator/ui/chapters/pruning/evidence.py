"""The scatter behind a score, with its fit: a small drawing that stretches to its card."""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from markupsafe import Markup

from simulator.core.arrays import Vector
from simulator.core.pruning.neuron_scores import NeuronScore
from simulator.core.pruning.ranking import Ranking
from simulator.ui.html import tag
from simulator.ui.numbers import number

_MOST_DOTS = 300
_FIT_POINTS = 24
_PLAIN_POWERS = range(-2, 3)  # Beyond these, the power of ten moves to the axis's name.


@dataclass(frozen=True)
class Axis:
    """Labelled only at its ends, which are round numbers."""

    name: str
    low: float
    high: float
    power: int

    @classmethod
    def around(cls, name: str, values: Vector) -> "Axis":
        low, high = float(values.min()), float(values.max())
        if high - low < 1e-12 * max(abs(high), 1):
            low, high = low - max(abs(high), 1), high + max(abs(high), 1)
        step = 10.0 ** math.floor(math.log10((high - low) / 2))
        power = math.floor(math.log10(max(-low, high, step)))
        low, high = step * math.floor(low / step), step * math.ceil(high / step)
        return cls(name, low, high, 0 if power in _PLAIN_POWERS and step >= 0.01 else power)

    def percent(self, values: Vector) -> Vector:
        """Short of the edges, so that no dot is cut in half."""
        return 3 + 94 * (values - self.low) / (self.high - self.low)

    def labels(self) -> list[Markup]:
        low, high = (tag("small", number(end / 10.0**self.power)) for end in (self.low, self.high))
        times = [" (×10", tag("sup", number(self.power)), ")"] if self.power else None
        return [low, tag("span", self.name, times), high]


def drawable(values: Vector) -> Vector:
    """So that even the span of a diverged network's values is a number."""
    return np.nan_to_num(values).clip(-1e300, 1e300)


@lru_cache(maxsize=4)
def scatter(ranking: Ranking, item: int) -> Markup:
    evidence, method = ranking.evidence(item), ranking.settings.method
    every = math.ceil(len(evidence.x) / _MOST_DOTS) | 1  # Odd, in case two classes alternate.
    x, y, fitted = (drawable(v[::every]) for v in (evidence.x, evidence.y, evidence.fitted))
    if isinstance(method, NeuronScore):
        names, keys, fits = method.axes, ("a training point", "fit"), method.probes
    else:
        names, keys = ("the weight w, on its way to 0", "rise in error"), ("measured", "predicted")
        fits = method.predicts
    along = Axis.around(names[0], x)
    up = Axis.around(names[1], np.append(y, fitted) if fits else y)
    us, vs, fit = along.percent(x), 100 - up.percent(y), 100 - up.percent(fitted)
    order = us.argsort()[np.linspace(0, len(us) - 1, _FIT_POINTS).astype(int)]
    dots = "".join(f"M{u:.1f} {v:.1f}h.01" for u, v in zip(us.tolist(), vs.tolist(), strict=True))
    line = "M" + "L".join(f"{us[k]:.1f} {fit[k]:.1f}" for k in order)
    drawing = tag(
        "svg",
        tag("path.dots", d=dots, stroke_width=4 if len(us) > 30 else 7),
        tag("path.fit", d=line) if fits else None,
        viewBox="0 0 100 100",
        preserveAspectRatio="none",
        role="img",
        aria_label=f"{up.name} against {along.name}",
    )
    key = [tag("i", "●"), f" {keys[0]} ", [tag("b", "—"), f" {keys[1]}"] if fits else None]
    return tag(
        "figure.evidence",
        tag("div.up", up.labels()),
        drawing,
        tag("div.along", along.labels()),
        tag("span.evidence-key", key),
    )
