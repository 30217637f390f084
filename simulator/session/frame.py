"""All that is on screen at one moment. Views draw it and work nothing out for themselves."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from simulator.core.code import Code
from simulator.core.data.dataset import Dataset
from simulator.core.data.presets import Recipe
from simulator.core.learning.timeline import Timeline
from simulator.core.learning.trace import Trace
from simulator.core.model.problem import Problem
from simulator.core.model.state import State
from simulator.core.pruning.study import Study
from simulator.scenario.chapters import CHAPTERS, Chapter
from simulator.scenario.view import View
from simulator.session.comparison.compared import ComparedRun
from simulator.session.phases import Phase, adds_up, phases


@dataclass(frozen=True, eq=False)
class Frame:
    state: State
    trace: Trace | None  # The step on show. While it unfolds, `state` is its `before`.
    part: int  # How many of its parts are on show; 0 once it is complete.
    timeline: Timeline
    compared: tuple[ComparedRun, ...]
    recipe: Recipe | None
    options: dict[str, Any]
    playing: bool
    rushing: bool
    can_go_back: bool
    undo_label: str
    redo_label: str
    invitation: str  # The chapter's, while it is on the problem that it opens on.
    choices: Mapping[str, Any]  # Of view, such as tabs.
    study: Study | None  # The last test of whether pruning helps, whatever it was on.
    own_code: tuple[Code, ...] = ()  # The last that was run, of each exercise.
    moving: bool = False  # A long Step, Back or scrub is under way.
    veiled: bool = False  # The student is predicting `trace`: nothing past its input may show.

    @property
    def problem(self) -> Problem:
        return self.state.problem

    @property
    def data(self) -> Dataset:
        return self.state.problem.data

    @property
    def view(self) -> View:
        view: View = self.options["view"]
        return view

    @property
    def chapter(self) -> Chapter:
        return CHAPTERS[self.view.chapter]

    @property
    def phase(self) -> Phase | None:
        """The phase on show, when stepping by phase."""
        if self.veiled:
            return Phase("input")
        stepping = self.trace and self.view.unit == "phase" and not self.rushing
        has_phases = not self.problem.rule.update
        return phases(self.state)[self.part - 1] if stepping and has_phases else None

    def shows(self, phase: Phase) -> bool:
        """Whether the step on show has got as far as this phase."""
        if self.veiled:
            return phase == self.phase
        if not self.part:
            return True
        if self.view.unit == "phase":
            return phases(self.state).index(phase) < self.part
        return phase.name != "update"

    @property
    def sample(self) -> int:
        """The column of the trace in focus: the latest of its batch to be presented."""
        if self.part and self.view.unit == "sample" and not self.veiled:
            return self.part - 1
        return len(self.trace.rows) - 1 if self.trace else 0

    @property
    def row(self) -> int | None:
        """The row of the data in focus. A step that solves has none, unless one is asked about."""
        if self.trace and not (self.veiled or adds_up(self.trace.before)):
            return None
        if not self.trace or not self.problem.objective.has_points:
            return None
        return int(self.data.training_rows[self.trace.rows[self.sample]])

    @property
    def status(self) -> str:
        if not len(self.problem.train):
            return "no-points"
        if self.state.progress.status != "running" and not self.playing:
            return self.state.progress.status
        return "playing" if self.playing else "paused"

    def value(self, key: str) -> Any:
        """A setting such as `training.rate`."""
        section, _, name = key.partition(".")
        own = {"data": self.recipe, "model": self.problem.model, "training": self.problem.training}
        return getattr(own[section] if section in own else self.options[section], name)
