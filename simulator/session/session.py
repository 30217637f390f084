"""A run for each chapter, on shared points, with everything that can be done to them."""

from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from time import perf_counter
from typing import Any

from simulator.core.changes import with_data, with_settings
from simulator.core.data import Dataset
from simulator.core.declaration import within_section
from simulator.core.errors import InputError
from simulator.core.presets import Recipe
from simulator.core.state import State
from simulator.core.timeline import Timeline
from simulator.scenario.defaults import defaults
from simulator.scenario.document import Scenario, read_scenario
from simulator.scenario.sections import setting_named, write_section
from simulator.scenario.view import View
from simulator.session import starts
from simulator.session.cuts import earlier_sizes, timeline_of
from simulator.session.frame import Frame
from simulator.session.rivals import MOST_RIVALS, Rival
from simulator.session.transport import Transport

MOST_UNDOS = 100
_RESTARTS = {"model.seed", "model.start", "training.surface"}
_OWN_POINTS = {"filter"}  # Chapters that do not use the shared points.


@dataclass
class Job:
    """Long work, done a little each frame. `work` yields the fraction done, every few ms."""

    label: str
    work: Iterator[float]
    done: float = 0.0


@dataclass(frozen=True)
class Undo:
    label: str
    restore: Callable[[], None]


