"""A crowd: the first hundred trials, watched as they learn together."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from simulator.core.analysis.field import Field
from simulator.core.analysis.trials import Course, curve_epochs
from simulator.core.arrays import Array, Matrix
from simulator.core.data.dataset import Dataset
from simulator.core.errors import InputError
from simulator.core.model.problem import Problem
from simulator.core.model.state import State
from simulator.core.runs.grouping import MOST_HELD, held_by_a_run, many
from simulator.core.runs.many import DIVERGED
from simulator.core.runs.starts import Starts
from simulator.core.work import Work, finish
from simulator.session.trials.running import Trials

SIZE = 100
_MOMENTS = 20  # After the start.
_MOST_KEPT = 400_000  # Weights, over all the moments that can be gone back to.
_GRID_WORK, _CELLS = 4_000_000, (16, 40)  # Multiplications for all the boundaries of a moment.


def has_boundaries(data: Dataset) -> bool:
    """Whether the plane shows all that a run does: as a boundary, or as a fitted line."""
    return data.is_line_fit or (bool(data.classes) and data.inputs.shape[1] == 2)


@dataclass(frozen=True, eq=False)
class Moment:
    """Arrays have a row for each run, which is NaN once it has diverged."""

    epoch: float
    scores: Matrix  # Training and test loss, then training and test accuracy.


@dataclass(frozen=True, eq=False)
class Snapshot:
    weights: Array  # In single precision, since they are only drawn.


@dataclass(eq=False)
class Crowd:
    trials: Trials  # Only its plan and its starts are used.
    moments: list[Moment] = field(default_factory=list)
    snapshots: dict[int, Snapshot] = field(default_factory=dict)  # By moment. The last has one.
    complete: bool = False
    _drawn: tuple[int, list[Matrix]] = field(default=(-1, []))

    def __post_init__(self) -> None:
        if SIZE * held_by_a_run(self.problem) > 4 * MOST_HELD:
            raise InputError("These data are too large for a crowd. Repeat works on any size.")

    @property
    def problem(self) -> Problem:
        return self.trials.problems[0]

    @property
    def has_boundaries(self) -> bool:
        return has_boundaries(self.problem.data)

    def work(self) -> Iterator[float]:
        states = yield from self.trials.openings.each(0, np.arange(SIZE))
        vars(self)["_starts"] = states
        runs = many(Starts.of(states))
        epochs = self.trials.epochs
        course, marks = Course(runs, epochs), curve_epochs(self.problem, epochs, _MOMENTS)
        apart = -(-len(marks) * runs.weights.size // _MOST_KEPT)
        for place, epoch in enumerate(marks):
            yield from course.go_to(epoch)
            train, test = course.train, course.test
            scores = np.column_stack([train.loss, test.loss, train.accuracy, test.accuracy])
            with np.errstate(over="ignore"):
                scores, weights = scores.astype(np.float32), runs.weights.astype(np.float32)
            scores[runs.status == DIVERGED] = weights[runs.status == DIVERGED] = np.nan
            if self.has_boundaries:
                self._drawn = place, (yield from self._boundaries(weights, epoch / marks[-1]))
                self.snapshots = {at: old for at, old in self.snapshots.items() if not at % apart}
                self.snapshots[place] = Snapshot(weights)
            self.moments.append(Moment(epoch, scores))
            if not len(runs.running):
                break
            yield epoch / marks[-1]
        self.complete = True

    def boundaries(self, moment: int) -> list[Matrix]:
        """Each run's, as segments."""
        if self._drawn[0] != moment:
            self._drawn = moment, finish(self._boundaries(self.snapshots[moment].weights))
        return self._drawn[1]

    @cached_property
    def _starts(self) -> list[State]:
        return finish(self.trials.openings.each(0, np.arange(SIZE)))

    def _boundaries(self, weights: Array, done: float = 0.0) -> Work[list[Matrix]]:
        cells = int(np.clip((_GRID_WORK / weights.size) ** 0.5, *_CELLS))
        found, scaled = [], self.problem.model.scaling
        for run, own in enumerate(weights.astype(float)):
            # Only a scaling that was measured on the run's own points sets its problem apart.
            problem = self._starts[run].problem if scaled else self.problem
            state = State.start(problem, own)
            sound = np.isfinite(own).all()
            found.append(Field(state, cells).boundary if sound else np.empty((0, 4)))
            yield done
        return found
