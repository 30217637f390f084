"""The words and units in which each chapter speaks of its trials."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from simulator.core.analysis.trials import MEASURES
from simulator.core.model.problem import Problem
from simulator.scenario.chapters import CHAPTERS


@dataclass(frozen=True)
class Terms:
    unit: str  # What the length of a run is counted in.
    names: Mapping[str, str]  # Of the measures worth showing.
    scales: Mapping[str, float] = field(default_factory=dict)  # From a measure to what is named.
    stopped: str = "met the stop rule"

    def scale(self, measure: str) -> float:
        return self.scales.get(measure, 1)

    def in_epoch(self, problem: Problem) -> int:
        """How many of the unit make an epoch."""
        return 1 if self.unit == "epoch" else problem.steps_per_epoch

    @property
    def endings(self) -> dict[str, str]:
        return {
            "converged": "converged",
            "stopped": self.stopped,
            "limit": f"ran to the last {self.unit}",
            "diverged": "diverged (left out)",
        }


_EPOCHS = Terms("epoch", MEASURES)
_STEPS = Terms("step", {k: v for k, v in MEASURES.items() if k != "updates"} | {"epochs": "steps"})
# The loss is the mean of ½e².
_SAMPLES = Terms("sample", {"train_loss": "mean e²"}, {"train_loss": 2}, "ran to the last sample")


def terms_of(chapter: str, problems: Sequence[Problem]) -> Terms:
    if not CHAPTERS[chapter].shares_points:
        return _SAMPLES
    whole_steps = all(problem.steps_per_epoch == 1 for problem in problems)
    return _STEPS if CHAPTERS[chapter].step and whole_steps else _EPOCHS
