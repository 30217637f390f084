"""Does pruning lower the test error? One network for each of several seeds, taken two ways.

Retraining alone moves the test error, so each pruned network is set against its own unpruned twin,
trained for just as many more epochs.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from simulator.core.arrays import Matrix, Vector
from simulator.core.declaration import LARGEST_SEED
from simulator.core.model.problem import Problem
from simulator.core.model.state import State
from simulator.core.pruning.ranking import size
from simulator.core.pruning.retraining import grow, retrain
from simulator.core.pruning.settings import Pruning
from simulator.core.pruning.shrinking import left_by_share, shrink
from simulator.core.work import Work, within

SEEDS, FEWEST_TEST_POINTS = 10, 10
T_95 = 2.262  # Student's t with SEEDS − 1 degrees of freedom, for a 95% interval.


@dataclass(frozen=True, eq=False)
class Study:
    start: (
        State  # The problem, with the first seed. Its weights are zeros, which are cheap to save.
    )
    settings: Pruning
    # For each seed so far, the test error as first trained, trained on, and pruned; then the
    # size that was left.
    rows: Matrix
    point_variance: float | None = None  # Of the mean change, due to the test points. Known last.

    @classmethod
    def of(cls, problem: Problem, settings: Pruning) -> "Study":
        return cls(State.start(problem, np.zeros(problem.network.size)), settings, np.empty((0, 4)))

    @property
    def complete(self) -> bool:
        return self.point_variance is not None

    @property
    def seeds(self) -> list[int]:
        return [(self.start.problem.model.seed + n) % LARGEST_SEED for n in range(SEEDS)]

    @property
    def changes(self) -> Vector:
        """Pruned less trained on: negative where pruning helped."""
        return self.rows[:, 2] - self.rows[:, 1]

    @property
    def margin(self) -> float:
        """Half the 95% interval of the mean change, allowing for other seeds and test points."""
        by_seed = float(self.changes.var(ddof=1)) / len(self.rows)
        return T_95 * math.sqrt(by_seed + (self.point_variance or 0))

    @property
    def verdict(self) -> int:
        """−1 if pruning lowered the test error, 1 if it raised it, 0 if noise could explain it."""
        change = float(self.changes.mean())
        return int(math.copysign(1, change)) if abs(change) > self.margin else 0


def carry_out(study: Study, heard: Callable[[Study], None]) -> Work[None]:
    """`heard` is given the study as it stands after each seed."""
    problem, rows = study.start.problem, []
    by_point = np.zeros(len(problem.test))
    for place, seed in enumerate(study.seeds):
        start = State.start(replace(problem, model=replace(problem.model, seed=seed)))
        settings = replace(study.settings, seed=(study.settings.seed + place) % LARGEST_SEED)
        states = yield from within(three_ways(start, settings), place / SEEDS, (place + 1) / SEEDS)
        errors = [point_errors(state) for state in states]
        by_point += (errors[2] - errors[1]) / SEEDS
        rows.append([*(each.mean() for each in errors), size(states[2], settings)])
        variance = float(by_point.var(ddof=1)) / len(by_point) if len(rows) == SEEDS else None
        heard(replace(study, rows=np.array(rows), point_variance=variance))


def three_ways(start: State, settings: Pruning) -> Work[tuple[State, State, State]]:
    """The network as first trained; trained on; and pruned, with as much more training."""
    trained = yield from within(grow(start), 0, 0.4)
    keep = max(left_by_share(size(trained, settings), settings.share), 1)
    cut = yield from within(shrink(trained, settings, keep), 0.4, 0.8)
    pruned = yield from within(retrain(cut, settings.epochs), 0.8, 0.9)
    trained_on = yield from within(retrain(trained, pruned.progress.epochs), 0.9, 1)
    return trained, trained_on, pruned


def point_errors(state: State) -> Vector:
    """At each test point, 1 for a wrong class and 0 for the right one; or ½Σe² for numbers."""
    problem, test = state.problem, state.problem.test
    if problem.data.classes:
        return np.asarray(state.guesses(test) != test.labels, dtype=float)
    errors = test.targets - state.outputs(test)
    return np.asarray(0.5 * (np.clip(np.nan_to_num(errors), -1e50, 1e50) ** 2).sum(axis=1))
