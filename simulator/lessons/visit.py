"""A student's stay on one step of a lesson."""

from dataclasses import dataclass
from typing import Any, Literal

from simulator.lessons.lesson import Lesson, Step
from simulator.session.workspace import Workspace


@dataclass(eq=False)
class Visit:
    name: str
    lesson: Lesson
    index: int
    own_work: Workspace  # What was open before the first lesson.
    doing: Literal["", "preparing", "showing"] = ""  # What the player is busy with.
    watched: bool = False  # Show me has done some of the work.
    met: bool = False
    answer: float | None = None

    @property
    def step(self) -> Step:
        return self.lesson.steps[self.index]

    @property
    def is_last(self) -> bool:
        return self.index == len(self.lesson.steps) - 1

    @property
    def answered(self) -> bool:
        """Whether the right number has been typed, which may be only part of the goal."""
        return self.answer is not None and self.step.when.accept(self.answer)

    @property
    def place(self) -> dict[str, Any]:
        """What is stored of it."""
        done = {"watched": self.watched, "met": self.met, "answer": self.answer}
        return {"name": self.name, "step": self.index + 1} | done

    def at(self, index: int) -> "Visit":
        return Visit(self.name, self.lesson, index, self.own_work)
