"""Is what the page says true? Run `python -m benchmarks.verdicts [RUNS]`.

Each run has random points, a random start and rate, and up to two random changes on the way. After
every stretch of training its sentence, rate slider and Theorem tab are read, and each claim in
them is put to an independent test (`judges.py`). The exit status is 1 if any claim was false.
"""

import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, TypeVar

import numpy as np
from markupsafe import Markup

from benchmarks.judges import CLAIMS
from simulator.core.data.dataset import Dataset
from simulator.core.errors import InputError
from simulator.core.learning.optimisers import OPTIMISERS
from simulator.core.model.surfaces import SURFACES
from simulator.ui.chapters.descent.rates import rate_slider
from simulator.ui.chapters.perceptron.theorem import theorem
from simulator.ui.screen import Screen

RUNS = 1200
Item = TypeVar("Item")


class RandomRun:
    """Each kind of run pauses, by yielding, wherever the page is to be read."""

    def __init__(self, seed: int) -> None:
        self.random, self.screen = np.random.default_rng(seed), Screen()
        self.session = self.screen.session

    def one_of(self, options: Sequence[Item]) -> Item:
        return options[int(self.random.integers(len(options)))]

    def between(self, low: float, high: float) -> float:
        """Evenly on a log scale, to three figures."""
        return float(f"{np.exp(self.random.uniform(np.log(low), np.log(high))):.3g}")

    def open(self, chapter: str, data: Dataset, settings: dict[str, Any]) -> None:
        self.session.set({"view.chapter": chapter, "view.unit": "epoch", "view.speed": "max"})
        self.session.replace_points(data, None, "data")
        self.session.set({"model.seed": int(self.random.integers(1, 10_000))} | settings)

    def points(self, *, classes: bool, most: int = 30) -> Dataset:
        random, count = self.random, int(self.random.integers(4, most))
        inputs = random.normal(size=(count, 2))
        sums = inputs @ random.normal(size=2) + random.normal(0, self.one_of([0, 0.1, 1, 3]), count)
        inputs = inputs * self.one_of([1, 1, 1, 0.3, 3, 1e-4]) + self.one_of([0, 0, 0, 1, 5])
        if classes:
            return Dataset.labelled(inputs, (sums > np.median(sums)).astype(int))
        return Dataset.measured(inputs, sums[:, None])

    def start_anywhere(self) -> None:
        state = self.session.state
        weights = self.random.normal(0, self.one_of([0.3, 1, 3, 50]), len(state.weights))
        self.session.edit(state.edited(weights=weights * state.free))

    def add_point(self) -> None:
        place = self.random.integers(-2, 3, (1, 2)).astype(float)
        self.session.edit_points(self.session.data.with_points(place, self.one_of([0, 1])), "point")

    def stretches(self, longest: int, *changes: Callable[[], None]) -> Iterator[None]:
        for stretch in range(self.one_of([1, 2, 3])):
            if stretch:
                self.one_of([self.change_rate, self.add_point, self.start_anywhere, *changes])()
            for _ in range(2):
                steps = self.between(1, longest) * self.session.state.problem.steps_per_epoch
                self.session.timeline.advance(int(steps))
                yield

    def change_rate(self) -> None:
        self.session.set({"training.rate": self.between(1e-3, 2)})

    def change_penalty(self) -> None:
        self.session.set({"training.l2": self.one_of([0, 0, 0, 0.01, 0.3])})

    def change_batch(self) -> None:
        self.session.set({"training.batch": self.one_of(["all", "all", 1, 5])})

    def delta_rule(self) -> Iterator[None]:
        settings = {
            "model.bias": self.one_of(["learned", "learned", "none"]),
            "model.scaling": self.one_of([False, True]),
            "training.reduction": self.one_of(["mean", "mean", "sum"]),
            "training.order": self.one_of(["listed", "shuffled"]),
            "training.stop_error": self.one_of([None, None, self.between(1e-3, 10)]),
        }
        self.open("delta", self.points(classes=self.one_of([False, True]), most=16), settings)
        for change in (self.change_rate, self.change_batch, self.change_penalty):
            change()
        self.start_anywhere()
        yield from self.stretches(300, self.change_batch, self.change_penalty)

    def least_squares(self) -> Iterator[None]:
        data = self.points(classes=False)
        scales = [self.between(1e-3, 1e5) for _ in range(2)]
        offsets = [self.one_of([0, 1, -1]) * self.between(1, 9e8) for _ in range(2)]
        inputs = self.random.normal(size=data.inputs.shape) * scales + offsets
        scaling = {"model.scaling": self.one_of([False, False, True])}
        self.open("delta", Dataset.measured(inputs, data.targets), scaling)
        self.screen.obey({"do": "least_squares"})
        yield

    def open_optimisers(self) -> None:
        surface = self.one_of(["data", "data", "data", *SURFACES])
        settings = {"training.surface": surface, "model.scaling": False}
        output = {"model.output": self.one_of(["linear", "tanh"]) if surface == "data" else "tanh"}
        self.open("optimisers", self.points(classes=True), settings | output)
        self.session.set({"training.optimiser": self.one_of(list(OPTIMISERS))})
        self.change_rate()
        self.start_anywhere()

    def optimiser(self) -> Iterator[None]:
        self.open_optimisers()
        yield from self.stretches(100)

    def race(self) -> Iterator[None]:
        self.open_optimisers()
        if OPTIMISERS[self.session.state.problem.training.optimiser].solves or self.one_of([0, 1]):
            self.screen.obey({"do": "race_optimisers"})
        else:
            self.session.set({"training.stop_epochs": self.one_of([40, 200, 1500])})
            self.screen.obey({"do": "start_race", "name": "rates"})
        for _ in range(self.one_of([0, 3, 20])):
            self.session.step()
        self.one_of([self.session.pause, self.session.pause, self.add_point, self.change_rate])()
        self.session.play()
        while self.session.work(0.05) is not None:
            pass
        yield

    def perceptron(self) -> Iterator[None]:
        """On whole numbers, where ties are common."""
        classes, count = self.one_of([2, 2, 3]), self.one_of([3, 4, 6, 10])
        inputs = self.random.integers(-2, 3, (count, 2)).astype(float)
        sums = inputs @ self.random.integers(-2, 3, (2, classes))
        labels = (sums + self.random.normal(0, self.one_of([0, 0, 2]), sums.shape)).argmax(axis=1)
        settings = {
            "model.scaling": False,
            "model.bias": self.one_of(["learned", "none"]),
            "model.start": self.one_of(["zero", "zero", "random"]),
            "training.tie": self.one_of(["low", "high"]),
            "training.order": self.one_of(["listed", "shuffled", "random-mistake"]),
        }
        self.open("perceptron", Dataset.labelled(inputs, labels, classes), settings)
        self.change_rate()
        yield from self.stretches(20, self.change_batch)

    def network(self) -> Iterator[None]:
        preset = {
            "data.preset": self.one_of(["noisy-circles", "overlapping", "moons"]),
            "data.size": self.one_of([40, 80]),
            "data.test_share": 0.6,
            "data.seed": int(self.random.integers(1, 10_000)),
        }
        self.open("backprop", self.points(classes=True), preset)
        settings = {
            "model.hidden": self.one_of([[1], [4], [8, 8]]),
            "model.activation": self.one_of(["tanh", "logistic", "relu"]),
            "training.optimiser": self.one_of(["descent", "momentum", "adam", "adam"]),
            "training.batch": self.one_of(["all", "all", 8]),
            "training.rate": self.between(0.003, 0.3),
        }
        self.session.set(settings)
        self.change_penalty()
        yield from self.stretches(500, self.change_penalty)

    def page(self) -> str:
        frame, chapter = self.screen.frame(), self.screen.chapter
        parts = [chapter.sentence(frame), "Play is at rest" * chapter.is_at_rest()]
        if frame.view.chapter == "perceptron":
            parts.append(theorem(frame, self.screen.looks["side"]).overlay)
        elif frame.view.chapter != "backprop":
            parts.append(rate_slider(frame))
        return " ".join(Markup(part).striptags() for part in parts)


