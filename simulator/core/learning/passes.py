"""The passes over the points that a step makes. On many points, one can take a minute."""

from collections.abc import Callable, Iterator
from typing import Any, TypeVar

from simulator.core.work import Work, finish, within

T = TypeVar("T")
LONG = 4_000_000  # Multiplications.


class Passes:
    """Makes each at once."""

    are_traced = False  # Whether the step's working is wanted, and not only its result.

    def result(self, work: Work[T], share: float | None = None) -> T:
        """`share` is a guess at its part in what is left of the step, if that is unusual."""
        return finish(work)


class _UnfinishedError(Exception):
    """Its argument is the rest of a pass."""


class PausingPasses(Passes):
    """For one step, whose rule and optimiser are plain functions that cannot pause.

    So a pass that would pause ends the attempt. Once it is finished the step is tried again, and
    finds the results of its passes so far ready, in the order in which it asks for them.
    """

    def __init__(self, usual_share: float) -> None:
        self._usual_share, self._done = usual_share, 0.0
        self._results: list[Any] = []
        self._asked = 0

    def result(self, work: Work[T], share: float | None = None) -> T:
        if self._asked == len(self._results):
            start = self._done
            self._done += (1 - start) * (share or self._usual_share)
            rest = self._keeping(within(work, start, self._done))
            if next(rest, None) is not None:
                raise _UnfinishedError(rest)
        self._asked += 1
        found: T = self._results[self._asked - 1]
        return found

    def attempting(self, step: Callable[[], T]) -> Work[T]:
        while True:
            self._asked = 0
            try:
                return step()
            except _UnfinishedError as unfinished:
                [rest] = unfinished.args
            yield from rest

    def _keeping(self, work: Work[T]) -> Iterator[float]:
        self._results.append((yield from work))
