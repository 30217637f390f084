"""Where a network's neurons, edges and numbers sit, in pixels from the bottom left."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from simulator.core.arrays import Array, Matrix
from simulator.core.network import Network
from simulator.ui.drawing.picture import Size

_TAG_WIDTH, _TAG_HEIGHT = 36, 15  # Of a weight's number.
_NAME_ROOM = 42


@dataclass(frozen=True)
class Layout:
    network: Network
    size: Size
    zoom: float = 1.0
    margins: tuple[float, float] = (0, 0)  # Kept clear above and below.

    @property
    def draws_bias(self) -> bool:
        """A lone neuron's bias is drawn as books draw it: a weight on an input that is always 1."""
        return self.network.sizes[1:] == (1,)

    @cached_property
    def pitches(self) -> list[float]:
        """From one neuron to the next, in each column."""
        room = max(self.size[1] - sum(self.margins) - 4, 20)
        return [min(room / count, 92 * self.zoom) for count in self._slots]

    @cached_property
    def pitch(self) -> float:
        return min(self.pitches)

    @cached_property
    def tiles(self) -> list[float]:
        """The side of a neuron's picture, in each column."""
        widest = min(0.45 * self.size[0] / len(self.pitches), 54 * self.zoom)
        fits = [
            min(pitch - 16 * self.zoom if pitch >= 40 * self.zoom else 0.8 * pitch, widest)
            for pitch in self.pitches
        ]
        usual = max(min(fits), 38 * self.zoom)
        return [*(min(fit, usual) for fit in fits[:-1]), fits[-1]]

    @cached_property
    def tile(self) -> float:
        return min(self.tiles)

    @cached_property
    def xs(self) -> Array:
        left = _NAME_ROOM * self.zoom + self.tiles[0] / 2
        right = self.size[0] - 22 * self.zoom - self.tiles[-1] / 2
        return np.linspace(left, max(right, left + 1), len(self.tiles))

    @cached_property
    def ys(self) -> list[Array]:
        middle = (self.size[1] - self.margins[0] + self.margins[1]) / 2
        lift = 6 * self.zoom * (self.pitch >= 40 * self.zoom)  # For the biases under the tiles.
        return [
            middle + lift + pitch * ((slots - 1) / 2 - np.arange(slots - count, slots))
            for pitch, slots, count in zip(
                self.pitches, self._slots, self.network.sizes, strict=True
            )
        ]

    @cached_property
    def edges(self) -> Matrix:
        """A row (x0, y0, x1, y1) for each weight that is not a bias, in the weights' order."""
        return self.lines[~self.network.is_bias]

    @property
    def lines(self) -> Matrix:
        """A row (x0, y0, x1, y1) for every weight; NaN for a bias that has no edge."""
        return self._places[:, :4]

    @property
    def tags(self) -> Matrix:
        """A row (x, y) for every weight's number; NaN where there is no room for it."""
        return self._places[:, 4:]

    @cached_property
    def targets(self) -> Matrix:
        """Segments to point at: each weight's edge, then its number. Absent ones are far away."""
        reach = np.array([0.35 * _TAG_WIDTH * self.zoom, 0])
        across_tags = np.hstack([self.tags - reach, self.tags + reach])
        return np.nan_to_num(np.vstack([self.lines, across_tags]), nan=-1e4)

    @cached_property
    def _slots(self) -> tuple[int, ...]:
        inputs, *others = self.network.sizes
        return inputs + self.draws_bias, *others

    @cached_property
    def _places(self) -> Matrix:
        places = (self._layer(layer) for layer in range(len(self.network.shapes)))
        return np.concatenate([block.reshape(-1, 6) for block in places])

    def _layer(self, layer: int) -> Array:
        """[neuron, source, (x0, y0, x1, y1, x of the number, y of the number)]."""
        block = np.full((*self.network.shapes[layer], 6), np.nan)
        sources, neurons = self.ys[layer], self.ys[layer + 1]
        if self.draws_bias:
            sources = np.append(sources[0] + self.pitches[0], sources)
        x0, y0, x1, y1, x, y = np.moveaxis(block[:, -len(sources) :], 2, 0)
        left = self.xs[layer] + self.tiles[layer] / 2 + 1
        right = self.xs[layer + 1] - self.tiles[layer + 1] / 2 - 1
        x0[:], y0[:], x1[:], y1[:] = left, sources, right, neurons[:, None]
        width, height = _TAG_WIDTH * self.zoom, _TAG_HEIGHT * self.zoom
        if self.draws_bias:
            if self.pitches[0] >= 1.7 * height:
                x[:], y[:] = 0.62 * x0 + 0.38 * x1, 0.62 * y0 + 0.38 * y1
            return block
        if right - left < 2.1 * width:
            return block
        if self.pitches[layer + 1] >= 40 * self.zoom:
            block[:, 0, 4] = self.xs[layer + 1]
            block[:, 0, 5] = neurons - self.tiles[layer + 1] / 2 - 0.57 * height
        # The numbers are stacked beside a neuron and each edge ends at its own, so none overlap.
        if len(sources) <= len(neurons) and len(sources) * height <= self.pitches[layer + 1]:
            x[:] = right - width / 2 - self._clearance(layer + 1)
            y1[:] = y[:] = y1 + height * ((len(sources) - 1) / 2 - np.arange(len(sources)))
            x1[:] = x - width / 2
        elif len(neurons) * height <= self.pitches[layer]:
            x[:] = left + width / 2 + self._clearance(layer)
            y0[:] = y[:] = y0 + height * ((len(neurons) - 1) / 2 - np.arange(len(neurons)))[:, None]
            x0[:] = x + width / 2
        return block

    def _clearance(self, column: int) -> float:
        """From a tile to the numbers beside it, which must pass the bias under it."""
        return max(20 * self.zoom - self.tiles[column] / 2, 2)


layout_of = lru_cache(maxsize=8)(Layout)
