"""A step on a large batch, or one that searches or solves, taken a little at a time."""

from collections.abc import Iterator

from simulator.core.learning.passes import LONG, PausingPasses
from simulator.core.learning.trace import Trace
from simulator.core.learning.training import Trainer
from simulator.core.model.problem import Problem
from simulator.core.model.state import State


def has_long_steps(problem: Problem) -> bool:
    size = problem.network.size
    return problem.batch_size * size * problem.optimiser.effort(size) > LONG


class LongStep:
    """It has a trainer of its own, whose arrays nothing else changes while it pauses."""

    def __init__(self, before: State) -> None:
        self.before = before
        self.outcome: tuple[Trace | None, State] | None = None
        self._work = self._taking()

    def taking(self) -> Iterator[float]:
        """Goes on from wherever it was left, so stopping loses none of it."""
        while (done := next(self._work, None)) is not None:
            yield done

    def _taking(self) -> Iterator[float]:
        problem = self.before.problem
        passes = PausingPasses(1 / problem.optimiser.effort(problem.network.size))
        trainer = Trainer(self.before, passes)

        def attempt() -> tuple[Trace | None, State]:
            trainer.load(self.before)
            return trainer.step(), trainer.state

        self.outcome = yield from passes.attempting(attempt)
