"""Long work, done a little each frame."""

from collections.abc import Iterator
from dataclasses import dataclass
from time import perf_counter

from simulator.session.notices import EXPORT_CUT_SHORT

AT_ONCE = 0.05  # Seconds of work before a progress bar is shown: with its frame, about 0.1.


@dataclass
class Job:
    """`work` yields the fraction done, every few ms."""

    label: str
    work: Iterator[float]
    done: float = 0.0
    if_stopped: str = ""  # What to say should another command cut it short.

    @classmethod
    def export(cls, label: str, work: Iterator[float]) -> "Job":
        """One that ends by saving a file."""
        return cls(label, work, if_stopped=EXPORT_CUT_SHORT)

    def go_on(self, seconds: float) -> bool:
        """Gives whether any is left."""
        deadline = perf_counter() + seconds
        for done in self.work:
            self.done = done
            if perf_counter() > deadline:
                return True
        return False
