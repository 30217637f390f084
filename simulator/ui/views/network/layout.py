"""Where a network's neurons, edges and numbers sit, in pixels from the bottom left."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from simulator.core.arrays import Array, Indices, Mask, Matrix
from simulator.core.model.network import Network
from simulator.ui.drawing.picture import Size

_TAG_WIDTH, _TAG_HEIGHT = 36, 15  # Of a weight's number.
_NAMED_WIDTH = 48  # Of one with a w before it.
_NAME_ROOM, _OUTPUT_ROOM = 42, 22
_ROOMY = 45  # A pitch that leaves room for a bias under each neuron.
_WIDEST_PITCH = 128
_TILES = 32, 54, 72  # The least that numbers may squeeze a tile to, the usual, and the largest.
_NUMBERED_GAP = 2.1 * _TAG_WIDTH  # Between two columns, for there to be numbers on the edges.
_MOST_CURVES = 110
_PIECE = 9  # Pixels: one dash and its gap.


@dataclass(frozen=True)
class Layout:
    network: Network
    size: Size
    zoom: float = 1.0
    margins: tuple[float, float] = (0, 0)  # Kept clear above and below.
    numbered: bool = True  # Whether weights' numbers are shown where they fit.

    @property
    def draws_bias(self) -> bool:
        """A lone neuron's bias is drawn as books draw it: a weight on an input that is always 1."""
        return self.network.sizes[1:] == (1,)

    @cached_property
    def pitches(self) -> list[float]:
        """From one neuron to the next, in each column."""
        room = max(self.size[1] - sum(self.margins) - 4, 20)
        return [min(room / count, _WIDEST_PITCH * self.zoom) for count in self._slots]

    @cached_property
    def pitch(self) -> float:
        return min(self.pitches)

    @cached_property
    def tiles(self) -> list[float]:
        """The side of a neuron's picture, in each column."""
        widest = min(0.45 * self.size[0] / len(self.pitches), self._widest_tile)
        fits = [
            min(pitch - 16 * self.zoom if pitch >= _ROOMY * self.zoom else 0.8 * pitch, widest)
            for pitch in self.pitches
        ]
        usual = max(min(fits), 38 * self.zoom)
        return [*(min(fit, usual) for fit in fits[:-1]), fits[-1]]

    @cached_property
    def xs(self) -> Array:
        left = _NAME_ROOM * self.zoom + self.tiles[0] / 2
        right = self.size[0] - _OUTPUT_ROOM * self.zoom - self.tiles[-1] / 2
        return np.linspace(left, max(right, left + 1), len(self.tiles))

    @cached_property
    def ys(self) -> list[Array]:
        middle = (self.size[1] - self.margins[0] + self.margins[1]) / 2
        lift = 6 * self.zoom * (self.pitch >= _ROOMY * self.zoom)  # For the biases under the tiles.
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

    @property
    def is_curved(self) -> bool:
        """Curves cost a dozen segments each, so only a small network has them."""
        return not self.draws_bias and len(self.edges) <= _MOST_CURVES

    @cached_property
    def strokes(self) -> tuple[Matrix, Indices]:
        """The edges as they are drawn: segments, and the weight that each belongs to."""
        owners = np.flatnonzero(np.isfinite(self.lines[:, 0]))
        if not self.is_curved:
            return self.lines[owners], owners
        curves = [_curve(*line) for line in self.lines[owners]]
        return np.concatenate(curves), owners.repeat([len(curve) for curve in curves])

    @cached_property
    def targets(self) -> tuple[Matrix, Indices]:
        """What can be pointed at: `strokes`, and a segment across each weight's number."""
        (strokes, owners), tagged = self.strokes, np.flatnonzero(np.isfinite(self.tags[:, 0]))
        reach = np.array([0.35 * _TAG_WIDTH * self.zoom, 0])
        across = np.hstack([self.tags[tagged] - reach, self.tags[tagged] + reach])
        return np.vstack([strokes, across]), np.append(owners, tagged)

    @cached_property
    def lone_tags(self) -> Mask:
        """Numbers that stand alone beside a neuron: unnamed, they would pass for its output."""
        shapes = self.network.shapes
        alone = [rows == 1 or columns == 2 for rows, columns in shapes]
        return np.repeat(alone, [rows * columns for rows, columns in shapes])

    @property
    def _widest_tile(self) -> float:
        """As large as leaves room for the weights' numbers, if any fair size does."""
        least, usual, largest = _TILES
        columns = len(self.pitches)
        taken = _NAME_ROOM + _OUTPUT_ROOM + (columns - 1) * (_NUMBERED_GAP + 10)
        spare = (self.size[0] / self.zoom - taken) / columns
        return self.zoom * (min(spare, largest) if spare >= least else usual)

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
        if not self.numbered or right - left < _NUMBERED_GAP * self.zoom:
            return block
        if self.pitches[layer + 1] >= _ROOMY * self.zoom:
            block[:, 0, 4] = self.xs[layer + 1]
            block[:, 0, 5] = neurons - self.tiles[layer + 1] / 2 - 0.48 * height
        if 1 in (len(sources), len(neurons)):
            width = _NAMED_WIDTH * self.zoom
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


def _curve(x0: float, y0: float, x1: float, y1: float) -> Matrix:
    """An S that leaves and arrives level, in pieces of equal length."""
    t = np.linspace(0, 1, 24)
    x, y = x0 + t * (x1 - x0), y0 + t * t * (3 - 2 * t) * (y1 - y0)
    along = np.append(0, np.hypot(np.diff(x), np.diff(y)).cumsum())
    cuts = np.linspace(0, along[-1], max(round(along[-1] / _PIECE), 1) + 1)
    joints = np.column_stack([np.interp(cuts, along, x), np.interp(cuts, along, y)])
    return np.hstack([joints[:-1], joints[1:]])


layout_of = lru_cache(maxsize=8)(Layout)
