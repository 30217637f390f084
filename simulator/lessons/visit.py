"""A student's stay on one step of a lesson."""

from collections.abc import Callable
from dataclasses import dataclass

from simulator.lessons.lesson import Lesson, Step


@dataclass(eq=False)
class Visit:
    name: str
    lesson: Lesson
    index: int
    own_work: Callable[[], None]  # Brings back what was open before the first lesson.
    doing: str = ""  # What the player is busy with: "preparing" or "showing".
    met: bool = False
    answer: float | None = None

    @property
    def step(self) -> Step:
        return self.lesson.steps[self.index]

    @property
    def is_last(self) -> bool:
        return self.index == len(self.lesson.steps) - 1

    def at(self, index: int) -> "Visit":
        return Visit(self.name, self.lesson, index, self.own_work)
