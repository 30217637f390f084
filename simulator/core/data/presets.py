"""Ready-made data sets. Adding one means one function and one line in PRESETS."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from simulator.core.arrays import Array, Indices, Mask, Matrix
from simulator.core.data import images
from simulator.core.data.dataset import MOST_ROWS, PLANE, Dataset, Extent
from simulator.core.data.formula_points import from_boundary, from_function
from simulator.core.data.truth_tables import every_pattern
from simulator.core.declaration import seed_setting, setting
from simulator.core.formulas.parser import BOUNDARY, FUNCTION, parse
from simulator.core.streams import Stream

Points = tuple[Matrix, Array]  # Inputs, and a class or a number to fit for each.
Maker = Callable[[Stream, "Recipe"], Points]
_USUAL_SETTINGS = ("size", "noise", "test_share", "seed")
_BITS: Extent = (-0.5, 1.5, -0.5, 1.5)


@dataclass(frozen=True)
class Preset:
    label: str
    make: Maker
    size: int
    noise: float = 0.0
    test_share: float = 0.0
    classes: int = 2
    extent: Extent = PLANE
    settings: tuple[str, ...] = _USUAL_SETTINGS  # Those of the recipe that change its points.
    offered_seed: int = 1  # The Data dialog's. A scenario that gives no seed always has 1.
    decimals: int = 2  # Short numbers can be checked by hand.
    backprop: Mapping[str, Any] = field(default_factory=dict)  # Settings with which it learns.
    bits: int = 4
    class_names: tuple[str, ...] = ()
    image_side: int = 0
    credit: str = ""
    formula: str = ""  # The setting of the recipe that holds its typed formula, if it has one.
    sample: Maker | None = None  # A few points for its thumbnail, if `make` has to fetch them all.

    @property
    def is_random(self) -> bool:
        return bool(set(self.settings) - {"bits"})


def _scatter(stream: Stream, count: int, spread: float) -> Matrix:
    return stream.normal(2 * count, spread).reshape(count, 2)


def _square(stream: Stream, count: int, half: float = 2.7) -> Matrix:
    return stream.uniform(2 * count, -half, half).reshape(count, 2)


def _polar(radius: Array | float, angle: Array) -> Matrix:
    return np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])


def _clouds(*centres: tuple[float, float], reach: float = np.inf) -> Maker:
    """Gaussian clouds, cut off `reach` deviations out where they must not touch."""

    def make(stream: Stream, recipe: "Recipe") -> Points:
        labels = np.arange(recipe.size) % len(centres)
        offsets = _scatter(stream, recipe.size, 1)
        offsets /= np.maximum(1, np.hypot(*offsets.T) / reach)[:, None]
        return np.array(centres)[labels] + 2 * recipe.noise * offsets, labels

    return make


def _gate(label: str, *truth: int) -> Preset:
    points = np.array([[0.0, 0], [0, 1], [1, 0], [1, 1]]), np.array(truth)
    return Preset(label, lambda *_: points, 4, extent=_BITS, settings=())


def _parity(_: Stream, recipe: "Recipe") -> Points:
    patterns = every_pattern(recipe.bits)
    return patterns, patterns.sum(axis=1) % 2


def _majority(_: Stream, recipe: "Recipe") -> Points:
    patterns = every_pattern(recipe.bits)
    return patterns, 2 * patterns.sum(axis=1) > recipe.bits


def _random_line(stream: Stream, recipe: "Recipe") -> Points:
    first, second = _square(stream, 2, 1)
    points = _square(stream, recipe.size, 1)
    while not np.ptp(side := 1 * ((points - first) @ ((second - first)[::-1] * (1, -1)) > 0)):
        first, second = _square(stream, 2, 1)  # Until the line has points on both sides.
    return points + _scatter(stream, recipe.size, recipe.noise), side


def _circles(stream: Stream, recipe: "Recipe") -> Points:
    inner = np.arange(recipe.size) % 2
    depth = stream.uniform(recipe.size)
    radius = np.where(inner, 1.2 * np.sqrt(depth), 1.9 + 0.7 * depth)
    points = _polar(radius, stream.uniform(recipe.size, 0, 2 * np.pi))
    return points + _scatter(stream, recipe.size, recipe.noise), inner


def _ring(stream: Stream, recipe: "Recipe") -> Points:
    """Evenly spread, so that even a few points leave no gap for a line to pass through."""
    inner, turn = np.arange(recipe.size) % 2, np.arange(recipe.size) / recipe.size
    radius = np.where(inner, 0.9 * np.sqrt(stream.uniform(recipe.size, 0.1, 1)), 2.2)
    points = _polar(radius, 2 * np.pi * turn)
    return points + _scatter(stream, recipe.size, recipe.noise), inner


def _quadrants(stream: Stream, recipe: "Recipe") -> Points:
    points = _square(stream, recipe.size, 2.4)
    points += 0.2 * np.sign(points)
    return points + _scatter(stream, recipe.size, recipe.noise), points.prod(axis=1) > 0


def _half_rings(stream: Stream, size: int, width: float, drop: float) -> Points:
    """Two half rings of radius 1: the lower is moved right by 1 and down by `drop`."""
    upper = np.arange(size) % 2
    radius = stream.uniform(size, 1 - width / 2, 1 + width / 2)
    points = _polar(radius, stream.uniform(size, 0, np.pi))
    return np.where(upper[:, None], points, points * (1, -1) + (1, -drop)), upper


def _moons(stream: Stream, recipe: "Recipe") -> Points:
    points, labels = _half_rings(stream, recipe.size, 0, -0.5)
    return 1.7 * (points - (0.5, 0.25)) + _scatter(stream, recipe.size, recipe.noise), labels


def _double_moon(stream: Stream, recipe: "Recipe") -> Points:
    """Haykin's: radius 10, width 6."""
    points, labels = _half_rings(stream, recipe.size, 0.6, recipe.gap / 10)
    return 10 * points + _scatter(stream, recipe.size, 5 * recipe.noise), labels