class Session:
    options: dict[str, Any]
    recipe: Recipe | None
    transport: Transport
    lesson: Any  # The place in a guided lesson. Undo restores it, and a load leaves it.
    _transports: dict[str, Transport]
    _began_on: dict[str, object]

    def __init__(self, scenario: Scenario | None = None) -> None:
        self.playing = False
        self.job: Job | None = None
        self.rivals: dict[str, tuple[Rival, ...]] = {}
        self._undos: deque[Undo] = deque(maxlen=MOST_UNDOS)
        self._played_at = 0.0
        self._open(scenario or read_scenario({"format": 1}))

    @property
    def view(self) -> View:
        view: View = self.options["view"]
        return view

    @property
    def timeline(self) -> Timeline:
        return self.transport.timeline

    @property
    def state(self) -> State:
        return self.timeline.state

    @property
    def data(self) -> Dataset:
        return self.state.problem.data

    def frame(self) -> Frame:
        return Frame(
            self.state,
            self.transport.trace,
            self.transport.part,
            self.timeline,
            self._own_rivals,
            self.recipe,
            self.options,
            self.playing,
            self.playing and self.transport.rushing,
            self.transport.can_go_back,
            self._undos[-1].label if self._undos else "",
        )

    def scenario(self) -> Scenario:
        points = self._points if self.view.chapter in _OWN_POINTS else self.data
        part, earlier = self.transport.part, earlier_sizes(self.timeline)
        return Scenario(self.state, self.recipe, self.options, points, part, earlier)

    def other_scenarios(self) -> list[Scenario]:
        """The runs of the chapters that are not open, unless other data has replaced theirs."""
        points = self.scenario().points
        return [
            Scenario(
                transport.timeline.state,
                self.recipe,
                self.options | {"view": replace(self.view, chapter=name)},
                points if name in _OWN_POINTS else transport.timeline.state.problem.data,
                earlier=earlier_sizes(transport.timeline),
            )
            for name, transport in self._transports.items()
            if name != self.view.chapter
            and (name in _OWN_POINTS or self._began_on[name] is self._dataset)
        ]

    def adopt(self, other: Scenario) -> None:
        """Take back one of `other_scenarios`."""
        self._transports[other.view.chapter] = Transport(timeline_of(other))
        self._began_on[other.view.chapter] = self._dataset

    # The transport

    def step(self) -> None:
        self.pause()
        self.transport.step(self.view.unit)
        self._race_on()

    def back(self) -> None:
        self.pause()
        self.transport.back(self.view.unit)
        self._race_on()

    def scrub(self, tick: int, *, exactly: bool = True) -> None:
        self.pause()
        self.transport.scrub(tick, exactly=exactly)
        self._race_on()

    def play(self) -> None:
        self.job = None
        self.playing = self.timeline.can_step
        self._played_at = perf_counter() - 1  # So that the first step comes at once.

    def pause(self) -> None:
        self.playing, self.job = False, None

    def reset(self) -> None:
        """Back to the starting weights, with today's points and settings."""
        if self.timeline.tick:
            self.remember("reset")
        self.pause()
        self.restart(self.start_again())

    def work(self, budget: float) -> float | None:
        """Play, or go on with a job. Returns the seconds until more is due, or None if idle."""
        now = perf_counter()
        if job := self.job:
            for done in job.work:
                job.done = done
                if perf_counter() > now + budget:
                    return 0.0
            self.job = None
        if not self.playing:
            return None
        racers = sum(rival.racing for rival in self._own_rivals)
        view, elapsed, self._played_at = self.view, now - self._played_at, now
        wait = self.transport.play(view.unit, view.speed, elapsed, budget / (1 + racers))
        self.playing = wait is not None
        self._race_on()
        return wait

    # Edits

    def set(self, changes: dict[str, Any]) -> None:
        """Change settings named as `training.rate`. Nothing changes if any is refused."""
        changes = {key: setting_named(key).check(key, value) for key, value in changes.items()}
        if "view.chapter" in changes:
            self.open_chapter(changes.pop("view.chapter"))
        of_run = {k: v for k, v in changes.items() if k.startswith(("model.", "training."))}
        if of_data := within_section("data", changes):
            self._remake_points(of_data)
        if of_run:
            self._change_run(of_run)
        for key, value in changes.items():
            section, _, name = key.partition(".")
            if section in self.options:
                changed = replace(self.options[section], **{name: value})
                self.options = self.options | {section: changed}
        if "view.unit" in changes:
            self.transport.settle()

    def edit(self, state: State, undo: str = "") -> None:
        """Replace the present moment. `undo` names the change, if Undo should offer it."""
        if undo or self.timeline.furthest.progress.tick > self.timeline.tick:
            self.remember(undo or "change")
        self.job = None
        self.transport.settle()
        self.timeline.edit(state)

    def cut(self, state: State, undo: str = "") -> None:
        """A change that takes its own place on the timeline. A job may make it, and go on."""
        if undo:
            self.remember(undo)
        self.transport.settle()
        self.timeline.cut(state)

    def edit_points(self, data: Dataset, undo: str = "") -> None:
        """Change the points under a run. Undo puts them back and leaves the weights alone."""
        before = self.data
        edited = with_data(self.state, data)
        at_end = self.timeline.furthest.progress.tick == self.timeline.tick
        same_shape = edited.problem.network == self.state.problem.network
        self.edit(edited, "" if at_end and same_shape else undo)
        self._stop_racing()
        if undo and at_end and same_shape:
            chapter = self.view.chapter
            self._undos.append(Undo(undo, lambda: self._restore_points(chapter, before)))

    def replace_points(self, data: Dataset, recipe: Recipe | None, undo: str) -> None:
        """Start afresh on other data."""
        chapter, was, preset = self.view.chapter, self._preset, recipe.preset if recipe else None
        start = starts.on_other_data(chapter, self.start_again().problem, was, data, preset)
        if undo:
            self.remember(undo)
        self.options = self.options | {"view": starts.rebased(self.view, chapter, was, preset)}
        self.recipe, self.job = recipe, None
        self.clear_rivals()
        self._dataset = self._began_on[self.view.chapter] = object()
        self.restart(start)

    def start_again(self) -> State:
        """The state that Reset would give."""
        return starts.again(self.timeline)

    def restart(self, state: State) -> None:
        """Begin a new timeline for this chapter."""
        self.transport = self._transports[self.view.chapter] = Transport(Timeline(state))
        self._race_on()

    def load(self, scenario: Scenario, undo: str = "load") -> Callable[[], None]:
        """Returns a function that brings back what was open before."""
        restore = self.remember(undo)
        self.pause()
        self.rivals = {}
        self._open(scenario)
        return restore

    def open_chapter(self, chapter: str) -> None:
        if chapter == self.view.chapter:
            return
        leaving = self.view.chapter
        if leaving not in _OWN_POINTS:
            self._points = self.data
        transport = self._transport_for(chapter)
        self.pause()
        self._paces[leaving] = {"unit": self.view.unit, "speed": self.view.speed}
        pace = {"unit": View.unit, "speed": View.speed} | defaults(chapter, "view", self._preset)
        view = replace(self.view, chapter=chapter, **self._paces.get(chapter, pace))
        self.options = self.options | {"view": view}
        self.transport = self._transports[chapter] = transport

    def run_of(self, chapter: str) -> State | None:
        """Where another chapter's run stands, if it has been opened."""
        transport = self._transports.get(chapter)
        return transport.timeline.state if transport else None

    # Comparing

    def pin(self, label: str) -> None:
        """Keep this run on the plots, and go back to its start for another."""
        self.remember("pin")
        self._add_rivals([Rival(label, self.timeline.copy())])
        self.pause()
        self.restart(self.start_again())

    def race(self, own: dict[str, Any], others: dict[str, dict[str, Any]]) -> None:
        """Play from the start with `own` settings, beside a labelled rival for each of `others`."""
        start = self.start_again()
        runs = {name: Timeline(with_settings(start, other)) for name, other in others.items()}
        leader = with_settings(start, own)
        self.remember("race")
        self.clear_rivals()
        self._add_rivals([Rival(name, run, racing=True) for name, run in runs.items()])
        self.restart(leader)
        self.play()

    def clear_rivals(self) -> None:
        self._own_rivals = ()

    # Undo

    def remember(self, label: str) -> Callable[[], None]:
        """Let Undo bring back everything as it is now. The function returned does the same."""
        timelines = {name: t.timeline.copy() for name, t in self._transports.items()}
        kept = self.options, self.recipe, self.rivals, self._points, self._dataset
        began_on, lesson = dict(self._began_on), self.lesson

        def restore() -> None:
            self.pause()
            self.options, self.recipe, self.rivals, self._points, self._dataset = kept
            self._transports = {name: Transport(run.copy()) for name, run in timelines.items()}
            self.transport, self._began_on = self._transports[self.view.chapter], dict(began_on)
            self.lesson = lesson

        self._undos.append(Undo(label, restore))
        return restore

    def undo(self) -> None:
        if self._undos:
            self._undos.pop().restore()

    def _open(self, scenario: Scenario) -> None:
        self.options, self.recipe, self.lesson = scenario.options, scenario.recipe, None
        chapter = self.view.chapter
        self.transport = Transport(timeline_of(scenario))
        self.transport.unfold(self.view.unit, scenario.part)
        self._transports = {chapter: self.transport}
        self._paces: dict[str, dict[str, Any]] = {}
        self._points = scenario.points
        # Stands for the data set, through all edits to its points.
        self._dataset = object()
        self._began_on = {chapter: self._dataset}

    def _transport_for(self, chapter: str) -> Transport:
        """The chapter's own run, brought up to date with the shared points."""
        known, points = self._transports.get(chapter), self._points
        if chapter in _OWN_POINTS:
            alone = {"format": 1, "view": {"chapter": chapter}}
            alone[chapter] = write_section(self.options[chapter])
            return known or Transport(Timeline(read_scenario(alone).state))
        if known and self._began_on[chapter] is self._dataset:
            state = known.timeline.state
            if not state.problem.data.same_points(points):
                edited = with_data(state, points)
                known.settle()
                known.timeline.edit(edited)
            return known
        start = starts.opening(chapter, points, self._preset)
        self._began_on[chapter] = self._dataset
        self.rivals = self.rivals | {chapter: ()}
        return Transport(Timeline(start))

    @property
    def _preset(self) -> str | None:
        return self.recipe.preset if self.recipe else None

    def _change_run(self, changes: dict[str, Any]) -> None:
        restarts = not _RESTARTS.isdisjoint(changes)
        changed = with_settings(self.start_again() if restarts else self.state, changes)
        if restarts:
            self.remember("restart")
            self.job = None
            self.restart(State.start(changed.problem))
            return
        reshaped = changed.problem.network.sizes != self.state.problem.network.sizes
        self.edit(changed, "new shape" if reshaped else "")

    def _remake_points(self, changes: dict[str, Any]) -> None:
        if "preset" in changes:
            recipe = replace(Recipe.of(changes["preset"]), **changes)
        elif self.recipe:
            recipe = replace(self.recipe, **changes)
        else:
            raise InputError("These points are your own: pick a data set to change its settings.")
        self.replace_points(recipe.make(), recipe, "new points")

    def _restore_points(self, chapter: str, data: Dataset) -> None:
        if chapter in _OWN_POINTS or self.view.chapter in _OWN_POINTS:
            self.open_chapter(chapter)
        self.job = None
        self.transport.settle()
        self.timeline.edit(with_data(self.state, data))

    @property
    def _own_rivals(self) -> tuple[Rival, ...]:
        return self.rivals.get(self.view.chapter, ())

    @_own_rivals.setter
    def _own_rivals(self, rivals: tuple[Rival, ...]) -> None:
        # A new dictionary, since Undo holds the old one.
        self.rivals = self.rivals | {self.view.chapter: rivals}

    def _add_rivals(self, new: list[Rival]) -> None:
        self._stop_racing()
        self._own_rivals = (*self._own_rivals, *new)[-MOST_RIVALS:]

    def _stop_racing(self) -> None:
        self._own_rivals = tuple(replace(rival, racing=False) for rival in self._own_rivals)

    def _race_on(self) -> None:
        for rival in self._own_rivals:
            if rival.racing:
                rival.keep_up(self.state)
