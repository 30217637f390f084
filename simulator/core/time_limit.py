"""Lets a caller that has little time try again later, and lose none of the long work so far.

A view asks for a score as if it were there. Under a `TimeLimit`, a score that takes too long
raises `Unfinished`, and goes on from where it was when it is next asked for.
"""

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from time import perf_counter
from typing import Any, TypeVar

from simulator.core.work import Work, finish

T = TypeVar("T")


class Unfinished(Exception):  # noqa: N818 (it is no error)
    """The time ran out."""


class TimeLimit:
    def __init__(self) -> None:
        self._deadline = 0.0
        self._begun: dict[Hashable, Work[Any]] = {}
        self._found: dict[Hashable, Any] = {}
        self._is_retry = False

    @contextmanager
    def until(self, deadline: float, *, is_retry: bool) -> Iterator[None]:
        """A retry asks for what the last try did, in the same order."""
        self._deadline, self._is_retry = deadline, is_retry
        if not is_retry:
            self._found.clear()
        token = _LIMIT.set(self)
        try:
            yield
        finally:
            _LIMIT.reset(token)

    def outcome(self, begin: Callable[..., Work[T]], *arguments: Hashable) -> T:
        key = begin, *arguments
        if key not in self._found:
            work = self._begun.pop(key) if key in self._begun else begin(*arguments)
            self._found[key] = self._go_on(key, work)
        found: T = self._found[key]
        return found

    def _go_on(self, key: Hashable, work: Work[T]) -> T:
        # A retry that passes over its own work would begin afresh each time, and never end.
        if self._is_retry and self._begun:
            return finish(work)
        while True:
            try:
                next(work)
            except StopIteration as end:
                found: T = end.value
                return found
            if perf_counter() > self._deadline:
                self._begun = {key: work}
                raise Unfinished


_LIMIT: ContextVar[TimeLimit | None] = ContextVar("time limit", default=None)


def outcome(begin: Callable[..., Work[T]], *arguments: Hashable) -> T:
    """The result of the work `begin(*arguments)`. Under a `TimeLimit` it may raise `Unfinished`."""
    limit = _LIMIT.get()
    return limit.outcome(begin, *arguments) if limit else finish(begin(*arguments))
