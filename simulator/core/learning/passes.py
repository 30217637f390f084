"""The passes over the points that a step makes. On many points, one can take a minute."""

from collections.abc import Callable, Iterator
from typing import Any, TypeVar

from simulator.core.work import Work, finish

T = TypeVar("T")
LONG = 4_000_000  # Multiplications.


class Passes:
    """Makes each at once."""

    are_traced = False  # Whether the step's working is wanted, and not only its result.

    def result(self, work: Work[T]) -> T:
        return finish(work)


class _UnfinishedError(Exception):
    """Its argument is the rest of a pass."""


class PausingPasses(Passes):
    """For one step, whose rule and optimiser are plain functions that cannot pause.

    So a pass that would pause ends the attempt. Once it is finished the step is tried again, and
    finds the results of its passes so far ready, in the order in which it asks for them.
    """

    def __init__(self) -> None:
        self._results: list[Any] = []
        self._asked = 0

    def result(self, work: Work[T]) -> T:
        if self._asked == len(self._results):
            rest = self._keeping(work)
            if next(rest, None) is not None:
                raise _UnfinishedError(rest)
        self._asked += 1
        found: T = self._results[self._asked - 1]
        return found

    def attempting(self, step: Callable[[], T]) -> Work[T]:
        """Its progress is that of the pass in hand, since a search may need any number."""
        while True:
            self._asked = 0
            try:
                return step()
            except _UnfinishedError as unfinished:
                [rest] = unfinished.args
            yield from rest

    def _keeping(self, work: Work[T]) -> Iterator[float]:
        self._results.append((yield from work))
