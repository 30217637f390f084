"""Long work as a generator: it yields the fraction done, and returns its result."""

from collections.abc import Generator
from typing import TypeAlias, TypeVar

T = TypeVar("T")
Work: TypeAlias = Generator[float, None, T]


def finish(work: Work[T]) -> T:
    """Do it all at once."""
    while True:
        try:
            next(work)
        except StopIteration as end:
            result: T = end.value
            return result


def within(work: Work[T], start: float, end: float) -> Work[T]:
    """The same work as one part of a larger one, whose progress it takes from `start` to `end`."""
    while True:
        try:
            done = next(work)
        except StopIteration as stop:
            result: T = stop.value
            return result
        yield start + done * (end - start)
