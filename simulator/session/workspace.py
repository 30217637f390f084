"""All that a student has made, and so all that Undo brings back: each chapter's run."""

from copy import copy
from dataclasses import replace
from typing import Any

from simulator.core.changes import with_data
from simulator.core.data import Dataset
from simulator.core.filters import Signals
from simulator.core.presets import Recipe
from simulator.core.timeline import Timeline
from simulator.scenario.defaults import defaults
from simulator.scenario.document import Scenario, read_scenario
from simulator.scenario.sections import write_section
from simulator.scenario.view import View
from simulator.session import starts
from simulator.session.cuts import earlier_sizes, timeline_of
from simulator.session.rivals import Rival
from simulator.session.run import Run
from simulator.session.transport import Transport

OWN_POINTS = {"filter"}  # Chapters that do not use the shared points.
_PACE = ("unit", "speed", "axis")  # Of the view's settings, each chapter has its own of these.


class Workspace:
    def __init__(self, scenario: Scenario) -> None:
        self.options, self.recipe = scenario.options, scenario.recipe
        self.lesson: Any = None  # The place in a guided lesson.
        self.identity = object()  # Its copies share this; what is loaded afresh does not.
        self.runs: dict[str, Run] = {}
        self._points, self._dataset = scenario.points, object()
        self.adopt(scenario)
        self.run.transport.unfold(self.view.unit, scenario.part)

    @property
    def view(self) -> View:
        view: View = self.options["view"]
        return view

    @property
    def run(self) -> Run:
        """The open chapter's."""
        return self.runs[self.view.chapter]

    def copy(self) -> "Workspace":
        twin = copy(self)
        twin.runs = {chapter: run.copy() for chapter, run in self.runs.items()}
        return twin

    def scenario(self) -> Scenario:
        return replace(self._scenario_of(self.view.chapter), part=self.run.transport.part)

    def scenario_to_keep(self) -> Scenario:
        """The present one, unless going back has hidden points that would then be lost."""
        if (tick := self.run.points_ahead) is None:
            return self.scenario()
        ahead = self.copy()
        ahead.run.transport.scrub(tick, exactly=False)
        return ahead.scenario()

    def other_scenarios(self) -> list[Scenario]:
        """The runs of the chapters that are not open, unless other data has replaced theirs."""
        others = (name for name in self.runs if name != self.view.chapter)
        return [self._scenario_of(name) for name in others if self._is_current(name)]

    def runs_elsewhere(self) -> dict[str, Run]:
        """The other chapters' runs on the shared points."""
        return {
            name: run
            for name, run in self.runs.items()
            if name not in {self.view.chapter, *OWN_POINTS} and self._is_current(name)
        }

    def adopt(self, scenario: Scenario) -> None:
        """Take a scenario as its chapter's run, such as one of `other_scenarios`."""
        pins = tuple(Rival(label, timeline_of(pin)) for label, pin in scenario.pins)
        run = Run(Transport(timeline_of(scenario)), self._dataset, pins)
        self.runs[scenario.view.chapter] = run

    def set_option(self, section: str, value: object) -> None:
        self.options = self.options | {section: value}  # Copies hold the old dictionary.

    def open_chapter(self, chapter: str) -> None:
        self._points = self._shared_points
        run = self._run_for(chapter)
        self.run.pace = {name: getattr(self.view, name) for name in _PACE}
        usual = {name: getattr(View, name) for name in _PACE}
        usual |= defaults(chapter, "view", self._preset)
        self.runs[chapter] = run
        self.set_option("view", replace(self.view, chapter=chapter, **run.pace or usual))

    def replace_points(self, data: Dataset, recipe: Recipe | None) -> None:
        """Start afresh on other data."""
        chapter, was, preset = self.view.chapter, self._preset, recipe.preset if recipe else None
        problem = starts.again(self.run.transport.timeline).problem
        start = starts.on_other_data(chapter, problem, was, data, preset)
        self.set_option("view", starts.rebased(self.view, chapter, was, preset))
        self.recipe, self._dataset = recipe, object()
        self.runs[chapter] = Run(Transport(Timeline(start)), self._dataset)

    @property
    def _preset(self) -> str | None:
        return self.recipe.preset if self.recipe else None

    @property
    def _shared_points(self) -> Dataset:
        return self._points if self.view.chapter in OWN_POINTS else self.run.state.problem.data

    def _is_current(self, chapter: str) -> bool:
        run = self.runs.get(chapter)
        return run is not None and (chapter in OWN_POINTS or run.began_on is self._dataset)

    def _scenario_of(self, chapter: str) -> Scenario:
        run = self.runs[chapter]
        pins = tuple((rival.label, self._saved(rival.timeline, chapter)) for rival in run.rivals)
        saved = self._saved(run.transport.timeline, chapter)
        start = None if saved.earlier else starts.own_start(run.transport.timeline)
        return replace(saved, pins=pins, start=start)

    def _saved(self, timeline: Timeline, chapter: str) -> Scenario:
        state, earlier = timeline.state, earlier_sizes(timeline)
        points = state.problem.data
        options = self.options | {"view": replace(self.view, chapter=chapter)}
        if isinstance(points, Signals):
            options["filter"], points = points.settings, self._shared_points
        # A pruned network's history is its earlier sizes.
        past = (sample for sample in timeline.samples if sample.progress.tick < timeline.tick)
        curve = () if earlier else (*timeline.before, *past)
        return Scenario(state, self.recipe, options, points, 0, earlier, curve)

    def _run_for(self, chapter: str) -> Run:
        """The chapter's own run, brought up to date with the shared points."""
        known = self.runs.get(chapter)
        if known and self._is_current(chapter):
            if chapter not in OWN_POINTS and not known.state.problem.data.same_points(self._points):
                known.edit(with_data(known.state, self._points))
            return known
        if chapter in OWN_POINTS:
            own = {chapter: write_section(self.options[chapter]), "view": {"chapter": chapter}}
            start = read_scenario({"format": 1} | own).state
        else:
            start = starts.opening(chapter, self._points, self._preset)
        return Run(Transport(Timeline(start)), self._dataset, pace=known.pace if known else {})
