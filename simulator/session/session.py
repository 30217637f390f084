"""Everything that a student can do to their work, and Undo for it."""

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
from simulator.scenario.document import Scenario, read_scenario
from simulator.scenario.sections import setting_named
from simulator.scenario.view import View
from simulator.session import news, starts
from simulator.session.frame import Frame
from simulator.session.races import racer
from simulator.session.rivals import PINNED, Rival
from simulator.session.run import Run
from simulator.session.transport import Transport
from simulator.session.workspace import OWN_POINTS, Workspace

MOST_UNDOS = 100
_RESTARTS = {"model.seed", "model.start", "training.surface"}


@dataclass
class Job:
    """Long work, done a little each frame. `work` yields the fraction done, every few ms."""

    label: str
    work: Iterator[float]
    done: float = 0.0
    if_stopped: str = ""  # What to say should another command cut it short.


@dataclass(frozen=True)
class Undo:
    label: str
    restore: Callable[[], None]


class Session:
    def __init__(self, scenario: Scenario | None = None) -> None:
        self.workspace = Workspace(scenario or read_scenario({"format": 1}))
        self.playing = False
        self.job: Job | None = None
        self._undos: deque[Undo] = deque(maxlen=MOST_UNDOS)
        self._played_at = 0.0
        self._news: Callable[[], str] = str

    @property
    def options(self) -> dict[str, Any]:
        return self.workspace.options

    @property
    def recipe(self) -> Recipe | None:
        return self.workspace.recipe

    @property
    def view(self) -> View:
        return self.workspace.view

    @property
    def run(self) -> Run:
        return self.workspace.run

    @property
    def transport(self) -> Transport:
        return self.run.transport

    @property
    def timeline(self) -> Timeline:
        return self.transport.timeline

    @property
    def state(self) -> State:
        return self.timeline.state

    @property
    def data(self) -> Dataset:
        return self.state.problem.data

    @property
    def lesson(self) -> Any:
        return self.workspace.lesson

    @lesson.setter
    def lesson(self, place: Any) -> None:
        self.workspace.lesson = place

    def frame(self) -> Frame:
        transport = self.transport
        return Frame(
            self.state,
            transport.trace,
            transport.part,
            transport.timeline,
            self.run.rivals,
            self.recipe,
            self.options,
            self.playing,
            self.playing and transport.rushing,
            transport.can_go_back,
            self._undo_label,
        )

    def take_news(self) -> str:
        """What the last commands did beyond what was asked. It is told once."""
        told, self._news = self._news(), str
        return told

    def scenario(self) -> Scenario:
        return self.workspace.scenario()

    def run_of(self, chapter: str) -> State | None:
        """Where another chapter's run stands, if it has been opened."""
        run = self.workspace.runs.get(chapter)
        return run.state if run else None

    # The transport

    def step(self) -> None:
        self._interrupt()
        self.transport.step(self.view.unit)
        self.run.race_on()

    def back(self) -> None:
        self._interrupt()
        self.transport.back(self.view.unit)
        self.run.race_on()

    def scrub(self, tick: int, *, exactly: bool = True) -> None:
        self._interrupt()
        self.transport.scrub(tick, exactly=exactly)
        self.run.race_on()

    def play(self) -> None:
        self._drop_job()
        self.playing = self.timeline.can_step
        self._played_at = perf_counter() - 1  # So that the first step comes at once.

    def pause(self) -> None:
        self.playing, self.job = False, None

    def reset(self) -> None:
        """Back to the starting weights, with today's points and settings."""
        if self.timeline.furthest.progress.tick or self.state.progress.steps:
            self.remember("reset")
        if self.run.hand_set_at:
            self._tell(news.WEIGHTS_DROPPED)
        self.pause()
        self.restart(self.start_again())

    def start_again(self) -> State:
        """The state that Reset would give."""
        return starts.again(self.timeline)

    def restart(self, state: State) -> None:
        self._warn_of_points_ahead()
        self.run.restart(state)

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
        view, elapsed, self._played_at = self.view, now - self._played_at, now
        own_share = budget / (1 + len(self.run.racers))
        wait = self.transport.play(view.unit, view.speed, elapsed, own_share)
        self.playing = wait is not None
        self.run.race_on()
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
            racers = len(self.run.racers)
            self._change_run(of_run)
            if len(self.run.racers) < racers:
                self._tell(news.RACER_LEFT)
        for key, value in changes.items():
            section, _, name = key.partition(".")
            if section in self.options:
                self.workspace.set_option(section, replace(self.options[section], **{name: value}))
        if "view.unit" in changes:
            self.transport.settle()

    def edit(self, state: State, undo: str = "") -> None:
        """Replace the present moment. `undo` names the change, if Undo should offer it."""
        if undo or self.timeline.furthest.progress.tick > self.timeline.tick:
            self.remember(undo or "change")
        self._drop_job()
        self._warn_of_points_ahead()
        self.run.edit(state)

    def cut(self, state: State, undo: str = "") -> None:
        """A change that takes its own place on the timeline. A job may make it, and go on."""
        if undo:
            self.remember(undo)
        self._warn_of_points_ahead()
        self.transport.settle()
        self.timeline.cut(state)

    def edit_points(self, data: Dataset, undo: str = "") -> None:
        """Change the points under a run. Undo puts them back and leaves the weights alone."""
        self._require_points()
        before = self.data
        edited = with_data(self.state, data)
        at_end = self.timeline.furthest.progress.tick == self.timeline.tick
        same_shape = edited.problem.network == self.state.problem.network
        self.edit(edited, "" if at_end and same_shape else undo)
        if undo and at_end and same_shape:
            chapter = self.view.chapter
            self._undos.append(Undo(undo, lambda: self._restore_points(chapter, before)))

    def replace_points(self, data: Dataset, recipe: Recipe | None, undo: str) -> None:
        """Start afresh on other data."""
        self._require_points()
        before, was, rivals = self.workspace.copy(), self.start_again(), len(self.run.rivals)
        elsewhere = [
            name for name, run in self.workspace.runs_elsewhere().items() if run.has_history
        ]
        self.workspace.replace_points(data, recipe)
        self.job, run = None, self.run
        # Worded later, since a chapter may yet adjust the settings to these points.
        self._news = lambda: news.new_points(was, run.state, rivals, elsewhere)
        if undo:
            self._offer_undo(undo, before)

    def load(self, scenario: Scenario, undo: str = "load") -> Callable[[], None]:
        """Returns a function that brings back what was open before."""
        restore = self.remember(undo)
        self.pause()
        self.workspace, self._news = Workspace(scenario), str
        return restore

    def open_chapter(self, chapter: str) -> None:
        if chapter != self.view.chapter:
            self._interrupt()
            self._go_to_points_ahead()  # The chapters share the latest points.
            self.workspace.open_chapter(chapter)

    # Comparing

    def pin(self, label: str) -> None:
        """Keep this run on the plots, and go back to its start for another."""
        self.remember("pin")
        self.run.add_rivals([Rival(label, self.timeline.copy())])
        self.pause()
        self.restart(self.start_again())

    def race(self, own: dict[str, Any], others: dict[str, dict[str, Any]]) -> None:
        """Play from the start with `own` settings, beside a labelled rival for each of `others`."""
        start = self.start_again()
        leader = with_settings(start, own)
        racers = [racer(name, leader, start, other) for name, other in others.items()]
        self.remember("race")
        if any(rival.label == PINNED for rival in self.run.rivals):
            self._tell(news.PINS_DROPPED)
        self.clear_rivals()
        self.restart(leader)
        self.run.add_rivals(racers)
        self.play()

    def clear_rivals(self) -> None:
        self.run.rivals = ()

    # Undo

    def remember(self, label: str) -> Callable[[], None]:
        """Let Undo bring back everything as it is now. The function returned does the same."""
        return self._offer_undo(label, self.workspace.copy())

    def undo(self) -> None:
        """Points that going back has hidden come first, and are never left hidden."""
        self._news, chapter, left = str, self.view.chapter, self.workspace
        if self._undos and self.run.points_ahead is None:
            last = self._undos.pop()
            last.restore()
            self._keep_other_runs(left)
            if self.view.chapter != chapter:
                self._tell(news.undone_elsewhere(last.label, self.view.chapter))
        self._go_to_points_ahead()

    @property
    def _undo_label(self) -> str:
        if self.run.points_ahead is not None:
            return "going back"
        return self._undos[-1].label if self._undos else ""

    def _keep_other_runs(self, left: Workspace) -> None:
        """Undoing one chapter's change leaves what the others have since learned on its points."""
        for chapter, run in left.runs.items():
            elsewhere = chapter != self.view.chapter and chapter not in OWN_POINTS
            if elsewhere and run.began_on is self.run.began_on:
                self.workspace.runs[chapter] = run

    def _go_to_points_ahead(self) -> None:
        if (tick := self.run.points_ahead) is not None:
            self.scrub(tick, exactly=False)

    def _warn_of_points_ahead(self) -> None:
        if self.run.points_ahead is not None:
            self._tell(news.POINTS_DROPPED)

    def _tell(self, text: str) -> None:
        self._news = lambda: text

    def _drop_job(self) -> None:
        if self.job and self.job.if_stopped:
            self._tell(self.job.if_stopped)
        self.job = None

    def _interrupt(self) -> None:
        self._drop_job()
        self.pause()

    def _offer_undo(self, label: str, kept: Workspace) -> Callable[[], None]:
        def restore() -> None:
            self.pause()
            self.workspace = kept.copy()

        self._undos.append(Undo(label, restore))
        return restore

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

    def _require_points(self) -> None:
        if self.view.chapter in OWN_POINTS:
            raise InputError("This chapter learns from signals. Open another to change the points.")

    def _restore_points(self, chapter: str, data: Dataset) -> None:
        if chapter in OWN_POINTS or self.view.chapter in OWN_POINTS:
            self.open_chapter(chapter)
        self.job = None
        self.run.edit(with_data(self.state, data))