def _spiral(stream: Stream, recipe: "Recipe") -> Points:
    """Two arms of one and three quarter turns, as in TensorFlow Playground."""
    arm = np.arange(recipe.size) % 2
    along = (np.arange(recipe.size) // 2 + 1) / (recipe.size / 2)
    points = _polar(2.7 * along, 3.5 * np.pi * along + np.pi * arm)
    return points + _scatter(stream, recipe.size, recipe.noise), arm


def _line(stream: Stream, recipe: "Recipe") -> Points:
    x = stream.uniform(recipe.size, -2.6, 2.6)
    return x[:, None], 0.6 * x + 0.5 + recipe.noise * stream.normal(recipe.size)


def _sine(stream: Stream, recipe: "Recipe") -> Points:
    """Hagan's example of backpropagation: 1 + sin(πx/4), evenly sampled from −2 to 2."""
    x = np.linspace(-2, 2, recipe.size)
    return x[:, None], 1 + np.sin(np.pi * x / 4) + recipe.noise * stream.normal(recipe.size)


def _slope(stream: Stream, recipe: "Recipe") -> Points:
    points = _square(stream, recipe.size)
    return points, (points + _scatter(stream, recipe.size, recipe.noise)).sum(axis=1) / 5


def _hills(stream: Stream, recipe: "Recipe") -> Points:
    points = _square(stream, recipe.size)
    felt = points + _scatter(stream, recipe.size, recipe.noise)
    height = np.zeros(recipe.size)
    for column, x in enumerate((-1.9, 0, 1.9)):
        for row, y in enumerate((1.3, -1.3)):
            height += (-1) ** (column + row) * np.exp(-((felt - (x, y)) ** 2).sum(axis=1) / 0.6)
    return points, height


_DEEP = {"model.hidden": (8, 8), "training.batch": "all", "training.rate": 0.02}
# Measured: a linear output and a trace of L2 keep the fit smooth between the training points.
_WINDING = _DEEP | {
    "model.output": "linear",
    "training.optimiser": "levenberg-marquardt",
    "training.l2": 1e-4,
    "view.speed": "max",
}
_ROOMY = _DEEP | {"training.optimiser": "adam", "view.speed": 10000.0}  # Learns the noise too.
_FEW_AND_NOISY = {"training.l2": 0.03}  # With no penalty, a long run learns the noise.
_STRAIGHT = _FEW_AND_NOISY | {"model.activation": "relu", "training.rate": 0.02}
_READS_IMAGES = {"model.output": "softmax", "training.loss": "cross-entropy"}
# Measured: plain descent stalls on parity, and with fewer neurons six bits often do.
_COUNTING = {
    "model.hidden": (16,),
    "model.output": "logistic",
    "training.loss": "cross-entropy",
    "training.optimiser": "adam",
    "training.batch": "all",
    "training.rate": 0.1,
    "view.speed": 1000.0,
}
_LOGISTIC = {"model.activation": "logistic", "view.speed": 1000.0}  # As in the textbooks.
PRESETS = {
    "separable": Preset(
        "Separable clouds",
        _clouds((-1.2, -0.6), (1, 1.1), reach=1.8),
        20,
        0.3,
        backprop={"model.seed": 16},  # Starts with a boundary across the middle.
    ),
    "overlapping": Preset(
        "Overlapping clouds", _clouds((-0.7, -0.5), (0.7, 0.5)), 40, 0.4, backprop=_FEW_AND_NOISY
    ),
    "and": _gate("AND", 0, 0, 0, 1),
    "or": _gate("OR", 0, 1, 1, 1),
    "not": _gate("NOT x₁", 1, 1, 0, 0),
    "xor": _gate("XOR", 0, 1, 1, 0),
    "majority": Preset(
        "Majority",
        _majority,
        8,
        extent=_BITS,
        settings=("bits",),
        backprop={"model.hidden": (2,), "model.output": "logistic", "training.rate": 0.5},
        bits=3,
    ),
    "parity": Preset("Parity", _parity, 16, extent=_BITS, settings=("bits",), backprop=_COUNTING),
    "encoder": Preset(
        "8-3-8 encoder",
        lambda *_: (np.eye(8), np.arange(8)),
        8,
        classes=8,
        extent=_BITS,
        settings=(),
        backprop=_LOGISTIC
        | {"model.hidden": (3,), "model.output": "logistic", "training.rate": 2.0},
        class_names=tuple("12345678"),
    ),
    "random-line": Preset(
        "Random line",
        _random_line,
        100,
        extent=(-1.1, 1.1, -1.1, 1.1),
        offered_seed=8,  # Splits the points about evenly.
        decimals=9,  # Or rounding could carry a point over the line.
    ),
    "three-clouds": Preset(
        "Three clouds", _clouds((-1.5, -1), (1.5, -1), (0, 1.5), reach=2), 60, 0.25, classes=3
    ),
    "gaussians": Preset("Gaussians", _clouds((-1.1, -1.1), (1.1, 1.1)), 400, 0.28, 0.5),
    "ring": Preset("Ring", _ring, 32, 0.15, backprop={"model.hidden": (4,), "view.speed": 100.0}),
    "circles": Preset("Circles", _circles, 400, 0.05, 0.5),
    "noisy-circles": Preset("Noisy circles", _circles, 600, 0.5, 0.8, backprop=_ROOMY),
    "moons": Preset("Moons", _moons, 400, 0.2, 0.5),
    "quadrants": Preset("XOR quadrants", _quadrants, 400, 0.0, 0.5),
    "spiral": Preset("Spiral", _spiral, 500, 0.0, 0.5, backprop=_WINDING),
    "double-moon": Preset(
        "Double moon",
        _double_moon,
        3000,
        test_share=2 / 3,
        extent=(-15, 25, -20, 20),
        settings=(*_USUAL_SETTINGS, "gap"),
        backprop={"model.hidden": (20,), "model.scaling": True},
    ),
    "line": Preset("Line fit", _line, 20, 0.4, classes=0, backprop=_STRAIGHT),
    "sine": Preset(
        "Hagan’s sine",
        _sine,
        21,
        classes=0,
        extent=(-2.5, 2.5, -1.5, 3.5),
        decimals=3,
        backprop=_LOGISTIC | {"model.hidden": (2,), "training.rate": 0.2},  # His 2α.
    ),
    "slope": Preset("Slope", _slope, 400, 0.1, 0.5, classes=0),
    "hills": Preset("Hills", _hills, 600, 0.0, 0.5, classes=0, backprop=_WINDING),
    "letters": Preset(
        "Letters",
        lambda stream, recipe: images.letters(stream, recipe.size, recipe.noise),
        80,
        0.1,
        0.25,
        classes=len(images.LETTERS),
        backprop=_READS_IMAGES | {"view.speed": 100.0},
        class_names=tuple(images.LETTERS),
        image_side=5,
    ),
    "digits": Preset(
        "Digits",
        lambda _, recipe: images.digits(recipe.size),
        1797,
        test_share=0.25,
        classes=10,
        settings=("size", "test_share", "seed"),
        backprop=_READS_IMAGES | {"model.hidden": (20,), "view.speed": 10000.0},
        class_names=tuple("0123456789"),
        image_side=8,
        credit=images.DIGITS_CREDIT,
        sample=lambda *_: images.first_digits(),
    ),
    "function": Preset(
        "Your function",
        lambda stream, recipe: from_function(stream, recipe.function, recipe.size, recipe.noise),
        60,
        0.05,
        classes=0,
        decimals=9,  # Its values may be of any size.
        formula="function",
    ),
    "boundary": Preset(
        "Your boundary",
        lambda stream, recipe: from_boundary(stream, recipe.boundary, recipe.size, recipe.noise),
        200,
        formula="boundary",
    ),
}


@dataclass(frozen=True)
class Recipe:
    preset: str = setting(
        "separable",
        "Data set",
        "Ready-made points.",
        choices={name: preset.label for name, preset in PRESETS.items()},
    )
    size: int = setting(
        20, "Points", "Training and test points together.", bounds=(2, MOST_ROWS), whole=True
    )
    noise: float = setting(
        0.3,
        "Noise",
        "How far points stray from their pattern.",
        bounds=(0, 2),
        stops=(0, 0.05, 0.1, 0.15, 0.2, 0.25, 0.3, 0.4, 0.5, 0.6, 0.8, 1),
    )
    test_share: float = setting(
        0.0,
        "Test share",
        "The share of points held back from training, to check it against.",
        bounds=(0, 0.95),
        stops=(0, 0.1, 0.2, 0.25, 0.3, 0.4, 0.5, 0.6, 0.7, 0.75, 0.8, 0.9, 0.95),
    )
    seed: int = seed_setting("Data seed", "Picks the points, and which are held back.")
    gap: float = setting(1.0, "Gap d", "How far the lower moon is moved down.", bounds=(-10, 10))
    bits: int = setting(
        4,
        "Bits",
        "The inputs of parity or majority.",
        bounds=(2, 6),
        whole=True,
        stops=(2, 3, 4, 5, 6),
    )
    function: str = setting(
        "sin(2x) + x/3",
        "Function",
        "The number to fit, in terms of x, or of x1 and x2.",
        reads=lambda text: parse(text, FUNCTION),
    )
    boundary: str = setting(
        "x2 > sin(1.5*x1)",
        "Boundary",
        "Class B is where this holds, in terms of x1 and x2.",
        reads=lambda text: parse(text, BOUNDARY),
    )

    @classmethod
    def of(cls, name: str) -> "Recipe":
        preset = PRESETS[name]
        return cls(name, preset.size, preset.noise, preset.test_share, bits=preset.bits)

    def make(self, *, sample: bool = False) -> Dataset:
        """With `sample`, only as many points as need no fetching."""
        preset = PRESETS[self.preset]
        make = preset.sample if sample and preset.sample else preset.make
        return self.split(self._data_set(*make(Stream(self.seed, "points"), self)))

    def make_each(self, seeds: Indices) -> Dataset:
        """What `make` gives for each of the seeds, one after another."""
        each = [PRESETS[self.preset].make(Stream(seed, "points"), self) for seed in seeds.tolist()]
        data = self._data_set(*map(np.concatenate, zip(*each, strict=True)))
        return replace(data, held_out=self._held_out(seeds, len(data) // len(seeds)).ravel())

    def _data_set(self, inputs: Matrix, answers: Array) -> Dataset:
        preset = PRESETS[self.preset]
        inputs = inputs.round(preset.decimals)
        if preset.classes:
            data = Dataset.labelled(inputs, answers, preset.classes)
        else:
            data = Dataset.measured(inputs, answers.round(preset.decimals)[:, None])
        data = replace(data, class_names=preset.class_names, image_side=preset.image_side)
        return replace(data, extent=preset.extent).in_view()

    def split(self, data: Dataset) -> Dataset:
        """The same points with `test_share` of them held out."""
        return replace(data, held_out=self._held_out(self.seed, len(data)))

    def _held_out(self, seed: int | Indices, rows: int) -> Mask:
        count = min(round(self.test_share * rows), rows - 1)
        if not count:  # Spares a sort.
            return np.zeros((*np.shape(seed), rows), bool)
        return Stream(seed, "test").permutation(rows) < count