KINDS = (
    RandomRun.delta_rule,
    RandomRun.delta_rule,
    RandomRun.least_squares,
    RandomRun.optimiser,
    RandomRun.race,
    RandomRun.race,
    RandomRun.perceptron,
    RandomRun.network,
)


def audit(seeds: Iterable[int]) -> tuple[Counter[str], list[tuple[str, int, str]]]:
    """How often each claim was made; and for each false one its name, seed and page."""
    made, false = Counter[str](), []
    for seed in seeds:
        run = RandomRun(seed)
        try:
            for _ in KINDS[seed % len(KINDS)](run):
                page = run.page()
                for name, (words, judge) in CLAIMS.items():
                    if said := words.search(page):
                        made[name] += 1
                        with np.errstate(all="ignore"):
                            false += [(name, seed, page)] * (not judge(run.screen.frame(), said))
        except InputError:
            made["Refused a change"] += 1
    return made, false


def main(runs: int = RUNS) -> int:
    made, false = audit(range(runs))
    wrong = Counter(name for name, _, _ in false)
    for name, seed, page in false:
        print(f"False, with seed {seed}: {name}. {page}", file=sys.stderr)
    print(f"| Claim, in {runs:,} runs | Made | False |\n|---|---|---|")
    for name in {**CLAIMS, **made}:
        print(f"| {name} | {made[name]:,} | {wrong[name]:,} |")
    return int(bool(false))


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
