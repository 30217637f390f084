"""Do the Backprop chapter's defaults learn? Run `python -m benchmarks.defaults [NAME ...]`.

Each preset, and each pattern that a student might click, is trained from ten seeds with the
settings that the page would give it. The goal is a score of 95% on points that it has not seen, or
within three points of the noise limit. The score is accuracy, or R² where there are numbers to fit.
A logic gate has no unseen points, so it is scored on its four.

The table gives the seeds that meet the goal at any of 60 checks, and those that hold it at the end
of the run. The exit status is 1 if under nine meet it. Noisy circles is made to overfit, so it
should not hold it.
"""

import sys
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from simulator.core.arrays import Array, Matrix
from simulator.core.data.dataset import Dataset
from simulator.core.data.presets import PRESETS
from simulator.core.learning.training import Trainer
from simulator.core.model.state import State
from simulator.core.streams import Stream
from simulator.session.session import Session

GOAL, ALLOWANCE = 0.95, 0.03
SEEDS = range(1, 11)
_SAMPLES = 60_000  # Twenty seconds of Play at the chapter's usual speed.
_CHECKS = 60
Pattern = Callable[[Array, Array], tuple[Matrix, Array]]  # From each click's turn and a fraction.


def _heaps(*centres: tuple[float, float, int]) -> Pattern:
    def click(turn: Array, _: Array) -> tuple[Matrix, Array]:
        chosen = np.array(centres)[turn % len(centres)]
        return chosen[:, :2], chosen[:, 2].astype(int)

    return click


def _ring(x: float, y: float, radius: float) -> Pattern:
    def click(turn: Array, along: Array) -> tuple[Matrix, Array]:
        outer, angle = turn % 3 > 0, 2 * np.pi * along
        offsets = np.column_stack([np.cos(angle), np.sin(angle)])
        return (x, y) + offsets * np.where(outer, radius, 0.15 * radius)[:, None], outer.astype(int)

    return click


def _stripes(turn: Array, along: Array) -> tuple[Matrix, Array]:
    return np.column_stack([1.4 * (turn % 4) - 2.1, 4.6 * along - 2.3]), turn % 2


def _wave(turn: Array, along: Array) -> tuple[Matrix, Array]:
    x = 5 * along - 2.5
    return np.column_stack([x, np.sin(1.6 * x) + 1.6 * (turn % 2) - 0.8]), turn % 2


CLICKED: dict[str, tuple[Pattern, int]] = {
    "clicked XOR": (_heaps((-1.5, -1.5, 0), (1.5, -1.5, 1), (1.5, 1.5, 0), (-1.5, 1.5, 1)), 24),
    "clicked corner XOR": (_heaps((0.6, 0.6, 0), (2.2, 0.6, 1), (2.2, 2.2, 0), (0.6, 2.2, 1)), 24),
    "clicked ring": (_ring(0, 0, 2.1), 36),
    "clicked side ring": (_ring(1, -0.9, 1.6), 36),
    "clicked stripes": (_stripes, 48),
    "clicked wave": (_wave, 40),
    "clicked six classes": (
        _heaps(*((2 * (k % 3) - 2, 3 * (k // 3) - 1.5, k) for k in range(6))),
        36,
    ),
}


@dataclass(frozen=True)
class Outcome:
    goal: float
    epoch: int | None  # When the goal was first seen to be met.
    final: float
    epochs: int

    @property
    def holds(self) -> bool:
        return self.final >= self.goal


def outcome(name: str, seed: int, samples: int = _SAMPLES) -> Outcome:
    start, unseen, goal = _clicked(name, seed) if name in CLICKED else _preset(name, seed)
    problem, trainer, reached = start.problem, Trainer(start), None
    epochs = max(samples // len(problem.train) // _CHECKS, 1)
    for _ in range(_CHECKS):
        trainer.advance(epochs * problem.steps_per_epoch)
        outputs = problem.predict(trainer.state.weights, unseen.inputs)
        score = _score(unseen, problem.data.classify(outputs) if unseen.classes else outputs)
        if reached is None and score >= goal:
            reached = trainer.progress.epochs
    return Outcome(goal, reached, score, trainer.progress.epochs)


def _session(seed: int) -> Session:
    session = Session()
    session.set({"view.chapter": "backprop", "model.seed": seed})
    return session


def _preset(name: str, seed: int) -> tuple[State, Dataset, float]:
    session = _session(seed)
    session.set({"data.preset": name, "data.seed": seed})
    data, recipe = session.data, session.recipe
    if not recipe or not PRESETS[name].is_random:
        return session.state, data, GOAL
    further = replace(recipe, size=12_000, test_share=0.05)  # Made only if needed: digits are few.
    source = data if data.held_out.any() else further.make()
    unseen = source.without(source.training_rows)
    if not recipe.noise:
        return session.state, unseen, GOAL
    plenty = further.make()
    limit = _noise_limit(plenty.without(np.flatnonzero(plenty.held_out)), unseen)
    return session.state, unseen, min(GOAL, limit - ALLOWANCE)


def _noise_limit(plenty: Dataset, unseen: Dataset) -> float:
    """The score of the 99 nearest among thousands more points: about the best there can be."""
    distances = (((plenty.inputs - point) ** 2).sum(axis=1) for point in unseen.inputs)
    answers = np.array(
        [plenty.targets[row.argpartition(99)[:99]].mean(axis=0) for row in distances]
    )
    return _score(unseen, plenty.classify(answers) if plenty.classes else answers)


def _clicked(name: str, seed: int) -> tuple[State, Dataset, float]:
    pattern, count = CLICKED[name]
    stream = Stream(seed, name)

    def clicks(count: int) -> tuple[Matrix, Array]:
        turns = np.arange(count)
        places, labels = pattern(turns, (turns + stream.uniform(count)) / count)
        return (places + 0.2 * stream.normal(2 * count).reshape(-1, 2)).round(2), labels

    session = _session(seed)
    session.edit_points(session.data.without(np.arange(len(session.data))))
    for place, label in zip(*clicks(count), strict=True):
        session.edit_points(session.data.with_points(place[None], int(label)))
    return session.state, Dataset.labelled(*clicks(400), session.data.classes), GOAL


def _score(unseen: Dataset, answers: Array) -> float:
    if unseen.classes:
        return float((answers == unseen.labels).mean())
    return float(1 - ((answers - unseen.targets) ** 2).mean() / unseen.targets.var())


def main(names: list[str]) -> int:
    print("| Points | Goal | Reach it | Median epoch | Epochs run | Hold it then | Median score |")
    print("|---|---|---|---|---|---|---|")
    failed = False
    for name in names or [*PRESETS, *CLICKED]:
        runs = [outcome(name, seed) for seed in SEEDS]
        epochs = [run.epoch for run in runs if run.epoch is not None]
        held = sum(run.holds for run in runs)
        failed |= len(epochs) < 0.9 * len(runs)
        print(
            f"| {name} | {np.median([run.goal for run in runs]):.1%} "
            f"| {len(epochs)} of {len(runs)} | {np.median(epochs) if epochs else np.inf:.0f} "
            f"| {runs[0].epochs:,} | {held} of {len(runs)} "
            f"| {np.median([run.final for run in runs]):.1%} |",
            flush=True,
        )
    return int(failed)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
