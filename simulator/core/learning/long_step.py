"""A step that passes over many points, or that searches or solves, taken a little at a time."""

from collections.abc import Iterator

from simulator.core.learning.passes import LONG, PausingPasses
from simulator.core.learning.trace import Trace
from simulator.core.learning.training import Trainer, steps_to_epoch
from simulator.core.model.state import State


def short_steps_ahead(state: State, most: int) -> int:
    """How many of the next `most` steps come before any long one."""
    problem, size = state.problem, state.problem.network.size
    if problem.batch_size * size * problem.optimiser.effort(size) > LONG:
        return 0
    if problem.training.stop_wrong is not None and len(problem.train) * size > LONG:
        return min(most, steps_to_epoch(state, 1) - 1)  # An epoch's last counts the mistakes.
    return most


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
